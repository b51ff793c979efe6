"""The model's symmetric Dirichlet priors."""

from typing import NamedTuple


class Priors(NamedTuple):
    """The defaults are the paper's, which gives all three kinds of word distribution one β."""

    aspects: float = 5.0  # α, on θ or on each row of the transitions
    roles: float = 20.0  # γ, on π
    background_words: float = 0.01  # β, on φᴮ
    document_words: float = 0.01  # β, on each ψᵈ
    aspect_words: float = 0.01  # β, on each φᵃ
