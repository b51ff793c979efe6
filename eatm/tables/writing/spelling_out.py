"""A cell's values as they stand in a sentence: with their articles, in a list, and with dates in words."""

import re
from collections.abc import Sequence

from eatm.english import lexicon
from eatm.english.articles import article_odds, has_determiner, indefinite, is_common_word, likeliest_article
from eatm.english.morphology import is_past
from eatm.english.normal_forms import iso_date
from eatm.english.value_grammar import COMPASS, DEMONYM, MONTHS, QUANTITY, VALUE, kind_of
from eatm.tables.writing.moulds import KIND, MODIFIER, PHRASE, REGION, Gap
from eatm.tables.writing.source_text import OWNED, as_listed, setting_of
from eatm.tables.writing.suitability import ISO_DATE, goes_on

_SURE = 2.0  # log odds of an article before a lone word, which may be a mass noun that the weights lack
_DAY = re.compile(
    r"(?<![\d-])\d\d?(?:st|nd|rd|th)?(?: of)? [A-Z][a-z]|[A-Z][a-z]+\.? \d\d?\b|\d[./-]\d\d?[./-]\d"
)
_STRETCH = re.compile(r"\d0'?s\b|centur|millenn|^(?:spring|summer|autumn|fall|winter) of", re.IGNORECASE)
_HOUSE_NUMBER = re.compile(r"\d+(?:[a-zA-Z]|-\d+)? [A-Z]")
_MARK_OF_TITLE = re.compile(rf" (?:{'|'.join(lexicon.PREPOSITIONS - {'of'})}) |[?!]")


def is_address(value: str, gap: Gap) -> bool:
    return gap.type == "place" and gap.role == PHRASE and bool(_HOUSE_NUMBER.match(value))


def has_day(date: str) -> bool:
    return bool(_DAY.search(date))


def spell_out(values: Sequence[str], gap: Gap, source: str, owning: str) -> str:
    """`source` is the row's own text, and `owning` the entity's possessive pronoun. Either may be empty."""
    if values[1:] and gap.role != REGION and (rest := as_listed(values, source)):
        return _item(values[0], gap, source, owning) + rest
    items = [_item(value, gap, source, owning) for value in sorted(values, key=goes_on)]
    if any(one.endswith('"') for one in items):  # titles are quoted alike
        items = [
            f'"{one}"' if one in values and one[0].isupper() and '"' not in one else one for one in items
        ]
    if len(items) == 2 and gap.role == MODIFIER and items[0].endswith("-born"):
        return " ".join(items)
    if len(items) == 2 and is_address(items[0], gap):
        return " in ".join(items)
    if gap.role == REGION or len(items) == 1:
        return ", ".join(items)
    # "A firm and large employer" would read as one thing.
    if gap.role == KIND and len(items) == 2 and " " in items[1]:
        items[1] = f"{indefinite(items[1])} {items[1]}"
    serial = "," * (len(items) > 2 and " and " in items[-1])
    return f"{', '.join(items[:-1])}{serial} and {items[-1]}"


def _item(value: str, gap: Gap, source: str, owning: str) -> str:
    if ISO_DATE.fullmatch(value) and (date := iso_date(value[:10])):  # as a spreadsheet holds a date
        year, month, *day = date.split("-")
        return " ".join([*(one.lstrip("0") for one in day), MONTHS[int(month) - 1].title(), year])
    if gap.type == "date":
        is_stretch = gap.role == PHRASE and _STRETCH.search(value) and not has_determiner(value)
        return f"the {value}" if is_stretch else value
    value = next((one for one in gap.slot.values if one.casefold() == value.casefold()), value)
    value = re.sub(r"(?<=[a-z]{5})\.$", "", value)  # a typist's full stop, and no abbreviation's
    if gap.role == KIND:
        value = re.sub("(?i)^(?:an?|the) ", "", value)
    is_capitalised = value.split()[-1].istitle() if gap.role == KIND else value == value.capitalize()
    if gap.takes_common_words and is_capitalised and value not in source:
        value = _in_lower_case(value)
    if (
        gap.role != PHRASE
        or gap.type == "quantity"
        or has_determiner(value)
        or not value[0].isascii()
        or COMPASS.fullmatch(value)
    ):
        return value
    article, is_quoted = setting_of(value, source)
    if article is None:
        article = _guessed_article(value, gap)
        is_title = gap.type == "work" and value[0].isupper() and _MARK_OF_TITLE.search(value)
        is_quoted |= not article and bool(is_title)
    if article == OWNED:
        article = owning or _unowned_article(value, gap)
    value = f'"{value}"' if is_quoted else value
    return f"{indefinite(value) if article == 'a' else article} {value}".lstrip()


def _guessed_article(value: str, gap: Gap) -> str:
    counted = VALUE.match(value)  # "40 shops", unlike "40-seat hall"
    if value[0] == '"' or (counted and counted[QUANTITY] and "-" not in value[: counted.end() + 1]):
        return ""
    first, *rest = value.split()
    if is_past(first) and rest and rest[0] in lexicon.PREPOSITIONS:  # "owned by"
        return ""
    is_lone_object = value.isalpha() and value.islower() and " " not in gap.context
    if is_lone_object and not gap.has_light_verb and max(article_odds(value, gap.context)) < _SURE:
        return ""
    article = likeliest_article(value, gap.context)
    if article and gap.context == "know for" and value[0].islower():
        return "the" if " of " in value else OWNED
    return article


def _unowned_article(value: str, gap: Gap) -> str:
    """For "her roles in" or "his degree", where the gender is not known."""
    if value[0].islower() and " of " not in value:
        return "a" if article_odds(value, "have")[0] > 0 else ""
    return likeliest_article(value, gap.context)


def _in_lower_case(value: str) -> str:
    """A sheet's "Italian Restaurant" is an "Italian restaurant"."""
    *modifiers, head = value.split()
    if not is_common_word(head):
        return value
    own = (one if kind_of(one) == DEMONYM or not is_common_word(one) else one.lower() for one in modifiers)
    return " ".join([*own, head.lower()])
