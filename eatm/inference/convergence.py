"""Whether chains agree: split R-hat, effective sample size, and their sentences' aspects."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from eatm.inference.chains import Reading

FEWEST_DRAWS = 4


def arviz_groups(
    traces: Sequence[Sequence[Reading]], burn_in: int
) -> dict[str, dict[str, list[list[float]]]]:
    """The samples as `arviz.from_dict` takes them: each quantity as [chains][draws]."""
    samples = [[reading for reading in trace if reading.sweep > burn_in] for trace in traces]
    return {
        "posterior": {
            name: [[getattr(one, name) for one in own] for own in samples] for name in Reading._fields[1:]
        }
    }


def _halves(draws: np.ndarray) -> np.ndarray:
    """[chains, n] -> [2 chains, n // 2], so that a chain that drifts disagrees with itself."""
    half = draws.shape[1] // 2
    return np.concatenate([draws[:, :half], draws[:, -half:]])


def _variances(halves: np.ndarray) -> tuple[float, float]:
    """The variance within chains, and the estimate of the posterior's."""
    length, within = halves.shape[1], halves.var(1, ddof=1).mean()
    return within, within * (length - 1) / length + halves.mean(1).var(ddof=1)


def varies(draws: np.ndarray) -> bool:
    """Whether `draws` [chains, n] allow the measures below."""
    return draws.shape[1] >= FEWEST_DRAWS and bool(np.ptp(_halves(draws), axis=1).any())


def split_r_hat(draws: np.ndarray) -> float:
    within, overall = _variances(_halves(draws))
    return float(np.sqrt(overall / within))


def effective_sample_size(draws: np.ndarray) -> float:
    """Autocorrelations are summed in pairs while these stay positive and fall (Geyer, 1992)."""
    halves = _halves(draws)
    (within, overall), length = _variances(halves), halves.shape[1]
    spectrum = np.fft.rfft(halves - halves.mean(1, keepdims=True), 2 * length)
    covariances = np.fft.irfft(np.abs(spectrum) ** 2)[:, :length].mean(0) / length
    correlations = np.concatenate([[1], 1 - (within - covariances[1:]) / overall])
    pairs = correlations[: length // 2 * 2].reshape(-1, 2).sum(1)
    time = 2 * np.minimum.accumulate(pairs).clip(min=0).sum() - 1
    return float(halves.size / max(time, 1 / np.log10(halves.size)))


def agreement(assignments: Sequence[np.ndarray], aspect_count: int) -> float:
    """The share of sentences that two chains put in one aspect under the best renumbering, over all pairs."""
    from scipy.optimize import linear_sum_assignment  # slow to import

    shares = []
    for first, second in combinations(assignments, 2):
        table = np.bincount(first * aspect_count + second, minlength=aspect_count**2).reshape(
            aspect_count, -1
        )
        shares.append(table[linear_sum_assignment(table, maximize=True)].sum() / len(first))
    return float(np.mean(shares))
