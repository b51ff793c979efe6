"""The evidence lower bound, and the natural gradient by which SVI climbs it (Hoffman et al., 2013).

The log joint is linear in the logarithms of the probabilities, and in the centres and their squares. So
with the best q(z, y), the ELBO is the model's likelihood at the guide's expectations of those, less the
guide's divergence from the prior. Both terms are analytic: nothing is ever drawn.
"""

from collections.abc import Iterable
from typing import Any

import torch
from pyro.distributions.util import scale_and_mask
from pyro.infer import TraceMeanField_ELBO
from pyro.optim import PyroOptim
from pyro.poutine.messenger import Messenger
from pyro.poutine.util import site_is_subsample
from torch import Tensor

from eatm.errors import EatmError
from eatm.inference.vi.minibatches import Minibatch
from eatm.inference.vi.program import PyroGuide, PyroModel
from eatm.inference.vi.sites import (
    CENTRES,
    LOCAL,
    SQUARES,
    Summary,
    conjugate,
    geometric_mean,
    natural_parameters,
)


def _unfitted(kind: str, name: str) -> EatmError:
    return EatmError(
        f"The Pyro program has a new {kind}, {name}, which natural steps cannot fit. "
        "Give it a fixed value, and compare such values by the ELBO or by score."
    )


class Summarised(Messenger):
    """Gives each of the guide's sites a summary of its distribution in place of a draw.

    Attributes:
        values, posteriors: by site. The values include the expected squares of the centres.
    """

    def __init__(self, guide: PyroGuide, summary: Summary) -> None:
        super().__init__()
        self._known, self._summary = {*guide.model.shapes, LOCAL}, summary
        self.values: dict[str, Tensor] = {}
        self.posteriors: dict[str, Any] = {}

    def _pyro_param(self, site: Any) -> None:
        if site["name"].removesuffix("_counts") not in {*self._known, SQUARES} or site["value"] is None:
            raise _unfitted("pyro.param", site["name"])

    def _pyro_sample(self, site: Any) -> None:
        if site_is_subsample(site):
            return
        if (name := site["name"]) not in self._known:
            raise _unfitted("site", name)
        posterior = self.posteriors[name] = conjugate(name, site["fn"])
        site["value"] = self.values[name] = self._summary(name, posterior)
        if name == CENTRES:
            self.values[SQUARES] = self.values[name].square() + posterior.variance


class Given(Messenger):
    """Gives the model's sites these `values`, and keeps those `latent` sites and the `observed` ones."""

    def __init__(self, values: dict[str, Tensor]) -> None:
        super().__init__()
        self._values = values
        self.latent: dict[str, Any] = {}
        self.observed: list[Any] = []

    def _pyro_param(self, site: Any) -> None:
        raise _unfitted("pyro.param", site["name"])

    def _pyro_sample(self, site: Any) -> None:
        if (name := site["name"]) in self._values:
            site["value"], self.latent[name] = self._values[name], site
        elif site["is_observed"]:
            self.observed.append(site)
        elif not site_is_subsample(site):
            raise _unfitted("latent site", name)


def summarise(guide: PyroGuide, batch: Minibatch, summary: Summary) -> Summarised:
    with Summarised(guide, summary) as summarised:
        guide(batch)
    return summarised


def negative_elbo(model: PyroModel, guide: PyroGuide, batch: Minibatch) -> float:
    """Added over the restarts. Exact on the whole corpus, and unbiased on a random minibatch."""
    summarised = Summarised(guide, geometric_mean)
    return TraceMeanField_ELBO().loss(Given(summarised.values)(model), summarised(guide), batch)


def natural_gradients(
    model: PyroModel, guide: PyroGuide, batch: Minibatch, summary: Summary = geometric_mean
) -> float:
    """Set each `grad` of the guide to the natural gradient of the loss.

    That is the guide's natural parameters, less the prior's and the expected counts. An expected count is
    the likelihood's derivative in the logarithm of its parameter, so autograd does the backward pass of
    the forward-backward algorithm. Priors and likelihood are read off the model as it runs. Returns the
    likelihood's part of the loss, since the step has no need of the divergence's value.
    """
    summarised = summarise(guide, batch, summary)
    values = {name: value.detach().requires_grad_() for name, value in summarised.values.items()}
    with torch.enable_grad(), Given(values) as given:
        model(batch)
        likelihood = torch.stack(list(map(_log_probability, given.observed))).sum()
    leaves = list(values.values())
    if likelihood.requires_grad:
        slopes = dict(
            zip(values, torch.autograd.grad(likelihood, leaves, materialize_grads=True), strict=True)
        )
    else:  # documents without a sentence
        slopes = {name: torch.zeros_like(value) for name, value in values.items()}

    for site, posterior in summarised.posteriors.items():
        scale, priors = given.latent[site]["scale"], natural_parameters(site, given.latent[site]["fn"])
        for name, own in natural_parameters(site, posterior).items():
            gradient = own - priors[name]
            if site == CENTRES:  # a sentence adds x μ − μ² / 2 to the log joint
                gradient.sub_(slopes[name], alpha=(-2 if name == SQUARES else 1) / scale)
            else:
                gradient.addcmul_(summarised.values[name], slopes[name], value=-1 / scale)
            counts = guide.counts[name]
            counts.grad = torch.zeros_like(counts).put_(batch.pairs, gradient) if name == LOCAL else gradient
    return -likelihood.item()


def _log_probability(site: Any) -> Tensor:
    return scale_and_mask(site["fn"].log_prob(site["value"]), site["scale"], site["mask"]).sum()


class NaturalSteps(PyroOptim):
    """Shared counts move `rate` of the way. A document is seen whole, so its own move all of it."""

    def __init__(self, guide: PyroGuide) -> None:
        super().__init__(torch.optim.SGD, {})
        self._local = guide.counts[LOCAL]
        self.rate = 1.0

    def __call__(self, params: Iterable[Any], *args: object, **kwargs: object) -> None:
        for counts in params:
            counts.sub_(counts.grad, alpha=1.0 if counts is self._local else self.rate)
            counts.grad = None
