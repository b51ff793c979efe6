"""How a sentence's terms relate to the rest of the article. No feature compares pairs of sentences."""

import numpy as np

from summarizer.article import Article
from summarizer.features.values import Category, Measure

_DEVIATIONS = (-2, -1, 0, 1, 2, 3)
_DAMPING = 5  # words added to a sentence's length, so that a tiny one cannot have the best average


def standardised(numbers: np.ndarray) -> Measure:
    """In standard deviations from the article's mean."""
    return Measure((numbers - numbers.mean()) / (numbers.std() + 1e-9), _DEVIATIONS)


def _total(article: Article, pairs: np.ndarray) -> np.ndarray:
    """Sum values for the [pairs] of `article.terms` into [sentences]."""
    return np.bincount(article.terms.sentence, pairs, len(article))


def _likeness(article: Article, group: np.ndarray) -> Measure:
    """The tf-idf cosine with the sum of the sentences that `group` marks, less the sentence's own part."""
    terms, weight = article.terms, article.tf_idf
    own = weight * group[terms.sentence]
    centroid = np.bincount(terms.term, own, len(article.stems))
    return standardised(_total(article, weight * (centroid[terms.term] - own)))


def centrality(article: Article) -> Measure:
    return _likeness(article, np.ones(len(article)))


def front_loaded(article: Article) -> Category:
    """Whether the article's first three sentences are clearly more central than its others."""
    return Category(("no", "yes"), np.full(len(article), centrality(article).numbers[:3].mean() > 0.3))


def lead(article: Article) -> Measure:
    """Likeness to the first three sentences."""
    return _likeness(article, np.arange(len(article)) < 3)


def conclusion(article: Article) -> Measure:
    """Likeness to the last paragraph."""
    return _likeness(article, article.paragraph == article.paragraph[-1])


def elsewhere(article: Article) -> Measure:
    """Mean likeness to the sentences of the other paragraphs, or in an only one, to its other sentences."""
    terms, weight, part = article.terms, article.tf_idf, article.parts
    cell = np.unique(part[terms.sentence] * len(article.stems) + terms.term, return_inverse=True)[1]
    outside = np.bincount(terms.term, weight)[terms.term] - np.bincount(cell, weight)[cell]
    return standardised(_total(article, weight * outside) / (len(article) - np.bincount(part)[part] + 1))


def topic(article: Article) -> Measure:
    """How many sentences repeat this one's terms, as a mean logarithm."""
    repeated = np.log(article.spread[article.terms.term])
    return standardised(_total(article, repeated) / (article.lengths + _DAMPING))


def reach(article: Article) -> Measure:
    """How many paragraphs repeat this sentence's terms, as a mean logarithm."""
    terms, width = article.terms, len(article.stems)
    pairs = np.sort(article.paragraph[terms.sentence] * width + terms.term)
    paragraphs = np.bincount(pairs[np.diff(pairs, prepend=-1) > 0] % width)
    return standardised(_total(article, np.log(paragraphs[terms.term])) / (article.lengths + _DAMPING))


def introduces(article: Article) -> Measure:
    """How much later sentences repeat the terms that this one is the first to use."""
    terms = article.terms
    is_first = np.zeros(len(terms.term), dtype=bool)
    is_first[np.unique(terms.term, return_index=True)[1]] = True
    return standardised(np.sqrt(_total(article, is_first * np.log(article.spread[terms.term]))))


def cast(article: Article) -> Measure:
    """How often the article uses the names in this sentence."""
    mentions = np.bincount(article.stem[article.is_name], minlength=len(article.stems))
    return standardised(_total(article, np.log1p(mentions[article.terms.term])))


def title_share(article: Article) -> Measure:
    """The share of the title's terms that the sentence has."""
    found = _total(article, article.in_title[article.terms.term])
    return Measure(found / max(len(article.title_terms), 1), (0, 0.25, 0.5, 1))
