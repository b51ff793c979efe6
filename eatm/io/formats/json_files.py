"""JSON Lines, and JSON files that hold an array of documents."""

import json
import re
from collections.abc import Iterator
from itertools import count
from typing import Any

from eatm.errors import EatmError
from eatm.io import limits
from eatm.io.formats.columns import count_roles
from eatm.io.formats.opening import Input
from eatm.io.formats.rows import Row
from eatm.settings import ColumnSettings

# Not strict: a raw tab within a string can mean only itself.
_DECODER = json.JSONDecoder(strict=False)
_GAP = re.compile(r"[\s\ufeff]*")
_SPANS_LINES = re.compile(r"\s*(\[|\{[^\S\n]*\n)")


def read_json_lines(source: Input, columns: ColumnSettings) -> Iterator[Row]:
    if _SPANS_LINES.match(source.opening):
        yield from _read_whole(source, columns)
        return
    for number, line in enumerate(source.lines(), 1):
        for value in _values(source.name, line.rstrip(), number):
            yield Row(f"{source.name}, line {number}", value)


def read_json(source: Input, columns: ColumnSettings) -> Iterator[Row]:
    """People also give JSON Lines this suffix, and those should stream."""
    lines = source.opening.strip().split("\n", 2)[:2]
    if len(lines) == 2 and all(line.startswith("{") for line in lines):
        return read_json_lines(source, columns)
    return _read_whole(source, columns)


def _read_whole(source: Input, columns: ColumnSettings) -> Iterator[Row]:
    text = source.read(limits.MAX_JSON_FILE_CHARACTERS)
    if len(text) > limits.MAX_JSON_FILE_CHARACTERS:
        raise EatmError(
            f"{source.name} is over the limit of {limits.MAX_JSON_FILE_CHARACTERS:,} characters for a JSON "
            "file. Save it as JSON Lines, which may have any length."
        )
    numbers = count(1)
    for value in _values(source.name, text, 1):
        for item in _items(value, columns):
            yield Row(f"{source.name}, item {next(numbers)}", item)


def _values(name: str, text: str, first_line: int) -> Iterator[Any]:
    """The JSON values that follow one another in `text`."""
    position = 0
    while (gap := _GAP.match(text, position)) and gap.end() < len(text):
        try:
            value, position = _DECODER.raw_decode(text, gap.end())
        except json.JSONDecodeError as error:
            raise EatmError(
                f"{name}, line {first_line + error.lineno - 1} is not valid JSON "
                f"({error.msg.removesuffix(' at')} at column {error.colno}). Correct or remove it."
            ) from None
        except RecursionError:
            raise limits.nested_too_deeply(f"{name}, line {first_line}") from None
        except ValueError:
            raise EatmError(f"{name} has a number with thousands of digits. Put it in quotes.") from None
        yield value


def _items(value: Any, columns: ColumnSettings) -> list[Any]:
    """An array's items, also out of an envelope such as {"count": 2, "results": [...]}."""
    if isinstance(value, list):
        return value
    if isinstance(value, dict) and (columns.text or "text") not in value:
        arrays = [
            member
            for member in value.values()
            if isinstance(member, list)
            and member
            and isinstance(member[0], dict)
            and count_roles(list(member[0]), columns)
        ]
        if len(arrays) == 1:
            return arrays[0]
    return [value]
