"""Where a sentence stands, more finely than the paper's L says."""

import numpy as np

from summarizer.article import Article
from summarizer.features.values import Category, Measure

_TENTHS = [tenth / 10 for tenth in range(11)]


def position(article: Article) -> Measure:
    """From 0 for the first sentence to 1 for the last."""
    return Measure(np.arange(len(article)) / max(len(article) - 1, 1), _TENTHS)


def third(article: Article) -> Category:
    return Category(("beginning", "middle", "end"), np.arange(len(article)) * 3 // len(article))


def tenth(article: Article) -> Category:
    return Category([str(number) for number in range(1, 11)], np.arange(len(article)) * 10 // len(article))


def start(article: Article) -> Measure:
    """Sentences before this one."""
    return Measure(np.arange(len(article)), (0, 1, 2, 3, 5, 8, 13, 21, 34))


def end(article: Article) -> Measure:
    """Sentences after this one."""
    return Measure(np.arange(len(article))[::-1], (0, 1, 2, 3, 5, 8))


def paragraph(article: Article) -> Category:
    index, last = article.paragraph, article.paragraph[-1]
    codes = np.select([index == 0, index == last, index == 1, index == last - 1], [0, 4, 1, 3], 2)
    return Category(("first", "second", "middle", "penultimate", "last"), codes)


def place(article: Article) -> Category:
    """The sentence's place in its paragraph."""
    before, after = article.place_in_paragraph
    codes = np.select([before + after == 0, before == 0, after == 0, before == 1], [0, 1, 4, 2], 3)
    return Category(("only", "first", "second", "middle", "last"), codes)


def paragraph_size(article: Article) -> Measure:
    before, after = article.place_in_paragraph
    return Measure(before + 1 + after, (1, 2, 3, 4, 6, 9))


def cued_paragraph(article: Article) -> Category:
    """Whether another sentence of the paragraph has a strengthening cue, and so makes its point."""
    cued = article.cue_classes == 0
    others = np.bincount(article.paragraph, cued)[article.paragraph] - cued
    return Category(("no", "yes"), others > 0)


def size(article: Article) -> Measure:
    """The article's sentences: the more there are, the smaller the chance of each."""
    return Measure(np.full(len(article), len(article)), (10, 20, 30, 45, 70, 120))
