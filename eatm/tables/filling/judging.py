"""From a row's choices to its facts and flags, and from the examples' choices to a column's quality."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from eatm.english.normal_forms import amount_of, iso_date
from eatm.english.value_grammar import VALUE
from eatm.io.document import Document
from eatm.tables.filling.candidate_matrix import Candidates
from eatm.tables.filling.filled import AS_LABELS, FROM_NAME, Choice, ColumnQuality, FilledRow, FilledValue
from eatm.tables.filling.given import GivenRow
from eatm.tables.filling.locating import Locator, agree, identity
from eatm.text.parse import ParsedDocument

Choices = Mapping[str, Sequence[Choice]]  # of a row, for each column, the likeliest first

_LEAST_CHOICE = 0.01
_CONTRADICTS_ABSENT, _CONTRADICTS = 0.5, 0.9  # a value that the text lacks, and any other cell
FEWEST_TO_TELL = 8


def choices_of(
    candidates: Candidates, probabilities: np.ndarray, names: Sequence[str]
) -> list[dict[str, list[Choice]]]:
    """For each document. A value is chosen once, at its likeliest mention."""
    found: list[dict[str, list[Choice]]] = [{} for _ in candidates.offsets[1:]]
    rows, columns = np.nonzero(probabilities >= _LEAST_CHOICE)
    order = np.argsort(-probabilities[rows, columns], kind="stable")
    rows, columns, seen = rows[order], columns[order], set()
    places = np.hstack([candidates.spans, candidates.sentences])[rows]
    parts = (
        candidates.documents[rows],
        candidates.mentions[rows],
        columns,
        probabilities[rows, columns],
        places,
    )
    for document, value, column, probability, place in zip(*(one.tolist() for one in parts), strict=True):
        own = found[document].setdefault(names[column], [])
        if (value, column) not in seen and not any(
            one.start < place[1] and place[0] < one.end for one in own
        ):
            seen.add((value, column))
            own.append(Choice(round(probability, 3), *place))
    return found


class Trial(NamedTuple):
    """A column's cross-validation.

    Attributes:
        examples: the rows that have a value.
        right, wrong: the confidences of the choices.
        found: for each value of the examples, the confidence with which it was chosen, or 0.
    """

    method: str
    examples: int
    right: list[float]
    wrong: list[float]
    found: list[float]

    @classmethod
    def of(cls, name: str, method: str, held_out: Sequence[tuple[GivenRow, Choices]]) -> "Trial":
        trial = cls(method, sum(bool(row.cells.get(name)) for row, _ in held_out), [], [], [])
        for row, choices in held_out if method != FROM_NAME else ():
            if name not in row.unasked:
                given, own = row.cells.get(name, ()), choices.get(name, ())
                fits = [[_fits(value, one, row.document) for value in given] for one in own]
                for one, fit in zip(own, fits, strict=True):
                    (trial.right if any(fit) else trial.wrong).append(one.confidence)
                for at in range(len(given)):
                    trial.found.append(
                        max(
                            (one.confidence for one, fit in zip(own, fits, strict=True) if fit[at]), default=0
                        )
                    )
        return trial

    def quality(self, name: str, min_confidence: float) -> ColumnQuality:
        if self.method == FROM_NAME or self.examples < FEWEST_TO_TELL:
            return ColumnQuality(name, self.method, self.examples)
        right, wrong, found = (
            sum(one >= min_confidence for one in own) for own in (self.right, self.wrong, self.found)
        )
        return ColumnQuality(
            name, self.method, self.examples, right / max(right + wrong, 1), found / len(self.found)
        )


def _fits(value: str, choice: Choice, document: Document) -> bool:
    if choice.label is not None:
        return identity(value) == identity(choice.label)
    return agree(value, document.text[choice.start : choice.end])


def filled_row(
    row: GivenRow, parsed: ParsedDocument, choices: Choices, methods: Mapping[str, str], min_confidence: float
) -> FilledRow:
    document, flags = row.document, {}
    facts, traced, doubtful = list[FilledValue](), list[FilledValue](), list[Choice]()
    locator = Locator(document.text) if row.is_example else None
    for name, method in methods.items():
        own = choices.get(name, ())
        # No example was asked about a column that none of them has.
        if locator and (name in row.cells or (method != FROM_NAME and name not in row.unasked)):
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
    value = words if choice.label is None else choice.label
    return FilledValue(
        document.id, name, value, choice.start, choice.confidence, words, sentence, choice.first
    )


def _trace(
    value: str, choices: Sequence[Choice], parsed: ParsedDocument, locator: Locator, method: str
) -> Choice | None:
    """Where the text has the user's value: at the mention that would be chosen, or else the first."""
    fitting = [one for one in choices if _fits(value, one, parsed.document)]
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
            if not any(_fits(value, one, document) for value in given if value not in absent)
        ]
        rivals = [one for one in rest if one.confidence >= _CONTRADICTS_ABSENT]
    else:
        sure = [one for one in choices if one.confidence >= _CONTRADICTS_ABSENT]
        is_backed = any(_fits(value, one, document) for value in given for one in sure)
        rivals = [] if is_backed else [one for one in sure if one.confidence >= _CONTRADICTS]
    for one in rivals[:1]:
        words = " ".join(document.text[one.start : one.end].split())
        yield f"The text says “{words}”{'' if one.label is None else f', which suggests “{one.label}”'}."


def with_normal_forms(rows: Sequence[FilledRow]) -> list[FilledRow]:
    """Whether "1982" is a year or a count follows from the other values of its column."""
    leaning: Counter[str] = Counter()
    for row in rows:
        for one in (*row.facts, *row.traced):
            if one.value[:1].isdigit() or VALUE.match(one.value):
                leaning[one.slot] += bool(amount_of(one.value)) - bool(iso_date(one.value))

    def completed(fact: FilledValue) -> FilledValue:
        date, amount = iso_date(fact.value), amount_of(fact.value)
        match = VALUE.fullmatch(fact.value)
        if not (date or amount or match):
            return fact
        qualifier = match["qualifier"] if match else None
        if amount and (not date or leaning[fact.slot] > 0):
            return replace(fact, number=amount.number, unit=amount.unit, qualifier=qualifier)
        return replace(fact, date=date, qualifier=qualifier)

    return [
        replace(row, facts=list(map(completed, row.facts)), traced=list(map(completed, row.traced)))
        for row in rows
    ]
