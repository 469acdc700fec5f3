# Figures 5 and 11 of Chen (2012): Random-8 over the label noise.
# The thesis gives C in SVM-perf's unit; ours is 100 times as large, so its C = 1000 is C = 1e5.
sources:
  - {kind: random8, n: 200, noise: [0.03, 0.05, 0.15]}
learners:
  - {kind: svm, C: [1, 1000, 1e4, 1e5], bias: penalized}
  - {kind: sgd, normalize: [true, false]}
  - {kind: asgd, normalize: true}
sizes: [{from: 50, to: 1500, step: 50}, {from: 1750, to: 3000, step: 250}]
seeds: 20
