"""How well each aspect explains each sentence, with the words' roles summed out."""

import numpy as np
from numpy import float32, uint64

from eatm.inference.gibbs.cpu import lanes
from eatm.inference.gibbs.cpu.arrays import Draws, Text
from eatm.inference.gibbs.cpu.compiler import subroutine
from eatm.inference.gibbs.cpu.division import Chunk
from eatm.inference.gibbs.cpu.elementary import exp, power_of_two
from eatm.inference.gibbs.cpu.lanes import LANES

# Keeps products normal numbers, far below anything that a float32 sum can resolve.
SMALLEST_PROBABILITY = float32(1e-30)
_SMALLEST_EXPONENT = float32(-100)
_LN_2 = float32(np.log(2))


@subroutine
def weigh_general_roles(text: Text, draws: Draws, chunk: Chunk) -> tuple[np.ndarray, np.ndarray]:
    """[tokens] π_B φᴮ, and [tokens] π_B φᴮ + π_D ψᵈ: what no aspect changes in a word's probability."""
    tokens = slice(chunk.first_token, chunk.last_token)
    words, pairs = text.words[tokens], text.pairs[tokens]
    weights, pair_weights, aspects = draws.word_weights, draws.pair_weights, uint64(draws.aspects.shape[1])
    scale = draws.word_scales[aspects]
    background, general = np.empty(len(words), float32), np.empty(len(words), float32)
    for token in range(len(words)):
        background[token] = weight = scale * weights[words[token] * (aspects + uint64(1)) + aspects]
        general[token] = weight + pair_weights[pairs[token]]
    return background, general


@subroutine
def _start_from_features(logs: np.ndarray, mantissas: np.ndarray, exponents: np.ndarray, width: int) -> None:
    """Split 2 ** `logs` [sentences, A] into the other two, which are [sentences × width]."""
    exponents[:] = -np.inf
    for sentence in range(len(logs)):
        for aspect in range(logs.shape[1]):
            exponents[uint64(sentence * width + aspect)] = logs[sentence, aspect]
    for cell in range(len(exponents)):
        whole = np.floor(exponents[cell])
        mantissas[cell] = (
            float32(2) * exp((exponents[cell] - whole - float32(1)) * _LN_2)
            if whole > -np.inf
            else float32(1)
        )
        exponents[cell] = whole


@subroutine
def score_sentences(
    text: Text, draws: Draws, chunk: Chunk, general: np.ndarray, feature_logs: np.ndarray
) -> np.ndarray:
    """[sentences, A padded to whole lanes] p(a sentence | z = a), each row up to a factor.

    A product is kept as mantissa and exponent, so it needs no logarithm and never underflows.
    """
    words = text.words[chunk.first_token : chunk.last_token]
    offsets = text.sentence_offsets[chunk.first_sentence : chunk.last_sentence + 1]
    weights, scales, aspects = draws.word_weights, draws.word_scales, draws.aspects.shape[1]
    sentences, columns, width = len(offsets) - 1, uint64(aspects + 1), -(-aspects // LANES) * LANES
    scores, twos = np.empty(sentences * width, float32), np.empty(sentences * width, float32)
    has_features = len(feature_logs) > 0
    if has_features:
        _start_from_features(feature_logs[chunk.first_sentence : chunk.last_sentence], scores, twos, width)
    first_exponents = np.empty(width, float32)
    for aspect in range(width):
        first_exponents[aspect] = 0 if aspect < aspects else -np.inf
    for sentence in chunk.by_length:
        first = uint64(offsets[sentence] - chunk.first_token)
        last = uint64(offsets[sentence + uint64(1)] - chunk.first_token)
        start, largest = sentence * width, float32(-np.inf)
        for group in range(0, width, LANES):
            group_scales = lanes.load(scales, group)
            mantissas, exponents = lanes.broadcast(1), lanes.load(first_exponents, group)
            if has_features:
                mantissas, exponents = lanes.load(scores, start + group), lanes.load(twos, start + group)
            for token in range(first, last):
                specific = group_scales * lanes.load(weights, words[token] * columns + uint64(group))
                mixture = lanes.broadcast(general[token] + SMALLEST_PROBABILITY) + specific
                mantissas, gained = lanes.split(mantissas * mixture)
                exponents = exponents + gained
            lanes.store(scores, start + group, mantissas)
            lanes.store(twos, start + group, exponents)
            largest = max(largest, lanes.largest(exponents))
        for cell in range(start, start + width, LANES):
            lanes.store(twos, cell, lanes.load(twos, cell) - lanes.broadcast(largest))
    for cell in range(len(scores)):
        scores[cell] *= power_of_two(max(twos[cell], _SMALLEST_EXPONENT))
    return scores.reshape(sentences, width)
