"""Where a date, a quantity or a name ends, among the tokens of a sentence."""

import re
from collections.abc import Sequence

from eatm.patterns.clauses import english
from eatm.text.parse import Mention, Token

NO_TOKEN = Token("", -1, -1, "", "", "", 0, "", "")
HYPHENS = ("-", "–", "/")

_NAME_PARTICLES = english.word_set("& am da de del der di do dos du la le nad van von")
_NEVER_IN_A_NAME = english.word_set('by with as ( ) [ ] " ;')
_FIGURES = re.compile(r"\d[\d.,–-]*")
_ORDINAL_FIGURES = re.compile(r"\d+(?:st|nd|rd|th)")
_ABSTRACT_NOUN = re.compile(r"(?:ics|ry|logy|nomy|cine|ture|ence|tion|ring)$")


class Spans:
    """Each `past_...` method returns where its kind of span ends, or its argument if none starts there."""

    def __init__(self, tokens: Sequence[Token], mentions: Sequence[Mention]) -> None:
        self.mentions = dict(mentions)
        # Blanks at the end spare every look ahead, and a look back from 0, a test of the bounds.
        self.tokens = [*tokens, *[NO_TOKEN] * 6]
        self.lower = [token.word.lower() for token in self.tokens]

    def touches(self, position: int) -> bool:
        """Whether no space comes before the token."""
        return self.tokens[position].start == self.tokens[position - 1].end

    def is_capitalised(self, position: int) -> bool:
        token = self.tokens[position]
        if not token.word[:1].isupper() or position in self.mentions:
            return False
        return position > 0 or token.tag.startswith("NNP") or token.ner == "B-NORP"

    def is_number(self, position: int) -> bool:
        return self.tokens[position].tag == "CD" or bool(_FIGURES.fullmatch(self.lower[position]))

    def past_word(self, first: int) -> int:
        """One token, or several that hyphens join."""
        past = first + 1
        while self.lower[past] in HYPHENS and self.touches(past) and self.touches(past + 1):
            if not self.lower[past + 1][:1].isalnum() or past + 1 in self.mentions:
                break
            past += 2
        return past

    def past_date(self, first: int) -> int:
        lower = self.lower
        month = first + bool(english.DAY.fullmatch(lower[first]))
        if lower[month] not in english.MONTHS or month in self.mentions:
            return self._past_years(first)
        past = month + 1 + bool(english.DAY.fullmatch(lower[month + 1]))
        year = past + (lower[past] in (",", "of"))
        if lower[year].isdigit() and len(lower[year]) in (3, 4):
            return year + 1
        begins_name = past == first + 1 and self.is_capitalised(past)
        return first if begins_name else past

    def _past_years(self, first: int) -> int:
        if not english.YEAR.fullmatch(self.lower[first]):
            return first
        before, token, after = (self.tokens[first + offset] for offset in (-1, 0, 1))
        is_count = token.dep == "nummod" and after.tag == "NNS" and before.tag not in ("DT", "PRP$")
        if (is_count and before.word != "in") or after.word in english.UNITS or before.tag == "$":
            return first
        if before.word in ("of", "is", "was") and self.lower[first - 2] in english.MEASURES:
            return first
        is_range = (
            after.word in english.DASHES and self.lower[first + 2].isdigit() and self.touches(first + 2)
        )
        return first + (3 if is_range else 1)

    def past_quantity(self, first: int) -> int:
        tokens, lower = self.tokens, self.lower
        number = first + (tokens[first].tag == "$" or lower[first] in ("#", "no.", "number"))
        number += 2 * (lower[first : first + 2] == ["no", "."])
        if not self.is_number(number) or lower[first : first + 2] == ["one", "of"]:
            return first
        past = self.past_word(number)
        if (lower[past] in english.DASHES or lower[past] == "to") and self.is_number(past + 1):
            past += 2
        while lower[past] in english.UNITS:
            past += 1
        return past

    def past_demonym(self, first: int) -> int:
        """As in "West German" and "Dutch-born"."""
        tokens, past = self.tokens, self.past_word(first)
        while tokens[past].ner == "I-NORP":
            past = self.past_word(past)
        if english.DIRECTION.fullmatch(self.lower[first]) and tokens[past].ner.endswith("NORP"):
            past += 1
        is_labelled = tokens[first].ner.endswith("NORP") or tokens[past - 1].ner.endswith("NORP")
        is_shaped = tokens[first].tag == "JJ" and english.DEMONYM.search(self.lower[first])
        ends_well = self.is_capitalised(past - 1) or self.lower[past - 1] == "born"
        return past if (is_labelled or is_shaped) and ends_well else first

    def past_name(self, first: int) -> int:
        """From a capitalised token."""
        past = self.past_word(first)
        while True:
            following = past
            if not self.is_capitalised(past):
                following = self._past_link(first, past)
                if following == past or not self.is_capitalised(following):
                    return past + self._numbers_name(past)
            if self.lower[following] in english.MONTHS and self.past_date(following) > following + 1:
                return past
            past = self.past_word(following)

    def past_numbered_name(self, first: int) -> int:
        """As in "55th Street", but not "the 5th President" or "the 10th Bond film", which are ranks."""
        if not (_ORDINAL_FIGURES.fullmatch(self.lower[first]) and self.is_capitalised(first + 1)):
            return first
        past = self.past_name(first + 1)
        is_rank = self.tokens[past].tag.startswith(("NN", "JJ")) or self.past_demonym(first + 1) == past
        is_title = not english.TITLES.isdisjoint(self.lower[first:past])
        return first if is_rank or is_title or self.past_date(first) > first else past

    def _numbers_name(self, position: int) -> bool:
        """As in "Route 9", but not "in Kent 9 miles from"."""
        token = self.tokens[position]
        if not token.word.isdigit():
            return False
        stands_alone = len(token.word) < 4 and not self.tokens[position + 1].tag.startswith(("NN", "JJ"))
        return token.ner.startswith("I-") or stands_alone

    def _past_link(self, first: int, past: int) -> int:
        """Past the small words that go on with a name, as in "Bank of the West"."""
        tokens, link = self.tokens, self.lower[past]
        if not link or link in _NEVER_IN_A_NAME or self.lower[past - 1] in english.TITLES:
            return past
        following = past + 1 + (self.lower[past + 1] in ("the", "der", "la"))
        if not tokens[following].word[:1].isupper():
            return past
        left, right = tokens[past - 1].ner[2:], tokens[following].ner
        is_one_entity = right.startswith("I-") and tokens[past].ner.startswith("I-")
        match link:
            case "of":
                joins = is_one_entity or not right or (past == first + 1 and left != "PERSON")
            case "for" | "in":
                is_topic = left == "WORK_OF_ART" or _ABSTRACT_NOUN.search(self.lower[following])
                is_place = right[2:] in ("GPE", "DATE", "LOC") or following > past + 1
                joins = (is_one_entity and link == "for") or bool(is_topic and not is_place)
            case "and":
                joins = is_one_entity and left not in ("PERSON", "GPE") and "of" in self.lower[first:past]
            case ",":
                joins = self.lower[past + 1] in english.NAME_SUFFIXES
            case _ if _ORDINAL_FIGURES.fullmatch(link):  # "East 55th Street"
                joins = self.past_date(past) == past
            case _:
                is_foreign = tokens[past].tag in ("NNP", "FW") and len(link) <= 3
                joins = is_one_entity or is_foreign or link in _NAME_PARTICLES
        return following if joins else past
