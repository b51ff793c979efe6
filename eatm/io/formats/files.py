"""Choosing the reader for a file, and finding the files in a folder."""

import os
import re
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path, PurePath
from typing import IO

from eatm.errors import EatmError, EatmWarning
from eatm.io.document import Document
from eatm.io.formats.columns import listed
from eatm.io.formats.delimited import is_delimited, read_delimited
from eatm.io.formats.json_files import read_json, read_json_lines
from eatm.io.formats.opening import Input, explaining_failures
from eatm.io.formats.parquet import read_parquet
from eatm.io.formats.prose import read_markdown, read_text
from eatm.io.formats.rows import Row
from eatm.io.formats.spreadsheets import read_workbook
from eatm.settings import ColumnSettings

_TABLE_READERS: dict[str, Callable[[Input, ColumnSettings], Iterator[Row]]] = {
    ".jsonl": read_json_lines,
    ".ndjson": read_json_lines,
    ".json": read_json,
    ".csv": read_delimited,
    ".tsv": read_delimited,
    ".xlsx": read_workbook,
    ".parquet": read_parquet,
}
_PROSE_READERS = {".txt": read_text, ".md": read_markdown, ".markdown": read_markdown}
_SUFFIXES = (*_TABLE_READERS, *_PROSE_READERS)
_JSON_OPENING = re.compile(r'\s*(\{\s*"|\[\s*[{"\]])')


def file_rows(path: Path, columns: ColumnSettings, folder: Path | None = None) -> Iterator[Row]:
    """A file that is a single document is named by its path within `folder`."""
    name = path.relative_to(folder).as_posix() if folder else path.name
    suffix = _suffix(path)
    with explaining_failures(str(path)), path.open("rb") as stream:
        if suffix and suffix not in _SUFFIXES:
            raise EatmError(
                f"{path} has an unknown format ({suffix}). Save it as one of: {', '.join(_SUFFIXES)}."
            )
        yield from _rows(Input(str(path), stream), suffix, _unzipped(name), columns)


def pipe_rows(stream: IO[bytes], columns: ColumnSettings) -> Iterator[Row]:
    with explaining_failures("standard input"):
        yield from _rows(Input("Standard input", stream), "", 0, columns)


def files_in(folder: Path) -> Iterator[Path]:
    """The readable files at any depth, by name: a folder's own files come before its sub-folders."""

    def fail(error: OSError) -> None:
        raise EatmError(f"Cannot read {error.filename}: {error.strerror}. Check its permissions.")

    skipped = []
    for parent, folders, names in os.walk(folder, onerror=fail):
        folders[:] = sorted(filter(_is_visible, folders))
        for name in sorted(filter(_is_visible, names)):
            path = Path(parent, name)
            if _suffix(path) in _SUFFIXES:
                yield path
            elif name != "multirun.yaml":  # Hydra's record, beside the files of `eatm fetch -m`
                skipped.append(name)
    if skipped:
        message = f"Files of unknown format in {folder} were left out: {listed(skipped)}."
        warnings.warn(message, EatmWarning, stacklevel=1)


def _rows(source: Input, suffix: str, document_id: str | int, columns: ColumnSettings) -> Iterator[Row]:
    if suffix in ("", ".txt"):
        suffix = _format_by_content(source, columns)
    if suffix in _PROSE_READERS:
        parts = _PROSE_READERS[suffix](source)
        text, title = parts["text"] or "", parts.get("title")
        if text.strip() or title:
            yield Row(source.name, Document(text, document_id, title, record={"id": document_id, **parts}))
    elif source.head:
        yield from _TABLE_READERS[suffix](source, columns)


def _format_by_content(source: Input, columns: ColumnSettings) -> str:
    """For pipes, and for .txt, which is also what Excel calls its tab-separated export."""
    if source.head.startswith(b"PK\x03\x04"):
        return ".xlsx"
    if source.head.startswith(b"PAR1"):
        return ".parquet"
    if _JSON_OPENING.match(source.opening):
        return ".json"
    return ".csv" if is_delimited(source, columns) else ".txt"


def _is_visible(name: str) -> bool:
    return not name.startswith((".", "~$"))  # Excel's lock files start with ~$


def _unzipped(name: str) -> str:
    return name[:-3] if name.lower().endswith(".gz") else name


def _suffix(path: Path) -> str:
    return PurePath(_unzipped(path.name)).suffix.lower()
