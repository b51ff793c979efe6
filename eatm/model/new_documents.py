"""Documents that a model was not fitted on: each one's ψ, and the probability of its hidden words.

The corpus numbers its words as the model does, and has one more number for all unknown ones. The
`shared` parameters have no pairs. They may be stacked, and `prior`, the β of ψ, is then [runs].
"""

from dataclasses import replace

import torch
from torch import Tensor

from eatm.model.corpus import Corpus, grouping, owners, segment_sums
from eatm.model.counts import ASPECT, BACKGROUND, DOCUMENT, Posterior
from eatm.model.likelihood import with_features, word_probabilities
from eatm.model.parameters import Parameters
from eatm.model.sequence import aspect_marginals
from eatm.model.soft_counts import expected_sources, role_probabilities, source_weights

# The same in every aspect, so that an unknown word says nothing of its sentence and falls to its document.
_UNKNOWN_WORD_PROBABILITY = 1e-30
_UPDATES = 8


def fit_documents(corpus: Corpus, shared: Parameters, prior: Tensor | float) -> tuple[Parameters, Tensor]:
    """The parameters with each ψᵈ fitted, and p(z) [sentences, …, A]."""
    parameters, _, marginals = _fit(corpus, shared, prior)
    return parameters, marginals


def infer(corpus: Corpus, shared: Parameters, prior: float) -> tuple[Parameters, Posterior]:
    """As `fit_documents`, for a single run, and with the roles' probabilities."""
    parameters, others, marginals = _fit(corpus, shared, prior)
    own = expected_sources(corpus, source_weights(corpus, others, others.pairs), marginals)
    return parameters, Posterior(marginals.float(), role_probabilities(own).float())


def _fit(corpus: Corpus, shared: Parameters, prior: Tensor | float) -> tuple[Parameters, Parameters, Tensor]:
    """Zero-order collapsed variational updates. The second result has ψᵈ [tokens] as each token sees it.

    A token is judged without its own count, or else every word would explain itself.
    """
    shared = shared.map(Tensor.double)
    unknown = shared.words.new_full((1, *shared.words.shape[1:]), _UNKNOWN_WORD_PROBABILITY)
    shared = replace(shared, words=torch.cat([shared.words, unknown]))
    document_share, prior_total = shared.roles[..., DOCUMENT], prior * corpus.vocabulary_size
    # The terms of `word_probabilities` that no update changes.
    background = shared.roles[..., BACKGROUND] * shared.words[..., -1][corpus.words]
    by_aspect = shared.roles[..., ASPECT, None] * shared.words[..., :-1][corpus.words]
    by_pair, pair_tokens = grouping(corpus.pairs, corpus.pair_count)
    own = document_share.expand(corpus.token_count, *document_share.shape)  # each token's p(y = document)
    for _ in range(_UPDATES):
        counts = segment_sums(own[by_pair], pair_tokens)
        totals = segment_sums(counts, corpus.pair_offsets)[corpus.pair_documents] + prior_total
        others = replace(shared, pairs=(counts[corpus.pairs] - own + prior) / (totals[corpus.pairs] - own))
        probabilities = (background + document_share * others.pairs)[..., None] + by_aspect
        scores = with_features(
            corpus, shared.centres, segment_sums(probabilities.log(), corpus.sentence_offsets)
        )
        marginals = aspect_marginals(corpus, shared.aspects.log(), scores)
        ratios = marginals.index_select(0, corpus.token_sentences).div_(probabilities)
        own = document_share * others.pairs * ratios.sum(-1)
    return replace(shared, pairs=(counts + prior) / totals), others, marginals


def completion_scores(corpus: Corpus, shared: Parameters, prior: Tensor | float) -> Tensor:
    """[tokens, …] the log probability of every second token, given the other tokens.

    Unknown words are observed but not scored.
    """
    token_offsets = corpus.sentence_offsets[corpus.document_offsets]
    tokens = torch.arange(corpus.token_count, device=token_offsets.device)
    hidden = (tokens - token_offsets[owners(token_offsets)]) % 2 == 1
    parameters, marginals = fit_documents(corpus.select(~hidden), shared, prior)
    scored = corpus.select(hidden & (corpus.words < len(shared.words)))
    probabilities = word_probabilities(parameters, scored.words, scored.pairs)
    return (marginals[scored.token_sentences] * probabilities).sum(-1).log()
