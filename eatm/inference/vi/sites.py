"""The distributions that the programs have at their sites, and the values that can stand for them."""

from collections.abc import Callable, Mapping
from typing import Any

import torch
from torch import Tensor
from torch.distributions import Dirichlet, Independent, Normal

from eatm.errors import EatmError
from eatm.inference.gibbs.plain import draw_log_gammas
from eatm.inference.vi.sparse import DocumentDirichlet
from eatm.model.parameters import Parameters

LOCAL = "document_words"  # the one site with a distribution for each document
CENTRES, SQUARES = "centres", "squared_centres"

Posterior = Dirichlet | DocumentDirichlet | Normal
Summary = Callable[[str, Posterior], Tensor]

# Under a tiny prior a geometric mean underflows even float64. The product of two of these does not.
_SMALLEST_LOGARITHM = -300.0


def conjugate(name: str, distribution: Any) -> Posterior:
    """Without its `to_event`. Refuses a family other than the site's own."""
    while isinstance(distribution, Independent):
        distribution = distribution.base_dist
    family = {LOCAL: DocumentDirichlet, CENTRES: Normal}.get(name, Dirichlet)
    if not isinstance(distribution, family):
        raise EatmError(
            f"The site {name} has a {type(distribution).__name__}, which natural steps cannot fit. "
            f"Give it a {family.__name__}."
        )
    return distribution  # type: ignore[return-value]


def natural_parameters(name: str, distribution: Any) -> dict[str, Tensor]:
    """Those to which counts add: a concentration, or the precision times the mean, and the precision."""
    own = conjugate(name, distribution)
    if isinstance(own, Normal):
        precisions = own.scale**-2
        return {CENTRES: own.loc * precisions, SQUARES: precisions}
    return {name: own.concentration}


def mean(_: str, posterior: Posterior) -> Tensor:
    return posterior.mean


def geometric_mean(_: str, posterior: Posterior) -> Tensor:
    """exp E[log ·] of a Dirichlet. The log joint is linear in a centre itself, so that has its mean."""
    if isinstance(posterior, Normal):
        return posterior.mean
    if isinstance(posterior, DocumentDirichlet):
        logarithms = posterior.mean_log
    else:
        concentration = posterior.concentration
        logarithms = concentration.digamma() - concentration.sum(-1, keepdim=True).digamma()
    return logarithms.clamp_(min=_SMALLEST_LOGARITHM).exp_()


def drawn(generator: torch.Generator, _: str, posterior: Posterior) -> Tensor:
    """A draw that leaves the global random generators alone."""
    if isinstance(posterior, Normal):
        return torch.normal(posterior.loc, posterior.scale, generator=generator)
    logarithms = draw_log_gammas(posterior.concentration, generator)
    if isinstance(posterior, DocumentDirichlet):
        both = logarithms, draw_log_gammas(posterior.unseen, generator)
        return posterior.normalised(*(one.clamp(min=_SMALLEST_LOGARITHM).exp() for one in both))
    return logarithms.softmax(-1)


def parameters_of(values: Mapping[str, Tensor]) -> Parameters:
    """From the values at the sites, for a single restart."""
    own = {name: value[0] for name, value in values.items() if name != LOCAL}
    words = torch.cat([own["aspect_words"].T, own["background_words"][:, None]], dim=1)
    return Parameters(own["aspects"], own["roles"], words, values[LOCAL], own.get(CENTRES))
