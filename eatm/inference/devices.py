"""Where a fit runs: its device, and its share of the cores."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch

from eatm.errors import EatmError
from eatm.inference.engines import engine_named
from eatm.settings import Settings

CPU = torch.device("cpu")


def devices_named(name: str) -> list[torch.device]:
    """All that `device=name` allows on this machine. A single fit takes the first."""
    if name == "cpu" or (name == "auto" and not torch.cuda.is_available()):
        return [CPU]
    if not torch.cuda.is_available():
        raise EatmError(
            f"device={name}, but PyTorch {torch.__version__} finds no GPU. Use device=cpu or device=auto."
        )
    count, number = torch.cuda.device_count(), name.partition(":")[2]
    if not number:
        return [torch.device("cuda", (torch.cuda.current_device() + step) % count) for step in range(count)]
    if int(number) >= count:
        raise EatmError(f"device={name}, but the last visible GPU is cuda:{count - 1}. Use device=cuda.")
    return [torch.device("cuda", int(number))]


def devices_for(settings: Settings) -> list[torch.device]:
    """Those on which the engine can fit. Refuses what this machine cannot run."""
    engine = engine_named(settings.inference.name)
    obstacle = engine.held_to_cpu_by(settings)
    if obstacle and settings.device.startswith("cuda"):
        raise EatmError(f"{obstacle} runs on the CPU only. Use device=cpu, or leave that key out.")
    devices = [CPU] if obstacle else devices_named(settings.device)
    engine.require(settings, devices[0])
    return devices


def card_of(device: torch.device) -> str | None:
    return torch.cuda.get_device_name(device) if device.type == "cuda" else None


@contextmanager
def using_resources(threads: int, device: torch.device = CPU) -> Iterator[None]:
    """Hold PyTorch to `threads` and Triton to `device` for a while, and explain a full GPU."""
    before = torch.get_num_threads()
    torch.set_num_threads(threads)
    try:
        with torch.cuda.device(device.index if device.type == "cuda" else -1):
            yield
    except torch.OutOfMemoryError as error:
        raise EatmError(
            "The GPU is out of memory. Lower chains or model.aspects, or use device=cpu."
        ) from error
    except SystemError as error:
        # Numba wraps what a signal's handler raises, such as Ctrl-C, while a kernel returns its result.
        cause: BaseException = error
        while isinstance(cause, SystemError) and cause.__cause__:
            cause = cause.__cause__
        raise cause from None
    finally:
        torch.set_num_threads(before)
