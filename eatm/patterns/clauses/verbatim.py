"""Matching a pattern word by word, for the typed ones that are not in the shape of one clause."""

from collections.abc import Iterator, Sequence

from eatm.patterns.clauses import english, kinds
from eatm.patterns.clauses.clause import Phrase
from eatm.patterns.clauses.frames import Blank, Element, Value
from eatm.patterns.clauses.words import ENT, Word

_LONGEST_VALUE = 12
_MOST_SKIPPED = 6
_SKIPPED_TAGS = frozenset(["DT", "PRP$", "POS", ",", "RB", "RBS"])
_MODIFIER_TAGS = frozenset(["JJ", "NN", "NNP", "CD"])
_PHRASE_TAGS = _MODIFIER_TAGS | {"NNS", "NNPS", "QUOTED", "JJS", "JJR"}


def match_verbatim(elements: Sequence[Element], words: Sequence[Word]) -> list[list[Value]] | None:
    """The values of each slot where the words first show the elements, or None.

    Articles and adverbs may come between, and so may modifiers after an article. A negation may not.
    """
    tried: set[tuple[int, int]] = set()

    def steps(element: int, position: int) -> Iterator[tuple[list[Value], int]]:
        """Each way to read an element from there: its values, and the position after it."""
        if (element, position) in tried:
            return
        tried.add((element, position))
        wanted = elements[element]
        for start in _starts(words, position) if element else [position]:
            if isinstance(wanted, str):
                yield from _fixed(wanted, words, start)
            else:
                yield from _slot(wanted, words, start, is_last=element + 1 == len(elements))

    def read(start: int) -> list[list[Value]] | None:
        """Depth first, but without recursion: a pattern may be thousands of words long."""
        ways, taken = [steps(0, start)], list[list[Value]]()
        while ways:
            if (step := next(ways[-1], None)) is None:
                ways.pop()
                continue
            taken[len(ways) - 1 :] = [step[0]]
            if len(taken) == len(elements):
                return list(filter(None, taken))
            ways.append(steps(len(taken), step[1]))
        return None

    def may_follow(word: Word) -> bool:
        return word.text not in english.NEGATIONS and not (word.tag == "IN" and elements[0] == ENT)

    starts = (i for i in range(len(words)) if not i or may_follow(words[i - 1]))
    return next((found for start in starts if (found := read(start)) is not None), None)


def _starts(words: Sequence[Word], position: int) -> Iterator[int]:
    """Where the next element may stand."""
    after_article = False
    for start in range(position, min(position + _MOST_SKIPPED + 1, len(words))):
        word = words[start]
        yield start
        if word.text in english.NEGATIONS or word.text in english.DOUBTS:
            return
        if not (word.tag in _SKIPPED_TAGS or (after_article and word.tag in _MODIFIER_TAGS)):
            return
        after_article |= word.tag in ("DT", "PRP$")


def _fixed(key: str, words: Sequence[Word], start: int) -> Iterator[tuple[list[Value], int]]:
    if words[start].key == key:
        yield [], start + 1


def _slot(
    blank: Blank, words: Sequence[Word], start: int, is_last: bool
) -> Iterator[tuple[list[Value], int]]:
    """The shortest stretch comes first. The last slot takes one whole phrase, or a list of them."""
    items: list[list[Word]] = [[]]
    for position in range(start, min(start + _LONGEST_VALUE, len(words))):
        word = words[position]
        if position == start and word.tag not in _PHRASE_TAGS:
            return
        is_inner_preposition = word.tag == "IN" and bool(items[-1]) and not is_last
        if word.tag in ("CC", ","):
            items.append([])
        elif word.kind is not kinds.ENTITY and (word.tag in _PHRASE_TAGS or is_inner_preposition):
            items[-1].append(word)
            values = [value for item in items if item and (value := _value(blank, item))]
            if values and not (is_last and _goes_on(words[position + 1 : position + 4])):
                yield values, position + 1
        elif word.text not in english.DETERMINERS:
            return


def _goes_on(following: Sequence[Word]) -> bool:
    """Whether the next words continue a phrase, or a list after a comma or "and"."""
    content = next((word for word in following if word.tag not in ("CC", ",")), None)
    return content is not None and content.kind is not kinds.ENTITY and content.tag in _PHRASE_TAGS


def _value(blank: Blank, words: list[Word]) -> Value | None:
    head = words[-1]
    is_taken = head.kind in blank or (kinds.PLAIN in blank and head.kind is kinds.NAME)
    if not is_taken or head.tag == "IN" or words[0].text in english.NOTHINGS:
        return None
    return Value(words[0] if kinds.PLAIN in blank else head, head, Phrase("", words))
