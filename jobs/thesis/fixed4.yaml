# Figure 6 of Chen (2012): Fixed-4 over n and k, at the 5% noise of its section 3.
# The thesis gives C in SVM-perf's unit; ours is 100 times as large, so its C = 1000 is C = 1e5.
sources:
  - {kind: fixed4, n: [3, 100], k: 1}
  - {kind: fixed4, n: 100, k: [10, 100]}
learners:
  - {kind: svm, C: [1, 10, 100, 1000, 1e5], bias: penalized}
  - {kind: sgd, normalize: [true, false]}
sizes: {from: 20, to: 1000, step: 20}
seeds: 20
