# The thesis's result: as noisy rows are added, the exact SVM's accuracy dips, and that of five
# epochs of SGD does not. Both minimise the same objective, as lambda = 1/C.
sources:
  - kind: random8
    n: 200
    noise: 0.1
learners:
  - kind: svm
    bias: penalized
    C: [100, 3000, 1e5]
  - kind: sgd
    lambda: 1e-5
    normalize: [true, false]   # the thesis scaled SGD's rows to unit length
  - kind: asgd
    lambda: 1e-5
    normalize: true
sizes: {from: 50, to: 3000, step: 50}
seeds: 10
shuffles: 11
