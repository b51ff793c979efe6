"""Sixteen float32 values held in vector registers.

LLVM vectorises long loops by itself, but not one over ten aspects for each token. Loads and stores
always touch all lanes, so arrays need `LANES` spare elements at their end.
"""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core.cgutils import get_or_insert_function
from numba.extending import models, overload, register_model

from eatm.inference.gibbs.cpu.compiler import intrinsic

LANES = 16
_FLOATS = ir.VectorType(ir.FloatType(), LANES)
_INTEGERS = ir.VectorType(ir.IntType(32), LANES)


class _LanesType(types.Type):
    pass


_lanes = _LanesType("Lanes")
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _FLOATS))


def _address(context: Any, builder: Any, array_type: Any, array: Any, start: Any) -> Any:
    data = context.make_array(array_type)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [start]), _FLOATS.as_pointer())


@intrinsic
def load(_typing: Any, array: Any, start: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, array, *values), typ=_FLOATS, align=4)

    return _lanes(array, types.intp), generate


@intrinsic
def store(_typing: Any, array: Any, start: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, array, *values[:2]), align=4)

    return types.void(array, types.intp, _lanes), generate


@intrinsic
def broadcast(_typing: Any, value: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        first = builder.insert_element(_FLOATS(None), values[0], ir.IntType(32)(0))
        return builder.shuffle_vector(first, first, _INTEGERS(None))

    return _lanes(types.float32), generate


@intrinsic
def split(_typing: Any, lanes: Any) -> Any:
    """Positive normal numbers as mantissas in [1, 2) and exponents of 2."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        bits = builder.bitcast(values[0], _INTEGERS)
        mantissas = builder.or_(builder.and_(bits, _INTEGERS(0x007FFFFF)), _INTEGERS(0x3F800000))
        exponents = builder.sub(builder.lshr(bits, _INTEGERS(23)), _INTEGERS(127))
        parts = builder.bitcast(mantissas, _FLOATS), builder.sitofp(exponents, _FLOATS)
        return context.make_tuple(builder, signature.return_type, parts)

    return types.UniTuple(_lanes, 2)(_lanes), generate


@intrinsic
def largest(_typing: Any, lanes: Any) -> Any:
    """Of lanes that hold no NaN."""

    def generate(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        kind = ir.FunctionType(ir.FloatType(), [_FLOATS])
        reduce = get_or_insert_function(builder.module, kind, f"llvm.vector.reduce.fmax.v{LANES}f32")
        return builder.call(reduce, values, fastmath=["nnan"])

    return types.float32(_lanes), generate


@intrinsic
def running_sums(_typing: Any, lanes: Any) -> Any:
    """Each lane plus all before it, added as a tree."""

    def generate(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        sums = values[0]
        for distance in (1, 2, 4, 8):
            shift = _INTEGERS([LANES + lane - distance for lane in range(LANES)])
            sums = builder.fadd(sums, builder.shuffle_vector(_FLOATS(None), sums, shift))
        return sums

    return _lanes(_lanes), generate


@intrinsic
def count_below(_typing: Any, lanes: Any, limit: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        below = builder.bitcast(builder.fcmp_ordered("<", *values), ir.IntType(LANES))
        return builder.zext(builder.ctpop(below), ir.IntType(64))

    return types.int64(_lanes, _lanes), generate


def _define(operation: Any, instruction: str) -> None:
    @intrinsic
    def apply(_typing: Any, left: Any, right: Any) -> Any:
        return _lanes(_lanes, _lanes), lambda _c, builder, _s, values: getattr(builder, instruction)(*values)

    overload(operation)(
        lambda left, right: (lambda left, right: apply(left, right)) if left == _lanes else None
    )


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
