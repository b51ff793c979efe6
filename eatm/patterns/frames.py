"""Frames, which are patterns in the shape of a clause, and how a clause fills one."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from eatm.english import lexicon
from eatm.english.clauses.clause import CORE, ENT, WITHIN, Clause, Phrase, Word
from eatm.english.morphology import stem
from eatm.english.values import ADJECTIVE, DATE, DEMONYM, ENTITY, NAME, NOUN, QUANTITY, RANK
from eatm.patterns.blanks import PLAIN, Blank, Value, reach, runs

Element = str | Blank  # a fixed word is given by its stem
ANYTHING = "something"  # in a pattern, any phrase
_ANYTHING = stem(ANYTHING)
_BOUND = ("of", WITHIN)  # a phrase with one of these hangs on the phrase before it
_WHEN = ("in", "on")


class Segment(NamedTuple):
    """What a frame asks of one phrase, which hangs on that of the segment before if it `is_bound`."""

    marker: str
    elements: tuple[Element, ...]
    article: str
    is_bound: bool
    is_owned: bool


@dataclass(frozen=True, slots=True)
class Frame:
    """The first `subject_length` segments are the subject's. Only a clause with all `needs` can fill it."""

    key: str
    is_passive: bool
    has_either_voice: bool
    status: str
    segments: tuple[Segment, ...]
    subject_length: int
    needs: frozenset[str]

    @classmethod
    def of(cls, clause: Clause, blanks: Sequence[Blank]) -> "Frame":
        """From a reading of a pattern's text."""
        own = [clause.subject]
        own += [phrase for phrase in clause.phrases if phrase.parent in own]
        phrases = [*own, *(phrase for phrase in clause.phrases if phrase not in own)]
        segments = tuple(
            Segment(
                phrase.marker if at else CORE,
                tuple(element for word in phrase.words for element in _elements(word, blanks)),
                phrase.article,
                bool(at and phrase.parent),
                phrase.is_entitys,
            )
            for at, phrase in enumerate(phrases)
        )
        rest = segments[len(own) :]
        needs = {one for segment in rest for one in segment.elements if isinstance(one, str)} - {_ANYTHING}
        needs |= {"in" if one.marker == "on" else one.marker for one in rest if one.marker != WITHIN}
        # People leave "was" out, or put it in: "ENT founded in {year}".
        is_loose = clause.has_either_voice and all(one.marker in (*_WHEN, "at", WITHIN) for one in rest)
        return cls(
            clause.key, clause.is_passive, is_loose, clause.status, segments, len(own), frozenset(needs)
        )

    @property
    def topic(self) -> str | None:
        """The subject's head, or None for a slot."""
        head = self.segments[0].elements[-1]
        return head if isinstance(head, str) else None


def _elements(word: Word, blanks: Sequence[Blank]) -> Sequence[Element]:
    return [blanks[int(word.text[1:-1])]] if word.text[0] == "{" else _keys(word)


def _keys(word: Word) -> list[str]:
    return [ENT] if word.kind == ENTITY else stem(word.text).split() or [word.text]


def topic_of(clause: Clause) -> str | None:
    """As a frame's. None if the subject is neither the entity nor a part of it."""
    subject = clause.subjects[0]
    return ENT if subject.is_entity else _keys(subject.words[-1])[-1] if clause.is_about_part else None


def features_of(clause: Clause) -> set[str]:
    found = {"in" if phrase.marker == "on" else phrase.marker for phrase in clause.phrases}
    for phrase in clause.phrases:
        for word in phrase.words:
            found.update(_keys(word))
    return found


def _defines(phrase: Phrase) -> bool:
    """It says what the subject is, so that where and when are other facts: "a species of moth in Peru"."""
    while phrase.parent and phrase.marker == "of" and not phrase.article:
        phrase = phrase.parent
    return phrase.names is not None


def _shares(head: Phrase, complement: Phrase, phrases: Sequence[Phrase]) -> bool:
    """As the first noun does in "founder and chairman of Acme"."""
    item = complement.parent
    while item and item is not head and item.article in ("", "the") and item.head.kind == NOUN:
        item = item.follows
    return item is head and head.article != "a" and not any(one.parent is head for one in phrases)


class Filling:
    """Lays a frame on a clause in every way that it fits.

    The clause may say more than the frame, and in another order, but it may not have another object. It may
    lack a modifier that has a slot, or a wider place after a comma.

    Attributes:
        values: of all slots.
        wording: the heads of the phrases that the frame spells out.
    """

    __slots__ = ("_clause", "_fits", "_frame", "_is_caseless", "values", "wording")

    def __init__(self, frame: Frame, clause: Clause, is_caseless: bool) -> None:
        self._frame, self._clause, self._is_caseless = frame, clause, is_caseless
        self._fits: dict[tuple[int, Phrase], bool] = {}
        self.values: list[Value] = []
        self.wording: list[Word] = []

    def succeeds(self) -> bool:
        frame, clause = self._frame, self._clause
        if frame.is_passive != clause.is_passive and not (frame.has_either_voice or clause.has_either_voice):
            return False
        rest = frame.segments[frame.subject_length :]
        if (
            not (rest and rest[0].marker == CORE)
            and clause.key != "be"
            and not clause.is_passive
            and clause.objects
        ):
            return False
        subject = frame.segments[0]
        if (
            frame.topic is None
            and (subject.is_owned or subject.article == "the")
            and not clause.is_about_part
        ):
            return False
        return any([self._fit(0, phrase) for phrase in clause.subjects])  # noqa: C419

    def _fit(self, at: int, phrase: Phrase) -> bool:
        """Whether the segment fits the phrase, and those after it fit the rest of the clause."""
        if (at, phrase) not in self._fits:
            segment = self._frame.segments[at]
            found = None if phrase.is_denied else self._read(at, segment, phrase)
            fits = self._fits[at, phrase] = found is not None and self._go_on(at + 1, phrase)
            if fits and found is not None:
                self.values += found
                if isinstance(segment.elements[-1], str) and segment.elements[-1] != _ANYTHING:
                    self.wording.append(phrase.words[-1])
        return self._fits[at, phrase]

    def _go_on(self, at: int, last: Phrase) -> bool:
        frame, phrases = self._frame, self._clause.phrases
        if at == frame.subject_length and not last.is_entity and last.words[-1].kind == NOUN:
            # "The wingspan of the eagle" is no part of the entity.
            if any(one.parent is last and one.marker == "of" for one in phrases):
                return False
        if at == len(frame.segments):
            return True
        segment, fits = frame.segments[at], False
        marker = segment.marker
        is_repeated = (
            at > frame.subject_length and marker == frame.segments[at - 1].marker and not segment.is_bound
        )
        for phrase in phrases:
            if phrase.marker != marker and not (
                marker in _WHEN and phrase.marker in _WHEN and phrase.head.kind == DATE
            ):
                continue
            if phrase is last or (is_repeated and self._comes_first(phrase, last, at)):
                continue
            if (
                phrase.parent is last
                or _shares(last, phrase, phrases)
                or (not segment.is_bound and self._is_free(phrase, last))
            ):
                fits |= self._fit(at, phrase)
        return fits or (marker == WITHIN and self._go_on(at + 1, last))

    def _comes_first(self, phrase: Phrase, last: Phrase, at: int) -> bool:
        """Of two with one marker, those of the same kind keep their order."""
        return phrase.head.kind == last.head.kind and phrase.head.start < last.head.start

    def _is_free(self, phrase: Phrase, last: Phrase) -> bool:
        """Whether it hangs on the verb, on what the verb calls its subject, or on a phrase above `last`."""
        parent = phrase.parent
        if parent is None or (parent.names and phrase.marker not in _BOUND):
            return True
        above = last.parent
        while above and above is not parent:
            above = above.parent
        return above is not None and phrase.marker not in _BOUND

    def _read(self, at: int, segment: Segment, phrase: Phrase) -> list[Value] | None:
        """From the head backwards. Fixed words bound the stretch in which each slot finds its words."""
        elements, words, values = segment.elements, phrase.words, list[Value]()
        head = elements[-1]
        if elements == (_ANYTHING,):
            return values
        if isinstance(head, Blank):
            value = self._head_value(at, segment, head, phrase)
            if value is None:
                return None
            values.append(value)
            if len(elements) == 1:
                return values
            elements, words = elements[:-1], [word for word in words if word.start < value.start]
        elif _keys(words[-1])[-1] != head and not self._describes(segment, phrase):
            return None
        keys = [(key, place) for place, word in enumerate(words) for key in _keys(word)]
        for element in reversed(elements):
            if isinstance(element, str):
                while keys and keys[-1][0] != element:
                    keys.pop()
                if not keys or (len(keys) > 1 and keys[-2][0] in lexicon.NEGATIONS and "non" not in elements):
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

    def _describes(self, segment: Segment, phrase: Phrase) -> bool:
        """ "A family friendly pub" is family friendly."""
        is_bare = not segment.article and all(isinstance(element, str) for element in segment.elements)
        adjectives = (word for word in phrase.words if word.kind == ADJECTIVE)
        return bool(is_bare and phrase.names) and any(
            _keys(word)[-1] == segment.elements[-1] for word in adjectives
        )

    def _head_value(self, at: int, segment: Segment, blank: Blank, phrase: Phrase) -> Value | None:
        words, phrases = phrase.words, self._clause.phrases
        head = words[-1]
        if not blank.takes(phrase, self._is_caseless):
            return None
        is_kind = segment.article == "a" and NOUN in blank.modifiers
        if head.kind not in PLAIN:
            return (
                None
                if is_kind and (head.kind == NAME or self._clause.key == "be")
                else Value(blank.number, head.start, head.end, head, phrase)
            )
        following = self._frame.segments[at + 1].marker if at + 1 < len(self._frame.segments) else None
        hanging = {one.marker for one in phrases if one.parent is phrase}
        # Only "be" has an adjective for a value: "became famous" tells of no position.
        if head.kind == ADJECTIVE and (is_kind or (self._clause.key != "be" and not self._clause.is_passive)):
            if not (
                self._is_caseless or (phrase.follows and phrase.follows.head.kind == NOUN and not is_kind)
            ):
                return None
        if is_kind and segment.marker == CORE and self._clause.key == "be":
            if "of" in hanging - {following} or (phrase.follows or phrase).article not in ("a", ""):
                return None
        before = segment.elements[-2:-1]
        if before and isinstance(before[0], str):
            words = words[next((i + 1 for i, word in enumerate(words[:-1]) if before[0] in _keys(word)), 0) :]
        elif before or is_kind:
            own = runs(words, PLAIN)[-1:]
            return Value(blank.number, own[0][0].start, head.end, head, phrase) if own else None
        is_owned = phrase.owner and not before and not phrase.is_entitys and phrase.owner[0].kind != "w"
        end = head.end if following in hanging or not hanging else reach(phrase, phrases, _defines(phrase))
        return Value(blank.number, (phrase.owner if is_owned else words)[0].start, end, head, phrase)
