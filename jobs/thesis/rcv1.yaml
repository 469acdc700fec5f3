# Figure 8(a-c) of Chen (2012): RCV1, whose rows already have unit length. A seed is one row order.
# The thesis gives C in SVM-perf's unit; ours is 100 times as large, so its C = 1000 is C = 1e5.
sources:
  - {kind: file, name: RCV1, train: ../data/rcv1_ccat, test: ../data/rcv1_ccat.t}
learners:
  - {kind: svm, C: [100, 1000, 1e5], bias: penalized}
  - {kind: sgd, lambda: [1e-2, 1e-5]}
sizes: [50, {from: 100, to: 500, step: 100}, {from: 750, to: 2000, step: 250}]
seeds: 20
