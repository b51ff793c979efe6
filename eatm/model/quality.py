"""How good aspects are: by the coherence of their words, and against gold labels."""

from collections.abc import Hashable, Sequence
from itertools import chain, combinations

import numpy as np
from scipy.sparse import csr_array

from eatm.text.encoded import EncodedCorpus, numbered


class Coherence:
    """Which sentences of a corpus each word stands in."""

    def __init__(self, corpus: EncodedCorpus) -> None:
        self._numbers, self._sentences = numbered(corpus.vocabulary), corpus.sentence_count
        cells = np.ones(len(corpus.words), np.int32), corpus.words, corpus.sentence_offsets
        self._presence = csr_array(cells, (self._sentences, len(corpus.vocabulary))).T.tocsr()
        self._presence.sum_duplicates()
        self._presence.data[:] = 1

    def npmi(self, word_lists: Sequence[Sequence[str]]) -> float | None:
        """The mean normalised pointwise mutual information of each list's pairs of words, over sentences.

        It is −1 for words that never meet and 1 for words that always do. None if no list has a pair.
        """
        if not (lists := [words for words in word_lists if len(words) > 1]):
            return None
        distinct = numbered(list(dict.fromkeys(chain(*lists))))
        rows = self._presence[[self._numbers[word] for word in distinct]]
        counts = (rows @ rows.T).toarray()
        pairs = (np.array(list(combinations(map(distinct.get, words), 2))).T for words in lists)
        return float(np.mean([self._scores(counts, *own).mean() for own in pairs]))

    def _scores(self, counts: np.ndarray, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """[pairs], from the sentences that any two words share [words, words] and the pairs' two words."""
        together = counts[first, second] / self._sentences
        by_chance = counts[first, first].astype(np.int64) * counts[second, second] / self._sentences**2
        with np.errstate(divide="ignore", invalid="ignore"):
            scores = np.log(by_chance) / np.log(together) - 1
        return np.where((together == 0) | (together == 1), 2 * together - 1, scores)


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
