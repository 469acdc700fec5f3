"""Turns the user's learners into the blocks of a sweep file, each with the rows that suit it."""
from __future__ import annotations

from pathlib import Path
from typing import Any, Mapping

import numpy as np

from ._columns import Form
from ._program import InputError
from ._stored import (are_class_numbers, by_name, has_argument, numbers_will_do, store,
                      takes_only_numbers)
from ._worker.arguments import parse_value
from ._worker.building import import_object
from ._worker.labels import LABEL_ARGUMENT
from ._worker.protocol import Refusal

CATEGORY_ARGUMENTS = ("categorical_features", "min_categories")  # of estimators that take codes
MATRIX_STEPS = ("normalize", "select", "pca", "scale")  # which need numbers, and change them


def as_block(learner: Any) -> dict[str, Any]:
    if isinstance(learner, str):
        return {"kind": learner}
    block = dict(learner) if isinstance(learner, Mapping) else {"estimator": learner}
    return {"kind": "python", **block} if "estimator" in block else block


def holds_object(block: Mapping[str, Any]) -> bool:
    estimator = block.get("estimator", "")
    return not all(isinstance(path, str) for path in
                   (estimator if isinstance(estimator, list) else [estimator]))


def keep_tuples(value: Any) -> Any:
    """A list of arguments is swept, but a tuple is one value, which travels as a Python literal."""
    if isinstance(value, list):
        return [keep_tuples(item) for item in value]
    return repr(value) if isinstance(value, tuple) else value


def keep_labels(value: Any, labels: Any) -> Any:
    """Quotes a label such as "1" or "null" in an argument, or the worker would read a value."""
    if isinstance(value, list):
        return [keep_labels(item, labels) for item in value]

    def plain(item: Any) -> Any:
        return item.item() if isinstance(item, np.generic) else item

    def is_misread(item: Any) -> bool:
        return isinstance(item, str) and labels is not None and item in labels.tolist() \
            and parse_value(item) != item

    if isinstance(value, dict):
        value = {plain(key): plain(item) for key, item in value.items()}
        return repr(value) if any(map(is_misread, value)) else value
    return repr(plain(value)) if is_misread(value) else value


def with_object(block: dict[str, Any], labels: Any) -> dict[str, Any]:
    """Only an object gets the labels, so one is imported where they matter to scikit-learn."""
    if str(block.get("kind")).startswith("python ") and not are_class_numbers(labels):
        raise InputError("an estimator in a label would get class numbers in place of y; pass the "
                         "object, or {'estimator': 'its.path', 'params': {...}}")
    path = block.get("estimator")
    if not (isinstance(path, str) and path.startswith("sklearn.")) \
            or numbers_will_do(path, block.get("params", {}), labels):
        return block
    try:
        return {"name": path.rpartition(".")[2], **block, "estimator": import_object(path)}
    except Refusal as refusal:
        raise InputError(str(refusal)) from refusal.__cause__


def has_matrix_steps(block: Mapping[str, Any]) -> bool:
    return any(block.get(key) not in (None, False, "false", "none", "source")
               for key in MATRIX_STEPS)


def picks_columns(block: Mapping[str, Any]) -> bool:
    return has_argument(block.get("estimator"), "transformers")


def takes_table(block: Mapping[str, Any], rescales: bool) -> bool:
    """The source's `scale` is for every learner that can do without its columns."""
    if "layout" in block:
        return bool(block["layout"] == "table") and not has_matrix_steps(block)
    return holds_object(block) and not has_matrix_steps(block) \
        and (picks_columns(block) or not rescales)


def wants_features(block: Mapping[str, Any]) -> bool:
    return "layout" not in block and (not holds_object(block)
                                      or takes_only_numbers(block["estimator"]))


def lay_out(block: dict[str, Any], form: Form, has_gaps: bool, is_sparse: bool,
            keys: Mapping[str, Any]) -> tuple[dict[str, Any], Form]:
    """The block with its layout, and the form of the rows that its estimator gets."""
    if "estimator" not in block:
        return block, form
    rescales, fills = keys.get("scale", "none") != "none", keys.get("missing") == "impute"
    fills = fills and not has_argument(block["estimator"], "missing_values")  # an imputer has it
    would_misread = any(kind.passes_for_numbers for kind in form.columns) and not any(
        has_argument(block["estimator"], name) for name in CATEGORY_ARGUMENTS)
    if wants_features(block) and (would_misread or any(kind.is_date or not kind.coded
                                                       for kind in form.columns)):
        return block, Form()  # it gets the features that a file would give it
    needs_table = form.expands or "layout" in block or "ignore" in block \
        or (has_gaps and not fills and keys.get("missing") != "drop")
    if needs_table and takes_table(block, rescales) and not is_sparse:
        filling = {"impute": True} if fills and has_gaps else {}
        return {**block, "layout": "table", **filling}, form
    if form.expands and picks_columns(block):
        raise InputError(f"learner {block['name']!r} picks columns, but its keys would turn the "
                         "table into a plain matrix; put those steps into its pipeline")
    if {"select", "pca", "ignore"} & block.keys():
        form = Form()
    elif rescales or has_matrix_steps(block) or form.expands:
        form = form.rescaled()
    return {"layout": "sparse" if is_sparse else "dense", **block}, form


def finish_block(block: dict[str, Any], form: Form, labels: Any, folder: Path) -> dict[str, Any]:
    block = with_object(block, labels)
    params = {name: keep_tuples(keep_labels(value, labels) if LABEL_ARGUMENT.fullmatch(name)
                                else value) for name, value in block.get("params", {}).items()}
    if holds_object(block):
        keys = store(block["estimator"], params, form, labels, folder)
        block, params = {**block, **keys}, {**keys["params"], **params}
    block = {key: value for key, value in block.items() if key != "params"}
    return {**block, "params": params} if params else block


def named_blocks(learners: Any) -> list[dict[str, Any]]:
    if isinstance(learners, Mapping):
        return [{**as_block(learner), "name": str(name)} for name, learner in learners.items()]
    blocks = [as_block(learner) for learner in
              (learners if isinstance(learners, (list, tuple)) else [learners])]
    for block in filter(holds_object, blocks):
        estimator = block["estimator"]
        block.setdefault("name", getattr(estimator, "__name__", type(estimator).__name__))
    return blocks


def wants_scaling(block: Mapping[str, Any]) -> bool:
    """A pipeline, or the user's own class, gets the numbers that it was written for. So do trees,
    and the estimators that count."""
    estimator = block.get("estimator")
    path = estimator if isinstance(estimator, (str, type(None))) else \
        (by_name(estimator) or {}).get("estimator", "")
    return path is None or (path.startswith("sklearn.") and not path.startswith(
        ("sklearn.naive_bayes", "sklearn.tree", "sklearn.ensemble", "sklearn.dummy")))
