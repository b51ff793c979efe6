"""From tokens to words: a name, a date, a quantity or a mention of the entity becomes one word."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from eatm.templates.clauses import english, kinds
from eatm.templates.clauses.kinds import Kind
from eatm.templates.labelled import Mention
from eatm.text.parse import Token

ENT = "ENT"
NO_TOKEN = Token("", -1, -1, "", "", "", 0, "", "")

_OPENERS = (
    english.HEDGES | {"as"} | {pair.split()[0] for pair in english.LONG_HEDGES | english.LONG_PREPOSITIONS}
)
_HYPHENS = ("-", "–", "/")
_LONGEST_QUOTED_NAME = 14


@dataclass(slots=True, eq=False)
class Word:
    """`text[start:end]` of the document, made of the sentence's `tokens[first:past]`."""

    text: str  # lower-cased
    key: str  # by which a pattern knows it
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


NO_WORD = Word("", "", kinds.PLAIN, "", -1, -1, -1, -1, NO_TOKEN)


def read_words(tokens: Sequence[Token], mentions: Sequence[Mention]) -> list[Word]:
    """The words outside brackets. Each holds the brackets that follow it as its `aside`."""
    scanner = _Scanner(tokens, mentions)
    words: list[Word] = []
    aside: list[Word] = []
    is_in_brackets = len(tokens) > 2 and tokens[0].word == "(" and ")" in (tokens[-1].word, tokens[-2].word)
    position, depth = int(is_in_brackets), 0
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


def split_names(words: Sequence[Word], tokens: Sequence[Token]) -> list[Word]:
    """The same words, with each token of a name on its own."""

    def piece(position: int) -> Word:
        token = tokens[position]
        text, kind = token.word.lower(), kinds.NAME if token.word[0].isupper() else kinds.PLAIN
        return Word(
            text, english.stem(text), kind, token.tag, token.start, token.end, position, position + 1, token
        )

    pieces: list[Word] = []
    for word in words:
        is_name = word.kind is kinds.NAME and word.tag != "QUOTED"
        pieces += map(piece, range(word.first, word.past)) if is_name else [word]
    return pieces


@lru_cache(maxsize=2**14)
def _ordinary_key(text: str, tag: str) -> str | None:
    """The key of a token that is surely a plain word by itself, as most are."""
    is_special = (
        text in _OPENERS
        or text in ("number", "most")
        or english.RANK.match(text)
        or english.ORDINAL.search(text)
        or english.DIRECTION.fullmatch(text)
    )
    is_ordinary = tag in (",", ".", ":") or (
        text.isalpha() and text.islower() and tag != "CD" and not is_special
    )
    return english.stem(text) or text if is_ordinary else None


class _Scanner:
    """Each `_past_...` method returns where its kind of word ends, or its argument if none starts there."""

    def __init__(self, tokens: Sequence[Token], mentions: Sequence[Mention]) -> None:
        self.mentions = dict(mentions)
        # Blanks at the end spare every look ahead, and a look back from 0, a test of the bounds.
        self.tokens = [*tokens, *[NO_TOKEN] * 6]
        self.lower = [token.word.lower() for token in self.tokens]

    def word_at(self, first: int) -> Word:
        token, text = self.tokens[first], self.lower[first]
        if (
            first not in self.mentions
            and self.lower[first + 1] not in _HYPHENS
            and (key := _ordinary_key(token.word, token.tag))
        ):
            return Word(text, key, kinds.PLAIN, token.tag, token.start, token.end, first, first + 1, token)
        if first in self.mentions:
            past = self.mentions[first]
            if (
                past == first + 1
                and text in english.POSSESSIVES
                and (text != "her" or token.dep == "poss" or token.tag == "PRP$")
            ):
                return self._word(first, past, kinds.ENTITY, "PRP$")
            return self._word(
                first, past - (past > first + 1 and self.lower[past - 1] == "'s"), kinds.ENTITY, "NNP"
            )
        if text == '"':
            return self._quoted(first)
        if text in _OPENERS and (word := self._idiom(first)):
            return word
        if token.word[0].islower() and token.tag != "CD" and text != "number":
            return self._plain(first)

        if (past := self._past_date(first)) > first:
            return self._word(first, past, kinds.DATE, "CD")
        if text.isdigit() and self.lower[first - 1] == "at" and self._is_capitalised(first + 1):  # an address
            return self._word(first, self._past_name(first + 1), kinds.NAME, "NNP")
        is_in_name = first > 0 and token.word.istitle() and self._is_capitalised(first + 1)
        if not is_in_name and (past := self._past_quantity(first)) > first:
            is_adjective = self.lower[past - 2] == "-" and self.tokens[past - 1].tag != "CD"  # "two-part"
            return self._word(first, past, *((kinds.PLAIN, "JJ") if is_adjective else (kinds.QUANTITY, "CD")))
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
        key = ENT if kind is kinds.ENTITY else english.stem(text)
        return Word(text, key, kind, tag or last.tag, tokens[first].start, last.end, first, past, link)

    def _idiom(self, first: int) -> Word | None:
        """A preposition of two words, or a quantity with its hedge: "more than 40"."""
        pair = " ".join(self.lower[first : first + 2])
        if pair == "as well":
            is_conjunction = self.lower[first + 2] == "as"
            return self._word(
                first, first + 2 + is_conjunction, kinds.PLAIN, "CC" if is_conjunction else "RB"
            )
        number = first + (2 if pair in english.LONG_HEDGES else self.lower[first] in english.HEDGES)
        if (
            number > first
            and self._past_date(number) == number
            and (past := self._past_quantity(number)) > number
        ):
            return self._word(first, past, kinds.QUANTITY, "CD")
        return self._word(first, first + 2, kinds.PLAIN, "IN") if pair in english.LONG_PREPOSITIONS else None

    def _plain(self, first: int) -> Word:
        past = self._past_hyphens(first + 1) if self.lower[first].isalnum() else first + 1
        if english.DIRECTION.fullmatch(self.lower[first]):
            past += self.tokens[past].word in ("east", "west")
            if english.DIRECTION.fullmatch(self.lower[past - 1]):
                return self._word(first, past, kinds.DIRECTION, "NN")
        if self.lower[first] == "most" and self.tokens[past].tag == "JJ":
            return self._word(first, self._past_hyphens(past + 1), kinds.ORDINAL, "JJ")
        last, tag = self.lower[past - 1], self.tokens[past - 1].tag
        if tag in ("JJ", "JJS") and (english.ORDINAL.search(last) or english.RANK.match(last)):
            return self._word(first, past, kinds.ORDINAL)
        word = self._word(first, past, kinds.PLAIN)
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
                    first + 1, past - (past > first + 2 and self.lower[past - 1] in ",."), kinds.NAME
                )
                word.tag, word.past = "QUOTED", past + 1
                return word
        return self._word(first, first + 1, kinds.PLAIN)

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
            if (demonym or (tokens[first].tag == "JJ" and english.DEMONYM.search(self.lower[first]))) and (
                self._is_capitalised(past - 1) or self.lower[past - 1] == "born"
            ):
                return self._word(first, past, kinds.DEMONYM, "JJ")
        if self.lower[end - 1] in english.TITLES:
            return self._word(first, past, kinds.PLAIN, "NN")
        # "a PhD", "her M.Sc.": an abbreviation that takes such a determiner is a common noun.
        if (
            end == first + 1
            and len(self.lower[first]) <= 2
            and tokens[first - 1].word == "of"
            and tokens[first].ner != "B-GPE"
        ):
            return self._word(first, end, kinds.PLAIN, "SYM")
        if end == first + 1 and self.lower[first - 1] in ("a", "an", "his", "her"):
            letters = tokens[first].word.replace(".", "")
            if len(letters) <= 5 and letters[1:] != letters[1:].lower():
                return self._word(first, end, kinds.PLAIN, "NN")
        if (
            end == first + 1
            and tokens[first].word.isupper()
            and tokens[first].tag == "NN"
            and not tokens[first].ner
        ):
            return self._word(first, end, kinds.PLAIN)
        return self._word(first, end, kinds.NAME, "NNP")

    def _touches(self, position: int) -> bool:
        return self.tokens[position].start == self.tokens[position - 1].end

    def _is_capitalised(self, position: int) -> bool:
        token = self.tokens[position]
        if not token.word[:1].isupper() or position in self.mentions:
            return False
        return position > 0 or token.tag.startswith("NNP") or token.ner == "B-NORP"

    def _past_hyphens(self, past: int) -> int:
        while self.lower[past] in _HYPHENS and self._touches(past) and self._touches(past + 1):
            if not self.lower[past + 1][0].isalnum():
                break
            past += 2
        return past

    def _past_date(self, first: int) -> int:
        lower, past = self.lower, first
        past += bool(english.DAY.fullmatch(lower[past]))
        if lower[past] not in english.MONTHS:
            is_year = english.YEAR.fullmatch(lower[first]) and lower[first + 1] not in english.UNITS
            is_count = self.tokens[first + 1].tag == "NNS" and self.tokens[first].dep == "nummod" and self.tokens[first - 1].tag not in ("DT", "PRP$") and lower[first - 1] != "in"
            if not is_year or is_count or self.tokens[first].ner.endswith("MONEY"):
                return first
            is_range = (
                lower[first + 1] in english.DASHES and lower[first + 2].isdigit() and self._touches(first + 2)
            )
            return first + (3 if is_range else 1)
        past += 1
        past += bool(english.DAY.fullmatch(lower[past]))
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
                is_numbered = self.lower[past].isdigit() and not self.tokens[past + 1].tag.startswith(
                    ("NN", "JJ")
                )
                return past + (
                    (self.tokens[past].ner.startswith("I-") and self.lower[past].isdigit())
                    or (is_numbered and len(self.lower[past]) < 4)
                )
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
            case (
                "&"
                | "do"
                | "dos"
                | "nad"
                | "am"
                | "de"
                | "van"
                | "von"
                | "der"
                | "da"
                | "di"
                | "del"
                | "du"
                | "la"
                | "le"
            ):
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
