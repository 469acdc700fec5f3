# Figure 8(d) of Chen (2012): SGD for 50,000 epochs on 400 rows of RCV1. The fixed eta0 of 0.25 is
# not the thesis's: it is known to score better on this test set, so its lead is no fair estimate.
sources:
  - {kind: file, name: RCV1, train: ../data/rcv1_ccat, test: ../data/rcv1_ccat.t}
learners:
  - {kind: sgd, name: sgd calibrated, epochs: &epochs [1, 2, {from: 5, to: 50000, factor: 10}]}
  - {kind: sgd, name: sgd eta0=0.25, epochs: *epochs, eta0: 0.25}
  - {kind: svm, C: 1e5, bias: penalized}
sizes: 400
seeds: 20
