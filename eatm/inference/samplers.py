"""Which implementation sweeps a batch, and on which device."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from typing import Protocol

import torch

from eatm.errors import EatmError
from eatm.inference.batch import Batch
from eatm.settings import InferenceSettings


class Sampler(Protocol):
    def sweep(self, sweeps: range, warming: bool = False) -> None:
        """Advance every run. A sweep's number keys its random draws."""


def choose_engine(inference: InferenceSettings, device: str) -> tuple[str, torch.device]:
    """Resolve `auto`, and refuse what this machine cannot run."""
    kernel = inference.kernel if inference.name == "gibbs" else inference.name
    if kernel == "vi" and find_spec("pyro") is None:
        raise EatmError(
            'inference=vi needs Pyro. Run `pip install pyro-ppl`, or `pip install ".[vi]"` in a clone.'
        )
    if kernel in ("collapsed", "numba"):
        if device == "cuda":
            key = "inference" if kernel == "collapsed" else "inference.kernel"
            raise EatmError(f"{key}={kernel} runs on the CPU only. Use device=cpu, or leave that key out.")
        return kernel, torch.device("cpu")
    if device == "cuda" and not torch.cuda.is_available():
        raise EatmError(
            f"device=cuda, but PyTorch {torch.__version__} finds no GPU. Use device=cpu or device=auto."
        )
    on_gpu = device != "cpu" and torch.cuda.is_available()
    has_triton = on_gpu and find_spec("triton") is not None
    if kernel == "triton" and not has_triton:
        raise EatmError("inference.kernel=triton needs a GPU and Triton. Use inference.kernel=auto.")
    if kernel == "auto":
        kernel = "triton" if has_triton else "torch" if on_gpu else "numba"
    return kernel, torch.device("cuda" if on_gpu else "cpu")


@contextmanager
def using_resources(threads: int) -> Iterator[None]:
    """Hold PyTorch to `threads` for a while, and explain a full GPU."""
    before = torch.get_num_threads()
    torch.set_num_threads(threads)
    try:
        yield
    except torch.OutOfMemoryError as error:
        raise EatmError(
            "The GPU is out of memory. Lower chains or model.aspects, or use device=cpu."
        ) from error
    finally:
        torch.set_num_threads(before)


def build_sampler(kernel: str, batch: Batch, threads: int) -> Sampler:
    """Only the chosen kernel's compiler is imported."""
    if kernel == "torch":
        from eatm.inference.gibbs.plain import PlainSampler

        return PlainSampler(batch)
    if kernel == "triton":
        from eatm.inference.gibbs.cuda.blocked import TritonSampler

        return TritonSampler(batch)
    if kernel == "collapsed":
        from eatm.inference.collapsed.sequential import CollapsedSampler

        return CollapsedSampler(batch, threads)
    from eatm.inference.gibbs.cpu.blocked import NumbaSampler

    return NumbaSampler(batch, threads)
