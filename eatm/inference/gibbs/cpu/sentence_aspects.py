"""Step 2 of the blocked sweep: z given the parameters."""

import numpy as np
from numpy import float32, float64, int32, int64, uint64

from eatm.inference import streams
from eatm.inference.gibbs.cpu import atomics, lanes
from eatm.inference.gibbs.cpu.arrays import Draws, Key, State, Text
from eatm.inference.gibbs.cpu.compiler import inlined, subroutine
from eatm.inference.gibbs.cpu.division import Chunk
from eatm.inference.gibbs.cpu.lanes import LANES
from eatm.inference.gibbs.cpu.sentence_scores import SMALLEST_PROBABILITY
from eatm.inference.gibbs.cpu.uniforms import uniforms

# Four times the error that float32 can add to a sum with each term, as a share of the total.
_MARGIN_PER_TERM = float32(2.0**-22)


@inlined
def _padded(matrix: np.ndarray, width: int, filling: float) -> np.ndarray:
    """[rows, at most `width`] -> [rows × width]"""
    rows, columns = matrix.shape
    padded = np.empty(rows * width, float32)
    for row in range(rows):
        for column in range(width):
            padded[row * width + column] = matrix[row, column] if column < columns else filling
    return padded


@inlined
def _filter_backwards(scores: np.ndarray, transitions: np.ndarray, followers: np.ndarray) -> None:
    """Let each row of `scores` account for the rest of its document. `followers` open no document."""
    count, width = transitions.shape[1], scores.shape[1]
    flat, arrivals = scores.reshape(-1), _padded(transitions[:count].T, width, 1.0)
    message = np.empty(width, float32)
    for i in range(len(followers) - 1, -1, -1):
        sentence = followers[uint64(i)]
        previous = (int64(sentence) - 1) * width
        for group in range(0, width, LANES):
            total = lanes.broadcast(SMALLEST_PROBABILITY)
            for after in range(count):
                ahead = lanes.broadcast(scores[sentence, uint64(after)])
                total = total + ahead * lanes.load(arrivals, after * width + group)
            lanes.store(message, group, total)
        mass = float32(0)
        for aspect in range(count):
            mass += flat[uint64(previous + aspect)] * message[aspect]
        for group in range(0, width, LANES):
            factors = lanes.load(message, group) * lanes.broadcast(float32(1) / mass)
            lanes.store(flat, previous + group, lanes.load(flat, previous + group) * factors)


@inlined
def _invert(prior: np.ndarray, row: int, scores: np.ndarray, sentence: int, uniform: float32) -> int:
    """Invert the distribution function of prior[row] × scores[sentence]."""
    total = 0.0
    for aspect in range(prior.shape[1]):
        total += float64(prior[row, aspect]) * scores[sentence, aspect]
    threshold, cumulative, chosen = uniform * total, 0.0, 0
    for aspect in range(prior.shape[1] - 1):
        cumulative += float64(prior[row, aspect]) * scores[sentence, aspect]
        chosen += cumulative <= threshold
    return chosen


@inlined
def _invert_quickly(
    prior: np.ndarray, row: int, scores: np.ndarray, sentence: int, uniform: float32, cumulative: np.ndarray
) -> int:
    """`_invert` in float32 lanes, or −1 where rounding might matter. `cumulative` [width] is scratch."""
    width, total = len(cumulative), float32(0)
    for group in range(0, width, LANES):
        joint = lanes.load(prior, row * width + group) * lanes.load(scores, sentence * width + group)
        lanes.store(cumulative, group, lanes.broadcast(total) + lanes.running_sums(joint))
        total = cumulative[uint64(group + LANES - 1)]
    margin = float32(width) * _MARGIN_PER_TERM
    low, high = lanes.broadcast((uniform - margin) * total), lanes.broadcast((uniform + margin) * total)
    at_least = at_most = 0
    for group in range(0, width, LANES):
        at_least += lanes.count_below(lanes.load(cumulative, group), low)
        at_most += lanes.count_below(lanes.load(cumulative, group), high)
    return at_least if at_least == at_most else -1


@subroutine
def draw_aspects(text: Text, state: State, draws: Draws, key: Key, chunk: Chunk, scores: np.ndarray) -> None:
    """Draw z under θ or the transitions, and add it to the aspects' counts. Overwrites `scores`."""
    aspects, prior = state.aspects[chunk.first_sentence : chunk.last_sentence], draws.aspects
    numbers = uniforms((*key, streams.ASPECTS), chunk.first_sentence, chunk.last_sentence)
    order, openings = chunk.by_position, len(aspects)
    if len(prior) > 1:
        openings = 0
        for document in range(chunk.first_document, chunk.last_document):
            openings += text.document_offsets[document] < text.document_offsets[document + 1]
        _filter_backwards(scores, prior, order[openings:])

    count, width = prior.shape[1], scores.shape[1]
    padded_prior, cumulative = _padded(prior, width, 0.0), np.empty(width, float32)
    counts = np.empty(prior.size, int32)
    counts[:] = 0
    for i in range(len(order)):
        sentence = int64(order[i])
        row = len(prior) - 1 if i < openings else int64(aspects[sentence - 1])
        chosen = _invert_quickly(padded_prior, row, scores, sentence, numbers[sentence], cumulative)
        if chosen < 0:
            chosen = _invert(prior, row, scores, sentence, numbers[sentence])
        aspects[sentence] = chosen
        counts[row * count + chosen] += 1
    for cell in range(len(counts)):
        if counts[cell]:
            atomics.add(state.aspect_counts, cell, counts[cell])
