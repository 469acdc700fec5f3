# Section 4.4 of Chen (2012): both sources with as many irrelevant features as relevant ones.
# The thesis gives C in SVM-perf's unit; ours is 100 times as large, so its C = 1000 is C = 1e5.
sources:
  - {kind: random8, n: 100, irrelevant: [0, 100]}
  - {kind: fixed4, n: 100, irrelevant: [0, 100]}
learners:
  - {kind: svm, C: [100, 1e5], bias: penalized}
  - {kind: sgd, normalize: true}
sizes: {from: 50, to: 1500, step: 50}
seeds: 20
