"""The Python package, used as a notebook would."""
import gc
import lzma
import os
import pickle
import re
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import scipy.sparse

import driver
from driver import ENVIRONMENT, PROGRAM, ROOT, STARTED, cells_done, wait_until

PACKAGE = ROOT / "src" / "python"
sys.path.insert(0, str(PACKAGE))
import lcsweep  # noqa: E402
from lcsweep._columns import as_arrays  # noqa: E402
from lcsweep._fingerprint import fingerprint  # noqa: E402

RANDOM = np.random.default_rng(0)
Y = RANDOM.integers(2, size=120)
X = RANDOM.normal(size=(120, 3)) + Y[:, None]
SMALL = {"sizes": [20, 60], "seeds": 3, "progress": False}
RIDGE = "ridge lambda=0.01"

# A session whose estimator waits for the file `go` before it fits 60 rows.
SESSION = """
import os, time, numpy, lcsweep
CUT = {cut}
class Slow:
    words = {{"one", "two", "three"}}
    def fit(self, X, y):
        while len(y) == 20 and not os.path.exists("go"):
            open("waiting", "w").write(str(os.getpid()))
            time.sleep(0.05)
    def predict(self, X):
        return (X[:, 0] > CUT).astype(int)
X = numpy.random.default_rng(0).normal(size=(120, 2))
try:
    lcsweep.learning_curve(Slow(), X, X[:, 0] > 0, sizes=[20, 60], seeds=3, output="out.h5",
                           ranks={ranks}, keep="*")
except KeyboardInterrupt as interrupt:
    print("interrupted with", interrupt.results.status().done[0], interrupt)
"""


@pytest.fixture(autouse=True)
def environment(monkeypatch):
    for name, value in {**ENVIRONMENT, "LCSWEEP": PROGRAM, "PYTHONPATH": str(PACKAGE)}.items():
        monkeypatch.setenv(name, value)


def session(cut=0, ranks=1):
    with open("messages", "w") as messages:
        STARTED.append(subprocess.Popen(
            [sys.executable, "-c", SESSION.format(cut=cut, ranks=ranks)], stdout=subprocess.PIPE,
            stderr=messages, text=True, start_new_session=True,
            # A shell starts a job in the background with this signal ignored.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)))
    return STARTED[-1]


def test_the_version_is_the_programs():
    assert driver.lcsweep("--version").stdout.split() == ["lcsweep", lcsweep.__version__]


def test_the_numbers_are_those_of_the_program(capsys):
    results = lcsweep.learning_curve({"=a": "svm cost=1", "1": "ridge lambda=1"}, X, Y,
                                     sizes=[10, 20, 40, 80], seeds=6, holdout=0.3, record=["auc"])
    assert "computed 48 cells" in capsys.readouterr().err
    np.savetxt("rows.csv", np.column_stack([X, Y]), delimiter=",")
    expected = driver.run_sweep({
        "sources": ["file train=rows.csv holdout=0.3"], "sizes": [10, 20, 40, 80], "seeds": 6,
        "learners": ["svm cost=1", "ridge lambda=1"], "record": ["auc"]})
    np.testing.assert_array_equal(results.dataset.auc, expected.auc)

    table = results.summary(by_size=True, variable="auc", where={"size": [20, 40]})
    rows = driver.csv_rows("summary", "out.h5", "--by-size", "--variable", "auc", "--where",
                           "size=20,40", "--csv")
    assert list(table.columns) == list(rows[0])
    assert list(table.learner_name) == ["=a", "=a", "1", "1"]
    assert list(table.mean_low) == [float(row["mean_low"]) for row in rows]
    differences = (expected.accuracy[0, 0] - expected.accuracy[0, 1]).mean(["seed", "shuffle"])
    np.testing.assert_allclose(results.compare("svm", "ridge").difference, differences, atol=1e-15)
    assert len(results.dips()) == len(results.fit(at=500)) == 2 and len(results.export()) == 48
    assert "Curves" in results.plot("a.png", title="Curves", y_range=(50, None))._repr_svg_()
    assert Path("a.png").read_bytes()[1:4] == b"PNG" and results.report("r.html").exists()

    kept, temporary = results.save("kept.h5"), results.path
    del results
    gc.collect()
    assert not temporary.parent.exists() and "=a" in str(lcsweep.open(kept.path))


def frame():
    return pd.DataFrame({
        "x": X[:, 0], "count": RANDOM.integers(9, size=120), 7: Y == 1,
        "holed": np.where(np.arange(120) % 7, X[:, 1], np.nan),
        "word": pd.Series(np.where(X[:, 2] > 0.5, "high", "low")).where(np.arange(120) % 9 > 0),
        "grade": pd.Categorical(RANDOM.choice(["b", "a"], 120), ["b", "a", "c"], ordered=True),
        "whole": pd.array([None, *range(119)], "Int64"),
        "day": pd.Timestamp(0) + pd.to_timedelta(np.arange(120) % 4, "D")})


def tables_given(rows, **keys):
    """The training and the test rows, as an estimator gets them from the first 90 and the rest."""
    class Keeper:
        def fit(self, X, y):
            self.train = X

        def predict(self, X):
            with open("given", "wb") as file:
                pickle.dump((self.train, X), file)
            return [0] * len(X)

    lcsweep.learning_curve(Keeper, rows, Y, sizes=[90], seeds=1, split="ordered", progress=False,
                           keep="*", order="none", **keys)
    return pickle.loads(Path("given").read_bytes())


def times():
    return pd.DataFrame({
        "fine": pd.to_datetime(RANDOM.integers(10**15, size=120), unit="us"),
        "old": pd.Series(pd.date_range("1700-01-01", periods=120, freq="1500D")).where(Y == 1),
        "zoned": pd.date_range("2024-03-30", periods=120, freq="61min", tz="Europe/Paris"),
        "span": pd.Series(pd.to_timedelta(RANDOM.integers(-10**9, 10**9, 120), "ms")).where(Y > 0)})


ODD = ["", " ", "NA", "?", "a", "A", "a ", "é", "e\u0301", 1, "1", "1.0", "x" * 5000, "\0", None]


@pytest.mark.parametrize("given", [
    pd.concat([frame(), times()], axis=1).assign(a=[*map(str, range(120))], odd=ODD * 8),
    frame()[["count", 7]], np.where(X > 1, np.nan, X).astype(np.float32), X.reshape(120, 1, 3) > 0,
    np.array([f"text {k % 50}" for k in range(120)], object), frame()[["x", "word"]].to_numpy()])
def test_rows_come_back_in_the_form_given(given):
    tested = tables_given(given)[1]
    if isinstance(given, pd.DataFrame):
        gaps = {"odd": "a gap"}  # None comes back as NaN, which pandas 3 tells from it
        pd.testing.assert_frame_equal(tested.fillna(gaps),
                                      given[90:].reset_index(drop=True).fillna(gaps))
    else:
        assert (tested.dtype, tested.shape) == (given.dtype, given[90:].shape)
        assert pd.Series(tested.ravel()).equals(pd.Series(given[90:].ravel()))


def test_no_level_of_the_test_rows_shows_in_training():
    late = np.where(np.arange(120) < 110, 1 + np.arange(120) % 2, 0)
    table = pd.DataFrame({"kind": pd.Categorical(late, [2, 0, 1]), "code": late})
    train, test = tables_given(table, onehot="code")
    assert list(train.columns) == list(test.columns) == ["kind", "code=1", "code=2"]
    assert list(train.kind.cat.categories) == [2, 1] and list(test.kind.cat.categories) == [2, 1, 0]
    assert list(test.kind) == list(late[90:]) and list(test["code=2"]) == list(late[90:] == 2)


def test_a_digest_follows_code_and_values_and_nothing_else():
    def digest(source, **names):
        space = {"__name__": "__main__", "np": np, **names}
        exec(compile(source, f"cell-{RANDOM.random()}", "exec"), space)
        return fingerprint(space["Model"]())

    source = "class Model:\n def fit(self): return np.log(rate) + 1, super().fit, Model"
    assert digest(source, rate=1) == digest(f"\n\n{source}  # moved", rate=1, fit=2)
    assert len({digest(source, rate=1), digest(source, rate=2), digest(source, rate=np.ones(2)),
                digest(source.replace("+ 1", "+ 2"), rate=1),
                digest(source.replace("log", "exp"), rate=1)}) == 5
    table = frame()
    before = fingerprint(as_arrays(table)[1])
    table.describe(include="number")
    assert fingerprint(as_arrays(table)[1]) == before
    assert fingerprint(as_arrays(table.rename(columns={"x": "z"}))[1]) != before


def test_a_pipeline_on_a_dataframe_scores_as_in_scikit_learn():
    from sklearn.compose import make_column_transformer
    from sklearn.impute import SimpleImputer
    from sklearn.linear_model import LogisticRegression
    from sklearn.metrics import log_loss, roc_auc_score
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import OneHotEncoder
    from sklearn.tree import DecisionTreeClassifier

    class Notes:
        def fit(self, X, y):
            self.name = f"rows-{len(y)}"

        def predict(self, X):
            X.row.to_pickle(f"{self.name}-{len(X)}")
            return ["ham"] * len(X)

    table = frame()[["x", "holed", "word"]].assign(row=range(120))
    labels = np.where(Y, "ham", "spam")
    pipeline = make_pipeline(
        make_column_transformer((SimpleImputer(), ["x", "holed"]), (OneHotEncoder(), ["word"])),
        LogisticRegression(class_weight={"ham": 3}, warm_start=True))
    imputing_tree = make_pipeline(SimpleImputer(), DecisionTreeClassifier(max_depth=1))
    results = lcsweep.learning_curve(
        [pipeline.fit(table, labels), Notes, imputing_tree], table, labels, sizes=[0.5], seeds=1,
        positive="ham", record=["auc", "log_loss"], groups=np.arange(120) // 2, progress=False,
        keep="row")
    train = pd.read_pickle("rows-45-45")
    test = pd.read_pickle("rows-45-30")
    assert not set(train // 2) & set(test // 2)
    pipeline.set_params(logisticregression__warm_start=False).fit(table.iloc[train], labels[train])
    chances = pipeline.predict_proba(table.iloc[test])[:, 0]
    cells = results.dataset.squeeze()
    assert cells.accuracy[0] == pipeline.score(table.iloc[test], labels[test])
    assert cells.auc[0] == pytest.approx(roc_auc_score(Y[test], chances), rel=1e-12)
    assert cells.log_loss[0] == pytest.approx(log_loss(Y[test], chances), rel=1e-12)
    assert cells.accuracy[1] == Y[test].mean() and cells.status[2] == 1


def visits():
    """Four rows of each patient, whose label only the patient's name gives away."""
    random = np.random.default_rng(3)
    patient = random.permutation(np.arange(120) // 4)
    return pd.DataFrame({
        "id": range(120), "patient": [f"P{k}" for k in patient], "site": ["a", "b", "c"] * 40,
        "seen, on": [f"2024-{k % 12 + 1:02}-{k % 28 + 1:02}" for k in random.permutation(120)],
        "zip": [f"{k:05}" for k in random.integers(9999, size=120)],
        "crp": np.where(np.arange(120) % 17 == 5, -999, random.random(120)),
        "ward": random.integers(3, size=120), "outcome": np.where(patient % 2, "ill", "Well")})


def accuracy(*arguments, **keys):
    return lcsweep.learning_curve(*arguments, **{**SMALL, **keys}).dataset.accuracy.values


class Numbers:
    """Takes numbers alone, and notes how many."""

    def fit(self, X, y):
        print("columns:", np.asarray(X, float).shape[1])
        self.label = y[0]

    def predict(self, X):
        return [self.label] * len(X)


def by_value(kind):
    """A copy that travels to the workers whole, as a notebook's class does."""
    return type(kind.__name__, (), {
        name: type(method)(method.__code__, {"np": np})
        for name, method in vars(kind).items() if name in ("fit", "predict")})


def test_ids_and_free_text_are_not_coded(capsys):
    table = visits()
    results = lcsweep.learning_curve(RIDGE, table, "outcome", **SMALL)
    chosen = results.findings.query("code == 'key_chosen'").set_index("key").value
    assert (chosen["group"], chosen["na"]) == ("patient", "-999") and "id" in chosen["ignore"]
    leaked = accuracy(RIDGE, table[["patient", "outcome"]], "outcome", onehot="patient")
    assert leaked[..., -1].mean() > 0.8 > results.dataset.accuracy[..., -1].mean()
    capsys.readouterr()
    day = pd.to_datetime(table["seen, on"])
    accuracy(by_value(Numbers), table.assign(day=day), "outcome", seeds=1)
    assert "columns: 6" in capsys.readouterr().err  # three sites, crp, ward and day


def test_keys_name_the_columns_of_a_dataframe(capsys):
    table = visits()
    found = accuracy(RIDGE, table, label="outcome", group="patient", onehot=["ward"], na=[-999],
                     ignore=["id", "zip", "seen, on"], missing="impute", scale="standard")
    assert "warning" not in capsys.readouterr().err
    by_hand = np.column_stack([
        pd.get_dummies(table.site), table.crp.replace(-999, np.nan), pd.get_dummies(table.ward)
    ]).astype(float)
    np.testing.assert_array_equal(found, accuracy(
        RIDGE, by_hand, table.outcome, groups=table.patient, missing="impute", scale="standard"))


@pytest.mark.parametrize("changes, words", [
    ({"ignore": ["sight"]}, "Did you mean 'site'"), ({"label": "site"}, "give one of them"),
    ({"y": None}, "no labels"), ({"relabel": ["a=b"]}, "rename the labels in y"),
    ({"X": X, "y": Y, "ignore": [0]}, "X has no names"),
    ({"X": visits()[["zip", "outcome"]]}, "no usable feature"),
    ({"na": -999, "missing": "error"}, "^column 'crp' in row 1005 is missing"),
    ({"learners": {"a": "sgd", "b": "svm cots=1"}}, "^learner 'b': svm: unknown key"),
    ({"learners": {"a": "sgd", "b": "naive-bayes distribution=multinomial"}, "keep": "*"},
     "'b' failed on X: .* has a negative")])
def test_messages_speak_of_the_users_columns_and_learners(changes, words, capsys):
    table = visits()[["site", "crp", "outcome"]].set_axis(range(1000, 1120))
    with pytest.raises(lcsweep.Error, match=words) as error:
        lcsweep.learning_curve(**{"learners": "sgd", "X": table, "y": "outcome", **SMALL,
                                  **changes})
    assert "npz" not in str(error.value) + capsys.readouterr().err


def test_slips_in_labels_and_groups_are_warned_of(capsys):
    table = pd.DataFrame(X, index=range(1000, 1120))
    y = pd.Series(["Stay", "stay", "go"] * 39 + ["go", "go", "Fraud"], table.index)
    groups = pd.Series(["P1 ", "p1", *map(str, range(118))], table.index[::-1])
    accuracy(RIDGE, table, y, groups=groups)
    told = capsys.readouterr().err
    for words in ("'Stay' and 'stay' in y", "'P1 ' and 'p1' in groups", "groups.loc[X.index]",
                  "such as 'Fraud', ", "change the labels in y"):
        assert words in told
    assert "y.loc" not in told
    with pytest.raises(lcsweep.InputError, match="y has no value in row 1119"):
        accuracy(RIDGE, table, y.mask(y == "Fraud"))


def test_a_pipeline_that_picks_columns_is_compared_with_one_that_scales_them():
    from sklearn.compose import make_column_transformer
    from sklearn.linear_model import RidgeClassifier
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    table = visits()[["site", "crp", "outcome"]].replace(-999, 0.5)
    picker = make_pipeline(make_column_transformer(("passthrough", ["crp"])), RidgeClassifier())
    scaled = make_pipeline(StandardScaler(), RidgeClassifier())
    both = accuracy({"picker": picker, "lda": "lda", "scaled": scaled}, table, "outcome")
    np.testing.assert_array_equal(
        both[:, 2:], accuracy(RidgeClassifier(), table, "outcome", scale="standard"))


def test_a_weighted_pipeline_shares_a_sweep_with_a_scaled_logistic():
    from sklearn.compose import make_column_transformer
    from sklearn.impute import SimpleImputer
    from sklearn.linear_model import LogisticRegression
    from sklearn.metrics import log_loss
    from sklearn.neighbors import KNeighborsClassifier
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import OneHotEncoder

    table, weights = frame()[["x", "holed", "word"]], 1 + np.arange(120) % 5
    picker = make_pipeline(
        make_column_transformer((SimpleImputer(), ["x", "holed"]), (OneHotEncoder(), ["word"])),
        LogisticRegression(tol=1e-10))
    keys = {"sizes": [90], "seeds": 1, "split": "ordered", "scale": "standard", "missing": "impute",
            "record": ["log_loss"], "progress": False}
    both = lcsweep.learning_curve({"picker": picker, "ours": "logistic"}, table.assign(w=weights),
                                  Y, sample_weight="w", **keys).dataset.log_loss.squeeze()
    picker.fit(table[:90], Y[:90], logisticregression__sample_weight=weights[:90])
    assert both[0] == pytest.approx(
        log_loss(Y[90:], picker.predict_proba(table[90:]), sample_weight=weights[90:]), rel=1e-7)
    alone = lcsweep.learning_curve("logistic", table, Y, sample_weight=weights, **keys)
    assert both[1] == alone.dataset.log_loss.item()
    with pytest.raises(lcsweep.InputError, match="'near': KNeighborsClassifier cannot weigh"):
        accuracy({"near": make_pipeline(KNeighborsClassifier())}, X, Y, sample_weight=weights)
    with pytest.raises(lcsweep.InputError, match="'mine' picks columns, but"):
        accuracy({"mine": {"estimator": picker, "pca": 2}}, table, Y, missing="impute")
    with pytest.raises(lcsweep.InputError, match="'seen, on'.* would be left out; convert"):
        accuracy([picker, "sgd"], visits(), "outcome")


def test_a_pipeline_goes_without_the_ids_that_it_does_not_pick():
    from sklearn.compose import make_column_transformer
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline

    def curve(columns, **keys):
        picker = make_pipeline(make_column_transformer(("passthrough", columns)),
                               LogisticRegression())
        table = visits()[["id", "patient", "site", "ward", "outcome"]]
        return accuracy([picker, "logistic"], table, "outcome", **keys)

    np.testing.assert_array_equal(curve(["ward"]), curve(["ward"], ignore=["id"], groups="patient"))
    for columns in ["ward", "id"], [3], slice(3, 4):
        with pytest.raises(lcsweep.InputError, match="'id'.* would be left out"):
            curve(columns)


def test_postcodes_are_categories_whichever_learners_share_the_call():
    from sklearn.compose import make_column_transformer
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import OneHotEncoder
    random = np.random.default_rng(0)
    district = random.integers(10, size=120)
    table = pd.DataFrame({"x": random.normal(size=120), "post": 10007 + 7919 * district})
    y = (district % 2) ^ (random.random(120) < 0.1)
    picker = make_pipeline(make_column_transformer(
        (OneHotEncoder(handle_unknown="ignore"), ["post"])), LogisticRegression())
    curves = accuracy(["logistic", picker, LogisticRegression()], table, y, sizes=[90])
    np.testing.assert_array_equal(curves[:, :1], accuracy("logistic", table, y, sizes=[90]))
    assert (curves.reshape(3, -1).mean(axis=1) > 0.75).all()
    np.testing.assert_array_equal(curves[:, ::2], accuracy(
        ["logistic", LogisticRegression()], table.to_numpy(), y, sizes=[90]))
    for dtype in str, "category":
        assert accuracy(LogisticRegression(), table.astype({"post": dtype}), y,
                        sizes=[90]).mean() > 0.75


def test_numbers_in_strings_may_end_in_zero():
    values = np.random.default_rng(0).normal(25, 2, 120).round(1) + 2 * Y
    values[7] = np.nan
    expected = accuracy("lda", pd.DataFrame({"bmi": values}), Y)
    for mark, gap in (",", None), (".", "unknown"):
        written = [gap if np.isnan(x) else f"{x:.1f}".replace(".", mark) for x in values]
        np.testing.assert_array_equal(
            accuracy("lda", pd.DataFrame({"bmi": written}), Y, na=["unknown"]), expected)


@pytest.mark.parametrize("form", ["frame", "objects", "strings"])
def test_a_table_of_strings_gives_the_results_of_its_csv_file(form):
    from sklearn.linear_model import RidgeClassifier
    random = np.random.default_rng(5)
    table = pd.DataFrame({
        "x": X[:, 0].round(2), "age": random.integers(20, 80, 120) + 9 * Y,
        "ward": random.choice(["a", "b", ""], 120), "crp": X[:, 1].round(1)}).astype(str)
    table.loc[::9, "x"], table.loc[::11, "crp"], table.loc[::13, "crp"] = "", "NA", "-999"
    table.assign(label=Y).to_csv("table.csv", index=False)
    learners = [RIDGE, {"estimator": "sklearn.linear_model.RidgeClassifier"}]
    saved = lcsweep.run({"sources": [{"kind": "file", "train": "table.csv"}], "learners": learners,
                         "sizes": SMALL["sizes"], "seeds": 3}, progress=False).dataset.accuracy
    given = {"frame": table, "objects": table.to_numpy(), "strings": table.to_numpy(str)}[form]
    learners = [RIDGE, RidgeClassifier()][:1 + (form != "strings")]
    np.testing.assert_array_equal(accuracy(learners, given, Y), saved[:, :len(learners)])
    assert saved.mean() > 0.65


def test_whole_numbers_that_were_made_strings_stay_categories():
    table = pd.DataFrame({"x": X[:, 0].round(2).astype(str), "z": X[:, 1],
                          "ward": (np.arange(120) % 5).astype(str)})
    np.testing.assert_array_equal(accuracy(RIDGE, table, Y), accuracy(
        RIDGE, table.astype({"x": float, "ward": "category"}), Y))


def test_an_estimator_can_go_without_a_named_column():
    from sklearn.linear_model import RidgeClassifier
    table = frame()[["x", "word", "count"]]
    np.testing.assert_array_equal(
        accuracy([{"estimator": RidgeClassifier(), "ignore": ["x"]}], table, Y),
        accuracy(RidgeClassifier(), table.drop(columns="x"), Y))


def test_results_of_the_last_release_continue_or_say_why_not(capsys):
    """The fixture is of this call with two seeds."""
    from sklearn.naive_bayes import GaussianNB
    table = pd.DataFrame(np.arange(240).reshape(120, 2) * 37 % 101 / 8, columns=["a", "b"])
    call = {"learners": {"bayes": GaussianNB(), "lda": "lda"}, "y": np.arange(120) % 3 == 0,
            "sizes": [20, 60], "seeds": 3, "duplicates": "keep"}
    packed = ROOT / "tests/fixtures/release-2/dataframe.hdf5.xz"
    Path("old.h5").write_bytes(lzma.decompress(packed.read_bytes()))
    stored = lcsweep.open("old.h5").dataset
    with pytest.raises(lcsweep.InputError, match="earlier release.*force=True"):
        lcsweep.learning_curve(X=table.assign(c=["x", "y"] * 60), output="old.h5", **call)
    grown = lcsweep.learning_curve(X=table, output="old.h5", **call).dataset
    assert "4 of 12 cells to compute" in capsys.readouterr().err
    np.testing.assert_array_equal(grown.accuracy[:, :, :2], stored.accuracy)
    np.testing.assert_array_equal(grown.accuracy, accuracy(X=table, **call))


@pytest.mark.parametrize("labels, positive", [
    (["ant", "bee", "éft"], None), ([-1, 2, 10], None), (["B", "a", "b"], None),
    (["1", "10", "2"], None), (["no", "yes"], "no"), (["", "a, 'b'=[c]"], None), ([3, 5, 7], 5)])
def test_classes_have_their_labels_as_names_and_keep_their_order(labels, positive):
    classes = np.arange(120) % len(labels)
    rows, y = X + classes[:, None], np.array(labels)[classes]
    keys = {**SMALL, "record": ["f1"]}
    results = lcsweep.learning_curve(RIDGE, rows, y, positive=positive, **keys)
    assert str(positive or labels[-1]) in str(results).partition("Median")[2].splitlines()[2]
    numbered = lcsweep.learning_curve(RIDGE, rows, y == positive if positive else classes, **keys)
    np.testing.assert_array_equal(results.dataset.f1, numbered.dataset.f1)


def test_sparse_rows_many_classes_and_readable_labels():
    from sklearn.naive_bayes import MultinomialNB
    classes = np.arange(120) % 3
    counts = scipy.sparse.csc_matrix(RANDOM.poisson(0.1 + 0.5 * np.eye(3, 40)[classes]))
    results = lcsweep.learning_curve(
        {"theirs": MultinomialNB(alpha=0.5),
         "ours": "naive-bayes distribution=multinomial smoothing=0.5"},
        counts, np.array(["c", "a", "b"])[classes], record=["log_loss"], stratify=True, **SMALL)
    cells = results.dataset.isel(source=0)
    assert cells.learner[0] == ("python estimator=sklearn.naive_bayes.MultinomialNB layout=sparse "
                                "params.alpha=0.5")
    np.testing.assert_allclose(cells.log_loss[0], cells.log_loss[1], rtol=1e-12, equal_nan=False)


def test_a_dict_is_the_sweep_that_a_file_would_be():
    class Above:
        def __init__(self, cuts=(0,)):
            self.cuts = cuts

        def fit(self, X, y):
            assert isinstance(self.cuts, tuple)

        def predict(self, X):
            return X[:, 0] > sum(self.cuts)

    np.savetxt("rows.csv", np.column_stack([X, Y]), delimiter=",")
    sweep = {"sources": ["file train=rows.csv"], "learners": ["sgd"], "sizes": [20, 40], "seeds": 2}
    from_file = lcsweep.run(driver.write_sweep(sweep), "out.h5", set={"seeds": [0]}).dataset
    sweep["learners"].append({"estimator": Above, "params": {"cuts": [(0, 0.5), (9,)]}})
    grown = lcsweep.run({**sweep, "sizes": np.array([20, 40])}, "out.h5").dataset
    np.testing.assert_array_equal(grown.accuracy[:, :1, :1], from_file.accuracy)
    assert grown.accuracy[0, 1].min() > grown.accuracy[0, 2].max()
    assert sorted(os.listdir()) == ["out.h5", "out.h5.lock", "rows.csv", "sweep.yaml"]


@pytest.mark.parametrize("changes, words", [
    ({"learners": "svm cots=1"}, "Did you mean 'cost'"), ({"learners": "svm 1"}, "KEY=VALUE"),
    ({"learners": "python estimator=sklearn.svm.SVC", "y": Y + 1}, "pass the object"),
    ({"learners": [3]}, "must be a label"), ({"y": Y[1:]}, "X has 120 rows"),
    ({"y": X[:, 0], "learners": "lda"}, "regression"),
    ({"y": [None, *Y[1:]]}, "no value in row 0"),
    ({"X": X[:, 0]}, "reshape"),
    ({"X": np.where(X > 1, np.nan, X), "missing": "error"}, "missing"),
    ({"positive": "x"}, "y has only"), ({"sizes": [500]}, "90 training rows"),
    ({"ranks": 0}, "ranks is 0"), ({"output": "absent/out.h5"}, "cannot write")])
def test_bad_input_raises_the_message(changes, words):
    with pytest.raises(lcsweep.InputError, match=words):
        lcsweep.learning_curve(**{"learners": "sgd", "X": X, "y": Y, **SMALL, **changes})


def test_other_failures(monkeypatch):
    with pytest.raises(lcsweep.Error, match="absent.h5"):
        lcsweep.open("absent.h5")
    with pytest.raises(lcsweep.Stopped, match="(?s)time limit.*given output=") as stopped:
        lcsweep.learning_curve("sgd epochs=1e9", X, Y, time_limit=0.05, **SMALL)
    assert stopped.value.results.dataset.accuracy.isnull().all()
    lcsweep.learning_curve("sgd", X, Y, output=stopped.value.results.path, force=True, **SMALL)
    with pytest.raises(lcsweep.InputError, match="force"):
        lcsweep.learning_curve("sgd", X + 1, Y, output=stopped.value.results.path, **SMALL)
    monkeypatch.setenv("LCSWEEP", "absent")
    with pytest.raises(lcsweep.Error, match="set LCSWEEP"):
        lcsweep.open("out.h5")


def test_failed_cells_raise_the_traceback_and_keep_the_rest(capsys):
    class Fragile:
        def fit(self, X, y):
            print("chatter")
            self.share = 1 / (len(y) - 20)

        def predict(self, X):
            return np.ones(len(X))

    with pytest.raises(lcsweep.Error, match="3 cells failed") as failed:
        lcsweep.learning_curve(Fragile(), X, Y, **SMALL)
    assert "1 / (len(y) - 20)" in str(failed.value)
    assert failed.value.results.dataset.status.squeeze().values.tolist() == [[3, 1]] * 3
    shown = capsys.readouterr().err
    assert "chatter" in shown and "ZeroDivisionError" in shown and "Traceback" not in shown


def test_an_interrupt_leaves_a_file_that_another_session_continues():
    first = session(ranks=2)
    wait_until(lambda: os.path.exists("waiting") and cells_done("out.h5") > 0)
    wait_until(lambda: re.search(r"\[[#.]+\] +\d+%  . of 6 cells", Path("messages").read_text()))
    os.killpg(first.pid, signal.SIGINT)  # as a terminal and Jupyter do
    output = first.communicate(timeout=60)[0]
    done = cells_done("out.h5")
    assert output.startswith(f"interrupted with {done} ") and done < 6
    assert "\x1b" not in Path("messages").read_text()
    Path("go").touch()
    assert session().wait(60) == 0 and cells_done("out.h5") == 6
    assert f"{6 - done} of 6 cells to compute" in Path("messages").read_text()
    assert session(cut=1).wait(60) == 1 and "InputError" in Path("messages").read_text()


def test_a_killed_session_leaves_no_run_behind():
    process = session()
    wait_until(lambda: os.path.exists("waiting") and Path("waiting").read_text())
    process.kill()
    wait_until(lambda: driver.csv_rows("status", "out.h5", "--csv")[0]["state"] != "running", 60)


def test_write_sweep_replaces_its_own_sweep_and_keeps_an_edited_one():
    for seeds in (2, 3):
        path = lcsweep.write_sweep("study", "sgd", X, Y, seeds=seeds)
        assert f'"seeds": {seeds}' in path.read_text()
    path.write_text(path.read_text().replace('"seeds": 3', '"seeds": 30'))
    before = {file: file.read_bytes() for file in Path("study").iterdir()}
    with pytest.raises(lcsweep.InputError, match="sweep.yaml"):
        lcsweep.write_sweep("study", "sgd", 2 * X, Y, seeds=3)
    assert {file: file.read_bytes() for file in Path("study").iterdir()} == before


def test_curves_are_drawn_on_matplotlib_axes():
    figure = pytest.importorskip("matplotlib.figure").Figure()
    name = r"_$\bad{$"
    results = lcsweep.learning_curve({name: RIDGE, "1": "knn"}, X, Y, **SMALL)
    ax, other = figure.subplots(2)
    assert results.plot(ax=ax, statistic="mean", y_range=(40, None), log="x") is ax
    table = results.summary(by_size=True)
    for line, band, (_, rows) in zip(ax.lines, ax.collections,
                                     table.groupby("learner_name", sort=False)):
        np.testing.assert_allclose(line.get_xydata(), rows[["train_size", "mean"]] * [1, 100])
        np.testing.assert_allclose(np.unique(band.get_paths()[0].vertices[:, 1]),
                                   np.unique(100 * rows[["mean_low", "mean_high"]]))
    assert len(ax.collections) == 2 and len(ax.get_legend().get_texts()) == 3
    assert (ax.get_xscale(), ax.get_ylim()[0], ax.get_ylabel()) == ("log", 40, "test accuracy (%)")
    assert results.plot(ax=other, across="rank").yaxis_inverted()
    figure.savefig("drawn.svg")
    for options, advice in [({"panel": "learner"}, "2 panels"), ({"across": "diagram"}, "diagram"),
                            ({"width": "9cm"}, "leave width")]:
        with pytest.raises(lcsweep.InputError, match=advice):
            results.plot(ax=ax, **options)
