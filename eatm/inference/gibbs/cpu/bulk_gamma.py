"""Thousands of gamma draws at once, the bulk of a sweep's work.

Nearly all cells are small, and GS nearly always accepts their first try, so one vectorised pass in
float32 settles those. Each of the others gets exactly `gamma`'s draw, rounded to float32. Further
vectorised passes come so close to that draw that its rounding is rarely in doubt. Where it is, `gamma`
itself is asked.
"""

import math

import numpy as np
from numpy import float32, float64, int32, int64, uint32

from eatm.inference.gibbs.cpu.compiler import inlined, kernel, pasted, subroutine
from eatm.inference.gibbs.cpu.elementary import exp, log, precise_exp, precise_log
from eatm.inference.gibbs.cpu.gamma import LOG_FLOOR, gamma, is_large
from eatm.inference.gibbs.cpu.lanes import LANES
from eatm.inference.gibbs.cpu.marks import marked
from eatm.inference.gibbs.cpu.uniforms import Stream, four_uniforms

# What a try gives in place of a draw.
_REJECTED, _IN_DOUBT = float32(-1), float32(-2)
# Each is more than ten times the error that it must cover: of a draw, relative, and of a test in logarithms.
_DRAW_MARGIN, _TEST_MARGIN = 1e-10, float32(1e-4)


@inlined
def _settle_first_tries(
    draws: np.ndarray, counts: np.ndarray, priors: np.ndarray, stream: Stream, first: int
) -> None:
    """Draw each cell as if it were small, or leave it in doubt. Short loops keep more cells in flight."""
    size, one = len(counts), float32(1)
    us, vs, products = np.empty(size, float32), np.empty(size, float32), np.empty(size, float32)
    for i in range(size):
        us[i], vs[i], first_factor, second_factor = four_uniforms(stream, first + i, 0)
        products[i] = (first_factor if counts[i] > 0 else one) * (second_factor if counts[i] > 1 else one)
    for i in range(size):
        draws[i] = log((one + priors[i] * float32(1 / math.e)) * us[i]) / priors[i]
    for i in range(size):
        x = exp(min(max(draws[i], float32(LOG_FLOOR)), one))
        # This cubic lies below exp(−x), so GS accepts these.
        squeeze = one - x * (one - x * (float32(1 / 2) - x * float32(1 / 6)))
        draws[i] = x if (x < one) & (vs[i] <= squeeze) else _IN_DOUBT
    for i in range(size):
        total = draws[i] - log(products[i])
        draws[i] = total if draws[i] > 0 else _IN_DOUBT


@subroutine
def _gather(cells: np.ndarray, counts: np.ndarray, priors: np.ndarray) -> tuple[np.ndarray, ...]:
    """The cells, their counts and their priors. The last repeats, so that loops end on a whole vector."""
    size = -(-len(cells) // LANES) * LANES
    padded, own_counts, own_priors = np.empty(size, uint32), np.empty(size, int32), np.empty(size, float32)
    for i in range(size):
        padded[i] = cell = cells[uint32(min(i, len(cells) - 1))]
        own_counts[i], own_priors[i] = counts[cell], priors[cell]
    return padded, own_counts, own_priors


@pasted
def _try_small(
    cells: np.ndarray, counts: np.ndarray, priors: np.ndarray, stream: Stream, first: int, attempt: int
) -> np.ndarray:
    """One attempt of GS for each cell, plus its exponentials."""
    cells, counts, shapes = _gather(cells, counts, priors)
    size = len(cells)
    us, vs, tries = np.empty(size, float32), np.empty(size, float32), np.empty(size, float32)
    products, xs = np.empty(size, float64), np.empty(size, float64)
    for i in range(size):
        us[i], vs[i], _, _ = four_uniforms(stream, first + int64(cells[i]), attempt)
        _, _, first_factor, second_factor = four_uniforms(stream, first + int64(cells[i]), 0)
        products[i] = (first_factor if counts[i] > 0 else 1.0) * (second_factor if counts[i] > 1 else 1.0)
    for i in range(size):
        bound = 1 + shapes[i] / math.e
        p = bound * us[i]
        # GS has a branch for x up to 1 and one for the tail. The sign tells the next loop which it is.
        logarithm = precise_log(p if p <= 1 else (bound - p) / shapes[i])
        xs[i] = logarithm / shapes[i] if p <= 1 else -logarithm
    for i in range(size):
        in_tail = xs[i] > 0
        log_limit = (shapes[i] - float32(1)) * log(float32(xs[i]))
        xs[i] = xs[i] if in_tail else precise_exp(max(xs[i], LOG_FLOOR))
        tries[i] = log_limit if in_tail else -xs[i]
    for i in range(size):
        slack, draw = tries[i] - log(vs[i]), xs[i] - precise_log(products[i])
        low, high = float32(draw * (1 - _DRAW_MARGIN)), float32(draw * (1 + _DRAW_MARGIN))
        accepted = low if (slack > _TEST_MARGIN) & (low == high) else _IN_DOUBT
        tries[i] = _REJECTED if slack < -_TEST_MARGIN else accepted
    return tries


@subroutine
def _try_large(cells: np.ndarray, shapes: np.ndarray, stream: Stream, first: int) -> np.ndarray:
    """The first attempt of Marsaglia and Tsang's method for each cell. A draw takes `gamma`'s very steps."""
    size = len(cells)
    radii, angles, us = np.empty(size, float32), np.empty(size, float32), np.empty(size, float32)
    cosines, tries = np.empty(size, float32), np.empty(size, float64)
    for i in range(size):
        radii[i], angles[i], us[i], _ = four_uniforms(stream, first + int64(cells[i]), 0)
    # libm's cosine is not vectorised, so it gets a loop of its own.
    for i in range(size):
        cosines[i] = math.cos(float32(2 * math.pi) * angles[i])
    for i in range(size):
        d, normal = shapes[i] - 1 / 3, math.sqrt(-2 * log(radii[i])) * cosines[i]
        v = (1 + normal / math.sqrt(9 * d)) ** 3
        slack = normal**2 / 2 + d * (1 - v + precise_log(v)) - log(us[i])
        tries[i] = d * v if (v > 0) & (slack > _TEST_MARGIN + d * _DRAW_MARGIN) else _IN_DOUBT
    return tries


@inlined
def _sort_out(draws: np.ndarray, counts: np.ndarray, priors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The large cells, and the small ones that are in doubt."""
    marks = np.empty(len(counts), np.bool_)
    for i in range(len(counts)):
        marks[i] = is_large(counts[i], priors[i]) | (draws[i] < 0)
    cells = marked(marks)
    large, small = np.empty(len(cells), uint32), np.empty(len(cells), uint32)
    found = 0
    for i, cell in enumerate(cells):
        large[uint32(found)] = small[uint32(i - found)] = cell
        found += is_large(counts[cell], priors[cell])
    return large[:found], small[: len(cells) - found]


@inlined
def _settle_large(
    draws: np.ndarray, counts: np.ndarray, priors: np.ndarray, stream: Stream, first: int, cells: np.ndarray
) -> None:
    padded, own_counts, own_priors = _gather(cells, counts, priors)
    shapes = np.empty(len(padded), float64)
    for i in range(len(padded)):
        shapes[i] = own_counts[i] + float64(own_priors[i])
    tries = _try_large(padded, shapes, stream, first)
    for i, cell in enumerate(cells):
        draws[cell] = tries[i] if tries[i] > 0 else gamma(int64(0), shapes[i], stream, first + int64(cell))


@pasted
def _settle_small(
    draws: np.ndarray, counts: np.ndarray, priors: np.ndarray, stream: Stream, first: int, cells: np.ndarray
) -> None:
    attempt = int64(0)
    while len(cells):
        tries, rejected = _try_small(cells, counts, priors, stream, first, attempt), 0
        for i, cell in enumerate(cells):
            draws[cell] = tries[i]
            if tries[i] == _IN_DOUBT:
                draws[cell] = gamma(int64(counts[cell]), float64(priors[cell]), stream, first + int64(cell))
            cells[uint32(rejected)] = cell
            rejected += tries[i] == _REJECTED
        cells, attempt = cells[:rejected], attempt + 1


@kernel
def fill_gammas(
    draws: np.ndarray, counts: np.ndarray, priors: np.ndarray, stream: Stream, first: int
) -> None:
    """draws[i] = gamma(counts[i], priors[i], stream, first + i), to the precision of float32."""
    _settle_first_tries(draws, counts, priors, stream, first)
    large, small = _sort_out(draws, counts, priors)
    _settle_large(draws, counts, priors, stream, first, large)
    _settle_small(draws, counts, priors, stream, first, small)


@subroutine
def precise_gammas(shapes: np.ndarray, stream: Stream, first: int) -> np.ndarray:
    """gamma(0, shapes[i], stream, first + i) in float64, quickest for large shapes. A shape of 0 gives 0."""
    cells = np.empty(len(shapes), uint32)
    for i in range(len(shapes)):
        cells[i] = i
    draws = _try_large(cells, shapes, stream, first)
    for i, shape in enumerate(shapes):
        if shape < 1 or draws[i] == _IN_DOUBT:
            draws[i] = gamma(int64(0), shape, stream, first + i) if shape else 0
    return draws
