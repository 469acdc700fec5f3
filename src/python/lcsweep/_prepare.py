"""Writes the sweep file and the data for what the user has in memory."""
from __future__ import annotations

import json
import math
import os
from pathlib import Path
from typing import Any, Dict, Mapping

import numpy as np

from ._blocks import finish_block, holds_object, lay_out, named_blocks, takes_table, wants_scaling
from ._columns import (Form, as_arrays, as_targets, distinct_words, index_of, number_classes,
                       number_values, one_a_row)
from ._fingerprint import fingerprint
from ._predictions import Origin
from ._program import InputError, PathLike, call
from ._resolved import ask_program, column_words, for_estimators, with_open_types
from ._results import Results, read_table
from ._stored import task_of
from ._table import take_keys
from ._test_set import part_arrays, take_test, with_test

DEFAULT_SIZES = 8  # enough for a curve's shape, and for `fit`
SMALLEST_DEFAULT_SIZE = 10
Terms = Dict[str, str]  # what the user calls the things that were written for the program
FIRST_GAP = "the first gap"
MOST_PLAIN_CLASSES = 10  # the program decides whether more whole numbers are measurements


def as_plain(value: Any) -> Any:
    if isinstance(value, (np.ndarray, np.generic)):
        return value.tolist()
    if isinstance(value, range):
        return list(value)
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    raise InputError(f"a sweep holds numbers, text, lists and dicts, but not {value!r}")


def save_sweep(sweep: Mapping[str, Any], folder: Path) -> Path:
    path = folder / "sweep.yaml"  # JSON is YAML too
    path.write_text(json.dumps(sweep, indent=2, ensure_ascii=False, default=as_plain) + "\n",
                    encoding="utf-8")
    return path


def is_of_matrix(output: PathLike | None, name: str) -> bool:
    """Does `output` hold results on this nameless matrix? The release 91afaf1 sent a DataFrame as
    one, so such results can continue, unless it had to code the columns."""
    if output is None or not Path(output).is_file():
        return False
    try:
        stored = Results(output).dataset["source_train"].values.tolist()[0]
    except (OSError, ValueError, KeyError):
        return False  # the program will say what is wrong with it
    if stored.startswith("data-") and stored != name:
        raise InputError(f"{output} holds results on other data, or on this table as an earlier "
                         "release coded it, so it cannot be continued. lcsweep.open still reads "
                         "it; to compute afresh, pass force=True or another output")
    return bool(stored == name)


def save_data(arrays: dict[str, Any], form: Form, folder: Path, output: PathLike | None) -> str:
    """The file is named after its contents."""
    name = f"data-{fingerprint(arrays)}.npz"
    if (form.names is not None or form.columns) and not is_of_matrix(output, name):
        names = range(len(form.columns)) if form.names is None else form.names
        arrays = {**arrays, "columns": np.array(distinct_words(names))}
        name = f"table-{fingerprint(arrays)}.npz"
    np.savez(folder / name, **arrays)
    return name


def settle_sizes(sizes: Any, rows: int, holdout: Any) -> Any:
    if sizes is not None and not (np.ndim(sizes) == 1 and np.asarray(sizes).dtype.kind == "f"):
        return sizes
    if holdout is None:
        keys = read_table(call("list", [], {"csv": True})[0]).set_index(["kind", "key"])
        holdout = float(keys["default"]["file", "holdout"])
    available = max(1, rows - math.ceil(round(float(np.max(holdout)) * rows, 6)))
    if sizes is None:
        sizes = np.geomspace(min(SMALLEST_DEFAULT_SIZE, available), available, DEFAULT_SIZES)
    elif all(0 < size <= 1 for size in sizes):
        sizes = [max(1, size * available) for size in sizes]
    return sorted({round(float(size)) for size in sizes})


def settle_task(y: Any, targets: Any, blocks: list[dict[str, Any]], positive: Any,
                keys: Mapping[str, Any]) -> str | None:
    """None leaves it to the program."""
    said = {task_of(block["estimator"]) for block in blocks if "estimator" in block} - {None}
    task = said.pop() if len(said) == 1 else None
    distinct = np.unique(y.astype(str) if targets is None else targets)
    if keys.get("task", "auto") != "auto":
        task = keys["task"]
    elif positive is not None or keys.get("many_classes"):
        task = "classification"
    elif targets is not None and len(distinct) > 2 and (distinct != np.floor(distinct)).any():
        task = "regression"
    few = len(distinct) <= MOST_PLAIN_CLASSES
    hardly_repeat = not few and 2 * len(distinct) > len(y)
    if targets is None and (task == "regression" or task is None and hardly_repeat):
        raise InputError(f"y holds values such as {y[0]!r}, which are no numbers. Convert it, as "
                         "pandas.to_numeric does, or pass many_classes=True if these are classes")
    return task or ("classification" if few or targets is None else None)


def kept_classes(arrays: dict[str, Any], form: Form, classes: Any, missing: Any,
                 ignored: list[str]) -> Any:
    """The program numbers only the classes that have a row which it does not leave out."""
    kept = np.ones(len(classes), bool) & (arrays.get("weight", 1) != 0)
    if missing == "drop" and "X" in arrays:
        used = [word not in ignored for word in column_words(form, arrays["X"].shape[1])]
        kept &= ~np.isnan(arrays["X"])[:, used].any(axis=1)
    return np.unique(classes[kept])


def prepare(folder: Path, output: PathLike | None, learners: Any, X: Any, y: Any, /, *, sizes: Any,
            seeds: Any, groups: Any, sample_weight: Any = None, shuffles: Any = 1,
            record: Any = None, positive: Any = None, test: Any = None,
            **keys: Any) -> tuple[Path, Terms, Origin]:
    blocks = named_blocks(learners)
    tested = None if test is None else take_test(test, y, groups, sample_weight, dict(keys))
    data = take_keys(X, y, groups, sample_weight, keys)
    index, train_shape = index_of((tested or data).X), np.shape(data.X)
    data = with_test(data, tested) if tested else data
    as_given = all(holds_object(block) and takes_table(block, keys.get("scale", "none") != "none")
                   for block in blocks)
    shape = np.shape(data.X)
    if not shape:
        raise InputError(f"X is of the type {type(X).__name__}, but must be an array, a sparse "
                         "matrix or a DataFrame")
    y = one_a_row(data.y, "y", shape[0])
    targets = as_targets(y)
    task = settle_task(y, targets, blocks, positive, keys)
    if task == "regression":
        keys["task"] = task
    arrays, form = as_arrays(data.X, data.onehot, (), keys.get("missing"))
    is_sparse, has_estimators = "X" not in arrays, any("estimator" in block for block in blocks)
    if len(form.row_shape or ()) > 1:  # pictures keep their pixels
        keys.setdefault("keep", "*")
    if form.columns and data.onehot:
        names = range(len(form.columns)) if form.names is None else form.names
        keys["onehot"] = [word for word, name, kind in
                          zip(column_words(form, len(names)), names, form.columns)
                          if name in data.onehot or "*" in data.onehot and kind.is_category]
    labels, names = None, []
    if task == "regression":
        arrays["y"] = targets
    else:
        labels, classes, names = number_classes(data.y, shape[0], positive)
        arrays["y"] = np.array([name.encode() for name in names])[classes]
    if data.groups is not None:
        arrays["group"] = number_values(data.groups, "groups", shape[0])[1]
    if data.weights is not None:
        arrays["weight"] = np.asarray(data.weights, np.float64)
    origin = Origin(labels, names, index)

    may_be_measured = task is None
    chosen = {}
    if may_be_measured or has_estimators and not is_sparse:
        asked = part_arrays(arrays, train_shape[0], False)[0] if tested else arrays
        chosen = ask_program(asked, form, {**keys, "many_classes": labels is not None
                                           and not may_be_measured})
    if "task" in chosen:
        labels, names, arrays["y"] = None, [], targets
    if labels is not None:
        kept = kept_classes(arrays, form, classes, keys.get("missing") if has_estimators else None,
                            chosen.get("ignore", []))
        if len(kept) == 1:
            raise InputError("every row that is not left out has the label "
                             f"{labels.tolist()[kept[0]]!r}, but there must be two classes or more")
        if len(kept):  # of none, the program says why
            labels, names = labels[kept], [names[k] for k in kept]
    class_keys: dict[str, Any] = {} if labels is None else {"positive": names[1]} \
        if len(labels) == 2 else {"many_classes": True}
    if labels is not None and len(labels) == 2 and positive is None and y.dtype.kind in "OUS" \
            and not has_estimators and not names[0].startswith("#"):
        class_keys = {}  # the program chooses between two words
    given_form = form
    if has_estimators and not is_sparse:
        arrays, given_form, form = for_estimators(data, arrays, form, chosen, blocks, as_given,
                                                  keys)
    elif not is_sparse:
        arrays = with_open_types(arrays, form, range(arrays["X"].shape[1]))
    gaps = np.zeros(1, bool) if is_sparse else np.isnan(arrays["X"]).any(axis=0)
    has_gaps = bool(gaps[arrays["types"] == "number"].any() if "types" in arrays else gaps.any())
    if not is_sparse:
        arrays["X"] = np.ascontiguousarray(arrays["X"])
    if has_estimators and "scale" not in keys and not any(map(wants_scaling, blocks)):
        keys["scale"] = "none"
    scales = {"scale": chosen["scale"][0]} if "scale" in chosen and "scale" not in keys else {}
    blocks = [block if not scales or wants_scaling(block) else {"scale": "none", **block}
              for block in blocks]

    files = {}
    if tested:
        arrays, test_arrays = part_arrays(arrays, train_shape[0], tested.groups is not None)
        files["test"] = save_data(test_arrays, given_form, folder, None)

    source = {"kind": "file", "name": "data",
              "train": save_data(arrays, given_form, folder, output), **files, **class_keys, **keys}
    if gaps.any() and (as_given or not has_gaps):  # no number will be filled in unasked
        source.setdefault("missing", "impute")
    sweep = {
        "sources": [source],
        "learners": [finish_block(*lay_out(block, form, has_gaps, is_sparse, {
            **keys, **(scales if wants_scaling(block) else {})}), labels, folder)
                     for block in blocks],
        "sizes": settle_sizes(sizes, train_shape[0] if data.weights is None else
                              np.count_nonzero(arrays["weight"]),
                              0 if tested else keys.get("holdout")),
        "seeds": seeds,
        "shuffles": shuffles}
    terms = {f"'{name}'": repr(label)
             for name, label in zip(names, [] if labels is None else labels.tolist())
             if name.startswith("#") and positive is None}
    terms.update(dict.fromkeys(files.values(), "the test set"))
    if has_gaps and form.names is not None and not np.isnan(arrays.get("weight", 0)).any():
        rows = np.vstack([arrays["X"], test_arrays["X"]]) if tested else arrays["X"]
        row, place = np.argwhere(np.isnan(rows))[0]
        terms[FIRST_GAP] = f"column {given_form.names[place]!r} in row {data.X.index[row]}"
    path = save_sweep({**sweep, "record": record} if record else sweep, folder)
    return path, terms, origin
