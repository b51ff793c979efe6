"""From tokens to words: a name, a date, a quantity or a mention of the entity becomes one word."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from eatm.templates.clauses import english
from eatm.templates.labelled import Mention
from eatm.text.parse import Token

ENTITY = "ENT"

_YEAR = re.compile(r"(?:mid-)?(?:1\d|20)\d\d(?:s|[-–/]\d{2,4})?")
_DAY = re.compile(r"[0-3]?\d(?:st|nd|rd|th)?(?:[-–/][0-3]?\d)?")
_ORDINAL = re.compile(
    r"first|second|third|(?:four|fif|six|seven|eigh|nin|ten|twelf|teen|tie)th$|\d+(?:st|nd|rd|th)"
)
_QUANTITY = re.compile(
    r"(?:no\. ?|number |\W)?(?:\d[\d.,–-]*|one|two|three|four|five|six|seven|eight|nine|ten)(?: ?\S+)?"
)
_LONGEST_QUOTED_NAME = 14


class Kind(StrEnum):
    """What a word is, and so what a slot can take."""

    ENTITY = "entity"
    DATE = "date"
    QUANTITY = "quantity"
    ORDINAL = "ordinal"
    NAME = "name"
    DEMONYM = "demonym"
    DIRECTION = "direction"
    PLAIN = "plain"


@dataclass(slots=True)
class Word:
    """`text[start:end]` of the document, made of the sentence's `tokens[first:past]`."""

    text: str  # lower-cased
    kind: Kind
    tag: str
    start: int
    end: int
    first: int
    past: int
    token: Token  # the one that links the word to the rest of the sentence
    aside: Sequence["Word"] = ()  # what follows it in brackets

    @property
    def label(self) -> str:
        """spaCy's entity label. Whatever stands in quotes counts as a work."""
        return "WORK_OF_ART" if self.tag == "QUOTED" else self.token.ner[2:]


def read_words(tokens: Sequence[Token], mentions: Sequence[Mention]) -> list[Word]:
    """The words outside brackets. Each holds the brackets that follow it as its `aside`."""
    scanner = _Scanner(tokens, mentions)
    words: list[Word] = []
    aside: list[Word] = []
    position = depth = 0
    while position < len(tokens):
        text = scanner.lower[position]
        if text in ("(", "[") and position not in scanner.mentions:
            depth += 1
        elif text in (")", "]"):
            depth = max(0, depth - 1)
            if not depth and words and aside:
                words[-1].aside, aside = [*words[-1].aside, *aside], []
        else:
            word = scanner.word_at(position)
            if word.text != '"':
                (aside if depth else words).append(word)
            position = word.past - 1
        position += 1
    return words


def kind_of_text(text: str) -> Kind:
    """The kind of a slot's example, for which there is no parse."""
    words = text.lower().replace(",", " ").split() or [""]
    if all(w in english.MONTHS or _YEAR.fullmatch(w) or _DAY.fullmatch(w) for w in words) and not all(
        map(_DAY.fullmatch, words)
    ):
        return Kind.DATE
    if _ORDINAL.search(text) and len(words) == 1:
        return Kind.ORDINAL
    if english.DIRECTION.fullmatch(text):
        return Kind.DIRECTION
    if _QUANTITY.fullmatch(text.lower()):
        return Kind.QUANTITY
    return Kind.NAME if text[:1].isupper() else Kind.PLAIN


class _Scanner:
    """Each `_past_...` method returns where its kind of word ends, or its argument if none starts there."""

    def __init__(self, tokens: Sequence[Token], mentions: Sequence[Mention]) -> None:
        self.mentions = dict(mentions)
        # Blanks at the end spare every look ahead, and a look back from 0, a test of the bounds.
        self.tokens = [*tokens, *[Token("", -1, -1, "", "", "", 0, "", "")] * 4]
        self.lower = [token.word.lower() for token in self.tokens]

    def word_at(self, first: int) -> Word:
        token, text = self.tokens[first], self.lower[first]
        if first in self.mentions:
            past = self.mentions[first]
            if token.tag == "PRP$" and past == first + 1:
                return self._word(first, past, Kind.ENTITY, "PRP$")
            return self._word(
                first, past - (past > first + 1 and self.lower[past - 1] == "'s"), Kind.ENTITY, "NNP"
            )
        if text == '"':
            return self._quoted(first)
        if token.word.islower() and token.tag != "CD" and text != "number":
            return self._plain(first)
        if (past := self._past_date(first)) > first:
            return self._word(first, past, Kind.DATE, "CD")
        if (past := self._past_quantity(first)) > first:
            return self._word(first, past, Kind.QUANTITY, "CD")
        if self._is_capitalised(first):
            return self._capitalised(first)
        return self._plain(first)

    def _word(self, first: int, past: int, kind: Kind, tag: str | None = None) -> Word:
        tokens = self.tokens
        link = last = tokens[past - 1]
        text = self.lower[first]
        if past > first + 1:
            link = next((t for t in reversed(tokens[first:past]) if not first <= t.head < past), last)
            text += "".join(" " * (not self._touches(i)) + self.lower[i] for i in range(first + 1, past))
        return Word(text, kind, tag or last.tag, tokens[first].start, last.end, first, past, link)

    def _plain(self, first: int) -> Word:
        past = self._past_hyphens(first + 1) if self.lower[first].isalnum() else first + 1
        if english.DIRECTION.fullmatch(self.lower[first]):
            past += self.tokens[past].word in ("east", "west")
            if english.DIRECTION.fullmatch(self.lower[past - 1]):
                return self._word(first, past, Kind.DIRECTION, "NN")
        if _ORDINAL.search(self.lower[past - 1]) and self.tokens[past - 1].tag == "JJ":
            return self._word(first, past, Kind.ORDINAL)
        word = self._word(first, past, Kind.PLAIN)
        if past > first + 1 and not word.tag.startswith(("NN", "VB")):
            word.tag = "JJ"
        return word

    def _quoted(self, first: int) -> Word:
        inside = self.lower[first + 1 : first + 2 + _LONGEST_QUOTED_NAME]
        if (
            self._touches(first + 1)
            and '"' in inside[1:]
            and inside[0] != "("
            and first + 1 not in self.mentions
        ):
            past = first + 1 + inside.index('"', 1)
            if self._touches(past) and not self.tokens[first + 1].word.islower():
                word = self._word(
                    first + 1, past - (past > first + 2 and self.lower[past - 1] in ",."), Kind.NAME
                )
                word.tag, word.past = "QUOTED", past + 1
                return word
        return self._word(first, first + 1, Kind.PLAIN)

    def _capitalised(self, first: int) -> Word:
        tokens, past = self.tokens, self._past_hyphens(first + 1)
        end = self._past_name(first)
        before_noun = tokens[end].word.islower() and tokens[end].tag.startswith(("NN", "JJ"))
        if before_noun or end == past:
            while tokens[past].ner == "I-NORP":
                past = self._past_hyphens(past + 1)
            if english.DIRECTION.fullmatch(self.lower[first]) and tokens[past].ner.endswith("NORP"):
                past += 1
            demonym = tokens[first].ner.endswith("NORP") or tokens[past - 1].ner.endswith("NORP")
            if (demonym or tokens[first].tag == "JJ") and (
                self._is_capitalised(past - 1) or self.lower[past - 1] == "born"
            ):
                return self._word(first, past, Kind.DEMONYM, "JJ")
        if self.lower[end - 1] in english.TITLES:
            return self._word(first, end, Kind.PLAIN, "NN")
        # "a PhD", "her M.Sc.": an abbreviation that takes such a determiner is a common noun.
        if end == first + 1 and self.lower[first - 1] in ("a", "an", "his", "her"):
            letters = tokens[first].word.replace(".", "")
            if len(letters) <= 5 and letters[1:] != letters[1:].lower():
                return self._word(first, end, Kind.PLAIN, "NN")
        return self._word(first, end, Kind.NAME, "NNP")

    def _touches(self, position: int) -> bool:
        return self.tokens[position].start == self.tokens[position - 1].end

    def _is_capitalised(self, position: int) -> bool:
        token = self.tokens[position]
        if not token.word[:1].isupper() or position in self.mentions:
            return False
        return position > 0 or token.tag.startswith("NNP") or token.ner == "B-NORP"

    def _past_hyphens(self, past: int) -> int:
        while self.lower[past] in ("-", "–", "/") and self._touches(past) and self._touches(past + 1):
            if not self.lower[past + 1][0].isalnum():
                break
            past += 2
        return past

    def _past_date(self, first: int) -> int:
        lower, past = self.lower, first
        past += bool(_DAY.fullmatch(lower[past]))
        if lower[past] not in english.MONTHS:
            is_year = _YEAR.fullmatch(lower[first]) and lower[first + 1] not in english.UNITS
            return first + bool(is_year and not self.tokens[first].ner.endswith(("CARDINAL", "MONEY")))
        past += 1
        past += bool(_DAY.fullmatch(lower[past]))
        year = past + (lower[past] in (",", "of"))
        if lower[year].isdigit() and len(lower[year]) in (3, 4):
            return year + 1
        is_part_of_name = past == first + 1 and self._is_capitalised(past)
        return first if is_part_of_name else past

    def _past_quantity(self, first: int) -> int:
        tokens, lower = self.tokens, self.lower
        past = first + (tokens[first].tag == "$" or lower[first] in ("#", "no.", "number"))
        past += 2 * (lower[first] == "no" and lower[first + 1] == ".")
        if tokens[past].tag != "CD" or (lower[first] == "one" and lower[first + 1] == "of"):
            return first
        past = self._past_hyphens(past + 1)
        if (lower[past] in english.DASHES or lower[past] == "to") and tokens[past + 1].tag == "CD":
            past += 2
        while lower[past] in english.UNITS:
            past += 1
        return past

    def _past_name(self, first: int) -> int:
        past = self._past_hyphens(first + 1)
        while True:
            following = past if self._is_capitalised(past) else self._past_link(first, past)
            if not self._is_capitalised(following) or self._past_date(following) > following + 1:
                number = self.lower[past].isdigit() and self.tokens[past].ner.startswith("I-")
                return past + number
            past = self._past_hyphens(following + 1)

    def _past_link(self, first: int, past: int) -> int:
        """Past the small words that go on with a name, as in "Bank of the West"."""
        tokens, link = self.tokens, self.lower[past]
        if not link or self.lower[past - 1] in english.TITLES:
            return past
        following = past + 1 + (self.lower[past + 1] in ("the", "der", "la"))
        left, right = tokens[past - 1].ner[2:], tokens[following].ner
        same_entity = right.startswith("I-") and tokens[past].ner.startswith("I-")
        match link:
            case "&" | "de" | "van" | "von" | "der" | "da" | "di" | "del" | "du" | "la" | "le":
                joins = True
            case "of":
                joins = same_entity or not right or (past == first + 1 and left != "PERSON")
            case "for" | "in":
                joins = (same_entity and link == "for") or (
                    left == "WORK_OF_ART"
                    and following == past + 1
                    and right[2:] not in ("GPE", "DATE", "LOC")
                )
            case "and":
                joins = same_entity and left not in ("PERSON", "GPE") and "of" in self.lower[first:past]
            case ",":
                joins = self.lower[past + 1] in ("inc.", "inc", "jr.", "sr.", "ltd.", "llc")
            case "'s" | ".":
                joins = same_entity
            case "by" | "with" | "as" | "(" | ")" | "[" | "]" | '"' | ";":
                joins = False
            case _:
                joins = same_entity or (tokens[past].tag in ("NNP", "FW") and len(link) <= 3)
        return following if joins else past
