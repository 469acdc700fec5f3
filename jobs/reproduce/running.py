"""Runs the sweep files of jobs/, into the folder of the result files."""
import os
import re
import subprocess
from pathlib import Path

import program

JOBS = Path(__file__).resolve().parents[1]
RESULTS = JOBS.parent / "results"


def absent_data(sweep: str) -> list[str]:
    """Links in the data sets that LCSWEEP_DATA has, and names those still missing."""
    absent = []
    for name in re.findall(r"\.\./data/([\w.]+)", (JOBS / f"{sweep}.yaml").read_text()):
        own, elsewhere = JOBS / "data" / name, Path(os.environ.get("LCSWEEP_DATA", ""), name)
        if not own.exists() and "LCSWEEP_DATA" in os.environ and elsewhere.exists():
            own.parent.mkdir(exist_ok=True)
            own.unlink(missing_ok=True)
            own.symlink_to(elsewhere.resolve())
        if not own.exists():
            absent.append(name)
    return absent


def run(sweep: str, *options: str, file: str = "") -> None:
    program.WORK.mkdir(exist_ok=True)
    command = [str(JOBS / "local.sh"), str(JOBS / f"{sweep}.yaml"),
               file or f"{Path(sweep).name}.h5", *options]
    status = subprocess.run(command, cwd=program.WORK, stdout=subprocess.DEVNULL,
                            env={**os.environ, "LCSWEEP": program.PROGRAM}).returncode
    if status != 0:
        raise SystemExit(f"{sweep} did not finish; run the same command again to continue")
