"""From a document's matches to its facts."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from eatm.english.clauses import Analysis, analyse
from eatm.patterns.blanks import closed_span
from eatm.patterns.confidence import confidence
from eatm.patterns.labelled import LabelledDocument
from eatm.patterns.matching import Match, Matcher, claimed
from eatm.patterns.template import CONSTANT, Fact, Pattern
from eatm.text.markup import value_at


class Reading(NamedTuple):
    """What a template finds in a sentence: (aspect id, pattern) in its own order, and facts in the text's."""

    patterns: list[tuple[int, Pattern]]
    facts: list[Fact]


class _Found(NamedTuple):
    start: int
    match: Match
    slot: str
    type: str
    value: str
    qualifier: str | None
    confidence: float
    end: int | None = None


def read_facts(matcher: Matcher, labelled: LabelledDocument) -> list[Reading]:
    """One for each sentence."""
    document, sentences = labelled.parsed.document, labelled.parsed.sentences()
    text, readings = document.text, list[Reading]()
    for analysis in analyse(text, sentences, labelled.mentions):
        matches = matcher.matches(text, analysis)
        sources = {match.source.position: match.source for match in matches}
        patterns = [(sources[position].aspect, sources[position].pattern) for position in sorted(sources)]
        readings += (Reading(patterns, []) for _ in analysis.sentences)
        number = analysis.sentences[0]
        for start, match, slot, kind, value, *rest in sorted(
            _found(text, analysis, matches), key=lambda one: one[0]
        ):
            while number + 1 in analysis.sentences and start >= sentences[number + 1].start:
                number += 1
            place = document.id, match.source.aspect, match.source.pattern.id
            sentence = text[sentences[number].start : sentences[number].end]
            readings[number].facts.append(Fact(*place, slot, kind, value, start, sentence, *rest))  # type: ignore[arg-type]
    return readings


def _found(text: str, analysis: Analysis, matches: Sequence[Match]) -> Iterator[_Found]:
    given: set[tuple[int | str, ...]] = set()
    for match, value in claimed(matches):
        slot, (start, end) = match.source.slots[value.number], closed_span(text, value.start, value.end)
        if (key := (slot.name or slot.type, start, end)) not in given:
            given.add(key)
            qualifier = value.head.qualifier if start == value.head.start else None
            yield _Found(
                start,
                match,
                slot.name or slot.type,
                slot.type,
                value_at(text, start, end),
                qualifier,
                confidence(match, value),
                end,
            )
    for match in matches:
        for name, constant in match.source.pattern.sets:
            if (name, constant) not in given:
                given.add((name, constant))
                start = match.spelled[-1].start if match.spelled else analysis.tokens[0].start
                yield _Found(start, match, name, CONSTANT, constant, None, confidence(match, None))
