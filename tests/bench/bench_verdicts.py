"""How often the verdicts on a file are false, and how often a real difference is found."""
import functools
import itertools
import os
import sys
import tempfile
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
import populations as pop  # noqa: E402
import simulated_files as simulated  # noqa: E402
from analysis_data import numbers  # noqa: E402
from driver import csv_rows  # noqa: E402

FILES = 150


def step_down():
    """The report's "shown to beat it from m rows on". Learners that each lack one of several like
    features are exactly equal, and yet every file favours one."""
    sizes, missed = [10, 20, 50, 150, 450], False
    alike, equal = functools.partial(pop.gaussians, features=4, shift=0.4), "lda ignore=x{}".format
    print("learners               last lead  a false claim  a true one  its median size")
    for name, population, learners in (
            ("two equal", alike, [equal(0), equal(1)]),
            ("four equal", alike, [equal(k) for k in range(4)]),
            ("curves that cross", simulated.curved, ["svm kernel=gaussian gamma=0.5 cost=3",
                                                     "ridge cost=1"]),
            ("magic", pop.table("magic"), ["logistic lambda=0.01", "naive-bayes"])):
        path = pop.sweep(population, 2 * FILES, 600, 25, learners, sizes)
        truth = (np.zeros((len(learners), len(sizes))) if population is alike
                 else pop.mean_curves(path, ["accuracy"])["accuracy"])
        claims = pop.claims_of_report(path, sizes, truth)
        false, true = claims.is_false.sum() / (2 * FILES), claims[claims.is_false == 0]
        missed |= false > 0.05
        print(f"{name:22} {100 * (truth[0, -1] - truth[1, -1]):9.1f} {false:14.1%} "
              f"{len(true) / (2 * FILES):11.1%} {true.from_size.median():16.0f}", flush=True)
    return missed


def main():
    missed = step_down()
    print()
    print("test rows     seeds  false winners  false dips  coverage   with --this-file")
    for name, test_rows in (("held out", 0), ("a test file", 200)):
        path = simulated.sweep_files(simulated.coin_flips, FILES, 100, test_rows)
        for seeds in (10, 40, 100):
            rates = [rate(path, "--where", f"seed<{seeds}", *scope)
                     for scope in ([], ["--this-file"])
                     for rate in (simulated.winners, simulated.dips, simulated.coverage)]
            missed |= max(rates[:2]) > 0.08 or rates[2] < 0.92
            print("{:12} {:6} {:14.1%} {:11.1%} {:9.1%}   {:.0%}, {:.0%}, {:.0%}".format(
                name, seeds, *rates), flush=True)
    print("\ntest rows  real lead at each size  found at 40 seeds  the last interval holds it")
    for bend, test_rows in itertools.product((0.55, 0.4), (0, 200)):
        path = simulated.sweep_files(functools.partial(simulated.curved, bend=bend), FILES, 40,
                                     test_rows)
        rows = csv_rows("compare", path, "B", "A", "--csv")
        lead, low, high = (numbers(rows, f"difference{end}").reshape(FILES, -1)
                           for end in ("", "_low", "_high"))
        truth, found = lead.mean(axis=0), simulated.winners(path, who="B")
        missed |= truth[1] >= 0.06 and found < 0.8
        held = ((low <= truth) & (truth <= high))[:, -1].mean()
        print(f"{test_rows or 'held out':>9}  {(100 * truth).round(1)!s:22} {found:18.1%} "
              f"{held:27.1%}", flush=True)
    return missed


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        sys.exit(main())
