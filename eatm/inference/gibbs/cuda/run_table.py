"""The table through which a kernel finds its run in the flat tensors: a row of int64 for each run."""

from typing import NamedTuple

import triton
import triton.language as tl


class RunRow(NamedTuple):
    key: int  # the seed, and above it the chain
    tokens: int
    sentences: int
    documents: int
    pairs: int
    words: int
    # Where the run's own state starts.
    first_token: int
    first_sentence: int
    first_pair: int
    first_word: int
    first_block: int
    # Where its corpus, which other runs may share, starts.
    corpus_token: int
    corpus_sentence: int
    corpus_document: int


_WIDTH = tl.constexpr(len(RunRow._fields))
(
    KEY,
    TOKENS,
    SENTENCES,
    DOCUMENTS,
    PAIRS,
    WORDS,
    FIRST_TOKEN,
    FIRST_SENTENCE,
    FIRST_PAIR,
    FIRST_WORD,
    FIRST_BLOCK,
    CORPUS_TOKEN,
    CORPUS_SENTENCE,
    CORPUS_DOCUMENT,
) = map(tl.constexpr, range(len(RunRow._fields)))


@triton.jit
def of_run(runs: tl.tensor, field: tl.constexpr) -> tl.tensor:
    return tl.load(runs + tl.program_id(1) * _WIDTH + field)


@triton.jit
def tile(size: tl.constexpr) -> tl.tensor:
    """[size] this program's indices within its run."""
    return tl.program_id(0) * size + tl.arange(0, size)
