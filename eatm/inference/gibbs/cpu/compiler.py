"""How the CPU kernels are compiled."""

from collections.abc import Callable
from typing import Any

import numba

Kernel = Callable[..., Any]

# Without fastmath, vector and scalar code round alike, so results do not depend on how work is split.
kernel: Callable[[Kernel], Kernel] = numba.njit(cache=True, nogil=True, error_model="numpy")
inlined: Callable[[Kernel], Kernel] = numba.njit(  # type: ignore[call-overload]
    forceinline=True, error_model="numpy", no_cpython_wrapper=True
)
intrinsic: Callable[[Kernel], Kernel] = numba.extending.intrinsic
