# Figure 9 of Chen (2012): how far w leans along the 20 closest pairs of rows with opposite labels.
# The thesis gives C in SVM-perf's unit; ours is 100 times as large, so its C = 1000 is C = 1e5.
sources:
  - {kind: file, name: RCV1, train: ../data/rcv1_ccat, test: ../data/rcv1_ccat.t}
learners:
  - {kind: svm, C: 1e5, bias: penalized}
  - {kind: sgd, epochs: [5, 50000]}
sizes: 400
seeds: 20
record: [canyon]
