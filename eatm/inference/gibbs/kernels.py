"""Which implementation of the sweep runs, and how its chains start."""

import warnings
from collections.abc import Sequence
from functools import partial

import torch

from eatm.errors import EatmError, EatmWarning
from eatm.inference.batch import EVEN_ROLES, MOSTLY_ASPECT_ROLES, Batch
from eatm.inference.chains import Chain
from eatm.inference.problem import Problem
from eatm.inference.sampling import Kernel, Sampler, compile_kernel, sample
from eatm.settings import FIRST_EDITION
from eatm.stopwatch import Stopwatch

_LONGEST_CAUSE = 200
_SPARSE_PRIOR = 0.05


def sample_blocked(
    problems: Sequence[Problem], device: torch.device, stopwatch: Stopwatch
) -> list[list[Chain]]:
    with stopwatch("compiling"):
        kernel = working_kernel(problems[0], device)
    return sample(problems, kernel, device, stopwatch, _first_roles)


def _first_roles(problem: Problem) -> Sequence[int]:
    if problem.settings.edition == FIRST_EDITION:
        is_sparse = problem.settings.model.name == "paper"
    else:
        is_sparse = problem.variant.priors.aspect_words < _SPARSE_PRIOR
    return MOSTLY_ASPECT_ROLES if is_sparse else EVEN_ROLES


def working_kernel(problem: Problem, device: torch.device) -> Kernel:
    """The one asked for, compiled. Triton needs a C compiler and a recent card, which only a try can tell."""
    asked = problem.settings.inference.kernel
    name = asked if asked != "auto" else "triton" if device.type == "cuda" else "numba"
    kernel = Kernel(name, partial(build_sampler, name))
    try:
        compile_kernel(kernel, problem, device)
    except Exception as error:  # Triton's errors share no base class
        if name != "triton" or isinstance(error, torch.OutOfMemoryError):
            raise
        cause = f"Triton cannot run here ({type(error).__name__}: {_gist(error)})"
        if asked == "triton":
            raise EatmError(f"{cause}. Use inference.kernel=auto.") from error
        message = f"{cause}, so the GPU makes the plain sweep, which is several times slower."
        warnings.warn(message, EatmWarning, stacklevel=2)
        return Kernel("torch", partial(build_sampler, "torch"))
    return kernel


def _gist(error: Exception) -> str:
    """A compiler's message quotes the source first, and ends with the cause."""
    text = " ".join(str(error).split()).rstrip(".")
    return text if len(text) <= _LONGEST_CAUSE else f"…{text[-_LONGEST_CAUSE:]}"


def build_sampler(kernel: str, batch: Batch, threads: int) -> Sampler:
    """Only the chosen kernel's compiler is imported."""
    if kernel == "torch":
        from eatm.inference.gibbs.plain import PlainSampler

        return PlainSampler(batch)
    if kernel == "triton":
        from eatm.inference.gibbs.cuda.blocked import TritonSampler

        return TritonSampler(batch)
    from eatm.inference.gibbs.cpu.blocked import NumbaSampler

    return NumbaSampler(batch, threads)
