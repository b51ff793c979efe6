"""template.yaml: writing it for an editor, and reading what the editor made of it."""

import hashlib
import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

import yaml

from eatm.errors import EatmError
from eatm.io.storage import write_text
from eatm.patterns.clauses import check_pattern, slot_names
from eatm.patterns.template import SLOT_TYPES, Aspect, Pattern, Slot, Template
from eatm.patterns.yaml_nodes import Value, read_text, read_yaml
from eatm.settings import MAX_ASPECTS

_VERSION = 1
_HEADER = f"""\
# A summary template. Edit it, then run: eatm apply template=FOLDER input=FILE
# Aspects:  rename, reorder or delete them, but keep their ids. To merge two, give them the same name.
# Patterns: delete some, or type your own on one line:  - ENT serves {{cuisine}}
# Slots:    each name is a column of facts.csv. Rename a slot in both `text` and `slots`.
#           Types: {", ".join(SLOT_TYPES)}.
"""
_STAMP = "# Fingerprint, by which `eatm learn` tells whether this file was edited: "
_STAMP_LINE = re.compile(rf"^{re.escape(_STAMP)}(\w+)\n", re.MULTILINE)
_UNLIMITED_WIDTH = 1 << 30


def write_template(template: Template, path: Path, *, edited: bool = False) -> None:
    """An `edited` template gets no fingerprint, so that `learn` will not overwrite it."""
    aspects = "".join(f"\n{_dump([_aspect_record(aspect)])}" for aspect in template.aspects)
    body = f"format_version: {_VERSION}\naspects:{'' if aspects else ' []'}\n{aspects}"
    stamp = "" if edited else f"{_STAMP}{_fingerprint(_HEADER + body)}\n"
    write_text(path, _HEADER + stamp + body)


def is_edited(path: Path) -> bool:
    """Whether the file differs from what was learned, if only by a comment. Line ends do not count."""
    try:
        text = read_text(path)
    except EatmError:
        return True
    stamp = _STAMP_LINE.search(text)
    return not stamp or stamp[1] != _fingerprint(text.replace(stamp[0], "", 1))


def read_template(path: Path) -> Template:
    """Read a template, and report a mistake with its line."""
    root = read_yaml(path)
    if root is None or root.is_null:
        raise EatmError(
            f"{path} is empty. A template begins with `aspects:`, as the one from eatm learn does."
        )
    _require_known_version(root)
    fields = root.fields("a template", ("format_version", "aspects"))
    entries = _items(fields, "aspects")
    if not entries:
        raise root.mistake("The template has no aspects. List at least one under `aspects:`.")
    reader = _Reader()
    return Template(reader.with_ids([reader.aspect(entry) for entry in entries]))


def _fingerprint(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


class _Dumper(getattr(yaml, "CSafeDumper", yaml.SafeDumper)):  # type: ignore[misc]
    """Tuples and slots go on one line."""

    def ignore_aliases(self, data: Any) -> bool:
        return True

    def text(self, text: str) -> yaml.Node:
        # Line breaks are escaped, and the reader would take bare curly quotes for YAML's own.
        style = '"' if not text.isprintable() else "'" if text.startswith(("“", "„", "‘")) else None
        return self.represent_scalar("tag:yaml.org,2002:str", text, style)

    def row(self, items: tuple[str, ...]) -> yaml.Node:
        return self.represent_sequence("tag:yaml.org,2002:seq", items, flow_style=True)

    def slot(self, slot: Slot) -> yaml.Node:
        record = {"name": slot.name, "type": slot.type, "examples": tuple(slot.examples)}
        return self.represent_mapping("tag:yaml.org,2002:map", record, flow_style=True)


_Dumper.add_multi_representer(str, lambda dumper, text: dumper.text(str(text)))
_Dumper.add_representer(str, _Dumper.text)
_Dumper.add_representer(tuple, _Dumper.row)
_Dumper.add_representer(Slot, _Dumper.slot)


def _dump(content: object) -> str:
    return str(
        yaml.dump(content, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=_UNLIMITED_WIDTH)
    )


def _aspect_record(aspect: Aspect) -> dict[str, Any]:
    patterns = [
        {
            "id": pattern.id,
            "text": pattern.text,
            "support": int(pattern.support),
            "slots": list(pattern.slots),
        }
        for pattern in aspect.patterns
    ]
    return {"id": int(aspect.id), "name": aspect.name, "words": tuple(aspect.words), "patterns": patterns}


def _require_known_version(root: Value) -> None:
    """Before any key is judged, since a later version may have others."""
    for key, node in root.node.value if isinstance(root.node, yaml.MappingNode) else ():
        value = Value(root.file, node)
        if key.value == "format_version" and (version := value.number("format_version")) > _VERSION:
            raise value.mistake(
                f"This is format {version}, and this eatm reads up to {_VERSION}. Upgrade eatm."
            )


def _items(fields: dict[str, Value], key: str) -> list[Value]:
    return fields[key].items() if key in fields else []


def _texts(fields: dict[str, Value], key: str) -> tuple[str, ...]:
    return tuple(item.text(f"Each of the {key}") for item in _items(fields, key))


def _line(fields: dict[str, Value], key: str) -> str:
    return fields[key].text(key).strip() if key in fields else ""


class _Reader:
    """Remembers the ids that the file has used, with their lines."""

    _NO_ID = -1

    def __init__(self) -> None:
        self._lines: dict[int | str, int] = {}

    def aspect(self, entry: Value) -> Aspect:
        fields = entry.fields("an aspect", ("id", "name", "words", "patterns"))
        number, name = (
            fields["id"].number("An aspect's id") if "id" in fields else self._NO_ID,
            _line(fields, "name"),
        )
        if "id" in fields:
            self._claim(
                number, fields["id"], "To merge aspects give them one name; a new aspect needs no id."
            )
        elif not name:
            raise entry.mistake("This aspect has neither an id nor a name. Give it a `name:`.")
        patterns = tuple(map(self._pattern, _items(fields, "patterns")))
        return Aspect(number, name or f"aspect {number}", _texts(fields, "words"), patterns)

    def with_ids(self, aspects: Iterable[Aspect]) -> tuple[Aspect, ...]:
        """Number what was typed. No model has an aspect beyond MAX_ASPECTS, not even a deleted one."""
        numbers = (number for number in count(MAX_ASPECTS) if number not in self._lines)
        ids = (f"typed.{number}" for number in count(1) if f"typed.{number}" not in self._lines)
        return tuple(
            replace(
                aspect,
                id=next(numbers) if aspect.id == self._NO_ID else aspect.id,
                patterns=tuple(one if one.id else replace(one, id=next(ids)) for one in aspect.patterns),
            )
            for aspect in aspects
        )

    def _claim(self, id_: int | str, place: Value, remedy: str) -> None:
        if id_ in self._lines:
            raise place.mistake(f"The id {id_!r} is already used on line {self._lines[id_]}. {remedy}")
        self._lines[id_] = place.line

    def _pattern(self, entry: Value) -> Pattern:
        keys = ("id", "text", "support", "slots")
        fields = {"text": entry} if entry.is_text else entry.fields("a pattern", keys)
        if "text" not in fields:
            raise entry.mistake("This pattern has no text. Add `text:`, or delete the pattern.")
        if id_ := _line(fields, "id"):
            self._claim(id_, fields["id"], "Change it, or leave it out of a new pattern.")
        text = _line(fields, "text")
        _check(fields["text"], text, [])
        support = fields["support"].number("support") if "support" in fields else 0
        return Pattern(id_, text, support, _slots(text, _items(fields, "slots")))


def _slots(text: str, entries: list[Value]) -> tuple[Slot, ...]:
    """One for each slot of the text, from left to right."""
    names, slots = slot_names(text), list(map(_slot, entries))
    if len(names) == len(slots):  # one of the paper's `?` may have been named in the text alone
        slots = [replace(slot, name=slot.name or name) for slot, name in zip(slots, names, strict=True)]
    found: dict[int, Slot] = {}
    for entry, slot in zip(entries, slots, strict=True):
        free = [
            position for position, name in enumerate(names) if name == slot.name and position not in found
        ]
        if not free and slot.name and slot.name in names:
            raise entry.mistake(f"The slot {slot.name!r} is listed twice. Delete one.")
        if not free:
            # Which of the two names is the new one cannot be told.
            raise entry.mistake(
                f"The slot {slot.name or '?'!r} is not in its pattern, {text!r}.\n"
                "Give it the same name in `text` and in `slots`, or delete it from `slots`."
            )
        _check(entry, text, [slot])
        found[free[0]] = slot
    return tuple(found.get(position, Slot(name, "other")) for position, name in enumerate(names))


def _slot(entry: Value) -> Slot:
    fields = {"name": entry} if entry.is_text else entry.fields("a slot", ("name", "type", "examples"))
    kind = _line(fields, "type").lower().replace("organization", "organisation") or "other"
    return Slot(_line(fields, "name") or None, kind, _texts(fields, "examples"))


def _check(place: Value, text: str, slots: list[Slot]) -> None:
    try:
        check_pattern(text, slots)
    except EatmError as error:
        raise place.mistake(error) from None
