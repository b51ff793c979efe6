"""What a reader calls a metric or a setting, and what a comparison must know of each metric."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from eatm.experiments.comparison.results import shown

TIME = "fitting_seconds"
LOWER, NEITHER, HIGHER = -1, 0, 1


class Measure(NamedTuple):
    """Two of its values compare only if the jobs agree in what it `needs`: `model` or `vocabulary`."""

    title: str
    better: int = HIGHER
    needs: tuple[str, ...] = ()


_MEASURES = {
    "perplexity": Measure("Held-out perplexity", LOWER, ("vocabulary",)),
    "log_joint": Measure("Log joint per token", needs=("model", "vocabulary")),
    "elbo": Measure("ELBO", needs=("model", "vocabulary")),
    "npmi": Measure("NPMI coherence", needs=("vocabulary",)),
    "nmi": Measure("NMI"),
    "purity": Measure("Purity"),
    "test_nmi": Measure("NMI on the test set"),
    "test_purity": Measure("Purity on the test set"),
    "least_stability": Measure("Least stability"),
    "chain_agreement": Measure("Chain agreement"),
    "r_hat": Measure("R-hat", LOWER),
    "ess": Measure("Effective sample size"),
    TIME: Measure("Fitting time (s)", LOWER),
    "peak_memory_mb": Measure("Peak memory (MB)", LOWER),
    "peak_gpu_memory_mb": Measure("Peak GPU memory (MB)", LOWER),
    "precision": Measure("Precision"),
    "recall": Measure("Recall"),
    "f1": Measure("F1"),
    "group_purity": Measure("Purity of patterns"),
    "rouge1": Measure("ROUGE-1"),
    "rouge2": Measure("ROUGE-2"),
    **{
        f"{picked}_{name}": Measure(f"{picked.capitalize()} {title}")
        for picked in ("own", "matched")
        for name, title in (("precision", "precision"), ("recall", "recall"), ("f", "F"))
    },
}
_SETTINGS = {
    "input": "Corpus",
    "inference": "Engine",
    "model.alpha": "α",
    "model.beta": "β",
    "model.gamma": "γ",
    "inference.burn_in": "Burn-in",
    "inference.seconds": "Time budget (s)",
    "patterns.enabled": "Patterns",
    "patterns.method": "Pattern method",
    "parser.model": "Parser",
}
# Their values need no key beside them.
_NAMES = ("input", "genre", "task", "method", "model", "inference")


def measure(metric: str) -> Measure:
    if metric in _MEASURES:
        return _MEASURES[metric]
    if metric.endswith("_seconds"):
        return Measure(f"{_words(metric.removesuffix('_seconds'))} time (s)", LOWER)
    return Measure(_words(metric), NEITHER)


def setting_title(key: str) -> str:
    return _SETTINGS.get(key) or _words(key.rpartition(".")[2])


def _words(name: str) -> str:
    return name.replace("_", " ").capitalize()


def described(keys: Sequence[str], values: Sequence[Any]) -> str:
    """Such as `gibbs, aspects=5`."""
    return ", ".join(
        shown(value) if key in _NAMES else f"{key.rpartition('.')[2]}={shown(value)}"
        for key, value in zip(keys, values, strict=True)
        if value is not None or key not in _NAMES
    )


def printed(value: Any) -> str:
    """A setting's value for a reader who never saw the command line."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "default" if value is None else shown(value)


def heading(keys: Sequence[str], values: Sequence[Any]) -> str:
    """Such as `gibbs, β = 0.1`."""
    return ", ".join(
        shown(value) if key in _NAMES else f"{setting_title(key)} = {printed(value)}"
        for key, value in zip(keys, values, strict=True)
        if value is not None or key not in _NAMES
    )
