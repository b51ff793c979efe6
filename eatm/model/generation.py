"""Drawing documents from a fitted model."""

import numpy as np
import torch

from eatm.model.corpus import Corpus
from eatm.model.counts import Assignment
from eatm.model.features import Features, feature_scores
from eatm.model.fitted import FittedModel
from eatm.model.sequence import choose_aspects
from eatm.text.encoded import EncodedCorpus


def draw_documents(
    model: FittedModel, shape: tuple[int, int, int], random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Words [documents, sentences, words] and z [documents, sentences]. Each document draws a new ψᵈ."""
    layout = EncodedCorpus.from_lists(np.zeros(shape, int).tolist(), model.vocabulary)
    corpus, count = Corpus.from_encoded(layout, Features(model.features.position)), model.aspect_count
    scores = torch.zeros(corpus.sentence_count, count, dtype=torch.float64)
    if corpus.features is not None and model.centres is not None:  # a sentence's position is given
        scores = feature_scores(corpus.features, model.centres[:, :1])

    def draw(log_weights: torch.Tensor, _: object) -> torch.Tensor:
        return (log_weights + torch.from_numpy(random.gumbel(size=log_weights.shape))).argmax(-1)

    aspects = choose_aspects(corpus, model.aspects.double().log(), scores, torch.logsumexp, draw)
    roles = torch.from_numpy(_draw(model.roles.numpy(), corpus.token_count, random))
    sources = Assignment.from_roles(corpus, aspects, roles, count).sources.numpy().reshape(shape)
    words = np.empty(shape, int)
    for source in range(count + 1):
        words[sources == source] = _draw(model.words[:, source].numpy(), (sources == source).sum(), random)
    for own_words, own in zip(words, sources == count + 1, strict=True):
        psi = random.dirichlet(np.full(len(model.vocabulary), model.priors.document_words))
        own_words[own] = _draw(psi, own.sum(), random)
    return words, aspects.numpy().reshape(shape[:2])


def _draw(weights: np.ndarray, count: int, random: np.random.Generator) -> np.ndarray:
    return random.choice(len(weights), count, p=weights / weights.sum(dtype=np.float64))
