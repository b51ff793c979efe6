"""From a user's files or Python objects to documents."""

import io
import os
import re
import sys
import warnings
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any, Protocol, TypeAlias, runtime_checkable

from eatm.errors import EatmError, EatmWarning, listed
from eatm.io.document import Document
from eatm.io.formats.columns import ColumnFinder, count_roles
from eatm.io.formats.files import files_in, rows_of
from eatm.io.formats.headers import unique_names
from eatm.io.formats.opening import Layout, opened
from eatm.io.formats.rows import Row, make_document
from eatm.io.receipt import Receipt
from eatm.io.storage import existing_path
from eatm.settings import ColumnSettings, InputSettings

_RECORDS_HELD = 1000


@runtime_checkable
class DataFrame(Protocol):
    """What tells a pandas DataFrame, without importing pandas."""

    def itertuples(self, *args: Any, **kwargs: Any) -> Any: ...


Source: TypeAlias = str | os.PathLike[str] | DataFrame | Iterable[str | Mapping[str, Any] | Document]


def read_documents(
    source: Source,
    columns: ColumnSettings | None = None,
    *,
    format: str | None = None,
    sheet: str | None = None,
) -> Iterator[Document]:
    """Read documents lazily, in the input's order.

    `source` is the path of a file or a folder, "-" for standard input, a DataFrame, or an iterable of
    texts, dicts or Documents. A bare string is always a path. docs/input.md describes the formats.
    """
    return read_input(source, InputSettings(columns=columns or ColumnSettings(), format=format, sheet=sheet))


def read_input(source: Source, settings: InputSettings) -> Iterator[Document]:
    """With `WritingColumns` it is a table of facts, whose rows need a title and no text."""
    if not isinstance(source, str | os.PathLike):
        documents = _documents(_object_rows(source), ColumnFinder(settings.columns))
    elif source == "-":
        documents = _from_files("standard input", [_standard_input()], None, settings)
    elif (path := _required_path(source)).is_dir():
        documents = _from_files(str(path), files_in(path, bool(settings.format)), path, settings)
    else:
        documents = _from_files(str(path), [path], None, settings)
    return _reporting_oddities(documents) if settings.columns.required == "text" else documents


def file_rows(path: Path, columns: ColumnSettings) -> list[Row]:
    """For a sheet of our own that comes back."""
    with opened(path) as source:
        return list(rows_of(source, InputSettings(columns=columns)))


def layout_of(path: Path, settings: InputSettings) -> Layout:
    """For a file that has been read before."""
    with opened(path) as source, warnings.catch_warnings(action="ignore"):
        next(rows_of(source, settings), None)
        return source.layout


def _from_files(
    name: str, files: Iterable[Path | IO[bytes]], folder: Path | None, settings: InputSettings
) -> Iterator[Document]:
    count, receipt = 0, Receipt()
    for file in files:
        with opened(file, folder) as source:
            finder = ColumnFinder(settings.columns)
            for document in _documents(rows_of(source, settings), finder, count):
                count += 1
                yield document
        receipt.add(source.layout, finder.settled)
    if not count:
        raise EatmError(f"The input is empty: {name} holds no documents. Check the input.")
    receipt.tell(name, count, settings)


def _required_path(source: str | os.PathLike[str]) -> Path:
    if path := existing_path(source):
        return path
    name = os.fspath(source)
    if "\n" in name or len(name) > 1000 or (" " in name and name.endswith((".", "!", "?"))):
        raise EatmError(
            f"There is no file {name[:40]!r}... A string is taken as a path: "
            "give texts in a list, or on standard input with input=-."
        )
    raise EatmError(f"There is no file or folder {name!r}. Check the path.")


def _standard_input() -> Any:
    if sys.stdin is None or sys.stdin.isatty():
        raise EatmError("Nothing is piped to standard input. Pipe the text in, or give a file as input.")
    # Notebooks and test runners may put a text-only stream in its place.
    return getattr(sys.stdin, "buffer", None) or io.BytesIO(sys.stdin.read().encode())


def _object_rows(source: Any) -> Iterator[Row]:
    if isinstance(source, DataFrame):
        return _frame_rows(source)
    if isinstance(source, Mapping | Document):
        source = [source]
    if isinstance(source, bytes) or not isinstance(source, Iterable):
        raise EatmError(
            f"Cannot read documents from a value of type {type(source).__name__}. "
            "Give a path, a DataFrame, or a list of texts or dicts."
        )
    return (Row(f"Item {position} of the input", item) for position, item in enumerate(source))


def _frame_rows(frame: Any) -> Iterator[Row]:
    if levels := [name for name in frame.index.names if name is not None and name not in frame.columns]:
        frame = frame.reset_index(levels)
    names = unique_names(map(str, frame.columns))
    for position, cells in enumerate(frame.itertuples(index=False, name=None)):
        yield Row(f"Row {position} of the DataFrame", dict(zip(names, cells, strict=True)))


def _documents(rows: Iterator[Row], finder: ColumnFinder, first_position: int = 0) -> Iterator[Document]:
    # JSON leaves the key of an empty text out, and may do so in its first records.
    held: list[Row] = []
    for where, content in islice(rows, _RECORDS_HELD):
        held.append(Row(where, content))
        if not isinstance(content, Mapping):
            break
        if count_roles(names := tuple(map(str, content)), finder.columns):
            finder.roles(where, names)
            break
    zero_is_taken = False
    for position, row in enumerate(chain(held, rows), first_position):
        # Documents built without an id all have 0.
        if isinstance(row.content, Document) and row.content.id == 0 and zero_is_taken:
            row = Row(row.where, replace(row.content, id=position))
        document = make_document(row, position, finder)
        zero_is_taken |= document.id == 0
        yield document


def _reporting_oddities(documents: Iterable[Document]) -> Iterator[Document]:
    seen: set[str] = set()
    repeated: dict[str, None] = {}
    empty, first_empty = list[str](), ""
    for document in documents:
        key = str(document.id)
        if key in seen:
            repeated[key] = None
        seen.add(key)
        if not document.text.strip():
            empty.append(key)
            first_empty = first_empty or document.where
        yield document
    if repeated:
        message = f"Duplicate ids: {listed(repeated)}. All are kept, but their results will share those ids."
        warnings.warn(message, EatmWarning, stacklevel=2)
    if empty:
        message = f"Documents with no text: {listed(empty)}. They are kept, empty. The first: {first_empty}."
        warnings.warn(message, EatmWarning, stacklevel=2)


def title_of(source: object) -> str:
    """A file's or folder's name without its endings, or the digest that a sweep gives a job's folder."""
    name = Path(source).absolute().name if isinstance(source, str | os.PathLike) and source != "-" else ""
    return Path(re.sub(r"(\.gz|_[0-9a-f]{8})$", "", name)).stem or "documents"
