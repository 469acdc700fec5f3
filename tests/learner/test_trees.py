"""The four learners of trees: beside scikit-learn, and on tables whose truth is known."""
import json
from pathlib import Path

import numpy as np
import pytest
from sklearn import ensemble
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from datafiles import train, write_columns
from driver import (assert_same_bits, csv_rows, data_file, error_of, lcsweep,
                    run_sweep)

QUICK = ["tree", "forest trees=20", "extra-trees trees=20", "boosting rounds=30 rate=0.3"]
TASKS = [2, 5, 0]  # classes


def table(seed, rows, classes, gaps=0.0):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(rows, 5)).astype(np.float32).astype(float)
    y = x[:, 0] + x[:, 1] * x[:, 2] + abs(x[:, 3]) + 0.5 * rng.normal(size=rows)
    x[:, :3][rng.random((rows, 3)) < gaps * (1 + (y[:, None] > 1))] = np.nan
    if classes:
        y = np.argsort(np.argsort(y)) * classes // rows
    return x, y, rng.uniform(0.2, 3, rows)


def save(path, x, y, **more):
    return write_columns({**{f"x{j}": column for j, column in enumerate(np.transpose(x))}, **more,
                          "y": y}, path)


def options(classes):
    return ["--task", "classification" if classes else "regression", "--missing", "impute"]


def predictions(path, classes):
    """Those of model.json: probabilities, or numbers."""
    rows = csv_rows("predict", "model.json", path, "--csv")
    names = [name for name in rows[0] if name.startswith("probability")] if classes else [
        "prediction"]
    return np.array([[float(row[name]) for name in names] for row in rows])


def theirs(peer, x, classes):
    return peer.predict_proba(x) if classes else peer.predict(x)[:, None]


def assert_as_peer(spec, peer, classes, data, test_x, within):
    x, y, weights = data
    more = {} if weights is None else {"w": weights}
    train(save("train.csv", x, y, **more), "-o", "model.json", *options(classes),
          *(["--weight", "w"] if more else []), learner=spec)
    ours = predictions(save("test.csv", test_x, np.resize(y, len(test_x))), classes)
    expected = theirs(peer.fit(x, y, sample_weight=weights), test_x, classes)
    np.testing.assert_allclose(ours, expected[:, -ours.shape[1]:], atol=within)


@pytest.mark.parametrize("classes", [*TASKS, 12, 40])
@pytest.mark.parametrize("weighted, depth, min_leaf", [(False, 3, 1), (True, 6, 25)])
def test_a_tree_is_scikit_learns(classes, weighted, depth, min_leaf):
    """Where no two splits tie, as they do in the smallest nodes."""
    x, y, weights = table(1, 1500, classes)
    peer = (DecisionTreeClassifier if classes else DecisionTreeRegressor)(
        max_depth=depth, min_samples_leaf=min_leaf)
    assert_as_peer(f"tree max_depth={depth} min_leaf={min_leaf}", peer, classes,
                   (x, y, weights if weighted else None), table(2, 300, 0)[0], 1e-9)


def test_a_whole_tree_on_one_feature_is_scikit_learns():
    x, y, weights = table(1, 600, 0)
    assert_as_peer("tree min_leaf=2", DecisionTreeRegressor(min_samples_leaf=2), 0,
                   (x[:, :1], y, weights), table(2, 300, 0)[0][:, :1], 1e-9)


@pytest.mark.parametrize("classes", TASKS)
@pytest.mark.parametrize("keys, settings, gaps, weighted", [
    ("", {}, 0, False),
    ("lambda=3 leaves=5 rate=0.3", {"l2_regularization": 3, "max_leaf_nodes": 5,
                                    "learning_rate": 0.3}, 0.15, True),
    ("max_depth=2 min_leaf=30", {"max_depth": 2, "min_samples_leaf": 30}, 0, True)])
def test_boosting_is_scikit_learns(classes, keys, settings, gaps, weighted):
    """With fewer values than bins, both have the same thresholds to choose from. Without weights,
    many classes start with tied splits, which scikit-learn settles by the order of the columns."""
    x, y, weights = table(3, 250, classes, gaps)
    peer = (ensemble.HistGradientBoostingClassifier if classes
            else ensemble.HistGradientBoostingRegressor)(max_iter=12, **settings)
    assert_as_peer(f"boosting rounds=12 {keys}", peer, classes,
                   (x, y, weights if weighted or classes > 2 else None), x, 2e-5)


@pytest.mark.parametrize("classes", TASKS)
def test_forests_score_as_scikit_learns_do(classes):
    """Both are random, so ten runs of each are compared, to four standard errors."""
    (x, y, _), (test_x, test_y, _) = table(4, 150, classes), table(5, 1500, classes)
    source = {"kind": "file", "train": save("train.csv", x, y),
              "test": save("test.csv", test_x, test_y), "task": options(classes)[1]}
    result = run_sweep({"sources": [source], "sizes": [150], "seeds": 1, "shuffles": 10,
                        "learners": ["forest trees=20", "extra-trees trees=20"]})
    for k, name in enumerate(["RandomForest", "ExtraTrees"]):
        peer = getattr(ensemble, name + ("Classifier" if classes else "Regressor"))
        expected = [peer(20, random_state=seed).fit(x, y).score(test_x, test_y)
                    for seed in range(10)]
        ours = result["accuracy" if classes else "r2"].isel(learner=k).values.ravel()
        assert len(set(ours)) > 5
        assert abs(ours.mean() - np.mean(expected)) < 4 * np.sqrt(
            (ours.var(ddof=1) + np.var(expected, ddof=1)) / 10)


def test_random_thresholds_are_uniform_and_equal_columns_are_taken_equally_often():
    """Of the rows 0, 1 and 4, a stump sets the first apart a quarter of the time. A row that is far
    out in one column alone goes with the last only when that column is taken."""
    x = np.repeat([[0.], [1], [4]], 11, axis=1)
    train(save("train.csv", x, [0, 10, 20]), "-o", "model.json", *options(0), "--keep", "*",
          learner="extra-trees trees=4000 max_depth=1")
    found = predictions(save("test.csv", [x[0], *(9 * np.eye(11))], np.zeros(12)), 0)[:, 0]
    assert found[0] == pytest.approx(0.25 * 0 + 0.75 * 5, abs=4 * 2.2 / 4000 ** 0.5)
    np.testing.assert_allclose(found[1:] - found[0], 15 / 11, atol=4 * 4.4 / 4000 ** 0.5)


def scores(columns, learners, size, classes=2):
    source = {"kind": "file", "train": write_columns(columns), "task": options(classes)[1],
              "missing": "impute", **({"onehot": "town"} if "town" in columns else {})}
    result = run_sweep({"sources": [source], "learners": learners, "sizes": [size], "seeds": 1},
                       "--force")
    return result["accuracy" if classes else "r2"].values.ravel()


@pytest.mark.parametrize("classes", [2, 3, 0])
def test_thousands_of_levels_are_learnt_whatever_their_names(classes):
    rng = np.random.default_rng(6)
    level, effect = rng.integers(1200, size=24000), rng.integers(classes or 9, size=1200)
    columns = {"x": rng.integers(9, size=24000), "town": None, "y": effect[level]}
    learners = ["tree", "forest trees=3", "extra-trees trees=3",
                "boosting rounds=12 rate=0.5 min_leaf=3"]
    first, second = (scores({**columns, "town": [f"t{name}" for name in names[level]]}, learners,
                            18000, classes) for names in (np.arange(1200), rng.permutation(1200)))
    assert first.min() > 0.9
    np.testing.assert_array_equal(first, second)


def test_many_levels_that_mean_nothing_do_little_harm():
    rng = np.random.default_rng(7)
    x = rng.normal(size=(2, 4000))
    columns = {"a": x[0], "b": x[1], "y": 1 * (x.sum(axis=0) + rng.normal(size=4000) > 0)}
    noise = [f"t{level}" for level in rng.integers(800, size=4000)]
    plain, noisy = (scores(own, ["forest trees=30", "boosting rounds=30"], 3000)
                    for own in (columns, {"town": noise, **columns}))
    assert (noisy > plain - 0.03).all()


@pytest.mark.parametrize("spec", QUICK)
def test_a_new_level_or_gap_goes_with_most_rows_and_a_known_gap_is_learnt(spec):
    kinds = [("big", 1, "0")] * 150 + [("small", 1, "1")] * 40 + [("big", "", "1")] * 40
    train(write_columns(dict(zip(["town", "x", "y"], zip(*kinds)))), "-o", "model.json",
          *options(2), "--onehot", "town", learner=spec)
    write_columns({"town": ["big", "small", "big", "new"], "x": [1, 1, "", 1]}, "new.csv")
    assert [row["prediction"] for row in csv_rows("predict", "model.json", "new.csv", "--csv")] == [
        "0", "1", "1", "0"]


@pytest.mark.parametrize("classes", TASKS)
def test_sparse_columns_give_the_bits_of_dense_ones(classes):
    """Adding 8 leaves no zeros, and moves every threshold exactly."""
    rng = np.random.default_rng(8)
    x = rng.integers(-4, 5, size=(500, 140)) * (rng.random((500, 140)) < 0.04)
    y = x[:, :60].sum(axis=1) % classes if classes else x[:, :60].sum(axis=1)
    x = np.where(rng.random(x.shape) < 0.002, np.nan, x)
    learners = ["tree", "forest trees=4", "forest trees=4 min_leaf=3",
                "extra-trees trees=4 max_features=100", "extra-trees trees=4 min_leaf=3",
                "boosting rounds=5 min_leaf=3"]
    sparse, dense = (run_sweep({"sources": [{"kind": "file", "train": save("t.csv", x + shift, y),
                                             "task": options(classes)[1], "missing": "impute"}],
                                "learners": learners, "sizes": [375], "seeds": 1,
                                "record": ["brier"] if classes else []}, "--force")
                     for shift in (0, 8))
    for name in ["brier", "train_accuracy"] if classes else ["r2", "train_r2"]:
        assert np.isfinite(dense[name]).all()
        np.testing.assert_array_equal(sparse[name], dense[name])


def test_text_is_learnt():
    source = f"file train={data_file('rcv1_ccat')} test={data_file('rcv1_ccat.t')}"
    result = run_sweep({"sources": [source], "sizes": [1500], "seeds": 1,
                        "learners": ["forest trees=20", "boosting rounds=20"]})
    assert result.accuracy.min() > 0.8


def test_neither_rows_nor_classes_nor_outliers_have_a_limit():
    rng = np.random.default_rng(9)
    x = rng.permutation(70000)
    write_columns({"x": x, "y": x // 7 % 100})
    assert train("data.csv", *options(100), "--many-classes", learner="extra-trees trees=1")[
        "train_accuracy"] == 1
    assert train("data.csv", *options(0), learner="forest trees=5")["train_r2"] > 0.99
    y = np.where(x[:500] == x[:500].max(), 1e15, x[:500] > 35000)
    train(write_columns({"x": x[:500], "y": y}), "-o", "model.json", *options(0),
          learner="tree max_depth=2")
    np.testing.assert_array_equal(predictions("data.csv", 0)[:, 0], y)


@pytest.mark.parametrize("classes", TASKS)
def test_a_tree_too_large_for_the_cache_gives_every_row_its_own_target(classes):
    x, y, _ = table(10, 140000, classes)
    np.savez("rows.npz", X=x, y=y)
    result = run_sweep({"sources": ["file train=rows.npz test=rows.npz duplicates=keep"],
                        "learners": ["tree"], "sizes": [len(y)]})
    assert result["accuracy" if classes else "r2"].item() == 1


def test_no_bit_depends_on_the_ranks_the_vector_path_or_the_company():
    sources = []
    for classes in 2, 20, 0:
        x, y, weights = table(10, 700, classes, 0.1)
        town = [f"t{level}" for level in (3 * x[:, 4]).astype(int)]
        sources.append({"kind": "file", "train": save(f"{classes}.csv", x, y, w=weights, town=town),
                        "task": options(classes)[1], "missing": "impute", "weight": "w",
                        "onehot": "town"})
    for own in sources[:2], sources[2:]:
        sweep = {"sources": own, "sizes": [60, 500], "seeds": 1, "shuffles": 2,
                 "record": ["brier"] if len(own) > 1 else [],
                 "learners": ["tree", {"kind": "forest", "trees": [2, 5]}, "extra-trees trees=3",
                              {"kind": "boosting", "rounds": [2, 5], "lambda": [0, 1]}]}
        expected = run_sweep(sweep, "--force")
        assert (expected.status == 1).all()
        assert_same_bits(run_sweep(sweep, "--force", ranks=2, env={"LCSWEEP_SIMD": "portable"}),
                         expected)
        alone = run_sweep({**sweep, "learners": ["forest trees=2", "boosting rounds=2 lambda=1"]},
                          "--force")
        name = "brier" if len(own) > 1 else "r2"
        np.testing.assert_array_equal(alone[name], expected[name].sel(learner=alone.learner))


def test_tuning_the_rounds_stops_early_on_noise_alone():
    x, y, _ = table(11, 600, 0)
    sources = [f"file train={save(f'{k}.csv', x, own)} task=regression"
               for k, own in enumerate([y, y[::-1]])]
    result = run_sweep({"sources": sources, "sizes": [450], "seeds": 1,
                        "learners": [{"kind": "boosting", "rounds": [1, 60], "tune": "rounds"}]})
    assert result.chosen_rounds.values.ravel().tolist() == [60, 1]


def test_max_features_is_spelled_as_in_scikit_learn():
    save("data.csv", *table(12, 100, 2)[:2])
    trees = {text: json.dumps(train("data.csv", learner=f"forest trees=2 max_features={text}")[
        "trees"]) for text in ("auto", "sqrt", "2", "0.5", "log2", "1", "0.1", "1.0", "all", "9")}
    alike = [[text for text in trees if trees[text] == own]
             for own in dict.fromkeys(trees.values())]
    assert alike == [["auto", "sqrt", "2", "0.5", "log2"], ["1", "0.1"], ["1.0", "all", "9"]]
    for text in "0", "2.5", "-1", "half":
        assert "max_features" in error_of("train", "data.csv", "--learner",
                                          f"tree max_features={text}")["text"]


@pytest.mark.parametrize("nodes, levels, sound", [
    ([3, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0.5, 3, 0, 2, 0.5, 0], [1, 1], True),
    ([], [], False), ([0, 0, 1], [], False),
    ([1, 0, 0, 0, 0, 0, 1, 0], [], False),  # a loop
    ([1, 0, 0, 1, 0, 0, 1, 0], [], False),  # no right child
    ([1, 5, 0, 1, 0, 0, 1, 0, 0, 0, 1, 0], [], False),  # no such feature
    ([0, 3, 1, 0], [], False),  # no such class
    ([0, 0, 7, 0], [], False),  # no probability
    ([3, 0, 0, 1, 0, 0, 1, 0, 0, 0, 1, 0], [2, 1], False)])  # a list that runs over
def test_a_damaged_model_is_refused(nodes, levels, sound):
    train(save("data.csv", *table(13, 30, 3)[:2]), "-o", "model.json", learner="tree")
    model = json.loads(Path("model.json").read_text())
    Path("model.json").write_text(json.dumps({**model,
                                              "trees": [{"nodes": nodes, "levels": levels}]}))
    lcsweep("predict", "model.json", "data.csv", status=0 if sound else 2)
