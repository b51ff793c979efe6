"""The blocked Gibbs sweep in plain PyTorch: the definition that the kernels are tested against.

Given the parameters, sentences are independent but for transitions, so no step loops over them.
"""

import math

import numpy as np
import torch
from torch import Tensor

from eatm.inference.batch import Batch
from eatm.model.corpus import Corpus, segment_sums
from eatm.model.counts import Assignment, Counts
from eatm.model.likelihood import role_weights, sentence_scores
from eatm.model.parameters import Parameters, word_priors
from eatm.model.priors import Priors
from eatm.model.sequence import choose_aspects

# Keeps logarithms finite, far below anything that a float32 sum can resolve.
_SMALLEST_PROBABILITY = 1e-30


def draw_log_gammas(shapes: Tensor, generator: torch.Generator) -> Tensor:
    """log Gamma(a) as log Gamma(a + 1) − Exponential(1) / a, since Gamma(0.01) underflows float32."""
    boosted = torch._standard_gamma(shapes + 1, generator=generator)
    return boosted.log() - torch.empty_like(shapes).exponential_(generator=generator) / shapes


def draw_parameters(
    corpus: Corpus, counts: Counts, priors: Priors, generator: torch.Generator, warming: bool = False
) -> Parameters:
    """Step 1: θ, π, every φ and every ψ from their Dirichlet posteriors."""

    def log_weights(cells: Tensor, prior: Tensor | float) -> Tensor:
        if warming:
            return ((cells - 1).clamp(min=0) + prior).log()
        return draw_log_gammas(cells + prior, generator)

    words = log_weights(counts.words, word_priors(priors, counts.words))
    pairs = log_weights(counts.pairs, priors.document_words)
    # One gamma stands for all the words that a document lacks. If there is none, it is exp(−∞).
    unseen_shapes = (corpus.vocabulary_size - corpus.pair_offsets.diff()) * priors.document_words
    unseen = log_weights(torch.zeros_like(unseen_shapes), unseen_shapes)
    largest = torch.segment_reduce(pairs, "max", offsets=corpus.pair_offsets, unsafe=True).maximum(unseen)
    pairs = (pairs - largest[corpus.pair_documents]).exp()
    totals = segment_sums(pairs, corpus.pair_offsets) + (unseen - largest).exp()
    return Parameters(
        aspects=draw_log_gammas(counts.aspects + priors.aspects, generator).softmax(1),
        roles=draw_log_gammas(counts.roles + priors.roles, generator).softmax(0),
        words=words.T.contiguous().softmax(1).T.contiguous(),
        pairs=pairs / totals[corpus.pair_documents],
    ).map(lambda probabilities: probabilities.clamp_(min=_SMALLEST_PROBABILITY))


def _draw_categories(weights: Tensor, uniforms: Tensor) -> Tensor:
    """[n, categories] and [n] -> [n], by inverting each row's distribution function."""
    cumulative = weights.T.cumsum(0)  # CUDA scans a short last dimension slowly
    return (cumulative[:-1] <= uniforms * cumulative[-1]).sum(0)


def draw_aspects(corpus: Corpus, parameters: Parameters, scores: Tensor, uniforms: Tensor) -> Tensor:
    """Step 2: z [sentences] with y summed out, from `scores` [sentences, A] and `uniforms` [sentences]."""

    def draw(log_weights: Tensor, sentences: Tensor | slice) -> Tensor:
        return _draw_categories(log_weights.softmax(1), uniforms[sentences])

    return choose_aspects(corpus, parameters.aspects.log(), scores, torch.logsumexp, draw)


def draw_roles(corpus: Corpus, parameters: Parameters, aspects: Tensor, uniforms: Tensor) -> Assignment:
    """Step 3: y given z [sentences], from `uniforms` [tokens]."""
    roles = _draw_categories(role_weights(corpus, parameters, aspects), uniforms)
    return Assignment.from_roles(corpus, aspects, roles, parameters.aspect_count)


class PlainSampler:
    """Runs on any device, one run after another."""

    def __init__(self, batch: Batch) -> None:
        self._batch = batch
        self._generator = torch.Generator(batch.device)

    def sweep(self, sweeps: range, warming: bool = False) -> None:
        batch, generator = self._batch, self._generator
        for index, (run, corpus) in enumerate(zip(batch.runs, batch.corpora, strict=True)):
            for sweep in sweeps:
                key = np.random.SeedSequence([run.seed, run.chain, sweep])
                generator.manual_seed(key.generate_state(1, np.uint64).item())
                sizes = [corpus.sentence_count, corpus.token_count]
                uniforms = torch.rand(sum(sizes), generator=generator, device=batch.device)
                for_aspects, for_roles = uniforms.split(sizes)
                parameters = draw_parameters(
                    corpus, batch.counts(index), batch.priors[index], generator, warming
                )
                scores = sentence_scores(corpus, parameters)
                if batch.has_features:
                    scores += batch.features_say(index) * math.log(2)
                aspects = draw_aspects(corpus, parameters, scores, for_aspects)
                batch.assign(index, draw_roles(corpus, parameters, aspects, for_roles))
