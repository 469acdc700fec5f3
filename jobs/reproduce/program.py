"""Calls to lcsweep, remembered so that each claim can show the commands behind it."""
import csv
import io
import os
import shlex
import subprocess
from pathlib import Path

PROGRAM = os.path.abspath(os.environ.get("LCSWEEP", "build/lcsweep"))
WORK = Path(PROGRAM).parent / "reproduce"
Row = dict[str, str]

called: list[str] = []


def call(command: str) -> str:
    """Runs a command in the folder of the result files."""
    done = subprocess.run([PROGRAM, *shlex.split(command)], cwd=WORK, capture_output=True,
                          text=True)
    if done.returncode != 0:
        raise SystemExit(f"lcsweep {command}\n{done.stderr}")
    return done.stdout


def table(command: str) -> list[Row]:
    if command not in called:
        called.append(command)
    return list(csv.DictReader(io.StringIO(call(f"{command} --csv"))))


def pick(rows: list[Row], **wanted: str) -> Row:
    (row,) = (row for row in rows if all(row[key] == value for key, value in wanted.items()))
    return row


def interval(row: Row, column: str, scale: float = 100, digits: int = 1) -> str:
    """Runs that all agree have no interval."""
    value, *ends = (f"{float(row[column + end]) * scale:.{digits}f}"
                    for end in ("", "_low", "_high") if row[column + end])
    return f"{value} [{', '.join(ends)}]" if ends else value


def percent(row: Row) -> str:
    return interval(row, "mean").replace(" ", "% ", 1)


def is_above(high: Row, low: Row, column: str) -> bool:
    """Do the two intervals lie apart, the first above the second?"""
    return float(high[f"{column}_low"]) > float(low[f"{column}_high"])
