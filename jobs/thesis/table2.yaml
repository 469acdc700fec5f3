# Table 2 of Chen (2012): where the exact SVM's dip lies, and how deep. Read it with 'lcsweep dips'.
# The thesis gives C in SVM-perf's unit; ours is 100 times as large, so its C = 1000 is C = 1e5.
sources:
  - {kind: random8, n: [100, 200, 400], noise: 0.1}
  - {kind: random8, n: 200, noise: [0.03, 0.05, 0.15]}
learners:
  - {kind: svm, C: 1e5, bias: penalized}
sizes: [{from: 50, to: 1500, step: 50}, {from: 1750, to: 3000, step: 250}]
seeds: 30
