"""The survey's learners: Table 1 beside LIBSVM, a large kernel fit on one rank and on two, and
the cost of a step on sparse rows.

Table 1 needs splice, a1a and w1a in $LCSWEEP_DATA or jobs/data. The speed-up is in wall time, so
it means something only on an idle machine with two whole cores. The exit status is 1 on a miss.
"""
import argparse
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from collections import namedtuple
from pathlib import Path

import numpy
import xarray
from sklearn.datasets import dump_svmlight_file, load_svmlight_file
from sklearn.preprocessing import normalize

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = os.environ.get("LCSWEEP", str(ROOT / "build" / "lcsweep"))
DATA = Path(os.environ.get("LCSWEEP_DATA", ROOT / "jobs" / "data")).resolve()
MPIRUN = shlex.split(os.environ.get("MPIRUN", "mpirun --oversubscribe"))
ENVIRONMENT = {**os.environ, "OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}
LARGE_SOURCE = "random8 n=20 max_sigma=1.5"
LARGE_LEARNER = "pegasos kernel=gaussian gamma=0.05 lambda=1e-4"

Usage = namedtuple("Usage", "output cpu wall megabytes")


def measure(*command):
    """CPU time is summed over the command's processes; memory is the largest one's peak."""
    start = time.perf_counter()
    child = subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, env=ENVIRONMENT,
                             stdin=subprocess.DEVNULL)
    output = child.stdout.read()
    _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        sys.exit(f"{command[0]} failed")
    return Usage(output, usage.ru_utime + usage.ru_stime, time.perf_counter() - start,
                 usage.ru_maxrss * 1024 / 1e6)


def verdict(claim, met):
    print(f"{'met   ' if met else 'MISSED'}  {claim}\n", flush=True)
    return met


def libsvm_cell(folder, name, gamma, strength):
    """Accuracy and CPU seconds. Normalising the rows for the linear kernel is not timed."""
    paths = [DATA / name, DATA / f"{name}.t"]
    kernel = ["-t", 2, "-g", gamma]
    if numpy.isnan(gamma):
        kernel = ["-t", 0]
        for k, path in enumerate(paths):
            rows, labels = load_svmlight_file(str(path))
            paths[k] = folder / f"unit-{path.name}"
            dump_svmlight_file(normalize(rows), labels, str(paths[k]), zero_based=False)
    cost = 1 / (strength * len(paths[0].read_text().splitlines()))
    train = measure("svm-train", "-q", *kernel, "-c", cost, paths[0], folder / "model")
    predict = measure("svm-predict", paths[1], folder / "model", folder / "labels")
    return float(predict.output.split()[2].rstrip(b"%")), train.cpu + predict.cpu


def table1(folder, repeats):
    if not (DATA / "w1a.t").exists() or not shutil.which("svm-train"):
        print(f"Table 1 skipped: it needs svm-train, and the survey's data in {DATA}\n")
        return True
    sweep = folder / "table1.yaml"
    sweep.write_text((ROOT / "jobs/survey/table1.yaml").read_text().replace("../data", str(DATA)))
    own = min(measure(PROGRAM, "run", sweep, "-o", folder / f"{k}.h5").cpu for k in range(repeats))
    with xarray.open_dataset(folder / "0.h5") as result:
        runs = int((result.status == 1).sum())
        cells = result[["curve_mean", "source_name", "learner_kind", "learner_gamma",
                        "learner_lambda"]].to_dataframe().dropna(subset="curve_mean")
    print(f"{'data':8}{'kernel':10}{'pegasos %':>10}{'LIBSVM %':>10}{'LIBSVM s':>10}")
    peer = 0
    for cell in cells[cells.learner_kind == "pegasos"].itertuples():
        accuracy, seconds = min(
            libsvm_cell(folder, cell.source_name, cell.learner_gamma, cell.learner_lambda)
            for _ in range(repeats))
        peer += seconds
        kernel = "linear" if numpy.isnan(cell.learner_gamma) else "gaussian"
        print(f"{cell.source_name:8}{kernel:10}{100 * cell.curve_mean:10.2f}{accuracy:10.2f}"
              f"{seconds:10.2f}")
    return verdict(f"Table 1: {runs} runs in {own:.2f} s of CPU; LIBSVM's six fits in {peer:.2f} s",
                   runs == 90 and own <= peer)


def large_fit(folder, repeats):
    data = folder / "large.svm"
    rows = measure(PROGRAM, "generate", LARGE_SOURCE, "--seed", 0, "--size", 50000)
    data.write_bytes(rows.output)
    print(f"{LARGE_LEARNER}, on 50000 rows of {LARGE_SOURCE}")
    print(f"{'ranks':>5}{'wall s':>10}{'CPU s a rank':>14}{'MB a rank':>11}")
    runs = {1: [], 2: []}
    for ranks in [1, 2] * repeats:
        runs[ranks].append(
            measure(*MPIRUN, "-n", ranks, PROGRAM, "train", data, "--learner", LARGE_LEARNER))
    one, two = (min(usages, key=lambda usage: usage.wall) for usages in runs.values())
    for ranks, usage in ((1, one), (2, two)):
        print(f"{ranks:5}{usage.wall:10.2f}{usage.cpu / ranks:14.2f}{usage.megabytes:11.0f}")
    same, speedup = one.output == two.output, one.wall / two.wall
    return verdict(f"two ranks: {speedup:.2f} times as fast (target 1.7), "
                   f"{2 * two.megabytes:.0f} MB in all (limit 2000), "
                   f"{'the same' if same else 'a different'} model",
                   same and speedup >= 1.7 and max(one.megabytes, 2 * two.megabytes) <= 2000)


def sparse_steps(folder, repeats):
    """The same rows in a narrow space and a wide one. Two lengths of run cancel the fixed costs."""
    random = numpy.random.default_rng(0)
    rows = [(random.choice(["+1", "-1"]), numpy.sort(random.choice(1000, 30, replace=False)) + 1)
            for _ in range(2000)]
    for stride in (1, 200):
        (folder / f"{stride}.svm").write_text("".join(
            f"{label} {' '.join(f'{stride * j}:0.2' for j in row)}\n" for label, row in rows))

    def seconds(stride, learner, steps):
        return min(measure(PROGRAM, "train", folder / f"{stride}.svm", "--learner",
                           f"{learner} steps={steps}").cpu for _ in range(repeats))

    print(f"{'ns a step, 30 values a row':36}{'1000 features':>15}{'200000':>10}")
    worst = 0
    for learner in ("pegasos lambda=1e-4", "comid lambda=1e-4", "comid l1=1e-4",
                    "comid mirror=pnorm p=1.5", "comid mirror=entropic radius=100"):
        narrow, wide = (1e3 * (seconds(stride, learner, 1100000) - seconds(stride, learner, 100000))
                        for stride in (1, 200))
        worst = max(worst, wide / narrow)
        print(f"{learner:36}{narrow:15.0f}{wide:10.0f}")
    return verdict(f"200 times the features cost at most {worst:.1f} times as much a step",
                   worst < 10)


def main():
    parts = {"table1": table1, "large": large_fit, "sparse": sparse_steps}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--repeats", type=int, default=2, help="the best of these counts")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        met = [part(Path(folder), args.repeats) for name, part in parts.items()
               if args.only in (None, name)]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
