"""The program speaks of the files that the package wrote for it. The user knows X, its columns,
and the learners' names."""
from __future__ import annotations

import json
import re
from pathlib import Path
from typing import Any, Mapping

from ._columns import Form


def is_same(text: str, value: Any) -> bool:
    try:
        return float(text) == float(value)
    except (TypeError, ValueError):
        return text.strip("\"'").lower() == str(value).strip("\"'").lower()


def has_label(block: Mapping[str, Any], label: str) -> bool:
    """As far as one can tell from a label that leaves out defaults, and may be cut short."""
    kind, *words = label.split()
    keys = {**block, **{f"params.{key}": value for key, value in block.get("params", {}).items()}}
    settings = dict(word.split("=", 1) for word in words if "=" in word)
    return kind == block.get("kind") and all(
        isinstance(keys[key], (list, dict)) or is_same(text, keys[key])
        or (label.endswith(text) and key == "params.stored" and keys[key].startswith(text))
        for key, text in settings.items() if key in keys)


class Wording:
    def __init__(self, sweep: Path, form: Form = Form(), index: Any = None) -> None:
        self.form, self.index = form, index
        self.sweep = sweep.read_text(encoding="utf-8")
        self.learners = json.loads(self.sweep).get("learners", [])
        self.folder = re.escape(f"{sweep.parent}/")

    def __call__(self, text: str) -> str:
        return "".join(map(self.reword, text.splitlines(keepends=True)))

    def reword(self, line: str) -> str:
        line = re.sub(self.folder + r"sweep\.yaml:(\d+): ", self.learner_at, line)
        line = re.sub(self.folder, "", line)
        if re.search(r"data-\w+\.npz|\bX\[\d|^(warning: )?'.*' failed on", line):
            if not re.match("(warning: )?'python ", line):  # what follows is the estimator's own
                line = re.sub(r"\bX\[(\d+), (\d+)\]", self.cell, line)
                line = re.sub(r"\bfeature (\d+)", self.feature, line)
                line = re.sub(r"(column (?:'[^']*'|\d+))(, \1\b|, \1(?<='))+", r"\1", line)
                line = re.sub(r"'#\d+ ('.*?'|\".*?\"|[^']*)'", r"\1", line)  # see class_names
                line = line.replace(" with relabel", " in y")
            line = re.sub(r"'([^']*)' failed on '([^']*)'", self.failure, line)
        line = re.sub(r"(?<!=)\bdata-\w+\.npz: ", "", line)
        return re.sub(r"(?<!=)\bdata-\w+\.npz", "X", line)

    def learner_at(self, found: re.Match[str]) -> str:
        above = "\n".join(self.sweep.split("\n")[:int(found[1])])
        key, inside = re.split(r'(?m)^  "(\w+)":', '  "none":' + above)[-2:]
        place = len(re.findall(r"(?m)^    \{", inside)) - 1
        name = self.learners[place].get("name") if key == "learners" and place >= 0 else None
        return f"learner {name!r}: " if name else ""

    def cell(self, found: re.Match[str]) -> str:
        row, title = int(found[1]), self.form.title(int(found[2]))
        if title is None:
            return found[0]
        return f"{title} in row {row if self.index is None else self.index[row]}"

    def feature(self, found: re.Match[str]) -> str:
        return self.form.title(int(found[1]) - 1) or found[0]

    def failure(self, found: re.Match[str]) -> str:
        names = {block.get("name") for block in self.learners if has_label(block, found[1])}
        learner = (names.pop() if len(names) == 1 else None) or found[1]
        return f"'{learner}' failed on " + ("X" if re.search(r"data-\w+\.npz", found[2])
                                            else f"'{found[2]}'")
