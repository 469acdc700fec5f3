"""The user's own functions of the stored predictions. Their values are imported into a second
result file, where the program analyses them as it does any metric that it cannot see row by row."""
from __future__ import annotations

import inspect
import math
import re
from pathlib import Path
from typing import Any, Callable, Mapping

import numpy as np

from ._predictions import PROBABILITY
from ._program import InputError, Record, call

CELL = ["source", "learner", "seed", "shuffle", "train_size"]
TAKEN = {*CELL, "status", "state", "reason", "error", "accuracy", "train_accuracy", "r2", "rmse",
         "train_r2", "objective", "weight_norm", "gap", "seconds"}
# With fewer rows of a class, or fewer mistakes, the spread of the seeds can hide a file's luck.
FEWEST_TELLING_ROWS = 50
Scoring = Mapping[str, Callable[..., float]]


def stored_name(name: str) -> str:
    """Under a name such as f1, it would be given the program's own range and direction."""
    return f"own_{name.lower()}"


def parameters_of(function: Any) -> dict[str, Any]:
    """Each with its default."""
    try:
        return {name: one.default for name, one in inspect.signature(function).parameters.items()}
    except ValueError:
        return {}


def wanted_columns(function: Any, has_class_probabilities: bool) -> str | None:
    """By its second parameter, a function asks for more than the classes. In scikit-learn, the
    `y_score` of many classes is their probabilities, and so is the `y_pred` of log_loss."""
    second = [*parameters_of(function), "", ""][1]
    if "prob" in second or (second == "y_score" and has_class_probabilities) \
            or "log_loss" in getattr(getattr(function, "func", function), "__name__", ""):
        return PROBABILITY
    return "score_" if "score" in second or "decision" in second else None


def check_scoring(scoring: Any, record: list[str], weighted: bool) -> None:
    if not isinstance(scoring, Mapping) or not all(map(callable, scoring.values())):
        raise InputError("scoring must be a dict from names to functions of labels and "
                         "predictions; for the program's own metrics, use record")
    for name, function in scoring.items():
        if not re.fullmatch(r"[A-Za-z]\w*", str(name), re.A) or name in {*TAKEN, *record} \
                or sum(stored_name(str(other)) == stored_name(name) for other in scoring) > 1:
            raise InputError(f"scoring has the name {name!r}; choose one of letters, digits and _ "
                             "that no other variable has")
        if [*parameters_of(function)][:2] == ["estimator", "X"]:
            raise InputError(f"{name!r} is a scorer, which needs an estimator; give a function of "
                             "labels and predictions, such as the one passed to make_scorer")
        if weighted and "sample_weight" not in parameters_of(function):
            raise InputError(f"the rows have weights, so {name!r} needs a parameter sample_weight")


def score_cell(function: Any, rows: Any, labels: Any, weighted: bool, perfect: bool) -> float:
    """With `perfect`, it scores the labels themselves."""
    prefix = None if labels is None else wanted_columns(
        function, len(labels) > 2 and rows[f"{PROBABILITY}{labels[0]}"].notna().all())
    truth = rows["label"].to_numpy()
    said = truth if perfect else rows["prediction"].to_numpy()
    if prefix:
        order = np.argsort(labels)  # as scikit-learn takes them, whichever is `positive`
        if perfect:
            said = (truth[:, None] == labels[order]).astype(float)
            said = said.clip(1e-12, 1 - 1e-12) if prefix == PROBABILITY else 2 * said - 1
        elif prefix == "score_" and len(labels) == 2:
            said = (rows[["score"]].to_numpy() * [-1, 1])[:, order]
        else:
            said = rows[[f"{prefix}{label}" for label in labels[order]]].to_numpy()
        if len(labels) == 2:
            said = said[:, int(parameters_of(function).get("pos_label") != labels[order[0]])]
        if np.isnan(said).any():
            return math.nan
    how = {"sample_weight": rows["weight"].to_numpy()} if weighted else {}
    return float(function(truth, said, **how))


def direction_of(values: Any, ideals: Any) -> str | None:
    """The better end is that of perfect predictions. None if the values lie on both sides."""
    gaps = (ideals - values)[np.isfinite(values) & ~np.isnan(ideals)]
    slack = 1e-9 * np.abs(values[np.isfinite(values)]).max(initial=0)
    return None if not len(gaps) else "higher" if (gaps >= -slack).all() else \
        "lower" if (gaps <= slack).all() else None


def why_no_interval(rows: Any, cells: Any, has_classes: bool) -> str | None:
    if (cells["fixed_test"] == "1").any():
        return "all seeds share their test rows"
    if (cells["source_stratify"] == "true").any():
        return "stratified splits hide the luck of the class counts"
    units = cells[["train_units", "test_units"]].astype(float).sum(axis=1).min()
    mistakes = (rows["label"] != rows["prediction"]).groupby(
        [rows[key] for key in ("source", "learner", "train_size")]).mean()
    rarest = min(mistakes.min(), rows["label"].value_counts(normalize=True).min())
    return f"a class, or a curve's mistakes, have under {FEWEST_TELLING_ROWS} rows" \
        if has_classes and rarest * units < FEWEST_TELLING_ROWS else None


class OwnScores:
    def __init__(self, scoring: Scoring, rows: Any, cells: Any, labels: Any, weighted: bool,
                 folder: Path) -> None:
        """`cells` is the table of `export`, as text."""
        import pandas
        rows = rows.reset_index(drop=True)
        values: dict[Any, list[float]] = {}
        ideal: dict[Any, list[float]] = {}
        for cell, own in rows.groupby(CELL):
            values[cell] = [score_cell(f, own, labels, weighted, False) for f in scoring.values()]
            if (cell[0], cell[2]) not in ideal:
                ideal[cell[0], cell[2]] = [score_cell(f, own, labels, weighted, True)
                                           for f in scoring.values()]
        self.table = pandas.DataFrame(list(values.values()), columns=list(scoring),
                                      index=pandas.MultiIndex.from_tuples(values, names=CELL))
        ideals = np.array([ideal[cell[0], cell[2]] for cell in values])
        self.better = {name: direction_of(self.table[name].to_numpy(), ideals[:, k])
                       for k, name in enumerate(scoring)}
        why = self.why_no_interval = why_no_interval(rows, cells, labels is not None)
        if why:  # on fixed test rows, the program withholds them
            cells = cells.assign(fixed_test="1")
        # The file's luck counts as test_units / train_units times the seeds' variance. With
        # nothing known of the metric, that is too little at the largest sizes, so it is doubled.
        cells = cells.assign(train_units=cells["train_units"].astype(float) / 2)
        # A column's header becomes its title, so it is the name itself unless that is taken.
        headers = {name: stored_name(name) if name.lower() in cells.columns.str.lower()
                   or name.startswith(("source_", "learner_")) else name for name in scoring}
        finite = self.table.where(np.isfinite(self.table)).rename(columns=headers)
        cells.astype(dict.fromkeys(CELL[2:], int)).join(finite, CELL).to_csv(
            folder / "scores.csv", index=False)
        self.path = folder / "scores.h5"
        call("import", [folder / "scores.csv"], {
            "output": self.path, "column": {stored_name(name): headers[name] for name in scoring},
            **{end: [headers[name] for name, better in self.better.items()
                     if (better or "higher") == end] for end in ("higher", "lower")}})

    def reword(self, record: Record) -> Record:
        return record if record["code"] != "unknown_test_luck" or not self.why_no_interval else {
            **record, "text": "Your own scores have no interval and no test, as "
            f"{self.why_no_interval}. Use a metric of record, or this_file=True for the luck of "
            "the seeds alone."}

    def route(self, command: str, options: dict[str, Any]) -> dict[str, Any] | None:
        """The options for the second file, if they ask for one of these."""
        asked = {key: options[key] for key in ("variable", "y")
                 if isinstance(options.get(key), str) and options[key] in self.better}
        for name in asked.values():
            if self.better[name] is None and command in ("compare", "dips", "fit", "rank"):
                raise InputError(f"perfect predictions give {name!r} neither its highest nor its "
                                 "lowest value, so it names no winner; see it with summary or plot")
        return {**options, **{key: stored_name(name) for key, name in asked.items()}} \
            if asked else None
