"""`make reproduce`: runs every experiment, or continues it, and writes results/.

lcsweep does all the computing and drawing. This only calls it and hands the outcomes to page.py.
"""
import shlex
from pathlib import Path

import gallery
import page
import program
from claims import CLAIMS, Claim
from figures import SWEEPS
from running import RESULTS, absent_data, run


def largest_jump() -> str:
    """The two neighbouring sizes that the thesis's Figure 7 would be drawn from."""
    rows = program.table("export jumps.h5 --where n=3 --where learner.kind=svm --where seed=0")
    pair = max(zip(rows, rows[1:]),
               key=lambda pair: abs(float(pair[0]["accuracy"]) - float(pair[1]["accuracy"])))
    return ",".join(row["train_size"] for row in pair)


def draw(sweep: str) -> None:
    for name, command in SWEEPS[sweep].items():
        command = f"{command} {Path(sweep).name}.h5"
        if "{jump}" in command:
            command = command.format(jump=largest_jump())
        if name.endswith(".csv"):
            (RESULTS / name).write_text(program.call(f"{command} --csv"))
        else:
            program.call(f"{command} -o {shlex.quote(str(RESULTS / name))}")


def outcome_of(claim: Claim, finished: list[str]) -> page.Outcome:
    program.called.clear()
    ours, verdict = claim.measure() if claim.sweep in finished else ("no data", "not run")
    return page.Outcome(claim, ours, verdict, list(program.called))


def file_row(sweep: str, finished: list[str]) -> str:
    links = ", ".join(f"[{name}]({name})" for name in SWEEPS[sweep])
    counts = "not run this time | "
    if Path(sweep).name in finished:
        (status,) = program.table(f"status {Path(sweep).name}.h5")
        counts = f"{status['done']} | {status['unconverged']}"
    return f"| `jobs/{sweep}.yaml` | {links} | {counts} |\n"


def main() -> None:
    exhibits = gallery.write()
    finished = []
    for sweep in SWEEPS:
        if absent := absent_data(sweep):
            print(f"skipping {sweep}: jobs/data lacks {', '.join(absent)}; run jobs/fetch-data.sh")
            continue
        run(sweep)
        draw(sweep)
        finished.append(Path(sweep).name)
    (RESULTS / "README.md").write_text(
        page.write([outcome_of(claim, finished) for claim in CLAIMS], exhibits,
                   [file_row(sweep, finished) for sweep in SWEEPS]), encoding="utf-8")
    print("wrote results/README.md")


if __name__ == "__main__":
    main()
