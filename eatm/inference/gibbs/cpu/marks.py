"""Finding the few elements that a vectorised pass marked for further work."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numpy import uint32, uint64

from eatm.inference.gibbs.cpu.compiler import intrinsic, subroutine

_GROUP = 64
_BYTES = ir.VectorType(ir.IntType(8), _GROUP)


@intrinsic
def _as_bits(_typing: Any, marks: Any, start: Any) -> Any:
    """marks[start : start + 64], the first in the lowest bit."""

    def generate(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        data = context.make_array(marks)(context, builder, values[0]).data
        address = builder.bitcast(builder.gep(data, [values[1]]), _BYTES.as_pointer())
        group = builder.load(address, typ=_BYTES, align=1)
        return builder.bitcast(builder.icmp_unsigned("!=", group, _BYTES(None)), ir.IntType(_GROUP))

    return types.uint64(marks, types.intp), generate


@intrinsic
def _trailing_zeros(_typing: Any, bits: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return builder.cttz(values[0], ir.IntType(1)(0))

    return types.uint64(types.uint64), generate


@subroutine
def marked(marks: np.ndarray) -> np.ndarray:
    """np.flatnonzero(marks), without a branch for each mark."""
    positions, found = np.empty(len(marks), uint32), uint64(0)
    in_groups = len(marks) // _GROUP * _GROUP
    for start in range(0, in_groups, _GROUP):
        bits = _as_bits(marks, start)
        while bits:
            positions[found] = uint64(start) + _trailing_zeros(bits)
            found += uint64(1)
            bits &= bits - uint64(1)
    for position in range(uint64(in_groups), uint64(len(marks))):
        positions[found] = position
        found += uint64(marks[position])
    return positions[:found]
