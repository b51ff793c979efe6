"""Step 1 of the blocked sweep: the parameters from their Dirichlet posteriors."""

import math

import numpy as np
from numpy import float32, float64, uint64

from eatm.inference import streams
from eatm.inference.gibbs.cpu import lanes
from eatm.inference.gibbs.cpu.arrays import Draws, Key, State, Text
from eatm.inference.gibbs.cpu.atomics import prefetch
from eatm.inference.gibbs.cpu.bulk_gamma import fill_gammas, precise_gammas
from eatm.inference.gibbs.cpu.compiler import inlined, pasted, subroutine
from eatm.inference.gibbs.cpu.division import WORDS_PER_BLOCK, Chunk
from eatm.inference.gibbs.cpu.gamma import SMALLEST_TOTAL, fill_dirichlet, log_gamma
from eatm.inference.gibbs.cpu.lanes import LANES
from eatm.inference.gibbs.cpu.uniforms import Stream
from eatm.model.counts import ASPECT, BACKGROUND, DOCUMENT
from eatm.model.priors import Priors


@pasted
def _fill_weights(
    weights: np.ndarray,
    counts: np.ndarray,
    priors: np.ndarray,
    stream: Stream,
    first: int,
    warming: bool,
) -> None:
    if not warming:
        fill_gammas(weights, counts, priors, stream, first)
        return
    for i in range(len(counts)):
        weights[i] = max(float32(counts[i]) - float32(1), float32(0)) + priors[i]


@pasted
def draw_word_weights(
    state: State, draws: Draws, priors: Priors, key: Key, warming: bool, first_block: int, last_block: int
) -> None:
    size, columns = state.word_counts.shape
    counts, weights, stream = state.word_counts.reshape(-1), draws.word_weights, (*key, streams.WORD_WEIGHTS)
    first, last = first_block * WORDS_PER_BLOCK * columns, min(last_block * WORDS_PER_BLOCK, size) * columns
    cell_priors = np.empty(last - first, float32)
    cell_priors[:] = priors.aspect_words
    cell_priors[columns - 1 :: columns] = priors.background_words
    _fill_weights(weights[first:last], counts[first:last], cell_priors, stream, first, warming)
    for block in range(first_block, last_block):
        first, last = block * WORDS_PER_BLOCK * columns, min((block + 1) * WORDS_PER_BLOCK, size) * columns
        for column in range(0, columns, LANES):
            totals = lanes.broadcast(0)
            for start in range(first + column, last, columns):
                totals = totals + lanes.load(weights, start)
            lanes.store(draws.block_totals[block], column, totals)


@subroutine
def draw_proportions(state: State, draws: Draws, priors: Priors, key: Key) -> None:
    """θ or the transitions, π, and with it the scales of the word weights, which must be drawn first."""
    size, columns = state.word_counts.shape
    for row in range(len(draws.aspects)):
        stream, first = (*key, streams.ASPECT_PROBABILITIES), row * (columns - 1)
        fill_dirichlet(
            draws.aspects[row], state.aspect_counts[row], priors.aspects, stream, first, 1, -math.inf
        )
    fill_dirichlet(
        draws.roles, state.role_counts, priors.roles, (*key, streams.ROLE_PROBABILITIES), 0, 1, -math.inf
    )
    for column in range(columns):
        is_aspect = column < columns - 1
        total = 0.0
        for block in range(len(draws.block_totals)):
            total += draws.block_totals[block, column]
        if total < SMALLEST_TOTAL:
            prior = priors.aspect_words if is_aspect else priors.background_words
            weights, counts = (
                draws.word_weights[column : size * columns : columns],
                state.word_counts[:, column],
            )
            fill_dirichlet(weights, counts, prior, (*key, streams.WORD_WEIGHTS), column, columns, -math.inf)
            total = 1.0
        draws.word_scales[column] = draws.roles[ASPECT if is_aspect else BACKGROUND] / total


@inlined
def _prefetch_word_weights(text: Text, draws: Draws, document: int) -> None:
    """The next step needs these rows, and they can arrive while this one is busy with arithmetic."""
    first, last = text.document_offsets[document], text.document_offsets[document + 1]
    aspects = draws.aspects.shape[1]
    for column in range(0, aspects + LANES, LANES):
        for token in range(uint64(text.sentence_offsets[first]), uint64(text.sentence_offsets[last])):
            prefetch(draws.word_weights, text.words[token] * (aspects + 1) + column)


@pasted
def draw_pair_weights(
    text: Text, state: State, draws: Draws, prior: float, key: Key, warming: bool, chunk: Chunk
) -> None:
    """π_D ψᵈ at the words that each document has. One more gamma stands for all the words that it lacks."""
    offsets, weights, counts = text.pair_offsets, draws.pair_weights, state.pair_counts
    stream, unseen_stream = (*key, streams.PAIR_WEIGHTS), (*key, streams.UNSEEN_WEIGHTS)
    first, last = np.int64(offsets[chunk.first_document]), np.int64(offsets[chunk.last_document])
    priors = np.empty(last - first, float32)
    priors[:] = prior
    _fill_weights(weights[first:last], counts[first:last], priors, stream, first, warming)
    documents = range(chunk.first_document, chunk.last_document)
    unseen_shapes = np.empty(len(documents), float64)
    for i, document in enumerate(documents):
        unseen_shapes[i] = (len(state.word_counts) - (offsets[document + 1] - offsets[document])) * prior
    unseen = unseen_shapes if warming else precise_gammas(unseen_shapes, unseen_stream, chunk.first_document)
    for i, document in enumerate(documents):
        _prefetch_word_weights(text, draws, document)
        first, last, total = np.int64(offsets[document]), np.int64(offsets[document + 1]), unseen[i]
        for pair in range(uint64(first), uint64(last)):
            total += weights[pair]
        if total < SMALLEST_TOTAL:
            log_unseen = log_gamma(np.int64(0), unseen_shapes[i], unseen_stream, document)
            fill_dirichlet(weights[first:last], counts[first:last], prior, stream, first, 1, log_unseen)
            total = 1.0
        scale = float32(draws.roles[DOCUMENT] / total)
        for pair in range(uint64(first), uint64(last)):
            weights[pair] *= scale
