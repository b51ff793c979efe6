"""Choosing the reader for a file, and finding the files in a folder."""

import os
import re
import warnings
from collections.abc import Iterator
from pathlib import Path, PurePath

from eatm.errors import EatmError, EatmWarning, listed
from eatm.io.formats.delimited import holds_table, read_delimited
from eatm.io.formats.json_files import read_json
from eatm.io.formats.opening import Input
from eatm.io.formats.parquet import read_parquet
from eatm.io.formats.prose import read_prose
from eatm.io.formats.rows import Row
from eatm.io.formats.spreadsheets import read_workbook
from eatm.settings import FORMATS, InputSettings

_READERS = {
    **dict.fromkeys(("jsonl", "json"), read_json),
    **dict.fromkeys(("csv", "tsv"), read_delimited),
    **dict.fromkeys(("txt", "md"), read_prose),
    "xlsx": read_workbook,
    "parquet": read_parquet,
}
_SIGNATURES = {b"PK\x03\x04": "xlsx", b"PAR1": "parquet"}
_JSON_OPENING = re.compile(r'\s*(\{\s*"|\[\s*[{"\]])')


def rows_of(source: Input, settings: InputSettings) -> Iterator[Row]:
    """Afterwards, `source.layout` says how they were read."""
    if source.head:
        source.layout.format = settings.format or _format_of(source, settings)
        yield from _READERS[source.layout.format](source, settings)


def _format_of(source: Input, settings: InputSettings) -> str:
    suffix = _suffix(source.name)
    if suffix not in ("", "txt", *FORMATS):
        raise EatmError(
            f"{source.name} has an unknown format (.{suffix}). "
            f"Save it as, or name with format=, one of: {', '.join(_READERS)}."
        )
    if suffix not in ("", "txt"):
        return FORMATS[suffix]
    # A pipe has no suffix, and .txt is also what Excel calls its tab-separated export.
    if signed := _SIGNATURES.get(source.head[:4]):
        return signed
    if _JSON_OPENING.match(source.opening):
        return "json"
    return holds_table(source, settings.columns, is_named_text=bool(suffix)) or "txt"


def files_in(folder: Path, of_any_format: bool = False) -> Iterator[Path]:
    """The readable files at any depth, by name: a folder's own files come before its sub-folders."""

    def fail(error: OSError) -> None:
        raise EatmError(f"Cannot read {error.filename}: {error.strerror}. Check its permissions.")

    skipped = []
    for parent, folders, names in os.walk(folder, onerror=fail):
        folders[:] = sorted(filter(_is_visible, folders))
        for name in sorted(filter(_is_visible, names)):
            if of_any_format or _suffix(name) in FORMATS:
                yield Path(parent, name)
            else:
                skipped.append(name)
    if skipped:
        message = f"Files of unknown format in {folder} were left out: {listed(skipped)}."
        warnings.warn(message, EatmWarning, stacklevel=1)


def _is_visible(name: str) -> bool:
    """Excel's lock files start with ~$, and Hydra leaves its record beside the files of `eatm fetch -m`."""
    return not name.startswith((".", "~$")) and name != "multirun.yaml"


def _suffix(name: str) -> str:
    return PurePath(name.lower().removesuffix(".gz")).suffix[1:]
