"""Turns the user's X into the arrays of a typed .npz, and gives the table that an estimator is
handed what such a file cannot say: the user's own dtypes, values and shape."""
from __future__ import annotations

import re
import sys
import unicodedata
from dataclasses import dataclass
from numbers import Number
from typing import Any, Collection

import numpy as np

from ._program import InputError, tell
from ._worker.tables import with_levels

MICROSECONDS_A_DAY = 86400e6
IDLE_ZEROS = re.compile(r"[-+\d]+[.,]0*")  # which the program drops from the name of a category


@dataclass(frozen=True)
class Column:
    """One of the user's columns. These fields enter the digests in stored results."""

    first: int  # its place
    dtype: Any
    levels: Any = None  # the user's value for each word of the .npz, or for each code of free text
    marks_missing: bool = False  # only in a pickle of the release 91afaf1, which is then refused
    origin: int | None = None  # a time is held in days from this many microseconds
    coded: bool = True  # false for free text, which only estimators that take text are given

    @property
    def is_category(self) -> bool:
        return self.levels is not None and self.coded

    @property
    def is_date(self) -> bool:
        return self.origin is not None and self.dtype.kind == "M"

    @property
    def passes_for_numbers(self) -> bool:
        """Is it a category, such as a postcode, that scikit-learn would convert without a word?"""
        return self.is_category and self.dtype.kind == "O" and all(
            re.fullmatch(r"-?\d+(\.\d+)?", str(value)) for value in self.levels.values())

    def restore(self, series: Any) -> Any:
        if self.origin is not None:
            return times_of(series, self.origin, self.dtype)
        if self.levels is None:
            return series.astype(self.dtype)
        if self.dtype.kind in "biufmM":  # values that `onehot` named
            return series.cat.rename_categories(self.levels.__getitem__)
        return series.astype(object).map(self.levels.__getitem__, "ignore").astype(self.dtype)


@dataclass(frozen=True)
class Form:
    """What the user's X was like. The default leaves rows as they are."""

    names: Any = None  # the columns of a DataFrame
    row_shape: tuple[int, ...] | None = None  # of an array
    dtype: Any = None  # of an array
    columns: tuple[Column, ...] = ()  # empty if they all hold doubles

    @property
    def expands(self) -> bool:
        """Does the program make several features of some column?"""
        return any(column.levels is not None or column.is_date for column in self.columns)

    @property
    def is_numbers(self) -> bool:
        """Do rows of numbers say all that X does, apart from names and types?"""
        return all(column.levels is None and column.origin is None for column in self.columns) \
            and (self.row_shape is None or len(self.row_shape) == 1)

    def rescaled(self) -> Form:
        """The form of rows whose values the program has changed."""
        return Form() if self.expands else Form(
            self.names, self.row_shape,
            self.dtype if self.dtype is not None and self.dtype.kind == "f" else None)

    def places(self, rows: Any) -> list[int]:
        """Those of the columns that a learner's own `ignore` has left."""
        if self.names is None or rows.shape[1] == len(self.names):
            return list(range(rows.shape[1]))
        place_of = {word: place for place, word in enumerate(distinct_words(self.names))}
        return [place_of[word] for word in rows.columns]

    def restore(self, rows: Any, known: dict[int, Any]) -> Any:
        """`known` notes the levels of each category in the first rows, which are trained on."""
        if self.names is None and not self.columns:
            return rows if self.row_shape is None else self.as_array(rows)
        import pandas
        table, places = pandas.DataFrame(rows), self.places(rows)
        parts = [self.column(table.iloc[:, k], place, known) for k, place in enumerate(places)
                 if self.columns]
        if parts:
            table = pandas.concat(parts, axis=1)
        elif self.names is not None:
            table.columns = self.names[places]
        return table if self.row_shape is None else self.as_array(table)

    def column(self, series: Any, place: int, known: dict[int, Any]) -> Any:
        import pandas
        kind, name = self.columns[place], place if self.names is None else self.names[place]
        is_coded = kind.levels is not None and kind.dtype.kind in "biufmM"
        series = kind.restore(series).rename(name)
        if is_coded or kind.dtype.name == "category" and not kind.dtype.ordered:
            trained = known.setdefault(place, series.cat.remove_unused_categories().cat.categories)
            series = pandas.Series(with_levels(series.astype(object), trained), name=name)
        return pandas.get_dummies(series.cat.set_categories(trained), str(name), "=",
                                  dtype=float) if is_coded else series

    def as_array(self, rows: Any) -> Any:
        return np.asarray(rows, self.dtype).reshape(-1, *self.row_shape or ())

    def as_numbers(self, table: Any, known: dict[int, Any]) -> Any:
        """For an estimator that takes no text and no times."""
        import pandas
        blocks = []
        for place, (_, series) in zip(self.places(table), pandas.DataFrame(table).items()):
            if self.columns[place].is_category:
                series = pandas.get_dummies(series.cat.set_categories(
                    known.setdefault(place, series.cat.categories)))
            elif is_time(series):
                series = (series - pandas.Timestamp(self.columns[place].origin, unit="us")) \
                    / pandas.Timedelta(days=1)
            if self.columns[place].coded:
                blocks.append(series.to_numpy(np.float64))
        if not blocks:
            raise TypeError("X holds only ids or free text, and the estimator takes no text")
        return np.column_stack(blocks)


def is_frame(X: Any) -> bool:
    return "pandas" in sys.modules and isinstance(X, sys.modules["pandas"].DataFrame)


def is_sparse(X: Any) -> bool:
    return "scipy.sparse" in sys.modules and bool(sys.modules["scipy.sparse"].issparse(X))


def is_time(series: Any) -> bool:
    return series.dtype.kind in "mM"


def is_text(series: Any) -> bool:
    return series.dtype.kind not in "biufmM"


def days_of(series: Any) -> tuple[Any, int]:
    """Dates count from the earliest, which keeps the numbers small and their microseconds exact."""
    kind, absent = series.dtype.kind, series.isna().to_numpy()
    if getattr(series.dtype, "tz", None):
        series = series.dt.tz_convert(None)
    ticks = series.to_numpy().astype(f"{kind}8[us]").astype(np.int64)
    origin = int(ticks[~absent].min()) if kind == "M" and not absent.all() else 0
    return np.where(absent, np.nan, (ticks - origin) / MICROSECONDS_A_DAY), origin


def times_of(series: Any, origin: int, dtype: Any) -> Any:
    import pandas
    if not is_time(series):
        days = series.to_numpy()
        ticks = np.rint(np.nan_to_num(days) * MICROSECONDS_A_DAY).astype(np.int64) + origin
        series = pandas.Series(ticks.astype(f"{dtype.kind}8[us]")).mask(np.isnan(days))
    if getattr(dtype, "tz", None):
        series = series.dt.tz_localize("UTC").dt.tz_convert(dtype.tz)
    return series.astype(dtype)


def distinct_words(values: Any) -> list[str]:
    """A word for each value that survives the file, and is the value itself where it can be."""
    words: dict[str, None] = {}
    for place, word in enumerate(map(str, values)):
        while word in words or not word or word != word.strip() or not word.isprintable() \
                or len(word) > 80 or word != unicodedata.normalize("NFC", word) \
                or IDLE_ZEROS.fullmatch(word):
            word = f"{ascii(word[:30])[:60]} #{place}"
        words[word] = None
    return list(words)


def level_words(values: Any) -> list[str]:
    """The same, but prose keeps its words, which the program may count."""
    words: dict[str, None] = {}
    for value, word in zip(values, distinct_words(values)):
        if word != value and isinstance(value, str) and len(value.split()) > 1:
            word = re.sub(r"[\s\0-\x1f\x7f]+", " ", unicodedata.normalize("NFC", value)).strip()
        while word in words:
            word += "."
        words[word] = None
    return list(words)


def type_column(place: int, series: Any, as_levels: str | None,
                missing: str | None) -> tuple[Any, Column]:
    import pandas
    if as_levels:
        try:
            coded = pandas.Categorical(series)
        except TypeError as error:
            raise InputError(f"column {series.name!r} of X holds neither numbers nor text: {error}")
        codes = np.where(coded.codes < 0, np.nan, coded.codes)
        if as_levels == "category":
            return codes, Column(place, series.dtype,
                                 dict(zip(level_words(coded.categories), coded.categories)))
        # The program has no use for free text, so only codes travel, and none may be imputed.
        return codes if missing in ("drop", "error") else coded.codes, Column(
            place, series.dtype, {-1: np.nan, **dict(enumerate(coded.categories))}, coded=False)
    if is_time(series):
        days, origin = days_of(series)
        return days, Column(place, series.dtype, origin=origin)
    # An imputed median need not be whole.
    dtype = np.dtype(float) if series.hasnans and missing else series.dtype
    return series.to_numpy(np.float64, na_value=np.nan), Column(place, dtype)


def type_table(table: Any, onehot: Collection[Any], free_text: Collection[Any],
               missing: str | None) -> tuple[dict[str, Any], tuple[Column, ...]]:
    if all(dtype == np.float64 for dtype in table.dtypes) and not onehot \
            and not table.isna().to_numpy().any():
        return {"X": table.to_numpy()}, ()
    values, kinds = zip(*(
        type_column(place, series, "text" if name in free_text else "category"
                    if is_text(series) or name in onehot else None, missing)
        for place, (name, series) in enumerate(table.infer_objects().items())))
    arrays = {f"levels_{j}": np.array(list(kind.levels), str) for j, kind in enumerate(kinds)
              if kind.is_category}
    if arrays:
        arrays["types"] = np.array(["category" if kind.is_category else "number" for kind in kinds])
    return {"X": np.column_stack(values).astype(float), **arrays}, kinds


def as_arrays(X: Any, onehot: Collection[Any] = (), free_text: Collection[Any] = (),
              missing: str | None = None,
              codes: Collection[Any] = ()) -> tuple[dict[str, Any], Form]:
    """All of the .npz that describes X but for the names of its columns, and the way back. The
    numbers of the columns `codes` become categories."""
    categories = dict.fromkeys(codes, "category")
    if is_sparse(X):
        rows = X.tocsr().astype(np.float64)
        rows.sum_duplicates()
        return {"data": rows.data, "indices": rows.indices, "indptr": rows.indptr,
                "shape": np.array(rows.shape), "format": np.array(b"csr")}, Form()
    if is_frame(X):
        if X.size == 0:
            raise InputError(f"X has the shape {X.shape}, but needs rows and columns")
        arrays, kinds = type_table(X.astype(categories) if codes else X, onehot, free_text, missing)
        return arrays, Form(names=X.columns, columns=kinds)
    array = np.asarray(X)
    if array.dtype.kind in "US":
        array = np.asarray(X, object)  # or the numbers beside a text would become text too
    is_numbers = array.dtype.kind in "biuf"
    if array.size == 0 or array.ndim < (2 if is_numbers else 1):
        raise InputError(f"X has the shape {array.shape}, but needs rows and columns; for a single "
                         "feature use X.reshape(-1, 1)")
    flat = array.reshape(len(array), -1)
    if is_numbers and not codes:
        return {"X": flat.astype(np.float64, copy=False)}, Form(None, array.shape[1:], array.dtype)
    import pandas
    arrays, kinds = type_table(pandas.DataFrame(flat).astype(categories), (), free_text, missing)
    return arrays, Form(None, array.shape[1:], array.dtype, kinds)


def index_of(values: Any) -> Any:
    """The names of the rows of a Series or a DataFrame, or else None."""
    return values.index if hasattr(values, "iloc") else None


def warn_of_spellings(distinct: Any, name: str) -> None:
    first: dict[str, Any] = {}
    pairs = [(earlier, value) for value in distinct.tolist()
             if (earlier := first.setdefault(str(value).strip().casefold(), value)) is not value]
    if pairs:
        tell(f"warning: {pairs[0][0]!r} and {pairs[0][1]!r} in {name} are two "
             + ("classes" if name == "y" else "groups, so one may be trained on and the other "
                "tested") + f"; spell them alike if they are one (such pairs: {len(pairs)})")


def one_a_row(values: Any, name: str, count: int) -> Any:
    index = index_of(values)
    values = np.asarray(values)
    if values.shape not in ((count,), (count, 1)):
        raise InputError(f"{name} has the shape {values.shape}, but X has {count} rows; give one "
                         "value a row")
    if values.dtype.kind not in "biuU":  # of which none can be missing
        import pandas
        for row in np.flatnonzero(pandas.isna(values))[:1]:
            raise InputError(f"{name} has no value in row {row if index is None else index[row]}; "
                             "leave such rows out")
    return values.reshape(count)


def as_targets(y: Any) -> Any:
    """Doubles if they are all numbers, of whatever type, or else None."""
    if y.dtype.kind in "biuf" or y.dtype.kind == "O" and all(isinstance(v, Number) for v in y):
        return y.astype(np.float64)
    return None


def number_values(values: Any, name: str, count: int) -> tuple[Any, Any]:
    """The distinct values in order, and each row's number among them."""
    values = one_a_row(values, name, count)
    if values.dtype.kind in "biuU":  # which saves importing pandas
        distinct, numbers = np.unique(values, return_inverse=True)
    else:
        import pandas
        numbers, distinct = pandas.factorize(values, sort=True)
    distinct = np.asarray(distinct)
    if distinct.dtype.kind in "OUS":  # a number has one spelling
        warn_of_spellings(distinct, name)
    return distinct, numbers.astype(np.int64)


def class_names(labels: list[Any]) -> list[str]:
    """Names that the program keeps apart and in this order. It sorts numbers by value, and other
    labels without regard to case; two classes are told apart by `positive` instead."""
    names = list(map(str, labels))
    order: list[Any] = []
    if all(re.fullmatch(r"-?\d{1,15}(\.\d+)?", name, re.A) for name in names):
        order = list(map(float, names))
    elif all(re.fullmatch(r"(?!inf$|infinity$|nan$)[^\W\d]([\w .+/()-]*[\w+)-])?", name, re.I)
             for name in names):
        order = [name.encode().lower() for name in names]
    if len({*order}) == len(names) and (len(names) == 2 or order == sorted(order)):
        return names
    return [f"#{k:0{len(str(len(names) - 1))}} {ascii(label)[:80]}"
            for k, label in enumerate(labels)]


def number_classes(y: Any, count: int, positive: Any) -> tuple[Any, Any, list[str]]:
    """The label of each class, each row's class, and the classes' names for the program. The
    positive one of two is class 1."""
    labels, classes = number_values(y, "y", count)
    if len(labels) < 2:
        raise InputError(f"every label in y is {labels.tolist()[0]!r}, but there must be two "
                         "classes or more")
    if positive is None:
        return labels, classes, class_names(labels.tolist())
    if positive not in labels.tolist():
        raise InputError(f"positive is {positive!r}, but y has only {labels.tolist()[:20]}")
    chosen = labels.tolist().index(positive)
    classes = (classes == chosen).astype(np.int64)
    if len(labels) == 2:
        labels = labels[[1 - chosen, chosen]]
        return labels, classes, class_names(labels.tolist())
    name = str(labels[chosen])
    name = name if name[:1].isalpha() else f"label {name}"
    return np.arange(2), classes, class_names([f"not {name}", name])
