"""Keyed uniform numbers. A stream is (seed, chain, sweep, variable)."""

import numpy as np
from numpy import float32, int32, uint32, uint64

from eatm.inference.gibbs.cpu.compiler import inlined, kernel
from eatm.inference.streams import PHILOX_ROUNDS

Stream = tuple[int, int, int, int]

_LOW, _HALF = uint64(0xFFFFFFFF), uint64(32)


@inlined
def philox(stream: Stream, index: int, attempt: int) -> tuple[uint32, uint32, uint32, uint32]:
    """128 random bits. The high halves of the working words hold leftovers, and are never read."""
    key_0, key_1 = uint64(stream[0]), uint64(stream[1])
    a, b, c, d = uint64(index), uint64(stream[2]), uint64(stream[3]), uint64(attempt)
    for _ in range(PHILOX_ROUNDS):
        left, right = (a & _LOW) * uint64(0xD2511F53), (c & _LOW) * uint64(0xCD9E8D57)
        a, b, c, d = (right >> _HALF) ^ b ^ key_0, right, (left >> _HALF) ^ d ^ key_1, left
        key_0, key_1 = key_0 + uint64(0x9E3779B9), key_1 + uint64(0xBB67AE85)
    return uint32(a), uint32(b), uint32(c), uint32(d)


@inlined
def uniform(bits: uint32) -> float32:
    """The middle of one of 2²³ equal parts of (0, 1): never 0 or 1."""
    return (float32(int32(bits >> uint32(9))) + float32(0.5)) * float32(2.0**-23)


@inlined
def four_uniforms(stream: Stream, index: int, attempt: int) -> tuple[float32, float32, float32, float32]:
    a, b, c, d = philox(stream, index, attempt)
    return uniform(a), uniform(b), uniform(c), uniform(d)


@kernel
def uniforms(stream: Stream, first: int, last: int) -> np.ndarray:
    """[last − first] the stream's numbers from `first` on. Number i is word i mod 4 of counter i // 4."""
    counters = (last + 3) // 4 - first // 4
    bits = np.empty(4 * counters, uint32)
    for i in range(counters):
        bits[4 * i], bits[4 * i + 1], bits[4 * i + 2], bits[4 * i + 3] = philox(stream, first // 4 + i, 0)
    numbers = np.empty(4 * counters, float32)
    for i in range(4 * counters):
        numbers[i] = uniform(bits[i])
    return numbers[first % 4 : first % 4 + last - first]
