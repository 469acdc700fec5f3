# Run this with the program built from perceptron.c, which adds the first learner.
sources:
  - kind: random8
    n: 100
learners:
  - kind: perceptron
    epochs: [1, 20]
  - kind: svm
    C: 1e5
sizes: {from: 50, to: 800, step: 50}
seeds: 5
shuffles: 3
