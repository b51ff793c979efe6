"""The probability of words and sentences under given parameters."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

import torch
from torch import Tensor

from eatm.model.corpus import Corpus, segment_sums
from eatm.model.counts import ASPECT, BACKGROUND, DOCUMENT
from eatm.model.features import feature_scores
from eatm.model.parameters import Parameters

Combination = Callable[[Tensor, Tensor], Tensor]

CELLS_AT_ONCE = {"cpu": 2**20, "cuda": 2**27}


def role_weights(corpus: Corpus, parameters: Parameters, aspects: Tensor) -> Tensor:
    """[tokens, 3] p(y, w | z), given z as `aspects` [sentences]."""
    by_role = (
        parameters.words[corpus.words, -1],
        parameters.pairs[corpus.pairs],
        parameters.words[corpus.words, aspects[corpus.token_sentences]],
    )
    return torch.stack(by_role, dim=1) * parameters.roles


def word_probabilities(
    parameters: Parameters, words: Tensor, pairs: Tensor, combine: Combination = torch.add
) -> Tensor:
    """[tokens, …, A] p(w | z = a) = π_B φᴮ_w + π_D ψᵈ_w + π_A φᵃ_w, from `words` and `pairs` [tokens].

    With `torch.maximum` as `combine`, y is maximised over instead of summed out.
    """
    roles, rows = parameters.roles, parameters.words[words]
    general = combine(roles[..., BACKGROUND] * rows[..., -1], roles[..., DOCUMENT] * parameters.pairs[pairs])
    return combine(general[..., None], roles[..., ASPECT, None] * rows[..., :-1])


def sentence_scores(corpus: Corpus, parameters: Parameters, combine: Combination = torch.add) -> Tensor:
    """[sentences, …, A] log p(a sentence's words and features | z = a)."""
    cells = parameters.aspects[..., 0, :]  # that a token has
    scores = [parameters.words.new_zeros(0, *cells.shape)]
    chunk_tokens = max(1, CELLS_AT_ONCE[cells.device.type] // cells.numel())
    for tokens, offsets in corpus.sentence_chunks(chunk_tokens):
        probabilities = word_probabilities(parameters, corpus.words[tokens], corpus.pairs[tokens], combine)
        scores.append(segment_sums(probabilities.log(), offsets))
    return with_features(corpus, parameters.centres, torch.cat(scores))


def with_features(corpus: Corpus, centres: Tensor | None, word_scores: Tensor) -> Tensor:
    """[sentences, …, A] all that sentences say of their aspects, from what their words say."""
    scores = word_scores
    if corpus.features is not None and centres is not None:
        scores = scores + feature_scores(corpus.features, centres).to(scores.dtype)
    return scores if corpus.temperature == 1 else scores / corpus.temperature


def stacks(corpora: Sequence[Corpus | None], aspect_count: int) -> Iterator[tuple[Corpus, list[int]]]:
    """Each corpus with the positions at which it stands, as many at a time as can be stacked.

    Run by run, the many small steps on a GPU would take longer than the sampling itself.
    """
    positions = defaultdict(list)
    for position, corpus in enumerate(corpora):
        if corpus:
            positions[corpus].append(position)
    for corpus, own in positions.items():
        cells = (
            corpus.token_count + corpus.vocabulary_size + corpus.document_count * aspect_count
        ) * aspect_count
        size = max(1, CELLS_AT_ONCE[corpus.words.device.type] // cells)
        for first in range(0, len(own), size):
            yield corpus, own[first : first + size]
