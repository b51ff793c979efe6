"""The one matcher: a template's patterns against a sentence, for learning and for `apply` alike."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from eatm.english import lexicon
from eatm.english.clauses import Analysis
from eatm.english.clauses.clause import ASSERTED, CORE, ENT, Clause, Word
from eatm.english.morphology import stem
from eatm.english.value_grammar import NOUN
from eatm.patterns.blanks import KINDS_OF_TYPE, Blank, Value, is_held
from eatm.patterns.frames import ANYTHING, Element, Filling, Frame, features_of, topic_of
from eatm.patterns.held_slots import held_values
from eatm.patterns.notation import NAMED_SLOT, check_pattern, read_pieces, readings, slots_in_order
from eatm.patterns.renaming import with_variants_in_step
from eatm.patterns.sequences import Line
from eatm.patterns.template import Pattern, Slot, Template

_MARKERS = lexicon.PREPOSITIONS | {CORE}
_UNREAD = lexicon.ARTICLES | lexicon.POSSESSIVES | {",", "'s"}


@dataclass(frozen=True, eq=False)
class Wording:
    """The text or a variant of the pattern at `position`, with its slots from left to right.

    Attributes:
        is_typed: its slots lack the examples that learned ones have.
        is_subtree: it has the paper's unnamed slots, and its words need not stand side by side.
        size: how many words it spells out.
    """

    position: int
    aspect: int
    pattern: Pattern
    text: str
    slots: list[Slot]
    blanks: list[Blank]
    elements: list[Element]
    is_typed: bool
    is_subtree: bool
    size: int

    @classmethod
    def of(cls, position: int, aspect: int, pattern: Pattern, text: str) -> "Wording":
        slots = slots_in_order(text, pattern.slots)
        pieces = [one for one in read_pieces(text) if one not in _UNREAD]
        blanks = [Blank.of(number, slot) for number, slot in enumerate(slots)]
        elements: list[Element] = []
        for one in pieces:
            elements += [blanks[one]] if isinstance(one, int) else [ENT] if one == ENT else stem(one).split()
        is_subtree = any(slot.name is None for slot in slots)
        is_learned = is_subtree or (all(slot.examples for slot in slots) and bool(slots or pattern.support))
        size = len(pieces) - pieces.count(ANYTHING) - len(slots) * (not is_subtree)
        return cls(position, aspect, pattern, text, slots, blanks, elements, not is_learned, is_subtree, size)

    @cached_property
    def is_held(self) -> bool:
        return any(map(is_held, self.slots))

    @cached_property
    def adverbs(self) -> set[str]:
        """Those that a constant rests on: "is privately held"."""
        return (
            set(re.findall(r"\w+ly\b", NAMED_SLOT.sub("", self.text).lower())) if self.pattern.sets else set()
        )

    @cached_property
    def open_slots(self) -> int:
        """Those that take any common nouns, as one after "a" does not."""
        return sum(NOUN in blank.heads for blank in self.blanks) - len(re.findall(r"\ban? \{", self.text))


class Match(NamedTuple):
    """A match word by word has no clause. `spelled` has the heads of the phrases that it spells out."""

    source: Wording
    clause: Clause | None
    values: list[Value]
    spelled: Sequence[Word] = ()

    def precedence(self) -> tuple[int, ...]:
        """Of two that want the same words, the user's own comes first, and then the one that says more."""
        own, filled = self.source, len({value.number for value in self.values})
        if own.is_subtree:  # the rarest says most
            return True, True, 0, own.pattern.support, -own.size, own.position
        return (
            not own.is_typed,
            not own.is_held,
            -own.size,
            -filled,
            own.open_slots,
            len(own.slots),
            own.position,
        )


class _Sequence(NamedTuple):
    """A wording that is tried word by word, in sentences with all its `words` and none of its `verbs`."""

    words: set[str]
    verbs: set[str]
    wording: Wording


class Matcher:
    """Finds a template's patterns in sentences, whatever aspect the sentences were given."""

    def __init__(self, template: Template) -> None:
        self._frames: dict[tuple[str | None, str], list[tuple[Frame, Wording]]] = defaultdict(list)
        self._sequences: dict[str, list[_Sequence]] = defaultdict(list)  # by their longest words
        self._seen: set[tuple[str | None, str, str]] = set()
        patterns = ((aspect.id, pattern) for aspect in template.aspects for pattern in aspect.patterns)
        for position, (aspect, pattern) in enumerate(patterns):
            check_pattern(pattern.text, pattern.slots)
            for text in (pattern.text, *with_variants_in_step(pattern).variants):
                self._add(Wording.of(position, aspect, pattern, text))

    def _add(self, wording: Wording) -> None:
        blanks = wording.blanks
        read = dict.fromkeys(Frame.of(clause, blanks) for clause in readings(wording.text))
        frames = [frame for frame in read if frame.slot_count == len(blanks)]
        for frame in frames:
            self._frames[frame.topic, frame.key].append((frame, wording))
        words = {one for one in wording.elements if isinstance(one, str)}
        if words and (wording.is_typed or wording.is_subtree or not frames):
            # For a verb with nothing but slots, the clauses of that verb have the last word.
            verbs = {
                one.key for one in frames if one.topic and one.needs <= _MARKERS and not wording.is_subtree
            }
            self._sequences[max(sorted(words), key=len)].append(_Sequence(words, verbs, wording))

    def matches(self, text: str, analysis: Analysis) -> list[Match]:
        """In the order of their precedence."""
        if not analysis.tokens:
            return []
        is_caseless = text[analysis.tokens[0].start : analysis.tokens[-1].end].islower()
        found: list[Match] = []
        for clause in analysis.clauses:
            found += self._in_clause(clause, is_caseless)
        if self._sequences:
            found += list(self._in_sequence(text, analysis, {match.source for match in found}))
        found = [
            held
            for match in found
            if all(
                any(one.word.lower() == adverb for one in analysis.tokens) for adverb in match.source.adverbs
            )
            and (held := _held(text, analysis, match) if match.source.is_held else match)
        ]
        return sorted(found, key=Match.precedence) if len(found) > 1 else found

    def _in_clause(self, clause: Clause, is_caseless: bool) -> Iterator[Match]:
        topic, features = topic_of(clause), None
        self._seen.add((topic if (topic, clause.key) in self._frames else None, clause.key, clause.status))
        for key in (topic, None) if topic else (None,):
            for frame, wording in self._frames.get((key, clause.key), ()):
                features = features or features_of(clause)
                if frame.needs <= features and frame.status == clause.status:
                    filling = Filling(frame, clause, is_caseless)
                    if filling.succeeds() and (filling.values or not wording.slots):
                        yield Match(wording, clause, filling.values, filling.spelled)

    def _in_sequence(self, text: str, analysis: Analysis, matched: set[Wording]) -> Iterator[Match]:
        line = Line(text, analysis)
        keys, verbs = line.places.keys(), {clause.key for clause in analysis.clauses}
        unasserted = {
            one for clause in analysis.clauses if clause.status != ASSERTED for one in clause.phrases
        }
        for words, own_verbs, wording in (one for key in keys for one in self._sequences.get(key, ())):
            if words <= keys and wording not in matched and verbs.isdisjoint(own_verbs):
                values = line.in_a_row(wording.elements)
                values = (
                    line.as_subtree(wording.elements) if values is None and wording.is_subtree else values
                )
                is_doubted = any(one.phrase.is_denied or one.phrase in unasserted for one in values or ())
                if not values:  # a constant has only its words by which to tell its clause
                    is_doubted = any(set(stem(one.head.text).split()) & words for one in unasserted)
                if values is not None and not is_doubted:
                    yield Match(wording, None, values)

    def why_unmatched(self, pattern: Pattern) -> str:
        """From the clauses that were read so far."""
        frames = [frame for own in self._frames.values() for frame, one in own if one.pattern is pattern]
        if not frames:
            return "it is not one clause, and no sentence has its words in that order"
        with_verb = [(frame, *seen) for seen in self._seen for frame in frames if seen[1] == frame.key]
        are_stated = [
            status == frame.status for frame, topic, _, status in with_verb if frame.topic in (None, topic)
        ]
        if not are_stated:
            return (
                "the clauses with its verb have other subjects"
                if with_verb
                else "no clause has its verb, and no sentence its words in a row"
            )
        if not any(are_stated):
            return "the clauses with its subject and verb are denied, conditional, planned, asked or claimed"
        return (
            "the clauses with its subject and verb go on otherwise, or have values that its slots do not take"
        )


def _held(text: str, analysis: Analysis, match: Match) -> Match | None:
    """With the values that its slots' lists and expressions allow. A constant needs one in each such slot."""
    slots = match.source.slots
    values = [
        one
        for value in match.values
        for one in held_values(text, analysis.tokens, slots[value.number], value)
    ]
    needed = {at for at, slot in enumerate(slots) if is_held(slot)} if match.source.pattern.sets else set()
    return match._replace(values=values) if values and needed <= {one.number for one in values} else None


def claimed(matches: Sequence[Match]) -> Iterator[tuple[Match, Value]]:
    """Within a clause, a word goes to one slot only. "Written and directed by" is two clauses.

    The paper's slots have no meanings to contend over.
    """
    taken: dict[Clause | None, list[tuple[int, int]]] = {None: []}
    spelled: list[Word] = []
    for match in matches:
        if match.source.is_subtree:
            slots = match.source.slots
            yield from (
                (match, one) for one in match.values if one.head.kind in KINDS_OF_TYPE[slots[one.number].type]
            )
            continue
        clause = match.clause and (match.clause.source or match.clause)
        own = taken.setdefault(clause, [])
        # A match word by word contends with every clause.
        rivals = (own, taken[None]) if clause else tuple(taken.values())
        if any(value.head in spelled for value in match.values if value.phrase.marker == CORE):
            continue  # its object is another pattern's wording
        for value in match.values:
            if not any(start < value.end and value.start < end for spans in rivals for start, end in spans):
                own.append((value.start, value.end))
                yield match, value
        if clause and clause.key != "be":  # "received a PhD" leaves no award, but "is a professor at" a job
            own += [(word.start, word.end) for word in match.spelled]
            spelled += match.spelled
