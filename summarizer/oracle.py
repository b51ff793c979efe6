"""Labels from an abstract: the sentences that together come closest to it by ROUGE."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy.special import softmax

from summarizer.article import Article
from summarizer.language import words_of

_DAMPING = 6  # words added to a sentence's length, so that a tiny one cannot have the best share


def _shared_ngrams(article: Article, reference: Sequence[str], n: int) -> tuple[np.ndarray, np.ndarray]:
    """Counts of the reference's n-grams in each sentence [sentences, n-grams], and in itself [n-grams]."""
    wanted = Counter(zip(*(reference[shift:] for shift in range(n)), strict=False))
    columns = {ngram: column for column, ngram in enumerate(wanted)}
    stems = [article.stems[stem] for stem in article.stem.tolist()]
    ngrams = zip(*(stems[shift:] for shift in range(n)), strict=False)
    column = np.array([columns.get(ngram, -1) for ngram in ngrams], dtype=np.int64)
    sentence = article.sentence[: len(column)]
    found = (column >= 0) & (sentence == article.sentence[n - 1 :])
    counts = np.zeros((len(article), len(wanted)), dtype=np.int32)
    np.add.at(counts, (sentence[found], column[found]), 1)
    return counts, np.array(list(wanted.values()), dtype=np.int32)


def greedy_oracle(article: Article, abstract: str) -> list[int]:
    """Add the sentence that most raises ROUGE-1 F + ROUGE-2 F on stems, until none does.

    Returns the sentences in the order of their choice.
    """
    reference = article.language.stem(words_of(abstract.lower()))
    counts, missing = zip(*(_shared_ngrams(article, reference, n) for n in (1, 2)), strict=True)
    sizes = np.stack([article.lengths, np.maximum(article.lengths - 1, 0)])
    matched, total = np.zeros((2, 1)), np.array([[wanted.sum()] for wanted in missing])
    chosen: list[int] = []
    best = 0.0
    while len(chosen) < len(article):
        gains = np.stack([np.minimum(have, want).sum(1) for have, want in zip(counts, missing, strict=True)])
        scores = (2 * (matched + gains) / np.maximum(total + sizes, 1)).sum(0)
        scores[chosen] = 0
        sentence = int(scores.argmax())
        if scores[sentence] <= best:
            break
        chosen.append(sentence)
        best, matched, total = scores[sentence], matched + gains[:, [sentence]], total + sizes[:, [sentence]]
        for have, want in zip(counts, missing, strict=True):
            want -= np.minimum(have[sentence], want)
    return chosen


def closeness(article: Article, abstract: str) -> np.ndarray:
    """[sentences] a distribution that favours the sentences with most of their words in the abstract."""
    counts, wanted = _shared_ngrams(article, article.language.stem(words_of(abstract.lower())), 1)
    share = np.minimum(counts, wanted).sum(1) / (article.lengths + _DAMPING)
    return softmax(share / (share.std() + 1e-9))
