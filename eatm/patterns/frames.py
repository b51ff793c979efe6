"""Frames, which are patterns in the shape of a clause, and how a clause fills one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from eatm.english import lexicon
from eatm.english.clauses.clause import CORE, ENT, WITHIN, Clause, Phrase, Word
from eatm.english.morphology import stem
from eatm.english.value_grammar import ADJECTIVE, DATE, DEMONYM, NOUN, QUANTITY, RANK
from eatm.patterns.blanks import PLAIN, Blank, Value, runs, shares, whole_value

Element = str | Blank  # a fixed word is given by its stem
ANYTHING = "something"  # in a pattern, any phrase
_ANYTHING = (stem(ANYTHING),)
_UNDOING = frozenset(map(stem, lexicon.UNDOING))
_BOUND = ("of", WITHIN)  # a phrase with one of these hangs on the phrase before it
_WHEN = ("in", "on")


class Segment(NamedTuple):
    """What a frame asks of one phrase, which hangs on that of the segment before if it `is_bound`."""

    marker: str
    elements: tuple[Element, ...]
    article: str
    is_bound: bool


@dataclass(frozen=True, slots=True)
class Frame:
    """The first `subject_length` segments are the subject's. Only a clause with all `needs` can fill it."""

    key: str
    is_passive: bool
    has_either_voice: bool
    has_object: bool
    status: str
    segments: tuple[Segment, ...]
    subject_length: int
    needs: frozenset[str]

    @classmethod
    def of(cls, clause: Clause, blanks: Sequence[Blank]) -> "Frame":
        """From a reading of a pattern's text."""
        own = [clause.subject]
        own += (phrase for phrase in clause.phrases if phrase.parent in own)
        segments = tuple(
            Segment(
                phrase.marker if at else CORE,
                tuple(element for word in phrase.words for element in _elements(word, blanks)),
                "the" if phrase.is_entitys else phrase.article,
                bool(at and phrase.parent),
            )
            for at, phrase in enumerate([*own, *(phrase for phrase in clause.phrases if phrase not in own)])
        )
        rest = segments[len(own) :]
        needs = {one for segment in rest for one in segment.elements if isinstance(one, str)} - {*_ANYTHING}
        needs |= {"in" if one.marker == "on" else one.marker for one in rest if one.marker != WITHIN}
        # People leave "was" out, or put it in: "ENT founded in {year}".
        is_loose = clause.has_either_voice and all(one.marker in (*_WHEN, "at", WITHIN) for one in rest)
        has_object = any(one.marker == CORE for one in rest)
        return cls(
            clause.key,
            clause.is_passive,
            is_loose,
            has_object,
            clause.status,
            segments,
            len(own),
            frozenset(needs),
        )

    @property
    def topic(self) -> str | None:
        """The subject's head, or None for a slot."""
        head = self.segments[0].elements[-1]
        return head if isinstance(head, str) else None

    @property
    def slot_count(self) -> int:
        return sum(isinstance(one, Blank) for segment in self.segments for one in segment.elements)


def _elements(word: Word, blanks: Sequence[Blank]) -> Sequence[Element]:
    if word.text[0] != "{":
        return _keys(word.text)
    blank = blanks[int(word.text[1:-1])]
    return [replace(blank, heads=QUANTITY) if word.kind == QUANTITY else blank]


@lru_cache(maxsize=2**16)
def _keys(text: str) -> tuple[str, ...]:
    return (ENT,) if text == ENT else tuple(stem(text).split()) or (text,)


def topic_of(clause: Clause) -> str | None:
    """As a frame's. None if the subject is neither the entity nor a part of it."""
    subject = clause.subjects[0]
    return ENT if subject.is_entity else _keys(subject.words[-1].text)[-1] if clause.is_about_part else None


def features_of(clause: Clause) -> set[str]:
    found = set()
    for phrase in clause.phrases:
        found.add("in" if phrase.marker == "on" else phrase.marker)
        for word in phrase.words:
            found.update(_keys(word.text))
    return found


class Filling:
    """Lays a frame on a clause in every way that it fits.

    The clause may say more than the frame, and in another order, but it may not have another object. It may
    lack a modifier that has a slot, or a wider place after a comma.

    Attributes:
        values: of all slots.
        spelled: the heads of the phrases that the frame spells out.
    """

    __slots__ = ("_clause", "_fits", "_frame", "_is_caseless", "spelled", "values")

    def __init__(self, frame: Frame, clause: Clause, is_caseless: bool) -> None:
        self._frame, self._clause, self._is_caseless = frame, clause, is_caseless
        self._fits: dict[tuple[int, Phrase], bool] = {}
        self.values: list[Value] = []
        self.spelled: list[Word] = []

    def succeeds(self) -> bool:
        frame, clause = self._frame, self._clause
        if frame.is_passive != clause.is_passive and not (frame.has_either_voice or clause.has_either_voice):
            return False
        if not (frame.has_object or clause.is_passive or clause.key == "be") and clause.objects:
            return False
        if frame.segments[0].elements == (ENT,):
            return self._go_on(1, clause.subjects[0])
        if frame.segments[0].article == "the" and not clause.is_about_part:
            return False
        return sum(self._fit(0, phrase) for phrase in clause.subjects) > 0

    def _fit(self, at: int, phrase: Phrase) -> bool:
        """Whether the segment fits the phrase, and those after it fit the rest of the clause."""
        if (fits := self._fits.get((at, phrase))) is None:
            segment = self._frame.segments[at]
            found = None if phrase.is_denied else self._read(at, segment, phrase)
            fits = self._fits[at, phrase] = found is not None and self._go_on(at + 1, phrase)
            if fits and found is not None:
                self.values += found
                if isinstance(segment.elements[-1], str) and segment.elements != _ANYTHING:
                    self.spelled.append(phrase.words[-1])
        return fits

    def _go_on(self, at: int, last: Phrase) -> bool:
        segments, phrases = self._frame.segments, self._clause.phrases
        ends_subject = at == self._frame.subject_length and last.words[-1].kind == NOUN
        if ends_subject and any(one.parent is last and one.marker == "of" for one in phrases):
            return False  # "the wingspan of the eagle" is no part of the entity
        if at == len(segments):
            return True
        marker, _, _, is_bound = segments[at]
        is_repeated = at > self._frame.subject_length and marker == segments[at - 1].marker and not is_bound
        fits = False
        for phrase in phrases:
            head = phrase.words[-1]
            if phrase.marker != marker and not (
                head.kind == DATE and marker in _WHEN and phrase.marker in _WHEN
            ):
                continue
            # Of two with one marker, those of the same kind keep their order.
            if is_repeated and head.kind == last.head.kind and head.start <= last.head.start:
                continue
            if (
                phrase.parent is last
                or (not is_bound and _is_free(phrase, last))
                or shares(last, phrase, phrases)
            ):
                fits |= self._fit(at, phrase)
        return fits or (marker == WITHIN and self._go_on(at + 1, last))

    def _read(self, at: int, segment: Segment, phrase: Phrase) -> list[Value] | None:
        elements, head = segment.elements, segment.elements[-1]
        if isinstance(head, str):
            if elements == _ANYTHING:
                return []
            is_found = _keys(phrase.words[-1].text)[-1] == head or _describes(segment, phrase)
            return _read_modifiers(elements, phrase.words, phrase) if is_found else None
        value = self._head_value(at, segment, head, phrase) if head.takes(phrase, self._is_caseless) else None
        if value is None or len(elements) == 1:
            return value and [value]
        rest = _read_modifiers(
            elements[:-1], [word for word in phrase.words if word.start < value.start], phrase
        )
        return None if rest is None else [value, *rest]

    def _head_value(self, at: int, segment: Segment, blank: Blank, phrase: Phrase) -> Value | None:
        clause, words, head = self._clause, phrase.words, phrase.words[-1]
        is_kind = segment.article == "a" and NOUN in blank.modifiers
        is_complement = segment.marker == CORE and clause.key == "be"
        is_definition = is_kind and is_complement
        if head.kind not in PLAIN:
            # What the entity is, is a name only where the slot has had names.
            is_stray = is_complement and head.kind not in blank.modifiers and clause.subject.is_entity
            return (
                None if is_definition or is_stray else Value(blank.number, head.start, head.end, head, phrase)
            )
        # Only "be" has an adjective for a value: "became famous" tells of no position.
        if head.kind == ADJECTIVE and not self._is_caseless:
            is_listed = phrase.follows is not None and phrase.follows.head.kind == NOUN
            is_hollow = clause.is_cut and phrase is clause.phrases[-1]  # "was able to"
            if is_kind or is_hollow or not (clause.key == "be" or clause.is_passive or is_listed):
                return None
        following = self._frame.segments[at + 1].marker if at + 1 < len(self._frame.segments) else None
        hanging = {one.marker for one in clause.phrases if one.parent is phrase}
        is_completed = "of" in hanging - {following} or ("to" in hanging and not phrase.article)  # "home to"
        if is_definition and (is_completed or (phrase.follows or phrase).article not in ("a", "")):
            return None
        before = segment.elements[-2] if len(segment.elements) > 1 else None
        if isinstance(before, str):
            first = next((at + 1 for at, word in enumerate(words[:-1]) if before in _keys(word.text)), 0)
            start = words[first].start
        elif before or is_kind:
            return next(
                (
                    Value(blank.number, own[0].start, head.end, head, phrase)
                    for own in runs(words, PLAIN)[-1:]
                ),
                None,
            )
        else:
            start = None
        first, last = whole_value(phrase, () if following in hanging else clause.phrases)
        if at and last == head.end and blank.finds_empty(phrase):
            return None
        return Value(blank.number, first if start is None else start, last, head, phrase)


def _is_free(phrase: Phrase, last: Phrase) -> bool:
    """Whether it hangs on the verb, on what the verb calls its subject, or on a phrase above `last`."""
    parent, above = phrase.parent, last.parent
    if parent is None or phrase.marker in _BOUND:
        return parent is None and phrase is not last
    while above and above is not parent:
        above = above.parent
    return above is not None or parent.names is not None


def _describes(segment: Segment, phrase: Phrase) -> bool:
    """ "A family friendly pub" is family friendly."""
    if segment.article or not phrase.names or not all(isinstance(one, str) for one in segment.elements):
        return False
    return any(
        word.kind == ADJECTIVE and _keys(word.text)[-1] == segment.elements[-1] for word in phrase.words
    )


def _read_modifiers(elements: Sequence[Element], words: Sequence[Word], phrase: Phrase) -> list[Value] | None:
    """From the right. Fixed words bound the stretch in which each slot finds its words."""
    keys, values = [(key, place) for place, word in enumerate(words) for key in _keys(word.text)], []
    for element in reversed(elements):
        if isinstance(element, str):
            while keys and keys[-1][0] != element:
                keys.pop()
            if not keys or (len(keys) > 1 and keys[-2][0] in _UNDOING and keys[-2][0] not in elements):
                return None
            words = words[: keys.pop()[1]]
            continue
        found = runs(words, element.modifiers)
        if element is elements[0] and phrase.head.token.tag == "NNS":  # "40 retail stores"
            found = [run for run in found if run[0].kind == QUANTITY] or found
        if not found and element.modifiers == RANK:
            return None  # "an album" is not "the {rank} album"
        for run in found if found and found[-1][0].kind == DEMONYM else found[-1:]:
            values.append(Value(element.number, run[0].start, run[-1].end, run[-1], phrase))
            words = [word for word in words if word not in run]
    return values
