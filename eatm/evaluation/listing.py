"""A table of plain values, for the tasks whose figures have no intervals."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from eatm.report.wording import printable

_MARKUP = re.compile(r"[\\`*\[|]|\b_|_\b|<(?=[^\d\s])")


def markdown_table(title: str, lines: Sequence[Sequence[str]]) -> str:
    """The first of `lines` holds the headings."""
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    ruled = [lines[0], ["-" * width for width in widths], *lines[1:]]
    return "\n".join(
        [f"## {title}", "", *(f"| {' | '.join(map(str.ljust, one, widths))} |" for one in ruled)]
    )


@dataclass(frozen=True)
class Listing:
    """`columns` maps each key of the `rows` to its heading. A row may lack a key, or have None for it.

    With a `name`, the numbers go into metrics.json as `name.method.key`, or `name.key` without a method.
    """

    title: str
    columns: Mapping[str, str]
    rows: Sequence[Mapping[str, Any]]
    name: str | None = None

    def metrics(self) -> dict[str, float]:
        if self.name is None:
            return {}
        return {
            ".".join(filter(None, (self.name, re.sub(r"\W+", "_", row.get("method", "")), key))): value
            for row in self.rows
            for key, value in row.items()
            if isinstance(value, int | float)
        }

    def markdown(self) -> str:
        keys = [key for key in self.columns if any(row.get(key) is not None for row in self.rows)]
        cells = [[_cell(row.get(key)) for key in keys] for row in self.rows]
        return markdown_table(self.title, [[self.columns[key] for key in keys], *cells])


def _cell(value: object) -> str:
    if value is None:
        return "-"
    if isinstance(value, float):
        return f"{value:.3f}"
    return printable(_MARKUP.sub(r"\\\g<0>", " ".join(str(value).split())))


def corpus_listing(statistics: Mapping[str, Any]) -> Listing:
    """The paper's Table 3."""
    columns = {key: key for key in ("category", "documents", "sentences")}
    columns |= {f"{key}_sentences": key for key in ("min", "max", "mean")}
    return Listing("Corpus, with the sentences of a document (Table 3)", columns, [statistics], "corpus")
