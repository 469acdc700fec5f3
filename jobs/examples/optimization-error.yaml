# "Bad optimizations make good learning" as one curve: accuracy against the distance from the optimum
# of one objective, as SGD runs longer and as the cutting-plane method stops later.
sources:
  - {kind: random8, n: 200, noise: 0.1}
learners:
  - {kind: sgd, C: 1e5, bias: none, epochs: {from: 1, to: 70000, factor: 4}}
  - {kind: cutting-plane, C: 1e5, bias: none,
     epsilon: [0.5, 0.3, 0.2, 0.15, 0.1, 0.05, 0.02, 0.01, 0.003, 0.001]}
sizes: 450
seeds: 20
record: [decomposition]
