"""A result file, with the program's analysis commands as its methods."""
from __future__ import annotations

import io
import json
import shutil
import tempfile
import weakref
from pathlib import Path
from typing import TYPE_CHECKING, Any, overload

from ._axes import draw
from ._predictions import Origin, read_predictions
from ._program import InputError, PathLike, as_line, call, tell
from ._scoring import CELL, OwnScores, Scoring

if TYPE_CHECKING:
    import pandas
    import xarray

# Columns that stay text even if a name looks like a number.
TEXT_COLUMNS = ("source", "source_name", "learner", "learner_name", "a", "a_name", "b", "b_name",
                "winner", "title", "line", "x_name", "y_name", "x_label", "y_label")
OF_WHOLE_FIGURE = ("output", "title", "caption", "width", "height", "font_size", "columns")
FINISHED = [1, 2]


def read_table(text: str) -> pandas.DataFrame:
    import pandas
    if not text.strip():
        return pandas.DataFrame()
    return pandas.read_csv(io.StringIO(text), dtype=dict.fromkeys(TEXT_COLUMNS, str),
                           keep_default_na=False, na_values=["", "nan"], low_memory=False,
                           float_precision="round_trip")


class Figure:
    """A plot, which a notebook shows where it is the value of a cell."""

    def __init__(self, results: Results, options: dict[str, Any]) -> None:
        self._results, self._options = results, options
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "figure.svg")
            results._answer("plot", output=path, **options)
            self.svg = path.read_text(encoding="utf-8")

    def save(self, path: PathLike) -> None:
        """Writes an .svg, .png or .pdf file."""
        file, options = self._results._route("plot", self._options)
        call("plot", [file], {"output": path, **options})

    def _repr_svg_(self) -> str:
        return self.svg


class Results:
    """The cells of a sweep, finished or not.

    A method takes the options of the command of its name as keywords: `by_size=True` for
    --by-size, `where=["size<=400", "seed<5"]` or `where={"size": 400}` for --where. A table has
    the columns of the command's CSV. The program's notes go to standard error, and into the
    table's `attrs["notes"]`.
    """

    def __init__(self, path: PathLike) -> None:
        self.path = Path(path).absolute()
        self._dataset: xarray.Dataset | None = None
        self._origin = Origin()
        self._own: OwnScores | None = None

    def __repr__(self) -> str:
        return f"lcsweep.open({str(self.path)!r})"

    def __str__(self) -> str:
        output, notes = call("summary", [self.path], {})
        return (output + "\n".join(map(as_line, notes))).rstrip()

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))

    def _score(self, scoring: Scoring, weighted: bool) -> None:
        import pandas
        cells = call("export", [self.path], {"verbatim": True})[0]
        folder = Path(tempfile.mkdtemp(prefix="lcsweep-"))
        weakref.finalize(self, shutil.rmtree, folder, True)
        rows, labels = read_predictions(self.path, self._origin, {})
        self._own = OwnScores(scoring, rows,
                              pandas.read_csv(io.StringIO(cells), dtype=str, keep_default_na=False),
                              labels, weighted, folder)

    def _route(self, command: str, options: dict[str, Any]) -> tuple[Path, dict[str, Any]]:
        """The file that holds the variable asked for, and the options to ask it with."""
        own = self._own.route(command, options) if self._own else None
        return (self._own.path, own) if self._own and own else (self.path, options)

    def _answer(self, command: str, /, *operands: str, **options: Any) -> tuple[str, list[str]]:
        file, options = self._route(command, options)
        output, records = call(command, [file, *operands], options)
        if self._own and file != self.path:
            records = list(map(self._own.reword, records))
        notes = list(map(as_line, records))
        for note in notes:
            tell(note)
        return output, notes

    def _table(self, command: str, /, *operands: str, **options: Any) -> pandas.DataFrame:
        output, notes = self._answer(command, *operands, csv=True, verbatim=True, **options)
        table = read_table(output)
        table.attrs["notes"] = notes
        return table

    @property
    def findings(self) -> pandas.DataFrame:
        """What was resolved and found in the data: a row for each record, with its `text`."""
        import pandas
        stored = self.dataset.get("findings")
        return pandas.DataFrame(
            [{"source": str(source), **record} for source, records in
             ([] if stored is None else zip(stored.source.values, stored.values))
             for record in json.loads(records or "[]")],
            columns=["source", "level", "code", "column", "key", "value", "text"])

    def summary(self, *, by_size: bool = False, **options: Any) -> pandas.DataFrame:
        """A row for each curve or, with `by_size`, each value with its interval."""
        return self._table("summary", by_size=by_size, **options)

    def dips(self, **options: Any) -> pandas.DataFrame:
        """Where more data makes a learner worse, and whether that is more than noise."""
        return self._table("dips", **options)

    def compare(self, a: str, b: str, **options: Any) -> pandas.DataFrame:
        """The difference a - b at each size, with a paired test. Give names or labels."""
        return self._table("compare", a, b, **options)

    def rank(self, **options: Any) -> pandas.DataFrame:
        """Each learner's mean rank over the sources at each size, with Friedman's test."""
        return self._table("rank", **options)

    def fit(self, at: int | None = None, **options: Any) -> pandas.DataFrame:
        """What each curve is expected to reach at the size `at`."""
        return self._table("fit", at=at, **options)

    def export(self, **options: Any) -> pandas.DataFrame:
        """A row for each cell."""
        own = self._own.table if self._own else None
        if own is None or "variable" not in options:
            table = self._table("export", **options)
            return table if own is None else table.join(own, CELL)
        names = [options["variable"]] if isinstance(options["variable"], str) \
            else options["variable"]
        options["variable"] = [name for name in names if name not in own] or "seconds"
        return self._table("export", **options).join(own[own.columns.intersection(names)], CELL)

    def predictions(self, **options: Any) -> pandas.DataFrame:
        """A row for each cell and test row, if `record` had "predictions". From `learning_curve`,
        it has the labels of y, and the index of X or of the test set."""
        return read_predictions(self.path, self._origin, options)[0]

    def status(self) -> pandas.DataFrame:
        """One row that counts the finished, failed and pending cells."""
        return self._table("status")

    @overload
    def plot(self, output: PathLike | None = None, *, ax: None = None, **options: Any) -> Figure:
        ...

    @overload
    def plot(self, *, ax: Any, **options: Any) -> Any:
        ...

    def plot(self, output: PathLike | None = None, *, ax: Any = None, **options: Any) -> Any:
        """Draws the curves, and saves them too if `output` is given. With `ax`, which is a
        matplotlib Axes or one for each panel, it draws there and returns that."""
        if ax is not None:
            unused = [name for name, value in {**options, "output": output}.items()
                      if name in OF_WHOLE_FIGURE and value is not None]
            if unused:
                raise InputError(f"with ax, leave {unused[0]} to matplotlib")
            draw(self._table("plot", **options), ax)
            return ax
        figure = Figure(self, options)
        if output is not None:
            figure.save(output)
        return figure

    def report(self, output: PathLike, **options: Any) -> Path:
        """Writes one HTML page with the plots and findings."""
        self._answer("report", output=output, **options)
        return Path(output)

    def save(self, path: PathLike) -> Results:
        """Copies the file, which is how to keep the results of a run without `output`."""
        with self.path.open("rb") as source, Path(path).open("xb") as copy:
            shutil.copyfileobj(source, copy)
        return Results(path)

    @property
    def dataset(self) -> xarray.Dataset:
        """The whole file as it was at the first use, with NaN in the unfinished cells."""
        if self._dataset is None:
            import xarray
            dataset = xarray.load_dataset(self.path, decode_timedelta=False)
            finished = dataset.status.isin(FINISHED)
            for name, variable in list(dataset.data_vars.items()):
                if variable.dtype.kind == "f" and set(finished.dims) <= set(variable.dims):
                    dataset[name] = variable.where(finished)
            for name, values in self._own.table.items() if self._own else ():
                dataset[name] = values.to_xarray().reindex_like(finished)
            self._dataset = dataset
        return self._dataset


def open(path: PathLike) -> Results:
    """Opens a result file. Nothing in it is ever run."""
    call("status", [path], {})
    return Results(path)
