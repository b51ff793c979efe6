"""A restart's beginning.

Under a small prior, the geometric mean of a word without counts is nearly zero, so steps on the ELBO
keep each rare word wherever it first fell. Warming steps take their expected counts at the softer
values below. They do not climb the ELBO: they only choose the point from which the climb starts.
"""

from torch import Tensor
from torch.distributions import Normal

from eatm.inference.vi.program import PyroGuide
from eatm.inference.vi.sites import Posterior
from eatm.inference.vi.sparse import DocumentDirichlet

# Left free, π gives nearly all words to the documents before the aspects have taken shape.
_ROLES = (0.1, 0.1, 0.8)
_WORD_DISCOUNT = 0.25


def warming_value(guide: PyroGuide, name: str, posterior: Posterior) -> Tensor:
    """The mean, less a discount for a token's own count, or else every word would explain itself."""
    if isinstance(posterior, DocumentDirichlet):
        corpus = posterior.corpus
        tokens = corpus.pairs.bincount(minlength=corpus.pair_count)
        return DocumentDirichlet(corpus, posterior.prior, posterior.counts * (tokens - 1) / tokens).mean
    if isinstance(posterior, Normal) or name == "aspects":
        return posterior.mean
    if name == "roles":
        return posterior.concentration.new_tensor(_ROLES).expand_as(posterior.concentration)
    discounted = (posterior.concentration - _WORD_DISCOUNT).clamp_(min=guide.priors[name])
    return discounted.div_(discounted.sum(-1, keepdim=True))
