"""Gamma(count + prior) draws, one at a time.

With a count of at most 2 and a prior below 1, a draw is "small": Gamma(prior), by Ahrens and Dieter's
GS (1974), plus `count` exponentials. The "large" ones follow Marsaglia and Tsang (2000).
"""

import math

import numpy as np
from numpy import float32

from eatm.inference.gibbs.cpu import elementary
from eatm.inference.gibbs.cpu.compiler import inlined, kernel, subroutine
from eatm.inference.gibbs.cpu.uniforms import Stream, four_uniforms

# Smaller draws are raised to this, since arithmetic on subnormal numbers is slow.
LOG_FLOOR = -60.0
# Beside a total below this the floor would show, so such a Dirichlet is drawn in logarithms.
SMALLEST_TOTAL = 1e-6


@inlined
def is_large(count: int, prior: float) -> bool:
    return (count > 2) | (prior >= 1)


@inlined
def _log_small_gamma(shape: float, stream: Stream, index: int) -> float:
    """GS, for a shape below 1."""
    bound, attempt = 1 + shape / math.e, 0
    while True:
        u, v, _, _ = four_uniforms(stream, index, attempt)
        p = bound * u
        if p <= 1:
            log_x = math.log(p) / shape
            if v <= math.exp(-math.exp(log_x)):
                return log_x
        else:
            log_x = math.log(-math.log((bound - p) / shape))
            if v <= math.exp((shape - 1) * log_x):
                return log_x
        attempt += 1


@inlined
def _large_gamma(shape: float, stream: Stream, index: int) -> float:
    """Marsaglia and Tsang, for a shape of at least 1."""
    d, attempt = shape - 1 / 3, 0
    while True:
        radius, angle, u, _ = four_uniforms(stream, index, attempt)
        normal = math.sqrt(-2 * elementary.log(radius)) * math.cos(float32(2 * math.pi) * angle)
        v = (1 + normal / math.sqrt(9 * d)) ** 3
        if v > 0 and (u < 1 - 0.0331 * normal**4 or math.log(u) < normal**2 / 2 + d * (1 - v + math.log(v))):
            return d * v
        attempt += 1


@kernel
def gamma(count: int, prior: float, stream: Stream, index: int) -> float:
    if is_large(count, prior):
        return _large_gamma(count + prior, stream, index)
    _, _, first, second = four_uniforms(stream, index, 0)
    product = (first if count > 0 else 1.0) * (second if count > 1 else 1.0)
    return math.exp(max(_log_small_gamma(prior, stream, index), LOG_FLOOR)) - math.log(product)


@kernel
def log_gamma(count: int, prior: float, stream: Stream, index: int) -> float:
    """The logarithm of `gamma`'s draw, without the floor. A shape of 0 gives −∞."""
    if count > 0 or prior >= 1:
        return math.log(gamma(count, prior, stream, index))
    return _log_small_gamma(prior, stream, index) if prior > 0 else -math.inf


@subroutine
def fill_dirichlet(
    probabilities: np.ndarray,
    counts: np.ndarray,
    prior: float,
    stream: Stream,
    first: int,
    step: int,
    log_rest: float,
) -> None:
    """A Dirichlet draw, exact however small its shapes. Cell i has the index `first + i * step`.

    `log_rest` is a further log gamma that takes part in the total, or −∞.
    """
    logs = np.empty(len(counts))
    largest = log_rest
    for i in range(len(counts)):
        logs[i] = log_gamma(np.int64(counts[i]), prior, stream, first + i * step)
        largest = max(largest, logs[i])
    total = math.exp(log_rest - largest)
    for i in range(len(counts)):
        total += math.exp(logs[i] - largest)
    for i in range(len(counts)):
        probabilities[i] = math.exp(max(logs[i] - largest, LOG_FLOOR)) / total
