"""Matching a template's patterns against sentences."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from eatm.patterns.clauses import kinds
from eatm.patterns.clauses.analysis import read_clauses
from eatm.patterns.clauses.clause import Clause, Predicate
from eatm.patterns.clauses.frames import Element, Frame, Value, fill
from eatm.patterns.clauses.notation import (
    blank_of,
    check_pattern,
    headline_passives,
    read_elements,
    read_frames,
    slots_in_order,
)
from eatm.patterns.clauses.verbatim import match_verbatim
from eatm.patterns.clauses.words import read_words, split_names
from eatm.patterns.labelled import LabelledSentence
from eatm.patterns.template import Fact, Pattern, Slot, Template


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
    is_learned: bool  # every slot has a name and examples, which those that users type seldom have
    fixed_words: int
    open_slots: int


class Match(NamedTuple):
    """`values` has an entry for each slot. A verbatim match has no clause."""

    rule: Rule
    values: list[list[Value]]
    clause: Clause | None = None
    is_fallback: bool = False

    def precedence(self) -> tuple[int, ...]:
        """Of two that want the same words, the user's own comes first, and then the more specific."""
        rule = self.rule
        size = rule.fixed_words + sum(map(bool, self.values))
        return rule.is_learned, self.is_fallback, -size, rule.open_slots, rule.position


class PatternMatcher:
    """Finds a template's patterns in sentences, whatever aspect the sentences were given."""

    def __init__(self, template: Template) -> None:
        # By the clause's topic, which is None where the subject is a slot, and its predicate.
        self._frames: dict[tuple[str | None, Predicate], list[tuple[frozenset[str], Frame, Rule]]]
        self._frames = defaultdict(list)
        self._verbatim: list[tuple[set[str], list[Element], Rule]] = []
        patterns = ((aspect.id, pattern) for aspect in template.aspects for pattern in aspect.patterns)
        for position, (aspect, pattern) in enumerate(patterns):
            self._add(position, aspect, pattern)

    def _add(self, position: int, aspect: int, pattern: Pattern) -> None:
        check_pattern(pattern.text, pattern.slots)
        slots = slots_in_order(pattern.text, pattern.slots)
        blanks = [blank_of(slot) for slot in slots]
        elements, frames = read_elements(pattern.text, blanks), list(read_frames(pattern.text, blanks))
        is_learned = bool(frames) and all(slot.name and slot.examples for slot in slots)
        open_slots = sum(kinds.PLAIN in blank for blank in blanks)
        rule = Rule(position, aspect, pattern, slots, is_learned, len(elements) - len(slots), open_slots)
        if not is_learned:
            frames += headline_passives(pattern.text, blanks, frames)
            self._verbatim.append(({e for e in elements if isinstance(e, str)}, elements, rule))
        for frame in frames:
            head = frame.subject[0].elements[-1]
            topic = head if isinstance(head, str) else None
            self._frames[topic, frame.predicate].append((frame.features(), frame, rule))

    def read(self, sentence: LabelledSentence) -> Reading:
        matches = list(self._match_clauses(read_clauses(sentence)))
        if self._verbatim:
            matched = {match.rule.position for match in matches}
            matches += (
                match for match in self._match_verbatim(sentence) if match.rule.position not in matched
            )
        if not matches:
            return Reading([], [])
        if len(matches) > 1:
            matches = list(_without_needless_fallbacks(sorted(matches, key=Match.precedence)))
        rules = sorted({match.rule.position: match.rule for match in matches}.items())
        facts = sorted(_facts(sentence, matches), key=lambda fact: fact.start)
        return Reading([(rule.aspect, rule.pattern) for _, rule in rules], facts)

    def facts(self, sentence: LabelledSentence) -> list[Fact]:
        return self.read(sentence).facts

    def shown_by(self, clauses: Sequence[Clause]) -> dict[int, bool]:
        """By their positions, the patterns that the clauses match, and whether they fill every slot."""
        matches = sorted(self._match_clauses(clauses), key=lambda match: match.is_fallback)
        shown: dict[int, bool] = {}
        for rule, values, _, _ in _without_needless_fallbacks(matches):
            shown[rule.position] = shown.get(rule.position) or all(values)
        return shown

    def _match_clauses(self, clauses: Sequence[Clause]) -> Iterator[Match]:
        for clause in clauses:
            topic, predicate = clause.topic, clause.predicate
            predicates = (predicate, (predicate[0], True)) if clause.may_be_passive else (predicate,)
            topics = (topic, None) if topic else (None,)
            entries = [entry for t in topics for p in predicates for entry in self._frames.get((t, p), ())]
            features = clause.features() if entries else set()
            for needed, frame, rule in entries:
                if needed <= features and (fillings := fill(frame, clause)) is not None:
                    values = [values for filling in fillings for values in filling.values]
                    yield Match(rule, values, clause, rule.is_learned and frame.is_fallback)

    def _match_verbatim(self, sentence: LabelledSentence) -> Iterator[Match]:
        tokens = sentence.sentence.tokens
        whole = read_words(tokens, sentence.mentions)
        split = split_names(whole, tokens)
        keys = {word.key for word in split}
        for fixed, elements, rule in self._verbatim:
            # A pattern may spell out a name, or a part of one: "won the Nobel Prize in {field}".
            for words in (whole, split) if fixed <= keys else ():
                if (values := match_verbatim(elements, words)) is not None:
                    yield Match(rule, values)
                    break


def _without_needless_fallbacks(matches: Iterable[Match]) -> Iterator[Match]:
    """The fallbacks come last, and get only the clauses that no other pattern matched."""
    taken: set[Clause | None] = set()
    for match in matches:
        if not match.is_fallback:
            taken.add(match.clause)
        if not (match.is_fallback and match.clause in taken):
            yield match


def _facts(sentence: LabelledSentence, matches: Sequence[Match]) -> Iterator[Fact]:
    """Within a clause, a word goes to one slot only. "Written and directed by" is two clauses."""
    document = sentence.document
    taken: dict[Clause | None, set[int]] = defaultdict(
        set
    )  # tokens; a verbatim match contends with every clause
    given: set[tuple[str, int]] = set()
    for rule, values, clause, _ in matches:
        for slot, own_values in zip(rule.slots, values, strict=True):
            name = slot.name or slot.type
            for value in own_values:
                first, last, _ = value
                tokens = range(first.first, last.past)
                rivals = (taken[clause], taken[None]) if clause else taken.values()
                if not all(rival.isdisjoint(tokens) for rival in rivals):
                    continue
                taken[clause].update(tokens)
                if (name, first.start) not in given:
                    given.add((name, first.start))
                    start, end = value.span(document.text)
                    text = document.text[start:end]
                    yield Fact(document.id, rule.aspect, rule.pattern.id, name, slot.type, text, start)
