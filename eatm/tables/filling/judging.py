"""From the choices for a row to its facts, and to flags on the user's own cells."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from eatm.io.document import Document
from eatm.tables.filling.filled import (
    AS_LABELS,
    Choice,
    Choices,
    FilledRow,
    FilledValue,
)
from eatm.tables.filling.given import GivenRow
from eatm.tables.filling.locating import Locator
from eatm.tables.filling.trials import Trial, fits
from eatm.text.markup import value_at
from eatm.text.parse import ParsedDocument

_CONTRADICTS_ABSENT, _CONTRADICTS = 0.5, 0.9  # a value that the text lacks, and any other cell


def filled_row(
    row: GivenRow,
    parsed: ParsedDocument,
    choices: Choices,
    trials: Mapping[str, Trial],
    min_confidence: float,
) -> FilledRow:
    document, flags = row.document, {}
    facts, traced, doubtful = list[FilledValue](), list[FilledValue](), list[Choice]()
    locator = Locator(document.text) if row.is_example else None
    parsed = parsed.unpacked() if row.cells else parsed  # each value looks for its sentence
    for name, trial in trials.items():
        own, method = choices.get(name, []), trial.method
        # No example was asked about a column that none of them has.
        if locator and (name in row.cells or (trial.examples and name not in row.unasked)):
            given = row.cells.get(name, ())
            places = [_trace(value, own, parsed, locator, method) for value in given]
            traced += (
                replace(_value(document, name, one), value=value)
                for value, one in zip(given, places, strict=True)
                if one
            )
            absent = [
                value for value, one in zip(given, places, strict=True) if not one and method != AS_LABELS
            ]
            if flag := " ".join(_doubts(document, given, absent, own)):
                flags[name] = flag
        else:
            kept = sorted((one for one in own if one.confidence >= min_confidence), key=lambda one: one.start)
            facts += (_value(document, name, one) for one in kept)
            doubtful += sorted(own, key=_certainty)[:1]
    filled = FilledRow(document, row.cells, traced, facts, flags, row.is_example, is_reviewed=row.is_reviewed)
    if row.is_example or not doubtful:
        return filled
    closest = min(doubtful, key=_certainty)
    return replace(
        filled, doubt=sum(map(_bits, doubtful)), question=document.text[closest.first : closest.past]
    )


def _certainty(choice: Choice) -> float:
    return abs(choice.confidence - 0.5)


def _bits(choice: Choice) -> float:
    return -sum(one * math.log2(one) for one in (choice.confidence, 1 - choice.confidence) if one)


def _value(document: Document, name: str, choice: Choice) -> FilledValue:
    words, sentence = document.text[choice.start : choice.end], document.text[choice.first : choice.past]
    value = value_at(document.text, choice.start, choice.end) if choice.label is None else choice.label
    return FilledValue(
        document.id, name, value, choice.start, choice.confidence, words, sentence, choice.first
    )


def _trace(
    value: str, choices: Sequence[Choice], parsed: ParsedDocument, locator: Locator, method: str
) -> Choice | None:
    """Where the text has the user's value: at the mention that would be chosen, or else the first."""
    fitting = [one for one in choices if fits(value, one, parsed.document.text)]
    spans = [] if method == AS_LABELS and fitting else locator.find(value)
    if not spans:
        return fitting[0] if fitting and method == AS_LABELS else None
    start, end = next(
        (span for one in fitting for span in spans if one.start < span[1] and span[0] < one.end), spans[0]
    )
    around = [one for one in parsed.sentences() if one.start < end and start < one.end]
    first, past = (min(around[0].start, start), max(around[-1].end, end)) if around else (start, end)
    return Choice(fitting[0].confidence if fitting else 0.0, start, end, first, past)


def _doubts(
    document: Document, given: Sequence[str], absent: Sequence[str], choices: Sequence[Choice]
) -> Iterator[str]:
    yield from (f"“{value}” is not in the text." for value in absent)
    if absent:
        rest = [
            one
            for one in choices
            if not any(fits(value, one, document.text) for value in given if value not in absent)
        ]
        rivals = [one for one in rest if one.confidence >= _CONTRADICTS_ABSENT]
    else:
        sure = [one for one in choices if one.confidence >= _CONTRADICTS_ABSENT]
        is_backed = any(fits(value, one, document.text) for value in given for one in sure)
        rivals = [] if is_backed else [one for one in sure if one.confidence >= _CONTRADICTS]
    for one in rivals[:1]:
        words = " ".join(value_at(document.text, one.start, one.end).split())
        yield f"The text says “{words}”{'' if one.label is None else f', which suggests “{one.label}”'}."
