"""The program holds rows of numbers. This turns the user's X into those, and turns the rows that
an estimator is given back into what the user passed: a DataFrame, text, images, missing values."""
from __future__ import annotations

import re
import sys
from dataclasses import dataclass, replace
from typing import Any, Sequence

import numpy as np

from ._program import InputError, tell

MOST_DENSE_LEVELS = 200  # with more one-hot columns than this, a dense copy is nearly all waste
MICROSECONDS_A_DAY = 86400e6


@dataclass(frozen=True)
class Column:
    """One of the user's columns, which starts at `first` in the rows of numbers."""

    first: int
    dtype: Any
    levels: Any = None  # text has one 0/1 column for each of these
    marks_missing: bool = False  # a number is followed by a column that is 1 where it is missing
    origin: int | None = None  # a time is held in days from this many microseconds
    coded: bool = True  # or else an estimator that takes no text goes without the column

    def restore(self, rows: Any, one_hot: bool) -> Any:
        import pandas
        if self.levels is not None:
            block = rows[:, self.first:self.first + len(self.levels)]
            if one_hot:
                return dense(block)
            codes = (block @ np.arange(1.0, len(self.levels) + 1)).astype(int) - 1
            return pandas.Series(pandas.Categorical.from_codes(codes, self.levels)).astype(
                self.dtype)
        block = dense(rows[:, self.first:self.first + 1 + self.marks_missing])
        values = np.where(block[:, 1] == 1, np.nan, block[:, 0]) if self.marks_missing else block
        if one_hot:
            return values.reshape(-1, 1)
        if self.origin is not None:
            return times_of(values.ravel(), self.origin, self.dtype)
        return pandas.Series(values.ravel()).astype(self.dtype)


@dataclass(frozen=True)
class Form:
    """What the user's X was like. The default leaves rows as they are."""

    names: Any = None  # the columns of a DataFrame
    row_shape: tuple[int, ...] | None = None  # of an array
    dtype: Any = None  # of an array
    columns: tuple[Column, ...] = ()  # empty if every column is one finite number

    @property
    def has_text(self) -> bool:
        return any(column.levels is not None for column in self.columns)

    @property
    def has_times(self) -> bool:
        return any(column.origin is not None for column in self.columns)

    @property
    def is_numbers(self) -> bool:
        """Do the rows of numbers say all that X does, apart from names and types?"""
        return (not self.has_text and not self.has_times
                and not any(column.marks_missing for column in self.columns)
                and (self.row_shape is None or len(self.row_shape) == 1))

    def title(self, feature: int) -> str | None:
        """What the user calls a column of the rows of numbers, if not by that number."""
        place = sum(column.first <= feature for column in self.columns) - 1 \
            if self.columns else feature
        if self.names is not None and 0 <= place < len(self.names):
            return f"column {self.names.tolist()[place]!r}"
        return f"column {place}" if self.columns else None

    def without_coding(self, places: Sequence[int]) -> Form:
        return replace(self, columns=tuple(replace(column, coded=place not in places)
                                           for place, column in enumerate(self.columns)))

    def rescaled(self) -> Form:
        """The form of rows whose values the program has changed."""
        if self.has_text or any(column.marks_missing for column in self.columns):
            return Form()
        return Form(self.names, self.row_shape,
                    self.dtype if self.dtype is not None and self.dtype.kind == "f" else None)

    def restore(self, rows: Any) -> Any:
        if self.columns or self.names is not None:
            import pandas
            rows = pandas.DataFrame(
                {k: column.restore(rows, False) for k, column in enumerate(self.columns)} or rows)
        if self.names is not None:
            rows.columns = self.names
        if self.row_shape is not None:
            rows = np.asarray(rows, self.dtype).reshape(-1, *self.row_shape)
        return rows

    def one_hot(self, rows: Any) -> Any:
        """Numbers only, for an estimator that takes no text."""
        if all(column.coded and not column.marks_missing for column in self.columns):
            return rows
        blocks = [column.restore(rows, True) for column in self.columns if column.coded]
        if not blocks:
            raise TypeError("X holds only ids or free text, and the estimator takes no text")
        return np.hstack(blocks)


def is_frame(X: Any) -> bool:
    return "pandas" in sys.modules and isinstance(X, sys.modules["pandas"].DataFrame)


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


def times_of(days: Any, origin: int, dtype: Any) -> Any:
    import pandas
    ticks = np.rint(np.nan_to_num(days) * MICROSECONDS_A_DAY).astype(np.int64) + origin
    series = pandas.Series(ticks.astype(f"{dtype.kind}8[us]")).mask(np.isnan(days))
    if getattr(dtype, "tz", None):
        series = series.dt.tz_localize("UTC").dt.tz_convert(dtype.tz)
    return series.astype(dtype)


def is_sparse(X: Any) -> bool:
    return "scipy.sparse" in sys.modules and bool(sys.modules["scipy.sparse"].issparse(X))


def dense(rows: Any) -> Any:
    return rows.toarray() if is_sparse(rows) else rows


def encode_column(series: Any, first: int, missing: str) -> tuple[Any, Column]:
    import pandas
    import scipy.sparse
    absent = series.isna().to_numpy()
    if not is_text(series):
        values, origin = days_of(series) if is_time(series) else (
            series.to_numpy(np.float64, na_value=np.nan), None)
        values = values.reshape(-1, 1)
        if absent.any() and missing == "keep":
            return (np.column_stack([np.where(absent, 0, values[:, 0]), absent]),
                    Column(first, series.dtype, marks_missing=True, origin=origin))
        # An imputed median need not be whole.
        dtype = np.dtype(float) if absent.any() and origin is None else series.dtype
        return values, Column(first, dtype, origin=origin)
    try:
        text = pandas.Categorical(series)
    except TypeError as error:
        raise InputError(f"column {series.name!r} of X holds neither numbers nor text: {error}")
    # A missing text is in none of the columns, unless the program is to notice it.
    values = np.where(absent, np.nan if missing in ("drop", "error") else 0, 1.0)
    block = scipy.sparse.csr_matrix(
        (values, np.maximum(text.codes, 0), np.arange(len(series) + 1)),
        (len(series), max(len(text.categories), 1)))
    return block, Column(first, series.dtype, text.categories)


def encode_frame(frame: Any, missing: str) -> tuple[Any, tuple[Column, ...]]:
    import scipy.sparse
    if all(dtype == np.float64 for dtype in frame.dtypes) and not frame.isna().to_numpy().any():
        return frame.to_numpy(), ()
    blocks, columns, width = [], [], 0
    for _, series in frame.infer_objects().items():
        block, column = encode_column(series, width, missing)
        blocks.append(block)
        columns.append(column)
        width += block.shape[1]
    if sum(block.shape[1] for block in blocks if is_sparse(block)) > MOST_DENSE_LEVELS:
        return scipy.sparse.hstack(list(map(scipy.sparse.csr_matrix, blocks)), "csr"), (*columns,)
    return np.hstack(list(map(dense, blocks))), (*columns,)


def encode(X: Any, missing: str) -> tuple[Any, Form]:
    """A matrix of doubles, dense or CSR, and the way back. With `missing` as "keep", estimators get
    missing values as they are; anything else leaves them to the program's key of that name."""
    if is_sparse(X):
        rows = X.tocsr().astype(np.float64)
        rows.sum_duplicates()
        return rows, Form()
    if is_frame(X):
        if X.size == 0:
            raise InputError(f"X has the shape {X.shape}, but needs rows and columns")
        rows, columns = encode_frame(X, missing)
        return rows, Form(names=X.columns, columns=columns)
    array = np.asarray(X)
    if array.dtype.kind in "US":
        array = np.asarray(X, object)  # or the numbers beside a text would become text too
    is_numbers = array.dtype.kind in "biuf"
    if array.size == 0 or array.ndim < (2 if is_numbers else 1):
        raise InputError(f"X has the shape {array.shape}, but needs rows and columns; for a single "
                         "feature use X.reshape(-1, 1)")
    flat = array.reshape(len(array), -1)
    if is_numbers and not (missing == "keep" and np.isnan(flat).any()):
        return flat.astype(np.float64, copy=False), Form(None, array.shape[1:], array.dtype)
    import pandas
    rows, columns = encode_frame(pandas.DataFrame(flat), missing)
    return rows, Form(None, array.shape[1:], array.dtype, columns)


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


def number_values(values: Any, name: str, count: int) -> tuple[Any, Any]:
    """The distinct values in order, and each row's number among them."""
    index = index_of(values)
    values = np.asarray(values)
    if values.shape not in ((count,), (count, 1)):
        raise InputError(f"{name} has the shape {values.shape}, but X has {count} rows; give one "
                         "value a row")
    if values.dtype.kind in "biuU":  # none can be missing, which saves importing pandas
        distinct, numbers = np.unique(values.reshape(count), return_inverse=True)
    else:
        import pandas
        numbers, distinct = pandas.factorize(values.reshape(count), sort=True)
    if (numbers < 0).any():
        row = np.argmin(numbers)
        raise InputError(f"{name} has no value in row {row if index is None else index[row]}; "
                         "leave such rows out")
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
    if labels.dtype.kind == "f" and len(labels) > 2 and (labels != np.floor(labels)).any():
        raise InputError("y holds measurements, but must hold classes; cut it into classes first")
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
