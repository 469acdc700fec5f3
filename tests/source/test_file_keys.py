"""Groups, ordered splits, imputing, marks, renamed labels and many classes."""
import io
import json
from pathlib import Path

import numpy
import pytest
from sklearn.datasets import load_svmlight_file, load_wine
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from datafiles import read_back, refusal, train, write, write_columns
from driver import ROOT, codes_of, csv_rows, lcsweep, only, records, run_sweep


def drawn(keys, seed, size, *args, path="data.csv"):
    """The first feature, which numbers the rows, and the labels."""
    keys += " keep=* scale=none duplicates=keep"
    text = lcsweep("generate", f"file train={path} {keys}", "--seed", seed, "--size", size, *args)
    rows, labels = load_svmlight_file(io.BytesIO(text.stdout.encode()))
    return rows.toarray()[:, 0].astype(int), labels


def training_rows(keys):
    sweep = {"sources": [f"file train=data.csv keep=* {keys}"], "learners": ["majority"],
             "sizes": "all"}
    return int(run_sweep(sweep, "--set=seeds=1").train_size[0])


@pytest.mark.parametrize("seed", range(6))
def test_groups_stay_on_one_side_and_prefixes_nest(seed):
    rng = numpy.random.default_rng(seed)
    groups = rng.permutation(numpy.repeat(numpy.arange(30), rng.integers(1, 4 + 4 * seed, 30)))
    write_columns({"place": range(len(groups)), "who": [f"p{g}" for g in groups],
                   "label": rng.integers(0, 2 + seed % 2, len(groups))})
    keys = f"group=who stratify={seed % 3 == 0}"
    size = training_rows(keys)
    trained, tested = drawn(keys, seed, size)[0], drawn(keys, seed, size, "--test-rows")[0]
    assert not set(groups[trained]) & set(groups[tested]) and len(set(trained)) == size
    assert sorted(tested) == list(numpy.flatnonzero(numpy.isin(groups, groups[tested])))
    assert 0.12 < len(tested) / len(groups) < 0.26
    assert numpy.count_nonzero(numpy.diff(groups[trained])) + 1 == len(set(groups[trained]))
    assert list(drawn(keys, seed, 17)[0]) == list(trained[:17])
    model = train("data.csv", "--group=who", "--holdout=0.25", "-o", "model")
    assert model["features"] == 1 and model["train_size"] == size
    assert lcsweep("predict", "model", write("place\n3\n")).stdout


def test_stratify_shares_out_a_rare_class_of_groups():
    groups = numpy.arange(200) // 5
    write_columns({"place": range(200), "who": groups, "label": (groups < 8) + 0})
    for seed in range(4):
        assert (drawn("group=who stratify=true", seed, 150, "--test-rows")[1] > 0).mean() == 0.2
        assert (drawn("group=who stratify=true", seed, 25)[1] > 0).mean() == 0.2


def test_groups_come_from_qid_and_from_arrays_and_join_with_duplicates():
    write("".join(f"{i % 2} qid:{i // 4} 1:{i}\n" for i in range(40)))
    numpy.savez("data.npz", X=numpy.arange(40), y=numpy.arange(40) % 2, group=numpy.arange(40) // 4)
    tested = drawn("group=qid", 1, 1, "--test-rows", path="data")[0]
    assert list(numpy.bincount(tested // 4)[tested // 4]) == [4] * 8
    assert list(drawn("", 1, 1, "--test-rows", path="data.npz")[0]) == list(tested)
    assert "only qid" in refusal("data", "--group=who")
    assert "groups_in_both_files" in codes_of("train", "data", "--test=data", "--group=qid",
                                              "--duplicates=keep", "--learner=sgd")
    # Each pair of a group has a twin in the next, so that all are one chain.
    write_columns({"x": (numpy.arange(40) + 1) // 2, "who": numpy.arange(40) // 2,
                   "label": [0, 1] * 20})
    assert "1 group," in refusal("data.csv", "--group=who", "--duplicates=group", "--holdout=0.25")


def test_an_ordered_split_tests_on_the_last_rows():
    write_columns({"place": range(100), "who": numpy.arange(100) // 10, "label": [0, 1] * 50})
    for keys, size in [("ignore=who", 75), ("ignore=who stratify=true", 75), ("group=who", 70)]:
        keys += " split=ordered"
        first, second = drawn(keys, 0, size)[0], drawn(keys, 1, size)[0]
        assert sorted(first) == sorted(second) == list(range(size)) and list(first) != list(second)
        assert list(drawn(keys, 1, size, "--test-rows")[0]) == list(range(75, 100))


@pytest.mark.parametrize("density", [1, 0.55, 0.2])
def test_imputing_is_scikit_learns_on_the_prefix_alone(density):
    rng = numpy.random.default_rng(0)
    rows = rng.normal(0.7, size=(260, 6)) * (rng.random((260, 6)) < density)
    labels = numpy.where(rows.sum(axis=1) + rng.normal(size=260) > 4 * density, 1, -1)
    rows[rng.random(rows.shape) < 0.2] = numpy.nan
    rows[:, 0] = numpy.arange(260)
    for path, part in [("data.csv", slice(60)), ("test.csv", slice(60, None))]:
        write_columns({**dict(zip("abcdef", rows[part].T)), "label": labels[part]}, path)
    keys = "test=test.csv missing=impute"
    result = run_sweep({"sources": [f"file train=data.csv {keys} scale=standard keep=a"],
                        "seeds": [2], "learners": ["ridge cost=1"],
                        "sizes": [11, 60], "record": ["weights"]})
    for size in (11, 60):
        prefix = drawn(keys, 2, size)[0]
        peer = make_pipeline(SimpleImputer(strategy="median"), StandardScaler(), Ridge(1))
        wanted = peer.fit(rows[prefix], labels[prefix]).predict(rows[60:])
        cell = result.sel(train_size=size).squeeze()
        assert cell.weights.values == pytest.approx(peer[-1].coef_, abs=1e-9)
        assert cell.accuracy == numpy.mean(numpy.sign(wanted) == labels[60:])
    train("data.csv", "--missing=impute", "--scale=standard", "-o", "model", learner="ridge cost=1")
    scores = [float(row["score"]) for row in csv_rows("predict", "model", "test.csv", "--csv")]
    assert scores == pytest.approx(wanted, abs=1e-9)


def test_marks_replace_the_usual_ones():
    path = write("a,c,label\n-999.0,NA,0\n1,x,1\nnone,,0\n3,x,-999\n5,x,1\n")
    assert read_back(path, "--onehot=c", "--na=-999,None", "--missing=impute") == (
        [[3, 0, 1, 0], [1, 0, 0, 1], [3, 1, 0, 0], [5, 0, 0, 1]], [-1, 1, -1, 1])
    assert train(write("a,label\n0,0\n2,0\n4,1\n"), "--na=0", "--missing=impute")["fill"] == [3]
    train(write("a,label\n1,0\n2,1\n"), "-o", "model")
    assert "no values" in lcsweep("predict", "model", "data", "--missing=impute", status=2).stderr
    gap = write("a,label\nNA,0\n", "gap")
    assert "train the model with --missing impute" in lcsweep("predict", "model", gap,
                                                              status=2).stderr


def test_relabel_joins_labels_and_is_saved():
    path = write("1,<=50K\n2,>50K\n3,rich\n")
    model = train(path, "--relabel=<=50K->low", "--relabel=>50K=rich", "-o", "model")
    assert (model["negative"], model["positive"]) == ("low", "rich")
    assert "3 labelled" in lcsweep("predict", "model", path).stderr
    assert "OLD->NEW" in refusal(path, "--relabel=<=50K=low")


def test_many_classes_are_stratified_and_flip_uniformly():
    counts = [1500, 900, 400, 150, 49, 1]
    labels = numpy.repeat(numpy.arange(6), counts)
    write_columns({"place": range(3000), "label": labels})
    places = drawn("test=data.csv stratify=true", 0, 3000)[0]
    dealt = numpy.cumsum(numpy.eye(6)[labels[places]], axis=0)
    assert abs(dealt - numpy.outer(numpy.arange(1, 3001), counts) / 3000).max() < 1
    places, flipped = drawn("test=data.csv noise=0.5", 0, 3000)
    steps = numpy.bincount((flipped.clip(0).astype(int) - labels[places]) % 6)
    assert abs(steps - [1500, 300, 300, 300, 300, 300]).max() < 90


def test_a_model_of_many_classes_predicts_as_scikit_learns():
    wine = load_wine()
    rows, names = StandardScaler().fit_transform(wine.data), numpy.array(["red", "Amber", "10"])
    write_columns({**dict(enumerate(rows.T)), "label": names[wine.target]})
    model = train("data.csv", "-o", "model", learner="logistic cost=1")
    assert model["classes"] == ["10", "Amber", "red"]
    peer = LogisticRegression(tol=1e-10, max_iter=999).fit(rows, wine.target)
    said = csv_rows("predict", "model", "data.csv", "--csv")
    assert [row["prediction"] for row in said] == list(names[peer.predict(rows)])
    assert numpy.array([[row[f"probability_{name}"] for name in names] for row in said],
                       float) == pytest.approx(peer.predict_proba(rows), abs=1e-3)
    assert all(row["score"] == row[f"score_{row['prediction']}"] for row in said)
    Path("model").write_text(json.dumps({**model, "classes": ["red", "Amber", "10"]}))
    assert '"classes"' in lcsweep("predict", "model", "data.csv", status=2).stderr


def test_a_saved_model_of_format_2_keeps_its_meaning():
    folder = ROOT / "tests" / "inputs" / "format-2"
    said = csv_rows("predict", folder / "model.json", folder / "rows.csv", "--csv")
    model = json.loads((folder / "model.json").read_text())
    assert model["fill"][0] == 5 and model["na"] == ["-999"]
    assert [(row["prediction"], row["label"]) for row in said] == [
        (name, name) for name in ["low"] * 2 + ["mid"] * 3 + ["top"] * 2]


@pytest.mark.parametrize("labels", [
    numpy.arange(200) / 7, numpy.arange(200), [f"name{i}" for i in range(200)],
    numpy.random.default_rng(0).integers(18, 80, 2000), [0.5, 1.7, 2.9, 3.1]], ids=range(5))
def test_measurements_are_no_classes(labels):
    write_columns({"x": range(len(labels)), "label": labels})
    assert "look like measurements" in refusal("data.csv", "--task=classification")
    model = train("data.csv", "--many-classes", learner="majority")
    assert len(model["classes"]) == len(set(labels))


def test_a_class_that_only_the_test_file_has_counts_as_missed():
    done = lcsweep("train", write("1,a\n2,b\n3,c\n"), "--test", write("1.1,a\n9,d\n", "test"),
                   "--header=false", "--learner=nearest-mean", "--messages=json")
    assert json.loads(done.stdout)["accuracy"] == 0.5
    assert "'d'" in only(records(done.stderr), "unseen_test_label")["text"]
