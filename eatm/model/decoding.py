"""The paper's last step: the jointly most probable z and y under fixed parameters."""

import torch

from eatm.model.corpus import Corpus
from eatm.model.counts import Assignment
from eatm.model.likelihood import role_weights, sentence_scores
from eatm.model.parameters import Parameters
from eatm.model.sequence import choose_aspects


def most_probable_aspects(corpus: Corpus, parameters: Parameters) -> torch.Tensor:
    """[sentences] the z of `most_probable_assignment`."""
    parameters = parameters.map(torch.Tensor.double)
    scores = sentence_scores(corpus, parameters, torch.maximum)
    return choose_aspects(
        corpus, parameters.aspects.log(), scores, torch.amax, lambda best, _: best.argmax(1)
    )


def most_probable_assignment(corpus: Corpus, parameters: Parameters) -> Assignment:
    aspects = most_probable_aspects(corpus, parameters)
    roles = role_weights(corpus, parameters, aspects).argmax(1)
    return Assignment.from_roles(corpus, aspects, roles, parameters.aspect_count)
