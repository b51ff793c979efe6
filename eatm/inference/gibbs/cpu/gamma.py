"""Gamma(count + prior) draws, the bulk of a sweep's work.

Nearly all cells have a count of at most 2 and a prior below 1. Such a draw is Gamma(prior), by
Ahrens and Dieter's GS (1974), plus `count` exponentials. GS nearly always accepts its first try, so
one vectorised pass settles those cells. The others follow one by one, from the same random numbers.
"""

import math

import numpy as np
from numpy import float32, uint32

from eatm.inference.gibbs.cpu import elementary
from eatm.inference.gibbs.cpu.compiler import inlined, kernel
from eatm.inference.gibbs.cpu.uniforms import Stream, four_uniforms, philox, uniform

# Smaller draws are raised to this, since arithmetic on subnormal numbers is slow.
LOG_FLOOR = -60.0
# Beside a total below this the floor would show, so such a Dirichlet is drawn in logarithms.
SMALLEST_TOTAL = 1e-6

_PENDING = float32(-1)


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
    """Marsaglia and Tsang (2000), for a shape of at least 1."""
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
    if count > 2 or prior >= 1:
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


@kernel
def fill_gammas(
    draws: np.ndarray, counts: np.ndarray, priors: np.ndarray, stream: Stream, first: int
) -> None:
    """draws[i] = gamma(counts[i], priors[i], stream, first + i), for a few thousand cells."""
    size = len(counts)
    a, b, c, d = (
        np.empty(size, uint32),
        np.empty(size, uint32),
        np.empty(size, uint32),
        np.empty(size, uint32),
    )
    for i in range(size):
        a[i], b[i], c[i], d[i] = philox(stream, first + i, 0)
    one = float32(1)
    for i in range(size):
        draws[i] = elementary.log((one + priors[i] * float32(1 / math.e)) * uniform(a[i])) / priors[i]
    for i in range(size):
        x = elementary.exp(min(max(draws[i], float32(LOG_FLOOR)), one))
        # This cubic lies below exp(−x), so GS accepts these.
        squeeze = one - x * (one - x * (float32(1 / 2) - x * float32(1 / 6)))
        settled = (x < one) & (uniform(b[i]) <= squeeze) & (counts[i] <= 2) & (priors[i] < one)
        draws[i] = x if settled else _PENDING
    for i in range(size):
        first_factor, second_factor = uniform(c[i]), uniform(d[i])
        product = (first_factor if counts[i] > 0 else one) * (second_factor if counts[i] > 1 else one)
        total = draws[i] - elementary.log(product)
        draws[i] = total if draws[i] > 0 else _PENDING
    pending = 0
    for i in range(size):
        a[uint32(pending)] = i
        pending += draws[i] < 0
    for i in a[:pending]:
        draws[i] = gamma(np.int64(counts[i]), np.float64(priors[i]), stream, first + np.int64(i))


@kernel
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
