"""Matching the aspects of one job to those of another, since each numbers them in its own way."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice, zip_longest
from pathlib import Path

import numpy as np
from scipy.optimize import linear_sum_assignment

from eatm.learning.labeller import Labeller
from eatm.learning.outputs import MODEL_FOLDER
from eatm.text.encoding import is_masked

_WORDS_SHOWN = 8


@dataclass(frozen=True)
class Aspects:
    """`words` is φᵃ [aspects, vocabulary], without the marks that stand for names and numbers."""

    vocabulary: Sequence[str]
    words: np.ndarray
    spellings: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def load(cls, job: Path) -> "Aspects":
        labeller = Labeller.load(job / MODEL_FOLDER)
        model = labeller.model
        kept = [number for number, word in enumerate(model.vocabulary) if not is_masked(word)]
        words = model.words[kept, : model.aspect_count].double().numpy().T
        vocabulary = [model.vocabulary[number] for number in kept]
        return cls(vocabulary, words / words.sum(1, keepdims=True), labeller.encoder.spellings)

    def top_words(self, aspect: int) -> list[str]:
        probabilities = self.words[aspect]
        order = np.argsort(-probabilities, kind="stable")
        seen = order[probabilities[order] > probabilities.min()]
        modelled = (self.vocabulary[word] for word in islice(seen, _WORDS_SHOWN))
        return [self.spellings.get(word, word) for word in modelled]

    def overlaps(self, other: "Aspects") -> np.ndarray:
        """[aspects, other's aspects] the probability that each pair shares: 1 less its total variation."""
        _, mine, theirs = np.intersect1d(self.vocabulary, other.vocabulary, return_indices=True)
        others = other.words[:, theirs]
        return np.array([np.minimum(aspect, others).sum(1) for aspect in self.words[:, mine]])


def aligned(jobs: Sequence[Aspects]) -> list[list[tuple[int, float | None] | None]]:
    """A row for each aspect of the first job, with each job's partner for it and their overlap.

    Partners are one to one, with the greatest total overlap. Aspects left over get rows at the end.
    """
    count, columns = len(jobs[0].words), []
    for job in jobs:
        overlaps = jobs[0].overlaps(job)
        rows, partners = linear_sum_assignment(overlaps, maximize=True)
        column: list[tuple[int, float | None] | None] = [None] * count
        for row, partner in zip(rows.tolist(), partners.tolist(), strict=True):
            column[row] = partner, float(overlaps[row, partner])
        columns.append(
            column + [(aspect, None) for aspect in range(len(job.words)) if aspect not in partners]
        )
    return [list(row) for row in zip_longest(*columns)]
