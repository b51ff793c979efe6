"""The one matcher: a template's patterns against a document, for learning and for `apply`."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from eatm.english import lexicon
from eatm.english.clauses import Analysis, analyse
from eatm.english.clauses.clause import ASSERTED, ENT, Clause, Word
from eatm.english.morphology import stem
from eatm.patterns.blanks import PLAIN, Blank, Value
from eatm.patterns.confidence import confidence
from eatm.patterns.frames import ANYTHING, Element, Filling, Frame, features_of, topic_of
from eatm.patterns.labelled import LabelledDocument
from eatm.patterns.notation import check_pattern, read_pieces, readings, slots_in_order
from eatm.patterns.renaming import with_variants_in_step
from eatm.patterns.sequences import Line
from eatm.patterns.template import Fact, Pattern, Slot, Template


class Reading(NamedTuple):
    """What a template finds in a sentence: (aspect id, pattern) in its own order, and facts in the text's."""

    patterns: list[tuple[int, Pattern]]
    facts: list[Fact]


@dataclass(frozen=True, slots=True, eq=False)
class Wording:
    """The text or a variant of the pattern at `position`, with its slots from left to right."""

    position: int
    aspect: int
    pattern: Pattern
    text: str
    slots: list[Slot]
    elements: list[Element]
    is_learned: bool
    fixed_words: int
    open_slots: int


class Match(NamedTuple):
    """A match word by word has no clause. `wording` holds the words that the pattern spells out."""

    source: Wording
    clause: Clause | None
    values: list[Value]
    wording: Sequence[Word] = ()

    def precedence(self) -> tuple[int, ...]:
        """Of two that want the same words, the user's own comes first, and then the one that says more."""
        source, filled = self.source, len({value.number for value in self.values})
        return source.is_learned, -source.fixed_words, -filled, len(source.slots), source.open_slots, source.position


class Matcher:
    """Finds a template's patterns in sentences, whatever aspect the sentences were given."""

    def __init__(self, template: Template) -> None:
        self._frames: dict[tuple[str | None, str], list[tuple[Frame, Wording]]] = defaultdict(list)
        self._sequences: list[tuple[set[str], set[str], Wording]] = []
        self._seen: set[tuple[str | None, str, str]] = set()
        patterns = ((aspect.id, pattern) for aspect in template.aspects for pattern in aspect.patterns)
        for position, (aspect, pattern) in enumerate(patterns):
            check_pattern(pattern.text, pattern.slots)
            for text in (pattern.text, *with_variants_in_step(pattern).variants):
                self._add(position, aspect, pattern, text)

    def _add(self, position: int, aspect: int, pattern: Pattern, text: str) -> None:
        slots = slots_in_order(text, pattern.slots)
        blanks = [Blank.of(number, slot) for number, slot in enumerate(slots)]
        pieces = [one for one in read_pieces(text) if one not in _UNREAD]
        elements: list[Element] = []
        for piece in pieces:
            elements += (
                [blanks[piece]] if isinstance(piece, int) else [ENT] if piece == ENT else stem(piece).split()
            )
        is_learned = all(slot.name and slot.examples for slot in slots) and bool(slots or pattern.support)
        is_subtree = any(slot.name is None for slot in slots)
        open_slots = sum(PLAIN[0] in blank.heads for blank in blanks)
        size = len(pieces) - pieces.count(ANYTHING) - len(slots) * (not is_subtree)
        wording = Wording(position, aspect, pattern, text, slots, elements, is_learned or is_subtree, size, open_slots)
        frames = {Frame.of(clause, blanks) for clause in readings(text)}
        for frame in frames:
            if sum(isinstance(one, Blank) for segment in frame.segments for one in segment.elements) == len(
                slots
            ):
                self._frames[frame.topic, frame.key].append((frame, wording))
        if not (is_learned and frames):
            # A pattern of a verb and slots alone is matched in the clauses, wherever they have its verb.
            verbs = {one.key for one in frames if one.needs <= _MARKERS and not is_subtree and one.topic}
            self._sequences.append(({one for one in elements if isinstance(one, str)}, verbs, wording))

    def read(self, document: LabelledDocument) -> list[Reading]:
        """One for each sentence."""
        text, sentences = document.parsed.document.text, document.parsed.sentences()
        found = [Reading([], []) for _ in sentences]
        for analysis in analyse(text, sentences, document.mentions):
            matches = self.matches(text, analysis)
            sources = {match.source.position: match.source for match in matches}
            for number in analysis.sentences:
                found[number].patterns.extend((one.aspect, one.pattern) for _, one in sorted(sources.items()))
            for match, name, kind, value, start, qualifier, chance in _facts(text, analysis, matches):
                number = analysis.sentences[0]
                while number + 1 in analysis.sentences and start >= sentences[number + 1].start:
                    number += 1
                source, sentence = match.source, text[sentences[number].start : sentences[number].end]
                place = document.parsed.document.id, source.aspect, source.pattern.id
                found[number].facts.append(
                    Fact(*place, name, kind, value, start, sentence, qualifier, chance)
                )
        for reading in found:
            reading.facts.sort(key=lambda fact: fact.start)
        return found

    def matches(self, text: str, analysis: Analysis) -> list[Match]:
        """In the order of their precedence."""
        if not analysis.tokens:
            return []
        is_caseless = text[analysis.tokens[0].start : analysis.tokens[-1].end].islower()
        found = [match for clause in analysis.clauses for match in self.in_clause(clause, is_caseless)]
        if self._sequences:
            found += self._in_sequence(text, analysis, {match.source for match in found})
        found = [held for match in found if (held := _held(text, match))]
        found.sort(key=Match.precedence)
        return found

    def in_clause(self, clause: Clause, is_caseless: bool = False) -> Iterator[Match]:
        topic, features = topic_of(clause), None
        self._seen.add((topic, clause.key, clause.status))
        for key in (topic, None) if topic else (None,):
            for frame, wording in self._frames.get((key, clause.key), ()):
                features = features or features_of(clause)
                if frame.needs <= features and frame.status == clause.status:
                    filling = Filling(frame, clause, is_caseless)
                    if filling.succeeds() and (filling.values or not wording.slots):
                        yield Match(wording, clause, filling.values, filling.wording)

    def _in_sequence(self, text: str, analysis: Analysis, matched: set[Wording]) -> Iterator[Match]:
        line = Line(text, analysis)
        keys = set(line.keys)
        unasserted = {
            one for clause in analysis.clauses if clause.status != ASSERTED for one in clause.phrases
        }
        for fixed, verbs, wording in self._sequences:
            if (
                fixed <= keys
                and wording not in matched
                and verbs.isdisjoint(one.key for one in analysis.clauses)
            ):
                values = line.fill(wording.elements, any(slot.name is None for slot in wording.slots))
                if values is not None and not any(
                    one.phrase.is_denied or one.phrase in unasserted for one in values
                ):
                    yield Match(wording, None, values)

    def why_unmatched(self, pattern: Pattern) -> str:
        """From the clauses that were read so far."""
        frames = [frame for own in self._frames.values() for frame, one in own if one.pattern is pattern]
        if not frames:
            return "it is not one clause, and no sentence has its words in that order"
        with_verb = [
            (frame, topic, status)
            for topic, key, status in self._seen
            for frame in frames
            if key == frame.key
        ]
        if not with_verb:
            return "no clause has its verb"
        statuses = {
            status == frame.status for frame, topic, status in with_verb if frame.topic in (None, topic)
        }
        if not statuses:
            return "the clauses with its verb have other subjects"
        if not any(statuses):
            return "the clauses with its subject and verb are denied, conditional, planned or only claimed"
        return (
            "the clauses with its subject and verb go on otherwise, or have values that its slots do not take"
        )


_MARKERS = lexicon.PREPOSITIONS | {""}
_UNREAD = lexicon.ARTICLES | lexicon.POSSESSIVES | {",", "'s"}


def _held(text: str, match: Match) -> Match | None:
    """Without the values that a slot's list or expression refuses. None if that leaves the slot empty."""
    for number, slot in enumerate(match.source.slots):
        if slot.values or slot.regex:
            own = [
                one for value in match.values if value.number == number for one in _allowed(text, slot, value)
            ]
            if not own:
                return None
            match = match._replace(values=[*(one for one in match.values if one.number != number), *own])
    return match


def _allowed(text: str, slot: Slot, value: Value) -> Iterator[Value]:
    written = text[value.start : value.end]
    is_listed = not slot.values or any(
        written.casefold().split() == one.casefold().split() for one in slot.values
    )
    if is_listed and (not slot.regex or re.fullmatch(slot.regex, written)):
        yield value


def claimed(matches: Sequence[Match]) -> Iterator[tuple[Match, Value]]:
    """Within a clause, a word goes to one slot only. "Written and directed by" is two clauses."""
    taken: dict[Clause | None, list[tuple[int, int]]] = defaultdict(list)
    for match in matches:
        clause = match.clause and (match.clause.source or match.clause)
        own = taken[clause]
        for value in match.values:
            # A match word by word contends with every clause.
            rivals = (own + taken[None] if None in taken else own) if clause else sum(taken.values(), [])
            for start, end in rivals:
                if start < value.end and value.start < end:
                    break
            else:
                own.append((value.start, value.end))
                yield match, value
        if clause and clause.key != "be":  # "received a PhD" leaves no award, but "is a professor at" a job
            own += [(word.start, word.end) for word in match.wording]


def _facts(
    text: str, analysis: Analysis, matches: Sequence[Match]
) -> Iterator[tuple[Match, str, str, str, int, str | None, float]]:
    given: set[tuple[str, int | str]] = set()
    for match, value in claimed(matches):
        slot, (start, end) = match.source.slots[value.number], value.span(text)
        if (name := slot.name or slot.type, start) not in given:
            given.add((name, start))
            qualifier = value.head.qualifier if start == value.head.start else None
            chance = confidence(match.source.pattern, slot, match.clause, value)
            yield match, name, slot.type, text[start:end], start, qualifier, chance
    for match in matches:
        for name, constant in match.source.pattern.sets:
            if (name, constant) not in given:
                given.add((name, constant))
                start = match.wording[-1].start if match.wording else analysis.tokens[0].start
                yield (
                    match,
                    name,
                    "constant",
                    constant,
                    start,
                    None,
                    confidence(match.source.pattern, None, match.clause, None),
                )
