"""Step 3 of the blocked sweep: y given z and the parameters."""

import numpy as np
from numpy import float32, int32, uint16, uint64

from eatm.inference import streams
from eatm.inference.gibbs.cpu import atomics
from eatm.inference.gibbs.cpu.arrays import Draws, Key, State, Text
from eatm.inference.gibbs.cpu.compiler import inlined, subroutine
from eatm.inference.gibbs.cpu.division import Chunk
from eatm.inference.gibbs.cpu.marks import marked
from eatm.inference.gibbs.cpu.uniforms import uniforms
from eatm.model.counts import ASPECT, BACKGROUND, DOCUMENT


@inlined
def _weigh_aspect_role(text: Text, state: State, draws: Draws, chunk: Chunk) -> tuple[np.ndarray, np.ndarray]:
    """[tokens] the aspect of each token's sentence, and [tokens] its π_A φᵃ.

    The aspects are a running sum of steps, since the end of a loop over a sentence cannot be predicted.
    """
    words = text.words[chunk.first_token : chunk.last_token]
    offsets, aspects = text.sentence_offsets, state.aspects
    weights, scales, columns = draws.word_weights, draws.word_scales, uint64(state.word_counts.shape[1])
    steps, aspect = np.empty(len(words) + 1, uint16), uint16(0)
    steps[:] = 0
    for sentence in range(uint64(chunk.first_sentence), uint64(chunk.last_sentence)):
        steps[uint64(offsets[sentence] - chunk.first_token)] += aspects[sentence] - aspect
        aspect = uint16(aspects[sentence])
    specific, aspect = np.empty(len(words), float32), uint16(0)
    for token in range(len(words)):
        steps[token] = aspect = uint16(aspect + steps[token])
        specific[token] = scales[aspect] * weights[words[token] * columns + aspect]
    return steps[:-1], specific


@subroutine
def draw_sources(
    text: Text,
    state: State,
    draws: Draws,
    key: Key,
    chunk: Chunk,
    background: np.ndarray,
    general: np.ndarray,
) -> np.ndarray:
    """[tokens] the new sources, given `weigh_general_roles`."""
    aspects, specific = _weigh_aspect_role(text, state, draws, chunk)
    numbers = uniforms((*key, streams.ROLES), chunk.first_token, chunk.last_token)
    sources, aspect_count = np.empty(len(aspects), uint16), draws.aspects.shape[1]
    for token in range(len(sources)):
        aspect, threshold = aspects[token], numbers[token] * (general[token] + specific[token])
        general_source = uint16(aspect_count + (threshold >= background[token]))
        sources[token] = aspect if threshold >= general[token] else general_source
    return sources


@subroutine
def _add_to_cells(counts: np.ndarray, cells: np.ndarray, amount: int, alone: bool) -> None:
    if alone:
        for cell in cells:
            counts[cell] += amount
        return
    # An atomic addition waits for memory with nothing else in flight.
    for cell in cells:
        atomics.prefetch(counts, cell)
    for cell in cells:
        atomics.add(counts, cell, amount)


@subroutine
def move_tokens(text: Text, state: State, chunk: Chunk, new_sources: np.ndarray, alone: bool) -> None:
    """Set the sources, and correct the counts for the few tokens whose source changes."""
    tokens = slice(chunk.first_token, chunk.last_token)
    words, pairs, sources = text.words[tokens], text.pairs[tokens], state.sources[tokens]
    columns = uint64(state.word_counts.shape[1])
    background, document = uint16(columns - uint64(1)), uint16(columns)
    changes = np.empty(len(sources), np.bool_)
    for token in range(len(sources)):
        changes[token] = sources[token] != new_sources[token]
    moving = marked(changes)

    # The cells of the word table that tokens leave and join. A document's words have none.
    left, joined = np.empty(len(moving), uint64), np.empty(len(moving), uint64)
    leaving = joining = background_gain = 0
    for token in moving:
        old, new, row = sources[token], new_sources[token], words[token] * columns
        sources[token] = new
        # Arithmetic in place of branches, which the processor could not predict.
        left[leaving], joined[joining] = row + old, row + new
        leaving, joining = leaving + (old != document), joining + (new != document)
        state.pair_counts[pairs[token]] += int32(new == document) - int32(old == document)
        background_gain += int(new == background) - int(old == background)
    _add_to_cells(state.word_counts.reshape(-1), left[:leaving], int32(-1), alone)
    _add_to_cells(state.word_counts.reshape(-1), joined[:joining], int32(1), alone)
    document_gain = leaving - joining
    atomics.add(state.role_counts, BACKGROUND, background_gain)
    atomics.add(state.role_counts, DOCUMENT, document_gain)
    atomics.add(state.role_counts, ASPECT, -background_gain - document_gain)
