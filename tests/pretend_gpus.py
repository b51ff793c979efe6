"""GPUs for machines without one. Their tensors lie in main memory, but are as strict as CUDA's.

So code that mixes devices, or reads a GPU's tensor with NumPy, fails here as it would there.
"""

import threading
from contextlib import contextmanager

import torch
from torch.overrides import TorchFunctionMode
from torch.utils._pytree import tree_leaves

CPU = torch.device("cpu")
_MOVING = ("to", "cpu", "copy_")
_INDEXING = ("__getitem__", "__setitem__", "index_put_")
_current = threading.local()


def device_of(tensor):
    return getattr(tensor, "pretend_device", CPU)


def _named(value):
    is_device = isinstance(value, torch.device) or (
        isinstance(value, str) and value.startswith(("cpu", "cuda"))
    )
    return torch.device(value) if is_device else None


class _Pretending(TorchFunctionMode):
    def __torch_function__(self, function, types, arguments=(), keywords=None):
        name, keywords = function.__name__, keywords or {}
        tensors = [one for one in tree_leaves((arguments, keywords)) if torch.is_tensor(one)]
        if function == torch.Tensor.device.__get__:
            return device_of(arguments[0])
        if name in ("numpy", "__array__") and device_of(arguments[0]) != CPU:
            raise TypeError("can't convert a GPU's tensor to NumPy")
        # CUDA takes numbers and indices from the host.
        is_lenient = name in _INDEXING and device_of(arguments[0]) != CPU
        devices = {
            device_of(one)
            for one in tensors
            if device_of(one) != CPU or (one.dim() and not (is_lenient and not one.is_floating_point()))
        }
        if len(devices) > 1 and name not in _MOVING:
            raise RuntimeError(f"{name} expected all tensors to be on the same device, but found {devices}")
        asked = [one for one in map(_named, (*arguments, *keywords.values())) if one]
        if name in _MOVING:
            target = CPU if name == "cpu" else asked[0] if asked else device_of(tensors[-(name == "to")])
            if name != "copy_" and target != device_of(arguments[0]):
                arguments = arguments[0].clone(), *arguments[1:]
        else:
            target = asked[0] if asked else devices.pop() if devices else CPU
        arguments = [CPU if _named(one) else one for one in arguments]
        result = function(*arguments, **{key: CPU if _named(one) else one for key, one in keywords.items()})
        for one in tree_leaves(tuple(result) if isinstance(result, tuple) else result):
            if torch.is_tensor(one):
                one.pretend_device = target
        return result


def pretend_gpus(monkeypatch, count):
    """They work within `torch.cuda.device`."""

    @contextmanager
    def device(index):
        if index < 0 or getattr(_current, "is_pretending", False):
            yield
            return
        _current.is_pretending = True
        try:
            with _Pretending():
                yield
        finally:
            _current.is_pretending = False

    generator = torch.Generator
    monkeypatch.setattr(torch, "Generator", lambda _device=None: generator())
    stand_ins = {
        "is_available": lambda: True,
        "device_count": lambda: count,
        "current_device": lambda: 0,
        "device": device,
        "synchronize": lambda _: None,
        "get_device_name": lambda place: f"Card {place.index}",
        "mem_get_info": lambda _: (2**33, 2**33),
    }
    for name, stand_in in stand_ins.items():
        monkeypatch.setattr(torch.cuda, name, stand_in)
