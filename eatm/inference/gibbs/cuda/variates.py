"""Keyed uniform and gamma draws. The uniform numbers are those of the CPU kernels."""

import triton
import triton.language as tl

from eatm.inference.streams import PHILOX_ROUNDS

_ROUNDS = tl.constexpr(PHILOX_ROUNDS)
LOG_ZERO = tl.constexpr(-1e30)  # finite, so that differences are never NaN


@triton.jit
def _four_uniforms(
    key: tl.tensor, sweep: tl.tensor, variable: tl.constexpr, index: tl.tensor, attempt: tl.tensor
) -> tuple:
    zero = tl.zeros(index.shape, tl.int32)
    a, b, c, d = tl.philox(key, index.to(tl.int32), zero + sweep, zero + variable, zero + attempt, _ROUNDS)
    return _uniform(a), _uniform(b), _uniform(c), _uniform(d)


@triton.jit
def _uniform(bits: tl.tensor) -> tl.tensor:
    """The middle of one of 2²³ equal parts of (0, 1): never 0 or 1."""
    return ((bits >> 9).to(tl.float32) + 0.5) * (1 / 2**23)


@triton.jit
def uniforms(key: tl.tensor, sweep: tl.tensor, variable: tl.constexpr, index: tl.tensor) -> tl.tensor:
    """Number i is word i mod 4 of counter i // 4."""
    a, b, c, d = _four_uniforms(key, sweep, variable, index >> 2, 0)
    odd = (index & 1) == 1
    return tl.where((index & 2) == 0, tl.where(odd, b, a), tl.where(odd, d, c))


@triton.jit
def log_gammas(
    shapes: tl.tensor, key: tl.tensor, sweep: tl.tensor, variable: tl.constexpr, index: tl.tensor
) -> tl.tensor:
    """Marsaglia and Tsang (2000). Below 1, Gamma(a) is Gamma(a + 1) U^(1/a). A shape of 0 gives LOG_ZERO."""
    small = shapes < 1
    d = tl.where(small, shapes + 2 / 3, shapes - 1 / 3)
    spread = tl.rsqrt(9 * d)
    draws, boosts = tl.full(shapes.shape, 1, tl.float32), tl.full(shapes.shape, 1, tl.float32)
    pending = shapes > 0
    attempt = 0
    while tl.max(pending.to(tl.int32)) > 0:
        radius, angle, u, boost = _four_uniforms(key, sweep, variable, index, attempt)
        t = spread * tl.sqrt(-2 * tl.log(radius)) * tl.cos(6.283185307179586 * angle)
        root = tl.maximum(1 + t, 1e-10)
        # The bound is 3d times log(1 + t) less its first three terms, which cancel in float32 for small t.
        series = t * t * t * t * (-1 / 4 + t * (1 / 5 + t * (-1 / 6 + t * (1 / 7 - t * (1 / 8)))))
        remainder = tl.where(tl.abs(t) < 0.125, series, tl.log(root) - t * (1 + t * (-1 / 2 + t * (1 / 3))))
        accepted = pending & (t > -1) & (tl.log(u) < 3 * d * remainder)
        draws = tl.where(accepted, d * root * root * root, draws)
        boosts = tl.where(accepted & small, boost, boosts)
        pending = pending & ~accepted
        attempt += 1
    return tl.where(shapes > 0, tl.log(draws) + tl.log(boosts) / tl.maximum(shapes, 1e-20), LOG_ZERO)
