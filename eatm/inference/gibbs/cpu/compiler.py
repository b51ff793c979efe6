"""How the CPU kernels are compiled."""

from collections.abc import Callable
from typing import Any

import numba

Kernel = Callable[..., Any]

# Without fastmath, vector and scalar code round alike, so results do not depend on how work is split.
kernel: Callable[[Kernel], Kernel] = numba.njit(cache=True, nogil=True, error_model="numpy")
# The others cannot be called from Python, which saves much of the time that compiling takes.
_FOR_KERNELS: dict[str, Any] = {"error_model": "numpy", "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
subroutine: Callable[[Kernel], Kernel] = numba.njit(**_FOR_KERNELS)
inlined: Callable[[Kernel], Kernel] = numba.njit(forceinline=True, **_FOR_KERNELS)
# Every function is optimised again with each of its callers. A thin layer above much code is pasted instead.
pasted: Callable[[Kernel], Kernel] = numba.njit(inline="always", **_FOR_KERNELS)
intrinsic: Callable[[Kernel], Kernel] = numba.extending.intrinsic
