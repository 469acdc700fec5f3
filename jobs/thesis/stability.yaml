# Section 4.3 of Chen (2012): an unlucky order can spoil SGD; averaging or a median over orders helps.
sources:
  - {kind: random8, n: 200, noise: 0.1}
learners:
  - {kind: sgd, normalize: true}
  - {kind: asgd, normalize: true}
sizes: {from: 200, to: 2000, step: 200}
seeds: 20
shuffles: 21
