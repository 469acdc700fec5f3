"""The filter, `export` and `summary`, against xarray and SciPy on the same file."""
import io
import re
import shutil

import h5py
import numpy as np
import pandas
import pytest
from scipy import stats

from analysis_data import (HARD_SVM, HOSTILE, SIZES, SOURCE, hostile, make, numbers, partial,
                           seed_curves, troubled, whole)
from driver import codes, codes_of, csv_rows, lcsweep, load, messages, only, records, run_sweep

SVMS = ["svm C=1", "svm C=30", "svm C=1000", "svm C=100000"]
SGDS = ["sgd normalize=false", "sgd normalize=true"]
AVERAGED = ["averaged epochs=1", "averaged epochs=5"]
ONE_CURVE = ["--where", "n=20", "--where", "learner=sgd"]


def where(conditions):
    return [word for condition in conditions for word in ("--where", condition)]


@pytest.mark.parametrize("conditions, names", [
    ([], SVMS + SGDS + AVERAGED),
    (["learner.kind=svm"], SVMS),
    (["kind=sgd,asgd"], SGDS + AVERAGED),
    (["kind!=svm", "normalize=true"], SGDS[1:]),
    (["C=30..1e3"], SVMS[1:3]),
    (["C<1000"], SVMS[:2]),
    (["C > 30", "bias=penalized"], SVMS[2:]),
    (["lambda=0.0333333333333333"], SVMS[1:2]),
    (["epochs!=5"], SVMS + AVERAGED[:1]),
    (["svm.C=1", "averaged.epochs>1"], SVMS[:1] + SGDS + AVERAGED[1:]),
    (["learner=sgd"], SGDS[:1]),
    (["learner=sgd lambda=1e-5"], SGDS[:1]),
    (["learner=averaged"], AVERAGED),
    (["learner=svm C=1,30,sgd normalize=true"], SVMS[:2] + SGDS[1:]),
    (["learner=svm bias=penalized C=1e5"], SVMS[3:]),
    (["learner!=svm"], SGDS + AVERAGED),
])
def test_conditions_pick_learners(conditions, names):
    rows = csv_rows("summary", whole(), "--csv", *where([f"source={SOURCE}", *conditions]))
    assert [row["learner_name"] for row in rows] == names
    assert {row["source_name"] for row in rows} == {"random8 n=20"}


def test_conditions_pick_cells():
    rows = csv_rows("export", whole(), *ONE_CURVE,
                    *where(["size<=40", "train_size!=20", "seed=1,5..6", "shuffle>1"]))
    assert [(row["seed"], row["shuffle"], row["train_size"]) for row in rows] == [
        (seed, "2", size) for seed in "156" for size in ("10", "40")]


@pytest.mark.parametrize("conditions, advice", [
    (["n=15"], "Choose from: 10, 20"),
    (["C=1,2"], "nothing has C=2. Choose from: 1, 30, 1000, 100000"),
    (["size>160"], "10, 20, 40, 80, 160"),
    (["kind=svn"], "svm, sgd, asgd"),
    (["epoch=5"], "Did you mean 'epochs'"),
    (["learner=sdg"], "sgd normalize=false"),
    (["C=1", "kind=sgd"], "averaged epochs=1"),
    (["sgd.C=1"], "sgd normalize=false"),
    (["C=big"], "takes a number"),
    (["bias<free"], "use ="),
    (["svm"], "is no condition"),
    (["n="], "is no condition"),
])
def test_a_condition_that_matches_nothing_lists_the_choices(conditions, advice):
    done = lcsweep("summary", whole(), *where(conditions), status=2)
    assert advice in done.stderr and not done.stdout


def test_export_gives_every_cell_to_the_bit():
    data = load(whole())
    text = lcsweep("export", whole()).stdout
    table = pandas.read_csv(io.StringIO(text), float_precision="round_trip")
    for name in ("accuracy", "objective", "gap", "status"):
        np.testing.assert_array_equal(table[name], data[name].values.ravel())
    for name in ("weights", "canyon"):
        columns = table.filter(regex=rf"^{name}_\d+$")
        np.testing.assert_array_equal(columns, data[name].values.reshape(len(table), -1))
    row = table.iloc[-1]
    assert (row.source, row.source_n, row.learner_name, row.seed, row.shuffle, row.train_size) == (
        SOURCE, 20, "averaged", 7, 2, 160)


def test_a_partial_file_says_what_is_missing_and_ignores_stored_medians():
    path, kept = partial()
    done = lcsweep("export", path, "--variable", "accuracy")
    assert f"{(~kept).sum()} of {kept.size} cells" in done.stderr
    table = pandas.read_csv(io.StringIO(done.stdout))
    np.testing.assert_array_equal(table.accuracy.notna(), kept.ravel())

    curves = seed_curves(whole(), "sgd", kept[1, 4])
    rows = csv_rows("summary", path, "--by-size", "--csv", *ONE_CURVE)
    np.testing.assert_allclose(numbers(rows, "median"), np.nanmedian(curves, axis=0))
    rows = csv_rows("summary", path, "--average", "--csv", *ONE_CURVE)
    np.testing.assert_allclose(numbers(rows, "mean"), np.nanmean(curves.mean(axis=1)))
    shapes = csv_rows("summary", path, "--csv")
    np.testing.assert_array_equal(numbers(shapes, "pending"), (~kept).sum(axis=(2, 3, 4)).ravel())


def test_a_damaged_value_is_left_out():
    shutil.copy(whole(), "damaged.h5")
    with h5py.File("damaged.h5", "r+") as file:
        file["accuracy"][0, 0, 0, 0, 0] = 7
    done = lcsweep("export", "damaged.h5", *where(["seed=0", "shuffle=0", "size=10"]))
    assert np.isnan(pandas.read_csv(io.StringIO(done.stdout)).accuracy[0])
    assert "1 of 16 cells count as pending" in done.stderr


def test_shapes_follow_the_reducer():
    curves = load(whole()).curve_median.values.reshape(-1, len(SIZES))
    rows = csv_rows("summary", whole(), "--csv")
    for column, expected in [("first", curves[:, 0]), ("last", curves[:, -1]),
                             ("worst", curves.min(axis=1))]:
        np.testing.assert_allclose(numbers(rows, column), expected, rtol=1e-14)
    np.testing.assert_array_equal(numbers(rows, "worst_size"),
                                  np.take(SIZES, curves.argmin(axis=1)))


def test_shapes_are_ascii_unless_the_locale_is_utf8():
    assert lcsweep("summary", whole(), env={"LC_ALL": "C"}).stdout.isascii()
    shown = lcsweep("summary", whole(), env={"LC_ALL": "C.UTF-8"}, encoding="utf-8").stdout
    assert "▁" in shown and "█" in shown


def test_a_big_sweep_gets_a_bounded_summary():
    path = make("many.h5", {"sources": [{"kind": "random8", "n": 2}], "sizes": [5, 6],
                            "learners": [{"kind": "sgd", "epochs": list(range(1, 101))}]})
    shown = lcsweep("summary", path).stdout
    assert len(shown.splitlines()) < 50 and "60 more curves" in shown
    assert "epochs=100" in lcsweep("summary", path, "--all").stdout


def test_intervals_agree_with_scipy():
    curves = seed_curves(whole(), HARD_SVM)
    rows = csv_rows("summary", whole(), "--by-size", "--csv", "--level", 0.9,
                    *where(["n=20", f"learner={HARD_SVM}"]))
    mean, error = curves.mean(axis=0), stats.sem(curves)
    crowding = curves.std(axis=0, ddof=1) / (curves.max(axis=0) - mean)
    assert (crowding < 1).sum() == 4  # at the fifth size, the interval allows for a bad seed
    error = np.maximum(error, np.minimum(error * crowding ** 4, (mean - 0.5) / 4 / 8))
    low, high = stats.t.interval(0.9, 7, mean, error)
    np.testing.assert_allclose([numbers(rows, "mean_low"), numbers(rows, "mean_high")], [low, high])
    np.testing.assert_allclose(numbers(rows, "q25"), np.quantile(curves, 0.25, axis=0))
    # Of 8 values, the second from each end cover 93%, and the third 71%.
    ranked = np.sort(curves, axis=0)
    assert np.all((ranked[1] <= numbers(rows, "median_low"))
                  & (numbers(rows, "median_low") <= ranked[2]))
    assert np.all((ranked[5] <= numbers(rows, "median_high"))
                  & (numbers(rows, "median_high") <= ranked[6]))


@pytest.mark.parametrize("combine, function", [
    ("sd", lambda cells: cells.std(axis=1, ddof=1)), ("range", lambda cells: np.ptp(cells, axis=1)),
    ("min", lambda cells: cells.min(axis=1)), ("mean", lambda cells: cells.mean(axis=1))])
def test_shuffles_combine_before_sizes_are_averaged(combine, function):
    cells = load(whole()).accuracy.sel(source=SOURCE, learner="sgd").values[..., :3]
    row, = csv_rows("summary", whole(), "--average", "--csv", "--combine", combine, *ONE_CURVE,
                    "--where", "size<=40")
    assert float(row["median"]) == pytest.approx(np.median(function(cells).mean(axis=1)))
    assert (row["from_size"], row["to_size"], row["sizes"]) == ("10", "40", "3")


def test_derived_variables():
    data = load(whole()).sel(source=SOURCE, learner="sgd", seed=2, shuffle=1, train_size=80)
    for variable, expected in [("error", 1 - data.accuracy), ("canyon", data.canyon.mean()),
                               ("weights[3]", data.weights.sel(feature=3)),
                               ("canyon[20]", data.canyon.sel(pair=20))]:
        row, = csv_rows("summary", whole(), "--by-size", "--csv", "--variable", variable,
                        *ONE_CURVE, *where(["seed=2", "shuffle=1", "size=80"]))
        assert float(row["mean"]) == pytest.approx(float(expected))
    for absent in "weights[0]", "weights[21]":
        refusal = lcsweep("summary", whole(), "--variable", absent, status=2).stderr
        assert "weights[1] to weights[20]" in refusal


def test_one_seed_gives_intervals_over_shuffles_and_says_so():
    picks = where(["n=20", "seed=0", "size=80", f"learner={HARD_SVM},sgd"])
    done = lcsweep("summary", whole(), "--by-size", "--csv", "--variable", "objective", *picks,
                   "--messages=json")
    exact, online = pandas.read_csv(io.StringIO(done.stdout)).itertuples()
    assert "intervals_over_shuffles" in codes(records(done.stderr)) and online.over == "shuffles"
    assert online.mean_low < online.mean < online.mean_high and np.isnan(exact.mean_low)
    assert "too_few_seeds" in codes_of("summary", whole(), "--by-size", *picks, "--where",
                                       "shuffle=0")


def test_failed_and_unconverged_cells_are_counted():
    status = load(troubled()).status.values
    failed, unconverged = (status == 3).sum(), (status == 2).sum()
    assert failed and unconverged
    told = messages("summary", troubled())
    assert re.match(f"{failed} of 12 .*overflowed", only(told, "cells_left_out")["text"])
    assert only(told, "unconverged")["text"].startswith(f"{unconverged} of 12")
    rows = csv_rows("summary", troubled(), "--troubles", "--csv")
    assert [(row["state"], int(row["cells"])) for row in rows] == [
        ("failed", failed), ("unconverged", unconverged)]


@pytest.mark.parametrize("command", [["export"], ["summary", "--csv"], ["dips", "--csv"],
                                     ["fit", "--csv"], ["inspect", "--csv"]])
def test_a_name_is_no_formula_in_csv(command):
    assert csv_rows(*command, hostile(), encoding="utf-8")[0]["learner_name"] == "'" + HOSTILE


def test_a_fit_that_is_no_optimum_is_marked():
    result = run_sweep({"sources": [{"kind": "random8", "n": 5, "noise": 0.2}], "sizes": [30, 60],
                        "learners": [{"kind": "svm", "C": 100}, {"kind": "svm", "C": 1e40}],
                        "seeds": 2})
    large = (result.gap > 0.01).sum(["source", "seed", "shuffle"]).values
    assert large.sum() > 0 == large[0].sum()
    rows = csv_rows("summary", "out.h5", "--by-size", "--csv")
    assert list(numbers(rows, "large_gaps")) == list(large.ravel())
    done = lcsweep("summary", "out.h5", "--messages=json")
    assert "no optimum" in done.stdout and codes(records(done.stderr), "warning") == ["large_gap"]
    lcsweep("plot", "out.h5", "-o", "out.svg")
    assert "no optimum" in open("out.svg").read()


def test_a_tuned_key_is_summarised_and_plotted():
    run_sweep({"sources": [{"kind": "random8", "n": 5, "noise": 0.1}], "sizes": [10, 40, 160],
               "learners": [{"kind": "ridge", "C": [1e-3, 1, 1e3], "tune": "C"},
                            {"kind": "ridge", "C": 1}], "seeds": 6})
    done = lcsweep("summary", "out.h5", "--by-size", "--variable", "chosen_C")
    assert "left out" not in done.stderr and "folds" not in done.stdout
    assert "ridge tune=C" in done.stdout
    rows = csv_rows("summary", "out.h5", "--by-size", "--variable", "chosen_C", "--csv")
    assert len(rows) == 3 and numbers(rows, "mean_low").min() >= 1e-3
    lcsweep("plot", "out.h5", "-o", "out.svg", "-y", "chosen_C", "--band", "range")
    assert {">0.01<", ">100<"} <= set(re.findall(r">[\d.]+<", open("out.svg").read()))
    assert "'tune'" in lcsweep("compare", whole(), "svm", "averaged").stdout
