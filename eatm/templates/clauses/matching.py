"""Matching a template's patterns against sentences."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from eatm.templates.clauses.analysis import read_clauses
from eatm.templates.clauses.clause import Clause, Predicate
from eatm.templates.clauses.frames import Frame, Value, fill, subject_key
from eatm.templates.clauses.notation import blank_of, check_pattern, read_frames, read_pieces, slots_in_order
from eatm.templates.labelled import LabelledSentence
from eatm.templates.template import Fact, Pattern, Slot, Template


class Reading(NamedTuple):
    """What a template finds in one sentence: (aspect id, pattern) in the template's order, and facts in the text's."""

    patterns: list[tuple[int, Pattern]]
    facts: list[Fact]


class Rule(NamedTuple):
    """A pattern, ready to match. Of two that want the same words, the lower `precedence` gets them."""

    precedence: tuple[int, int]
    aspect: int
    pattern: Pattern
    slots: list[Slot]


class Match(NamedTuple):
    rule: Rule
    clause: Clause
    values: list[list[Value]]  # for each slot


class PatternMatcher:
    """Finds a template's patterns in sentences, whatever aspect the sentences were given."""

    def __init__(self, template: Template) -> None:
        self._frames: dict[tuple[str | None, Predicate], list[tuple[Rule, Frame]]] = defaultdict(list)
        patterns = ((aspect.id, pattern) for aspect in template.aspects for pattern in aspect.patterns)
        for position, (aspect, pattern) in enumerate(patterns):
            check_pattern(pattern.text, pattern.slots)
            slots = slots_in_order(pattern.text, pattern.slots)
            pieces = read_pieces(pattern.text, [blank_of(slot) for slot in slots])
            for frame in read_frames(pieces):
                size = sum(len(segment.elements) for segment in (*frame.subject, *frame.segments))
                subject = frame.subject[0].elements[-1]
                rule = Rule((-size, position), aspect, pattern, slots)
                self._frames[subject if isinstance(subject, str) else None, frame.predicate].append(
                    (rule, frame)
                )

    def read(self, sentence: LabelledSentence) -> Reading:
        matches = sorted(self.matches(read_clauses(sentence)), key=lambda match: match.rule.precedence)
        rules = {match.rule.precedence[1]: match.rule for match in matches}
        patterns = [(rule.aspect, rule.pattern) for _, rule in sorted(rules.items())]
        return Reading(patterns, sorted(_facts(sentence, matches), key=lambda fact: fact.start))

    def facts(self, sentence: LabelledSentence) -> list[Fact]:
        return self.read(sentence).facts

    def matches(self, clauses: Sequence[Clause]) -> Iterator[Match]:
        for clause in clauses:
            predicate = clause.predicate
            for subject in dict.fromkeys([subject_key(clause), None]):
                for rule, frame in self._frames.get((subject, predicate), ()):
                    if (fillings := fill(frame, clause)) is not None:
                        yield Match(
                            rule, clause, [values for filling in fillings for values in filling.values]
                        )


def _facts(sentence: LabelledSentence, matches: Sequence[Match]) -> Iterator[Fact]:
    """Within a clause, a word goes to one slot only. "Written and directed by" is two clauses."""
    document = sentence.document
    taken: set[tuple[Clause | str, int]] = set()
    for (_, aspect, pattern, slots), clause, values in matches:
        for slot, own_values in zip(slots, values, strict=True):
            name = slot.name or slot.type
            for first, last, _ in own_values:
                claims = {(clause, start) for start in range(first.start, last.end)} | {(name, first.start)}
                if taken.isdisjoint(claims):
                    taken |= claims
                    value = document.text[first.start : last.end]
                    yield Fact(document.id, aspect, pattern.id, name, slot.type, value, first.start)
