# Figures 10 and 11 of Chen (2012): Figures 4 and 5 with averaged SGD.
# The thesis gives C in SVM-perf's unit; ours is 100 times as large, so its C = 1000 is C = 1e5.
sources:
  - {kind: random8, n: [100, 200, 400], noise: 0.1}
  - {kind: random8, n: 200, noise: [0.03, 0.05, 0.15]}
learners:
  - {kind: svm, C: [100, 1e5], bias: penalized}
  - {kind: asgd, normalize: [true, false]}
sizes: {from: 100, to: 3000, step: 100}
seeds: 20
