"""Whether a fit can be trusted, in words for the page. The fit's own warnings decide."""

from collections.abc import Iterator
from dataclasses import dataclass
from statistics import fmean
from typing import TYPE_CHECKING

from eatm.report.display import percent

if TYPE_CHECKING:
    from eatm.run import LearnedRun

MIXED = 1.1  # the R-hat up to which chains count as one
_UNMIXED = (
    "So they still differ in the roles of single words. On real text these mix slowly even once the aspects "
    "stand, and around 2 is usual. It matters if you rely on those roles."
)


@dataclass(frozen=True)
class Convergence:
    """`noun` and `step` are the engine's words for a chain and a sweep.

    `kept` is the place of the chain that the model comes from, if one was chosen among several.
    """

    verdict: str
    advice: str
    findings: list[str]
    noun: str
    step: str
    kept: int | None


def convergence_of(run: "LearnedRun") -> Convergence:
    noun, step = ("restart", "pass") if _is_variational(run) else ("chain", "sweep")
    kept = _kept_chain(run)
    return Convergence(*_verdict(run, noun), list(_findings(run, noun, kept)), noun, step, kept)


def agreement_in_words(agreement: float, noun: str) -> str:
    return f"Any two {noun}s put about {percent(agreement)} of the sentences in the same aspect."


def _is_variational(run: "LearnedRun") -> bool:
    return "elbo" in run.metrics


def _is_averaged(run: "LearnedRun") -> bool:
    return bool(run.fitted and (run.fitted.schedule or {}).get("scouts"))


def _kept_chain(run: "LearnedRun") -> int | None:
    """A run does not record it, but its `log_joint` is that chain's mean over its samples."""
    log_joint = run.metrics.get("log_joint")
    if len(run.traces) < 2 or _is_averaged(run) or not isinstance(log_joint, float):
        return None
    distances = {}
    for place, trace in enumerate(run.traces):
        samples = trace[-1:] if _is_variational(run) else [one for one in trace if one.sweep > run.burn_in]
        if samples:
            distances[place] = abs(fmean(one.log_joint for one in samples) - log_joint)
    return min(distances, key=distances.__getitem__, default=None)


def _verdict(run: "LearnedRun", noun: str) -> tuple[str, str]:
    if run.warnings:
        return "Treat this fit with care.", " ".join(run.warnings)
    if not _is_variational(run) and "r_hat" not in run.metrics:
        return (
            "There is too little to tell whether the fit has settled.",
            "R-hat needs four samples that vary. Raise inference.samples, or the time budget.",
        )
    if len(run.traces) == 1:
        return (
            "The fit shows no sign of needing a longer run.",
            f"But one {noun} cannot show whether another seed finds the same aspects. To see, add chains=4.",
        )
    return (
        "The aspects have settled.",
        f"The {noun}s had stopped improving and largely agree, so there is no need for a longer run. "
        "Another seed may still change its least stable aspects.",
    )


def _findings(run: "LearnedRun", noun: str, kept: int | None) -> Iterator[str]:
    chains = len(run.traces)
    yield f"A {noun} is one attempt at the fit, with random numbers of its own that the seed decides."
    if chains > 1 and _is_averaged(run):
        yield f"All {chains} chains are kept: they start from one solution, and the model is their average."
    elif kept is not None:
        reason = "ELBO, which is not what the lines show" if _is_variational(run) else "mean log joint"
        yield f"The model is that of {noun} {kept + 1}, the thick line. It has the highest {reason}."
    if isinstance(agreement := run.metrics.get("chain_agreement"), float):
        yield agreement_in_words(agreement, noun)
    if isinstance(r_hat := run.metrics.get("r_hat"), float):
        compared = "the chains and their halves" if chains > 1 else "the two halves of the samples"
        yield (
            f"R-hat is {r_hat:.2f}. It compares {compared} on the figures below, and is 1 if all are alike. "
            + ("So they have mixed." if r_hat <= MIXED else _UNMIXED)
        )
