"""The stored predictions as a table, in the user's own terms."""
from __future__ import annotations

import tempfile
from pathlib import Path
from typing import Any, Mapping, NamedTuple, Sequence
from unicodedata import normalize

from ._program import as_line, call, tell

PROBABILITY = "probability_"


class Origin(NamedTuple):
    """What a result file cannot say of the user's data."""

    labels: Any = None  # of each class
    names: Sequence[str] = ()  # that the program was given for them
    index: Any = None  # of the rows that are tested on

    def labels_of(self, names: Sequence[str]) -> Any:
        """The program has an order of its own, and lacks a class whose rows were all left out."""
        place = {normalize("NFC", name): k for k, name in enumerate(self.names)}
        return self.labels[[place[normalize("NFC", name)] for name in names]]


def read_predictions(path: Path, origin: Origin, options: Mapping[str, Any]) -> tuple[Any, Any]:
    """The table, and the user's labels in the order of its columns, or None."""
    import pandas
    with tempfile.TemporaryFile() as file:  # the text is far larger than the table
        records = call("export", [path], dict(options, predictions=True, verbatim=True), file)[1]
        file.seek(0)
        names = [name[len(PROBABILITY):] for name in pandas.read_csv(file, nrows=0)
                 if name.startswith(PROBABILITY)]
        texts = ["source", "learner", "learner_name"] + ["label", "prediction"] * bool(names)
        file.seek(0)
        table = pandas.read_csv(file, dtype=dict.fromkeys(texts, str), keep_default_na=False,
                                na_values=[""], float_precision="round_trip")
    table.attrs["notes"] = list(map(as_line, records))
    for note in table.attrs["notes"]:
        tell(note)
    labels = origin.labels_of(names) if origin.labels is not None and names else None
    if labels is not None:
        for column in "label", "prediction":
            places = pandas.Index(names).get_indexer(table[column])
            table[column] = pandas.Series(labels).infer_objects().array[places]
        table.rename(inplace=True, columns={
            f"{prefix}{name}": f"{prefix}{label}" for prefix in (PROBABILITY, "score_")
            for name, label in zip(names, labels)})
    if origin.index is not None:
        table.index = origin.index[table["row"].to_numpy(int) - 1]
    return table, labels
