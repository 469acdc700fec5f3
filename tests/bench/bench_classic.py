"""The classic learners and tuned logistic regression beside scikit-learn, on the same rows.

Figures are CPU seconds on one core. lcsweep's are the whole command's, with start-up, reading and
the training accuracy, for each seed. The peer has its rows in memory. The exit status is 1 if a
figure misses its target. Arguments choose the parts: curves, lcdb, tuned, shapes.
"""
import csv
import io
import subprocess
import sys
import tempfile
import warnings
from pathlib import Path

import numpy
import scipy.sparse
from scipy.stats import gmean
from sklearn.datasets import dump_svmlight_file, load_svmlight_file
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression, LogisticRegressionCV, RidgeClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

from sweeps import DATA, PROGRAM, cpu_seconds, run

# For each learner, its peer and the peer's name in LCDB.
PEERS = {
    "lda": (LinearDiscriminantAnalysis, "LDA"),
    "qda": (QuadraticDiscriminantAnalysis, "QDA"),
    "naive-bayes": (GaussianNB, "GaussianNB"),
    "knn": (KNeighborsClassifier, "KNN"),
    "nearest-mean": (NearestCentroid, "NearestCentroid"),
    "ridge cost=1": (RidgeClassifier, "RidgeClassifier"),
}
TRAINING_ROWS = {"letter": 18000, "satimage": 5790}
SEEDS = 25
ROUNDS = 5  # in which the two sides take turns, since a shared machine's speed drifts
COSTS = [float(f"{cost:.6g}") for cost in numpy.logspace(-4, 4, 10)]  # LogisticRegressionCV's own
TUNED = [("satimage", 5790, 2), ("letter", 4096, 1), ("usps", 2048, 1), ("madelon", 2340, 1),
         ("phishing.svm.gz", 9900, 3), ("a1a.t", 27000, 2)]  # with the rows and lcsweep's seeds
misses = []


def mark(name, met):
    if not met:
        misses.append(name)
    return "" if met else " MISS"


def source_of(name):
    path = DATA / (name if "." in name else f"{name}.tsv.gz")
    if not path.exists():
        print(f"{name}: skipped, as it is not in {DATA}; set LCSWEEP_DATA")
        return None
    return f"file train={path} holdout=0.1 stratify=true"


def rows_of(source, size, *options):
    text = subprocess.run([PROGRAM, "generate", source, "--size", str(size), *options], check=True,
                          capture_output=True).stdout
    return load_svmlight_file(io.BytesIO(text), zero_based=False)


def split_of(source, size):
    (x, y), (test_x, test_y) = rows_of(source, size), rows_of(source, size, "--test-rows")
    test_x.resize(test_x.shape[0], x.shape[1])
    return x.toarray(), y, test_x.toarray(), test_y


def peer_curve(peer, sizes, x, y, test_x, test_y):
    """Seconds to fit and score the test rows, and to score the training rows besides."""
    tested = trained = 0
    for size in sizes:
        try:
            fitting, model = cpu_seconds(lambda: peer().fit(x[:size], y[:size]))
        except ValueError:  # QDA refuses a class of one row
            continue
        tested += fitting + cpu_seconds(lambda: model.score(test_x, test_y))[0]
        trained += cpu_seconds(lambda: model.score(x[:size], y[:size]))[0]
    return tested, tested + trained


def curves():
    print(f"{'LCDB protocol, a seed':<26}{'lcsweep':>8}{'peer':>8}{'ratio':>8}"
          f"{'peer with training score':>27}{'ratio':>8}")

    def report(name, times, target):
        ours, tested, both = times
        print(f"{name:<26}{ours:8.3f}{tested:8.2f}{tested / ours:7.1f}x{both:27.2f}"
              f"{both / ours:7.1f}x{mark(name, tested / ours >= target)}", flush=True)

    every = []
    for name, rows in TRAINING_ROWS.items():
        if not (source := source_of(name)):
            continue
        sizes = [size for k in range(200) if (size := int(numpy.ceil(16 * 2 ** (k / 8)))) <= rows]
        split = split_of(source, sizes[-1])
        for learner, (peer, _) in PEERS.items():
            sweep = {"sources": [source], "learners": [learner], "sizes": sizes, "seeds": SEEDS}
            every.append(numpy.mean([(run(sweep, 1).cpu / SEEDS, *peer_curve(peer, sizes, *split))
                                     for _ in range(ROUNDS)], axis=0))
            report(f"{name} {learner}", every[-1], 3)
        report(f"{name}, all six", numpy.sum(every[-len(PEERS):], axis=0), 0)
    if every:
        report("all", numpy.sum(every, axis=0), 20)


def lcdb():
    path = DATA.parent / "curves" / "lcdb_letter_satimage.csv"
    if not path.exists():
        return print(f"LCDB's accuracies: skipped, as there is no {path}")
    with open(path) as file:
        published = {(row["source"], row["learner"], int(row["size"])): float(row["accuracy"])
                     for row in csv.DictReader(file)}
    print(f"mean accuracy of {SEEDS} seeds less LCDB's, in points, at 2,048 and 4,096 rows")
    for name in TRAINING_ROWS:
        if not (source := source_of(name)):
            continue
        results = run({"sources": [source], "learners": list(PEERS), "sizes": [2048, 4096],
                       "seeds": SEEDS}, 1).results
        for learner, (_, theirs) in PEERS.items():
            leads = [100 * (results.accuracy.sel(learner=learner, train_size=size).mean().item()
                            - published[name, theirs, size]) for size in (2048, 4096)]
            print(f"{name + ' ' + learner:<26}{leads[0]:+8.2f}{leads[1]:+8.2f}"
                  f"{mark(f'{name} {learner} accuracy', max(map(abs, leads)) <= 1.5)}", flush=True)


def tuned():
    print(f"{'10 costs, 5 folds':<26}{'lcsweep':>8}{'peer':>8}{'ratio':>8}   test accuracies")
    ratios = []
    for name, size, seeds in TUNED:
        if not (source := source_of(name)):
            continue
        x, y, test_x, test_y = split_of(source, size)
        if "." in name:
            x = scipy.sparse.csr_matrix(x)
        else:
            scaler = StandardScaler().fit(x)
            x, test_x = scaler.transform(x), scaler.transform(test_x)
            source += " scale=standard"
        ours = run({"sources": [source], "sizes": size, "seeds": seeds,
                    "learners": [{"kind": "logistic", "cost": COSTS, "tune": "cost"}]}, 1)
        seconds, model = cpu_seconds(lambda: LogisticRegressionCV(Cs=COSTS).fit(x, y))
        ratios.append(seconds * seeds / ours.cpu)
        print(f"{f'{name} {size}':<26}{ours.cpu / seeds:8.2f}{seconds:8.2f}{ratios[-1]:7.1f}x   "
              f"{ours.results.accuracy.values.flat[0]:.4f} {model.score(test_x, test_y):.4f}",
              flush=True)
    if ratios:
        print(f"{'geometric mean':<42}{gmean(ratios):7.1f}x{mark('tuned', gmean(ratios) >= 3)}")


def hard_shapes(random):
    """Each is a name, rows, and the same rows in the units that decide their labels."""
    z = random.normal(size=(200, 5000))
    yield "wide, 200 x 5,000", z, z
    z = random.normal(size=(3000, 200))
    yield "units from 1e-3 to 1e6", (z + 3) * numpy.logspace(-3, 6, 200), z
    levels = random.integers(0, 1000, (20000, 10)) + 1000 * numpy.arange(10)
    hot = scipy.sparse.csr_matrix((numpy.ones(levels.size), levels.ravel(),
                                   numpy.arange(0, levels.size + 1, 10)))
    z = random.normal(size=(20000, 2))
    yield ("one-hot beside raw values",
           scipy.sparse.hstack([z * [12, 2e4] + [40, 6e4], hot]).tocsr(),
           scipy.sparse.hstack([2 * z, hot]).tocsr())


def shapes():
    print(f"{'one fit at cost 1':<36}{'lcsweep':>8}{'LIBLINEAR':>11}   its objective over ours")
    random = numpy.random.default_rng(0)
    for name, x, plain in hard_shapes(random):
        score = plain @ random.normal(size=x.shape[1])
        y = numpy.sign(score / score.std() + 0.5 * random.normal(size=len(score)))
        with tempfile.TemporaryDirectory() as folder:
            dump_svmlight_file(x, y, str(path := Path(folder, "rows")), zero_based=False)
            for penalty, keys in [("l2", "cost=1"), ("l1", f"lambda=0 l1={1 / len(y)}")]:
                ours = run({"sources": [f"file train={path} test={path} duplicates=keep"],
                            "sizes": len(y),
                            "learners": [f"logistic bias=penalized {keys}"]}, 1)
                peer = LogisticRegression(penalty=penalty, solver="liblinear", random_state=0)
                seconds, _ = cpu_seconds(lambda: peer.fit(x, y))
                w = numpy.append(peer.coef_, peer.intercept_)
                total = numpy.logaddexp(0, -y * peer.decision_function(x)).sum() + (
                    w @ w / 2 if penalty == "l2" else abs(w).sum())
                print(f"{name + ', ' + penalty:<36}{ours.fits:8.2f}{seconds:11.2f}   "
                      f"{total / len(y) / ours.results.objective.item():.6f}", flush=True)


if __name__ == "__main__":
    warnings.simplefilter("ignore")  # the peers' own, of collinear columns and iteration limits
    parts = {part.__name__: part for part in (curves, lcdb, tuned, shapes)}
    with threadpool_limits(1):
        for chosen in sys.argv[1:] or parts:
            parts[chosen]()
            print()
    sys.exit(f"missed: {', '.join(misses)}" if misses else 0)
