"""L1 logistic paths beside glmnet, on the same rows, in CPU seconds a seed on one core.

A curve has twenty strengths from 0.1 to 0.001 at each size from 128, and scores every fit. Columns
are standardised beforehand. lcsweep's time is the whole command's, with every fit certified to a
gap of 1e-6. glmnet has its rows in memory, and its default threshold. The exit status is 1 if a
ratio misses its target.
"""
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy
import pandas
from scipy.stats import gmean

from real_sets import row_counts, study_sizes
from sweeps import DATA, ENVIRONMENT, generate, run_once

SETS = ["magic", "spambase", "clean2", "adult", "madelon"]
STRENGTHS = [float(f"{l1:.4g}") for l1 in numpy.logspace(-1, -3, 20)]
SEEDS = 5


def compare(name, folder):
    table = pandas.read_csv(DATA / f"{name}.tsv.gz", sep="\t").sample(frac=1, random_state=0)
    labels = table.pop("target")
    table = ((table - table.mean()) / table.std()).round(6)
    table.insert(0, "target", numpy.where(labels == labels.max(), 1, -1))
    sizes, tested = study_sizes(name, 128), row_counts(name)[1]
    table[:tested].to_csv(folder / "test.csv", index=False)
    table[tested:tested + sizes[-1]].to_csv(folder / "train.csv", index=False)
    source = (f"file train={folder}/train.csv test={folder}/test.csv label=target scale=none "
              "duplicates=keep keep=*")
    ours = run_once({"sources": [source], "sizes": sizes, "seeds": SEEDS,
                     "learners": [{"kind": "logistic", "lambda": 0, "l1": STRENGTHS}]})
    x, y = generate(source, sizes[-1])
    numpy.savetxt(folder / "train.csv", numpy.c_[y, x.toarray()], "%.6f", ",")
    table[:tested].to_csv(folder / "test.csv", index=False, header=False)
    printed = subprocess.run(
        ["Rscript", Path(__file__).with_name("glmnet_peer.R"), "train.csv", "test.csv",
         *(",".join(map(str, numbers)) for numbers in (sizes, STRENGTHS))],
        cwd=folder, env=ENVIRONMENT, check=True, stdout=subprocess.PIPE).stdout
    seconds, objective = map(float, printed.split())
    own = ours.results.objective.isel(learner=-1, train_size=-1, seed=0).item()
    ratio = seconds * SEEDS / ours.cpu
    print(f"{name:<12}{ours.cpu / SEEDS:8.3f}{seconds:8.2f}{ratio:7.1f}x"
          f"{objective / own - 1:11.0e}", flush=True)
    return ratio


def main():
    if not shutil.which("Rscript") or not all((DATA / f"{name}.tsv.gz").exists() for name in SETS):
        return print(f"skipped: it needs R with glmnet, and {', '.join(SETS)} in {DATA}")
    print(f"{'':<12}{'lcsweep':>8}{'glmnet':>8}{'ratio':>8}   its excess in the last objective")
    with tempfile.TemporaryDirectory() as folder:
        ratios = [compare(name, Path(folder)) for name in SETS]
    print(f"{'geometric mean':<28}{gmean(ratios):7.1f}x   targets 1.5x, and 1x on each set")
    return None if gmean(ratios) >= 1.5 and min(ratios) >= 1 else "missed"


if __name__ == "__main__":
    sys.exit(main())
