"""From tokens to words: a name, a date, a quantity or a mention of the entity becomes one word."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from eatm.patterns.clauses import english, kinds
from eatm.patterns.clauses.kinds import Kind
from eatm.patterns.clauses.spans import HYPHENS, NO_TOKEN, Spans
from eatm.text.parse import Mention, Token

ENT = "ENT"

_OPENERS = {pair.split()[0] for pair in english.LONG_HEDGES | english.LONG_PREPOSITIONS} | english.HEDGES
_OPENERS |= {"as", "most", "not", "number"}
_BEFORE_NUMBERS = english.MONTHS | {"#", "no", "no.", "number"}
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
    lower, mentioned = scanner.lower, scanner.mentions
    position, depth, end = int(is_in_brackets), 0, len(tokens)
    while position < end:
        token, text, past = tokens[position], lower[position], position + 1
        key = _ordinary_key(token.word, token.tag)
        if key and lower[past] not in HYPHENS and position not in mentioned:
            word = Word(text, key, kinds.PLAIN, token.tag, token.start, token.end, position, past, token)
            (aside if depth else words).append(word)
        elif text in ("(", "[") and position not in mentioned:
            depth += 1
        elif text in (")", "]"):
            depth = max(0, depth - 1)
            if not depth and words and aside:
                words[-1].aside, aside = [*words[-1].aside, *aside], []
        else:
            word = scanner.word_at(position)
            if word.text != '"':
                (aside if depth else words).append(word)
            past = word.past
        position = past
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
    if tag in (",", ".", ":"):
        return text if text not in '()[]"' else None
    if tag == "CD" or text in _OPENERS or not (text.isalpha() and text.islower()):
        return None
    is_special = english.RANK.match(text) or english.ORDINAL.search(text) or english.DIRECTION.fullmatch(text)
    return None if is_special else english.stem(text)


class _Scanner(Spans):
    def word_at(self, first: int) -> Word:
        token, text = self.tokens[first], self.lower[first]
        if first in self.mentions:
            return self._mention(first, self.mentions[first])
        if text == '"':
            return self._quoted(first)
        if text in _OPENERS and (word := self._idiom(first)):
            return word
        may_be_number = (
            token.tag in ("CD", "$") or text[:1].isdigit() or text in _BEFORE_NUMBERS or text[:4] == "mid-"
        )
        if may_be_number and (word := self._number(first)):
            return word
        return self._capitalised(first) if self.is_capitalised(first) else self._plain(first)

    def _word(self, first: int, past: int, kind: Kind, tag: str | None = None) -> Word:
        tokens, text = self.tokens, self.lower[first]
        link = last = tokens[past - 1]
        if past > first + 1:
            before = tokens[first]
            link = last if first <= before.head < past else before
            for position in range(first + 1, past):
                token = tokens[position]
                text += self.lower[position] if token.start == before.end else " " + self.lower[position]
                link, before = link if first <= token.head < past else token, token
        key = ENT if kind is kinds.ENTITY else english.stem(text)
        return Word(text, key, kind, tag or last.tag, tokens[first].start, last.end, first, past, link)

    def _mention(self, first: int, past: int) -> Word:
        token, text = self.tokens[first], self.lower[first]
        if past > first + 1:
            return self._word(first, past - (self.lower[past - 1] == "'s"), kinds.ENTITY, "NNP")
        owns = text in english.POSSESSIVES and (text != "her" or token.dep == "poss" or token.tag == "PRP$")
        return self._word(first, past, kinds.ENTITY, "PRP$" if owns else "NNP")

    def _quoted(self, quote: int) -> Word:
        """A title in quotes, or else the quotation mark alone."""
        first = quote + 1
        inside = self.lower[first : first + 1 + _LONGEST_QUOTED_NAME]
        if self.touches(first) and '"' in inside[1:] and inside[0] != "(" and first not in self.mentions:
            closing = first + inside.index('"', 1)
            if self.touches(closing) and not self.tokens[first].word.islower():
                has_stop = closing > first + 1 and self.lower[closing - 1] in (",", ".")
                word = self._word(first, closing - has_stop, kinds.NAME, "QUOTED")
                word.past = closing + 1
                return word
        return self._word(quote, first, kinds.PLAIN)

    def _idiom(self, first: int) -> Word | None:
        """A few words that act as one: "more than 40", "according to", "most populous"."""
        pair = " ".join(self.lower[first : first + 2])
        if pair == "as well":
            joins = self.lower[first + 2] == "as"
            return self._word(first, first + 2 + joins, kinds.PLAIN, "CC" if joins else "RB")
        if pair in ("not only", "not just", "not merely"):  # no negation
            return self._word(first, first + 2, kinds.PLAIN, "RB")
        if self.lower[first] == "most" and self.tokens[first + 1].tag == "JJ":
            return self._word(first, self.past_word(first + 1), kinds.ORDINAL, "JJ")
        number = first + (2 if pair in english.LONG_HEDGES else self.lower[first] in english.HEDGES)
        if first < number == self.past_date(number) < (past := self.past_quantity(number)):
            return self._word(first, past, kinds.QUANTITY, "CD")
        return self._word(first, first + 2, kinds.PLAIN, "IN") if pair in english.LONG_PREPOSITIONS else None

    def _number(self, first: int) -> Word | None:
        """A date, a quantity or a street address."""
        written, is_before_name = self.tokens[first].word, self.is_capitalised(first + 1)
        if is_before_name and written.isdigit() and self.lower[first - 1] == "at":
            return self._word(first, self.past_name(first + 1), kinds.NAME, "NNP")
        if (past := self.past_numbered_name(first)) > first:
            return self._word(first, past, kinds.NAME, "NNP")
        if not written[:1].islower() and (past := self.past_date(first)) > first:
            return self._word(first, past, kinds.DATE, "CD")
        past = self.past_quantity(first)
        if past == first or (first and is_before_name and written.istitle()):
            return None
        if self.lower[past - 2] == "-" and not self.is_number(past - 1):  # "two-part"
            return self._word(first, past, kinds.PLAIN, "JJ")
        return self._word(first, past, kinds.QUANTITY, "CD")

    def _plain(self, first: int) -> Word:
        past = self.past_word(first) if self.lower[first].isalnum() else first + 1
        if english.DIRECTION.fullmatch(self.lower[first]):
            past += self.tokens[past].word in ("east", "west")
            if english.DIRECTION.fullmatch(self.lower[past - 1]):
                return self._word(first, past, kinds.DIRECTION, "NN")
        last, tag = self.lower[past - 1], self.tokens[past - 1].tag
        if tag in ("JJ", "JJS") and (english.ORDINAL.search(last) or english.RANK.match(last)):
            return self._word(first, past, kinds.ORDINAL)
        is_compound_adjective = past > first + 1 and not tag.startswith(("NN", "VB"))
        return self._word(first, past, kinds.PLAIN, "JJ" if is_compound_adjective else tag)

    def _capitalised(self, first: int) -> Word:
        one_word, past = self.past_word(first), self.past_name(first)
        after = self.tokens[past]
        may_modify = past == one_word or (after.word.islower() and after.tag.startswith(("NN", "JJ")))
        if may_modify and (demonym := self.past_demonym(first)) > first:
            return self._word(first, demonym, kinds.DEMONYM, "JJ")
        if self.lower[past - 1] in english.TITLES or self._is_common_abbreviation(first):
            return self._word(first, one_word, kinds.PLAIN, "NN")
        if past == first + 1 and self._is_stranded_unit(first):
            return self._word(first, past, kinds.PLAIN, "SYM")
        owns_nothing = after.word == "'s" and self.tokens[past + 1].tag in ("", ".", ",", "IN")  # "Wendy's"
        return self._word(first, past + owns_nothing, kinds.NAME, "NNP")

    def _is_common_abbreviation(self, position: int) -> bool:
        """As in "a PhD" and "her M.Sc."."""
        token = self.tokens[position]
        letters = token.word.replace(".", "")
        if len(letters) > 5 or letters[1:] == letters[1:].lower() or self.is_capitalised(position + 1):
            return False
        return self.lower[position - 1] in ("a", "an", "his", "her") or (token.tag == "NN" and not token.ner)

    def _is_stranded_unit(self, position: int) -> bool:
        """What is left of a measure whose number was markup."""
        token = self.tokens[position]
        return len(token.word) <= 2 and self.lower[position - 1] == "of" and token.ner != "B-GPE"
