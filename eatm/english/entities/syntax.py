"""Questions about one sentence's words and dependency tree."""

import unicodedata
from bisect import bisect_left
from collections.abc import Collection, Iterable, Sequence, Set
from functools import cached_property, lru_cache
from itertools import accumulate

from eatm.text.parse import Mention, Token

# The nominal subject in the schemes of spaCy's pipelines: ClearNLP, Universal Dependencies and TIGER.
SUBJECTS = frozenset({"nsubj", "nsubjpass", "nsubj:pass", "nsubj:cop", "nsubj:outer", "nsubj:caus", "sb"})
MODIFIERS = frozenset({"compound", "amod", "nmod"})
# Nouns that name a person by a tie to someone or something else, with the pronoun that they settle.
TIES = {
    **dict.fromkeys(("brother", "son", "husband", "grandson", "nephew", "father", "uncle"), "he"),
    **dict.fromkeys(("sister", "daughter", "wife", "granddaughter", "niece", "mother", "aunt"), "she"),
    **dict.fromkeys(("founder", "owner", "manager", "director", "leader", "chief", "chef", "captain"), ""),
    **dict.fromkeys(("author", "architect", "designer", "creator", "inventor", "president", "mentor"), ""),
}
_COPULAS = frozenset({"is", "was", "are", "were"})
_ACCENTS = range(0x300, 0x370)
_UNWRITTEN = dict.fromkeys([*_ACCENTS, *map(ord, " \t\n\u00a0")])
_SPELLING = _UNWRITTEN | str.maketrans("‘’“”–—", "''\"\"--")


def longest_first(span: Mention) -> tuple[int, int]:
    return span[0], -span[1]


@lru_cache(maxsize=2**15)
def spelling(text: str) -> str:
    """What two writings of a name share, however they are spaced, tokenized or accented."""
    if text.isascii():
        return "".join(text.lower().split())
    return unicodedata.normalize("NFD", text).translate(_SPELLING).lower()


class Syntax:
    """A sentence's tokens, with their spellings. `subject` is the head of the main clause's subject."""

    def __init__(self, tokens: Sequence[Token]) -> None:
        self.tokens = tokens
        written = [token.word for token in tokens]
        self._heads = [token.head for token in tokens]
        line = " ".join(written)
        self.words = line.lower().split(" ") if line.isascii() else []
        if len(self.words) != len(tokens):  # accents, or a space within a token
            self.words = list(map(spelling, written))
        self.has_capitals = not line.islower()
        self._vocabulary = set(self.words)
        self._run_together = "".join(self.words)
        self.root = 0
        while tokens and self._heads[self.root] != self.root:
            self.root = self._heads[self.root]
        self.subject = None
        for index, token in enumerate(tokens):
            if token.head == self.root and token.dep in SUBJECTS:
                self.subject = index
                break

    def places(self, words: Set[str]) -> list[int]:
        """Where any of `words` stands."""
        found = []
        for word in self._vocabulary & words:
            index = -1
            for _ in range(self.words.count(word)):  # the list's own searches are faster than a loop over it
                found.append(index := self.words.index(word, index + 1))
        found.sort()
        return found

    def word(self, index: int) -> str:
        """The spelling of a token, or nothing beyond the sentence's ends."""
        return self.words[index] if 0 <= index < len(self.words) else ""

    def spelling(self, span: Mention) -> str:
        return "".join(self.words[slice(*span)])

    def dependents(self, head: int, relations: Collection[str]) -> list[int]:
        found, index = [], -1
        for _ in range(self._heads.count(head)):
            index = self._heads.index(head, index + 1)
            if index != head and self.tokens[index].dep in relations:
                found.append(index)
        return found

    @cached_property
    def copula(self) -> int | None:
        """The first "is" or the like outside brackets. Found by its letters, as asides mislead parsers."""
        for index in self.places(_COPULAS):
            before = self.words[:index]
            if before.count("(") <= before.count(")") and self.tokens[index].word.islower():
                return index
        return None

    def is_name_word(self, index: int) -> bool:
        """Whether a token has a capital that the start of the sentence does not explain."""
        is_capital = 0 <= index < len(self.tokens) and self.tokens[index].word[:1].isupper()
        return is_capital and (index > 0 or self.tokens[index].pos == "PROPN")

    def with_article(self, span: Mention) -> Mention:
        return span[0] - (self.word(span[0] - 1) == "the"), span[1]

    def base_phrase(self, head: int) -> Mention:
        """A noun with all that modifies it from the left."""
        first = head
        while first in self._heads[:first]:
            first = self._heads.index(first)
        while first < head and self.tokens[first].pos == "PUNCT":
            first += 1
        return first, head + 1

    def head(self, span: Mention) -> int:
        """The root if it is in the span, or else the last token that depends on nothing inside it."""
        first, end = span
        if first <= self.root < end:
            return self.root
        index = end - 1
        while first <= self._heads[index] < end:
            index -= 1
        return index

    def find(self, names: Iterable[str]) -> list[Mention]:
        """Runs of tokens spelled as one of `names`: from left to right, the longest first."""
        spans = []
        for name in names:
            if not name or (offset := self._run_together.find(name)) < 0:
                continue
            starts = list(accumulate(map(len, self.words), initial=0))
            while offset >= 0:
                first, end = bisect_left(starts, offset), bisect_left(starts, offset + len(name))
                if starts[first] == offset and starts[end] == offset + len(name):
                    spans.append((first, end))
                offset = self._run_together.find(name, offset + 1)
        return sorted(spans, key=longest_first) if len(spans) > 1 else spans


def continuation(sentences: Sequence[Syntax]) -> Syntax | None:
    """The rest of a first sentence that a splitter cut short, as at "Varnby (IATA:" or "Yahoo!"."""
    words = sentences[0].words
    is_cut = words[-1] == "!" or words.count("(") > words.count(")")
    return sentences[1] if is_cut and len(sentences) > 1 else None
