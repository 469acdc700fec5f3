"""Reading LIBSVM text: lcsweep beside scikit-learn, on a file of RCV1's size and on a tenth of it.

lcsweep's time is that of a whole `train` with one epoch of SGD, so it overstates the reading.
scikit-learn's is that of load_svmlight_file alone. Both are CPU seconds on one core.
"""
import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy

PROGRAM = os.environ.get("LCSWEEP", str(Path(__file__).resolve().parents[2] / "build" / "lcsweep"))
FEATURES, VALUES_PER_ROW, DISTINCT_ROWS = 47_000, 75, 7_800
PEER = """
import sys, time
from sklearn.datasets import load_svmlight_file
start = time.process_time()
rows, _ = load_svmlight_file(sys.argv[1])
print(rows.shape[0], time.process_time() - start)
"""


def block_of_rows():
    """Unit rows with eight significant digits, as the collection's RCV1 has them."""
    random = numpy.random.default_rng(0)
    lines = []
    for _ in range(DISTINCT_ROWS):
        indices = numpy.sort(random.choice(FEATURES, VALUES_PER_ROW, replace=False)) + 1
        values = random.exponential(size=VALUES_PER_ROW)
        pairs = (f"{j}:{x:.8g}" for j, x in zip(indices, values / numpy.linalg.norm(values)))
        lines.append(f"{random.choice(['+1', '-1'])} {' '.join(pairs)}\n")
    return "".join(lines).encode()


def measure(*command):
    """The output, CPU seconds and peak megabytes of a command."""
    child = subprocess.Popen(command, stdout=subprocess.PIPE,
                             env={**os.environ, "OPENBLAS_NUM_THREADS": "1"})
    output = child.stdout.read()
    _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        sys.exit(f"{command[0]} failed")
    return output, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6


def compare(path, rows):
    model, seconds, peak = min((measure(PROGRAM, "train", path, "--learner", "sgd epochs=1 eta0=1")
                                for _ in range(2)), key=lambda run: run[1])
    answer, _, peer_peak = measure(sys.executable, "-c", PEER, path)
    peer_rows, peer_seconds = map(float, answer.split())
    assert json.loads(model)["train_size"] == peer_rows == rows
    size = os.path.getsize(path) / 1e6
    print(f"{rows:>8} {size:>8.0f} {seconds:>10.2f} {size / seconds:>6.0f} {peak:>8.0f}"
          f" {peer_seconds:>10.2f} {size / peer_seconds:>6.0f} {peer_peak:>8.0f}"
          f" {peer_seconds / seconds:>8.1f}x", flush=True)
    return seconds, peak


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=780_000, help="of the larger file")
    blocks = max(1, parser.parse_args().rows // (10 * DISTINCT_ROWS))
    block = block_of_rows()
    print(f"Reading LIBSVM text, {FEATURES} features, {VALUES_PER_ROW} values a row")
    print("    rows  file MB  lcsweep s   MB/s  peak MB  sklearn s   MB/s  peak MB  speed-up")
    results = []
    for repeats in (blocks, 10 * blocks):
        with tempfile.NamedTemporaryFile(suffix=".svm") as file:
            file.writelines([block] * repeats)
            file.flush()
            results.append(compare(file.name, repeats * DISTINCT_ROWS))
    time_growth, memory_growth = numpy.divide(results[1], results[0])
    print(f"Ten times the rows take {time_growth:.1f} times the time and {memory_growth:.1f} times"
          " the memory. The target speed-up is 4.")


if __name__ == "__main__":
    main()
