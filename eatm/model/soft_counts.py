"""Estimates from expected counts, in which each token is judged by all the others.

An update is a zero-order collapsed variational step (Asuncion et al., 2009) for all tokens at once. It
costs tokens × A in time and memory. Call it on one thread, which adds floats in one order.
"""

from dataclasses import dataclass, replace

import torch
from torch import Tensor

from eatm.model.corpus import Corpus, grouping, segment_chunks, segment_sums
from eatm.model.counts import ASPECT, BACKGROUND, DOCUMENT, Posterior
from eatm.model.likelihood import CELLS_AT_ONCE, with_features
from eatm.model.parameters import Parameters, word_priors
from eatm.model.priors import Priors
from eatm.model.sequence import aspect_marginals

_CHANCE_MARGIN = 2
_MOST_MOVED = 0.99  # so that no probability is zero


@dataclass(frozen=True)
class SoftCounts:
    """The expected counts that all documents share, laid out as `Counts` are.

    Attributes:
        features: [A, F] the sum of each aspect's sentences' features.
    """

    aspects: Tensor
    roles: Tensor
    words: Tensor
    features: Tensor | None = None

    def __add__(self, other: "SoftCounts") -> "SoftCounts":
        return SoftCounts(
            *(
                own if (more := getattr(other, name)) is None else own + more
                for name, own in vars(self).items()
            )
        )

    def means(self, priors: Priors, pairs: Tensor) -> Parameters:
        words = self.words + word_priors(priors, self.words)
        aspects, roles = self.aspects + priors.aspects, self.roles + priors.roles
        return Parameters(
            (aspects / aspects.sum(1, keepdim=True)).float(),
            (roles / roles.sum()).float(),
            words / words.sum(0, dtype=torch.float64).float(),
            pairs,
            None if self.features is None else (self.features / (self.aspects.sum(0)[:, None] + 1)).float(),
        )


@dataclass(frozen=True)
class SoftEstimate:
    """`parameters` are the means under `counts`, which include the earlier ones."""

    parameters: Parameters
    counts: SoftCounts
    posterior: Posterior


def source_weights(corpus: Corpus, parameters: Parameters, documents: Tensor) -> Tensor:
    """[tokens, A + 2] p(w, y | z) for each source, with ψᵈ at each token given as `documents` [tokens]."""
    shared = parameters.words * _column_roles(parameters.roles, parameters.aspect_count)
    weights = torch.nn.functional.pad(shared, (0, 1)).index_select(0, corpus.words)
    weights[:, -1] = parameters.roles[DOCUMENT] * documents
    return weights


def _column_roles(roles: Tensor, aspect_count: int) -> Tensor:
    """[A + 1] π for each column of a table of words."""
    return torch.cat([roles[ASPECT].expand(aspect_count), roles[BACKGROUND, None]])


def _mixtures(weights: Tensor) -> Tensor:
    """[tokens, A] p(w | z)"""
    return weights[:, :-2] + (weights[:, -2] + weights[:, -1])[:, None]


def expected_sources(corpus: Corpus, weights: Tensor, marginals: Tensor) -> Tensor:
    """[tokens, A + 2] each source's probability, in place of its `weights`, given p(z) [sentences, A]."""
    marginals = marginals.to(weights.dtype)
    for rows, sentences in zip(
        *(one.split(_rows_at_once(weights)) for one in (weights, corpus.token_sentences)), strict=True
    ):
        shares = marginals.index_select(0, sentences).div_(_mixtures(rows))
        rows[:, :-2] *= shares
        rows[:, -2:] *= shares.sum(1, keepdim=True)
    return weights


def _rows_at_once(table: Tensor) -> int:
    """So that a table [tokens, A + 2] is the only one of its size."""
    return max(1, CELLS_AT_ONCE[table.device.type] // table.shape[1])


def role_probabilities(sources: Tensor) -> Tensor:
    """[tokens, A + 2] -> [tokens, 3]"""
    return torch.stack([sources[:, -2], sources[:, -1], sources[:, :-2].sum(1)], 1)


def with_shared_words_in_background(parameters: Parameters) -> Parameters:
    """The same p(w | z), with all that every aspect has of a word moved to the background.

    The likelihood is flat along this way, so chains and updates hardly travel it, though sparse priors
    favour its end.
    """
    if parameters.aspect_count < 2:
        return parameters
    weights = parameters.words * _column_roles(parameters.roles, parameters.aspect_count)
    shared = _MOST_MOVED * weights[:, :-1].amin(1, keepdim=True)
    weights = torch.cat([weights[:, :-1] - shared, weights[:, -1:] + shared], 1)
    totals = weights.sum(0)
    roles = torch.stack([totals[-1], parameters.roles[DOCUMENT], totals[0]])
    return replace(parameters, roles=roles, words=weights / totals)


def soft_estimate(
    corpus: Corpus,
    start: Parameters,
    priors: Priors,
    updates: int,
    earlier: SoftCounts | None = None,
    held: int = 0,
) -> SoftEstimate:
    """The expected counts under `start`, and then so many updates.

    `earlier` counts stay as they are, and so do the first `held` columns of the centres.
    """
    by_word, word_tokens = grouping(corpus.words, corpus.vocabulary_size)
    by_pair, pair_tokens = grouping(corpus.pairs, corpus.pair_count)
    token_documents = corpus.pair_documents[corpus.pairs]
    start = with_shared_words_in_background(start) if updates else start
    parameters, weights = start, source_weights(corpus, start, start.pairs[corpus.pairs])
    of_sentences, of_words = (
        list(segment_chunks(one, _rows_at_once(weights))) for one in (corpus.sentence_offsets, word_tokens)
    )
    for remaining in range(updates, -1, -1):
        word_scores = torch.cat(
            [segment_sums(_mixtures(weights[rows]).log_(), bounds) for rows, bounds in of_sentences]
        ).double()
        aspect_counts = torch.zeros_like(parameters.aspects, dtype=torch.float64)
        scores = with_features(corpus, parameters.centres, word_scores)
        marginals = aspect_marginals(corpus, parameters.aspects.double().log(), scores, aspect_counts)
        own = expected_sources(corpus, weights, marginals)

        words = torch.cat(
            [segment_sums(own.index_select(0, by_word[rows]), bounds) for rows, bounds in of_words]
        )
        totals = words.sum(0, dtype=torch.float64)
        roles = role_probabilities(totals[None])[0]
        features = None if corpus.features is None else marginals.T @ corpus.features
        counts = SoftCounts(aspect_counts, roles, words[:, :-1], features)
        counts = counts + earlier if earlier else counts
        pairs = segment_sums(own[:, -1][by_pair], pair_tokens)
        documents = segment_sums(pairs, corpus.pair_offsets) + corpus.vocabulary_size * priors.document_words
        parameters = counts.means(priors, (pairs + priors.document_words) / documents[corpus.pair_documents])
        if held and parameters.centres is not None and start.centres is not None:
            parameters.centres[:, :held] = start.centres[:, :held]
        if remaining:
            weights = _judged_by_others(corpus, counts, pairs, documents[token_documents], own, priors)
    return SoftEstimate(parameters, counts, Posterior(marginals.float(), role_probabilities(own)))


def position_centres(corpus: Corpus, parameters: Parameters, priors: Priors) -> Tensor:
    """[A] how much later each aspect's sentences stand than the transitions alone would have it.

    The position is the first feature, and its centres in `parameters` are zero.
    """
    assert corpus.features is not None
    found = soft_estimate(corpus, parameters, priors, 0).posterior.aspects.double()
    implied = aspect_marginals(corpus, parameters.aspects.double().log(), torch.zeros_like(found))
    observed, expected = (corpus.features[:, 0] @ one / (one.sum(0) + 1) for one in (found, implied))
    centres = observed - expected
    # Shrunk as by James and Stein, so that where order says nothing, chance does not either.
    chance = _CHANCE_MARGIN * len(centres) * corpus.features[:, 0].square().mean()
    return (centres * (1 - chance / (found.sum(0) @ centres.square()).clamp(min=1e-9)).clamp(min=0)).float()


def _judged_by_others(
    corpus: Corpus, counts: SoftCounts, pairs: Tensor, document_totals: Tensor, own: Tensor, priors: Priors
) -> Tensor:
    """[tokens, A + 2] `source_weights`, in place of each token's `own` share, which is left out."""
    betas = word_priors(priors, counts.words)
    roles = (counts.roles + priors.roles).float()
    roles /= roles.sum()
    totals = counts.words.sum(0) + corpus.vocabulary_size * betas
    scales = torch.nn.functional.pad(_column_roles(roles, len(betas) - 1) / totals, (0, 1))
    in_document = (pairs[corpus.pairs] - own[:, -1]).clamp_(min=0) + priors.document_words
    in_document /= (document_totals - own[:, -1]).clamp_(min=priors.document_words)
    table, betas = (torch.nn.functional.pad(one, (0, 1)) for one in (counts.words, betas))
    for rows, words in zip(*(one.split(_rows_at_once(own)) for one in (own, corpus.words)), strict=True):
        torch.mul(table.index_select(0, words).sub_(rows).clamp_(min=0).add_(betas), scales, out=rows)
    own[:, -1] = roles[DOCUMENT] * in_document
    return own
