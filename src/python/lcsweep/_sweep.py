"""The functions that start a sweep, and how its messages and failures come back."""
from __future__ import annotations

import contextlib
import json
import os
import shutil
import sys
import tempfile
import weakref
from pathlib import Path
from typing import Any, Callable, Iterator, Mapping

from ._blocks import finish_block, holds_object, named_blocks
from ._columns import Form
from ._prepare import FIRST_GAP, Terms, as_plain, prepare, save_sweep
from ._program import Error, InputError, Interrupted, PathLike, Record, Stopped, run_sweep
from ._results import Results
from ._scoring import Scoring, check_scoring
from ._table import as_list

WRITTEN_SWEEP = ".lcsweep-written"  # a copy, by which an edit shows


def write_sweep(folder: PathLike, learners: Any, X: Any, y: Any = None, *, sizes: Any = None,
                seeds: Any = 10, groups: Any = None, **keys: Any) -> Path:
    """Puts the sweep of `learning_curve`, with its data and estimators, into a folder that
    `lcsweep run` can work from on a cluster. Returns the path of the sweep file. One that is there
    is replaced only if it is as this function left it."""
    path, record = Path(folder, "sweep.yaml"), Path(folder, WRITTEN_SWEEP)
    path.parent.mkdir(parents=True, exist_ok=True)
    with work_folder(path) as draft:
        new = prepare(draft, None, learners, X, y, sizes=sizes, seeds=seeds, groups=groups,
                      **keys)[0]
        text = new.read_bytes()
        harmless = (b"", text, record.read_bytes() if record.is_file() else b"")
        if path.exists() and not (path.is_file() and path.read_bytes() in harmless):
            raise InputError(f"{path} exists and is not as write_sweep left it, so it is kept; "
                             "choose another folder, or move or delete it first")
        new.unlink()
        for file in list(draft.iterdir()):  # each is named after its contents
            file.replace(path.parent / file.name)
    path.write_bytes(text)
    record.write_bytes(text)
    return path


def worker_variables(has_objects: bool, *folders: Path) -> dict[str, str]:
    """Workers are this interpreter with this module path, unless LCSWEEP_PYTHON names another and
    no object needs this one."""
    if os.environ.get("LCSWEEP_PYTHON") and not has_objects:
        return {}
    return {"LCSWEEP_PYTHON": sys.executable,
            "PYTHONPATH": os.pathsep.join(map(os.path.abspath, [*map(str, folders), *sys.path]))}


@contextlib.contextmanager
def work_folder(output: PathLike | None) -> Iterator[Path]:
    """Beside the results, where every rank can see it."""
    beside = None if output is None else Path(output).absolute().parent
    try:
        folder = tempfile.TemporaryDirectory(prefix=".lcsweep-", dir=beside)
    except OSError as error:
        raise InputError(f"cannot write in {beside}: {error.strerror}; choose another output")
    with folder:
        yield Path(folder.name)


def in_own_terms(path: Path, terms: Terms) -> Callable[[Record], Record]:
    """The user knows X and the learners' names, and not the files that were written for them."""
    text = path.read_text(encoding="utf-8")
    blocks, place = iter(json.loads(text).get("learners", [])), ""
    in_learners = False
    for number, line in enumerate(text.split("\n"), 1):
        if line.startswith('  "'):
            in_learners, place = line.startswith('  "learners"'), ""
        if in_learners and line == "    {":
            name = next(blocks).get("name")
            place = f"learner {name!r}: " if name else ""
        terms[f"{path}:{number}: "] = place
    files = list(path.parent.glob("*.npz"))
    for data in files:
        called = terms.pop(data.name, "X")
        start = "" if called == "X" else f"{called}: "
        terms.update({f"{data}: ": start, str(data): called, f"{data.name}: ": start,
                      data.name: called})

    def reword(record: Record) -> Record:
        text = record["text"]
        if record["code"] == "cell_failed":
            text = f"{record.get('learner_name') or record['learner']!r} failed on " \
                f"{'X' if files else repr(record['source'])}: {record['value']}"
        if record["code"] == "missing_value" and FIRST_GAP in terms:
            text = f"{terms[FIRST_GAP]} is missing; pass missing='impute' to fill in such " \
                "values, or missing='drop' to leave out their rows"
        if record["code"] in ("unseen_test_label", "untested_class") and files:
            text += ". In place of relabel, change the labels in y"
        for written, known in terms.items():
            text = text.replace(written, known)
        return {**record, "text": text}

    return reword


def run_file(sweep: PathLike, output: PathLike | None, ranks: int, progress: bool,
             variables: Mapping[str, str], options: Mapping[str, Any],
             reword: Callable[[Record], Record] = dict) -> Results:
    results = Results(Path(tempfile.mkdtemp(prefix="lcsweep-"), "results.h5")
                      if output is None else output)
    removal = weakref.finalize(results, shutil.rmtree, results.path.parent, True) \
        if output is None else None
    try:
        run_sweep(sweep, {**options, "output": results.path}, ranks, progress, variables, reword)
        return results
    except InputError:
        raise
    except (Error, KeyboardInterrupt) as error:
        started = results.path.exists()
        remedy = "the same call continues"
        if removal and started and isinstance(error, (Stopped, KeyboardInterrupt)):
            removal.detach()
            remedy += f", given output={str(results.path)!r}"
        remedy += ", without force" if options.get("force") else ""
        raised: Error | Interrupted = error if isinstance(error, Error) else Interrupted(
            f"the finished cells are stored; {remedy}" if started else "no cell was finished")
        if isinstance(error, Stopped) and removal:
            error.args = (f"{error}\nIn Python, {remedy}",)
        raised.results = results if started else None
        raise raised from None


def run(sweep: PathLike | Mapping[str, Any], output: PathLike | None = None, *, ranks: int = 1,
        progress: bool = True, **options: Any) -> Results:
    """Runs or continues a sweep, given as the path of a sweep file or as a dict of its contents.

    In a dict, paths start at the current folder, and a learner or its `estimator` may be an object.
    Other keywords are options of `lcsweep run`, such as `force=True` or `time_limit=600`. Without
    `output`, the file lasts as long as the results do.
    """
    if options.get("dry_run"):
        raise InputError("a dry run has no results; use the program: lcsweep run SWEEP --dry-run")
    if isinstance(options.get("set"), Mapping):
        options["set"] = [f"{key}={json.dumps(value, default=as_plain)}"
                          for key, value in options["set"].items()]
    if not isinstance(sweep, Mapping):
        return run_file(sweep, output, ranks, progress, worker_variables(False), options)
    contents, has_objects = dict(sweep), False
    with work_folder(output) as folder:
        if "learners" in sweep:
            listed = sweep["learners"]
            blocks = named_blocks(listed if isinstance(listed, (list, tuple)) else [listed])
            has_objects = any(map(holds_object, blocks))
            contents["learners"] = [finish_block(block, Form(), None, folder) for block in blocks]
        path = save_sweep(contents, folder)
        return run_file(path, output, ranks, progress, worker_variables(has_objects, folder),
                        {"folder": os.getcwd(), **options}, in_own_terms(path, {}))


def learning_curve(learners: Any, X: Any, y: Any = None, *, sizes: Any = None, seeds: Any = 10,
                   groups: Any = None, sample_weight: Any = None, test: Any = None,
                   scoring: Scoring | None = None, ranks: int = 1,
                   output: PathLike | None = None, progress: bool = True, force: bool = False,
                   time_limit: float | str | None = None, **keys: Any) -> Results:
    """Measures the learners on the same splits of X and y, at each size and seed.

    learners  a dict from names to learners, a list of learners, or one. A learner is an estimator,
              a class or function that gives one, a label such as "svm cost=1", or a dict with the
              keys of a learner block
    X         an array, a SciPy sparse matrix or a DataFrame
    y         a label or a number for each row, or the name of a column
    sizes     numbers of training rows, or fractions of them; by default up to 8 from 10 to all
    seeds     how many splits to make, or a list of seeds
    groups    a value for each row, or the name of a column; equal ones stay on one side of a split
    sample_weight  a weight for each row, or the name of a column, in fitting and in scoring
    test      (X, y) or (X, y, sample_weight) to test on, in place of held-out rows
    scoring   a dict from names to functions of labels and predictions; each is then a `variable`
    ranks     how many fits run at once
    output    the result file, which the same call continues; by default a temporary one
    keys      `shuffles`, `record`, and the keys of a file source, such as `holdout` or `ignore`
    """
    if scoring:
        record = as_list(keys.get("record"))
        weighted = sample_weight is not None or "weight" in keys \
            or (isinstance(test, (tuple, list)) and len(test) == 3)
        check_scoring(scoring, record, weighted)
        keys["record"] = list(dict.fromkeys([*record, "predictions"]))
    with work_folder(output) as folder:
        sweep, terms, origin = prepare(folder, None if force else output, learners, X, y,
                                       sizes=sizes, seeds=seeds, groups=groups, test=test,
                                       sample_weight=sample_weight, **keys)
        has_objects = any([*map(holds_object, named_blocks(learners)), *folder.glob("*.pickle")])
        results = run_file(sweep, output, ranks, progress, worker_variables(has_objects),
                           {"force": force, "time_limit": time_limit}, in_own_terms(sweep, terms))
    results._origin = origin
    try:
        if scoring:
            results._score(scoring, weighted)
    except Exception as cause:
        error = Error(f"scoring failed: {cause!r}; the fits are in this error's `results`")
        error.results = results
        raise error from cause
    return results
