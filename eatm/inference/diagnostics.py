"""Whether a fit can be trusted: how its chains agree, and signs that it found no useful aspects."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch

from eatm.inference.chains import Reading
from eatm.inference.engines import engine_named
from eatm.inference.fitting import Fit
from eatm.model.counts import ASPECT

FEWEST_DRAWS = 4


def arviz_groups(
    traces: Sequence[Sequence[Reading]], burn_in: int
) -> dict[str, dict[str, list[list[float]]]]:
    """The samples as `arviz.from_dict` takes them: each quantity as [chains][draws]."""
    samples = [[reading for reading in trace if reading.sweep > burn_in] for trace in traces]
    return {
        "posterior": {
            name: [[getattr(one, name) for one in own] for own in samples] for name in Reading._fields[1:]
        }
    }


def _halves(draws: np.ndarray) -> np.ndarray:
    """[chains, n] -> [2 chains, n // 2], so that a chain that drifts disagrees with itself."""
    half = draws.shape[1] // 2
    return np.concatenate([draws[:, :half], draws[:, -half:]])


def _variances(halves: np.ndarray) -> tuple[float, float]:
    """The variance within chains, and the estimate of the posterior's."""
    length, within = halves.shape[1], halves.var(1, ddof=1).mean()
    return within, within * (length - 1) / length + halves.mean(1).var(ddof=1)


def varies(draws: np.ndarray) -> bool:
    """Whether `draws` [chains, n] allow the measures below."""
    return draws.shape[1] >= FEWEST_DRAWS and bool(np.ptp(_halves(draws), axis=1).any())


def split_r_hat(draws: np.ndarray) -> float:
    within, overall = _variances(_halves(draws))
    return float(np.sqrt(overall / within))


def effective_sample_size(draws: np.ndarray) -> float:
    """Autocorrelations are summed in pairs while these stay positive and fall (Geyer, 1992)."""
    halves = _halves(draws)
    (within, overall), length = _variances(halves), halves.shape[1]
    spectrum = np.fft.rfft(halves - halves.mean(1, keepdims=True), 2 * length)
    covariances = np.fft.irfft(np.abs(spectrum) ** 2)[:, :length].mean(0) / length
    correlations = np.concatenate([[1], 1 - (within - covariances[1:]) / overall])
    pairs = correlations[: length // 2 * 2].reshape(-1, 2).sum(1)
    time = 2 * np.minimum.accumulate(pairs).clip(min=0).sum() - 1
    return float(halves.size / max(time, 1 / np.log10(halves.size)))


def convergence(fit: Fit) -> dict[str, float]:
    """The worst R-hat and effective sample size among the quantities that samplers read."""
    # [quantities, chains, samples], without the sweep's number
    quantities = np.array([chain.trace[-chain.samples :] for chain in fit.chains]).transpose(2, 0, 1)[1:]
    if fit.best.elbo is not None or not (varying := list(filter(varies, quantities))):
        return {}
    return {"r_hat": max(map(split_r_hat, varying)), "ess": min(map(effective_sample_size, varying))}


_LEAST_ASPECT_WORDS = 0.1
_MOST_SENTENCES_IN_ONE_ASPECT = 0.8
_LEAST_AGREEMENT, _LEAST_STABILITY, _ASPECTS_NAMED = 0.75, 0.6, 5
# On real text the words' roles mix slowly, which keeps R-hat near 2 while all chains give the same aspects.
_HIGH_R_HAT, _CLOSE_AGREEMENT, _FAR_R_HAT = 2.0, 0.85, 3.0
_MOST_RISE, _NOISE = 0.01, 4.0  # of the log joint for each token; chance adds _NOISE / √tokens


def symptoms(fit: Fit, is_timed: bool = False) -> Iterator[str]:
    """A sentence or two on each sign, with what to try."""
    yield from _degeneration(fit)
    yield from _unrest(fit, is_timed)


def _unrest(fit: Fit, is_timed: bool) -> Iterator[str]:
    engine, r_hat = engine_named(fit.schedule.name), convergence(fit).get("r_hat", 1)
    agreement, chains = fit.agreement, "chains" if fit.best.elbo is None else "restarts"
    longer = f"inference.{'seconds' if is_timed else next(iter(engine.lengths), '')}"
    if engine.lengths and _is_climbing(fit):
        yield (f"The {chains} have not settled: they were still improving when they stopped. Raise {longer}.")
    elif agreement is None:
        if r_hat > _HIGH_R_HAT:
            yield f"The chain has not settled (R-hat {r_hat:.1f}). Raise {longer}, or chains."
    elif agreement < (_CLOSE_AGREEMENT if r_hat > _HIGH_R_HAT else _LEAST_AGREEMENT):
        shaky = [str(at) for at, own in enumerate(fit.model.stability or ()) if own < _LEAST_STABILITY]
        which = f" The unstable aspects are {', '.join(shaky)}." if 0 < len(shaky) <= _ASPECTS_NAMED else ""
        scouts = "inference.scouts=64, " if "scouts" in engine.keys else "inference=gibbs, "
        first = "" if fit.schedule.scouts else scouts
        yield (
            f"The {chains} disagree: two of them put {agreement:.0%} of the sentences in the same aspect"
            f"{f' (R-hat {r_hat:.1f})' if r_hat > _HIGH_R_HAT else ''}, "
            f"so another seed may give other aspects.{which} "
            f"Try {first}fewer model.aspects, model.seed_words, or more documents."
        )
    elif r_hat > _FAR_R_HAT:
        yield (
            f"The chains agree on the aspects, but have not settled on the words' roles (R-hat {r_hat:.1f}). "
            f"If you rely on those, raise {longer}."
        )


def _is_climbing(fit: Fit) -> bool:
    """Whether the log joint of the later samples lies above that of the earlier ones."""
    joints = np.array(
        [[one.log_joint for one in chain.trace[-max(2, chain.samples) :]] for chain in fit.chains]
    )
    if not (half := joints.shape[1] // 2):
        return False
    rise = joints[:, -half:].mean() - joints[:, :half].mean()
    return bool(rise > _MOST_RISE + _NOISE / np.sqrt(len(fit.assignment.sources) * len(joints)))


def _degeneration(fit: Fit) -> Iterator[str]:
    count = fit.model.aspect_count
    shares = torch.bincount(fit.assignment.aspects, minlength=count) / len(fit.assignment.aspects)
    if (share := float(fit.model.roles[ASPECT])) < _LEAST_ASPECT_WORDS:
        yield (
            f"The fit has degenerated: only {share:.0%} of the words belong to an aspect. "
            "Lower model.beta, or give more documents."
        )
    elif count > 2 and shares.max() > _MOST_SENTENCES_IN_ONE_ASPECT:
        yield (
            f"The fit has degenerated: one aspect holds {shares.max():.0%} of the sentences. "
            "Lower model.beta, or raise model.alpha."
        )
    elif (empty := int((shares == 0).sum())) > count / 4:
        yield f"{empty} of the {count} aspects are empty. Lower model.aspects, or use model.aspects=auto."
