"""How a sentence's embedding relates to those of the rest of the article."""

import numpy as np

from summarizer.article import Article
from summarizer.features.content import standardised
from summarizer.features.values import Measure, Vector

_SCALE = 2  # under one prior with the other features; chosen by cross-validation


def _vectors(article: Article) -> np.ndarray:
    if article.embeddings is None:
        raise ValueError("This feature needs the article's embeddings.")
    return article.embeddings.astype(np.float32)


def gist(article: Article) -> Measure:
    """The mean cosine with the sentences of the other paragraphs."""
    vectors, part = _vectors(article), article.parts
    inside = np.add.reduceat(vectors, np.flatnonzero(np.diff(part, prepend=-1)))
    outside = (inside.sum(0) - inside) / (len(article) - np.bincount(part))[:, None].clip(1)
    return standardised(np.einsum("sd,sd->s", vectors, outside[part]))


def restated(article: Article) -> Measure:
    """The greatest cosine with a sentence of another paragraph."""
    vectors, part = _vectors(article), article.parts
    nearest = [
        np.where(part[first : first + 256, None] == part, 0, vectors[first : first + 256] @ vectors.T).max(1)
        for first in range(0, len(article), 256)
    ]
    return standardised(np.concatenate(nearest))


def meaning(article: Article) -> Vector:
    """The embedding less the article's mean, so that the weights learn a kind of sentence and no topic."""
    vectors = _vectors(article)
    return Vector(_SCALE * (vectors - vectors.mean(0)))
