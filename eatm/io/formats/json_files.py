"""JSON Lines, and JSON files that hold an array of documents."""

import json
import re
from collections.abc import Iterator
from typing import Any

from eatm.errors import EatmError, listed
from eatm.io import limits
from eatm.io.formats.columns import choose_sheet, count_roles, folded_name, text_columns
from eatm.io.formats.opening import Input
from eatm.io.formats.rows import Row, text_length
from eatm.settings import InputSettings

# Not strict: a raw tab within a string can mean only itself.
_DECODER = json.JSONDecoder(strict=False)
_GAP = re.compile(r"[\s\ufeff]*")
# People give JSON Lines and indented JSON each other's suffix. Lines are streamed.
_IS_LINES = {"jsonl": re.compile(r"(?!\s*(\[|\{[^\S\n]*\n))"), "json": re.compile(r"\s*\{.*\n\{")}


def read_json(source: Input, settings: InputSettings) -> Iterator[Row]:
    if _IS_LINES[source.layout.format].match(source.opening):
        source.layout.format = "jsonl"
        for number, line in enumerate(source.lines(), 1):
            for value in _values(source.name, line.rstrip(), number):
                yield Row(f"{source.name}, line {number}", value)
        return
    text = source.read(limits.MAX_JSON_FILE_CHARACTERS)
    if len(text) > limits.MAX_JSON_FILE_CHARACTERS:
        raise EatmError(
            f"{source.name} is over the limit of {limits.MAX_JSON_FILE_CHARACTERS:,} characters for a JSON "
            "file. Save it as JSON Lines, which may have any length."
        )
    items = (item for value in _values(source.name, text, 1) for item in _items(value, source, settings))
    yield from (Row(f"{source.name}, item {number}", item) for number, item in enumerate(items, 1))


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


def _items(value: Any, source: Input, settings: InputSettings) -> list[Any]:
    """An array's items, also out of an envelope such as {"count": 2, "results": [...]}."""
    if not isinstance(value, dict) or (not settings.sheet and settings.columns.text in value):
        return value if isinstance(value, list) else [value]
    lists = dict(_lists(value, ""))
    own = text_columns([key for key, member in value.items() if isinstance(member, str | None)])
    # An envelope may have a description, and a document may list its authors or its comments.
    is_document = bool(set(map(folded_name, own)) - {"description", "summary"})
    keys = {path: {key for one in lists[path] if isinstance(one, dict) for key in one} for path in lists}
    longest = _longest([value[name] for name in own])
    rivals = [at for at in lists if _longest(lists[at]) > longest or ("text" in keys[at] and not is_document)]
    named = [path for path in rivals if count_roles(list(keys[path]), settings.columns)]
    if settings.sheet or (len(named) == 1 and not is_document):
        source.layout.sheet = choose_sheet(source.name, settings.sheet or named[0], list(lists))
        return lists[source.layout.sheet]
    if (named if is_document else rivals) and settings.columns.required == "text":
        whole = f", or add columns.text={own[0]} for one document" if own else ""
        raise EatmError(f"{source.name} has the lists {listed(rivals)}. Choose one with sheet=NAME{whole}.")
    return [value]


def _lists(envelope: dict[str, Any], prefix: str) -> Iterator[tuple[str, list[Any]]]:
    """By their paths, such as data.items. An object of objects, each under its id, counts as one."""
    for key, member in envelope.items():
        if isinstance(member, list):
            yield prefix + key, member
        elif isinstance(member, dict) and prefix.count(".") < limits.MAX_NESTING:
            if set(map(type, member.values())) == {dict}:
                yield prefix + key, list(member.values())
            yield from _lists(member, f"{prefix}{key}.")


def _longest(items: list[Any]) -> int:
    texts = (text for item in items for text in (item.values() if isinstance(item, dict) else [item]))
    return max((text_length(text) for text in texts if isinstance(text, str)), default=0)
