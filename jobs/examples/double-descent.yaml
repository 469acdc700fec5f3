# The SVM's dip beside that of least squares, which is deepest where the rows equal the features.
sources:
  - {kind: random8, n: [100, 200], noise: 0.1}
learners:
  - {kind: svm, name: svm C=1e5, C: 1e5}
  - {kind: ridge, lambda: [0, 1e-5, 1e-2]}
sizes: [{from: 20, to: 300, step: 20}, {from: 350, to: 1500, step: 50}]
seeds: 20
