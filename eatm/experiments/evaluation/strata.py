"""Drawing a sample of a pool, and weighting a judge's marks on it back to the whole.

A stratum is the patterns that exactly the same methods found, so each method's patterns are whole strata.
"""

import math
from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from eatm.errors import EatmError
from eatm.experiments.evaluation.scores import Estimate

_LEAST_ROWS = 2
_DRAWS = 4000


class Stratum(NamedTuple):
    """`size` counts its patterns in the whole pool, and the other two count rows of the sheet."""

    methods: Sequence[str]
    size: int
    judged: int = 0
    meaningful: int = 0


def allocation(strata: Sequence[Stratum], rows: int) -> list[int]:
    """How many of `rows` each stratum gets, so that a method with few patterns is measured as well as any.

    Each row goes where it most lowers the summed variances of the methods' precisions and the pool's.
    """
    sizes = np.array([one.size for one in strata])
    counts = np.minimum(sizes, _LEAST_ROWS)
    if rows < counts.sum():
        raise EatmError(
            f"sample={rows} is too few for the {len(strata)} combinations of methods in this pool. "
            f"Give at least {counts.sum()}; a few hundred give useful intervals."
        )
    methods = sorted({name for one in strata for name in one.methods})
    parts = np.array([sizes, *(sizes * _found_by(name, strata) for name in methods)])
    stakes = ((parts / parts.sum(1, keepdims=True)) ** 2).sum(0)
    for _ in range(min(rows, sizes.sum()) - counts.sum()):
        counts[np.argmax(stakes / (counts * (counts + 1)) * (counts < sizes))] += 1
    return counts.tolist()


def _found_by(method: str, strata: Sequence[Stratum]) -> np.ndarray:
    return np.array([method in one.methods for one in strata])


def weighted_scores(method: str, strata: Sequence[Stratum]) -> dict[str, Estimate]:
    """Precision, recall and F1 in the whole pool, as far as they are defined.

    The intervals come from drawing the marks that the judge did not give, from each stratum's
    beta-binomial posterior. Unlike a bootstrap's, they keep a width where all marks agree.
    """
    sizes, judged, hits = np.array([one[1:] for one in strata]).T
    own, seen = _found_by(method, strata), judged > 0
    if own.any() and not seen[own].any():
        return {}
    rates = hits / np.maximum(judged, 1)
    rates[~seen] = np.average(rates[seen], weights=sizes[seen])
    # Jeffreys' half a count for each stratum would add up, and pull a rare mark's rate to the middle.
    prior = 0.5 / math.sqrt(len(strata)) + 0.5 * ~seen
    random = np.random.default_rng(0)
    chances = random.beta(hits + prior, judged - hits + prior, (_DRAWS, len(strata)))
    totals = np.vstack(
        [rates * sizes, hits + random.binomial(sizes - judged, chances)]
    )  # [1 + draws, strata]
    found, true, listed = totals @ own, totals.sum(1), np.full(len(totals), sizes @ own)
    ratios = {"precision": (found, listed), "recall": (found, true), "f1": (2 * found, listed + true)}
    scores = {}
    for name, (part, whole) in ratios.items():
        if whole[0]:
            value, *draws = (part[whole > 0] / whole[whole > 0]).tolist()
            low, high = np.percentile(draws, [2.5, 97.5]).tolist()
            scores[name] = Estimate(value, min(low, value), max(high, value), decimals=3)
    return scores


def weighted_purity(rows: Sequence[tuple[Hashable, Hashable, float]]) -> Estimate:
    """`rows` have a group, an aspect, and the number of patterns that each stands for.

    A sample's own purity is too high, since each row votes for its aspect's commonest group. Without that
    vote it is too low. The estimate lies midway, and its Clopper-Pearson interval is widened to hold both.
    """
    from scipy.special import betaincinv

    votes: dict[Hashable, dict[Hashable, float]] = defaultdict(lambda: defaultdict(float))
    for group, aspect, weight in rows:
        votes[aspect][group] += weight

    def wins(group: Hashable, aspect: Hashable, withheld: float) -> float:
        tally = {**votes[aspect], group: votes[aspect][group] - withheld}
        most = max(tally.values())
        leaders = [name for name, count in tally.items() if math.isclose(count, most, abs_tol=1e-9)]
        return (group in leaders) / len(leaders) if most > 1e-9 else 0.0

    total = sum(weight for *_, weight in rows)
    upper = sum(max(tally.values()) for tally in votes.values()) / total
    lower = sum(wins(*row[:2], 0) + (row[2] - 1) * wins(*row) for row in rows) / total
    middle = (lower + upper) / 2
    if not (looseness := sum(weight * (weight - 1) for *_, weight in rows) / total**2):
        return Estimate(upper, upper, upper, decimals=3)
    hits, misses = middle / looseness, (1 - middle) / looseness  # of the sample's effective size
    low = float(betaincinv(hits, misses + 1, 0.025)) if hits > 0 else 0.0
    high = float(betaincinv(hits + 1, misses, 0.975)) if misses > 0 else 1.0
    return Estimate(middle, min(lower, low), max(upper, high), decimals=3)
