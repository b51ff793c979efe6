"""The paper's sampler (its section 3.2): z, then each y, sentence by sentence."""

import math
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
from numpy import uint64

from eatm.inference import streams
from eatm.inference.batch import Batch
from eatm.inference.gibbs.cpu.arrays import Key, State, Text
from eatm.inference.gibbs.cpu.compiler import kernel
from eatm.inference.gibbs.cpu.uniforms import uniforms
from eatm.model.counts import ASPECT, BACKGROUND, DOCUMENT
from eatm.model.priors import Priors

# So many factors fit a float64 before their product must move into a logarithm.
_FACTORS_PER_PRODUCT = 16


@kernel
def _redraw_aspect(
    text: Text,
    state: State,
    totals: np.ndarray,
    priors: Priors,
    sentence: int,
    before: int,
    after: int,
    number: float,
    scratch: np.ndarray,
) -> None:
    """`totals` [A + 1] sums the word counts' columns; `scratch` is [2, A].

    `before` is the row of the aspects' counts that the sentence draws from. `after` is the next
    sentence's aspect, or −1 if none depends on this one.
    """
    words, sources, word_counts = text.words, state.sources, state.word_counts
    size, count = word_counts.shape[0], uint64(word_counts.shape[1] - 1)
    first, last = uint64(text.sentence_offsets[sentence]), uint64(text.sentence_offsets[sentence + 1])
    old = state.aspects[sentence]
    counts, alpha, has_features = state.aspect_counts, priors.aspects, len(state.feature_logs) > 0
    counts[before, old] -= 1
    for aspect in range(count):
        scratch[0, aspect] = counts[before, aspect] + alpha
        scratch[1, aspect] = state.feature_logs[sentence, aspect] * math.log(2) if has_features else 0.0
    if after >= 0:
        counts[old, after] -= 1
        for own in range(np.int64(count)):
            # If the sentence before has this aspect too, the step into this one is already in its row.
            again = own == before
            arrivals = counts[own, after] + (again and own == after) + alpha
            scratch[0, own] *= arrivals / (counts[own].sum() + again + count * alpha)
    moved = 0
    for token in range(first, last):
        if sources[token] == old:
            word_counts[words[token], old] -= 1
            moved += 1
    totals[old] -= moved

    # The paper's two products, a word at a time.
    seen = 0
    for token in range(first, last):
        if sources[token] == old:
            repeats = 0
            for earlier in range(first, token):
                repeats += (words[earlier] == words[token]) & (sources[earlier] == old)
            above, below = repeats + priors.aspect_words, seen + size * priors.aspect_words
            for aspect in range(count):
                scratch[0, aspect] *= (word_counts[words[token], aspect] + above) / (totals[aspect] + below)
            seen += 1
            if seen % _FACTORS_PER_PRODUCT == 0:
                for aspect in range(count):
                    scratch[0, aspect], scratch[1, aspect] = (
                        1.0,
                        scratch[1, aspect] + math.log(scratch[0, aspect]),
                    )
    if seen >= _FACTORS_PER_PRODUCT or has_features:
        largest = scratch[1].max()
        for aspect in range(count):
            scratch[0, aspect] *= math.exp(scratch[1, aspect] - largest)

    for aspect in range(1, np.int64(count)):
        scratch[0, aspect] += scratch[0, aspect - 1]
    threshold, new = number * scratch[0, -1], 0
    for aspect in range(count):
        new += scratch[0, aspect] < threshold
    state.aspects[sentence] = new
    counts[before, new] += 1
    if after >= 0:
        counts[new, after] += 1
    totals[new] += moved
    for token in range(first, last):
        if sources[token] == old:
            sources[token] = new
            word_counts[words[token], new] += 1


@kernel
def _sweep(text: Text, state: State, totals: np.ndarray, priors: Priors, key: Key) -> None:
    words, pairs, offsets = text.words, text.pairs, text.sentence_offsets
    sources, word_counts, pair_counts, role_counts = (
        state.sources,
        state.word_counts,
        state.pair_counts,
        state.role_counts,
    )
    size, background = word_counts.shape[0], word_counts.shape[1] - 1
    for_aspects = uniforms((*key, streams.ASPECTS), 0, len(state.aspects))
    for_roles = uniforms((*key, streams.ROLES), 0, len(words))
    scratch = np.empty((2, background))
    start = len(state.aspect_counts) - 1  # the row that opens a document; 0 without transitions
    for document in range(len(text.document_offsets) - 1):
        document_total = pair_counts[text.pair_offsets[document] : text.pair_offsets[document + 1]].sum()
        first, last = text.document_offsets[document], text.document_offsets[document + 1]
        for sentence in range(first, last):
            before = np.int64(state.aspects[sentence - 1]) if start and sentence > first else start
            after = np.int64(state.aspects[sentence + 1]) if start and sentence + 1 < last else -1
            _redraw_aspect(
                text, state, totals, priors, sentence, before, after, for_aspects[sentence], scratch
            )
            aspect = state.aspects[sentence]
            for token in range(uint64(offsets[sentence]), uint64(offsets[sentence + 1])):
                word, pair, source = words[token], pairs[token], np.int64(sources[token])
                if source > background:
                    pair_counts[pair] -= 1
                    document_total -= 1
                else:
                    word_counts[word, source] -= 1
                    totals[source] -= 1
                role_counts[ASPECT if source < background else source - background] -= 1

                up_to_background = (
                    (role_counts[BACKGROUND] + priors.roles)
                    * (word_counts[word, background] + priors.background_words)
                    / (totals[background] + size * priors.background_words)
                )
                up_to_document = up_to_background + (
                    (role_counts[DOCUMENT] + priors.roles)
                    * (pair_counts[pair] + priors.document_words)
                    / (document_total + size * priors.document_words)
                )
                total = up_to_document + (
                    (role_counts[ASPECT] + priors.roles)
                    * (word_counts[word, aspect] + priors.aspect_words)
                    / (totals[aspect] + size * priors.aspect_words)
                )
                threshold = for_roles[token] * total
                role = (threshold >= up_to_background) + (threshold >= up_to_document)

                role_counts[role] += 1
                sources[token] = source = np.int64(aspect) if role == ASPECT else background + role
                if role == DOCUMENT:
                    pair_counts[pair] += 1
                    document_total += 1
                else:
                    word_counts[word, source] += 1
                    totals[source] += 1


class CollapsedSampler:
    """A chain is sequential, so threads take whole runs. It needs no warming."""

    def __init__(self, batch: Batch, threads: int) -> None:
        self._batch = batch
        self._pool = ThreadPoolExecutor(threads)

    def sweep(self, sweeps: range, warming: bool = False) -> None:
        list(self._pool.map(partial(self._sweep_run, sweeps), range(len(self._batch.runs))))

    def _sweep_run(self, sweeps: range, index: int) -> None:
        run, text, state = (
            self._batch.runs[index],
            Text.of(self._batch.corpora[index]),
            State.of(self._batch, index),
        )
        totals, priors = state.word_counts.sum(0), self._batch.priors[index]
        for sweep in sweeps:
            _sweep(text, state, totals, priors, (run.seed, run.chain, sweep))
