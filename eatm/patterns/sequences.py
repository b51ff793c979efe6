"""Laying a pattern on a sentence word by word, where it is not in the shape of one clause."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from eatm.english import lexicon
from eatm.english.clauses import Analysis
from eatm.english.clauses.clause import ENT, Phrase, Word
from eatm.english.morphology import stem
from eatm.english.value_grammar import NOUN, kind_of
from eatm.patterns.blanks import PLAIN, Blank, Value
from eatm.patterns.frames import Element
from eatm.text.markup import value_at

_MOST_SKIPPED, _MOST_STEPS, _LARGEST_SUBTREE = 6, 2000, 100
_SKIPPED_TAGS = frozenset(["DT", "PRP$", "POS", ",", "RB", "RBS", "HYPH", ":", "``", "''", "-LRB-", "-RRB-"])
_MODIFIER_TAGS = frozenset(["JJ", "NN", "NNP", "CD"])
_NO_VALUES = frozenset(["PUNCT", "ADP", "DET", "AUX", "CCONJ", "PRON"])


class _Step(NamedTuple):
    """An element ends before the token `past`."""

    past: int
    values: Sequence[Value] = ()


class Line:
    """A sentence's stems and heads, with each mention as one node."""

    def __init__(self, text: str, analysis: Analysis) -> None:
        self._text, self._tokens, self._ends = text, analysis.tokens, dict(analysis.mentions)
        self._keys = [stem(token.word) for token in self._tokens]
        self._heads = [token.head for token in self._tokens]
        for first, past in analysis.mentions:
            outer = [head for head in self._heads[first:past] if not first <= head < past]
            self._heads = [first if first <= head < past else head for head in self._heads]
            self._keys[first:past] = [ENT] + [""] * (past - first - 1)
            self._heads[first] = outer[-1] if outer else first
        self.places: dict[str, list[int]] = {}
        for index, key in enumerate(self._keys):
            self.places.setdefault(key, []).append(index)
        pairs = enumerate(zip(self._keys, self._tokens, strict=True))
        self._open = [
            at for at, (key, token) in pairs if key not in ("", ENT) and token.pos not in _NO_VALUES
        ]
        self._phrases = [chunk for chunk in analysis.chunks if isinstance(chunk, Phrase)]

    def in_a_row(self, elements: Sequence[Element]) -> list[Value] | None:
        """The values where the elements first stand with only articles, adverbs and modifiers between them.

        The search is depth first, but a typed pattern may be too long to recurse.
        """
        taken: list[_Step] = []
        ways = [self._steps(elements[0], None, len(elements) == 1)]
        for _ in range(_MOST_STEPS + len(elements)):
            del taken[len(ways) - 1 :]
            if step := next(ways[-1], None):
                taken.append(step)
                if len(taken) == len(elements):
                    return [value for one in taken for value in one.values]
                ways.append(self._steps(elements[len(taken)], step.past, len(taken) + 1 == len(elements)))
            elif len(ways) == 1:
                break
            else:
                ways.pop()
        return None

    def as_subtree(self, elements: Sequence[Element]) -> list[Value] | None:
        """The values where they first stand in order and connected in the parse. A slot is one token."""
        choices, limit = list[list[int]](), len(self._keys)
        for element in reversed(elements):
            own = [
                at for at in (self.places[element] if isinstance(element, str) else self._open) if at < limit
            ]
            if not own or len(choices) > _LARGEST_SUBTREE:
                return None
            choices.insert(0, own)
            limit = own[-1]
        nodes = self._connected(choices, [], set(), False, iter(range(_MOST_STEPS)))
        if nodes is None:
            return None
        pairs = list(zip(elements, nodes, strict=True))
        spelled = [self._tokens[node].start for element, node in pairs if isinstance(element, str)]
        return [self._word(element, node, spelled) for element, node in pairs if isinstance(element, Blank)]

    def _connected(
        self,
        choices: list[list[int]],
        nodes: list[int],
        awaited: set[int],
        has_root: bool,
        budget: Iterator[int],
    ) -> list[int] | None:
        """Go on from `nodes`, whose heads further right are `awaited`. Only the root may lack its head."""
        if len(nodes) == len(choices):
            roots = has_root + sum(self._heads[node] in awaited for node in nodes)
            return nodes if roots == 1 else None
        if next(budget, None) is None or len(awaited) + has_root > len(choices) - len(nodes) + 1:
            return None
        for node in choices[len(nodes)]:
            if nodes and node <= nodes[-1]:
                continue
            head, passed = (
                self._heads[node],
                sum(self._heads[one] in awaited and self._heads[one] < node for one in nodes),
            )
            if has_root + passed > 1:
                break
            roots = has_root + passed + (head <= node and head not in nodes)
            later = {one for one in (*awaited, head) if one > node}
            if roots <= 1 and (found := self._connected(choices, [*nodes, node], later, bool(roots), budget)):
                return found
        return None

    def _word(self, blank: Blank, index: int, spelled: Sequence[int]) -> Value:
        """The name or date that the token is in, unless the pattern spells some of that out."""
        token = self._tokens[index]
        phrase = self._phrase_at(index) or Phrase(
            [Word(NOUN, token.word, token.start, token.end, token, index)]
        )
        word = next((one for one in phrase.words if one.start <= token.start < one.end), phrase.head)
        is_whole = word.start <= token.start and not any(word.start <= start < word.end for start in spelled)
        start, end = (word.start, word.end) if is_whole else (token.start, token.end)
        return Value(blank.number, start, end, word, phrase)

    def _steps(self, wanted: Element, position: int | None, is_last: bool) -> Iterator[_Step]:
        """`position` is where the element before has ended."""
        anywhere = self.places[wanted] if isinstance(wanted, str) else self._open
        for start in anywhere if position is None else self._nearby(position):
            if isinstance(wanted, Blank):
                yield from self._phrase(wanted, start, is_last)
            elif self._keys[start] == wanted:
                # In "the father of ENT was born", ENT is no subject.
                is_object = (
                    wanted == ENT and position is None and start and self._tokens[start - 1].tag == "IN"
                )
                yield from () if is_object else [_Step(self._ends.get(start, start + 1))]

    def _nearby(self, position: int) -> Iterator[int]:
        after_article = False
        for start, token in enumerate(self._tokens[position : position + _MOST_SKIPPED + 1], position):
            yield start
            if token.word.lower() in lexicon.UNDOING or token.word in lexicon.MOODS:
                return
            if not (token.tag in _SKIPPED_TAGS or (after_article and token.tag in _MODIFIER_TAGS)):
                return
            after_article |= token.tag in ("DT", "PRP$")

    def _phrase_at(self, index: int) -> Phrase | None:
        start = self._tokens[index].start
        return next((one for one in self._phrases if one.words[0].start <= start < one.words[-1].end), None)

    def _phrase(self, blank: Blank, index: int, is_last: bool) -> Iterator[_Step]:
        """A whole phrase with the rest of its list, or else a stretch of one phrase."""
        phrase, start = self._phrase_at(index), self._tokens[index].start
        if phrase is None or phrase.is_entity:
            return
        is_whole = start == phrase.words[0].start
        if is_whole and blank.takes(phrase):
            items = [phrase]
            items += (one for one in self._phrases if one.follows in items and blank.takes(one))
            firsts = {one: one.words[0 if one.head.kind in PLAIN else -1] for one in items}
            values = [Value(blank.number, firsts[one].start, one.head.end, one.head, one) for one in items]
            yield _Step(items[-1].head.index + 1, values)
        for last in range(phrase.head.index if is_last else index, phrase.head.index + (not is_whole)):
            end = self._tokens[last].end
            if kind_of(value_at(self._text, start, end)) in blank.heads:
                yield _Step(last + 1, [Value(blank.number, start, end, phrase.head, phrase)])
