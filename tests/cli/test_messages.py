"""`--messages json`: every line on standard error is a record."""
import os
import re
import sys
from pathlib import Path

import pytest

from driver import INPUTS, ROOT, codes, error_of, lcsweep, messages, only, write_sweep

SWEEP = {"sources": ["random8 n=5"], "learners": ["sgd"], "sizes": [20, 40], "seeds": 2}


def test_every_command_reports_bad_usage_as_a_record():
    commands = re.findall(r"^  (\w+) ", lcsweep("--help").stdout, re.MULTILINE)
    assert len(commands) > 15
    for command in [*commands, "nonsense"]:
        record, = messages(command, "--nonsense", status=2)
        assert (record["level"], record["code"]) == ("error", "usage")


def test_an_unknown_style_is_refused():
    assert "text" in lcsweep("list", "--messages", "xml", status=2).stderr


@pytest.mark.parametrize("learner, code, key", [
    ("svm C=-1", "bad_value", "C"), ("svm C=1 colour=1", "unknown_key", "colour"),
    ("svm C=1 gamma=1", "inapplicable_key", "gamma"), ("sgd folds=3", "bad_value", "folds"),
    ("python", "missing_key", "estimator"), ("smv", "unknown_name", None)])
def test_an_error_names_its_key(learner, code, key):
    error = error_of("run", write_sweep({**SWEEP, "learners": [learner]}), "--dry-run")
    assert (error["code"], error.get("key")) == (code, key)


def test_the_key_at_fault_gives_the_line():
    write_sweep("sources: [random8 n=5]\nsizes: 9\nlearners:\n"
                "  - kind: svm\n    C: 1\n    gamma: 1\n    bias: free\n")
    assert error_of("run", "sweep.yaml", "--dry-run")["text"].startswith("sweep.yaml:6:")


@pytest.mark.parametrize("ranks", [None, 2])
def test_a_run_gives_its_progress_and_its_failures_as_fields(ranks):
    failing = "zeroone lambda=0.1 steps=5"
    told = messages("run", write_sweep({**SWEEP, "learners": ["sgd", failing]}), "-o", "out.h5",
                    ranks=ranks, status=1)
    assert [(only(told, code)["done"], only(told, code)["total"])
            for code in ("started", "computed")] == [(0, 8), (8, 8)]
    failure = only(told, "cell_failed")
    assert (failure["learner"], failure["source"]) == (failing, "random8 n=5")
    assert only(told, "cells_left_out") and codes(told, "error") == ["cells_failed"]


def test_progress_estimates_the_time_left():
    told = messages("run", write_sweep({**SWEEP, "learners": ["sgd epochs=2000"], "seeds": 5000}),
                    "-o", "out.h5", "--progress=bar", "--time-limit=1.5", status=75)
    last = [record for record in told if record["code"] == "computing"][-1]
    assert 0 < last["done"] < last["total"] == 10000 and last["seconds_left"] > 0


def test_any_bytes_in_a_name_make_valid_json():
    name = os.fsdecode(b'a"\\\n\x1b\xff.svm')
    Path(name).write_bytes((INPUTS / "zero_based.svm").read_bytes())
    told = messages("train", name, "--learner=sgd")
    assert only(told, "index_from_zero")["file"] == 'a"\\\n\x1b?.svm'


@pytest.mark.parametrize("ranks", [None, 2])
def test_what_an_estimator_prints_arrives_as_records(ranks):
    Path("loud.py").write_text(
        "import os\n"
        "class Loud:\n"
        "    def fit(self, X, y):\n"
        "        print('words')\n"
        "        os.write(2, b'bytes \\xff\\n')\n"
        "        self.label = y[0]\n"
        "    def predict(self, X):\n"
        "        return [self.label] * X.shape[0]\n")
    told = messages("run", write_sweep({**SWEEP, "learners": ["python estimator=loud.Loud"]}),
                    "-o", "out.h5", ranks=ranks, env={"LCSWEEP_PYTHON": sys.executable})
    printed = [record["text"] for record in told if record["code"] == "printed"]
    assert sorted(printed) == ["bytes ?"] * 4 + ["words"] * 4


def test_the_manual_lists_the_codes_that_the_source_has():
    source = "".join(path.read_text(encoding="utf-8") for path in ROOT.glob("src/**/*.c"))
    made = set(re.findall(r"(?:lcs_(?:query_)?(?:note|warn)|LCS_CSV_NOTE)\(\s*[^,]+,\s*\"(\w+)\"",
                          source))
    listed = set(re.findall(r"`(\w+)`", (ROOT / "docs/messages.md").read_text(encoding="utf-8")))
    assert len(made) > 50 and made <= listed, made - listed
