"""Access to flat arrays that threads share, and a hint to the cache."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core.cgutils import get_or_insert_function, int32_t, voidptr_t

from eatm.inference.gibbs.cpu.compiler import intrinsic


def _address(context: Any, builder: Any, array_type: Any, array: Any, index: Any) -> Any:
    return builder.gep(context.make_array(array_type)(context, builder, array).data, [index])


@intrinsic
def read(_typing: Any, array: Any, index: Any) -> Any:
    """array[index]. What a thread wrote before it changed that element is visible from here on."""

    def generate(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        address = _address(context, builder, array, *values)
        return builder.load_atomic(address, "acquire", align=array.dtype.bitwidth // 8)

    return array.dtype(array, types.intp), generate


@intrinsic
def add(_typing: Any, array: Any, index: Any, amount: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, values: Any) -> None:
        builder.atomic_rmw("add", _address(context, builder, array, *values[:2]), values[2], "release")

    return types.void(array, types.intp, array.dtype), generate


@intrinsic
def replace(_typing: Any, array: Any, index: Any, old: Any, new: Any) -> Any:
    """Set array[index] to `new` if it is still `old`, and tell whether it was."""

    def generate(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        address = _address(context, builder, array, *values[:2])
        return builder.extract_value(builder.cmpxchg(address, *values[2:], "monotonic"), 1)

    return types.boolean(array, types.intp, array.dtype, array.dtype), generate


@intrinsic
def prefetch(_typing: Any, array: Any, index: Any) -> Any:
    """Start to bring array[index] into the cache, and do not wait for it."""

    def generate(context: Any, builder: Any, _signature: Any, values: Any) -> None:
        kind = ir.FunctionType(ir.VoidType(), [voidptr_t, int32_t, int32_t, int32_t])
        address = builder.bitcast(_address(context, builder, array, *values), voidptr_t)
        for_reading, into_every_level, as_data = int32_t(0), int32_t(3), int32_t(1)
        hint = get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(hint, [address, for_reading, into_every_level, as_data])

    return types.void(array, types.intp), generate
