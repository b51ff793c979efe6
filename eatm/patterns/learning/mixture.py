"""How well two slots' values go together, as draws from one class or from two.

A class draws each block of a value's features from a multinomial with a Dirichlet prior.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
from scipy.special import gammaln

from eatm.english.morphology import stem
from eatm.english.value_grammar import ADJECTIVE, DATE, NOUN, QUANTITY
from eatm.patterns.learning.clause_trees import KIND, Filler, Node

# For each block: the prior's concentration, the most values of a slot that count as evidence, and the most
# log odds that it gives to one class. Slots in like places may hold anything, so places mainly say no.
_BLOCKS = {
    "words": (30.0, 30, 10.0),
    "type": (3.0, 5, 0.5),
    "aspect": (3.0, 4, 1.0),
    "company": (6.0, 3, 1.0),
}
_CLASS_OVER_SLOT = 4  # a class's values count for so many times as much


def sort_of(slots: Sequence[Node]) -> str:
    """The commonest kind of their values, with places apart from other names."""
    heads = (filler.words[-1] for slot in slots for filler in slot.fillers)
    sorts = Counter(
        "place" if head.token.ner.endswith(("GPE", "LOC")) else NOUN if head.kind == ADJECTIVE else head.kind
        for head in heads
    )
    return sorts.most_common(1)[0][0]


class Mixture:
    """A row of counts for each group of slots. They are of one sort, so that being places says nothing."""

    def __init__(self, groups: Sequence[Sequence[Node]]) -> None:
        # A value counts once in a document.
        distinct = [
            {(one.tree.document, one.words[-1].text): (slot, one) for slot in slots for one in slot.fillers}
            for slots in groups
        ]
        self._blocks = [
            Block(
                [Counter(f for pair in own.values() for f in _features(*pair, name)) for own in distinct],
                *block,
            )
            for name, block in _BLOCKS.items()
        ]

    def log_factors(self, row: int, others: Sequence[int]) -> list[float]:
        """[others] the log Bayes factor for one class against two."""
        return list(np.sum([block.log_factors(row, others) for block in self._blocks], 0).tolist())

    def merge(self, row: int, into: int) -> None:
        for block in self._blocks:
            block.merge(row, into)


def _features(slot: Node, filler: Filler, block: str) -> Iterator[str]:
    tree, head = filler.tree, filler.words[-1]
    if block == "type":
        yield f"{head.kind} {head.token.ner[2:]}"
    elif block == "aspect":
        yield str(tree.aspect)
    elif block == "company":
        yield from (f"{one.marker} {one.kind}" for one in tree.nodes if one is not slot and one.kind != KIND)
    elif head.kind == QUANTITY:  # a small number says nothing
        yield from [head.text.lower()] * (len(head.text) > 3 and not head.text.isalpha())
    elif head.kind != DATE:
        yield from stem(head.text).split()[-3:] if head.text.istitle() else [stem(head.text)]


class Block:
    """[rows, features] counts, under a prior whose mean is that of the rows."""

    def __init__(
        self, counts: Sequence[Counter[str]], concentration: float, most: int, ceiling: float
    ) -> None:
        numbers = {feature: at for at, feature in enumerate({one: None for own in counts for one in own})}
        self._counts = np.zeros((len(counts), len(numbers)), np.float32)
        for row, own in zip(self._counts, counts, strict=True):
            row[[numbers[feature] for feature in own]] = list(own.values())
        self._totals = self._counts.sum(1)
        self._concentration, self._most, self._ceiling = concentration, most, ceiling
        # A row weighs as the root of its size, or the commonest slot would be the prior.
        mean = (1 / np.sqrt(self._totals + 1)) @ self._counts
        self.prior = concentration * mean.astype(float) / (mean.sum() or 1)

    def log_factors(self, row: int, others: Sequence[int]) -> np.ndarray:
        """[others] Large counts are scaled down, since no two wordings have quite the same values."""
        features, rows = np.flatnonzero(self._counts[row]), np.array(others, int)
        own = self._counts[row, features] * min(1, self._most / max(self._totals[row], 1))
        scales = np.minimum(1, _CLASS_OVER_SLOT * self._most / np.maximum(self._totals[rows], 1))
        theirs = self._counts[rows[:, None], features] * scales[:, None]

        def gain(prior: np.ndarray | float, theirs: np.ndarray, own: np.ndarray) -> np.ndarray:
            return (
                gammaln(prior + theirs + own)
                - gammaln(prior + theirs)
                - gammaln(prior + own)
                + gammaln(prior)
            )

        totals = gain(self._concentration, self._totals[rows] * scales, own.sum())
        return np.minimum(self._ceiling, gain(self.prior[features], theirs, own).sum(1) - totals)

    def merge(self, row: int, into: int) -> None:
        self._counts[into] += self._counts[row]
        self._totals[into] += self._totals[row]
