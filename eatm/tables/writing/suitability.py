"""Whether a cell's values suit a slot."""

import re
from collections.abc import Sequence
from functools import lru_cache

from eatm.english import lexicon
from eatm.english.articles import article_odds
from eatm.english.normal_forms import iso_date
from eatm.english.value_grammar import DATE, DEMONYM, QUANTITY, RANK, kind_of
from eatm.patterns.held_slots import allows
from eatm.tables.writing.moulds import KIND, MODIFIER, Gap
from eatm.tables.writing.source_text import is_cut

ISO_DATE = re.compile(r"\d{4}-(?:0\d|1[0-2])(?:-[0-3]\d(?:[T ][\d:.+Z-]+)?)?")

_NO_VALUES = lexicon.word_set("none unknown null nan tbd tba yes no true false")
_LONGEST_VALUE = 30  # words
_UNLIKELY = -2.0  # log odds of an article; below them is a plural, unlike "series", or an adjective
_CUT_SHORT = re.compile(r"(?:^| )(?:a|an|the|of|and|or|to|for|with|by|as)$")
_PREPOSITIONS = "|".join(lexicon.PREPOSITIONS - {"of"})
_GOES_ON = re.compile(rf" (?:{_PREPOSITIONS}|and|or) |, | of [a-z]")
_COMPLETED = re.compile(rf"(?:(?!(?:{_PREPOSITIONS}) )\S+ )+?of ")
_SINGLED_OUT = re.compile(r"(?:first|second|third|last|only|one of (?:two|three|the first)) ")
_kind_of = lru_cache(maxsize=2**14)(kind_of)


def misfit(value: str, gap: Gap, source: str = "") -> str | None:
    """Why the slot cannot take the value. `source` is the row's own text."""
    if gap.slot.values or gap.slot.regex:
        return None if allows(gap.slot, value) else "its slot does not allow it"
    if value.casefold() in _NO_VALUES:
        return "it names nothing"
    if gap.type == "date":
        return None if is_number(value, DATE) else "it is no date"
    if gap.type == "quantity":
        is_counted = _kind_of(value) in (QUANTITY, RANK) or any(map(str.isdigit, value))
        return None if is_counted or value in gap.slot.examples else "it is no quantity"
    if value.count(" ") >= _LONGEST_VALUE:
        return "it is too long for a slot"
    if not _is_whole(value, gap, source):
        return "it is not a whole phrase"
    head = value.split()[-1]
    if gap.role == KIND and re.search("[a-rt-z]s$", head) and article_odds(head, "be")[0] < _UNLIKELY:
        return "it is a plural"
    if gap.rival and max(article_odds(value, "be")) > _UNLIKELY and not _COMPLETED.match(value):
        return f"it would read as {gap.rival}"
    return None


def _is_whole(value: str, gap: Gap, source: str) -> bool:
    is_open = value.count('"') % 2 or value.count("(") != value.count(")")
    if is_open or _CUT_SHORT.search(value) or value in lexicon.INCOMPLETE:
        return False
    # After "had" or "became", a learned slot takes whatever comes, and may stop short of the point.
    if not (gap.has_light_verb and gap.slot.examples and value[0].islower()) or gap.role == KIND:
        return True
    return not (is_cut(value, source) or (_SINGLED_OUT.match(value) and not goes_on(value)))


def is_number(value: str, kinds: str = DATE + QUANTITY) -> bool:
    return _kind_of(value) in kinds or value.isdigit() or bool(ISO_DATE.fullmatch(value))


def goes_on(value: str) -> bool:
    """Whether what follows it could be taken for more of it: "work on lasers and ..."."""
    return bool(_GOES_ON.search(value)) and not is_number(value) and value[-1] not in '"”'


def distinct(values: Sequence[str], gap: Gap) -> list[str]:
    """Without those that another outdoes: "2000" beside "July 2000", and "bar" beside "wine bar"."""
    if gap.type == "date":
        dates = {iso_date(value) or value: value for value in reversed(values)}
        return [value for date, value in dates.items() if sum(one.startswith(date) for one in dates) == 1]
    if gap.role == MODIFIER and gap.type == "place":  # "an American and Revlon actress"
        return [one for one in values if DEMONYM in map(_kind_of, re.split("[- ]", one))] or list(values)
    if gap.role != KIND:
        return list(values)
    return [value for value in values if not any(one.lower().endswith(f" {value.lower()}") for one in values)]
