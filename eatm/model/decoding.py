"""The paper's last step: the jointly most probable z and y under fixed parameters."""

from collections.abc import Sequence

import torch
from torch import Tensor

from eatm.model.corpus import Corpus
from eatm.model.counts import Assignment
from eatm.model.likelihood import role_weights, sentence_scores, stacks
from eatm.model.parameters import Parameters
from eatm.model.sequence import choose_aspects


def most_probable_aspects(corpus: Corpus, parameters: Parameters) -> Tensor:
    """[sentences] z, or [sentences, runs] under stacked parameters."""
    parameters = parameters.map(Tensor.double)
    scores = sentence_scores(corpus, parameters, torch.maximum)
    return choose_aspects(
        corpus, parameters.aspects.log(), scores, torch.amax, lambda best, _: best.argmax(-1)
    )


def most_probable_aspects_of_each(corpora: Sequence[Corpus], runs: Sequence[Parameters]) -> list[Tensor]:
    """Each run's z [sentences] on its corpus."""
    found: dict[int, Tensor] = {}
    for corpus, positions in stacks(corpora, runs[0].aspect_count):
        aspects = most_probable_aspects(corpus, Parameters.stacked([runs[one] for one in positions]))
        found.update(zip(positions, aspects.T.contiguous(), strict=True))
    return [found[position] for position in range(len(runs))]


def most_probable_roles(corpus: Corpus, parameters: Parameters, aspects: Tensor) -> Tensor:
    """[tokens] y, given z as `aspects` [sentences]."""
    return role_weights(corpus, parameters, aspects).argmax(1)


def most_probable_assignment(corpus: Corpus, parameters: Parameters) -> Assignment:
    aspects = most_probable_aspects(corpus, parameters)
    roles = most_probable_roles(corpus, parameters, aspects)
    return Assignment.from_roles(corpus, aspects, roles, parameters.aspect_count)
