"""The model's distributions."""

from collections.abc import Callable, Sequence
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
        centres: [A, F] each μᵃ, if sentences have features.

    Several runs on one corpus can be stacked, as [runs, 1 or A + 1, A], [runs, 3], [V, runs, A + 1],
    [pairs, runs] and [runs, A, F]. A shape with … has that axis there if the parameters are stacked.
    """

    aspects: Tensor
    roles: Tensor
    words: Tensor
    pairs: Tensor
    centres: Tensor | None = None

    @classmethod
    def stacked(cls, runs: Sequence["Parameters"]) -> "Parameters":
        axes = {"aspects": 0, "roles": 0, "words": 1, "pairs": 1, "centres": 0}
        return cls(
            *(torch.stack([getattr(run, name) for run in runs], axes[name]) for name in runs[0].tensors)
        )

    @property
    def tensors(self) -> dict[str, Tensor]:
        return {name: tensor for name, tensor in vars(self).items() if tensor is not None}

    @property
    def aspect_count(self) -> int:
        return self.aspects.shape[-1]

    @property
    def has_transitions(self) -> bool:
        return self.aspects.shape[-2] > 1

    def map(self, function: Callable[[Tensor], Tensor]) -> "Parameters":
        return Parameters(**{name: function(tensor) for name, tensor in self.tensors.items()})

    def to(self, device: torch.device) -> "Parameters":
        return self.map(lambda tensor: tensor.to(device))

    def __add__(self, other: "Parameters") -> "Parameters":
        return Parameters(**{name: tensor + getattr(other, name) for name, tensor in self.tensors.items()})

    def reordered(self, order: Tensor) -> "Parameters":
        """The same model with aspect `order[i]` numbered i."""
        with_last = torch.cat([order, order.new_full((1,), self.aspect_count)])
        aspects = self.aspects[with_last] if self.has_transitions else self.aspects
        centres = None if self.centres is None else self.centres[order]
        return Parameters(aspects[:, order], self.roles, self.words[:, with_last], self.pairs, centres)
