"""Times the analysis commands on a million cells, beside xarray and SciPy on the same file."""
import os
import resource
import subprocess
import sys
import tempfile

PROGRAM = os.path.abspath(os.environ.get("LCSWEEP", "build/lcsweep"))
SWEEP = """
sources: [{kind: random8, n: 2}]
learners:
  - {kind: ridge, lambda: {from: 0.1, to: 1, step: 0.1}}
sizes: {from: 10, to: 109, step: 1}
seeds: 100
shuffles: 10
"""
PEER_START = """
import numpy, scipy.stats, xarray
accuracy = xarray.open_dataset("big.h5").accuracy[0]
"""
PEER_DIPS = PEER_START + """
for curves in accuracy.median("shuffle").values:
    (numpy.maximum.accumulate(curves, axis=1) - curves).max(axis=1)
    early, late = numpy.triu_indices(curves.shape[1], 1)
    scipy.stats.ttest_rel(curves[:, early], curves[:, late], alternative="greater")
"""
PEER_COMPARE = PEER_START + """
curves = accuracy.median("shuffle").values
best = 1 + curves[1:, 1::2].mean(axis=1).argmax(axis=0)
scipy.stats.ttest_rel(curves[0, ::2], curves[best, ::2, range(len(best))].T)
"""
CASES = [
    (["summary"], PEER_START + 'accuracy.median("shuffle").median("seed").values'),
    (["dips"], PEER_DIPS),
    (["compare", "ridge lambda=0.1", "ridge"], PEER_COMPARE),
    (["fit"], None),
    (["plot", "-o", "out.svg"], None),
    (["report", "-o", "out.html"], None),
    (["export"], None),
]


def command_seconds(command, folder):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL,
                   stderr=subprocess.DEVNULL)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main():
    with tempfile.TemporaryDirectory() as folder:
        with open(os.path.join(folder, "big.yaml"), "w") as file:
            file.write(SWEEP)
        command_seconds([PROGRAM, "run", "big.yaml", "-o", "big.h5"], folder)
        print("CPU seconds on 1,000,000 cells, start-up included")
        print(f"{'command':10}{'lcsweep':>9}{'xarray and SciPy':>18}")
        for (command, *args), peer in CASES:
            own = command_seconds([PROGRAM, command, "big.h5", *args], folder)
            other = f"{command_seconds([sys.executable, '-c', peer], folder):.2f}" if peer else "-"
            print(f"{command:10}{own:9.2f}{other:>18}")


if __name__ == "__main__":
    main()
