"""The collapsed log joint, log p(w, z, y | priors): a Dirichlet-multinomial term for each distribution."""

from scipy.special import gammaln
from torch import Tensor

from eatm.model.corpus import Corpus, segment_sums
from eatm.model.counts import Counts
from eatm.model.priors import Priors


def log_joint(corpus: Corpus, counts: Counts, priors: Priors) -> float:
    """Of the words alone. `feature_evidence` is the term for sentences' features."""
    size, word_totals = corpus.vocabulary_size, counts.words.sum(0)
    families = [  # for each prior: the counts that it governs, their totals, and the number of outcomes
        (counts.aspects, counts.aspects.sum(1), counts.aspects.shape[1]),
        (counts.roles, counts.roles.sum(), 3),
        (counts.words[:, -1], word_totals[-1], size),
        (counts.pairs, segment_sums(counts.pairs, corpus.pair_offsets), size),
        (counts.words[:, :-1], word_totals[:-1], size),
    ]
    return sum(
        _log_rise(cells, prior) - _log_rise(totals, outcomes * prior)
        for prior, (cells, totals, outcomes) in zip(priors, families, strict=True)
    )


def _log_rise(counts: Tensor, start: float) -> float:
    """Σ log Γ(count + start) − log Γ(start), added in NumPy, whose order does not depend on threads."""
    return float((gammaln(counts[counts > 0].cpu().numpy() + float(start)) - gammaln(start)).sum())
