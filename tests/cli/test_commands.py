"""Help, `list`, `init`, and the contract that every listed learner and source must keep."""
import os
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest

from driver import GOLDEN, csv_rows, error_of, lcsweep, load, run_sweep
from registries import ONLY_FOR_NUMBERS

NEEDED = {"n": 4, "train": GOLDEN / "fixed4_n3_k1_m2000.txt", "components": "parts.yaml"}


def test_every_command_has_help_a_manual_entry_and_completion():
    commands = re.findall(r"^  (\w+) ", lcsweep("--help").stdout, re.M)
    assert len(commands) >= 18
    Path("lcsweep.1").write_text(lcsweep("--man-page").stdout)
    manual = subprocess.run(["man", "--warnings", "-l", "lcsweep.1"], capture_output=True,
                            text=True, env={**os.environ, "LC_ALL": "C"})
    assert manual.stderr == ""
    for command in commands:
        assert lcsweep(command, "--help").stdout.startswith(f"Usage: lcsweep {command}")
        assert f"lcsweep {command}" in manual.stdout
    completed = subprocess.run(
        ["bash", "-c", lcsweep("--bash-completion").stdout
         + 'COMP_WORDS=(lcsweep run --sh) COMP_CWORD=2; _lcsweep; echo "${COMPREPLY[@]}"'],
        capture_output=True, text=True)
    assert completed.stdout == "--shard\n"
    assert re.fullmatch(r"lcsweep \d+\.\d+\.\d+\n", lcsweep("--version").stdout)
    assert "Did you mean 'summary'" in lcsweep("sumary", status=2).stderr


def test_every_learner_learns_on_every_source():
    Path("parts.yaml").write_text("[{mean: [2, 1], sigma: 0.3, label: 1},"
                                  " {mean: [-2, -1], sigma: 0.3, label: -1}]")
    blocks = {"source": {}, "learner": {}}
    for row in csv_rows("list", "--csv"):
        assert row["meaning"]
        if row["kind"] == "python":  # it needs an estimator, and has tests of its own
            continue
        if row["kind"] in {"linear", *ONLY_FOR_NUMBERS}:
            continue
        block = blocks[row["role"]].setdefault(row["kind"], {"kind": row["kind"]})
        if row["key"] in ("lambda", "normalize", "test_size"):
            block[row["key"]] = {"lambda": 0.01, "normalize": True, "test_size": 2000}[row["key"]]
        elif row["default"] == "required":
            block[row["key"]] = str(NEEDED[row["key"]])
    blocks["source"]["random8"]["n"] = 30
    result = run_sweep({"sources": list(blocks["source"].values()), "sizes": [1, 200],
                        "learners": list(blocks["learner"].values()), "shuffles": 2})
    assert (result.status == 1).all()
    learning = result.drop_sel(learner="majority")
    assert (learning.accuracy.sel(train_size=200) > 0.7).all()
    for figure in (learning.objective, learning.weight_norm):
        has = np.isfinite(figure).any([axis for axis in figure.dims if axis != "learner"])
        assert np.isfinite(figure.sel(learner=has)).all()
        assert {"svm", "ridge", "sgd", "asgd"} <= set(learning.learner_kind[has].values)


@pytest.mark.parametrize("source", [[], ["fixed4 n=3"]])
def test_init_writes_a_sweep_that_runs(source):
    lcsweep("init", *source)
    lcsweep("run", "sweep.yaml", "-o", "out.h5", "--set", "seeds=1", "--set", "sizes=50")
    assert load("out.h5").source[0] == (source or ["random8 n=100"])[0]
    assert error_of("init")["code"] == "output_exists"


def test_init_fits_the_sweep_to_a_data_file():
    name = "it's: $HOME #1.csv"
    rows = "".join(f"{i},{i % 7 + 5 * (i % 2)},{'yes' if i % 2 else 'no'}\n" for i in range(80))
    Path(name).write_text("id,x,answer\n" + rows)
    os.mkdir("sweeps")
    lcsweep("init", name, "--label", "answer", "--ignore", "id", "-o", "sweeps/$(a) b.yaml",
            "--script", "slurm")
    lcsweep("run", "sweeps/$(a) b.yaml", "-o", "out.h5", "--set", "seeds=1")
    result = load("out.h5")
    assert result.train_size[-1] == 60 and result.feature_count == 1 and (result.status == 1).all()
    assert "\ndefault_sweep='sweeps/$(a) b.yaml'\n" in Path("sweeps/$(a) b-slurm.sh").read_text()
    assert error_of("init", name, "-o", name, "--force")["code"] == "foreign_output"


@pytest.mark.parametrize("command, key", [
    ("summary out.h5 --csv --latex", "latex"), ("summary out.h5 --troubles --by-size", "troubles"),
    ("compare out.h5 a b --by-size", "by-size"), ("fit out.h5 --assurance 0.8", "assurance"),
    ("plot out.h5 --csv --heat C --band range", "heat"),
    ("generate fixed4 --size 5 --test-rows --shuffle 1", "test-rows")])
def test_options_that_do_not_go_together_are_refused(command, key):
    error = error_of(*command.split())
    assert (error["code"], error.get("key")) == ("usage", key)
