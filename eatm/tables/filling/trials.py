"""Cross-validation over the example rows."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from eatm.tables.filling.filled import FROM_NAME, Choice, Choices, ColumnQuality
from eatm.tables.filling.given import GivenRow
from eatm.tables.filling.locating import agree, label_key
from eatm.text.markup import value_at

FOLDS = 5
_FEWEST_TO_TELL, _FEWEST_ENTITIES = 8, 3


def folds_of(rows: Sequence[GivenRow]) -> np.ndarray:
    """[D] each example's fold, and −1 for other rows. Rows with one text or about one entity share a fold."""
    examples = [row.document for row in rows if row.is_example]
    by_title = len({one.title for one in examples}) >= _FEWEST_ENTITIES
    numbers: dict[str, int] = {}
    keys = ((one.text, (by_title and one.title) or one.text) for one in examples)
    links = np.array([[numbers.setdefault(key, len(numbers)) for key in own] for own in keys], int).reshape(
        -1, 2
    )
    folds = np.full(len(rows), -1)
    if examples:
        graph = csr_array((np.ones(len(links)), links.T), shape=(len(numbers),) * 2)
        groups = connected_components(graph, directed=False)[1]
        folds[[row.is_example for row in rows]] = groups[links[:, 0]] % FOLDS
    return folds


def fits(value: str, choice: Choice, text: str) -> bool:
    """Whether the choice is the user's value."""
    if choice.label is not None:
        return label_key(value) == label_key(choice.label)
    return agree(value, value_at(text, choice.start, choice.end))


class Trial(NamedTuple):
    """A column's result.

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
        for row, choices in held_out:
            if method == FROM_NAME or name in row.unasked:
                continue
            found = dict.fromkeys(row.cells.get(name, ()), 0.0)
            for choice in choices.get(name, ()):
                values = [value for value in found if fits(value, choice, row.document.text)]
                (trial.right if values else trial.wrong).append(choice.confidence)
                found |= {value: max(found[value], choice.confidence) for value in values}
            trial.found.extend(found.values())
        return trial

    def quality(self, name: str, min_confidence: float) -> ColumnQuality:
        if self.method == FROM_NAME or self.examples < _FEWEST_TO_TELL:
            return ColumnQuality(name, self.method, self.examples)
        right, wrong, found = (
            sum(one >= min_confidence for one in own) for own in (self.right, self.wrong, self.found)
        )
        return ColumnQuality(
            name, self.method, self.examples, right / max(right + wrong, 1), found / len(self.found)
        )
