"""Laying a pattern on a sentence word by word, where it is not in the shape of one clause."""

from collections.abc import Iterator, Sequence

from eatm.english import lexicon
from eatm.english.clauses import Analysis
from eatm.english.clauses.clause import ENT, Phrase
from eatm.english.morphology import stem
from eatm.english.values import kind_of
from eatm.patterns.blanks import PLAIN, Blank, Value
from eatm.patterns.frames import Element

_MOST_SKIPPED, _MOST_STEPS = 6, 2000
_SKIPPED_TAGS = frozenset(["DT", "PRP$", "POS", ",", "RB", "RBS", "HYPH", ":", "``", "''", "-LRB-"])
_MODIFIER_TAGS = frozenset(["JJ", "NN", "NNP", "CD"])
_Step = tuple[int, int, list[Value]]  # an element's first token, the one after its last, and its values


class Line:
    """A sentence's stems, with a mention as one, and the phrase that each token belongs to."""

    def __init__(self, text: str, analysis: Analysis) -> None:
        self._text, self._tokens = text, analysis.tokens
        self.keys = [stem(token.word) for token in self._tokens]
        self._ends = dict(analysis.mentions)
        self._heads = [token.head for token in self._tokens]
        for first, past in analysis.mentions:
            outer = [head for head in self._heads[first:past] if not first <= head < past]
            self._heads = [first if first <= head < past else head for head in self._heads]
            self.keys[first:past], self._heads[first] = (
                [ENT] + [""] * (past - first - 1),
                (outer or [first])[-1],
            )
        self._phrases = [chunk for chunk in analysis.chunks if isinstance(chunk, Phrase)]

    def fill(self, elements: Sequence[Element], is_subtree: bool) -> list[Value] | None:
        """The values where the words first show the elements in their order, or None.

        Those of a subtree lie connected in the parse. Between any others there are only articles, adverbs,
        and modifiers after an article. The search is depth first, but a pattern may be too long to recurse.
        """
        taken: list[_Step] = []
        ways = [self._steps(elements, taken, is_subtree)]
        for _ in range(_MOST_STEPS + len(elements)):
            del taken[len(ways) - 1 :]
            if (step := next(ways[-1], None)) is None:
                ways.pop()
                if not ways:
                    break
                continue
            taken.append(step)
            if is_subtree and not self._may_connect(
                [first for first, *_ in taken], len(elements) - len(taken)
            ):
                continue
            if len(taken) == len(elements):
                return [value for *_, values in taken for value in values]
            ways.append(self._steps(elements, list(taken), is_subtree))
        return None

    def _may_connect(self, nodes: list[int], remaining: int) -> bool:
        outside = {self._heads[node] if self._heads[node] != node else -1 - node for node in nodes} - set(
            nodes
        )
        roots = sum(
            self._heads[node] == node or self._heads[node] in outside and self._heads[node] < nodes[-1]
            for node in nodes
        )
        if not remaining:
            return sum(self._heads[node] == node or self._heads[node] in outside for node in nodes) == 1
        return roots <= 1 and len(outside) <= remaining + 1

    def _steps(self, elements: Sequence[Element], taken: list[_Step], is_subtree: bool) -> Iterator[_Step]:
        wanted, position = elements[len(taken)], taken[-1][1] if taken else 0
        is_last = len(taken) + 1 == len(elements)
        for start in range(position, len(self.keys)) if is_subtree or not taken else self._nearby(position):
            if isinstance(wanted, Blank):
                yield from self._word(wanted, start) if is_subtree else self._values(wanted, start, is_last)
            elif self.keys[start] == wanted:
                is_object = wanted == ENT and not taken and start and self._tokens[start - 1].tag == "IN"
                if is_subtree or not is_object:
                    yield start, self._ends.get(start, start + 1), []

    def _nearby(self, position: int) -> Iterator[int]:
        after_article = False
        for start, token in enumerate(self._tokens[position : position + _MOST_SKIPPED + 1], position):
            yield start
            if token.word.lower() in lexicon.NEGATIONS or token.word in lexicon.MOODS:
                return
            if not (token.tag in _SKIPPED_TAGS or (after_article and token.tag in _MODIFIER_TAGS)):
                return
            after_article |= token.tag in ("DT", "PRP$")

    def _phrase_at(self, index: int) -> Phrase | None:
        start = self._tokens[index].start
        return next((one for one in self._phrases if one.words[0].start <= start < one.head.end), None)

    def _word(self, blank: Blank, index: int) -> Iterator[_Step]:
        """The paper's slots are single words."""
        token = self._tokens[index]
        if self.keys[index] not in ("", ENT) and token.pos not in (
            "PUNCT",
            "ADP",
            "DET",
            "AUX",
            "CCONJ",
            "PRON",
        ):
            phrase = self._phrase_at(index) or self._phrases[0]
            word = next((one for one in phrase.words if one.end >= token.end), phrase.head)
            yield index, index + 1, [Value(blank.number, token.start, token.end, word, phrase)]

    def _values(self, blank: Blank, index: int, is_last: bool) -> Iterator[_Step]:
        """A whole phrase with the rest of its list, or else a stretch of one phrase."""
        phrase, start = self._phrase_at(index), self._tokens[index].start
        if phrase is None or phrase.is_entity:
            return
        if start == phrase.words[0].start and blank.takes(phrase, False):
            items = [phrase]
            items += (one for one in self._phrases if one.follows in items and blank.takes(one, False))
            firsts = (one.words[0] if one.head.kind in PLAIN else one.head for one in items)
            values = [
                Value(blank.number, a.start, b.head.end, b.head, b)
                for a, b in zip(firsts, items, strict=True)
            ]
            yield index, items[-1].head.index + 1, values
        for last in range(phrase.head.index if is_last else index, phrase.head.index + 1):
            end = self._tokens[last].end
            if start < end and kind_of(self._text[start:end]) in blank.heads:
                yield index, last + 1, [Value(blank.number, start, end, phrase.head, phrase)]
