"""SIGKILL at random moments. KILL_ROUNDS sets how many; `make test-kills` asks for 200."""
import contextlib
import os
import random
import signal
import time

import h5py
import numpy as np
import pytest

from driver import (assert_same_bits, cells_done, children, lcsweep, load, start, wait_until,
                    write_sweep)

SWEEP = {"sources": ["random8 n=60", "fixed4 n=20"],
         "learners": [{"kind": "sgd", "epochs": [2, 20]}, {"kind": "svm", "C": [10, 1e5]}],
         "sizes": {"from": 30, "to": 600, "step": 30}, "seeds": 6, "shuffles": 4,
         "record": ["weights"]}
VALUES = ("accuracy", "train_accuracy", "objective", "weight_norm", "gap", "weights", "intercept")
WHEN = ("creating", "computing", "computing", "computing", "reducing", "worker")


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    folder = tmp_path_factory.mktemp("unbroken")
    began = time.monotonic()
    lcsweep("run", write_sweep(SWEEP, folder / "sweep.yaml"), "-o", folder / "out.h5")
    return load(folder / "out.h5"), time.monotonic() - began


def kill_run(rng, when, duration, total):
    ranks = rng.choice([2, 3] if when == "worker" else [None, 2, 3])
    options = rng.choice([[], [], ["--single-writer"]])
    run = start("run", "sweep.yaml", "-o", "out.h5", *options, ranks=ranks)
    wait_until(lambda: not ranks or len(children(run)) == ranks or run.poll() is not None)
    victims = children(run)[-1:] if when == "worker" else [*children(run), run.pid]
    if when == "creating":
        while not (os.path.exists("out.h5.tmp") or os.path.exists("out.h5")):
            assert run.poll() is None
        time.sleep(rng.uniform(0, 0.02))
    elif when == "reducing":
        wait_until(lambda: cells_done("out.h5") == total)
        time.sleep(rng.uniform(0, 0.01))
    else:
        run.stderr.readline()
        time.sleep(rng.uniform(0, duration / 2))
    seen = cells_done("out.h5")
    for victim in victims if run.poll() is None else []:
        with contextlib.suppress(ProcessLookupError):
            os.kill(victim, signal.SIGKILL)
    run.communicate(timeout=120)
    return seen


def check_survivor(expected, seen):
    """Returns the timings of the finished cells, which a recomputation would change."""
    if not os.path.exists("out.h5"):
        assert seen == 0
        return np.full(expected.status.shape, np.nan)
    with h5py.File("out.h5", "r") as file:
        done = file["status"][...] == 1
        assert done.sum() >= seen
        for name in VALUES:
            np.testing.assert_array_equal(file[name][...][done], expected[name].values[done])
        if file["reduced"][()]:
            np.testing.assert_array_equal(file["curve_median"], expected.curve_median)
        return np.where(done, file["seconds"], np.nan)


@pytest.mark.parametrize("round_number", range(int(os.environ.get("KILL_ROUNDS", len(WHEN)))))
def test_nothing_is_lost_or_wrong(unbroken, round_number):
    expected, duration = unbroken
    rng = random.Random(round_number)
    write_sweep(SWEEP)
    survivors = []
    for when in [WHEN[round_number % len(WHEN)]] + ["computing"] * rng.randrange(2):
        survivors.append(check_survivor(expected, kill_run(rng, when, duration,
                                                           expected.status.size)))
    lcsweep("run", "sweep.yaml", "-o", "out.h5", ranks=rng.choice([None, 2, 3]))
    resumed = load("out.h5")
    assert_same_bits(resumed, expected)
    for seconds in survivors:
        finished = np.isfinite(seconds)
        np.testing.assert_array_equal(resumed.seconds.values[finished], seconds[finished])
