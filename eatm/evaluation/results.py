"""What any task's evaluation gives: tables of methods and their figures."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from eatm.evaluation.listing import Listing, markdown_table
from eatm.evaluation.resampling import Estimate
from eatm.storage import staging, write_json, write_text


@dataclass(frozen=True)
class Row:
    method: str
    figures: Mapping[str, Estimate]


@dataclass(frozen=True)
class Table:
    """`columns` maps each figure's key to its heading. Those `with_intervals` show theirs in print."""

    name: str
    documents: int
    columns: Mapping[str, str]
    with_intervals: Collection[str]
    rows: Sequence[Row]

    def metrics(self) -> dict[str, float]:
        """Flat keys such as `narrative.maxent_F_T.own_f`, with `_low` and `_high` for the interval."""
        flat: dict[str, float] = {f"{self.name}.documents": self.documents}
        for row in self.rows:
            method = "_".join(re.findall(r"\w+", row.method))
            for key, figure in row.figures.items():
                name = f"{self.name}.{method}.{key}"
                flat |= {name: figure.value, f"{name}_low": figure.low, f"{name}_high": figure.high}
        return flat

    def markdown(self) -> str:
        lines = [["method", *self.columns.values()]]
        lines += [[row.method, *(self._cell(row, key) for key in self.columns)] for row in self.rows]
        name = re.sub(r"[^\w .,'-]", " ", self.name)  # it comes from the user's data
        return markdown_table(f"{name}: {self.documents} test documents", lines)

    def _cell(self, row: Row, key: str) -> str:
        if (figure := row.figures.get(key)) is None:
            return "-"
        interval = f" ({figure.low:.1f}-{figure.high:.1f})" if key in self.with_intervals else ""
        return f"{figure.value:.1f}{interval}"


@dataclass(frozen=True)
class Evaluation:
    """`legend` tells how to read the tables, and `loss` is the one figure that a sweep minimises."""

    tables: Sequence[Table | Listing]
    legend: str
    loss: float | None

    def markdown(self) -> str:
        return "\n\n".join([*(table.markdown() for table in self.tables), self.legend])

    def metrics(self) -> dict[str, float]:
        """What metrics.json holds."""
        loss = {} if self.loss is None else {"loss": self.loss}
        return loss | {key: value for table in self.tables for key, value in table.metrics().items()}

    def save(self, folder: Path) -> None:
        with staging(folder) as stage:
            write_json(stage / "metrics.json", self.metrics())
            write_text(stage / "tables.md", self.markdown() + "\n")
