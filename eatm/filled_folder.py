"""The folder that `fill` writes."""

import hashlib
import io
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from eatm.errors import EatmError
from eatm.io.destinations import require_harmless, staging
from eatm.io.formats.opening import Layout
from eatm.io.ownership import REVIEW_FILES, TABLE_FILES
from eatm.io.reading import Source, layout_of
from eatm.io.storage import existing_path, write_json, write_json_lines, write_text
from eatm.report.html import render_filled
from eatm.run import read_metrics
from eatm.settings import FillSettings, require_choice
from eatm.tables.fact_table import FactTable
from eatm.tables.filling import workbooks
from eatm.tables.filling.completed import completed_records, completions
from eatm.tables.filling.filled import FilledTable
from eatm.tables.filling.filler import Filler
from eatm.tables.filling.filler_files import save_filler
from eatm.tables.filling.review import SENTENCE, TEXT, Review, read_review, review_records
from eatm.text.collector import collector_paused

_THRESHOLDS = (0.2, 0.35, 0.5, 0.7, 0.9)


def table_format(source: Source, settings: FillSettings, save_as: str | None) -> str:
    if save_as is None:
        return "xlsx" if _file(source, settings, "xlsx") else "csv"
    require_choice("save_as", save_as, ("xlsx", "csv"))
    return save_as


def _file(source: Source, settings: FillSettings, format: str) -> Path | None:
    path = existing_path(source)
    return (
        path if path and path.is_file() and (settings.format or path.suffix.lower()[1:]) == format else None
    )


def require_replaceable(folder: Path, source: Source, overwrite: bool) -> None:
    """Refuse a folder whose table holds someone's work."""
    require_harmless("fill", folder, source)
    written = _recorded(folder, "table_sha256")
    for path in (folder / name for name in TABLE_FILES):
        if not overwrite and path.exists() and _digest(path) != written:
            raise EatmError(
                f"{path} was edited. To learn from your changes, give it as the input, with another out. "
                "Or add overwrite=true to replace it."
            )


def review_in(folder: Path) -> Review:
    return read_review(folder, _recorded(folder, "columns"))


def _recorded(folder: Path, key: str) -> Any:
    """What the folder's last run wrote in metrics.json, or None."""
    with suppress(EatmError):
        return read_metrics(folder).get(key)
    return None


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


@collector_paused()
def write_filled(
    table: FilledTable,
    filler: Filler,
    source: Source,
    folder: Path,
    settings: FillSettings,
    suffix: str,
    overwrite: bool,
) -> None:
    given = _file(source, settings, "csv") or _file(source, settings, "xlsx")
    layout = layout_of(given, settings) if given else Layout()
    separator = layout.separator  # which the user's Excel expects
    with staging("fill", folder, obsolete=(*TABLE_FILES, *REVIEW_FILES)) as stage:
        _write_table(table, given, layout, stage / f"table.{suffix}")
        write_json_lines(stage / "facts.jsonl", (vars(fact) for row in table.rows for fact in row.facts))
        write_text(stage / "report.html", render_filled(table))
        save_filler(filler, settings.min_confidence, stage)
        write_json(
            stage / "metrics.json",
            _metrics(table, filler) | {"table_sha256": _digest(stage / f"table.{suffix}")},
        )
        # Both last, since the user may have gone on with either while this ran.
        require_replaceable(folder, source, overwrite)
        if records := review_records(table, review_in(folder)):
            _write_records(
                stage / f"review.{suffix}", records, [{}] * len(records), separator, prose=(SENTENCE, TEXT)
            )


def _write_table(table: FilledTable, given: Path | None, layout: Layout, path: Path) -> None:
    completed = completions(table)
    records = completed_records(table, completed)
    if given and layout.format == "xlsx" and path.suffix == ".xlsx":
        added = [name for name in records[0] if name in completed[0].cells or name in completed[0].row.given]
        workbooks.complete_workbook(given, layout, completed, added, path)
    else:
        _write_records(path, records, list(map(workbooks.fills_of, completed)), layout.separator)


def _write_records(
    path: Path,
    records: Sequence[Mapping[str, Any]],
    fills: Sequence[Any],
    separator: str,
    prose: Sequence[str] = (),
) -> None:
    if path.suffix == ".xlsx":
        workbooks.write_workbook(path, records, fills, prose)
        return
    table = FactTable([], io.StringIO())
    for record in records:
        table.add(record, {})
    table.write(path, separator)


def _metrics(table: FilledTable, filler: Filler) -> dict[str, Any]:
    columns, filled = {}, table.filled_counts()
    for column, trial in zip(table.columns, filler.trials.values(), strict=True):
        curve = (
            (one, trial.quality(column.name, one)) for one in _THRESHOLDS if column.precision is not None
        )
        columns[column.name] = {
            **{key: value for key, value in vars(column).items() if key != "name"},
            "filled": filled[column.name],
            "by_min_confidence": {
                one: {"precision": own.precision, "recall": own.recall} for one, own in curve
            },
        }
    return {
        "rows": len(table.rows),
        "examples": sum(row.is_example for row in table.rows),
        "facts": sum(len(row.facts) for row in table.rows),
        "flags": sum(len(row.flags) for row in table.rows),
        "min_confidence": table.min_confidence,
        "reader": filler.reader,
        "columns": columns,
    }
