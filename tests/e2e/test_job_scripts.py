"""The local launcher, and the PBS script under PBS's documented environment with a mock qsub."""
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from driver import (ENVIRONMENT, MPIRUN, PROGRAM, ROOT, assert_same_bits, lcsweep, load, run_sweep,
                    write_sweep)

SWEEP = {"sources": ["fixed4 n=3"], "learners": ["sgd"], "sizes": [10, 20], "seeds": 3}


def script(path, *args, status=0, **variables):
    done = subprocess.run(["bash", path, *args], capture_output=True, text=True, timeout=200,
                          env={**ENVIRONMENT, "LCSWEEP": PROGRAM, **variables,
                               "PATH": f"{Path.cwd()}/bin:{os.environ['PATH']}"})
    assert done.returncode == status, done.stderr
    return done


def test_local_launcher():
    done = script(ROOT / "jobs" / "local.sh", write_sweep(SWEEP, "my sweep.yaml"), RANKS="2")
    assert "on 2 ranks" in done.stderr
    assert_same_bits(load("my sweep.h5"), run_sweep(SWEEP))


@pytest.fixture
def qsub_arguments():
    os.mkdir("bin")
    Path("bin/qsub").write_text(f'#!/bin/sh\nprintf "%s\\n" "$@" >"{Path.cwd()}/submitted"\n')
    os.chmod("bin/qsub", 0o755)
    Path("bin/mpirun").write_text(f'#!/bin/sh\nexec {shutil.which(MPIRUN[0])} "$@"\n')
    os.chmod("bin/mpirun", 0o755)
    Path("nodes").write_text("localhost\nlocalhost\n")

    def take():
        arguments = Path("submitted").read_text().splitlines()
        os.remove("submitted")
        return arguments
    return take


def run_pbs_job(arguments, status, **variables):
    passed = dict(item.split("=") for item in arguments[arguments.index("-v") + 1].split(","))
    folder = os.getcwd()
    os.makedirs("home", exist_ok=True)
    Path("job.sh").write_text(f'cd home && exec bash "{arguments[-1]}"\n')
    return script("job.sh", status=status, PBS_ENVIRONMENT="PBS_BATCH", PBS_O_WORKDIR=folder,
                  PBS_NODEFILE=f"{folder}/nodes", PBS_JOBID="1.test", **passed, **variables)


@pytest.mark.parametrize("dialect, resources", [("pro", "select=1:ncpus=16:mpiprocs=16"),
                                                ("torque", "nodes=1:ppn=16")])
def test_pbs_job_runs_the_sweep(qsub_arguments, dialect, resources):
    script(ROOT / "jobs" / "pbs.sh", write_sweep(SWEEP), PBS_DIALECT=dialect)
    arguments = qsub_arguments()
    assert resources in arguments and "walltime=01:00:00" in arguments
    assert "on 2 ranks" in run_pbs_job(arguments, 0).stderr
    assert_same_bits(load("sweep.h5"), run_sweep(SWEEP))
    assert not Path("submitted").exists()


def test_pbs_job_from_init_stops_in_time_and_submits_itself_again(qsub_arguments):
    lcsweep("init", "--script", "pbs")
    write_sweep({**SWEEP, "learners": ["sgd epochs=1e9"], "sizes": 500})
    script("sweep-pbs.sh", PBS_DIALECT="torque")
    run_pbs_job(qsub_arguments(), 75, PBS_WALLTIME="121")
    assert any("LCSWEEP_RESTARTS=1" in argument for argument in qsub_arguments())
