"""Questions about one sentence's words and dependency tree."""

import unicodedata
from collections.abc import Collection, Iterable, Sequence, Set
from functools import cached_property, lru_cache
from itertools import accumulate

from eatm.templates.labelled import Mention
from eatm.text.parse import Token

SUBJECTS = frozenset({"nsubj", "nsubjpass", "nsubj:pass"})
MODIFIERS = frozenset({"compound", "amod", "nmod"})
_COPULAS = frozenset({"is", "was", "are", "were"})
_ACCENTS = range(0x300, 0x370)
_UNWRITTEN = dict.fromkeys([*_ACCENTS, *map(ord, " \t\n\u00a0_")])
_SPELLING = _UNWRITTEN | str.maketrans("‘’“”–—", "''\"\"--")


def longest_first(span: Mention) -> tuple[int, int]:
    return span[0], -span[1]


@lru_cache(maxsize=2**15)
def spelling(text: str) -> str:
    """What two writings of a name share, however they are spaced, tokenized or accented."""
    return unicodedata.normalize("NFD", text).translate(_SPELLING).lower()


class Syntax:
    """A sentence's tokens, with their spellings. `subject` is the head of the main clause's subject."""

    def __init__(self, tokens: Sequence[Token]) -> None:
        self.tokens = tokens
        self.words = [spelling(token.word) for token in tokens]
        self._run_together = "".join(self.words)
        self._heads = [token.head for token in tokens]
        self.root = next((index for index, head in enumerate(self._heads) if head == index), 0)
        self.subjects = [index for index, token in enumerate(tokens) if token.dep in SUBJECTS]
        self.subject = next((index for index in self.subjects if self._heads[index] == self.root), None)

    @cached_property
    def _children(self) -> dict[int, list[int]]:
        children: dict[int, list[int]] = {}
        for index, head in enumerate(self._heads):
            if head != index:
                children.setdefault(head, []).append(index)
        return children

    def places(self, words: Set[str]) -> list[int]:
        """Where any of `words` stands."""
        if words.isdisjoint(self.words):
            return []
        return [index for index, word in enumerate(self.words) if word in words]

    def word(self, index: int) -> str:
        """The spelling of a token, or nothing beyond the sentence's ends."""
        return self.words[index] if 0 <= index < len(self.words) else ""

    def spelling(self, span: Mention) -> str:
        return "".join(self.words[slice(*span)])

    def dependents(self, head: int, relations: Collection[str]) -> list[int]:
        return [child for child in self._children.get(head, ()) if self.tokens[child].dep in relations]

    @cached_property
    def copula(self) -> int | None:
        """The first "is" or the like outside brackets. Found by its letters, as asides mislead parsers."""
        depth = 0
        for index, word in enumerate(self.words):
            depth = max(0, depth + (word == "(") - (word == ")"))
            if not depth and word in _COPULAS and self.tokens[index].word.islower():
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
        while (leftmost := self._children.get(first, [first])[0]) < first:
            first = leftmost
        while first < head and self.tokens[first].pos == "PUNCT":
            first += 1
        return first, head + 1

    def head(self, span: Mention) -> int:
        """The last token of a span that depends on nothing inside it."""
        first, end = span
        outward = (i for i in reversed(range(first, end)) if not first <= self.tokens[i].head < end)
        return self.root if first <= self.root < end else next(outward)

    def find(self, names: Iterable[str]) -> list[Mention]:
        """Runs of tokens spelled as one of `names`: from left to right, the longest first."""
        present = [name for name in names if name and name in self._run_together]
        if not present:
            return []
        starts = {offset: index for index, offset in enumerate(accumulate(map(len, self.words), initial=0))}
        spans = []
        for name in present:
            offset = -1
            while (offset := self._run_together.find(name, offset + 1)) >= 0:
                if offset in starts and offset + len(name) in starts:
                    spans.append((starts[offset], starts[offset + len(name)]))
        return sorted(spans, key=longest_first)
