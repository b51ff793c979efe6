"""The evidence lower bound, and the natural gradient by which SVI climbs it (Hoffman et al., 2013).

The log joint is linear in the logarithms of the parameters. So with the best q(z, y), the ELBO is the
model's likelihood at the guide's geometric means exp E[log ·], less the guide's divergence from the
prior. Both terms are analytic: no Dirichlet is ever drawn.
"""

from collections.abc import Callable, Iterable
from typing import Any

import torch
from pyro import poutine
from pyro.distributions import Dirichlet
from pyro.infer import TraceMeanField_ELBO
from pyro.optim import PyroOptim
from pyro.poutine.messenger import Messenger
from torch import Tensor

from eatm.inference.vi.minibatches import Minibatch
from eatm.inference.vi.program import LOCAL, Guide, Model
from eatm.inference.vi.sparse import DocumentDirichlet

Posterior = Dirichlet | DocumentDirichlet
Summary = Callable[[str, Posterior], Tensor]

# Under a tiny prior a geometric mean underflows even float64. The product of two of these does not.
_SMALLEST_LOGARITHM = -300.0


def mean(_: str, posterior: Posterior) -> Tensor:
    return posterior.mean


def geometric_mean(_: str, posterior: Posterior) -> Tensor:
    if isinstance(posterior, DocumentDirichlet):
        logarithms = posterior.mean_log
    else:
        concentration = posterior.concentration
        logarithms = concentration.digamma() - concentration.sum(-1, keepdim=True).digamma()
    return logarithms.clamp(min=_SMALLEST_LOGARITHM).exp()


class Summarised(Messenger):
    """Gives each Dirichlet site a summary of its distribution in place of a draw, and keeps the `values`."""

    def __init__(self, summary: Summary) -> None:
        super().__init__()
        self._summary = summary
        self.values: dict[str, Tensor] = {}

    def _pyro_sample(self, site: Any) -> None:
        if isinstance(site["fn"], Posterior):
            site["value"] = self.values[site["name"]] = self._summary(site["name"], site["fn"])


def summarise(guide: Guide, batch: Minibatch, summary: Summary) -> dict[str, Tensor]:
    with Summarised(summary) as summarised:
        guide(batch)
    return summarised.values


def negative_elbo(model: Model, guide: Guide, batch: Minibatch) -> float:
    """Exact on the whole corpus, and unbiased on a random minibatch."""
    return TraceMeanField_ELBO(max_plate_nesting=1).loss(model, Summarised(geometric_mean)(guide), batch)


def natural_gradients(
    model: Model, guide: Guide, batch: Minibatch, summary: Summary = geometric_mean
) -> float:
    """Set each `grad` of the guide to the natural gradient of the loss: its counts less the expected ones.

    An expected count is the likelihood's derivative in the logarithm of its parameter, so autograd
    does the backward pass of the forward-backward algorithm. Returns the likelihood's part of the
    loss, since the step has no need of the divergence's value.
    """
    values = summarise(guide, batch, summary)
    with torch.enable_grad():
        leaves = [value.requires_grad_() for value in values.values()]
        words: Any = poutine.trace(poutine.condition(model, values)).get_trace(batch).nodes["words"]
        likelihood = words["fn"].log_factor.sum()
    if likelihood.requires_grad:
        slopes = torch.autograd.grad(likelihood, leaves, materialize_grads=True)
    else:  # documents without a sentence
        slopes = tuple(map(torch.zeros_like, leaves))
    for (name, value), slope in zip(values.items(), slopes, strict=True):
        counts, expected = guide.counts[name], value.detach() * slope
        if name == LOCAL:
            counts.grad = torch.zeros_like(counts).index_put_((batch.pairs,), counts[batch.pairs] - expected)
        else:
            counts.grad = counts - words["scale"] * expected
    return -words["scale"] * likelihood.item()


class NaturalSteps(PyroOptim):
    """Shared counts move `rate` of the way. A document is seen whole, so its own move all of it."""

    def __init__(self, guide: Guide) -> None:
        super().__init__(torch.optim.SGD, {})
        self._local = guide.counts[LOCAL]
        self.rate = 1.0

    def __call__(self, params: Iterable[Any], *args: object, **kwargs: object) -> None:
        for counts in params:
            counts.sub_(counts.grad, alpha=1.0 if counts is self._local else self.rate)
