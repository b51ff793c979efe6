"""What `model=paper`, `model=extended` and `model=semantic` stand for, in each edition.

A released edition never changes, since the records of old jobs rely on it.
"""

from dataclasses import dataclass, fields, replace
from typing import Any

from eatm.model.priors import Priors
from eatm.settings import Settings


@dataclass(frozen=True)
class Variant:
    """The keys of `model`, with none left open. `scouting` is whether `gibbs` sends scouts unasked."""

    priors: Priors
    transitions: bool = False
    position: bool = False
    lemmas: bool = False
    masking: bool = False
    stop_words: str | tuple[str, ...] = "default"
    embedder: str | None = None
    temperature: float = 1.0
    scouting: bool = False

    def keys(self) -> dict[str, Any]:
        """The settings of `model` that give this variant under any name."""
        priors = dict(zip(_PRIOR_KEYS, self.priors, strict=True))
        return priors | {key: getattr(self, key) for key in _KEYS} | {"embedder": self.embedder or "none"}


_PRIOR_KEYS = ("alpha", "gamma", "background_beta", "document_beta", "aspect_beta")  # as in `Priors`
_KEYS = [one.name for one in fields(Variant) if one.name not in ("priors", "scouting")]

_FIRST = Variant(Priors(0.5, 20.0, 0.1, 0.03, 0.05), transitions=True, lemmas=True, masking=True)
_EXTENDED = {
    1: _FIRST,
    2: replace(
        _FIRST, priors=Priors(0.5, 20.0, 0.1, 0.03, 0.06), position=True, temperature=1.15, scouting=True
    ),
}


def _named(name: str, edition: int) -> Variant:
    if name == "paper":
        return Variant(Priors())
    if name == "extended":
        return _EXTENDED[edition]
    return replace(_EXTENDED[edition], embedder="sentence-transformers/all-MiniLM-L6-v2", temperature=4.0)


def variant_of(settings: Settings) -> Variant:
    """The named variant, with the keys that the user gave in place of its own."""
    variant, model = _named(settings.model.name, settings.edition), settings.model

    def prior(key: str, own: float) -> float:
        stated = getattr(model, key), model.beta if key.endswith("beta") else None, own
        return next(float(value) for value in stated if value is not None)

    given = {key: getattr(model, key) for key in _KEYS if getattr(model, key) is not None}
    if isinstance(model.stop_words, list):
        given["stop_words"] = tuple(model.stop_words)
    if model.embedder in ("none", ""):
        given["embedder"] = None
    return replace(variant, priors=Priors(*map(prior, _PRIOR_KEYS, variant.priors)), **given)
