"""What `model=paper` and `model=extended` stand for."""

from dataclasses import dataclass, replace

from eatm.model.priors import Priors
from eatm.settings import ModelSettings


@dataclass(frozen=True)
class Variant:
    """`learned` names the priors that the burn-in fits to the data, starting from `priors`."""

    priors: Priors
    learned: tuple[str, ...] = ()
    transitions: bool = False
    masking: bool = False


_VARIANTS = {
    "paper": Variant(Priors()),
    "extended": Variant(
        Priors(aspects=0.5, roles=20.0, background_words=0.3, document_words=0.03, aspect_words=0.05),
        learned=(),
        transitions=True,
        masking=True,
    ),
}


def variant_of(settings: ModelSettings) -> Variant:
    """The named variant, with every prior that the user gave held at that value."""
    variant = _VARIANTS[settings.name]
    stated = {"aspects": settings.alpha, "roles": settings.gamma}
    stated |= dict.fromkeys(("background_words", "document_words", "aspect_words"), settings.beta)
    given = {name: float(value) for name, value in stated.items() if value is not None}
    learned = tuple(name for name in variant.learned if name not in given)
    return replace(variant, priors=variant.priors._replace(**given), learned=learned)
