"""Neither an accident nor the way to the worker may change what an estimator scores."""
import os
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.naive_bayes import GaussianNB

from driver import (ENVIRONMENT, PROGRAM, ROOT, assert_same_bits, lcsweep, load, run_sweep,
                    write_sweep)
from python_sweeps import ours, sweep_of, write_classes

sys.path.insert(0, str(ROOT / "src" / "python"))
import lcsweep as package  # noqa: E402
from lcsweep._fingerprint import fingerprint  # noqa: E402

RANDOM = np.random.default_rng(0)
CLASSES = RANDOM.integers(2, size=200)
X = RANDOM.normal(size=(200, 2)) + CLASSES[:, None]
ORDERED = {"split": "ordered", "holdout": 0.5, "sizes": [100], "seeds": 1, "progress": False,
           "record": ["log_loss"]}


@pytest.fixture(autouse=True)
def estimators(in_scratch_folder, monkeypatch):
    shutil.copy(Path(__file__).parents[1] / "support/estimators.py", ".")
    monkeypatch.setitem(ENVIRONMENT, "LCSWEEP_PYTHON", sys.executable)
    for name, value in {**ENVIRONMENT, "LCSWEEP": PROGRAM,
                        "PYTHONPATH": str(ROOT / "src" / "python")}.items():
        monkeypatch.setenv(name, value)


def mortal_sweep(classes, tuned, seeds):
    """The first column is noise, so the second candidate is the better."""
    y = np.arange(200) % classes
    rows = np.random.default_rng(1).normal(size=(200, 3)) + y[:, None] * [0, 1, 1]
    np.savetxt("rows.csv", np.column_stack([rows, y]), delimiter=",")
    learner = {**ours("Mortal", columns=[1, 3]), "tune": "columns", "folds": 2} if tuned \
        else ours("Mortal")
    return sweep_of(learner, source="file train=rows.csv", sizes=[60], seeds=seeds, record=["auc"])


def run_with_accident(kind, at, output):
    Path("accident").write_text(f"{kind} {at}")
    Path("calls").write_text("")
    done = lcsweep("run", "sweep.yaml", "-o", output, status=None)
    os.remove("accident")
    return done


@pytest.mark.parametrize("tuned", [False, True])
@pytest.mark.parametrize("classes", [2, 4])
def test_a_worker_killed_at_any_point_changes_no_result(classes, tuned):
    """The calls are the import, and each building, fit and prediction, in folds and after them.
    LCSWEEP_EVERY_KILL=1 tries them all, in place of every k-th from a seeded start."""
    write_sweep(mortal_sweep(classes, tuned, seeds=1))
    assert run_with_accident("kill", 0, "clean.h5").returncode == 0
    calls, clean = os.path.getsize("calls"), load("clean.h5")
    assert calls >= (20 if tuned else 7)
    step = 1 if os.environ.get("LCSWEEP_EVERY_KILL") else 4 if tuned else 2
    first = 1 + (np.random.default_rng(tuned).integers(step) + classes // 2) % step
    for at in range(first, calls + 1, step):
        assert run_with_accident("kill", at, f"{at}.h5").returncode != 0, at
        lcsweep("run", "sweep.yaml", "-o", f"{at}.h5")
        assert_same_bits(load(f"{at}.h5"), clean)


@pytest.mark.parametrize("kind, status", [("memory", 3), ("disk", 3), ("exit", 3), ("once", 1)])
def test_no_other_accident_in_a_fold_picks_the_winner(kind, status):
    write_sweep(mortal_sweep(4, True, seeds=1))
    run_with_accident(kind, 8, "out.h5")  # the first fit of the better candidate
    assert load("out.h5").status.item() == status
    lcsweep("run", "sweep.yaml", "-o", "out.h5")
    results = load("out.h5")
    assert results.chosen_columns.item() == 3 and results.failed_candidates.item() == 0


def test_a_candidate_that_always_raises_is_said_once_and_stored():
    sweep = sweep_of({**ours("Mortal", columns=[0, 3]), "tune": "columns"},
                     "sgd eta0=1e307,1e308,0.1 tune=eta0", "svm C=1,10 tune=C", "lda")
    said = lcsweep("run", write_sweep(sweep), "-o", "out.h5").stderr
    assert said.count("params.columns=0': ValueError: no columns") == 1
    assert "eta0=1e+307', 'sgd eta0=1e+308" in said and "'svm" not in said
    failed = load("out.h5").failed_candidates.values.reshape(4, -1)
    np.testing.assert_array_equal(failed, np.repeat([[1], [2], [0], [np.nan]], 6, axis=1))
    write_classes("rows.csv", classes=2)
    assert "could not score" in lcsweep("train", "rows.csv", "--learner",
                                        "sgd eta0=1e308,0.1 tune=eta0").stderr


def test_a_worker_is_replaced_after_memory_ran_out():
    sweep = write_sweep(sweep_of(ours("Leaky"), sizes=[20], seeds=5))
    lcsweep("run", sweep, "-o", "out.h5", status=1)
    assert sorted(load("out.h5").status.values.ravel()) == [1, 1, 1, 1, 3]


def test_a_forked_child_may_exit():
    results = run_sweep(sweep_of(ours("Forking", code=[0, 3]), ours("Mean")))
    assert (results.accuracy == results.accuracy[0, -1].drop_vars("learner")).all()


def test_recording_a_metric_changes_no_accuracy_on_tiny_training_sets():
    sweep = sweep_of(*(f"python estimator=sklearn.{path}" for path in (
        "discriminant_analysis.LinearDiscriminantAnalysis", "naive_bayes.GaussianNB")),
        sizes=[3], seeds=16)
    plain = run_sweep(sweep, output="plain.h5")
    recorded = run_sweep({**sweep, "record": ["auc", "log_loss"]})
    np.testing.assert_array_equal(recorded.accuracy, plain.accuracy)
    assert (recorded.auc[0, 0] == 0.5).any() and not recorded.auc[0, 0].isnull().any()


@pytest.mark.parametrize("edited", ["mine.py", "parts/__init__.py", "parts/late.py"])
def test_an_edit_to_the_learners_modules_is_refused(edited):
    os.mkdir("parts")
    Path("parts/__init__.py").write_text("def later():\n    from . import late\n")
    Path("parts/late.py").write_text("")
    Path("mine.py").write_text("from estimators import Mean\nimport parts\n")
    sweep = write_sweep(sweep_of("python estimator=mine.Mean"))
    lcsweep("run", sweep, "-o", "0.h5", "--shard", "0/2")
    Path("unrelated.py").write_text("")
    lcsweep("run", sweep, "-o", "0.h5", "--shard", "0/2")
    with open(edited, "a") as file:
        file.write("rate = 2\n")
    assert f"{edited} have changed" in lcsweep("run", sweep, "-o", "0.h5", status=2).stderr
    lcsweep("run", sweep, "-o", "1.h5", "--shard", "1/2")
    assert edited in lcsweep("merge", "0.h5", "1.h5", "-o", "all.h5", status=2).stderr


def test_a_skipped_class_is_no_obstacle_to_an_estimator_that_wants_consecutive_labels():
    write_classes("rows.csv", classes=5)
    results = run_sweep(sweep_of(ours("Consecutive"), ours("Chances"), sizes=[1, 3, 6], seeds=6,
                                 source="file train=rows.csv", record=["auc", "log_loss"]))
    for name in ("accuracy", "auc", "log_loss"):
        np.testing.assert_array_equal(results[name][0, 0], results[name][0, 1])


def test_labels_that_an_argument_names_are_never_renumbered():
    Path("rows.csv").write_text("x,label\n" + "1,0\n2,2\n" * 5 + "3,1\n" * 10)
    sweep = sweep_of("python estimator=sklearn.dummy.DummyClassifier params.strategy=constant "
                     "params.constant=1", sizes=[10], seeds=1,
                     source="file train=rows.csv split=ordered holdout=0.5")
    assert "constant" in lcsweep("run", write_sweep(sweep), "-o", "out.h5", status=1).stderr


def assert_scores_as(results, peers, y, given=None):
    given = y if given is None else given
    for place, peer in enumerate(peers):
        fitted, cell = clone(peer).fit(X[:100], given[:100]), results.dataset.isel(learner=place)
        assert cell.accuracy.item() == pytest.approx(fitted.score(X[100:], given[100:])), peer
        if not isinstance(peer, DummyClassifier):
            assert cell.log_loss.item() == pytest.approx(
                log_loss(given[100:], fitted.predict_proba(X[100:])), rel=1e-5), peer


@pytest.mark.parametrize("labels, positive",
                         [([1, 2], None), ([0, 1], 0), (["1.5", "null"], None)])
def test_arguments_mean_what_they_do_in_scikit_learn(labels, positive):
    y, weights = np.array(labels)[CLASSES], {labels[0]: 9, labels[1]: 1}
    weighted = LogisticRegression(class_weight=weights)
    learners = [
        {"estimator": LogisticRegression(), "params": {"class_weight": weights}},
        {"estimator": "sklearn.linear_model.LogisticRegression",
         "params": {"class_weight": weights}},
        GaussianNB(priors=(0.9, 0.1)),
        {"estimator": DummyClassifier(strategy="constant"), "params": {"constant": labels[0]}}]
    results = package.learning_curve(dict(zip("abcd", learners)), X, y, positive=positive,
                                     **ORDERED)
    assert_scores_as(results, [weighted, weighted, learners[2],
                               DummyClassifier(strategy="constant", constant=labels[0])], y)


def test_any_labels_reach_an_estimator_that_wants_consecutive_ones():
    class Strict(LogisticRegression):
        def fit(self, X, y):
            if set(y) != {0, 1}:
                raise ValueError("the labels must count from 0")
            return super().fit(X, y)

    y = np.array(["no", "yes"])[CLASSES]
    assert_scores_as(package.learning_curve(Strict(), X, y, **ORDERED), [LogisticRegression()], y)


def test_xgboost_takes_any_labels():
    xgboost = pytest.importorskip("xgboost")
    classes = np.where(np.arange(200) < 100, 2 * CLASSES, np.arange(200) % 3)
    y, peer = np.array([10, 20, 30])[classes], xgboost.XGBClassifier(n_estimators=5)
    results = package.learning_curve(peer, X, y, **ORDERED)
    predicted = 2 * peer.fit(X[:100], CLASSES[:100]).predict(X[100:])
    assert results.dataset.accuracy.item() == pytest.approx(np.mean(predicted == classes[100:]))


@pytest.mark.parametrize("library, name", [("xgboost", "XGBClassifier"),
                                           ("lightgbm", "LGBMClassifier")])
def test_boosting_libraries_take_many_classes_with_text_labels(library, name):
    peer = getattr(pytest.importorskip(library), name)(n_estimators=20, n_jobs=1)
    classes = np.digitize(X[:, 0], np.quantile(X[:, 0], [0.3, 0.7]))
    results = package.learning_curve(peer, X, np.array(["ash", "elm", "oak"])[classes], **ORDERED)
    expected = peer.fit(X[:100], classes[:100]).score(X[100:], classes[100:])
    assert expected > 0.6 and results.dataset.accuracy.item() == pytest.approx(expected)


def test_scikit_learns_configuration_reaches_the_workers():
    import sklearn
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import FunctionTransformer, StandardScaler
    pipeline = make_pipeline(StandardScaler(), FunctionTransformer(lambda table: table[["x0"]]),
                             LogisticRegression())
    with sklearn.config_context(transform_output="pandas"):
        assert_scores_as(package.learning_curve(pipeline, X, CLASSES, **ORDERED), [pipeline],
                         CLASSES)


def test_a_digest_ignores_the_interpreters_caches():
    class Annotated:
        rate: float = 1

    before = fingerprint(Annotated())
    assert Annotated.__annotations__
    Annotated.__annotations_cache__ = {"rate": float}  # as reading them does from Python 3.14 on
    assert fingerprint(Annotated()) == before
