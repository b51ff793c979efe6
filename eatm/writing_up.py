"""One run of `write`: from a user's table to descriptions."""

from pathlib import Path
from typing import cast

from eatm.io.destinations import claiming, staging
from eatm.io.ownership import TABLE_FILES
from eatm.io.reading import Source, read_input
from eatm.io.storage import existing_path, write_json_lines
from eatm.settings import InputSettings, WritingColumns
from eatm.tables.writing.headings import Reader
from eatm.tables.writing.writer import Writer, WrittenDescription

DESCRIPTIONS_FILE = "descriptions.jsonl"


def write_up(
    writer: Writer, source: Source, folder: Path | None, settings: InputSettings, read: Reader
) -> list[WrittenDescription]:
    if (path := existing_path(source)) and (path / "facts.jsonl").exists():  # the out of `apply` or `fill`
        source = next((path / name for name in ("facts.csv", *TABLE_FILES) if (path / name).exists()), source)
    with claiming("write", folder, source):
        written = writer.write(
            list(read_input(source, settings)), cast(WritingColumns, settings.columns), read
        )
        if folder:
            with staging("write", folder) as stage:
                write_json_lines(stage / DESCRIPTIONS_FILE, (one.record() for one in written))
    return written
