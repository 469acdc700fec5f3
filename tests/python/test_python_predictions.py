"""Predictions, test sets and the user's own scores in the Python package."""
import sys
from functools import partial

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
import scipy.stats
from sklearn import metrics
from sklearn.dummy import DummyClassifier
from sklearn.naive_bayes import GaussianNB

from driver import PROGRAM, ROOT

sys.path.insert(0, str(ROOT / "src" / "python"))
import lcsweep  # noqa: E402

RANDOM = np.random.default_rng(0)
Y = RANDOM.integers(2, size=400)
X = RANDOM.normal(size=(400, 3)) + 0.6 * Y[:, None]
SMALL = {"sizes": [20, 100], "seeds": 6, "progress": False}


@pytest.fixture(autouse=True)
def program(monkeypatch):
    monkeypatch.setenv("LCSWEEP", str(PROGRAM))


def test_a_test_set_keeps_its_labels_and_index_and_shapes_no_model():
    frame = pd.DataFrame(X, columns=list("abc"), index=[f"id{i}" for i in range(400)])
    frame["y"] = pd.qcut(X[:, 0] + Y, 3, ["=a", "NA", "b, c"]).astype(str)
    train, test = frame[:150], frame[150:]
    said = lcsweep.learning_curve(GaussianNB(), train, "y", test=test[list("ycba")], sizes=[1.0],
                                  seeds=1, record=["predictions"], progress=False).predictions()
    peer = GaussianNB().fit(train[list("abc")], train.y)
    assert said.label.equals(test.y) and set(said.train_size) == {150}
    assert said.prediction.tolist() == peer.predict(test[list("abc")]).tolist()
    assert said[[f"probability_{label}" for label in peer.classes_]].values == pytest.approx(
        peer.predict_proba(test[list("abc")]), abs=1e-6)


def test_own_scores_on_a_weighted_sparse_test_set_get_no_interval():
    rows, weights = scipy.sparse.csr_matrix(X * (X > -1)), RANDOM.lognormal(size=200)
    results = lcsweep.learning_curve(
        "logistic", rows[:200], Y[:200] > 0, test=(rows[200:], Y[200:] > 0, weights), **SMALL,
        groups=np.arange(200) // 2, positive=False, record=["auc", "log_loss"], scoring={
            "hits": metrics.accuracy_score, "area": metrics.roc_auc_score, "nll": metrics.log_loss})
    cells, said = results.export(), results.predictions(where={"seed": 0, "size": 20})
    assert said.label.tolist() == (Y[200:] > 0).tolist() and (said.weight == weights).all()
    assert cells[["hits", "area", "nll"]].values == pytest.approx(
        cells[["accuracy", "auc", "log_loss"]].values, rel=1e-5)
    table = results.summary(by_size=True, variable="hits")
    assert table.filter(like="_low").isna().all(axis=None) and len(table) == 2
    assert any("share their test rows" in note for note in table.attrs["notes"])


def test_own_scores_are_variables_with_their_own_better_end():
    scoring = {"f1": lambda y, said: np.mean(y != said), "Hits": metrics.accuracy_score,
               "bias": lambda y, said: np.mean(said) - np.mean(y)}
    results = lcsweep.learning_curve(["lda", "majority"], X, Y, scoring=scoring, stratify=False,
                                     **SMALL)
    assert results.dataset.Hits.values == pytest.approx(results.dataset.accuracy.values)
    assert results.export(variable="Hits").Hits.values == pytest.approx(results.export().accuracy)
    for name in "f1", "Hits":
        verdict = results.compare("lda", "majority", variable=name).iloc[-1]
        assert verdict.winner == "A" and (verdict.difference > 0) == (name == "Hits")
    own = results.summary(by_size=True, variable="Hits", where={"size": 100}).iloc[0]
    spread = results.dataset.Hits.sel(learner="lda", train_size=100).std(ddof=1).item()
    assert own.mean_high - own["mean"] == pytest.approx(
        scipy.stats.t.ppf(0.975, 5) * spread * np.sqrt(1 / 6 + 2 * 100 / 300))
    assert ">Hits<" in results.plot(y="Hits").svg
    with pytest.raises(lcsweep.InputError, match="no winner"):
        results.compare("lda", "majority", variable="bias")


@pytest.mark.parametrize("lead, stratify", [(2, False), (0, True)])
def test_own_scores_get_no_test_where_the_seeds_hide_their_luck(lead, stratify):
    results = lcsweep.learning_curve(["lda", "majority"], X + lead * Y[:, None], Y, **SMALL,
                                     stratify=stratify, scoring={"hits": metrics.accuracy_score})
    assert results.compare("lda", "majority", variable="hits").p_value.isna().all()
    assert results.compare("lda", "majority", variable="hits", this_file=True).p_value.min() < 0.05


@pytest.mark.parametrize("keys, cause", [
    ({"scoring": "f1"}, "use record"), ({"scoring": {"accuracy": len}}, "no other variable"),
    ({"scoring": {"a": lambda y, said: 0}, "sample_weight": Y + 1}, "sample_weight"),
    ({"scoring": {"a": metrics.get_scorer("f1")}}, "is a scorer"),
    ({"sample_weight": Y}, "two classes"), ({"test": X}, "must be"),
    ({"test": (X[:, :2], Y)}, "same width"),
    ({"test": (X, Y[1:])}, "399 values"), ({"scoring": {"a": lambda y, said: 1 / 0}}, "results")])
def test_mistakes_are_named(keys, cause):
    with pytest.raises(lcsweep.Error, match=cause):
        lcsweep.learning_curve("lda", X, Y, **SMALL, **keys)


@pytest.mark.parametrize("labels, weights", [
    (["cat", "dog", "dog", "dog"], None), (["high", "low", "high", "low"], None),
    (list("abcd"), [0, 1, 1, 1]), (list("abcd"), [0, 0, 1, 1]),
    ([1.0, 2.0, 3.0, 1e6], [1, 0, 1, 1]), (["\u212b", "b", "b", "b"], None)])
def test_labels_stay_with_their_rows_whichever_classes_the_program_keeps(labels, weights):
    kind = np.arange(400) % 4
    y, rows = np.array(labels)[kind], X + np.eye(4)[kind, :3]
    results = lcsweep.learning_curve(
        "lda", rows, y, sample_weight=weights and np.array(weights)[kind], sizes=[100], seeds=1,
        record=["log_loss"], scoring={"nll": metrics.log_loss}, progress=False)
    said, cell = results.predictions(), results.export().iloc[0]
    assert said.label.tolist() == y[said.row - 1].tolist()
    own = [row[f"probability_{row.label}"] for _, row in said.iterrows()]
    assert [-np.log(own).mean(), cell.nll] == pytest.approx([cell.log_loss] * 2, rel=1e-5)


@pytest.mark.parametrize("keys", [{"sample_weight": np.arange(400) % 3 > 0}, {"missing": "drop"}])
def test_an_estimator_gets_its_own_labels_when_a_class_is_left_out(keys):
    y = np.array(list("abc"))[np.arange(400) % 3]
    rows = np.where((y[:, None] == "a") & ("missing" in keys), np.nan, X)
    said = lcsweep.learning_curve(DummyClassifier(strategy="constant", constant="b"), rows, y,
                                  **keys, sizes=[50], seeds=1, record=["predictions"],
                                  progress=False).predictions()
    assert set(said.prediction) == {"b"} and said.label.tolist() == y[said.row - 1].tolist()


@pytest.mark.parametrize("y, scoring", [
    (Y, {"log_loss": partial(metrics.log_loss, labels=[0, 1]),
         "auc": lambda y, y_pred_proba: metrics.roc_auc_score(y, y_pred_proba)}),
    (np.where(Y & (X[:, 0] > 0.5), "cat", "dog"), {
        "average_precision": partial(metrics.average_precision_score, pos_label="cat"),
        "recall": partial(metrics.recall_score, pos_label="cat")}),
    (Y + (X[:, 0] > 0.3), {"auc": partial(metrics.roc_auc_score, multi_class="ovr")})])
def test_a_function_gets_the_columns_that_it_means(y, scoring):
    cells = lcsweep.learning_curve(
        "lda", X, y, sizes=[100], seeds=1, progress=False, record=list(scoring),
        scoring={f"my_{name}": function for name, function in scoring.items()}).export()
    assert cells.filter(like="my_").values == pytest.approx(cells[list(scoring)].values, rel=1e-5)


def test_nullable_labels_reach_a_function_as_numbers():
    cells = lcsweep.learning_curve(
        "lda", X, pd.array(Y, "Int64"), sizes=[50], seeds=1, progress=False,
        scoring={"hits": metrics.accuracy_score}).export()
    assert cells.hits[0] == pytest.approx(cells.accuracy[0])


def test_a_leak_does_not_turn_whole_measurements_into_classes():
    with pytest.raises(lcsweep.InputError) as raised:
        lcsweep.learning_curve("tree", X, (30 * X[:, 0]).round().astype(int), **SMALL)
    assert raised.value.code == "leaky_column" and ".npz" not in str(raised.value)


def test_a_missing_weight_is_not_blamed_on_a_column():
    table = pd.DataFrame(np.where(X > 2, np.nan, X), columns=list("abc"))
    with pytest.raises(lcsweep.InputError, match="weight is missing"):
        lcsweep.learning_curve("tree", table, Y, sample_weight=np.where(Y, 1, np.nan), **SMALL)
