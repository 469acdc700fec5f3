# Figures 4 and 10 of Chen (2012): Random-8 over the number of features.
# The thesis gives C in SVM-perf's unit; ours is 100 times as large, so its C = 1000 is C = 1e5.
sources:
  - {kind: random8, n: [100, 200, 400], noise: 0.1}
learners:
  - {kind: svm, C: [1, 1000, 1e4, 1e5], bias: penalized}
  - {kind: sgd, normalize: [true, false]}
  - {kind: asgd, normalize: true}
sizes: [{from: 50, to: 1500, step: 50}, {from: 1750, to: 3000, step: 250}]
seeds: 20
