"""Chains number their aspects as chance has it. This pairs them up, and measures how far they then agree."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from eatm.model.parameters import Parameters


def overlaps(first: np.ndarray, second: np.ndarray, count: int) -> np.ndarray:
    """[A, A] the sentences that each two aspects share, from two z [sentences]."""
    return np.bincount(first.astype(np.int64) * count + second, minlength=count**2).reshape(count, -1)


def matched(affinities: np.ndarray) -> np.ndarray:
    """[A] each row's column, for the greatest sum of `affinities` [A, A]."""
    from scipy.optimize import linear_sum_assignment  # slow to import

    return linear_sum_assignment(affinities, maximize=True)[1]


def order_like(parameters: Parameters, reference: Parameters) -> np.ndarray:
    """[A] the order of its aspects in which their words are most like the reference's."""
    ours, theirs = (one.words[:, :-1].double().sqrt() for one in (reference, parameters))
    return matched((ours.T @ theirs).cpu().numpy())


def agreement(assignments: Sequence[np.ndarray], aspect_count: int) -> float:
    """The share of sentences that two chains put in one aspect under the best renumbering, over all pairs."""
    shares = []
    for first, second in combinations(assignments, 2):
        table = overlaps(first, second, aspect_count)
        shares.append(table[np.arange(aspect_count), matched(table)].sum() / len(first))
    return float(np.mean(shares))


def stability(final: np.ndarray, assignments: Sequence[np.ndarray], aspect_count: int) -> tuple[float, ...]:
    """For each aspect of the `final` z, the mean Dice overlap with its match in each of the others."""
    scores = []
    for other in assignments:
        table = overlaps(final, other, aspect_count)
        partners = matched(table)
        sizes = table.sum(1) + table.sum(0)[partners]
        scores.append(2 * table[np.arange(aspect_count), partners] / sizes.clip(min=1))
    return tuple(np.mean(scores, 0).round(3).tolist())
