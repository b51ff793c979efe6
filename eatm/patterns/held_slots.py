"""The values of a slot that an editor has held to a list or to a regular expression."""

import re
from collections.abc import Sequence

from eatm.english.lexicon import UNDOING
from eatm.patterns.blanks import Value, is_held
from eatm.patterns.template import Slot
from eatm.text.markup import touch, value_at
from eatm.text.parse import Token

_MOST_BEFORE, _MOST_AFTER = 4, 8  # tokens


def held_values(text: str, tokens: Sequence[Token], slot: Slot, value: Value) -> list[Value]:
    """The longest stretch that the slot allows at that value, if any.

    The editor knows better than the grammar where "fish and chips" or a telephone number ends. The stretch
    must have the value's head, unless the value only modifies a noun.
    """
    if not is_held(slot):
        return [value]
    inside = [at for at, token in enumerate(tokens) if value.start < token.end and token.start < value.end]
    is_modifier = value.head is not value.phrase.head
    needed = [
        at for at in inside if is_modifier or value.head.start < tokens[at].end <= value.head.end
    ] or inside
    stretches = [
        (tokens[first].start, tokens[last].end)
        for first in range(max(0, inside[0] - _MOST_BEFORE), needed[-1] + 1)
        if not (_is_hyphen(text, tokens, first - 1) or (first and tokens[first - 1].word.lower() in UNDOING))
        for last in range(max(first, needed[0]), min(len(tokens), inside[-1] + _MOST_AFTER + 1))
        if not _is_hyphen(text, tokens, last + 1)
    ]
    if allows(slot, value_at(text, value.start, value.end)) and not slot.values:
        return [value]  # or ".*" would take in all that is near
    allowed = [span for span in [(value.start, value.end), *stretches] if allows(slot, value_at(text, *span))]
    return [
        value._replace(start=start, end=end)
        for start, end in sorted(allowed, key=lambda one: one[0] - one[1])[:1]
    ]


def _is_hyphen(text: str, tokens: Sequence[Token], at: int) -> bool:
    """One that joins two tokens, so that neither is a value: "non-vegan", "212-555-1234"."""
    is_inside = 0 < at < len(tokens) - 1 and tokens[at].word == "-"
    return is_inside and all(touch(text, tokens[one].end, tokens[one + 1].start) for one in (at - 1, at))


def allows(slot: Slot, value: str) -> bool:
    words = value.casefold().split()
    is_listed = not slot.values or any(words == one.casefold().split() for one in slot.values)
    return is_listed and (not slot.regex or re.fullmatch(slot.regex, value) is not None)
