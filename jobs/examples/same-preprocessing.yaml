# The thesis set SGD on unit-length rows against the SVM on raw ones. Here each gets both.
sources:
  - {kind: fixed4, n: [3, 100]}
  - {kind: random8, n: 200}
learners:
  - {kind: svm, C: [1, 10, 100, 1000, 1e4, 1e5], bias: penalized, normalize: [false, true]}
  - {kind: sgd, normalize: [false, true]}
sizes: {from: 20, to: 400, step: 20}
seeds: 40
