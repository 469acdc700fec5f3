"""`tune` against GridSearchCV over a pipeline, on the folds that the manual describes."""
import io
import sys

import numpy as np
import pytest
from sklearn.datasets import load_svmlight_file
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from driver import (assert_same_bits, csv_rows, lcsweep, manual_blocks, run_manual, run_sweep,
                    write_sweep)


def write_table(path, x, y, **columns):
    names = ["label", *columns, *(f"x{j}" for j in range(x.shape[1]))]
    np.savetxt(path, np.column_stack([y, *columns.values(), x]), "%.10g", ",",
               header=",".join(names), comments="")


def table(path="rows.csv", rows=160, classes=2, signal=1.0, seed=0):
    random = np.random.default_rng(seed)
    y = random.integers(0, classes, rows)
    x = random.normal(size=(rows, 12)) + signal * np.eye(12)[y]
    write_table(path, x * np.geomspace(0.1, 30, 12), y)


def drawn(source, seed, size):
    text = lcsweep("generate", source, "--seed", seed, "--size", size).stdout
    x, y = load_svmlight_file(io.BytesIO(text.encode()))
    return x.toarray(), y


def dealt(y, parts):
    part = np.empty(len(y), int)
    part[np.argsort(y, kind="stable")] = np.arange(len(y)) % parts
    return part


def first_best(search):
    means = search.cv_results_["mean_test_score"]
    return search.cv_results_["params"][np.flatnonzero(means >= means.max() - 1e-12)[0]]


@pytest.mark.parametrize("classes, metric, scoring, folds", [
    (2, "accuracy", "accuracy", 5), (2, "auc", "roc_auc", 3), (2, "f1", "f1", 1),
    (4, "balanced_accuracy", "balanced_accuracy", 5)])
def test_it_picks_what_grid_search_picks(classes, metric, scoring, folds):
    table(classes=classes)
    costs = [1e-3, 1e-2, 0.1, 1, 10]
    result = run_sweep({"sources": ["file train=rows.csv scale=standard stratify=true"],
                        "learners": [{"kind": "ridge", "cost": costs, "tune": "cost",
                                      "folds": folds, "tune_by": metric},
                                     {"kind": "ridge", "name": "each", "cost": costs}],
                        "sizes": [40, 100], "seeds": 4}).squeeze()
    assert len(np.unique(result.chosen_cost[0])) > 2 and result.chosen_cost[1:].isnull().all()
    for seed, (k, size) in ((seed, size) for seed in range(4) for size in enumerate([40, 100])):
        x, y = drawn("file train=rows.csv stratify=true", seed, size)
        part = dealt(y, folds) if folds > 1 else np.where(dealt(y, 5) == 0, 0, -1)
        search = GridSearchCV(make_pipeline(StandardScaler(), RidgeClassifier()),
                              {"ridgeclassifier__alpha": [1 / cost for cost in costs]},
                              scoring=scoring, cv=PredefinedSplit(part), refit=False).fit(x, y)
        cost = 1 / first_best(search)["ridgeclassifier__alpha"]
        assert result.chosen_cost[0, seed, k] == pytest.approx(cost)
        assert result.accuracy[0, seed, k] == result.accuracy[1 + costs.index(cost), seed, k]


def test_two_keys_are_searched_together():
    source, costs, gammas = "random8 n=3 max_sigma=0.5", [0.3, 3, 30], [0.1, 1, 10]
    result = run_sweep({"sources": [source + " test_size=100"], "sizes": 90, "seeds": 3,
                        "learners": [{"kind": "svm", "kernel": "gaussian", "cost": costs,
                                      "gamma": {"from": 0.1, "to": 10, "factor": 10},
                                      "tune": ["cost", "gamma"], "tolerance": 1e-9}]}).squeeze()
    for seed in range(3):
        x, y = drawn(source, seed, 90)
        search = GridSearchCV(SVC(tol=1e-9), {"C": costs, "gamma": gammas},
                              cv=PredefinedSplit(dealt(y, 5)), refit=False).fit(x, y)
        assert first_best(search) == {"C": result.chosen_cost[seed],
                                      "gamma": result.chosen_gamma[seed]}


def test_a_kernel_is_tuned_with_the_key_that_only_one_takes():
    random, gammas = np.random.default_rng(2), [0.3, 3]
    x = random.normal(size=(160, 2))
    write_table("flat.csv", x, (x[:, 0] + x[:, 1] > 0).astype(int))
    write_table("round.csv", x, (np.hypot(*x.T) > 1.2).astype(int))
    tuned = "svm cost=100 kernel=linear,gaussian gamma=0.3,3 tune=kernel,gamma"
    result = run_sweep({"sources": ["file train=flat.csv", "file train=round.csv"], "sizes": 120,
                        "learners": [tuned, "svm cost=100",
                                     *(f"svm cost=100 kernel=gaussian gamma={g}" for g in gammas)]})
    flat, ring = (result.isel(source=s).squeeze() for s in range(2))
    assert flat.chosen_kernel[0] == 1 and np.isnan(flat.chosen_gamma[0])
    assert flat.objective[0] == pytest.approx(flat.objective[1], rel=1e-5)
    assert ring.chosen_kernel[0] == 2
    assert ring.accuracy[0] == ring.accuracy[2 + gammas.index(ring.chosen_gamma[0])] > 0.9
    for name in ("flat.csv", "round.csv"):
        lcsweep("train", name, "--learner", tuned, "-o", "model.json")
        said = lcsweep("predict", "model.json", name).stdout.split()
        labels = np.loadtxt(name, delimiter=",", skiprows=1)[:, 0]
        assert np.mean(np.array(said, float) == labels) > 0.95


def test_on_coin_flips_it_scores_half():
    random = np.random.default_rng(1)
    for k in range(30):
        write_table(f"{k}.csv", random.normal(size=(200, 8)), random.integers(0, 2, 200))
    result = run_sweep({"sources": [{"kind": "file", "train": [f"{k}.csv" for k in range(30)],
                                     "holdout": 0.5, "scale": "standard"}], "sizes": 100,
                        "learners": ["svm kernel=gaussian cost=0.1,1,10,100 gamma=0.01,0.1,1,10 "
                                     "tune=cost,gamma"]})
    # 3,000 test rows: three standard errors.
    assert result.accuracy.mean() == pytest.approx(0.5, abs=0.028)


def test_the_test_rows_change_no_model():
    table()
    table("a.csv", seed=1)
    table("b.csv", seed=2, signal=-5)
    result = run_sweep({"sources": [{"kind": "file", "train": "rows.csv", "scale": "standard",
                                     "test": ["a.csv", "b.csv"]}], "sizes": [30, 160], "seeds": 3,
                        "learners": ["svm C=1,10,100 tune=C",
                                     "sgd epochs=1,3,9 tune=epochs folds=1"],
                        "record": "weights"})
    for name in ("weights", "intercept", "chosen_C", "chosen_epochs"):
        np.testing.assert_array_equal(result[name][0], result[name][1])
    assert (result.accuracy[0] != result.accuracy[1]).any()


def test_a_class_that_only_the_test_file_has_changes_no_model():
    for path, labels in ("rows.csv", [1, 3, 5]), ("a.csv", [1, 3, 5]), ("b.csv", [0, 1, 3, 4, 5]):
        random = np.random.default_rng(len(path))
        y = random.choice(labels, 120)
        write_table(path, random.normal(size=(120, 6)) + np.eye(6)[y], y)
    result = run_sweep({"sources": [{"kind": "file", "train": "rows.csv", "noise": 0.3,
                                     "stratify": True, "test": ["a.csv", "b.csv"]}],
                        "learners": ["svm C=1,100 tune=C", "sgd", "logistic balance=true", "lda",
                                     "qda", "naive-bayes", "knn"], "sizes": [12, 120], "seeds": 3})
    for name in ("train_accuracy", "objective", "weight_norm", "chosen_C"):
        np.testing.assert_allclose(result[name][0], result[name][1], rtol=1e-12)


def test_ties_and_tiny_prefixes_take_the_first_candidate():
    sweep = {"sources": ["fixed4 n=3"], "sizes": [1, 2, 3, 40], "seeds": 2, "shuffles": 2,
             "learners": ["svm C=10 tolerance=1e-7,1e-8 tune=tolerance",
                          "sgd loss=log,hinge tune=loss"]}
    result = run_sweep(sweep)
    assert (result.status == 1).all() and (result.test_rows == 0).all()
    assert (result.chosen_tolerance[0, 0] == 1e-7).all()
    assert (result.chosen_loss[0, 1, ..., 0] == 1).all()
    assert_same_bits(run_sweep(sweep, output="two.h5", ranks=2), result)


def test_a_candidate_that_overflows_is_out():
    result = run_sweep({"sources": ["fixed4 n=3"], "sizes": 50,
                        "learners": ["sgd eta0=1e300,0.1 tune=eta0"]})
    assert result.chosen_eta0.item() == 0.1


def test_a_place_in_a_list_never_passes_for_a_value():
    result = run_sweep({"sources": ["random8 n=30 max_sigma=2"], "sizes": 40, "seeds": 12,
                        "learners": ["lda shrinkage=0,0.5,auto tune=shrinkage",
                                     "logistic balance=false,true tune=balance"]}).squeeze()
    places = result.chosen_shrinkage_place[0].astype(int)
    np.testing.assert_array_equal(result.chosen_shrinkage[0],
                                  np.array([0, 0.5, np.nan])[places - 1])
    assert len(set(places.values)) > 1 and set(result.chosen_balance[1].values) == {0, 1}


def test_an_estimator_without_probabilities_cannot_be_tuned_by_them():
    sweep = write_sweep({"sources": ["fixed4 n=3 test_size=50"], "sizes": 40, "learners": [
        {"kind": "python", "estimator": "sklearn.svm.SVC", "params": {"C": [1e-5, 10]},
         "tune": "C", "tune_by": "log_loss"}]})
    message = lcsweep("run", sweep, "-o", "out.h5", status=1,
                      env={"LCSWEEP_PYTHON": sys.executable}).stderr
    assert "needs probabilities" in message and "versions differ" not in message


def test_a_tuned_learner_stands_beside_untuned_ones():
    result = run_sweep({"sources": ["fixed4 n=3"], "sizes": [20, 40], "seeds": 2,
                        "learners": ["svm C=1e1,1e2 tune=C", "svm C=10,100 tune=C",
                                     {"kind": "svm", "C": [10, 100]}]})
    assert list(result.learner) == ["svm C=10,100 tune=C", "svm C=10", "svm C=100"]
    np.testing.assert_array_equal(result.learner_C, [np.nan, 10, 100])
    assert len({row["learner_name"] for row in csv_rows("summary", "out.h5", "--csv")}) == 3
    lcsweep("plot", "out.h5", "--y", "chosen_C", "-o", "chosen.svg")


@pytest.mark.parametrize("block, wanted", [
    ({"C": [1, 2], "tune": "c"}, "Did you mean 'C'"), ({"C": 1, "tune": "bias"}, "no candidates"),
    ({"cost": [1, 2], "tune": "C"}, "given as cost"),
    ({"C": [1, -2], "tune": "C"}, "C is '-2'"), ({"C": 1, "folds": 3}, "only with tune"),
    ({"C": [1, 2], "tune": ["C", "C"]}, "twice"), ({"C": [1, 2], "tune": "C", "folds": 0}, "folds"),
    ({"C": [1, 2], "tune": "C", "tune_by": "speed"}, "must be accuracy"),
    ({"C": 1, "ignore": [1, 2], "tune": "ignore"}, "takes its list whole"),
    ({"C": 1, "gamma": [1, 2], "tune": "gamma"}, "kernel=gaussian")])
def test_mistakes_are_located(block, wanted):
    sweep = write_sweep({"sources": ["fixed4 n=3"], "sizes": 9,
                         "learners": [{"kind": "svm", **block}]})
    message = lcsweep("run", sweep, "-o", "out.h5", status=2).stderr
    assert message.startswith("lcsweep: sweep.yaml:") and wanted in message


def test_the_manual_runs():
    write_sweep(manual_blocks("tuning", "yaml")[0])
    assert '"chosen": "svm cost=' in run_manual("tuning")


@pytest.mark.parametrize("unit", [1, 1e-14])
def test_an_error_chooses_alike_in_any_unit_of_the_target(unit):
    random = np.random.default_rng(0)
    x = random.normal(size=(80, 3))
    write_table("rows.csv", x, unit * (x @ [1, 2, 3] + random.normal(size=80)))
    tuned = {"kind": "ridge", "lambda": [100, 0.01, 10], "tune": "lambda"}
    result = run_sweep({"sources": [{"kind": "file", "train": "rows.csv"}], "sizes": [60],
                        "learners": [{**tuned, "tune_by": name} for name in ("mse", "mae")],
                        "seeds": 2})
    assert (result["chosen_lambda"].values.astype(float) == 0.01).all()
