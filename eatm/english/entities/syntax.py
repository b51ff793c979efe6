"""Questions about one sentence's words and dependency tree."""

import unicodedata
from bisect import bisect_left
from collections.abc import Collection, Iterable, Sequence, Set
from functools import cached_property, lru_cache
from itertools import accumulate

from eatm.text.parse import Mention, Token

SUBJECTS = frozenset({"nsubj", "nsubjpass", "nsubj:pass"})
MODIFIERS = frozenset({"compound", "amod", "nmod"})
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


def _places(column: Sequence[object], value: object) -> list[int]:
    """The list's own searches are several times faster than a loop over it."""
    found = []
    index = -1
    for _ in range(column.count(value)):
        found.append(index := column.index(value, index + 1))
    return found


class Syntax:
    """A sentence's tokens, with their spellings. `subject` is the head of the main clause's subject."""

    def __init__(self, tokens: Sequence[Token]) -> None:
        self.tokens = tokens
        written = [token.word for token in tokens]
        self._heads = [token.head for token in tokens]
        self._relations = [token.dep for token in tokens]
        line = " ".join(written)
        is_plain = line.isascii() and line.count(" ") == len(tokens) - 1
        self.words = line.lower().split(" ") if is_plain else list(map(spelling, written))
        self._vocabulary = set(self.words)
        self._run_together = "".join(self.words)
        self.root = 0
        while tokens and self._heads[self.root] != self.root:
            self.root = self._heads[self.root]
        self.subjects = [index for index, relation in enumerate(self._relations) if relation in SUBJECTS]
        self.subject = None
        for index in reversed(self.subjects):
            if self._heads[index] == self.root:
                self.subject = index

    def places(self, words: Set[str]) -> list[int]:
        """Where any of `words` stands."""
        found = []
        for word in self._vocabulary & words:
            found += _places(self.words, word)
        found.sort()
        return found

    def word(self, index: int) -> str:
        """The spelling of a token, or nothing beyond the sentence's ends."""
        return self.words[index] if 0 <= index < len(self.words) else ""

    def spelling(self, span: Mention) -> str:
        return "".join(self.words[slice(*span)])

    def dependents(self, head: int, relations: Collection[str]) -> list[int]:
        for relation in relations:
            if relation in self._relations:
                children = _places(self._heads, head)
                return [child for child in children if child != head and self._relations[child] in relations]
        return []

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
        if not 0 <= index < len(self.tokens):
            return False
        token = self.tokens[index]
        return token.word[:1].isupper() and (index > 0 or token.pos == "PROPN")

    def with_article(self, span: Mention) -> Mention:
        first, end = span
        return first - (self.word(first - 1) == "the"), end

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
        for name in filter(None, names):
            if (offset := self._run_together.find(name)) < 0:
                continue
            starts = list(accumulate(map(len, self.words), initial=0))
            while offset >= 0:
                first, end = bisect_left(starts, offset), bisect_left(starts, offset + len(name))
                if starts[first] == offset and starts[end] == offset + len(name):
                    spans.append((first, end))
                offset = self._run_together.find(name, offset + 1)
        return sorted(spans, key=longest_first) if len(spans) > 1 else spans
