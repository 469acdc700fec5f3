"""`make reproduce`: runs every experiment, or continues it, and writes results/.

lcsweep does all the computing and drawing. This only calls it and lays out the table of claims.
"""
import os
import re
import shlex
import subprocess
from pathlib import Path

import program
from claims import CLAIMS, Claim
from figures import SWEEPS

JOBS = Path(__file__).resolve().parents[1]
RESULTS = JOBS.parent / "results"
INTRODUCTION = """\
# Results

`make reproduce` writes this page and the files beside it; do not edit them. The claims are those of
Z. Chen, *Bad Optimizations Make Good Learning* (2012), and Z. A. Zhu, *Survey & Experiment: Towards
the Learning Accuracy*. The last three rows go beyond both.

- Accuracies are in percent and leads in points. Brackets are 95% intervals over 20 to 40 seeds, or
  over five runs for the survey's table and figure. The thesis shows single runs.
- A claim of a difference holds if its interval excludes zero, or two intervals lie apart. "Does not
  hold" means that this is not so here; it does not prove the opposite.
- C is in lcsweep's unit, 100 times the thesis's. As in the thesis, the SVM's bias is penalised and
  SGD's rows are normalised, unless a row says otherwise. Our SVM is exact; the thesis's was
  SVM-perf.
- The RCV1 rows depend on the split used: see [the data sets](../docs/data.md).
- Each command follows `lcsweep`, in `build/reproduce`, where NAME.h5 comes from NAME.yaml.

| claim | the paper | ours | verdict | command |
|---|---|---|---|---|
"""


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


def largest_jump() -> str:
    """The two neighbouring sizes that the thesis's Figure 7 would be drawn from."""
    rows = program.table("export jumps.h5 --where n=3 --where learner.kind=svm --where seed=0")
    pair = max(zip(rows, rows[1:]),
               key=lambda pair: abs(float(pair[0]["accuracy"]) - float(pair[1]["accuracy"])))
    return ",".join(row["train_size"] for row in pair)


def run(sweep: str) -> None:
    file = f"{Path(sweep).name}.h5"
    status = subprocess.run([JOBS / "local.sh", JOBS / f"{sweep}.yaml", file], cwd=program.WORK,
                            env={**os.environ, "LCSWEEP": program.PROGRAM},
                            stdout=subprocess.DEVNULL).returncode
    if status != 0:
        raise SystemExit(f"{sweep} did not finish; run 'make reproduce' again to continue")


def draw(sweep: str) -> None:
    for name, command in SWEEPS[sweep].items():
        command = f"{command} {Path(sweep).name}.h5"
        if "{jump}" in command:
            command = command.format(jump=largest_jump())
        if name.endswith(".csv"):
            (RESULTS / name).write_text(program.call(f"{command} --csv"))
        else:
            program.call(f"{command} -o {shlex.quote(str(RESULTS / name))}")


def row_of(claim: Claim, finished: list[str]) -> str:
    program.called.clear()
    ours, verdict = claim.measure() if claim.sweep in finished else ("no data", "not run")
    commands = "<br>".join(f"`{command}`" for command in program.called)
    return f"| {claim.text} | {claim.paper} | {ours} | {verdict} | {commands} |\n"


def file_row(sweep: str, finished: list[str]) -> str:
    links = ", ".join(f"[{name}]({name})" for name in SWEEPS[sweep])
    counts = "not run this time | "
    if Path(sweep).name in finished:
        (status,) = program.table(f"status {Path(sweep).name}.h5")
        counts = f"{status['done']} | {status['unconverged']}"
    return f"| `jobs/{sweep}.yaml` | {links} | {counts} |\n"


def main() -> None:
    program.WORK.mkdir(exist_ok=True)
    RESULTS.mkdir(exist_ok=True)
    finished = []
    for sweep in SWEEPS:
        if absent := absent_data(sweep):
            print(f"skipping {sweep}: jobs/data lacks {', '.join(absent)}; run jobs/fetch-data.sh")
            continue
        run(sweep)
        draw(sweep)
        finished.append(Path(sweep).name)
    (RESULTS / "README.md").write_text(
        INTRODUCTION + "".join(row_of(claim, finished) for claim in CLAIMS)
        + "\n## Figures and tables\n\n"
        + "| sweep | files | cells done | unconverged |\n|---|---|---|---|\n"
        + "".join(file_row(sweep, finished) for sweep in SWEEPS), encoding="utf-8")
    print("wrote results/README.md")


if __name__ == "__main__":
    main()
