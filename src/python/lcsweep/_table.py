"""Applies the keys that name columns to the user's table."""
from __future__ import annotations

import re
from typing import Any, NamedTuple

import numpy as np

from ._columns import index_of, is_frame, is_text, is_time
from ._program import InputError, tell
from ._worker.building import suggestion

FILE_KEYS = {
    "train": "pass the rows as X",
    "relabel": "rename the labels in y",
    **dict.fromkeys(("format", "header", "separator", "first_index"), "leave it out")}


class Data(NamedTuple):
    X: Any
    y: Any
    groups: Any
    weights: Any
    onehot: list[Any]  # the names of the columns that the user wants coded


def as_list(value: Any) -> list[Any]:
    return [] if value is None else [value] if np.isscalar(value) else list(value)


def names_in(X: Any, key: str, value: Any) -> list[Any]:
    names = as_list(value)
    if names and not is_frame(X):
        raise InputError(f"{key} names columns, but X has no names; make X a DataFrame, or pass "
                         "arrays as X, y and groups that hold just what is to be used")
    for name in names:
        if name not in X.columns:
            raise InputError(f"{key} names the column {name!r}, which X lacks" + (
                suggestion(str(name), list(map(str, X.columns)))
                or f"; it has {list(X.columns[:20])}"))
    return names


def without_marks(series: Any, marks: list[Any]) -> Any:
    import pandas
    marks = [re.sub(f"^{re.escape(str(series.name))}=", "", str(mark)) for mark in marks] + marks
    numbers = pandas.to_numeric(pandas.Series(marks, dtype=object), errors="coerce").dropna()
    marked = series.isin(marks if is_text(series) else numbers)
    if is_time(series) or not marked.any():
        return series
    series = series.mask(marked)
    try:  # a mark such as ? makes pandas read a column of numbers as text
        return pandas.to_numeric(series) if series.dtype.kind == "O" else series
    except (TypeError, ValueError):
        return series


def table_without_marks(table: Any, marks: list[Any]) -> Any:
    import pandas
    return pandas.concat([without_marks(series, marks) for _, series in table.items()], axis=1)


def warn_of_other_index(X: Any, values: Any, name: str) -> None:
    ours, theirs = index_of(X), index_of(values)
    if ours is not None and theirs is not None and len(ours) == len(theirs) \
            and not ours.equals(theirs):
        tell(f"warning: {name} and X have different indexes, but their rows are paired by "
             f"position; to pair them by index, pass {name}.loc[X.index]")


def take_keys(X: Any, y: Any, groups: Any, weights: Any, keys: dict[str, Any]) -> Data:
    """Removes from `keys` those that it has carried out."""
    for key in FILE_KEYS.keys() & keys.keys():
        raise InputError(f"{key} is for data in a file; {FILE_KEYS[key]}")
    unwanted = names_in(X, "ignore", keys.pop("ignore", None))

    def values_of(argument: str, given: Any, key: str) -> Any:
        named = keys.pop(key, None)
        if named is not None and given is not None:
            raise InputError(f"{argument} and {key} say the same thing; give one of them")
        argument, given = (argument, given) if named is None else (key, named)
        if not np.isscalar(given):
            warn_of_other_index(X, given, argument)
            return given
        unwanted.extend(names_in(X, argument, given))
        return X[given]

    rule = {"group": keys.pop("group")} if str(keys.get("group")) in ("auto", "none") else {}
    y, groups = values_of("y", y, "label"), values_of("groups", groups, "group")
    keys.update(rule)
    weights = values_of("sample_weight", weights, "weight")
    if y is None:
        raise InputError("there are no labels; give y, or name a column of X as label")
    onehot = as_list(keys.pop("onehot", None))
    every_text = "*" in onehot
    onehot = names_in(X, "onehot", [name for name in onehot if name != "*"])
    X = X.drop(columns=unwanted) if unwanted else X
    if is_frame(X) and X.size and "na" in keys:
        X = table_without_marks(X, as_list(keys["na"]))
        keys["na"] = []
    return Data(X, y, groups, weights, onehot + ["*"] * every_text)
