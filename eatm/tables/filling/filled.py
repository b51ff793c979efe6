"""What filling a table gives."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from eatm.io.document import Document

SEPARATOR = "; "  # between the values of one cell
FROM_EXAMPLES, FROM_NAME, AS_LABELS = "examples", "name", "labels"


class Choice(NamedTuple):
    """`text[start:end]` may fill a cell, or else speaks for a `label`. Its sentence is `text[first:past]`."""

    confidence: float
    start: int
    end: int
    first: int
    past: int
    label: str | None = None


Choices = dict[str, list[Choice]]  # of a row, for each column, the likeliest first


@dataclass(frozen=True)
class FilledValue:
    """A value in the column `slot`: a line of facts.jsonl.

    Attributes:
        words: the document's text at `start`. They are the `value`, unless that is a label.
        sentence, sentence_start: the sentence around them, and its place in the text.
        date: in ISO form, as exact as the text: YYYY, YYYY-MM or YYYY-MM-DD.
        number, unit: of a quantity.
        qualifier: what makes a date or a quantity inexact, such as "about".
    """

    doc: str | int
    slot: str
    value: str
    start: int
    confidence: float
    words: str
    sentence: str
    sentence_start: int
    date: str | None = None
    number: int | float | None = None
    unit: str | None = None
    qualifier: str | None = None


@dataclass(frozen=True)
class FilledRow:
    """A row of the user's table.

    Attributes:
        given: the user's own values, for each column that has some.
        traced: those of them that were found in the text.
        facts: the values that were filled in.
        flags: for a column, why the user's cell is in doubt.
        doubt: how much an answer for this row would teach, in bits. 0 for an example.
        question: the sentence that it is least sure of.
        is_reviewed: `given` comes from the review sheet.
    """

    document: Document
    given: Mapping[str, Sequence[str]]
    traced: Sequence[FilledValue]
    facts: Sequence[FilledValue]
    flags: Mapping[str, str]
    is_example: bool = False
    doubt: float = 0.0
    question: str = ""
    is_reviewed: bool = False

    @property
    def filled(self) -> list[str]:
        """The columns that were filled in."""
        return list(dict.fromkeys(fact.slot for fact in self.facts))

    @property
    def cells(self) -> dict[str, list[str]]:
        """The values of each column that has any, whether given or filled in."""
        cells = {column: list(values) for column, values in self.given.items()}
        for fact in self.facts:
            cells.setdefault(fact.slot, []).append(" ".join(fact.value.split()))
        return cells


@dataclass(frozen=True)
class ColumnQuality:
    """How well a column is filled, by cross-validation over the example rows.

    Attributes:
        method: "examples", "labels", or "name" where no row has a value for it.
        examples: the example rows that have a value in it.
        precision, recall: None if there are too few examples to tell.
    """

    name: str
    method: str
    examples: int
    precision: float | None = None
    recall: float | None = None


@dataclass(frozen=True)
class FilledTable:
    title: str
    columns: Sequence[ColumnQuality]
    rows: Sequence[FilledRow]
    min_confidence: float
    warnings: Sequence[str] = ()

    def filled_counts(self) -> Counter[str]:
        """For each column, the cells that were filled in."""
        return Counter(name for row in self.rows for name in row.filled)
