"""The collapsed log joint, log p(w, z, y | priors), and the priors that maximise it."""

from dataclasses import dataclass

import numpy as np
import torch
from scipy.special import digamma, gammaln
from torch import Tensor

from eatm.model.corpus import Corpus, segment_sums
from eatm.model.counts import Counts
from eatm.model.priors import Priors

_FIXED_POINT_STEPS = 10


@dataclass(frozen=True)
class Histogram:
    """The positive `values` among some counts, and how many `times` each occurs.

    Sums over it run on the host in one order, so they are the same on any device and thread count.
    """

    values: np.ndarray
    times: np.ndarray

    @classmethod
    def of(cls, counts: Tensor) -> "Histogram":
        times = torch.bincount(counts.flatten()).cpu().numpy()
        values = np.flatnonzero(times[1:]) + 1
        return cls(values, times[values])

    def rise(self, function: np.ufunc, start: float) -> float:
        """Σ function(count + start) − function(start) over the counts."""
        return float((self.times * (function(self.values + start) - function(start))).sum())


@dataclass(frozen=True)
class DirichletFamily:
    """Multinomials over `size` outcomes that share a symmetric prior, by their cells and their totals."""

    cells: Histogram
    totals: Histogram
    size: int

    def log_evidence(self, prior: float) -> float:
        return self.cells.rise(gammaln, prior) - self.totals.rise(gammaln, self.size * prior)

    def improve(self, prior: float) -> float:
        """Steps of Minka's fixed point (Estimating a Dirichlet distribution, 2000), each raising the evidence."""
        for _ in range(_FIXED_POINT_STEPS if len(self.totals.values) else 0):
            prior *= (
                self.cells.rise(digamma, prior) / self.totals.rise(digamma, self.size * prior) / self.size
            )
        return prior


def families(corpus: Corpus, counts: Counts) -> dict[str, DirichletFamily]:
    """The counts that each field of `Priors` governs."""
    size, word_totals = corpus.vocabulary_size, counts.words.sum(0)
    governed = {
        "aspects": (counts.aspects, counts.aspects.sum(1), counts.aspects.shape[1]),
        "roles": (counts.roles, counts.roles.sum(), 3),
        "background_words": (counts.words[:, -1], word_totals[-1], size),
        "document_words": (counts.pairs, segment_sums(counts.pairs, corpus.pair_offsets), size),
        "aspect_words": (counts.words[:, :-1], word_totals[:-1], size),
    }
    return {
        name: DirichletFamily(Histogram.of(cells), Histogram.of(totals), outcomes)
        for name, (cells, totals, outcomes) in governed.items()
    }


def log_joint(corpus: Corpus, counts: Counts, priors: Priors) -> float:
    return sum(
        family.log_evidence(getattr(priors, name)) for name, family in families(corpus, counts).items()
    )
