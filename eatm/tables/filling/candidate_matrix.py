"""The candidates of many documents as arrays, and comparisons among them."""

from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from scipy.sparse import csr_array

from eatm.patterns.matching import Matcher
from eatm.patterns.template import Template
from eatm.tables.filling.candidates import candidates_of
from eatm.tables.filling.locating import identity
from eatm.text.collector import collector_paused
from eatm.text.markup import value_at
from eatm.text.parse import ParsedDocument


@dataclass(frozen=True)
class Candidates:
    """C candidates of D documents, in their order.

    Attributes:
        offsets: [D + 1] where each document's begin.
        spans, sentences: [C, 2] the start and end of each, and of its sentence.
        identities: [C] equal for the spellings of one value.
        indicators: [C, vocabulary] ones and zeros.
    """

    offsets: np.ndarray
    spans: np.ndarray
    sentences: np.ndarray
    identities: list[str]
    indicators: csr_array

    def of_document(self, document: int) -> slice:
        return slice(self.offsets[document], self.offsets[document + 1])

    @cached_property
    def documents(self) -> np.ndarray:
        """[C]"""
        return np.repeat(np.arange(len(self.offsets) - 1), np.diff(self.offsets))

    @cached_property
    def mentions(self) -> np.ndarray:
        """[C] a number that one value's candidates share within a document."""
        numbers: dict[tuple[int, str], int] = {}
        keys = zip(self.documents.tolist(), self.identities, strict=True)
        return np.array([numbers.setdefault(key, len(numbers)) for key in keys], int)

    def best_in_document(self, scores: np.ndarray) -> np.ndarray:
        """[C, columns], as are the `scores` here and below."""
        return _group_maxima(scores, self.documents)

    def best_mention(self, scores: np.ndarray) -> np.ndarray:
        return _group_maxima(scores, self.mentions)

    def best_overlapping(self, scores: np.ndarray) -> np.ndarray:
        overlaps = self._overlaps
        return np.maximum.reduceat(scores[overlaps.indices], overlaps.indptr[:-1]) if len(scores) else scores

    @cached_property
    def _overlaps(self) -> csr_array:
        """[C, C]. A candidate overlaps the following ones that start before its end."""
        starts, ends = (self.spans + (self.documents[:, None] << 32)).T
        counts = np.searchsorted(starts, ends) - np.arange(len(starts))
        earlier = np.repeat(np.arange(len(starts)), counts)
        later = earlier + np.arange(len(earlier)) - np.repeat(np.cumsum(counts) - counts, counts)
        pairs = csr_array((np.ones(len(earlier), bool), (earlier, later)), shape=(len(starts),) * 2)
        return csr_array(pairs + pairs.T)


def _group_maxima(scores: np.ndarray, groups: np.ndarray) -> np.ndarray:
    order = np.argsort(groups, kind="stable")
    _, firsts, inverse = np.unique(groups[order], return_index=True, return_inverse=True)
    maxima = np.empty_like(scores)
    if len(scores):
        maxima[order] = np.maximum.reduceat(scores[order], firsts)[inverse]
    return maxima


_matcher_of = lru_cache(maxsize=1)(Matcher)  # a worker gets the same template again and again


@collector_paused()
def gather_candidates(
    documents: Iterable[tuple[ParsedDocument, Sequence[int]]],
    template: Template,
    vocabulary: dict[str, int],
    barren: Container[str] = (),
    grow: bool = False,
) -> Candidates:
    """Each document comes with its sentences' aspects. Unless it may `grow`, the vocabulary is closed."""
    number: Callable[[str], int | None] = (
        (lambda name: vocabulary.setdefault(name, len(vocabulary))) if grow else vocabulary.get
    )
    matcher, offsets, places, identities = _matcher_of(template), [0], [], []
    columns: list[int | None] = []
    rows = [0]
    for parsed, aspects in documents:
        text = parsed.document.text
        for start, end, sentence, indicators in candidates_of(parsed, aspects, matcher, barren):
            places.append((start, end, *sentence))
            identities.append(identity(value_at(text, start, end)))
            known = set(map(number, indicators))
            known.discard(None)
            columns += known
            rows.append(len(columns))
        offsets.append(len(places))
    parts = np.ones(len(columns), np.float32), np.array(columns, np.int32), np.array(rows, np.int32)
    matrix = csr_array(parts, shape=(len(places), len(vocabulary)))
    matrix.sort_indices()
    spans = np.array(places, np.int64).reshape(-1, 4)
    return Candidates(np.array(offsets), spans[:, :2], spans[:, 2:], identities, matrix)
