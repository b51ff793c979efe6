"""The kinds of word, which decide what a slot can take."""

import re
from enum import StrEnum

from eatm.patterns.clauses import english


class Kind(StrEnum):
    ENTITY = "entity"
    DATE = "date"
    QUANTITY = "quantity"
    ORDINAL = "ordinal"
    NAME = "name"
    DEMONYM = "demonym"
    DIRECTION = "direction"
    PLAIN = "plain"


# Python 3.11 finds a module's attribute ten times as fast as an enum's member, and each word needs these.
ENTITY, DATE, QUANTITY, ORDINAL, NAME, DEMONYM, DIRECTION, PLAIN = tuple(Kind)

_NUMBER = r"\d[\d.,–-]*|one|two|three|four|five|six|seven|eight|nine|ten"
_HEDGE = "|".join(map(re.escape, sorted(english.HEDGES | english.LONG_HEDGES)))
_QUANTITY = re.compile(rf"(?:(?:{_HEDGE}) )?(?:no\. ?|number |\W)?(?:{_NUMBER})(?: ?(?P<unit>\S+))?")


def of_text(text: str) -> Kind:
    """The kind of a slot's example, for which there is no parse."""
    words = text.lower().replace(",", " ").split() or [""]
    beside_days = [word for word in words if not english.DAY.fullmatch(word)]
    if beside_days and all(word in english.MONTHS or english.YEAR.fullmatch(word) for word in beside_days):
        return DATE
    if text.islower() and (
        (english.ORDINAL.search(words[0]) and len(words) == 1)
        or (len(words) <= 2 and english.RANK.match(text))
    ):
        return ORDINAL
    if english.DIRECTION.fullmatch(text):
        return DIRECTION
    if (match := _QUANTITY.fullmatch(text.lower())) and (not match["unit"] or match["unit"] in english.UNITS):
        return QUANTITY
    return NAME if text[:1].isupper() else PLAIN
