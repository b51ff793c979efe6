"""The kinds of value that a feature has for the sentences of one article, and their indicators."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Indicators:
    """A sparse [sentences, names] matrix: `names[column[i]]` holds for `sentence[i]` to degree `value[i]`."""

    names: Sequence[str]
    sentence: np.ndarray
    column: np.ndarray
    value: np.ndarray


@dataclass(frozen=True)
class Category:
    """Each sentence has one of `labels`."""

    labels: Sequence[str]
    codes: np.ndarray

    def indicators(self) -> Indicators:
        count = len(self.codes)
        return Indicators(self.labels, np.arange(count), self.codes.astype(np.int64), np.ones(count))

    def describe(self, sentence: int) -> str:
        return self.labels[int(self.codes[sentence])]


@dataclass(frozen=True)
class Measure:
    """Each sentence has a number.

    An indicator rises from 0 to 1 between two neighbouring knots and stays there. The weights thus
    draw a piecewise linear curve, which the prior keeps smooth where separate bins would be noisy.
    """

    numbers: np.ndarray
    knots: Sequence[float]

    def indicators(self) -> Indicators:
        knots = np.asarray(self.knots)
        ramps = np.clip((self.numbers[:, None] - knots[:-1]) / np.diff(knots), 0, 1)
        sentence, column = np.nonzero(ramps)
        return Indicators(
            [f">{knot:g}" for knot in self.knots[:-1]], sentence, column, ramps[sentence, column]
        )

    def describe(self, sentence: int) -> str:
        return f"{round(float(self.numbers[sentence]), 2):g}"


@dataclass(frozen=True)
class Bag:
    """Each sentence has any number of `labels`, given as [pairs] arrays, all to one `degree` [sentences]."""

    labels: Sequence[str]
    sentence: np.ndarray
    codes: np.ndarray
    degree: np.ndarray

    def indicators(self) -> Indicators:
        width = max(len(self.labels), 1)
        sentence, column = np.divmod(np.unique(self.sentence * width + self.codes), width)
        return Indicators(self.labels, sentence, column, self.degree[sentence])

    def describe(self, sentence: int) -> str:
        return " ".join(self.labels[code] for code in dict.fromkeys(self.codes[self.sentence == sentence]))


@dataclass(frozen=True)
class Vector:
    """`numbers` is [sentences, dimensions], and each dimension has a weight."""

    numbers: np.ndarray

    def indicators(self) -> Indicators:
        sentence, column = np.indices(self.numbers.shape).reshape(2, -1)
        names = [str(dimension) for dimension in range(self.numbers.shape[1])]
        return Indicators(names, sentence, column, self.numbers.ravel().astype(np.float64))

    def describe(self, sentence: int) -> str:
        return ""


Values = Category | Measure | Bag | Vector


def conjoin(category: Indicators, other: Indicators) -> Indicators:
    """An indicator for each pair that occurs. `category` has exactly one entry for each sentence."""
    width = max(len(other.names), 1)
    pairs, column = np.unique(category.column[other.sentence] * width + other.column, return_inverse=True)
    names = [f"{category.names[pair // width]}&{other.names[pair % width]}" for pair in pairs.tolist()]
    return Indicators(names, other.sentence, column, other.value)
