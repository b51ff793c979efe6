"""Questions about one sentence's words and dependency tree."""

import unicodedata
from collections.abc import Collection, Iterator, Sequence

from eatm.templates.labelled import Mention
from eatm.text.parse import Token

SUBJECTS = frozenset({"nsubj", "nsubjpass", "nsubj:pass"})
NOMINALS = frozenset({"NOUN", "PROPN", "PRON"})
_UNWRITTEN = dict.fromkeys(map(ord, "".join(map(chr, range(0x300, 0x370))) + " \t\n\u00a0_"))
_SPELLING = _UNWRITTEN | str.maketrans("‘’“”–—", "''\"\"--")


def spelling(text: str) -> str:
    """What two writings of a name share, however they are spaced, tokenized or accented."""
    return unicodedata.normalize("NFD", text).translate(_SPELLING).lower()


class Syntax:
    """A sentence's tokens, with their spellings and their dependents in order."""

    def __init__(self, tokens: Sequence[Token]) -> None:
        self.tokens = tokens
        self.words = [
            token.word.lower() if token.word.isascii() else spelling(token.word) for token in tokens
        ]
        self.children: list[list[int]] = [[] for _ in tokens]
        self.root = 0
        for index, token in enumerate(tokens):
            if token.head == index:
                self.root = index
            else:
                self.children[token.head].append(index)

    def word(self, index: int) -> str:
        """The spelling of a token, or nothing beyond the sentence's ends."""
        return self.words[index] if 0 <= index < len(self.words) else ""

    def spelling(self, span: Mention) -> str:
        return "".join(self.words[slice(*span)])

    def dependents(self, head: int, relations: Collection[str]) -> list[int]:
        return [child for child in self.children[head] if self.tokens[child].dep in relations]

    def subject(self) -> int | None:
        """The head of the main clause's subject."""
        return next(iter(self.dependents(self.root, SUBJECTS)), None) if self.tokens else None

    def base_phrase(self, head: int) -> Mention:
        """A noun with all that modifies it from the left."""
        first = head
        while self.children[first] and self.children[first][0] < first:
            first = self.children[first][0]
        while first < head and self.tokens[first].pos == "PUNCT":
            first += 1
        return first, head + 1

    def head(self, span: Mention) -> int:
        """The last token of a span that depends on nothing inside it."""
        first, end = span
        outward = (i for i in reversed(range(first, end)) if not first <= self.tokens[i].head < end)
        return self.root if first <= self.root < end else next(outward)

    def find(self, names: Collection[str]) -> Iterator[Mention]:
        """Runs of tokens spelled as one of `names`: from left to right, and the longest at each place."""
        words, taken = self.words, 0
        initials = {name[:1] for name in names}
        for first, word in enumerate(words):
            if first < taken or word[:1] not in initials:
                continue
            written, end = word, first + 1
            while written and any(name.startswith(written) for name in names):
                if written in names:
                    taken = end
                if end == len(words):
                    break
                written, end = written + words[end], end + 1
            if taken > first:
                yield first, taken
