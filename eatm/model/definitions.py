"""What `model=paper` and `model=extended` stand for."""

from dataclasses import dataclass, replace

from eatm.model.priors import Priors
from eatm.settings import ModelSettings


@dataclass(frozen=True)
class Variant:
    priors: Priors
    transitions: bool = False
    masking: bool = False


_VARIANTS = {
    "paper": Variant(Priors()),
    "extended": Variant(
        Priors(aspects=0.5, roles=20.0, background_words=0.1, document_words=0.03, aspect_words=0.05),
        transitions=True,
        masking=True,
    ),
}


def variant_of(settings: ModelSettings) -> Variant:
    """The named variant, with the priors that the user gave in place of its own."""
    variant = _VARIANTS[settings.name]
    stated = {"aspects": settings.alpha, "roles": settings.gamma}
    stated |= dict.fromkeys(("background_words", "document_words", "aspect_words"), settings.beta)
    given = {name: float(value) for name, value in stated.items() if value is not None}
    return replace(variant, priors=variant.priors._replace(**given))
