"""Whether a cell's values suit a slot, and how they are written there."""

import re
from collections.abc import Sequence
from functools import lru_cache

from eatm.english import lexicon
from eatm.english.articles import article_odds, has_determiner, indefinite, is_common_word, likeliest_article
from eatm.english.normal_forms import iso_date
from eatm.english.value_grammar import DATE, DEMONYM, MONTHS, QUANTITY, RANK, VALUE, kind_of
from eatm.patterns.held_slots import allows
from eatm.tables.writing.moulds import KIND, PHRASE, REGION, Gap

_LONGEST_VALUE = 30  # words
_UNLIKELY = -2.0  # log odds of "a"; below them is a plural, unlike "series", or an adjective

_ISO_DATE = re.compile(r"\d{4}-\d\d(?:-\d\d(?:T[\d:.+Z-]+)?)?")
_DAY = re.compile(
    r"(?<![\d-])\d\d?(?:st|nd|rd|th)?(?: of)? [A-Z][a-z]|[A-Z][a-z]+\.? \d\d?\b|\d[./-]\d\d?[./-]\d"
)
_STRETCH = re.compile(r"\d0'?s\b|centur|millenn|^(?:spring|summer|autumn|fall|winter) of", re.IGNORECASE)
_HOUSE_NUMBER = re.compile(r"\d+[a-zA-Z]? [A-Z]")
_CUT_SHORT = re.compile(r"(?:^| )(?:a|an|the|of|and|or|to|for|with|by|as)$")
_PREPOSITIONS = "|".join(lexicon.PREPOSITIONS - {"of"})
_GOES_ON = re.compile(rf" (?:{_PREPOSITIONS}|and|or) |, | of [a-z]")
_MARK_OF_TITLE = re.compile(rf" (?:{_PREPOSITIONS}) |[?!]")
_COMPLETED = re.compile(rf"(?:(?!(?:{_PREPOSITIONS}) )\S+ )+?of ")
_ARTICLES_IN_TEXT = lexicon.word_table("a: a an, the: the")
_kind_of = lru_cache(maxsize=2**14)(kind_of)


def misfit(value: str, gap: Gap) -> str | None:
    """Why the slot cannot take the value."""
    if gap.slot.values or gap.slot.regex:
        return None if allows(gap.slot, value) else "its slot does not allow it"
    if gap.type == "date":
        return None if is_number(value, DATE) else "it is no date"
    if gap.type == "quantity":
        is_counted = _kind_of(value) in (QUANTITY, RANK) or any(map(str.isdigit, value))
        return None if is_counted or value in gap.slot.examples else "it is no quantity"
    if value.count(" ") >= _LONGEST_VALUE:
        return "it is too long for a slot"
    is_open = value.count('"') % 2 or value.count("(") != value.count(")")
    if is_open or _CUT_SHORT.search(value) or value in lexicon.INCOMPLETE:
        return "it is not a whole phrase"
    if (
        gap.role == KIND
        and re.search("[a-rt-z]s$", value)
        and article_odds(value.split()[-1], "be")[0] < _UNLIKELY
    ):
        return "it is a plural"
    if gap.rival and article_odds(value, "be")[0] > _UNLIKELY and not _COMPLETED.match(value):
        return f"it would read as {gap.rival}"
    return None


def is_number(value: str, kinds: str = DATE + QUANTITY) -> bool:
    return _kind_of(value) in kinds or value.isdigit() or bool(_ISO_DATE.fullmatch(value))


def goes_on(value: str) -> bool:
    """Whether what follows it could be taken for more of it: "work on lasers and ..."."""
    return bool(_GOES_ON.search(value)) and not is_number(value) and value[-1] not in '"”'


def distinct_dates(values: Sequence[str]) -> list[str]:
    """Without those that another gives more exactly: "2000" beside "14 July 2000"."""
    dates = {iso_date(value) or value: value for value in reversed(values)}
    return [value for date, value in dates.items() if sum(one.startswith(date) for one in dates) == 1]


def is_address(value: str, gap: Gap) -> bool:
    return gap.type == "place" and gap.role == PHRASE and bool(_HOUSE_NUMBER.match(value))


def has_day(date: str) -> bool:
    return bool(_DAY.search(date))


def written(values: Sequence[str], gap: Gap, source: str) -> str:
    """`source` is the text that the values may have been taken from."""
    items = [_item(value, gap, source) for value in sorted(values, key=goes_on)]
    if len(items) == 2 and is_address(items[0], gap):
        return " in ".join(items)
    if gap.role == REGION or len(items) == 1:
        return ", ".join(items)
    if (
        gap.role == KIND and len(items) == 2 and " " in items[1]
    ):  # "a firm and large employer" would read as one thing
        items[-1] = f"{indefinite(items[-1])} {items[-1]}"
    serial = "," * (len(items) > 2 and " and " in items[-1])
    return f"{', '.join(items[:-1])}{serial} and {items[-1]}"


def _item(value: str, gap: Gap, source: str) -> str:
    if _ISO_DATE.fullmatch(value) and (date := iso_date(value[:10])):  # as a spreadsheet holds a date
        year, month, *day = date.split("-")
        return " ".join([*(one.lstrip("0") for one in day), MONTHS[int(month) - 1].title(), year])
    if gap.type == "date":
        is_stretch = gap.role == PHRASE and _STRETCH.search(value) and not has_determiner(value)
        return f"the {value}" if is_stretch else value
    if gap.role == KIND:
        value = re.sub("^[Aa]n? ", "", value)
    is_capitalised = value.split()[-1].istitle() if gap.role == KIND else value == value.capitalize()
    if gap.takes_common_words and is_capitalised and value not in source:
        value = _in_lower_case(value)
    if gap.role != PHRASE or gap.type == "quantity" or value[0] in '"“' or not value[0].isascii():
        return value
    article, is_quoted = _in_source(value, source)
    if article is None:
        article = "" if _is_count(value) else likeliest_article(value, gap.context)
        is_quoted |= (
            not article and gap.type == "work" and value[0].isupper() and bool(_MARK_OF_TITLE.search(value))
        )
    value = f'"{value}"' if is_quoted else value
    return f"{indefinite(value) if article == 'a' else article} {value}".lstrip()


def _in_lower_case(value: str) -> str:
    """A sheet's "Italian Restaurant" is an "Italian restaurant"."""
    *modifiers, head = value.split()
    if not is_common_word(head):
        return value
    own = (one if _kind_of(one) == DEMONYM or not is_common_word(one) else one.lower() for one in modifiers)
    return " ".join([*own, head.lower()])


def _in_source(value: str, source: str) -> tuple[str | None, bool]:
    """The article that the text gives the value, or None if it does not tell; and whether it quotes it."""
    if (start := source.find(value)) < 0 or has_determiner(value):
        return None, False
    before = source[max(start - 15, 0) : start]
    is_quoted = before.endswith(('"', "“")) and source[start + len(value) :].lstrip(",.")[:1] in ('"', "”")
    word = "".join(before.split()[-1:]).lower() if before.endswith(" ") else ""
    return "" if is_quoted or word in lexicon.PREPOSITIONS else _ARTICLES_IN_TEXT.get(word), is_quoted


def _is_count(value: str) -> bool:
    """As "40 shops" is, and "40-seat hall" is not."""
    counted = VALUE.match(value)
    return bool(counted and counted[QUANTITY] and "-" not in value[: counted.end() + 1])
