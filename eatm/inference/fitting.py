"""From problems to fitted models: run their chains, make one estimate of them, and label the corpus."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from operator import add

import torch

from eatm.inference.chains import Chain
from eatm.inference.devices import CPU, devices_for, using_resources
from eatm.inference.engines import engine_named
from eatm.inference.pairing import agreement, order_like, stability
from eatm.inference.problem import Problem
from eatm.model.corpus import Corpus, owners
from eatm.model.counts import Assignment, Labels, Posterior
from eatm.model.decoding import most_probable_aspects_of_each, most_probable_roles
from eatm.model.fitted import FittedModel
from eatm.model.parameters import Parameters
from eatm.model.soft_counts import SoftEstimate, position_centres, soft_estimate
from eatm.settings import InferenceSettings
from eatm.stopwatch import Stopwatch

_CHAINS_COMPARED = 8


@dataclass(frozen=True)
class Fit:
    """A model and its corpus's labels, with aspects in reading order. All but `chains` is on the CPU.

    Attributes:
        order: aspect i was number `order[i]` in the best chain, and among the seed words.
        schedule: the one that was followed.
        seconds_to_conclude: what the estimate and the labels took after the engine's work.
        agreement: between the chains, if there are several.
    """

    model: FittedModel
    assignment: Labels
    posterior: Posterior
    order: tuple[int, ...]
    chains: tuple[Chain, ...]
    schedule: InferenceSettings
    seconds_to_conclude: float = 0.0
    agreement: float | None = None

    @property
    def best(self) -> Chain:
        return max(self.chains, key=_merit)


def _merit(chain: Chain) -> float:
    return chain.log_joint if chain.elbo is None else chain.elbo


def fit(problem: Problem, stopwatch: Stopwatch) -> Fit:
    device = devices_for(problem.settings)[0]
    with using_resources(problem.settings.thread_count, device):
        return fit_together([problem], device, stopwatch)[0]


def fit_together(problems: Sequence[Problem], device: torch.device, stopwatch: Stopwatch) -> list[Fit]:
    """What each of a batch's problems gives alone. Call it while `using_resources`."""
    chains = engine_named(problems[0].settings.inference.name).fit(problems, device, stopwatch)
    concluding = Stopwatch()
    with using_resources(1, device), concluding("fitting"):
        distinct = dict(zip(map(_labelled, problems), problems, strict=True))
        moved = {key: problem.corpus_to_label(device) for key, problem in distinct.items()}
        corpora = [moved[_labelled(problem)] for problem in problems]
        starts = [
            placed(one, corpus, _start(one, own, device))
            for one, corpus, own in zip(problems, corpora, chains, strict=True)
        ]
        is_soft = problems[0].schedule.soft_updates
        joint = [None] * len(starts) if is_soft else most_probable_aspects_of_each(corpora, starts)
        fits = list(map(_conclude, problems, chains, corpora, starts, joint))
    stopwatch.add("fitting", seconds := concluding.seconds["fitting"])
    compared = _compared(problems, fits, corpora, device)
    return [replace(one, seconds_to_conclude=seconds / len(fits)) for one in compared]


def _labelled(problem: Problem) -> tuple[Corpus, bool, float]:
    return problem.corpus, problem.features.position, problem.variant.temperature


def aligned_draws(fitted: Fit) -> list[list[Parameters]]:
    """Each chain's kept samples, with their aspects numbered as the model's."""
    orders = [order_like(chain.parameters.to(CPU), fitted.model.shared) for chain in fitted.chains]
    return [
        [draw.to(CPU).reordered(torch.from_numpy(order)) for draw in chain.draws]
        for chain, order in zip(fitted.chains, orders, strict=True)
    ]


def _start(problem: Problem, chains: Sequence[Chain], device: torch.device) -> Parameters:
    """Chains from one consensus share a mode, and are averaged. Of others, the best is kept."""
    best = max(chains, key=_merit)
    kept = best.parameters.to(device)
    if not (best.schedule or problem.schedule).scouts:
        return kept
    others = (chain.parameters.to(device) for chain in chains if chain is not best)
    aligned = (one.reordered(torch.from_numpy(order_like(one, kept)).to(device)) for one in others)
    return reduce(add, aligned, kept).map(lambda total: total / len(chains))


def placed(problem: Problem, corpus: Corpus, parameters: Parameters) -> Parameters:
    """An engine's `parameters`, with centres for the positions too."""
    padded = problem.to_label_by(parameters, corpus.words.device)
    if problem.features.position and padded.centres is not None:
        padded.centres[:, 0] = position_centres(corpus, padded, problem.variant.priors)
    return padded


def estimate(problem: Problem, corpus: Corpus, start: Parameters) -> SoftEstimate:
    """The schedule's soft updates. With none, the parameters stay those of `start`."""
    updates, steered = problem.schedule.soft_updates or 0, problem.steered_counts(start.words.device)
    found = soft_estimate(
        corpus, start, problem.variant.priors, updates, steered, held=problem.features.position
    )
    return found if updates else replace(found, parameters=start)


def _conclude(
    problem: Problem, chains: Sequence[Chain], corpus: Corpus, start: Parameters, joint: torch.Tensor | None
) -> Fit:
    """`corpus`, `start` and the z [sentences] of the `joint` MAP, if that is to label, are on the device."""
    count, found = problem.aspect_count, estimate(problem, corpus, start)
    posterior = found.posterior.cpu()
    if joint is None:
        aspects, roles = posterior.aspects.argmax(1), posterior.roles.argmax(1)
    else:
        aspects, roles = joint.cpu(), most_probable_roles(corpus, start, joint).cpu()
    order = _reading_order(problem.corpus, aspects, count)
    on_device = order.to(start.words.device)
    # Copies, since a view would keep the whole batch's tensors alive, and be pickled with them.
    ordered = (
        replace(found.parameters, pairs=start.pairs[:0])
        .reordered(on_device)
        .map(lambda one: one.to(CPU, copy=True))
    )
    counts = Parameters(
        found.counts.aspects, start.roles, found.counts.words.sum(0, keepdim=True), start.pairs
    ).reordered(on_device)
    model = FittedModel(
        ordered.aspects,
        ordered.roles,
        ordered.words,
        problem.encoded.vocabulary,
        chains[0].priors,
        ordered.centres,
        problem.features,
        problem.variant.temperature,
        soft=joint is None,
        aspect_counts=counts.aspects.cpu(),
        word_totals=counts.words[0].double().cpu(),
    )
    posterior = replace(posterior, aspects=posterior.aspects[:, order])
    labels = posterior.labels(Assignment.from_roles(problem.corpus, order.argsort()[aspects], roles, count))
    return Fit(
        model, labels, posterior, tuple(order.tolist()), tuple(chains), chains[0].schedule or problem.schedule
    )


def _compared(
    problems: Sequence[Problem], fits: Sequence[Fit], corpora: Sequence[Corpus], device: torch.device
) -> Iterator[Fit]:
    """Each with its chains' agreement, and its aspects' stability."""
    compared = [one.chains[:_CHAINS_COMPARED] if len(one.chains) > 1 else () for one in fits]
    repeated = [corpus for corpus, own in zip(corpora, compared, strict=True) for _ in own]
    runs = [
        one.to_label_by(chain.parameters, device)
        for one, own in zip(problems, compared, strict=True)
        for chain in own
    ]
    decoded = iter(most_probable_aspects_of_each(repeated, runs) if runs else ())
    for one, chains in zip(fits, compared, strict=True):
        if not chains:
            yield one
            continue
        count, aspects = one.model.aspect_count, [next(decoded).cpu().numpy() for _ in chains]
        # A chain that was kept alone would only be compared with itself.
        others = [
            own
            for own, chain in zip(aspects, chains, strict=True)
            if one.schedule.scouts or chain is not one.best
        ]
        model = replace(one.model, stability=stability(one.assignment.aspects.numpy(), others, count))
        yield replace(one, model=model, agreement=agreement(aspects, count))


def _reading_order(corpus: Corpus, aspects: torch.Tensor, count: int) -> torch.Tensor:
    """[A] the aspects by how far into a document their sentences stand, on average. Empty ones come last."""
    documents = owners(corpus.document_offsets)
    positions = torch.arange(corpus.sentence_count) - corpus.document_offsets[documents]
    depths = positions.double() / corpus.document_offsets.diff()[documents]
    means = torch.bincount(aspects, depths, minlength=count) / torch.bincount(aspects, minlength=count)
    return means.nan_to_num(1.0).argsort(stable=True)
