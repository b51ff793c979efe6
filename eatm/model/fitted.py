"""A fitted model: the parameters that all documents share, whichever engine found them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from torch import Tensor

from eatm.model.corpus import Corpus
from eatm.model.counts import Assignment
from eatm.model.decoding import most_probable_assignment
from eatm.model.new_documents import completion_scores, fit_documents
from eatm.model.parameters import Parameters
from eatm.model.priors import Priors
from eatm.text.encoded import EncodedCorpus, numbered
from eatm.text.encoding import MASKS, is_masked

_TOP_WORDS = 10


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

    @property
    def shared(self) -> Parameters:
        return Parameters(self.aspects, self.roles, self.words, pairs=torch.empty(0, device="cpu"))

    def top_words(self, aspect: int) -> tuple[str, ...]:
        """Most probable first, without masks, and without the words that it only has from its prior."""
        probabilities = self.words[:, aspect].numpy()
        seen = np.flatnonzero(probabilities > probabilities.min())
        if len(seen) > (enough := _TOP_WORDS + len(MASKS)):  # which spares sorting the vocabulary
            seen = seen[probabilities[seen] >= np.partition(probabilities[seen], -enough)[-enough]]
        ranked = (self.vocabulary[word] for word in seen[np.argsort(-probabilities[seen], kind="stable")])
        return tuple(word for word in ranked if not is_masked(word))[:_TOP_WORDS]

    def assign(self, documents: EncodedCorpus) -> Assignment:
        """The most probable z and y of new documents. Each document's result depends on itself alone."""
        corpus = self._corpus(documents)
        parameters, _ = fit_documents(corpus, self.shared, self.priors.document_words)
        return most_probable_assignment(corpus, parameters)

    def completion_scores(self, documents: EncodedCorpus) -> Tensor:
        """[tokens] the log probability of every second known word of new documents, given the others."""
        return completion_scores(self._corpus(documents), self.shared, self.priors.document_words)

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return numbered(self.vocabulary)

    def _corpus(self, documents: EncodedCorpus) -> Corpus:
        return Corpus.from_encoded(documents.renumbered(self._numbers))
