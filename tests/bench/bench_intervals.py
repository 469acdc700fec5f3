"""How often the intervals hold the truth and how wide they are, on files from known populations.

The first argument is the number of files for each setting; any more name the settings to run.
"""
import functools
import os
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
import populations as pop  # noqa: E402
from driver import DATA  # noqa: E402

FILES = int(sys.argv[1]) if sys.argv[1:] else 300
SCORES, ERRORS = ["accuracy", "auc", "f1", "log_loss"], ["r2", "rmse", "mae"]
LOGISTIC = "logistic lambda=0.01"
PAIR, REGRESSORS = [LOGISTIC, "naive-bayes"], ["ridge lambda=0.1", "mean"]
CHEAP_PAIR = ["lda", "naive-bayes"]
REGRESSION = {"task": "regression"}
# The population, rows, seeds, learners, sizes, metrics and keys. A name is that of a table.
ORDINARY = {
    "magic": ("magic", 600, 10, PAIR, [20, 150, 450], SCORES, {}),
    "magic, stratified": ("magic", 200, 40, PAIR, [20, 75, 150], SCORES, {"stratify": True}),
    "adult": ("adult", 1000, 20, [LOGISTIC, "lda"], [40, 200, 750], SCORES, {}),
    "adult, test file": ("adult", 300, 10, [LOGISTIC, "lda"], [40, 150, 300], SCORES,
                         {"test_rows": 300}),
    "gaussians": (pop.gaussians, 4000, 100, ["logistic lambda=1e-4", "naive-bayes"], [16, 128],
                  SCORES, {}),
    "gaussians, all rows": (pop.gaussians, 1000, 10, PAIR, [250, 750], SCORES, {}),
    "gaussians, 200 rows": (pop.gaussians, 200, 40, CHEAP_PAIR, [60, 150], SCORES, {}),
    "adult, 100 seeds": ("adult", 200, 100, CHEAP_PAIR, [50, 150], SCORES, {}),
    "gaussians, 4,000 rows": (pop.gaussians, 4000, 10, CHEAP_PAIR, [500, 3000], SCORES, {}),
    "magic, 4,000 rows": (pop.table("magic", replace=True), 4000, 10, CHEAP_PAIR, [30, 500, 3000],
                          SCORES, {}),
    "adult, 4,000 rows": (pop.table("adult", replace=True), 4000, 10, CHEAP_PAIR, [60, 500, 3000],
                          SCORES, {}),
    "spambase": ("spambase", 300, 20, [LOGISTIC, "knn"], [30, 100, 225], SCORES,
                 {"stratify": True}),
    "satimage": ("satimage", 400, 10, ["lda", "knn"], [100, 300], SCORES, {"stratify": True}),
    "houses": ("houses", 600, 10, REGRESSORS, [40, 150, 450], ERRORS, REGRESSION),
}
EDGES = {
    "4% positives": (pop.rare, 300, 20, PAIR, [50, 110, 225], SCORES, {}),
    "4% of magic": (functools.partial(pop.thinned, "magic", 0.04), 300, 20, PAIR, [50, 110, 225],
                    SCORES, {"stratify": True}),
    "4% of adult": (functools.partial(pop.thinned, "adult", 0.04), 1000, 10, PAIR,
                    [100, 350, 750], SCORES, {"stratify": True}),
    "99% accuracy": (pop.nearly_perfect, 200, 10, [LOGISTIC, "knn"], [20, 75, 150], SCORES, {}),
    "autocorrelation 0.9": (pop.drifting, 400, 10, PAIR, [40, 100, 300], SCORES,
                            {"split": "ordered"}),
    "40 groups": (pop.grouped, 400, 20, [LOGISTIC, "lda"], [40, 120, 280], SCORES, {"group": "x4"}),
    "weak features": (pop.weak, 600, 10, CHEAP_PAIR, [40, 150, 450], SCORES, {"stratify": True}),
    "F1 of coin flips": (pop.coin_flips, 200, 40, PAIR, [20, 75, 150], ["f1"], {}),
    "heavy tails": (pop.heavy_tailed, 400, 10, REGRESSORS, [20, 100, 300], ERRORS, REGRESSION),
    "t(3) errors": (pop.students, 160, 10, REGRESSORS, [32, 120], [*ERRORS, "mse"], REGRESSION),
    "prices": (pop.prices, 900, 10, REGRESSORS, [180, 675], ERRORS, REGRESSION),
    "cpu_act": (pop.table("cpu_act", replace=True), 1000, 10, REGRESSORS, [200, 750], ERRORS,
                REGRESSION),
}


def measure(name, population, rows, seeds, learners, sizes, metrics, keys):
    population = pop.table(population) if isinstance(population, str) else population
    path = pop.sweep(population, FILES, rows, seeds, learners, sizes, metrics, **keys)
    # No single file is large enough to be the truth for files of 4,000 rows, but their mean is.
    if "split" in keys or "group" in keys or rows >= 4000:
        truths = pop.mean_curves(path, metrics)
    else:
        truths = pop.true_curves(population, learners, sizes, metrics, seeds=20 * seeds + 400,
                                 **{key: keys[key] for key in keys if key != "test_rows"})
    found = pop.intervals(path, truths).assign(setting=name, too_wide=False)
    if name == "gaussians":
        lead = pop.frame_of("compare", path, "A", "B").query("train_size == 16")
        print(f"  a lead of {100 * abs(lead.difference.mean()):.1f} points at 16 rows is found in "
              f"{(lead.winner == 'AB'[int(lead.difference.mean() < 0)]).mean():.1%}")
    if name == "99% accuracy":
        rows = pop.frame_of("compare", path, "A", "B", "--variable", "log_loss")
        worse = np.where(truths["log_loss"][0] < truths["log_loss"][1], "B", "A")
        wrong = pop.share_of_files(rows, rows.winner == np.tile(worse, FILES))
        print(f"  the wrong winner on log loss is named in {wrong:.1%}")
    if name in ORDINARY:
        pop.forget_parts(path)
        found["too_wide"] = ((found.over_oracle > np.where(found.kind == "mean", 1.5, 2)) &
                             (found.width > pop.intervals(path, truths).width))
    return found


def report(found, least):
    """Coverage from few files is noisy, so a miss is one by two standard errors."""
    for metric, own in found.groupby("metric", sort=False):
        width = own.groupby("kind").over_oracle.median()
        lowest = own.coverage[own.given >= FILES / 10].min()
        print(f"  {metric:9} coverage {own.held.sum() / max(1, own.given.sum()):6.1%}, lowest "
              f"{lowest:6.1%}; withheld {1 - own.given.sum() / own.files.sum():6.1%}; over the "
              f"oracle's width {width['mean']:.2f} and {width['difference']:.2f}", flush=True)
    short = found[((found.coverage < least) & (found.given >= FILES / 10)) | found.too_wide]
    if len(short):
        print(short[["metric", "of", "size", "given", "coverage", "over_oracle", "too_wide"]]
              .round(2).to_string(index=False))
    slack = 2 * np.sqrt(least * (1 - least) / short.given)
    return (short.too_wide | (short.coverage < least - slack)).any()


def no_signal(name, population, learners, metrics, keys):
    path = pop.sweep(population, FILES, 200, 40, learners, [20, 40, 80, 150], metrics, **keys)
    missed = False
    for metric in metrics:
        wins = pop.frame_of("compare", path, "A", "B", "--variable", metric)
        dips = pop.frame_of("dips", path, "--variable", metric)
        # On noise the mean is truly better than any model, and so may win.
        false = wins.winner == "A" if keys else wins.winner.notna()
        rates = pop.share_of_files(wins, false), pop.share_of_files(dips, dips.significant == "yes")
        print(f"{name}, {metric}: false winners in {rates[0]:.1%}, false dips in {rates[1]:.1%}")
        missed |= max(rates) > 0.05
    return missed


def skewed_seeds():
    held = pop.blocks_of_seeds("random8 n=20", ["sgd", "lda"], [20, 200], FILES)
    print(f"random8 at 10 seeds:\n{held[['of', 'size', 'given', 'coverage', 'over_oracle']]}")
    return (held.coverage < 0.88).any()


def peak():
    source = {"kind": "file", "train": str(DATA / "tables" / "australian.tsv.gz"), **pop.PLAIN}
    path = pop.run("peak.h5", [source], ["ridge lambda=0"], [4, 6, 8, 11, 15, 20, 30, 60, 200],
                   500, [])
    dip = pop.frame_of("dips", path).iloc[0]
    print(f"least squares on australian: p = {dip.p_value:.2g}, peaking: {dip.peaking}")
    return dip.peaking != "yes"


def main():
    others = {"coin flips": lambda: no_signal("coin flips", pop.coin_flips, PAIR,
                                              ["accuracy", "auc"], {}),
              "noise": lambda: no_signal("noise targets", pop.noise_targets, REGRESSORS,
                                         ["r2", "rmse"], REGRESSION),
              "random8": skewed_seeds, "peak": peak}
    missed, tables = False, []
    for name in sys.argv[2:] or [*ORDINARY, *EDGES, *others]:
        if name in others:
            missed |= others[name]()
            continue
        print(name, flush=True)
        tables.append(measure(name, *{**ORDINARY, **EDGES}[name]))
        missed |= report(tables[-1], 0.92 if name in ORDINARY else 0.88)
    if tables:
        found = pd.concat(tables)
        found = found[found.setting.isin(ORDINARY)]
        print(f"of {len(found)} ordinary points, {(found.coverage < 0.92).sum()} are covered in "
              f"under 92%, and {found.too_wide.sum()} are too wide")
    return bool(missed)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        sys.exit(main())
