"""How good aspects are: by the coherence of their words, and against gold labels."""

from collections.abc import Hashable, Sequence
from itertools import combinations

import numpy as np

from eatm.text.encoded import EncodedCorpus


def npmi(corpus: EncodedCorpus, word_lists: Sequence[Sequence[str]]) -> float | None:
    """The mean normalised pointwise mutual information of each list's pairs of words, over sentences.

    It is −1 for words that never meet and 1 for words that always do. None if no list has a pair.
    """
    numbers = {word: number for number, word in enumerate(corpus.vocabulary)}
    sentences = np.repeat(np.arange(corpus.sentence_count), np.diff(corpus.sentence_offsets))

    def score(first: np.ndarray, second: np.ndarray) -> float:
        together = len(np.intersect1d(first, second, assume_unique=True)) / corpus.sentence_count
        if together in (0, 1):
            return 2 * together - 1
        return np.log(len(first) * len(second) / corpus.sentence_count**2) / np.log(together) - 1

    means = []
    for words in word_lists:
        places = [np.unique(sentences[corpus.words == numbers[word]]) for word in words]
        if len(places) > 1:
            means.append(np.mean([score(*pair) for pair in combinations(places, 2)]))
    return float(np.mean(means)) if means else None


def _joint(gold: Sequence[Hashable], found: Sequence[Hashable]) -> np.ndarray:
    """[gold labels, clusters] the share of items in each cell."""
    rows, columns = (
        {label: number for number, label in enumerate(dict.fromkeys(side))} for side in (gold, found)
    )
    table = np.zeros((len(rows), len(columns)))
    np.add.at(table, ([rows[label] for label in gold], [columns[label] for label in found]), 1)
    return table / len(gold)


def purity(gold: Sequence[Hashable], found: Sequence[Hashable]) -> float:
    return float(_joint(gold, found).max(0).sum())


def nmi(gold: Sequence[Hashable], found: Sequence[Hashable]) -> float:
    """Mutual information over the arithmetic mean of the two entropies."""

    def entropy(shares: np.ndarray) -> float:
        return float(-(shares[shares > 0] * np.log(shares[shares > 0])).sum())

    joint = _joint(gold, found)
    if joint.size == 1:
        return 1.0
    return max(0.0, 2 - 2 * entropy(joint) / (entropy(joint.sum(0)) + entropy(joint.sum(1))))
