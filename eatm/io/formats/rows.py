"""From one row of any format to a checked document."""

import datetime
import json
import math
import re
import sys
import unicodedata
import warnings
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from eatm.errors import EatmError, EatmWarning
from eatm.io import limits
from eatm.io.document import Document
from eatm.io.formats.columns import ColumnFinder

_SURROGATE = re.compile("[\ud800-\udfff]")
_SPACING = re.compile(r"[\s\x00-\x1f]+")


class Row(NamedTuple):
    """A text, a mapping or a Document, and where a message should say that it stands."""

    where: str
    content: object


def make_document(row: Row, position: int, finder: ColumnFinder) -> Document:
    where, content = row
    if isinstance(content, Document):
        parts = content.text, content.title, content.id, content.sentences, content.fields
        text, title, id_, sentences, fields = (plain_value(where, part) for part in parts)
        record = content.record or {"id": id_, "title": title, "text": text, **fields}
    elif (record := plain_value(where, content)) is None or isinstance(content, str):
        text, title, id_, sentences, fields, record = record, None, None, None, {}, {"text": record}
    elif isinstance(content, Mapping):
        roles = finder.roles(where, tuple(record))
        text, title, id_, sentences = map(record.get, roles)
        fields = {name: value for name, value in record.items() if name not in roles}
        if "aspects" in fields:
            fields["aspects"] = _from_cell(where, fields["aspects"])
    else:
        raise EatmError(f'{where} is {_describe(content)}. Give a text, or an object like {{"text": "..."}}.')
    if not isinstance(text, str | None):
        raise EatmError(f"{where}: the text is {_describe(text)}. Give a string, or another columns.text.")
    limits.require_document_size(where, len(text or ""))
    id_ = position if is_blank(id_) else _label(where, "id", id_)
    title = None if is_blank(title) else str(_label(where, "title", title))
    title = title and _SPACING.sub(" ", unicodedata.normalize("NFC", title)).strip()  # it has no offsets
    document = Document(text or "", id_, title, _sentences(where, sentences), fields, record, where=where)
    try:
        document.given_spans()
    except EatmError as error:
        raise EatmError(f"{where}: {error}") from None
    return document


def is_blank(value: object) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def _label(where: str, role: str, value: Any) -> str | int:
    if isinstance(value, float | bool):  # spreadsheets hold 7 as 7.0, and the title "True" as a truth value
        return int(value) if isinstance(value, float) and value.is_integer() else str(value)
    if not isinstance(value, str | int):
        raise EatmError(
            f"{where}: the {role} is {_describe(value)}. Give a string, or another columns.{role}."
        )
    return value.strip() if isinstance(value, str) else value


def _from_cell(where: str, value: Any) -> Any:
    """A table's cell holds a list as JSON."""
    if isinstance(value, str) and value.lstrip().startswith("["):
        with suppress(ValueError, RecursionError):
            return plain_value(where, json.loads(value))
    return value


def _sentences(where: str, value: Any) -> tuple[str, ...] | None:
    if is_blank(value):
        return None
    value = _from_cell(where, value)
    if not isinstance(value, list) or not all(isinstance(sentence, str) for sentence in value):
        raise EatmError(
            f'{where}: `sentences` is not a list of strings such as ["One.", "Two."]. Correct or rename it.'
        )
    return tuple(value) or None


def _describe(value: object) -> str:
    kinds = {dict: "an object", list: "a list", int: "a number", float: "a number", type(None): "missing"}
    return kinds.get(type(value), f"of type {type(value).__name__}")


def plain_value(where: str, value: Any, depth: int = 0) -> Any:
    """`value` in the types that JSON has, so that every output format can hold it."""
    if isinstance(value, str):
        return _encodable(str(value))
    if value is None or isinstance(value, int):
        return value
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    if (pandas := sys.modules.get("pandas")) and (value is pandas.NA or value is pandas.NaT):
        return None
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat().removesuffix("T00:00:00")
    if depth >= limits.MAX_NESTING:
        raise limits.nested_too_deeply(where)
    if isinstance(value, Mapping):
        return {_encodable(str(key)): plain_value(where, item, depth + 1) for key, item in value.items()}
    if hasattr(value, "tolist"):  # NumPy's numbers and arrays
        return plain_value(where, value.tolist(), depth + 1)
    if isinstance(value, list | tuple):
        return [plain_value(where, item, depth + 1) for item in value]
    return str(value)


def _encodable(text: str) -> str:
    if text.isascii() or not _SURROGATE.search(text):
        return text
    message = "The input has broken characters (lone surrogates), which are read as U+FFFD."
    warnings.warn(message, EatmWarning, stacklevel=1)
    return _SURROGATE.sub("\ufffd", text)


def text_length(value: Any) -> int:
    """An address is long, but no text."""
    return 0 if (text := str(value)).startswith(("http://", "https://")) else len(text)
