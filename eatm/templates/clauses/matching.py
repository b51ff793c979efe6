"""Matching a template's patterns against sentences."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from eatm.templates.clauses import kinds
from eatm.templates.clauses.analysis import read_clauses
from eatm.templates.clauses.clause import Clause, Predicate
from eatm.templates.clauses.frames import Element, Frame, Value, fill
from eatm.templates.clauses.notation import (
    blank_of,
    check_pattern,
    read_elements,
    read_frames,
    slots_in_order,
)
from eatm.templates.clauses.verbatim import match_verbatim
from eatm.templates.clauses.words import Word, read_words, split_names
from eatm.templates.labelled import LabelledSentence
from eatm.templates.template import Fact, Pattern, Slot, Template


class Reading(NamedTuple):
    """What a template finds in a sentence: (aspect id, pattern) in its own order, and facts in the text's."""

    patterns: list[tuple[int, Pattern]]
    facts: list[Fact]


class Rule(NamedTuple):
    """A pattern at its `position` in the template, with its slots from left to right."""

    position: int
    aspect: int
    pattern: Pattern
    slots: list[Slot]
    fixed_words: int
    open_slots: int


class Match(NamedTuple):
    """`values` has an entry for each slot. A verbatim match has no clause."""

    rule: Rule
    clause: Clause | None
    values: list[list[Value]]
    heads: Sequence[Word] = ()  # of the phrases that answer a fixed word

    def precedence(self) -> tuple[int, int, int]:
        """Of two that want the same words, the more specific comes first."""
        rule = self.rule
        return -rule.fixed_words - sum(map(bool, self.values)), rule.open_slots, rule.position


class PatternMatcher:
    """Finds a template's patterns in sentences, whatever aspect the sentences were given."""

    def __init__(self, template: Template) -> None:
        # By the clause's topic, which is None where the subject is a slot, and its predicate.
        self._frames: dict[tuple[str | None, Predicate], list[tuple[frozenset[str], Frame, Rule]]] = (
            defaultdict(list)
        )
        self._verbatim: list[tuple[frozenset[str], list[Element], Rule]] = []
        patterns = ((aspect.id, pattern) for aspect in template.aspects for pattern in aspect.patterns)
        for position, (aspect, pattern) in enumerate(patterns):
            self._add(position, aspect, pattern)

    def _add(self, position: int, aspect: int, pattern: Pattern) -> None:
        check_pattern(pattern.text, pattern.slots)
        slots = slots_in_order(pattern.text, pattern.slots)
        blanks = [blank_of(slot) for slot in slots]
        elements = read_elements(pattern.text, blanks)
        fixed = frozenset(element for element in elements if isinstance(element, str))
        rule = Rule(
            position,
            aspect,
            pattern,
            slots,
            len(elements) - len(slots),
            sum(kinds.PLAIN in b for b in blanks),
        )
        frames = list(read_frames(pattern.text, blanks))
        for frame in frames:
            topic = frame.subject[0].elements[-1]
            self._frames[topic if isinstance(topic, str) else None, frame.predicate].append(
                (frame.features(), frame, rule)
            )
        is_learned = pattern.support and frames and all(slot.name and slot.examples for slot in slots)
        if not is_learned:
            self._verbatim.append((fixed, elements, rule))

    def read(self, sentence: LabelledSentence) -> Reading:
        matches = sorted(self.match_clauses(read_clauses(sentence)), key=Match.precedence)
        matched = {match.rule.position for match in matches}
        matches += (match for match in self._match_verbatim(sentence) if match.rule.position not in matched)
        rules = sorted({match.rule.position: match.rule for match in matches}.items())
        facts = sorted(_facts(sentence, matches), key=lambda fact: fact.start)
        return Reading([(rule.aspect, rule.pattern) for _, rule in rules], facts)

    def facts(self, sentence: LabelledSentence) -> list[Fact]:
        return self.read(sentence).facts

    def match_clauses(self, clauses: Sequence[Clause]) -> Iterator[Match]:
        for clause in clauses:
            topic, predicate = clause.topic, clause.predicate
            predicates = (predicate, (predicate[0], True)) if clause.may_be_passive else (predicate,)
            topics = (topic, None) if topic else (None,)
            entries = [entry for t in topics for p in predicates for entry in self._frames.get((t, p), ())]
            features = clause.features() if entries else set()
            for needed, frame, rule in entries:
                if needed <= features and (fillings := fill(frame, clause)) is not None:
                    values = [values for filling in fillings for values in filling.values]
                    yield Match(rule, clause, values, [filling.phrase.head for filling in fillings])

    def _match_verbatim(self, sentence: LabelledSentence) -> Iterator[Match]:
        if not self._verbatim:
            return
        tokens = sentence.sentence.tokens
        whole = read_words(tokens, sentence.mentions)
        split = split_names(whole, tokens)
        keys = {word.key for word in split}
        for fixed, elements, rule in self._verbatim:
            # A pattern may spell out a name, or a part of one: "won the Nobel Prize in {field}".
            for words in (whole, split) if fixed <= keys else ():
                if (values := match_verbatim(elements, words)) is not None:
                    yield Match(rule, None, values)
                    break


def _facts(sentence: LabelledSentence, matches: Sequence[Match]) -> Iterator[Fact]:
    """Within a clause, a word goes to one slot only. "Written and directed by" is two clauses."""
    document = sentence.document
    taken: set[tuple[Clause | str | None, int]] = set()
    for rule, clause, values, heads in matches:
        subject = heads[0] if heads else None
        if (
            subject
            and values
            and values[0]
            and values[0][0].first.first <= subject.first
            and (clause, subject.first) in taken
        ):
            continue  # "The {part} is ..." has lost to "The wingspan is ..."
        for slot, own_values in zip(rule.slots, values, strict=True):
            name = slot.name or slot.type
            for first, last, _ in own_values:
                claims = {(name, first.start), *((clause, token) for token in range(first.first, last.past))}
                if taken.isdisjoint(claims):
                    taken |= claims
                    value = document.text[first.start : last.end]
                    yield Fact(document.id, rule.aspect, rule.pattern.id, name, slot.type, value, first.start)
        taken.update(
            (clause, head.first) for head in (heads if rule.fixed_words > 2 or len(values) > 1 else heads[:1])
        )
