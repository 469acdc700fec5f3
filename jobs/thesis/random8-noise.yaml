# Figure 5 of Chen (2012): Random-8 over the label noise.
# The thesis gives C in SVM-perf's unit; ours is 100 times as large, so its C = 1000 is C = 1e5.
sources:
  - {kind: random8, n: 200, noise: [0.03, 0.05, 0.15]}
learners:
  - {kind: svm, C: [1, 100, 1000, 3000, 1e4, 1e5], bias: penalized}
  - {kind: sgd, normalize: [true, false]}
sizes: {from: 50, to: 3000, step: 50}
seeds: 20
