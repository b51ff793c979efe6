"""One run's tensors as the NumPy views that Numba takes."""

from typing import Any, NamedTuple

import numpy as np
from torch import Tensor

from eatm.inference.batch import Batch
from eatm.inference.gibbs.cpu.compiler import intrinsic
from eatm.model.corpus import Corpus

Key = tuple[int, int, int]  # seed, chain, sweep


def _unsigned(indices: Tensor) -> np.ndarray:
    """Numba checks signed indices for wrapping around, which costs a quarter of a tight loop."""
    return indices.numpy().view(f"u{indices.element_size()}")


@intrinsic
def borrowed(_typing: Any, arrays: Any) -> Any:
    """A tuple of arrays without their reference counts, which cost an atomic step each in every call.

    The caller of the kernel must keep the arrays alive.
    """

    def generate(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        result = values[0]
        for index, kind in enumerate(arrays):
            array = context.make_array(kind)(context, builder, builder.extract_value(result, index))
            array.meminfo = array.meminfo.type(None)
            result = builder.insert_value(result, array._getvalue(), index)
        return result

    return arrays(arrays), generate


class Text(NamedTuple):
    """As in `Corpus`."""

    words: np.ndarray
    pairs: np.ndarray
    sentence_offsets: np.ndarray
    document_offsets: np.ndarray
    pair_offsets: np.ndarray

    @classmethod
    def of(cls, corpus: Corpus) -> "Text":
        offsets = corpus.sentence_offsets, corpus.document_offsets, corpus.pair_offsets
        return cls(_unsigned(corpus.words), _unsigned(corpus.pairs), *(part.numpy() for part in offsets))


class State(NamedTuple):
    """As in `Assignment` and `Counts`, and the run's part of `Batch.feature_logs`."""

    aspects: np.ndarray
    sources: np.ndarray
    aspect_counts: np.ndarray
    role_counts: np.ndarray
    word_counts: np.ndarray
    pair_counts: np.ndarray
    feature_logs: np.ndarray

    @classmethod
    def of(cls, batch: Batch, index: int) -> "State":
        assignment, counts = batch.assignment(index), batch.counts(index)
        return cls(
            _unsigned(assignment.aspects),
            _unsigned(assignment.sources),
            *(tensor.numpy() for tensor in (*vars(counts).values(), batch.features_say(index))),
        )


class Draws(NamedTuple):
    """One sweep's parameters. The word table stays unnormalised, which spares a pass over it.

    Attributes:
        aspects: [1 or A + 1, A] θ or the transitions.
        roles: [3] π.
        word_weights: [V × (A + 1) + LANES] gammas, row by row.
        word_scales: [A + 1 + LANES] what turns a column's gammas into π_A φᵃ or π_B φᴮ.
        block_totals: [blocks of words, A + 1 + LANES] the columns' sums.
        pair_weights: [pairs] π_D ψᵈ.
    """

    aspects: np.ndarray
    roles: np.ndarray
    word_weights: np.ndarray
    word_scales: np.ndarray
    block_totals: np.ndarray
    pair_weights: np.ndarray
