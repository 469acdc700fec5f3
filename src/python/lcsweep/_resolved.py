"""The program resolves the keys of X as it does those of any file. An estimator is handed its rows
in the user's own form, so that form must follow what the program will do with the columns."""
from __future__ import annotations

import re
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Any, Collection, Mapping

import numpy as np

from ._blocks import picks_columns, wants_features
from ._columns import Column, Form, as_arrays, distinct_words, is_frame, is_text
from ._program import InputError, call, tell
from ._stored import may_pick
from ._table import Data, as_list, table_without_marks

ASKED_KEYS = ("group", "group_pattern", "split", "order", "test_where", "text", "dates", "decimal")


def column_words(form: Form, width: int) -> list[str]:
    """What keys call the columns."""
    if form.names is None and not form.columns:
        return [str(place + 1) for place in range(width)]
    return distinct_words(range(width) if form.names is None else form.names)


def spellings(kind: Column) -> list[str]:
    """The levels as a CSV file would hold them, so that they can be numbers or gaps."""
    return [str(value) if str(value).isprintable() else word for word, value in kind.levels.items()]


def open_places(form: Form) -> set[int]:
    """The columns of strings, which may hold numbers, dates or gaps. But the user has made "007" a
    string so that it is no number, unless the whole table is strings, fractions and all."""
    strings = {place: spellings(kind) for place, kind in enumerate(form.columns)
               if kind.is_category and kind.dtype.kind == "O" and kind.dtype.name != "category"}
    is_raw = len(strings) == len(form.columns) and any(
        re.fullmatch(r"-?\d*[.,]\d+", word) for words in strings.values() for word in words)
    return {place for place, words in strings.items()
            if is_raw or not all(re.fullmatch(r"-?\d+", word) for word in words)}


def with_open_types(arrays: dict[str, Any], form: Form, places: Collection[int]) -> dict[str, Any]:
    """Leaves it to the program what the strings at these places are, and tells it of the dates."""
    kinds = {place: form.columns[place] for place in places if form.columns}
    words = sorted(open_places(form) & {*places})
    dates = [place for place, kind in kinds.items() if kind.is_date]
    if not words and not dates:
        return arrays
    X = arrays["X"].copy() if dates else arrays["X"]
    types = arrays.get("types", np.full(X.shape[1], "number")).astype("U8")
    types[words], types[dates] = "words", "time"
    for place in dates:
        X[:, place] = np.round(X[:, place] * 86400 + (kinds[place].origin or 0) / 1e6, 6)
    levels = {f"levels_{place}": np.array(spellings(kinds[place]), str) for place in words}
    return {**arrays, **levels, "X": X, "types": types}


def ask_program(arrays: dict[str, Any], form: Form,
                keys: Mapping[str, Any]) -> dict[str, list[str]]:
    """The items of each key that it chooses. Where it would stop, the run will say why."""
    options = {key: keys[key] for key in ASKED_KEYS if np.isscalar(keys.get(key))}
    options.update({key: ",".join(re.sub(r"([,\\])", r"\\\1", str(item))
                                  for item in as_list(keys[key]))
                    for key in ("keep", "na", "onehot", "text") if key in keys})
    options.update({key: keys[key] for key in ("many_classes", "task") if key in keys})
    if form.names is not None or form.columns:
        width = arrays["X"].shape[1]
        arrays = {**with_open_types(arrays, form, range(width)),
                  "columns": np.array(column_words(form, width))}
    with tempfile.TemporaryDirectory() as folder:
        np.savez(Path(folder, "X.npz"), **arrays)
        try:
            records = call("init", [Path(folder, "X.npz")], {**options, "output": "-"})[1]
        except InputError as error:
            # Of an open task, the run would take the numbers for classes, and might not stop.
            if error.code == "leaky_column" and not keys.get("many_classes") \
                    and keys.get("task", "auto") == "auto":
                error.args = (str(error).replace(f"{Path(folder, 'X.npz')}: ", ""),)
                raise
            return {}
    return {record["key"]: [re.sub(r"\\(.)", r"\1", item) for item in
                            re.findall(r"(?:\\.|[^,])+", record.get("value", ""))]
            for record in records if record["code"] == "key_chosen"}


def with_texts(arrays: dict[str, Any], form: Form,
               places: Collection[int]) -> tuple[dict[str, Any], Form]:
    """Declares the strings at these places free text."""
    if not places:
        return arrays, form
    types = arrays["types"].astype("U8")
    types[list(places)] = "text"
    return {**arrays, "types": types}, replace(form, columns=tuple(
        replace(kind, coded=False) if place in places else kind
        for place, kind in enumerate(form.columns)))


def form_without(form: Form, places: Collection[int], width: int) -> Form:
    kept = [place for place in range(width) if place not in places]
    if len(kept) == width:
        return form
    return replace(form, names=None if form.names is None else form.names[kept],
                   row_shape=None if form.row_shape is None else (len(kept),),
                   columns=tuple(form.columns[place] for place in kept if form.columns))


def for_estimators(data: Data, arrays: dict[str, Any], form: Form, chosen: dict[str, list[str]],
                   blocks: list[dict[str, Any]], as_given: bool,
                   keys: dict[str, Any]) -> tuple[dict[str, Any], Form, Form]:
    """The arrays to send, the form of X, and that of the columns that stay. It adds to `keys` what
    makes the program hand over those columns as they are."""
    X, width = data.X, arrays["X"].shape[1]
    words = column_words(form, width)
    names = range(width) if form.names is None else form.names
    named = {key: {place for place, word in enumerate(words) if word in chosen.get(key, [])}
             for key in ("ignore", "group", "onehot", "order", "text")}
    strings = {place for place, kind in enumerate(form.columns)
               if kind.is_category and names[place] not in data.onehot and "*" not in data.onehot}
    doubtful = open_places(form) | named["ignore"] if chosen or not as_given else strings
    uncoded = strings & doubtful - named["onehot"] - named["group"]
    texts = strings & {*named["text"], *(place for place in strings if words[place] in map(
        str, as_list(keys.get("text"))))}
    uncoded -= texts
    if uncoded - named["ignore"] and all(
            wants_features(block) for block in blocks if "estimator" in block):
        # These are numbers or dates written as strings, and no learner asks for the strings.
        return with_open_types(arrays, form, range(width)), form, \
            with_texts(arrays, form, uncoded)[1]
    if "na" in chosen and is_frame(X):
        X = table_without_marks(X, chosen["na"])
        keys.setdefault("missing", "impute")
        tell(f"taken as missing, unless na lists other marks: {', '.join(chosen['na'])}")
        uncoded = {place for place in uncoded if is_text(X.iloc[:, place])}
    passed = uncoded - named["order"] if as_given else set()
    gone = (named["ignore"] | named["group"] | uncoded) - passed
    unusable = sorted(gone - named["ignore"] - named["group"])
    for block in filter(picks_columns, blocks):
        if unusable:
            raise InputError(f"learner {block['name']!r} picks columns, but the strings in "
                             f"{[names[j] for j in unusable]} would be left out; convert them, as "
                             "pandas.to_datetime and to_numeric do, or name them in ignore")
        is_swept = any(key.endswith("transformers") for key in block.get("params", {}))
        if missed := [names[j] for j in sorted(gone)
                      if is_swept or may_pick(block["estimator"], names[j])]:
            raise InputError(f"learner {block['name']!r} picks columns, but {missed} would be "
                             "left out; name them in ignore, groups or keep")
    codes = [names[j] for j in sorted(named["onehot"] - gone)  # they get what they would get alone
             if any(map(wants_features, blocks)) and names[j] not in data.onehot
             and not (form.columns and form.columns[j].is_category)]
    if codes:
        tell(f"taken as categories, unless keep names them: {codes} (codes made of digits)")
    if passed or codes or X is not data.X:
        own, form = as_arrays(X, data.onehot, [names[j] for j in passed], keys.get("missing"),
                              codes)
        arrays = {**{name: arrays[name] for name in ("y", "group", "weight") if name in arrays},
                  **own}
        words = column_words(form, width)
    stay = [words[place] for place in range(width) if place not in gone and (
        place in named["onehot"] | passed or form.columns and (
            form.columns[place].origin is not None or form.columns[place].is_category))]
    if stay:
        keys["keep"] = [*as_list(keys.get("keep")), *stay]
    if unusable:
        keys["ignore"] = [words[place] for place in unusable]
        tell(f"{[names[place] for place in unusable]}: left out, as an estimator needs numbers; "
             "convert them, or give it a pipeline that takes text")
    if "order" in chosen:
        keys["order"] = chosen["order"][0]
    arrays, form = with_texts(arrays, form, texts)
    dates = [place for place, kind in enumerate(form.columns) if kind.is_date]
    return with_open_types(arrays, form, {*gone, *dates}), form, form_without(form, gone, width)
