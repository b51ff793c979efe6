"""The paper's five features."""

import re

import numpy as np

from summarizer.article import Article
from summarizer.features.values import Category

BINS = 20
KEYWORD_SHARE = 0.1

_QUESTION_OR_EXCLAMATION = re.compile(r"[?!][\W_]{0,8}$")
_F, _T = ([f"{letter}{rank}" for rank in range(1, BINS + 1)] for letter in "FT")
_L = [f"Lp{paragraph}Ls{sentence}" for paragraph in range(3) for sentence in range(3)]


def rank_bins(scores: np.ndarray) -> np.ndarray:
    """Bins of 5% from 0, the best. Ties share the better bin, and a score of 0 falls in the last."""
    better = np.searchsorted(np.sort(-scores), -scores)
    return np.where(scores > 0, better * BINS // max(len(scores), 1), BINS - 1)


def keywords(article: Article) -> np.ndarray:
    """[stems] the most frequent tenth of the terms, with ties, but none that occurs only once."""
    frequency = np.bincount(article.stem[article.is_content], minlength=len(article.stems))
    ranked = np.sort(frequency[frequency > 0])[::-1]
    least = ranked[int(np.ceil(KEYWORD_SHARE * len(ranked))) - 1] if len(ranked) else 0
    return frequency >= max(least, 2)


def words_score(article: Article) -> np.ndarray:
    """Formula 4: keywords in the sentence, squared, over its words."""
    found = article.count(keywords(article)[article.stem] & article.is_content)
    return found**2 / np.maximum(article.lengths, 1)


def title_score(article: Article) -> np.ndarray:
    """Formula 5: title words in the sentence over its words."""
    return article.share(article.in_title[article.stem] & article.is_content)


def frequency(article: Article) -> Category:
    return Category(_F, rank_bins(words_score(article)))


def title(article: Article) -> Category:
    return Category(_T, rank_bins(title_score(article)))


def location(article: Article) -> Category:
    """First, middle or last, of the paragraph and of the sentence in it. An only one is first."""
    before, after = article.place_in_paragraph
    paragraph = np.select([article.paragraph == 0, article.paragraph == article.paragraph[-1]], [0, 2], 1)
    return Category(_L, 3 * paragraph + np.select([before == 0, after == 0], [0, 2], 1))


def syntax(article: Article) -> Category:
    """S0 is declarative. S1 ends with a question or exclamation mark."""
    marked = [bool(_QUESTION_OR_EXCLAMATION.search(sentence[-9:])) for sentence in article.sentences]
    return Category(("S0", "S1"), np.array(marked, dtype=np.int64))


def indicative(article: Article) -> Category:
    return Category(("I0", "I1", "I2"), article.cue_classes)
