"""The model's distributions."""

from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor

from eatm.model.priors import Priors


def word_priors(priors: Priors, like: Tensor) -> Tensor:
    """[A + 1] β for each column of a [V, A + 1] table."""
    values = torch.full(like.shape[1:], float(priors.aspect_words), device=like.device)
    values[-1:].fill_(priors.background_words)
    return values


@dataclass(frozen=True)
class Parameters:
    """Probabilities, laid out as `Counts` are.

    Attributes:
        aspects: [1, A] θ, or [A + 1, A] transitions whose last row starts a document.
        roles: [3] π.
        words: [V, A + 1] each φᵃ, and last φᴮ.
        pairs: [pairs] ψᵈ at the words that document d has.
    """

    aspects: Tensor
    roles: Tensor
    words: Tensor
    pairs: Tensor

    @property
    def aspect_count(self) -> int:
        return self.aspects.shape[1]

    @property
    def has_transitions(self) -> bool:
        return len(self.aspects) > 1

    def map(self, function: Callable[[Tensor], Tensor]) -> "Parameters":
        return Parameters(**{name: function(tensor) for name, tensor in vars(self).items()})

    def __add__(self, other: "Parameters") -> "Parameters":
        return Parameters(**{name: tensor + getattr(other, name) for name, tensor in vars(self).items()})

    def reordered(self, order: Tensor) -> "Parameters":
        """The same model with aspect `order[i]` numbered i."""
        with_last = torch.cat([order, order.new_full((1,), self.aspect_count)])
        aspects = self.aspects[with_last] if self.has_transitions else self.aspects
        return Parameters(aspects[:, order], self.roles, self.words[:, with_last], self.pairs)
