"""Frames, which are patterns in the shape of a clause, and how a clause fills one."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from eatm.patterns.clauses import english, kinds
from eatm.patterns.clauses.clause import (
    ASIDE,
    BOUND,
    COPULA,
    CORE,
    GAP,
    WITHIN,
    Clause,
    Part,
    Phrase,
    Predicate,
)
from eatm.patterns.clauses.kinds import Kind
from eatm.patterns.clauses.words import ENT, Word

Blank = frozenset[Kind]  # a slot, as the kinds of word that it takes
Element = str | Blank  # a fixed word is given by its `key`

BLANKS: dict[Kind, Blank] = {kind: frozenset([kind]) for kind in Kind}
OPEN = BLANKS[kinds.PLAIN]  # at the head of a phrase, it takes names too
NAME, QUANTITY, RANK = BLANKS[kinds.NAME], BLANKS[kinds.QUANTITY], BLANKS[kinds.ORDINAL]

QUOTES = '"'

_MARKS, _CLOSING_QUOTE = re.compile('["“”()]'), re.compile('[,.?!]?["”]')
_LONGEST_VALUE = 16  # in tokens
_ITEMS_TRIED = 4
# What follows these is no part of the value before them.
_ENDS_VALUE = frozenset(
    [ASIDE, GAP, "including", "such as", "like", "according to", "despite", "with", "since", "until"]
)


class Segment(NamedTuple):
    """What a frame asks of one part. An `article` narrows its slot: "is a {kind}", "The {part} has"."""

    marker: str
    elements: tuple[Element, ...]
    article: str = ""


class Frame(NamedTuple):
    subject: tuple[Segment, ...]
    predicate: Predicate
    segments: tuple[Segment, ...]

    @property
    def is_fallback(self) -> bool:
        """Whether it takes what the others leave: "The {part} has {feature}", "ENT is {description}"."""
        is_bare = self.segments[:1] == (Segment(CORE, (OPEN,)),) and self.subject[0].elements == (ENT,)
        return bool(self.subject[0].article) or (is_bare and self.predicate[0] in english.LIGHT_STEMS)

    def features(self) -> frozenset[str]:
        """Markers and fixed words. Only a clause that has them all can fill the frame."""
        fixed = (
            element for segment in self.segments for element in segment.elements if isinstance(element, str)
        )
        return frozenset([*(segment.marker for segment in self.segments), *fixed]) - {WITHIN}


class Value(NamedTuple):
    """The words from `first` to `last` fill a slot. The first of them belongs to `phrase`."""

    first: Word
    last: Word
    phrase: Phrase

    def span(self, text: str) -> tuple[int, int]:
        """Its place in the document's text. It takes in a quotation mark or a bracket that it left open."""
        start, end = self.first.start, self.last.end
        if marks := _MARKS.findall(text, start, end):
            if (len(marks) - marks.count("(") - marks.count(")")) % 2:
                if closing := _CLOSING_QUOTE.match(text, end):
                    end = closing.end()
                elif start and text[start - 1] in '"“':
                    start -= 1
            end += marks.count("(") > marks.count(")") and text[end : end + 1] == ")"
        return start, end


class Filling(NamedTuple):
    """The part that answers a segment, the first of its items that does, and the values of each slot."""

    part: Part
    phrase: Phrase
    values: list[list[Value]]


def fill(frame: Frame, clause: Clause) -> list[Filling] | None:
    """A filling for each segment, the subject's first, or None if the clause does not show the frame.

    The clause may say more than the frame, and in another order, but it may not have another object.
    It may lack a modifier that has a slot, or a wider place after a comma. That slot then has no values, but
    some other slot must.
    """
    if frame.subject[0].article and frame.subject[0].article != subject_article(clause):
        return None
    has_object = bool(frame.segments) and frame.segments[0].marker == CORE
    if clause.core and not has_object and clause.verb.word.text != "born":
        return None
    rest = _fill_segments(frame.segments, clause.parts, [])
    subject = None if rest is None else _fill_segments(frame.subject, [clause.subject], [])
    if rest is None or subject is None:
        return None
    slots = [values for filling in subject + rest for values in filling.values]
    if slots and not any(slots):
        return None
    # Only "be" has an adjective for a value: "became famous" tells of no position.
    takes_noun = has_object and frame.predicate != COPULA and not frame.predicate[1]
    if takes_noun and frame.segments[0].elements == (OPEN,) and rest[0].phrase.head.tag.startswith("JJ"):
        return None
    # "An album" is not "the {number} album".
    if has_object and frame.segments[0].elements[0] == RANK and not rest[0].values[0]:
        return None
    if frame.segments == (Segment(CORE, (OPEN,)),):
        _complete_adjective(rest[0].values[0], clause)
    # "The director of another film" is no part of the entity.
    owners = (part.head for part in subject[0].phrase.children if part.marker == "of")
    if (
        len(subject) == 1
        and frame.subject[0].article != QUOTES
        and any(owner.kind is not kinds.ENTITY for owner in owners)
    ):
        return None
    return subject + rest


def _complete_adjective(values: list[Value], clause: Clause) -> None:
    """In "is native to dry hills", the value goes on past the adjective."""
    if len(clause.parts) > 1 and clause.parts[1].marker == "to" and values[-1].last.tag.startswith("JJ"):
        last = _last_word(clause.parts[1].items[0])
        if clause.parts[1].items[0].words[0].first - values[-1].last.past in (1, 2):
            values[-1] = values[-1]._replace(last=last)


def subject_article(clause: Clause) -> str:
    """What marks a subject as something of the entity's: a noun's article, or a title's quotes."""
    if clause.subject.head.kind is kinds.NAME:
        return QUOTES if clause.subject.head.tag == "QUOTED" else ""
    is_plain = all(
        word.kind is not kinds.QUANTITY for word in clause.subject.items[0].words
    )  # not "the two kinds"
    return "the" if clause.topic not in (None, ENT) and is_plain else ""


def _fill_segments(
    segments: Sequence[Segment], parts: list[Part], done: list[Filling]
) -> list[Filling] | None:
    if len(done) == len(segments):
        return done
    segment = segments[len(done)]
    following = segments[len(done) + 1].marker if len(done) + 1 < len(segments) else None
    for part in _candidates(segment.marker, parts, done):
        for filling in _fillings(segment, part, following):
            if (complete := _fill_segments(segments, parts, [*done, filling])) is not None:
                return complete
    if done and segment.marker == WITHIN and not isinstance(segment.elements[0], str):
        lacking = done[-1]._replace(values=[[] for e in segment.elements if not isinstance(e, str)])
        return _fill_segments(segments, parts, [*done, lacking])
    return None


def _candidates(marker: str, parts: list[Part], done: list[Filling]) -> list[Part]:
    if done and marker in BOUND:
        parts = done[-1].phrase.children
    elif done:
        taken = [filling.part for filling in done]
        children = [child for filling in reversed(done) for child in filling.phrase.children]
        parts = [part for part in children + parts if part not in taken]
    return [part for part in parts if marker == part.marker or marker == part.preposition != CORE]


def _fillings(segment: Segment, part: Part, following: str | None) -> Iterator[Filling]:
    """`following` is the marker of the frame's next segment."""
    found = [
        (item, values)
        for item in part.items
        if (values := _fill_phrase(segment, item, following)) is not None
    ]
    if len(found) == 1 or (isinstance(segment.elements[-1], str) and following is not None):
        yield from (Filling(part, item, values) for item, values in found[:_ITEMS_TRIED])
    elif found:
        merged = [[value for _, values in found for value in values[i]] for i in range(len(found[0][1]))]
        if merged and merged[-1] and _share_complement(part, merged[-1]):
            merged[-1] = [merged[-1][0]._replace(last=merged[-1][-1].last)]
        yield Filling(part, next((item for item, _ in found if item.children), found[0][0]), merged)


def _share_complement(part: Part, values: Sequence[Value]) -> bool:
    """Whether the items are one value, as in "the discovery and study of quasars"."""
    *earlier, last = part.items
    is_completed = values[-1].last is not last.head and last.children[:1] and last.children[0].marker == "of"
    is_short = values[-1].last.past - values[0].first.first <= _LONGEST_VALUE
    are_bare = all(len(item.words) == 1 and item.head.tag == "NN" for item in part.items)
    return bool(is_completed) and is_short and are_bare and not (last.determiner or earlier[-1].children)


def _fill_phrase(segment: Segment, phrase: Phrase, following: str | None) -> list[list[Value]] | None:
    """Read from the head backwards. Fixed words bound the stretch in which each slot finds its words."""
    *modifiers, head = segment.elements
    words = phrase.words
    values: list[list[Value]] = []
    if phrase.determiner == "no" or phrase.head.text in english.NOTHINGS:
        return None
    if isinstance(head, str):
        if phrase.head.key != head:
            return None
        words = words[:-1]
    else:
        value = _head_value(segment, head, phrase, following)
        if value is None:
            return None
        values.append([value])
        words = [word for word in words if word.start < value.first.start]
    for place, element in reversed(list(enumerate(modifiers))):
        if isinstance(element, str):
            position = next((i for i in reversed(range(len(words))) if words[i].key == element), None)
            if position is None:
                return None
            words = words[:position]
        else:
            # A place before a noun is a nationality: "a Dutch painter", but not "a Broadway singer".
            runs = _runs(
                words,
                element - {kinds.NAME}
                if kinds.DEMONYM in element and kinds.PLAIN not in element
                else element,
            )
            if not place and phrase.head.tag == "NNS":  # `{n} stores` counts the "40 retail stores"
                runs = [run for run in runs if run[0].kind is kinds.QUANTITY] or runs
            runs = runs if runs and runs[-1][0].kind is kinds.DEMONYM else runs[-1:]
            values.append([Value(run[0], run[-1], phrase) for run in runs])
            words = [word for word in words if not any(word in run for run in runs)]
    return values[::-1]


def _runs(words: Sequence[Word], wanted: Collection[Kind]) -> list[list[Word]]:
    """The stretches of words of one kind, without a conjunction, a comma or a vague word at either end."""
    runs = []
    for kind, group in groupby(words, lambda word: word.kind):
        if kind in wanted:
            run = list(group)
            content = [
                i for i, w in enumerate(run) if w.tag not in ("CC", ",") and w.text not in english.VAGUE
            ]
            runs += [run[content[0] : content[-1] + 1]] if content else []
    return runs


def _head_value(segment: Segment, blank: Blank, phrase: Phrase, following: str | None) -> Value | None:
    head, before = phrase.head, segment.elements[:-1]
    is_open = kinds.PLAIN in blank
    if head.tag == "PRP" or not (
        head.kind in blank or (is_open and head.kind is kinds.NAME and segment.article != "a")
    ):
        return None
    if phrase.is_verbal and not before:
        first, last = phrase.words[0], _last_word(phrase)
        return Value(first, last, phrase) if is_open and first.tag != "VB" and last is not first else None
    if head.kind is not kinds.PLAIN:
        return Value(head, head, phrase)

    is_hollow = head.text in english.NAMING_NOUNS or (head.text in english.PARTITIVES and not phrase.children)
    is_hollow |= any(child.marker == GAP for child in phrase.children) or (
        head.text in english.MEASURES and len(phrase.words) == 1 and not phrase.children
    )
    if is_hollow or (head.tag.startswith("JJ") and (segment.marker != CORE or phrase.determiner)):
        return None
    # The value takes in what hangs on the phrase, unless the frame goes on to ask for that.
    hanging = {child.marker for child in phrase.children} - {following}
    if segment.article == "a" and (
        "of" in hanging or head.tag != "NN" or phrase.determiner not in ("a", "an", "")
    ):
        return None
    words = phrase.words[len(phrase.naming_words()) :]
    if before and isinstance(before[-1], str):
        words = words[next((i + 1 for i, word in enumerate(words[:-1]) if word.key == before[-1]), 0) :]
    elif before or segment.article == "a":
        return next((Value(run[0], head, phrase) for run in _runs(words, OPEN)[-1:]), None)
    first = phrase.owner if phrase.owner and not before else words[0]
    return Value(first, _last_word(phrase) if len(hanging) == len(phrase.children) else head, phrase)


def _last_word(phrase: Phrase) -> Word:
    """The end of a phrase with all that hangs on it, as far as a value may reach."""
    limit = phrase.words[0].first + _LONGEST_VALUE
    while phrase.children and phrase.children[0].marker not in _ENDS_VALUE:
        within_reach = [item for item in phrase.children[0].items if item.head.past <= limit]
        if not within_reach:
            break
        phrase = within_reach[-1]
    return phrase.head
