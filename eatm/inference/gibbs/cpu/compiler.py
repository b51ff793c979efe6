"""How the CPU kernels are compiled."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, cast

import numba
from numba.core.caching import FunctionCache

from eatm.io.storage import doing_without

Kernel = Callable[..., Any]


class _OptionalCache(FunctionCache):
    def save_overload(self, signature: object, compiled: object) -> None:
        with doing_without(Path(self.cache_path)):
            super().save_overload(signature, compiled)


def kernel(function: Kernel) -> Kernel:
    """As with `cache=True`, which would end the run where Numba's cache is read-only or full."""
    # Without fastmath, vector and scalar code round alike, so results do not depend on how work is split.
    compiled: Any = numba.njit(nogil=True, error_model="numpy")(function)
    with doing_without(Path(__file__).with_name("__pycache__"), RuntimeError):
        compiled._cache = _OptionalCache(function)
    return cast(Kernel, compiled)


# The others cannot be called from Python, which saves much of the time that compiling takes.
_FOR_KERNELS: dict[str, Any] = {"error_model": "numpy", "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
subroutine: Callable[[Kernel], Kernel] = numba.njit(**_FOR_KERNELS)
inlined: Callable[[Kernel], Kernel] = numba.njit(forceinline=True, **_FOR_KERNELS)
# Every function is optimised again with each of its callers. A thin layer above much code is pasted instead.
pasted: Callable[[Kernel], Kernel] = numba.njit(inline="always", **_FOR_KERNELS)
intrinsic: Callable[[Kernel], Kernel] = numba.extending.intrinsic
