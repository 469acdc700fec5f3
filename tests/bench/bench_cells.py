"""One and ten million cheap cells on two ranks: time to run, resume and reduce, and memory."""
import os
import subprocess
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = os.environ.get("LCSWEEP", str(ROOT / "build" / "lcsweep"))
SWEEP = """
sources: [fixed4 n=2]
learners: [sgd epochs=1 eta0=1, sgd epochs=1 eta0=0.1]
sizes: {from: 1, to: 10, step: 1}
shuffles: 5
"""


def measure(*command):
    """Wall seconds, and the peak megabytes of the largest process."""
    began = time.monotonic()
    subprocess.run(["time", "-o", "peak", "-f", "%M", *map(str, command)], check=True,
                   capture_output=True, env={**os.environ, "LCSWEEP": PROGRAM, "RANKS": "2"})
    return time.monotonic() - began, int(Path("peak").read_text()) * 1024 / 1e6


def main():
    Path("sweep.yaml").write_text(SWEEP)
    print(f"{'cells':>10} {'run s':>8} {'second half s':>14} {'nothing left s':>15} {'reduce s':>9}"
          f" {'peak MB':>8}")
    for cells in (10 ** 6, 10 ** 7):
        run = [ROOT / "jobs" / "local.sh", "sweep.yaml", "out.h5", "--set", f"seeds={cells // 100}"]
        whole = measure(*run, "--force")
        half = measure(*run, "--force", "--shard", "0/2")
        steps = [whole, measure(*run), measure(*run), measure(PROGRAM, "reduce", "out.h5")]
        print(f"{cells:>10} {steps[0][0]:>8.1f} {steps[1][0]:>14.1f} {steps[2][0]:>15.1f}"
              f" {steps[3][0]:>9.1f} {max(step[1] for step in [half, *steps]):>8.0f}", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        main()
