"""Held-out documents and bootstrap intervals."""

from collections.abc import Callable, Sequence

import numpy as np

from eatm.errors import EatmError
from eatm.experiments.evaluation.scores import Estimate
from eatm.io.document import Document
from eatm.settings import Protocol


def held_out(documents: Sequence[Document], protocol: Protocol) -> list[np.ndarray]:
    """For each round, [documents] whether each is tested. The others train."""
    if protocol.test_split is None:
        fold = np.random.default_rng(protocol.seed).permutation(len(documents)) % protocol.folds
        return [fold == index for index in np.unique(fold)]
    splits = [str(document.fields.get("split")) for document in documents]
    tested = np.array(splits) == protocol.test_split
    if tested.all() or not tested.any():
        raise EatmError(
            f"test_split={protocol.test_split} leaves nothing to {'train' if tested.any() else 'test'} on: "
            f"`split` has the values {', '.join(sorted(set(splits)))}. Leave test_split out to use folds."
        )
    return [tested]


def bootstrap(
    rows: np.ndarray, statistic: Callable[[np.ndarray], np.ndarray], protocol: Protocol
) -> list[Estimate]:
    """Percentile intervals over documents.

    `rows` is [documents, columns], and `statistic` maps column means [samples, columns] to figures
    [samples, figures]. One seed draws the same documents for every method.
    """
    random = np.random.default_rng(protocol.seed)
    means = [rows[random.integers(len(rows), size=len(rows))].mean(0) for _ in range(protocol.resamples)]
    lows, highs = np.percentile(statistic(np.array(means)), [2.5, 97.5], axis=0).tolist()
    values = statistic(rows.mean(0, keepdims=True))[0].tolist()
    return [Estimate(*figures) for figures in zip(values, lows, highs, strict=True)]
