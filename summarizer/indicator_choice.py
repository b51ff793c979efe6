"""The paper's three ways to choose among candidate indicators: all, the frequent, or by gain."""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csc_array, csr_array
from scipy.special import expit, logit

Fit = tuple[np.ndarray, float]

_LARGEST_WEIGHT = 40.0  # odds beyond exp(40) are certainty in float64
_NEWTON_STEPS = 100


def by_frequency(indicators: csr_array, cutoff: int) -> np.ndarray:
    """The columns that hold for more than `cutoff` sentences."""
    return np.flatnonzero(np.bincount(indicators.indices, minlength=indicators.shape[1]) > cutoff)


def approximate_gains(
    candidates: csc_array, odds: np.ndarray, labels: np.ndarray, importance: np.ndarray, variance: float
) -> tuple[np.ndarray, np.ndarray]:
    """For every candidate at once, max G(α) and its α, with the model's log `odds` [sentences] held fixed.

    G(α) = Σ importance · (label · α f − log Z_α) − α² / (2 · variance) is the paper's formula 7 with the
    prior, in nats over the whole corpus. It is concave, so each slope tells on which side the maximum
    lies, and a Newton step that leaves that bracket is replaced by bisection.
    """
    count = candidates.shape[1]
    column = np.repeat(np.arange(count), np.diff(candidates.indptr))
    value, before = candidates.data, odds[candidates.indices]
    label, weight = labels[candidates.indices], importance[candidates.indices]

    def total(entries: np.ndarray) -> np.ndarray:
        return np.bincount(column, weight * entries, count)

    alpha = np.zeros(count)
    low, high = np.full(count, -_LARGEST_WEIGHT), np.full(count, _LARGEST_WEIGHT)
    for _ in range(_NEWTON_STEPS):
        probability = expit(before + alpha[column] * value)
        slope = total(value * (label - probability)) - alpha / variance
        if np.abs(slope).max(initial=0) < 1e-5:
            break
        curvature = total(value**2 * probability * (1 - probability)) + 1 / variance
        low, high = np.where(slope > 0, alpha, low), np.where(slope < 0, alpha, high)
        step = alpha + slope / np.maximum(curvature, 1e-12)
        alpha = np.where((low <= step) & (step <= high), step, (low + high) / 2)
    shift = alpha[column] * value
    log_normaliser = np.logaddexp(0, before + shift) - np.logaddexp(0, before)
    return total(label * shift - log_normaliser) - alpha**2 / (2 * variance), alpha


def by_gain(
    indicators: csr_array,
    labels: np.ndarray,
    importance: np.ndarray,
    variance: float,
    min_gain: float,
    refit: Callable[[csr_array, Fit], Fit],
) -> np.ndarray:
    """Add the column of the greatest approximate gain and refit, until no gain reaches `min_gain`.

    It starts from the bias alone. `refit` takes the chosen columns and a starting point.
    """
    candidates = csc_array(indicators)
    chosen: list[int] = []
    weights, bias = np.zeros(0), float(logit(np.average(labels, weights=importance)))
    odds = np.full(len(labels), bias)
    while len(chosen) < candidates.shape[1]:
        gains, alphas = approximate_gains(candidates, odds, labels, importance, variance)
        gains[chosen] = -np.inf
        best = int(gains.argmax())
        if gains[best] < min_gain:
            break
        chosen.append(best)
        active = csr_array(candidates[:, chosen])
        weights, bias = refit(active, (np.append(weights, alphas[best]), bias))
        odds = active @ weights + bias
    return np.array(chosen, dtype=np.int64)
