"""A trained model: a weight for each indicator. Scoring needs NumPy only."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from summarizer.article import Article
from summarizer.features import ArticleFeatures


@dataclass(frozen=True)
class Reason:
    """What a feature's value adds to a sentence's log odds of being in the summary."""

    feature: str
    value: str
    weight: float


@dataclass(frozen=True)
class SentenceModel:
    """`weights[feature][indicator]`. An indicator without a weight counts for nothing."""

    weights: Mapping[str, Mapping[str, float]]
    bias: float

    def score(self, article: Article) -> "Scores":
        """The article needs at least one sentence."""
        features = ArticleFeatures(article)
        parts = np.zeros((len(self.weights), len(article)))
        for part, (feature, weights) in zip(parts, self.weights.items(), strict=True):
            found = features.indicators(feature)
            known = np.array([weights.get(name, 0.0) for name in found.names])
            part[:] = np.bincount(found.sentence, known[found.column] * found.value, len(article))
        return Scores(self, features, parts, self.bias + parts.sum(0))


@dataclass(frozen=True)
class Scores:
    """Log `odds` [sentences], and the `parts` [features, sentences] that add up to them with the bias."""

    model: SentenceModel
    features: ArticleFeatures
    parts: np.ndarray
    odds: np.ndarray

    def explain(self, sentence: int) -> tuple[Reason, ...]:
        """The strongest reason first, and the bias last. Conjunctions that add nothing are left out."""
        reasons = [
            Reason(feature, self.features.describe(feature, sentence), float(weight))
            for feature, weight in zip(self.model.weights, self.parts[:, sentence], strict=True)
            if weight or "&" not in feature
        ]
        return (*sorted(reasons, key=lambda reason: -abs(reason.weight)), Reason("bias", "", self.model.bias))
