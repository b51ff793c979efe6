"""A fitted model: the parameters that all documents share, whichever engine found them."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import torch
from torch import Tensor

from eatm.model.corpus import Corpus
from eatm.model.counts import Labels, Posterior
from eatm.model.decoding import most_probable_assignment
from eatm.model.features import Features
from eatm.model.new_documents import completion_scores, infer
from eatm.model.parameters import Parameters
from eatm.model.priors import Priors
from eatm.text.encoded import EncodedCorpus, numbered
from eatm.text.encoding import MASKS, is_masked

_TOP_WORDS = 10
_CPU = torch.device("cpu")


@dataclass(frozen=True)
class FittedModel:
    """`aspects`, `roles`, `words` and `centres` are as in `Parameters`, on the CPU.

    Attributes:
        temperature: at which it labels sentences.
        soft: whether it labels by each sentence's and word's own posterior, and not by the joint MAP.
        stability: each aspect's overlap with its match in the chains, if there were several.
        aspect_counts, word_totals: [1 or A + 1, A] and [A + 1], what the probabilities rest on.
    """

    aspects: Tensor
    roles: Tensor
    words: Tensor
    vocabulary: tuple[str, ...]
    priors: Priors
    centres: Tensor | None = None
    features: Features = field(default_factory=Features)
    temperature: float = 1.0
    soft: bool = False
    stability: tuple[float, ...] | None = None
    aspect_counts: Tensor | None = None
    word_totals: Tensor | None = None

    @property
    def aspect_count(self) -> int:
        return self.aspects.shape[1]

    @property
    def shared(self) -> Parameters:
        return Parameters(self.aspects, self.roles, self.words, torch.empty(0, device="cpu"), self.centres)

    def with_parameters(self, new: Parameters) -> "FittedModel":
        return replace(self, aspects=new.aspects, roles=new.roles, words=new.words, centres=new.centres)

    def top_words(self, aspect: int, count: int = _TOP_WORDS) -> tuple[str, ...]:
        """Most probable first, without masks, and without the words that it only has from its prior."""
        probabilities = self.words[:, aspect].numpy()
        seen = np.flatnonzero(probabilities > probabilities.min())
        if len(seen) > (enough := count + len(MASKS)):  # which spares sorting the vocabulary
            seen = seen[probabilities[seen] >= np.partition(probabilities[seen], -enough)[-enough]]
        ranked = (self.vocabulary[word] for word in seen[np.argsort(-probabilities[seen], kind="stable")])
        return tuple(word for word in ranked if not is_masked(word))[:count]

    def posterior(self, documents: EncodedCorpus, device: torch.device) -> Posterior:
        """Of new documents. Each document's result depends on itself alone."""
        corpus = self._corpus(documents).tempered(self.temperature).to(device)
        return infer(corpus, self.shared.to(device), self.priors.document_words)[1].cpu()

    def assign(self, documents: EncodedCorpus) -> Labels:
        """The most probable z and y of new documents."""
        corpus = self._corpus(documents).tempered(self.temperature)
        parameters, posterior = infer(corpus, self.shared, self.priors.document_words)
        return posterior.labels(
            posterior.most_probable(corpus) if self.soft else most_probable_assignment(corpus, parameters)
        )

    def completion_scores(self, documents: EncodedCorpus, device: torch.device = _CPU) -> Tensor:
        """[tokens] the log probability of every second known word of new documents, given the others."""
        corpus = Corpus.from_encoded(documents.renumbered(self._numbers), self.features.for_scoring).to(
            device
        )
        return completion_scores(corpus, self.shared.to(device), self.priors.document_words).cpu()

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return numbered(self.vocabulary)

    def _corpus(self, documents: EncodedCorpus) -> Corpus:
        return Corpus.from_encoded(documents.renumbered(self._numbers), self.features)
