"""Files drawn from known populations, and how often the intervals on them hold the truth.

A population is a function of a random generator and a number of rows, which gives the features
and the targets. The quick tests and tests/bench/bench_intervals.py share this.
"""
import functools
import io
import itertools
import re
import string
from pathlib import Path

import h5py
import numpy as np
import pandas as pd
from scipy import signal

from driver import DATA, lcsweep, load, write_sweep

PLAIN = {"stratify": False, "scale": "standard", "duplicates": "keep", "split": "random",
         "group": "none"}


def gaussians(random, rows, features=20, shift=0.25, positives=0.5):
    y = random.random(rows) < positives
    return random.normal(size=(rows, features)) + shift * (2 * y[:, None] - 1), y


coin_flips = functools.partial(gaussians, features=6, shift=0)
weak = functools.partial(gaussians, features=6, shift=0.08, positives=0.4)
rare = functools.partial(gaussians, features=5, shift=0.45, positives=0.04)
nearly_perfect = functools.partial(gaussians, features=5, shift=1.1)


def drifting(random, rows, correlation=0.9):
    """The features and the noise are each an autoregression."""
    x = signal.lfilter([np.sqrt(1 - correlation ** 2)], [1, -correlation],
                       random.normal(size=(rows + 100, 5)), axis=0)[100:]
    return x[:, :4], x @ [1, 0.7, 0.4, 0, 0.9] > 0


def grouped(random, rows, groups=40):
    """The last feature names the group. Groups differ in size, and their rows are alike."""
    group = random.choice(groups, rows, p=random.dirichlet(np.full(groups, 4)))
    x = 0.7 * (random.normal(size=(groups, 5))[group] + random.normal(size=(rows, 5)))
    return np.c_[x[:, :4], group], x @ [1, 0.7, 0.4, 0, 0.9] > 0


def linear(random, rows, slope=0.5, noise=lambda random, rows: random.normal(size=rows)):
    x = random.normal(size=(rows, 5))
    return x, slope * x.sum(axis=1) + noise(random, rows)


noise_targets = functools.partial(linear, slope=0)
heavy_tailed = functools.partial(linear, noise=lambda random, rows: random.lognormal(0, 1.2, rows))
students = functools.partial(linear, noise=lambda random, rows: random.standard_t(3, rows))


def prices(random, rows):
    x = random.normal(size=(rows, 5))
    return x, np.exp(12 + x @ [0.35, 0.2, 0.15, 0.1, 0] + 0.25 * random.normal(size=rows))


@functools.cache
def columns_of(name):
    frame = pd.read_csv(DATA / f"{name}.tsv.gz", sep="\t")
    return frame.drop(columns="target").values, frame.target.values


def table(name, replace=False):
    """The rows of a public table. Files that are a large share of it need `replace`, or they would
    vary less than a population's do."""
    def draw(random, rows):
        x, y = columns_of(name)
        picked = (random.integers(len(y), size=rows) if replace
                  else random.permutation(len(y))[:rows])
        return x[picked], y[picked]
    return draw


def thinned(name, share, random, rows):
    """The same, with the rarer of two classes cut to a share, and called positive."""
    x, y = columns_of(name)
    positive = y == np.bincount(y).argmin()
    kept = np.r_[np.flatnonzero(~positive),
                 np.flatnonzero(positive)[:round((~positive).sum() * share / (1 - share))]]
    picked = random.permutation(kept)[:rows]
    return x[picked], positive[picked]


def write(path, x, y):
    rows = np.c_[x, y]
    line = ",".join(["%.6g"] * rows.shape[1]) + "\n"
    with open(path, "w") as file:
        file.write("".join(f"x{k}," for k in range(x.shape[1])) + "label\n")
        file.write(line * len(rows) % tuple(rows.ravel().tolist()))
    return path


def run(path, sources, learners, sizes, seeds, metrics):
    named = [{"name": name, **dict(word.split("=") for word in f"kind={learner}".split())}
             for name, learner in zip(string.ascii_uppercase, learners)]
    lcsweep("run", write_sweep({"sources": sources, "learners": named, "sizes": sizes,
                                "seeds": seeds, "record": [m for m in metrics if m != "accuracy"]}),
            "-o", path, "--force", timeout=3000)
    return path


def sweep(population, files, rows, seeds, learners, sizes, metrics=(), test_rows=0,
          path="files.h5", **keys):
    """One sweep with a source for each file. With no `test_rows` it holds a quarter out."""
    random = np.random.default_rng([files, rows, seeds])
    sources = [{"kind": "file", "name": f"file{i}", **PLAIN, **keys,
                "train": write(f"train{i}.csv", *population(random, rows)),
                **({"test": write(f"test{i}.csv", *population(random, test_rows))}
                   if test_rows else {})} for i in range(files)]
    return run(path, sources, learners, sizes, seeds, metrics)


def true_curves(population, learners, sizes, metrics, rows=40000, seeds=300, path="truth.h5",
                **keys):
    """By metric, learner and size: the mean of many training sets from one large file, each scored
    on 1,000 other rows."""
    x, y = population(np.random.default_rng(0), rows)
    source = {"kind": "file", "train": write("all.csv", x, y), "holdout": 1000 / len(y), **PLAIN,
              **keys}
    return mean_curves(run(path, [source], learners, sizes, seeds, metrics), metrics)


def mean_curves(path, metrics):
    result = load(path)
    return {name: result[name].mean(["source", "seed", "shuffle"]).values for name in metrics}


def forget_parts(path):
    """They lose their name, so that the file is analysed as one of an earlier release."""
    with h5py.File(path, "r+") as file:
        for name in [name for name in file if name.endswith("_influence")]:
            file.move(name, name + "_hidden")
        file.attrs["cell_variables"] = file.attrs["cell_variables"].replace("_influence:",
                                                                            "_influence_hidden:")


def frame_of(*args):
    return pd.read_csv(io.StringIO(lcsweep(*args, "--csv").stdout))


def judge(rows, name, truth):
    """The width is the median one, over that of an oracle which knows the estimates' spread."""
    value, low, high = (rows[name + end].values for end in ("", "_low", "_high"))
    given = ~np.isnan(low)
    held = (low <= truth) & (truth <= high)
    width = np.median((high - low)[given]) if given.any() else np.nan
    return {"files": len(rows), "given": given.sum(), "held": held.sum(), "width": width,
            "coverage": held.sum() / given.sum() if given.any() else np.nan,
            "over_oracle": width / max(2 * 1.96 * np.nanstd(value), 1e-12)}


def intervals(path, truths, *options):
    """A row for each metric and size, and each learner or difference between two."""
    found = []
    for metric, truth in truths.items():
        names = string.ascii_uppercase[:len(truth)]
        scores = frame_of("summary", path, "--by-size", "--variable", metric, *options)
        curves = [(name, "mean", scores[scores.learner_name == name], own)
                  for name, own in zip(names, truth)]
        curves += [(f"{a}-{b}", "difference",
                    frame_of("compare", path, a, b, "--variable", metric, *options),
                    truth[names.index(a)] - truth[names.index(b)])
                   for a, b in itertools.combinations(names, 2)]
        found += [{"metric": metric, "of": name, "kind": column, "size": size,
                   **judge(at_size, column, value)} for name, column, rows, curve in curves
                  for (size, at_size), value in zip(rows.groupby("train_size"), curve)]
    return pd.DataFrame(found)


def share_of_files(rows, happened):
    return happened.groupby(rows.source).any().mean()


def claims_of_report(path, sizes, truth):
    """For each source whose leader is said to be ahead from some size on: the least such size, and
    whether a claim is false. `truth` is by learner and size."""
    lcsweep("report", path, "-o", "claims.html")
    names, found = string.ascii_uppercase[:len(truth)], []
    for leader, beaten in re.findall(r"rows, “(\w)” has the best [^“<]*It is shown to beat ([^.]*)",
                                     Path("claims.html").read_text()):
        claims = [(names.index(rival), int(size)) for name, size in
                  re.findall(r"(?:“(\w)”|every other learner) from (\d+)", beaten)
                  for rival in name or names.replace(leader, "")]
        leads = truth[names.index(leader)] - truth
        found.append((min(size for _, size in claims),
                      any((leads[rival][sizes.index(size):] <= 0).any() for rival, size in claims)))
    return pd.DataFrame(found, columns=["from_size", "is_false"])


def blocks_of_seeds(source, learners, sizes, blocks):
    """How the intervals from 10 seeds of a generated source fare against the mean of all."""
    path = run("seeds.h5", [source], learners, sizes, 10 * blocks, [])
    rows = pd.concat(frame_of("summary", path, "--by-size", "--where", f"seed>={10 * block}",
                              "--where", f"seed<{10 * block + 10}") for block in range(blocks))
    return pd.DataFrame({"of": name, "size": size, **judge(own, "mean", own["mean"].mean())}
                        for (name, size), own in rows.groupby(["learner", "train_size"]))
