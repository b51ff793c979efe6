"""A fitted model: the parameters that all documents share, whichever engine found them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import torch
from torch import Tensor

from eatm.model.corpus import Corpus, owners, segment_sums
from eatm.model.counts import DOCUMENT, Assignment
from eatm.model.decoding import most_probable_assignment
from eatm.model.likelihood import sentence_scores, word_probabilities
from eatm.model.parameters import Parameters
from eatm.model.priors import Priors
from eatm.model.sequence import aspect_marginals
from eatm.text.encoded import EncodedCorpus

# The same in every aspect, so that an unknown word says nothing of its sentence and falls to its document.
_UNKNOWN_WORD_PROBABILITY = 1e-30
_UPDATES_OF_A_NEW_DOCUMENT = 8


@dataclass(frozen=True)
class FittedModel:
    """`aspects`, `roles` and `words` are as in `Parameters`, on the CPU."""

    aspects: Tensor
    roles: Tensor
    words: Tensor
    vocabulary: tuple[str, ...]
    priors: Priors

    @property
    def aspect_count(self) -> int:
        return self.aspects.shape[1]

    def ranked_words(self, aspect: int) -> list[str]:
        """An aspect's words, most probable first, without those that it only has from its prior."""
        probabilities = self.words[:, aspect].numpy()
        order = np.argsort(-probabilities, kind="stable")
        return [self.vocabulary[word] for word in order[probabilities[order] > probabilities.min()]]

    def assign(self, documents: EncodedCorpus) -> Assignment:
        """The most probable z and y of new documents. Each document's result depends on itself alone."""
        corpus = self._corpus(documents)
        return most_probable_assignment(corpus, self._fit_documents(corpus)[0])

    def completion_scores(self, documents: EncodedCorpus) -> Tensor:
        """[tokens] the log probability of every second token of new documents, given the other tokens.

        Words outside the vocabulary are observed but not scored.
        """
        corpus = self._corpus(documents)
        token_offsets = corpus.sentence_offsets[corpus.document_offsets]
        hidden = (torch.arange(corpus.token_count) - token_offsets[owners(token_offsets)]) % 2 == 1
        parameters, marginals = self._fit_documents(corpus.select(~hidden))
        scored = corpus.select(hidden & (corpus.words < len(self.vocabulary)))
        return (
            (marginals[scored.token_sentences] * word_probabilities(parameters, scored.words, scored.pairs))
            .sum(1)
            .log()
        )

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.vocabulary)}

    def _corpus(self, documents: EncodedCorpus) -> Corpus:
        unknown = len(self.vocabulary)
        numbers = np.array(
            [self._numbers.get(word, unknown) for word in documents.vocabulary], dtype=np.int32
        )
        return Corpus.from_encoded(
            replace(documents, words=numbers[documents.words], vocabulary=(*self.vocabulary, ""))
        )

    def _fit_documents(self, corpus: Corpus) -> tuple[Parameters, Tensor]:
        """Fit each ψᵈ by zero-order collapsed variational updates; also returns p(z) [sentences, A].

        A token is judged without its own count, or else every word would explain itself.
        """
        words = torch.nn.functional.pad(self.words.double(), (0, 0, 0, 1), value=_UNKNOWN_WORD_PROBABILITY)
        shared = Parameters(self.aspects.double(), self.roles.double(), words, pairs=torch.empty(0))
        prior, prior_total = self.priors.document_words, self.priors.document_words * corpus.vocabulary_size
        by_token = replace(corpus, pairs=torch.arange(corpus.token_count))
        own = shared.roles[DOCUMENT].expand(corpus.token_count)  # each token's p(y = document)
        for _ in range(_UPDATES_OF_A_NEW_DOCUMENT):
            counts = own.new_zeros(corpus.pair_count).index_add_(0, corpus.pairs, own)
            totals = segment_sums(counts, corpus.pair_offsets)[corpus.pair_documents] + prior_total
            others = replace(
                shared, pairs=(counts[corpus.pairs] - own + prior) / (totals[corpus.pairs] - own)
            )
            marginals = aspect_marginals(by_token, shared.aspects.log(), sentence_scores(by_token, others))
            chances = (
                marginals[by_token.token_sentences] / word_probabilities(others, corpus.words, by_token.pairs)
            ).sum(1)
            own = shared.roles[DOCUMENT] * others.pairs * chances
        return replace(shared, pairs=(counts + prior) / totals), marginals
