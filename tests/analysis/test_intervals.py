"""The quick form of tests/bench/bench_intervals.py, and the cells of earlier releases."""
import functools
import lzma
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import populations as pop
from driver import ROOT, codes_of, lcsweep, load

PAIR = ["logistic lambda=0.01", "naive-bayes"]
REGRESSORS = ["ridge lambda=0.1", "mean"]
WILD = functools.partial(pop.linear, noise=lambda random, rows: random.lognormal(0, 2, rows))


def test_intervals_hold_and_are_close_to_an_oracles():
    sizes, metrics = [16, 150], ["accuracy", "auc", "log_loss"]
    path = pop.sweep(pop.gaussians, 40, 200, 10, PAIR, sizes, metrics)
    found = pop.intervals(path, pop.true_curves(pop.gaussians, PAIR, sizes, metrics, rows=8000))
    assert found.given.sum() == found.files.sum()
    assert found.held.sum() >= 0.92 * found.given.sum()
    widths = found.groupby("kind").over_oracle.median()
    assert widths["mean"] <= 1.5 and widths["difference"] <= 2


def test_a_lead_at_a_small_size_is_found_with_the_parts():
    path = pop.sweep(pop.gaussians, 5, 1000, 100, ["logistic lambda=1e-4", "naive-bayes"], [16])
    sharp = pop.frame_of("compare", path, "A", "B")
    pop.forget_parts(path)
    wide = pop.frame_of("compare", path, "A", "B")
    assert (sharp.winner == "A").sum() >= 4
    assert (wide.difference_high - wide.difference >
            2 * (sharp.difference_high - sharp.difference)).all()


def test_rows_in_time_order_are_not_taken_for_independent():
    path = pop.sweep(pop.drifting, 50, 400, 5, ["lda"], [100], split="ordered")
    found = pop.intervals(path, pop.mean_curves(path, ["accuracy"]))
    assert found.given.item() >= 45 and found.coverage.item() >= 0.88


@pytest.mark.parametrize("code, trap, clean, learners, metric, keys", [
    ("heavy_tails", WILD, pop.linear, REGRESSORS, "rmse", {"task": "regression"}),
    ("few_rare_rows", pop.rare, pop.gaussians, PAIR, "auc", {"stratify": True}),
    ("few_independent_rows", pop.drifting, pop.gaussians, PAIR, "log_loss", {"split": "ordered"})])
def test_an_interval_is_withheld_only_where_none_holds(code, trap, clean, learners, metric, keys):
    for population in trap, clean:
        path = pop.sweep(population, 1, 400, 10, learners, [30], [metric], **keys)
        arguments = ["compare", path, "A", "B", "--variable", metric]
        assert pop.frame_of(*arguments).p_value.isna().item() == (population is trap)
        assert (code in codes_of(*arguments, "--csv")) == (population is trap)


def test_f1_allows_for_the_files_count_of_each_class():
    path = pop.sweep(pop.weak, 60, 300, 6, ["lda", "ridge lambda=0.1"], [225], ["f1"],
                     stratify=True)
    found = pop.intervals(path, pop.mean_curves(path, ["f1"])).query("kind == 'mean'")
    assert found.held.sum() >= 0.9 * found.files.sum() and found.over_oracle.max() <= 1.5


@pytest.mark.parametrize("population, rows", [(pop.prices, 200), (pop.students, 160)])
def test_errors_with_heavy_tails_get_intervals_that_hold(population, rows):
    sizes, metrics = [120], ["rmse", "mae"]
    path = pop.sweep(population, 80, rows, 6, REGRESSORS[:1], sizes, metrics, task="regression")
    found = pop.intervals(path, pop.true_curves(population, REGRESSORS[:1], sizes, metrics,
                                                rows=20000, seeds=100, task="regression"))
    assert found.given.min() >= 76 and found.held.sum() >= 0.88 * found.given.sum()
    assert found.over_oracle.max() <= 2


def test_a_lead_from_some_size_on_is_seldom_false_and_is_found_as_often_as_it_can_be():
    """The learners are equal at two sizes, and then A leads by four standard errors."""
    sources, seeds, sizes = 200, 9, [10, 20, 40, 80]
    truth = 0.7 + np.array([[0, 0, 0.04, 0.04], [0, 0, 0, 0]])
    scores = truth[:, None] + np.random.default_rng(0).normal(0, 0.03 / np.sqrt(2),
                                                              (sources, 2, seeds, 4))
    cells = pd.MultiIndex.from_product([range(sources), ["A", "B"], range(seeds), sizes],
                                       names=["source", "learner", "seed", "size"])
    pd.DataFrame({"accuracy": scores.ravel()}, cells).to_csv("curves.csv")
    lcsweep("import", "curves.csv", "-o", "in.h5", "--independent")
    claims = pop.claims_of_report("in.h5", sizes, truth)
    assert claims.is_false.sum() <= 0.05 * sources
    power = stats.nct.sf(stats.t.isf(0.75 * 0.05 / 2, seeds - 1), seeds - 1, 4)
    for size, chance in (80, power), (40, power ** 2):
        assert stats.binomtest((claims.from_size <= size).sum(), sources, chance).pvalue > 0.01


def test_seeds_that_crowd_at_the_best_score_allow_for_a_bad_one():
    assert pop.blocks_of_seeds("random8 n=20", ["sgd", "lda"], [200], 12).coverage.min() >= 0.88


def test_seeds_without_parts_count_and_too_many_of_them_bring_the_wider_interval():
    def width():
        row = pop.frame_of("compare", "files.h5", "A", "B").iloc[0]
        return row.seeds, row.difference_high - row.difference_low

    widths = []
    for old_seeds in 10, 30:
        pop.forget_parts(pop.sweep(pop.gaussians, 1, 1000, old_seeds, PAIR, [16]))
        lcsweep("run", "sweep.yaml", "-o", "files.h5", "--set", "seeds=40")
        assert np.isnan(load("files.h5").accuracy_influence[0, 0, :, 0, 0, 0]).sum() == old_seeds
        widths.append(width())
    assert widths[0][0] == widths[1][0] == 40 and widths[0][1] < 0.6 * widths[1][1]


def test_ranks_keep_the_scores_by_part_of_the_second_release():
    shutil.copytree(ROOT / "tests" / "fixtures" / "release-2", ".", dirs_exist_ok=True)
    Path("half.h5").write_bytes(lzma.open("half.hdf5.xz").read())
    before = load("half.h5")
    lcsweep("run", "sweep.yaml", "-o", "half.h5", ranks=2)
    np.testing.assert_array_equal(load("half.h5").accuracy_by_part, before.accuracy_by_part)
    assert (pop.frame_of("export", "half.h5").status == 1).all()
