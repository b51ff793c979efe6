"""From a user's files or Python objects to documents."""

import io
import os
import re
import sys
import warnings
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Protocol, TypeAlias, runtime_checkable

from eatm.errors import EatmError, EatmWarning
from eatm.io.document import Document
from eatm.io.formats.columns import ColumnFinder, listed
from eatm.io.formats.files import file_rows, files_in, pipe_rows
from eatm.io.formats.headers import unique_names
from eatm.io.formats.rows import Row, make_document
from eatm.io.storage import existing_path
from eatm.settings import ColumnSettings, WritingColumns


@runtime_checkable
class DataFrame(Protocol):
    """What tells a pandas DataFrame, without importing pandas."""

    def itertuples(self, *args: Any, **kwargs: Any) -> Any: ...


Source: TypeAlias = str | os.PathLike[str] | DataFrame | Iterable[str | Mapping[str, Any] | Document]


def read_documents(source: Source, columns: ColumnSettings | None = None) -> Iterator[Document]:
    """Read documents lazily, in the input's order.

    `source` is the path of a file or a folder, "-" for standard input, a DataFrame, or an iterable of
    texts, dicts or Documents. A bare string is always a path. docs/input.md describes the formats.
    """
    return _reporting_oddities(_read(source, columns or ColumnSettings()))


def read_rows(source: Source, columns: WritingColumns) -> list[Document]:
    """A table of facts. Each row is a document, which needs a title and no text."""
    return list(_read(source, columns))


def _read(source: Source, columns: ColumnSettings) -> Iterator[Document]:
    if not isinstance(source, str | os.PathLike):
        documents = _documents([_object_rows(source)], columns)
    elif source == "-":
        documents = _some("Standard input", _documents([pipe_rows(_standard_input(), columns)], columns))
    else:
        path = _required_path(source)
        if path.is_dir():
            tables: Iterable[Iterable[Row]] = (
                file_rows(file, columns, folder=path) for file in files_in(path)
            )
        else:
            tables = [file_rows(path, columns)]
        documents = _some(str(path), _documents(tables, columns))
    return documents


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


def _documents(tables: Iterable[Iterable[Row]], columns: ColumnSettings) -> Iterator[Document]:
    position, zero_is_taken = 0, False
    for rows in tables:
        finder = ColumnFinder(columns)
        for row in rows:
            # Documents built without an id all have 0.
            if isinstance(row.content, Document) and row.content.id == 0 and zero_is_taken:
                row = Row(row.where, replace(row.content, id=position))
            document = make_document(row, position, finder)
            zero_is_taken |= document.id == 0
            position += 1
            yield document


def _some(name: str, documents: Iterator[Document]) -> Iterator[Document]:
    first = next(documents, None)
    if first is None:
        raise EatmError(f"{name} is empty: it holds no documents. Check the input.")
    yield first
    yield from documents


def _reporting_oddities(documents: Iterable[Document]) -> Iterator[Document]:
    seen: set[str] = set()
    repeated: dict[str, None] = {}
    empty: list[str] = []
    for document in documents:
        key = str(document.id)
        if key in seen:
            repeated[key] = None
        seen.add(key)
        if not document.text.strip():
            empty.append(key)
        yield document
    if repeated:
        message = f"Duplicate ids: {listed(repeated)}. All are kept, but their results will share those ids."
        warnings.warn(message, EatmWarning, stacklevel=2)
    if empty:
        warnings.warn(
            f"Documents with no text: {listed(empty)}. They are kept, empty.", EatmWarning, stacklevel=2
        )


def title_of(source: object) -> str:
    """A file's or folder's name without its endings, or the digest that a sweep gives a job's folder."""
    name = Path(source).absolute().name if isinstance(source, str | os.PathLike) and source != "-" else ""
    return Path(re.sub(r"(\.gz|_[0-9a-f]{8})$", "", name)).stem or "documents"
