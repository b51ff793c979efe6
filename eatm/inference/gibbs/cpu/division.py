"""How a sweep divides into tasks, and in which order they visit sentences. Results depend on neither."""

from typing import NamedTuple

import numpy as np
from numpy import int64

from eatm.inference.gibbs.cpu.arrays import Text
from eatm.inference.gibbs.cpu.compiler import inlined
from eatm.model.corpus import Corpus

# Words are summed block by block, so that totals do not depend on which thread took which.
WORDS_PER_BLOCK = 128
# Enough to outweigh what a task costs to set up, and few enough for its scratch to stay in the cache.
_CELLS_PER_TASK, _TOKENS_PER_TASK = 8192, 4096


def _even_bounds(cumulative_work: np.ndarray, work_per_part: int) -> np.ndarray:
    """[items + 1] -> the bounds of ranges of items, with about equal work."""
    parts = -(-cumulative_work[-1] // work_per_part)
    inner = np.searchsorted(cumulative_work, np.linspace(0, cumulative_work[-1], parts + 1)[1:-1])
    return np.unique([0, *inner, len(cumulative_work) - 1]).astype(int64)


def _starts(bounds: np.ndarray) -> np.ndarray:
    """[ranges + 1] -> [items] where each item's range starts."""
    return np.repeat(bounds[:-1], np.diff(bounds))


class Plan(NamedTuple):
    """A sweep's tasks on one corpus.

    Attributes:
        blocks: [parts of the word table + 1] bounds, in blocks of words.
        documents: [chunks + 1] bounds.
        by_length: [sentences] each chunk's sentences, numbered from its first, with the shortest first.
            In this order the processor can predict where a loop over a sentence ends.
        by_position: [sentences] likewise, with every document's first sentence, then every second one,
            and so on. In this order a sentence need not wait for its neighbour's result.
    """

    blocks: np.ndarray
    documents: np.ndarray
    by_length: np.ndarray
    by_position: np.ndarray

    @classmethod
    def of(cls, corpus: Corpus, aspect_count: int) -> "Plan":
        text, block_count = Text.of(corpus), -(-corpus.vocabulary_size // WORDS_PER_BLOCK)
        block_cells = np.arange(block_count + 1) * WORDS_PER_BLOCK * (aspect_count + 1)
        documents = _even_bounds(text.sentence_offsets[text.document_offsets], _TOKENS_PER_TASK)
        chunk_starts = _starts(text.document_offsets[documents])
        positions = np.arange(corpus.sentence_count) - _starts(text.document_offsets)
        by_length, by_position = (
            (np.lexsort((keys, chunk_starts)) - chunk_starts).astype(np.uint32)
            for keys in (np.diff(text.sentence_offsets), positions)
        )
        return cls(_even_bounds(block_cells, _CELLS_PER_TASK), documents, by_length, by_position)


class Chunk(NamedTuple):
    """The documents of one task, and their part of the plan's two orders."""

    first_document: int64
    last_document: int64
    first_sentence: int64
    last_sentence: int64
    first_token: int64
    last_token: int64
    by_length: np.ndarray
    by_position: np.ndarray


@inlined
def chunk_of(text: Text, plan: Plan, index: int) -> Chunk:
    documents = plan.documents[index], plan.documents[index + 1]
    first, last = int64(text.document_offsets[documents[0]]), int64(text.document_offsets[documents[1]])
    tokens = int64(text.sentence_offsets[first]), int64(text.sentence_offsets[last])
    return Chunk(*documents, first, last, *tokens, plan.by_length[first:last], plan.by_position[first:last])
