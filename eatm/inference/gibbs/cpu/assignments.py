"""Steps 2 and 3 of the blocked sweep: z and y given the parameters, and the recount."""

import numpy as np
from numpy import float32, uint64

from eatm.inference import streams
from eatm.inference.gibbs.cpu import lanes
from eatm.inference.gibbs.cpu.arrays import Draws, Key, State, Text
from eatm.inference.gibbs.cpu.compiler import inlined, kernel
from eatm.inference.gibbs.cpu.dirichlets import draw_pair_weights
from eatm.inference.gibbs.cpu.elementary import power_of_two
from eatm.inference.gibbs.cpu.lanes import LANES
from eatm.inference.gibbs.cpu.uniforms import uniforms
from eatm.model.counts import ASPECT, BACKGROUND, DOCUMENT

# Keeps products normal numbers, far below anything that a float32 sum can resolve.
_SMALLEST_PROBABILITY = float32(1e-30)
_SMALLEST_EXPONENT = float32(-100)


@kernel
def score_sentences(text: Text, draws: Draws, first: int, last: int) -> np.ndarray:
    """[last − first, A] p(a sentence's words | z = a), each row up to a factor.

    A product is kept as mantissa and exponent, so it needs no logarithm and never underflows.
    """
    words, pairs, offsets = text.words, text.pairs, text.sentence_offsets
    weights, scales, pair_weights = draws.word_weights, draws.word_scales, draws.pair_weights
    aspects = draws.aspects.shape[1]
    columns, background, background_scale = uint64(aspects + 1), uint64(aspects), scales[aspects]
    cells = (last - first) * aspects
    scores, twos = np.empty(cells + LANES, float32), np.empty(cells + LANES, float32)
    for sentence in range(first, last):
        for group in range(0, aspects, LANES):
            group_scales = lanes.load(scales, group)
            mantissas, exponents = lanes.broadcast(1), lanes.broadcast(0)
            for token in range(uint64(offsets[sentence]), uint64(offsets[sentence + 1])):
                row = words[token] * columns
                general = background_scale * weights[row + background] + pair_weights[pairs[token]]
                specific = group_scales * lanes.load(weights, row + uint64(group))
                mixture = lanes.broadcast(general + _SMALLEST_PROBABILITY) + specific
                mantissas, gained = lanes.split(mantissas * mixture)
                exponents = exponents + gained
            lanes.store(scores, (sentence - first) * aspects + group, mantissas)
            lanes.store(twos, (sentence - first) * aspects + group, exponents)
    largest = np.empty(cells + LANES, float32)
    for start in range(0, cells, aspects):
        best = np.int32(twos[uint64(start)])
        for cell in range(uint64(start), uint64(start + aspects)):
            best = max(best, np.int32(twos[cell]))
        for group in range(0, aspects, LANES):
            lanes.store(largest, start + group, lanes.broadcast(best))
    for cell in range(cells):
        scores[cell] *= power_of_two(max(twos[cell] - largest[cell], _SMALLEST_EXPONENT))
    return scores[:cells].reshape(last - first, aspects)


@inlined
def _draw_aspect(prior: np.ndarray, row: int, scores: np.ndarray, sentence: int, uniform: float32) -> int:
    """Invert the distribution function of prior[row] × scores[sentence], without a branch."""
    total = 0.0
    for aspect in range(uint64(prior.shape[1])):
        total += np.float64(prior[uint64(row), aspect]) * scores[uint64(sentence), aspect]
    threshold, cumulative, chosen = uniform * total, 0.0, 0
    for aspect in range(uint64(prior.shape[1] - 1)):
        cumulative += np.float64(prior[uint64(row), aspect]) * scores[uint64(sentence), aspect]
        chosen += cumulative <= threshold
    return chosen


@kernel
def draw_independent_aspects(
    aspects: np.ndarray, counts: np.ndarray, prior: np.ndarray, scores: np.ndarray, numbers: np.ndarray
) -> None:
    """Draw `aspects` [sentences] under θ [1, A], and add them to `counts` [1, A]."""
    for sentence in range(len(aspects)):
        aspects[sentence] = _draw_aspect(prior, 0, scores, sentence, numbers[sentence])
        counts[0, aspects[sentence]] += 1


@kernel
def draw_chained_aspects(
    aspects: np.ndarray,
    counts: np.ndarray,
    transitions: np.ndarray,
    scores: np.ndarray,
    numbers: np.ndarray,
    document_offsets: np.ndarray,
) -> None:
    """As above under `transitions` [A + 1, A]: filter backwards into `scores`, then draw forwards."""
    count = transitions.shape[1]
    arrivals, message = np.zeros(count * count + LANES, float32), np.empty(count + LANES, float32)
    for before in range(count):
        for after in range(count):
            arrivals[after * count + before] = transitions[before, after]
    for document in range(len(document_offsets) - 1):
        first = document_offsets[document] - document_offsets[0]
        last = document_offsets[document + 1] - document_offsets[0]
        for sentence in range(last - 1, first, -1):
            for group in range(0, count, LANES):
                total = lanes.broadcast(_SMALLEST_PROBABILITY)
                for after in range(count):
                    ahead = lanes.broadcast(scores[uint64(sentence), uint64(after)])
                    total = total + ahead * lanes.load(arrivals, after * count + group)
                lanes.store(message, group, total)
            previous, mass = uint64(sentence - 1), float32(0)
            for aspect in range(uint64(count)):
                mass += scores[previous, aspect] * message[aspect]
            for aspect in range(uint64(count)):
                scores[previous, aspect] *= message[aspect] * (float32(1) / mass)
        before = count
        for sentence in range(first, last):
            chosen = _draw_aspect(transitions, before, scores, sentence, numbers[sentence])
            counts[before, chosen] += 1
            aspects[sentence] = before = chosen


@kernel
def draw_roles(
    text: Text,
    state: State,
    draws: Draws,
    numbers: np.ndarray,
    role_counts: np.ndarray,
    first: int,
    last: int,
) -> None:
    """Draw y in sentences `first` to `last`, add to `role_counts` [3] and to the pairs' counts."""
    words, pairs, offsets = text.words, text.pairs, text.sentence_offsets
    weights, scales, pair_weights = draws.word_weights, draws.word_scales, draws.pair_weights
    sources, pair_counts = state.sources, state.pair_counts
    background = uint64(draws.aspects.shape[1])
    columns, background_scale, first_token = (
        background + uint64(1),
        scales[background],
        uint64(offsets[first]),
    )
    past_background = past_document = np.int64(0)
    for sentence in range(first, last):
        aspect = uint64(state.aspects[sentence])
        aspect_scale = scales[aspect]
        for token in range(uint64(offsets[sentence]), uint64(offsets[sentence + 1])):
            row, pair = words[token] * columns, pairs[token]
            up_to_background = background_scale * weights[row + background]
            up_to_document = up_to_background + pair_weights[pair]
            threshold = numbers[token - first_token] * (up_to_document + aspect_scale * weights[row + aspect])
            # Arithmetic in place of branches, which the processor could not predict.
            not_background, is_aspect = (
                uint64(threshold >= up_to_background),
                uint64(threshold >= up_to_document),
            )
            sources[token] = background + not_background - is_aspect * (columns - aspect)
            pair_counts[pair] += not_background - is_aspect
            past_background += np.int64(not_background)
            past_document += np.int64(is_aspect)
    role_counts[BACKGROUND] += len(numbers) - past_background
    role_counts[DOCUMENT] += past_background - past_document
    role_counts[ASPECT] += past_document


@kernel
def sweep_documents(
    text: Text, state: State, draws: Draws, document_prior: float, key: Key, warming: bool, chunks: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Draw ψ, z and y for the documents between `chunks` [n + 1], a chunk at a time while it is in cache.

    Returns their counts of aspects and of roles.
    """
    aspect_counts, role_counts = np.zeros_like(state.aspect_counts), np.zeros_like(state.role_counts)
    for chunk in range(len(chunks) - 1):
        first_document, last_document = chunks[chunk], chunks[chunk + 1]
        draw_pair_weights(text, state, draws, document_prior, key, warming, first_document, last_document)
        state.pair_counts[text.pair_offsets[first_document] : text.pair_offsets[last_document]] = 0

        documents = text.document_offsets[first_document : last_document + 1]
        first, last = np.int64(documents[0]), np.int64(documents[-1])
        scores = score_sentences(text, draws, first, last)
        aspects, numbers = state.aspects[first:last], uniforms((*key, streams.ASPECTS), first, last)
        if len(draws.aspects) > 1:
            draw_chained_aspects(aspects, aspect_counts, draws.aspects, scores, numbers, documents)
        else:
            draw_independent_aspects(aspects, aspect_counts, draws.aspects, scores, numbers)

        first_token, last_token = (
            np.int64(text.sentence_offsets[first]),
            np.int64(text.sentence_offsets[last]),
        )
        numbers = uniforms((*key, streams.ROLES), first_token, last_token)
        draw_roles(text, state, draws, numbers, role_counts, first, last)
    return aspect_counts, role_counts


@kernel
def count_words(state: State, tokens: np.ndarray, words: np.ndarray, first_word: int, last_word: int) -> None:
    """Recount these words' rows from their `tokens`, sorted by `words`. So threads share no counter."""
    columns, sources = uint64(state.word_counts.shape[1]), state.sources
    counts = state.word_counts.reshape(-1)
    counts[first_word * np.int64(columns) : last_word * np.int64(columns)] = 0
    for i in range(len(tokens)):
        source = uint64(sources[tokens[i]])
        counts[words[i] * columns + min(source, columns - uint64(1))] += source < columns
