"""Frames, which are patterns in the shape of a clause, and how a clause fills one."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from eatm.templates.clauses import english
from eatm.templates.clauses.clause import (
    ASIDE,
    BOUND,
    COPULA,
    CORE,
    OWNED,
    WHEN,
    Clause,
    Part,
    Phrase,
    Predicate,
)
from eatm.templates.clauses.words import ENTITY, Kind, Word

Blank = frozenset[Kind]  # a slot, as the kinds of word that it takes
Element = str | Blank  # a literal is a word's `key`

_LONGEST_VALUE = 14  # in words


class Segment(NamedTuple):
    """What a frame asks of one part. `indefinite` marks the slot of "is a {kind}"."""

    marker: str
    elements: tuple[Element, ...]
    indefinite: bool = False


class Frame(NamedTuple):
    subject: tuple[Segment, ...]
    predicate: Predicate
    segments: tuple[Segment, ...]


class Value(NamedTuple):
    """The words from `first` to `last` fill a slot. They belong to `phrase`."""

    first: Word
    last: Word
    phrase: Phrase


class Filling(NamedTuple):
    """The part that answers a segment, its item that does so first, and the values of each of its slots."""

    part: Part
    phrase: Phrase
    values: list[list[Value]]


def key(word: Word) -> str:
    return ENTITY if word.kind is Kind.ENTITY else english.stem(word.text)


def subject_key(clause: Clause) -> str | None:
    """The entity, or the noun for a part of it: "the wingspan", "her research"."""
    assert clause.subject
    phrase = clause.subject.items[0]
    if phrase.head.kind is Kind.ENTITY:
        return ENTITY
    is_definite = phrase.determiner in ("the", OWNED, "") or phrase.determiner in english.POSSESSIVES
    return (
        key(phrase.head)
        if is_definite and phrase.head.kind is Kind.PLAIN and phrase.head.tag[:2] == "NN"
        else None
    )


def is_verbal(phrase: Phrase) -> bool:
    """As in "for playing the lead"."""
    return not phrase.determiner and phrase.words[0].tag in ("VB", "VBG")


def fill(frame: Frame, clause: Clause) -> list[Filling] | None:
    """A filling for each segment, the subject's first, or None if the clause does not show the frame.

    The clause may say more than the frame, and in another order, but it may not have another object.
    """
    assert clause.subject
    if (
        clause.core
        and not (frame.segments and frame.segments[0].marker == CORE)
        and clause.verb.word.text != "born"
    ):
        return None
    rest = _fill_segments(frame.segments, clause.parts, [], frame.predicate == COPULA)
    subject = None if rest is None else _fill_segments(frame.subject, [clause.subject], [], False)
    if rest is None or subject is None:
        return None
    # "The director of another film" is no part of the entity.
    owners = (part for part in subject[0].phrase.children if part.marker == "of")
    if len(subject) == 1 and any(owner.head.kind is not Kind.ENTITY for owner in owners):
        return None
    return subject + rest


def _fill_segments(
    segments: Sequence[Segment], parts: list[Part], done: list[Filling], copular: bool
) -> list[Filling] | None:
    if len(done) == len(segments):
        return done
    segment = segments[len(done)]
    is_last = len(done) + 1 == len(segments)
    for part in _candidates(segment, parts, done):
        # A slot takes in what hangs on its phrase, unless the frame goes on to ask for that.
        alone = not is_last and any(
            c.marker == segments[len(done) + 1].marker for c in part.items[0].children
        )
        found = [
            (item, values)
            for item in part.items
            if (values := _fill_phrase(segment, item, alone)) is not None
        ]
        if not found:
            continue
        if isinstance(segment.elements[-1], str) and not is_last:
            fillings = [Filling(part, item, values) for item, values in found[:4]]
        else:
            merged = [[value for _, values in found for value in values[i]] for i in range(len(found[0][1]))]
            if len(segment.elements) > 1 and not isinstance(segment.elements[-1], str):
                merged[-1] = [
                    v for item in part.items for v in _head_values(segment, item, item.words, alone)
                ]
            fillings = [Filling(part, found[0][0], merged)]
        for filling in fillings:
            if (complete := _fill_segments(segments, parts, [*done, filling], copular)) is not None:
                return complete
    return None


def _candidates(segment: Segment, parts: list[Part], done: list[Filling]) -> Iterator[Part]:
    if done and segment.marker in BOUND:
        parts = done[-1].phrase.children
    elif done:
        parts = [child for filling in reversed(done) for child in filling.phrase.children] + parts
    for part in parts:
        if segment.marker in (part.marker, part.preposition) and all(part is not f.part for f in done):
            if part.marker != WHEN or segment.marker != CORE or len(parts) == 1:
                yield part


def _fill_phrase(segment: Segment, phrase: Phrase, alone: bool) -> list[list[Value]] | None:
    """Read from the head backwards. Literals fix the stretch in which each slot finds its words."""
    *modifiers, head = segment.elements
    words = phrase.words
    values: list[list[Value]] = []
    if isinstance(head, str):
        if key(words[-1]) != head or phrase.determiner == "no":
            return None
        words = words[:-1]
    else:
        literal = modifiers[-1] if modifiers and isinstance(modifiers[-1], str) else None
        if is_verbal(phrase) and Kind.PLAIN not in head and key(words[0]) not in modifiers:
            return None
        start = next((i + 1 for i, word in enumerate(words) if key(word) == literal), 0) if literal else 0
        values.append(_head_values(segment, phrase, words[start:], alone))
        if not values[0]:
            return None
        words = [word for word in words if word.start < values[0][0].first.start]
    for element in reversed(modifiers):
        if isinstance(element, str):
            position = next((i for i in reversed(range(len(words))) if key(words[i]) == element), None)
            if position is None:
                return None
            words = words[:position]
        else:
            runs = _runs(
                words, {Kind.DEMONYM} if Kind.DEMONYM in element and Kind.PLAIN not in element else element
            )
            if not runs:
                return None
            runs = runs if runs[-1][0].kind is Kind.DEMONYM else runs[-1:]
            values.append([Value(run[0], run[-1], phrase) for run in runs])
            words = [word for word in words if not any(word is taken for run in runs for taken in run)]
    return values[::-1]


def _runs(words: Sequence[Word], kinds: Blank | set[Kind]) -> list[list[Word]]:
    """The stretches of words of one of the `kinds`, without a conjunction or comma at either end."""
    runs = []
    for kind, group in groupby(words, lambda word: word.kind):
        run = list(group)
        content = [i for i, word in enumerate(run) if word.tag not in ("CC", ",")]
        if kind in kinds and content:
            runs.append(run[content[0] : content[-1] + 1])
    return runs


def _head_values(segment: Segment, phrase: Phrase, words: Sequence[Word], alone: bool) -> list[Value]:
    head, blank = phrase.head, segment.elements[-1]
    assert not isinstance(blank, str)
    if not words or head.tag == "PRP" or phrase.determiner == "no":
        return []
    if head.kind is not Kind.PLAIN:
        accepted = head.kind in blank or (
            head.kind is Kind.NAME and Kind.PLAIN in blank and not segment.indefinite
        )
        if not (accepted and is_verbal(phrase) and len(segment.elements) == 1):
            return [Value(head, head, phrase)] if accepted else []
    elif Kind.PLAIN not in blank:
        return []
    elif segment.indefinite:
        relational = any(child.marker == "of" and not alone for child in phrase.children)
        if relational or head.tag != "NN" or phrase.determiner not in ("a", "an", ""):
            return []
        return [Value(run[0], head, phrase) for run in _runs(words, {Kind.PLAIN})[-1:]]
    elif any(not isinstance(element, str) for element in segment.elements[:-1]):
        return [Value(run[0], head, phrase) for run in _runs(words, {Kind.PLAIN})[-1:]]
    return [Value(words[0], head if alone else _last_word(phrase), phrase)]


def _last_word(phrase: Phrase) -> Word:
    """The end of a phrase with all that hangs on it, as far as a value may reach."""
    limit = phrase.words[0].first + _LONGEST_VALUE
    while (
        phrase.children
        and phrase.children[0].marker != ASIDE
        and phrase.children[0].items[-1].head.past <= limit
    ):
        phrase = phrase.children[0].items[-1]
    return phrase.head
