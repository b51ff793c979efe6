"""What any task's evaluation gives: tables of methods, and their figures for metrics.json."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from eatm.experiments.evaluation.origin import ORIGIN_FILE, Origin
from eatm.io.destinations import staging
from eatm.io.storage import write_json, write_text
from eatm.report.table import Table, as_markdown

TABLES_FILE = "tables.md"


@dataclass(frozen=True)
class Estimate:
    """A figure and its 95% interval, which need not be `shown`."""

    value: float
    low: float
    high: float
    shown: bool = True
    decimals: int = 1

    def __str__(self) -> str:
        value, low, high = (f"{one:.{self.decimals}f}" for one in (self.value, self.low, self.high))
        return value + self.shown * f" ({low}-{high})"


def method_key(method: str) -> str:
    """How metrics.json spells a method."""
    return "_".join(re.findall(r"\w+", method))


@dataclass(frozen=True)
class Scores(Table):
    """With a `name`, its numbers go into metrics.json as `name.method.key`, or `name.key` without a method.

    An estimate's interval goes there as `key_low` and `key_high`.
    """

    name: str | None = None
    documents: int | None = None  # that were tested

    def metrics(self) -> dict[str, float]:
        flat: dict[str, float] = {f"{self.name}.documents": self.documents} if self.documents else {}
        for row in self.rows if self.name else ():
            method = method_key(row.get("method", ""))
            for key, cell in row.items():
                name = ".".join(filter(None, (self.name, method, key)))
                if isinstance(cell, Estimate):
                    flat |= {name: cell.value, f"{name}_low": cell.low, f"{name}_high": cell.high}
                elif isinstance(cell, int | float):
                    flat[name] = cell
        return flat


@dataclass(frozen=True)
class Evaluation:
    """`legend` tells how to read the tables, and `loss` is the one figure that a sweep minimises."""

    tables: Sequence[Scores]
    legend: str
    loss: float | None
    origin: Origin | None = None

    def markdown(self) -> str:
        return as_markdown(self.tables, [self.legend])

    def metrics(self) -> dict[str, float]:
        """What metrics.json holds."""
        loss = {} if self.loss is None else {"loss": self.loss}
        return loss | {key: value for table in self.tables for key, value in table.metrics().items()}

    def save(self, folder: Path) -> None:
        from eatm.experiments.provenance import fingerprint

        with staging("evaluate", folder, seal=ORIGIN_FILE) as stage:
            write_json(stage / "metrics.json", self.metrics())
            write_text(stage / TABLES_FILE, self.markdown() + "\n")
            if self.origin:
                named = (row["method"] for table in self.tables for row in table.rows if "method" in row)
                vouched = fingerprint(stage / "metrics.json")
                replace(self.origin, methods=list(dict.fromkeys(named)), metrics=vouched).write(stage)


def corpus_listing(statistics: Mapping[str, Any]) -> Scores:
    """The paper's Table 3."""
    columns = {key: key for key in ("category", "documents", "sentences")}
    columns |= {f"{key}_sentences": key for key in ("min", "max", "mean")}
    return Scores("Corpus, with the sentences of a document (Table 3)", columns, [statistics], name="corpus")
