"""template.yaml: writing it for an editor, and reading what the editor made of it."""

import hashlib
import re
import warnings
from collections.abc import Iterable
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

import yaml

from eatm.errors import EatmError, EatmWarning
from eatm.io.storage import write_text
from eatm.patterns.renaming import variants_in_step
from eatm.patterns.template import SLOT_TYPES, Aspect, Pattern, Slot, Template
from eatm.patterns.yaml_nodes import Value, items_of, line_of, read_text, read_yaml, texts_of
from eatm.patterns.yaml_patterns import pattern_fields, read_pattern, shadowed
from eatm.settings import MAX_ASPECTS

_VERSION = 2
_HEADER = f"""\
# A summary template. Edit it, then run: eatm apply template=FOLDER input=FILE
# Aspects:  rename, reorder or delete them, but keep their ids. To merge two, give them the same name.
# Patterns: delete some, or type your own on one line:  - ENT serves {{cuisine}}
# Slots:    each name is a column of facts.csv. Rename a slot in both `text` and `slots`.
#           Types: {", ".join(SLOT_TYPES)}.
"""
_HEADER_OF_VERSION_2 = f"""{_HEADER}\
#           Hold a slot to a list with  values: [cheap, moderate]  or to a shape with  regex: '[A-Z]{{3}}'
#           A name whose slots all have `rare: true` gets a column only with rare_fields=true.
# Variants: other wordings of a pattern, one to a line, with some or all of its slots.
# Sets:     a constant that a pattern gives wherever it matches:  sets: {{family_friendly: yes}}
"""
_STAMP = "# Fingerprint, by which `eatm learn` tells whether this file was edited: "
_STAMP_LINE = re.compile(rf"^{re.escape(_STAMP)}(\w+)\n", re.MULTILINE)
_UNLIMITED_WIDTH = 1 << 30


def write_template(template: Template, path: Path, *, edited: bool = False) -> None:
    """An `edited` template gets no fingerprint, so that `learn` will not overwrite it."""
    aspects = "".join(f"\n{_dump([_aspect_record(aspect)])}" for aspect in template.aspects)
    # The oldest version that can hold it, which earlier releases read too.
    is_newer = any(_needs_version_2(one) for aspect in template.aspects for one in aspect.patterns)
    version, header = (2, _HEADER_OF_VERSION_2) if is_newer else (1, _HEADER)
    body = f"format_version: {version}\naspects:{'' if aspects else ' []'}\n{aspects}"
    stamp = "" if edited else f"{_STAMP}{_fingerprint(header + body)}\n"
    write_text(path, header + stamp + body)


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
    entries = items_of(fields, "aspects")
    if not entries:
        raise root.mistake("The template has no aspects. List at least one under `aspects:`.")
    reader = _Reader()
    template = Template(reader.with_ids([reader.aspect(entry) for entry in entries]))
    for pattern, message in shadowed(template):
        warnings.warn(f"{path}, line {pattern.line}: {message}", EatmWarning, stacklevel=2)
    return template


def _needs_version_2(pattern: Pattern) -> bool:
    return bool(pattern.variants or pattern.sets or any(map(_optional_keys, pattern.slots)))


def _optional_keys(slot: Slot) -> dict[str, object]:
    return _used({"values": tuple(slot.values), "regex": slot.regex, "rare": bool(slot.rare)})


def _used(record: dict[str, object]) -> dict[str, object]:
    return {key: value for key, value in record.items() if value}


def _fingerprint(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


class _Row(dict[str, object]):
    """A mapping on one line."""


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
        return self.mapping_row(record | _optional_keys(slot))

    def mapping_row(self, record: dict[str, object]) -> yaml.Node:
        return self.represent_mapping("tag:yaml.org,2002:map", record, flow_style=True)


_Dumper.add_multi_representer(str, lambda dumper, text: dumper.text(str(text)))
_Dumper.add_representer(str, _Dumper.text)
_Dumper.add_representer(tuple, _Dumper.row)
_Dumper.add_representer(Slot, _Dumper.slot)
_Dumper.add_representer(_Row, _Dumper.mapping_row)


def _dump(content: object) -> str:
    return str(
        yaml.dump(content, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=_UNLIMITED_WIDTH)
    )


def _aspect_record(aspect: Aspect) -> dict[str, Any]:
    patterns = list(map(_pattern_record, aspect.patterns))
    return {"id": int(aspect.id), "name": aspect.name, "words": tuple(aspect.words), "patterns": patterns}


def _pattern_record(pattern: Pattern) -> dict[str, object]:
    constants: dict[str, tuple[str, ...]] = {}
    for field, constant in pattern.sets:
        constants[field] = (*constants.get(field, ()), constant)
    sets = _Row({field: own if len(own) > 1 else own[0] for field, own in constants.items()})
    # One that is out of step is kept as it is, for the editor to mend.
    variants = [new or old for new, old in zip(variants_in_step(pattern), pattern.variants, strict=True)]
    return {
        "id": pattern.id,
        "text": pattern.text,
        "support": int(pattern.support),
        "slots": list(pattern.slots),
        **_used({"sets": sets, "variants": variants}),
    }


def _require_known_version(root: Value) -> None:
    """Before any key is judged, since a later version may have others."""
    for key, node in root.node.value if isinstance(root.node, yaml.MappingNode) else ():
        value = Value(root.file, node)
        if key.value == "format_version" and (version := value.number("format_version")) > _VERSION:
            raise value.mistake(
                f"This is format {version}, and this eatm reads up to {_VERSION}. Upgrade eatm."
            )


class _Reader:
    """Remembers the ids that the file has used, with their lines."""

    _NO_ID = -1

    def __init__(self) -> None:
        self._lines: dict[int | str, int] = {}

    def aspect(self, entry: Value) -> Aspect:
        fields = entry.fields("an aspect", ("id", "name", "words", "patterns"))
        number, name = (
            fields["id"].number("An aspect's id") if "id" in fields else self._NO_ID,
            line_of(fields, "name"),
        )
        if "id" in fields:
            self._claim(
                number, fields["id"], "To merge aspects give them one name; a new aspect needs no id."
            )
        elif not name:
            raise entry.mistake("This aspect has neither an id nor a name. Give it a `name:`.")
        patterns = tuple(map(self._pattern, items_of(fields, "patterns")))
        return Aspect(number, name or f"aspect {number}", texts_of(fields, "words"), patterns)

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
        fields = pattern_fields(entry)
        if id_ := line_of(fields, "id"):
            self._claim(id_, fields["id"], "Change it, or leave it out of a new pattern.")
        return read_pattern(fields)
