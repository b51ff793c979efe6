"""The paper's baseline: naive Bayes, which is linear in the same indicators as the MaxEnt model."""

import numpy as np
from scipy.sparse import csr_array


def fit_bayes(
    indicators: csr_array, feature_of_column: np.ndarray, labels: np.ndarray, importance: np.ndarray
) -> tuple[np.ndarray, float]:
    """Each column's log p(value | Y) − log p(value | N), add-one smoothed, and the prior log odds."""
    classes = np.stack([importance * labels, importance * (1 - labels)])
    likelihoods = [
        counts / np.bincount(feature_of_column, counts)[feature_of_column]
        for counts in classes @ indicators + 1
    ]
    return np.log(likelihoods[0] / likelihoods[1]), float(np.log(classes[0].sum() / classes[1].sum()))
