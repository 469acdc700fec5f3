# The claim behind the survey's third trial: with more training rows, PEGASOS needs fewer steps to
# reach a fixed expected loss. For each size, average `expected_loss` over seeds, take the best
# lambda at each number of steps, and find the first number that is at or below the target.
sources:
  - {kind: random8, name: overlap, n: 60, max_sigma: 2, noise: 0.05}
learners:
  - kind: pegasos
    name: pegasos
    lambda: [0.01, 0.03, 0.1, 0.3]
    steps: [200, 300, 500, 700, 1000, 1400, 2000, 2800, 4000, 5600, 8000, 11000, 16000, 32000]
sizes: {from: 200, to: 6400, factor: 2}
seeds: 20
shuffles: 3
record: [decomposition]
