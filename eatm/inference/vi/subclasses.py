"""Refusing a user's model or guide that natural steps would follow wrongly.

New sites and parameters are refused by the handlers in `bound.py`, wherever they appear.
"""

import numpy as np
import torch
from torch import Tensor

from eatm.errors import EatmError
from eatm.inference.problem import Problem
from eatm.inference.vi.bound import Given, summarise
from eatm.inference.vi.minibatches import Minibatch
from eatm.inference.vi.program import PyroGuide, PyroModel
from eatm.inference.vi.sites import CENTRES, LOCAL, mean, natural_parameters


def program_of(problem: Problem, device: torch.device) -> tuple[PyroModel, type[PyroGuide]]:
    """The problem's model, and the class of its guide."""
    for key, given, base in zip(("model", "guide"), problem.program, (PyroModel, PyroGuide), strict=True):
        if given is not None and not (isinstance(given, type) and issubclass(given, base)):
            raise EatmError(
                f"pyro_{key}={given!r} is no subclass of eatm.{base.__name__}. Give such a class."
            )
    model, guide_class = (problem.program[0] or PyroModel)(problem, device), problem.program[1] or PyroGuide
    if any(problem.program):
        _check_priors(model)
        guide = guide_class(model, [np.random.default_rng(0)])
        _check_model(guide)
        _check_guide(guide)
    return model, guide_class


def require_distributions(guide: PyroGuide, batch: Minibatch) -> None:
    """A changed likelihood can have negative expected counts."""
    for name, natural in _natural(guide, batch).items():
        if not _is_valid(name, natural):
            raise EatmError(
                f"The steps have left {name} without a distribution. The model's log probabilities must be "
                "finite, and a factor must not take off more counts than the prior and the words give."
            )


def _is_valid(name: str, natural: Tensor) -> bool:
    return bool(natural.isfinite().all() and (name == CENTRES or (natural > 0).all()))


def _natural(guide: PyroGuide, batch: Minibatch) -> dict[str, Tensor]:
    posteriors = summarise(guide, batch, mean).posteriors
    return {name: own for site in posteriors.items() for name, own in natural_parameters(*site).items()}


def _check_priors(model: PyroModel) -> None:
    for site, shape in model.shapes.items():
        with Given({}):
            prior = model.prior(site)
        for name, natural in natural_parameters(site, prior).items():
            sizes = zip(reversed(natural.shape), reversed(shape), strict=False)
            if natural.dim() > len(shape) or any(own not in (1, size) for own, size in sizes):
                raise EatmError(
                    f"The prior of {site} has the shape {tuple(natural.shape)}. It must fit into {shape}."
                )
            if not _is_valid(name, natural):
                raise EatmError(
                    f"The prior of {site} is no distribution. Give it finite, positive parameters."
                )


def _check_model(guide: PyroGuide) -> None:
    model, whole = guide.model, Minibatch.everything(guide.model.corpus)
    summarised = summarise(guide, whole, mean)
    values = {name: value.detach().requires_grad_() for name, value in summarised.values.items()}
    with torch.enable_grad(), Given(values) as given:
        model(whole)
        if missing := set(guide.counts) - set(given.latent):
            raise EatmError(f"The Pyro program has lost the site {min(missing)}. Keep it in model and guide.")
        for site in summarised.posteriors:
            if any(one.requires_grad for one in natural_parameters(site, given.latent[site]["fn"]).values()):
                raise EatmError(
                    f"The prior of {site} depends on another site, which natural steps cannot fit. "
                    "Give it fixed parameters."
                )
    if given.latent[LOCAL]["fn"].prior != summarised.posteriors[LOCAL].prior:
        raise EatmError(f"Model and guide have different priors for {LOCAL}. Set the model's document_prior.")


def _check_guide(guide: PyroGuide) -> None:
    """A step moves counts as far as it wants natural parameters to move. A site may also stand still."""
    whole, random = Minibatch.everything(guide.model.corpus), np.random.default_rng(0)
    for name, counts in guide.counts.items():
        before = {other: natural.clone() for other, natural in _natural(guide, whole).items()}
        shifts = torch.from_numpy(random.uniform(1, 2, counts.shape)).to(counts)
        counts += shifts
        for other, natural in _natural(guide, whole).items():
            moved = natural - before[other]
            allowed = (0 * moved, shifts.view_as(moved)) if other == name else (0 * moved,)
            if not any(torch.allclose(moved, one, atol=1e-6) for one in allowed):
                raise EatmError(
                    f"The guide uses the counts of {name} in a way that natural steps cannot follow. "
                    f"Add them to a fixed prior of {name}, or leave them out to hold that site still."
                )
