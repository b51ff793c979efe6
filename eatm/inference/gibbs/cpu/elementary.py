"""log and exp in plain arithmetic, which LLVM can vectorise where it cannot libm's."""

import math

import numpy as np
from numpy import float32, float64, int32, int64

from eatm.inference.gibbs.cpu.compiler import inlined

_BITS_OF_ROOT_HALF = int(float32(0.5**0.5).view(int32))
_LN_2 = float32(np.log(2))
# Eleven bits of ln 2 and the rest, so that a whole number times the first is exact.
_LN_2_HIGH = float32(1419 / 2048)
_LN_2_LOW = float32(np.log(2) - 1419 / 2048)

_LONG_BITS_OF_ROOT_HALF = int(float64(0.5**0.5).view(int64))
_EXP_SERIES = tuple(1 / math.factorial(power) for power in range(12))


@inlined
def power_of_two(exponent: float32) -> float32:
    """For whole numbers from −126 to 127."""
    return int32((int32(exponent) + 127) << 23).view(float32)


@inlined
def log(x: float32) -> float32:
    """For positive normal numbers: 2 artanh((m − 1) / (m + 1)) on a mantissa m near 1."""
    bits = float32(x).view(int32)
    exponent = int32(int32(bits - _BITS_OF_ROOT_HALF) >> 23)
    mantissa = int32(bits - (exponent << 23)).view(float32)
    s = (mantissa - float32(1)) / (mantissa + float32(1))
    t = s * s
    series = float32(2) + t * (float32(2 / 3) + t * (float32(2 / 5) + t * float32(2 / 7)))
    return float32(exponent) * _LN_2 + s * series


@inlined
def exp(x: float32) -> float32:
    """For x from −87 to 88: a power of two times a Taylor series."""
    twos = np.floor(x * float32(1 / _LN_2) + float32(0.5))
    r = x - twos * _LN_2_HIGH - twos * _LN_2_LOW
    square = r * r
    low = float32(1) + r + square * (float32(1 / 2) + r * float32(1 / 6))
    high = float32(1 / 24) + r * float32(1 / 120) + square * float32(1 / 720)
    return (low + square * square * high) * power_of_two(twos)


@inlined
def _cubic(coefficients: tuple[float, ...], x: float) -> float:
    return coefficients[0] + x * coefficients[1] + x * x * (coefficients[2] + x * coefficients[3])


@inlined
def precise_log(x: float) -> float:
    """As `log` in float64, with a relative error below 1e-13."""
    bits = float64(x).view(int64)
    exponent = (bits - _LONG_BITS_OF_ROOT_HALF) >> 52
    mantissa = int64(bits - (exponent << 52)).view(float64)
    s = (mantissa - 1) / (mantissa + 1)
    t = s * s
    series = _cubic((2.0, 2 / 3, 2 / 5, 2 / 7), t) + t**4 * _cubic((2 / 9, 2 / 11, 2 / 13, 2 / 15), t)
    return int32(exponent) * math.log(2) + s * series


@inlined
def precise_exp(x: float) -> float:
    """As `exp` in float64, with a relative error below 1e-13."""
    twos = np.floor(x * (1 / math.log(2)) + 0.5)
    r = x - twos * math.log(2)
    low, middle, high = _cubic(_EXP_SERIES[:4], r), _cubic(_EXP_SERIES[4:8], r), _cubic(_EXP_SERIES[8:], r)
    return (low + r**4 * (middle + r**4 * high)) * power_of_two(float32(twos))
