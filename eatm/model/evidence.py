"""The collapsed log joint, log p(w, z, y | priors): a Dirichlet-multinomial term for each distribution."""

from collections.abc import Sequence

import numpy as np
import torch
from scipy.special import gammaln
from torch import Tensor

from eatm.model.corpus import Corpus, segment_sums
from eatm.model.counts import Counts
from eatm.model.priors import Priors


def log_joint(corpus: Corpus, counts: Counts, priors: Priors) -> float:
    return float(log_joints([corpus], [counts], [priors])[0])


def log_joints(corpora: Sequence[Corpus], counts: Sequence[Counts], priors: Sequence[Priors]) -> np.ndarray:
    """[runs] for many runs together, since a thousand small transfers from a GPU take longer than sampling."""
    families = list(map(_families, corpora, counts))
    joints = np.zeros(len(families))
    for prior, family in zip(np.array(priors).T, zip(*families, strict=True), strict=True):
        cells, totals, sizes = zip(*family, strict=True)
        joints += _log_rises(cells, prior) - _log_rises(totals, prior * sizes)
    return joints


def _families(corpus: Corpus, counts: Counts) -> list[tuple[Tensor, Tensor, int]]:
    """For each field of `Priors`: the counts that it governs, their totals, and the number of outcomes."""
    size, word_totals = corpus.vocabulary_size, counts.words.sum(0)
    return [
        (counts.aspects, counts.aspects.sum(1), counts.aspects.shape[1]),
        (counts.roles, counts.roles.sum(), 3),
        (counts.words[:, -1], word_totals[-1], size),
        (counts.pairs, segment_sums(counts.pairs, corpus.pair_offsets), size),
        (counts.words[:, :-1], word_totals[:-1], size),
    ]


def _log_rises(counts: Sequence[Tensor], starts: np.ndarray) -> np.ndarray:
    """[runs] Σ log Γ(count + start) − log Γ(start) over each run's counts.

    The device only makes a histogram. The floats are added on the host in one order, so the sum
    depends neither on threads nor on the other runs.
    """
    joined = torch.cat([part.flatten() for part in counts])
    ends = torch.tensor(np.cumsum([part.numel() for part in counts]), device=joined.device)
    positive, span = joined.nonzero()[:, 0], int(joined.max()) + 1
    keys = torch.searchsorted(ends, positive, right=True) * span + joined[positive]
    if span * len(counts) > len(joined):
        present, times = keys.unique(return_counts=True)
    else:  # faster than sorting, where the bins are few
        histogram = torch.bincount(keys)
        present = histogram.nonzero()[:, 0]
        times = histogram[present]
    runs, values = np.divmod(present.cpu().numpy(), span)
    rises = gammaln(values + starts[runs]) - gammaln(starts[runs])
    return np.bincount(runs, times.cpu().numpy() * rises, len(counts))
