"""A pattern's entry in template.yaml: its slots, variants and constants, and what would keep it idle."""

import re
import warnings
from collections.abc import Iterator
from dataclasses import replace

from eatm.errors import EatmError
from eatm.patterns.blanks import implied_type
from eatm.patterns.notation import NAMED_SLOT, check_pattern, slot_names
from eatm.patterns.renaming import with_variants_in_step
from eatm.patterns.template import Pattern, Slot, Template, merge_namesakes
from eatm.patterns.yaml_nodes import Fields, Value, items_of, line_of, texts_of

_PATTERN_KEYS = ("id", "text", "support", "slots", "sets", "variants")
_SLOT_KEYS = ("name", "type", "examples", "values", "regex", "rare")
_NO_BREAK_SPACE = re.compile(r"\xa0(?![^{}]*\})")  # as pasted from a page, but not within a slot's name
_POSIX_CLASS = re.compile(r"\[:(?:alpha|alnum|digit|lower|upper|space|punct):\]")


def pattern_fields(entry: Value) -> Fields:
    """A pattern may be its text alone."""
    fields = {"text": entry} if entry.is_text else entry.fields("a pattern", _PATTERN_KEYS)
    if "text" not in fields:
        raise entry.mistake("This pattern has no text. Add `text:`, or delete the pattern.")
    return fields


def read_pattern(fields: Fields) -> Pattern:
    text, variants = _clause(fields["text"], "text"), items_of(fields, "variants")
    pattern = Pattern(
        line_of(fields, "id"),
        text,
        fields["support"].number("support") if "support" in fields else 0,
        _slots(text, items_of(fields, "slots")),
        variants=tuple(map(_variant, variants)),
        sets=_constants(text, items_of(fields, "sets")),
        line=fields["text"].line,
    )
    return with_variants_in_step(pattern, [variant.place for variant in variants])


def shadowed(template: Template) -> Iterator[tuple[Pattern, str]]:
    """The patterns whose values all go to an earlier one that differs only in its names, and a message."""
    firsts: dict[object, Pattern] = {}
    for aspect in merge_namesakes(template)[0].aspects:
        for pattern in aspect.patterns:
            first = firsts.setdefault((_wording(pattern.text), *map(_takes, pattern.slots)), pattern)
            pairs = zip(pattern.slots, first.slots, strict=True)
            lost = [f"{{{own.name}}}" for own, other in pairs if own.name and own.name != other.name]
            if lost and set(map(_wording, pattern.variants)) <= set(map(_wording, first.variants)):
                yield (
                    pattern,
                    f"The pattern {pattern.text!r} will never fill {', '.join(lost)}, since {first.text!r} "
                    f"on line {first.line} takes the same words first. Delete one, or tell their slots "
                    "apart by `type`, `values` or `regex`.",
                )


def _wording(text: str) -> str:
    return " ".join(NAMED_SLOT.sub("?", text).casefold().split()).rstrip(". ")


def _takes(slot: Slot) -> tuple[object, ...]:
    """All that decides which values a slot takes."""
    values = frozenset(value.casefold() for value in slot.values)
    return slot.type, implied_type(slot), frozenset(slot.examples), values, slot.regex


def _clause(place: Value, what: str) -> str:
    text = _NO_BREAK_SPACE.sub(" ", place.text(what).strip())
    _check(place, text, [])
    return text


def _variant(entry: Value) -> str:
    text = _clause(entry, "A variant")
    if None in slot_names(text):
        raise entry.mistake(f"The variant {text!r} has a slot ?. Write one of its pattern's, as {{name}}.")
    return text


def _constants(text: str, entries: list[Value]) -> tuple[tuple[str, str], ...]:
    constants: dict[str, list[str]] = {}
    example = "Write it as sets: {family_friendly: yes}, and put text with a comma in 'quotes'."
    for key, value in (pair for entry in entries for pair in entry.pairs(f"`sets` lacks a colon. {example}")):
        field = key.text("A field's name").strip()
        if field in constants:
            raise key.mistake(f"{field!r} is set twice. Delete one, or give a list: {field}: [one, other].")
        if field in slot_names(text):
            raise key.mistake(
                f"{field!r} is a slot of the pattern {text!r}, so `sets` cannot fill it. Rename one of them."
            )
        own = [item.text("A constant").strip() for item in value.items(keep_nulls=True)]
        if not (field and own and all(own)):
            raise key.mistake(f"`sets` needs a field and a value, and has {field or own!r} alone. {example}")
        constants[field] = own
    return tuple((field, constant) for field, own in constants.items() for constant in own)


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
    fields = {"name": entry} if entry.is_text else entry.fields("a slot", _SLOT_KEYS)
    kind = line_of(fields, "type").lower().replace("organization", "organisation") or "other"
    regex = _regex(fields["regex"]) if "regex" in fields else None
    return Slot(
        line_of(fields, "name") or None,
        kind,
        texts_of(fields, "examples"),
        values=_values(fields["values"], regex) if "values" in fields else (),
        regex=regex,
        rare="rare" in fields and fields["rare"].truth("rare"),
    )


def _regex(place: Value) -> str:
    regex = place.text("A regex").rstrip("\n")  # which ends a block after `|`
    if not regex:
        raise place.mistake("The regex is empty, so the slot can take nothing. Write one, or delete `regex`.")
    if posix := _POSIX_CLASS.search(regex):
        raise place.mistake(f"Python's regexes have no {posix[0]}. Write a range such as [a-z], or \\d.")
    try:
        with warnings.catch_warnings(action="ignore", category=FutureWarning):
            re.compile(regex)
    except (re.error, OverflowError, RecursionError) as error:
        raise place.mistake(
            f"The regex {' '.join(regex[:80].split())} is not valid: {error}.\n"
            "Write it in Python's syntax and in 'single quotes', with \\ before a sign that means itself."
        ) from None
    return regex


def _values(place: Value, regex: str | None) -> tuple[str, ...]:
    if place.is_bare and ", " in (text := place.text("values")):
        raise place.mistake(f"Write several values as [{text}], or put a single one in 'quotes'.")
    texts = (item.text("Each of the values").strip() for item in place.items(keep_nulls=True))
    values = tuple(filter(None, texts))
    if not values:
        raise place.mistake("`values` is empty, so the slot can take nothing. List some, or delete `values`.")
    # The text may have a value in any case.
    refused = [one for one in values if regex and not _fits_in_some_case(regex, one)]
    if len(refused) == len(values):
        raise place.mistake(
            f"The regex {regex} fits none of the slot's values, so the slot can take nothing. "
            "Delete `values` or `regex`."
        )
    if refused:
        place.warn(f"The slot will never take {', '.join(map(repr, refused))}, which its regex refuses.")
    return values


def _fits_in_some_case(regex: str, value: str) -> bool:
    return bool(re.fullmatch(regex, value) or re.fullmatch(regex, value, re.IGNORECASE))


def _check(place: Value, text: str, slots: list[Slot]) -> None:
    try:
        check_pattern(text, slots)
    except EatmError as error:
        raise place.mistake(error) from None
