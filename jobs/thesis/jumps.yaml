# Figure 7 of Chen (2012): at a small C, accuracy jumps as the plane slides across a small cluster.
# cutting-plane is SVM-perf's method, at its default precision.
# The thesis gives C in SVM-perf's unit; ours is 100 times as large, so its C = 1000 is C = 1e5.
sources:
  - {kind: fixed4, n: [3, 100]}
learners:
  - {kind: svm, C: 10, bias: penalized}
  - {kind: cutting-plane, C: 10}
sizes: {from: 20, to: 1000, step: 20}
seeds: 20
