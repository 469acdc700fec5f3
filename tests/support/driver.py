"""Runs the built program as a user would. Tests start in an empty folder of their own."""
import csv
import io
import json
import os
import re
import shlex
import subprocess
import tempfile
import time
from pathlib import Path

import h5py
import pytest
import xarray
import yaml

ROOT = Path(__file__).resolve().parents[2]
GOLDEN = ROOT / "tests" / "golden"
INPUTS = ROOT / "tests" / "inputs"
PROGRAM = os.environ.get("LCSWEEP", str(ROOT / "build" / "lcsweep"))
MPIRUN = shlex.split(os.environ.get("MPIRUN", "mpirun"))
DATA = Path(os.environ.get("LCSWEEP_DATA", ROOT.parent / "shared" / "data"))
# Launchers that share a scratch folder remove it from under each other.
LAUNCHER_SCRATCH = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
ENVIRONMENT = {
    **os.environ,
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "OMPI_MCA_hwloc_base_binding_policy": "none",
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
    "PRTE_MCA_hwloc_default_binding_policy": "none",
    "OMPI_MCA_odls_base_sigkill_timeout": "0",
    "OMPI_MCA_orte_tmpdir_base": LAUNCHER_SCRATCH.name,
}
STARTED = []


def command_line(*args, ranks=None, wrapper=()):
    return ([*MPIRUN, "-n", str(ranks)] if ranks else []) + [*wrapper, PROGRAM, *map(str, args)]


def lcsweep(*args, ranks=None, status=0, env=None, timeout=300, wrapper=(), **options):
    """Runs one command and checks its exit status, unless `status` is None."""
    options.setdefault("text", True)
    if "input" not in options:
        options.setdefault("stdin", subprocess.DEVNULL)
    done = subprocess.run(command_line(*args, ranks=ranks, wrapper=wrapper), capture_output=True,
                          timeout=timeout, env={**ENVIRONMENT, **(env or {})}, **options)
    assert status is None or done.returncode == status, (done.returncode, done.stderr)
    return done


def records(stderr):
    """What a command with `--messages json` has written. A line that is no record fails."""
    told = [json.loads(line) for line in stderr.splitlines()]
    assert all({"level", "code", "text"} <= set(record) and record["code"] for record in told)
    return told


def messages(*args, **options):
    """Runs one command as `lcsweep` does, and returns its messages as dicts."""
    if not options.get("ranks"):
        return records(lcsweep(*args, "--messages=json", **options).stderr)
    # A launcher mixes lines of its own into what it passes on, so the ranks write past it.
    with tempfile.NamedTemporaryFile("r", encoding="utf-8") as own:
        lcsweep(*args, "--messages=json", wrapper=["sh", "-c", 'exec "$@" 2>>"$0"', own.name],
                **options)
        return records(own.read())


def codes(told, level=None):
    return [record["code"] for record in told if level in (None, record["level"])]


def only(told, code):
    """The one message that has this code."""
    assert codes(told).count(code) == 1, told
    return told[codes(told).index(code)]


def codes_of(*args, **options):
    return codes(messages(*args, **options))


def error_of(*args, status=2, **options):
    error, = [record for record in messages(*args, status=status, **options)
              if record["level"] == "error"]
    return error


def csv_rows(*args, **options):
    return list(csv.DictReader(io.StringIO(lcsweep(*args, **options).stdout)))


def write_sweep(sweep, path="sweep.yaml"):
    text = sweep if isinstance(sweep, str) else yaml.safe_dump(sweep, sort_keys=False)
    Path(path).write_text(text)
    return path


def load(path):
    with xarray.open_dataset(path) as dataset:
        return dataset.load()


def run_sweep(sweep, *args, output="out.h5", **options):
    """Runs a sweep, given as a dict or as YAML, and returns its results."""
    lcsweep("run", write_sweep(sweep), "-o", output, *args, **options)
    return load(output)


def data_file(name):
    if not (DATA / name).exists():
        pytest.skip(f"the data set {name} is not in {DATA}; set LCSWEEP_DATA")
    return DATA / name


def assert_same_bits(actual, expected):
    """Timings differ from run to run, and so do the checksums that cover them."""
    assert set(actual.variables) == set(expected.variables)
    for name in set(expected.data_vars) - {"seconds", "checksum"}:
        ours, theirs = actual[name].values, expected[name].values
        if ours.dtype.kind == "O":
            ours, theirs = ours.astype(str), theirs.astype(str)
        assert ours.tobytes() == theirs.tobytes(), name


def start(*args, ranks=None):
    """Starts a command in the background, in a process group of its own."""
    STARTED.append(subprocess.Popen(command_line(*args, ranks=ranks), stdin=subprocess.DEVNULL,
                                    stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True,
                                    env=ENVIRONMENT, start_new_session=True))
    return STARTED[-1]


def hears(process, code):
    """Reads the messages of a command started with `--messages json`, up to one with this code."""
    return any(codes(records(line)) == [code] for line in process.stderr)


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "the awaited state never came"
        time.sleep(0.005)


def children(process):
    """The process ids of the ranks that a launcher has started, directly or through a proxy."""
    table = [line.split(None, 2) for line in subprocess.run(
        ["ps", "-e", "-o", "pid=,ppid=,comm="], capture_output=True, text=True).stdout.splitlines()]
    starters = {str(process.pid)} | {pid for pid, parent, _ in table if int(parent) == process.pid}
    return sorted(int(pid) for pid, parent, name in table
                  if parent in starters and name.startswith("lcsweep"))


def cells_done(path):
    if not os.path.exists(path):
        return 0
    with h5py.File(path, "r", locking=False) as file:
        return int((file["status"][...] == 1).sum())


def manual_blocks(page, language):
    text = (ROOT / "docs" / f"{page}.md").read_text(encoding="utf-8")
    blocks = re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
    assert blocks
    return blocks


def run_manual(page, **variables):
    """Runs a page's shell examples in order, and returns what they print."""
    script = "".join(manual_blocks(page, "sh")).replace("mpirun ", f"{shlex.join(MPIRUN)} ")
    done = subprocess.run(["bash", "-e", "-c", script], capture_output=True, text=True, timeout=280,
                          stdin=subprocess.DEVNULL,
                          env={**ENVIRONMENT, **variables,
                               "PATH": f"{Path(PROGRAM).parent}:{os.environ['PATH']}"})
    assert done.returncode == 0, done.stderr
    return done.stdout
