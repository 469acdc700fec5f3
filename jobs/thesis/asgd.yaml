# Figure 12 of Chen (2012): averaged SGD beside SGD on RCV1. Its Figures 10 and 11 are drawn from
# random8-dimension.yaml and random8-noise.yaml, which saves fitting their SVMs twice.
sources:
  - {kind: file, name: RCV1, train: ../data/rcv1_ccat, test: ../data/rcv1_ccat.t}
learners:
  - {kind: sgd}
  - {kind: asgd}
sizes: [50, {from: 100, to: 500, step: 100}, {from: 750, to: 2000, step: 250}]
seeds: 20
