"""From problems to fitted models: run their chains, keep each one's best, and assign its corpus."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch

from eatm.inference.chains import Chain
from eatm.inference.devices import devices_for, using_resources
from eatm.inference.engines import engine_named
from eatm.inference.problem import Problem
from eatm.model.corpus import Corpus, owners
from eatm.model.counts import Assignment
from eatm.model.decoding import most_probable_aspects_of_each, most_probable_roles
from eatm.model.fitted import FittedModel
from eatm.stopwatch import Stopwatch


@dataclass(frozen=True)
class Fit:
    """The best chain's model and the corpus's assignment under it, with aspects in reading order.

    Both are on the CPU. Aspect i was number `order[i]` in that chain, and among the seed words.
    """

    model: FittedModel
    assignment: Assignment
    order: tuple[int, ...]
    chains: tuple[Chain, ...]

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
    """What each of a batch's problems gives alone. Call it while `using_resources`.

    Chains number their aspects differently, so they are compared and never averaged.
    """
    chains = engine_named(problems[0].settings.inference.name).fit(problems, device, stopwatch)
    with stopwatch("fitting"):
        moved = {corpus: corpus.to(device) for corpus in {problem.corpus for problem in problems}}
        corpora = [moved[problem.corpus] for problem in problems]
        best = [max(own, key=_merit).parameters.to(device) for own in chains]
        aspects = most_probable_aspects_of_each(corpora, best)
        return list(map(_conclude, problems, chains, corpora, aspects))


def _conclude(problem: Problem, chains: Sequence[Chain], corpus: Corpus, aspects: torch.Tensor) -> Fit:
    """`corpus` and the best chain's z, `aspects` [sentences], are on the device."""
    best, count = max(chains, key=_merit), problem.aspect_count
    parameters = best.parameters.to(aspects.device)
    roles, aspects = most_probable_roles(corpus, parameters, aspects).cpu(), aspects.cpu()
    order = _reading_order(problem.corpus, aspects, count)
    ordered = parameters.reordered(order.to(parameters.words.device))
    # Copies, since a view would keep the whole batch's tensors alive, and be pickled with them.
    theta, pi, words = (part.to("cpu", copy=True) for part in (ordered.aspects, ordered.roles, ordered.words))
    return Fit(
        FittedModel(theta, pi, words, problem.encoded.vocabulary, best.priors),
        Assignment.from_roles(problem.corpus, order.argsort()[aspects], roles, count),
        tuple(order.tolist()),
        tuple(chains),
    )


def _reading_order(corpus: Corpus, aspects: torch.Tensor, count: int) -> torch.Tensor:
    """[A] the aspects by how far into a document their sentences stand, on average. Empty ones come last."""
    documents = owners(corpus.document_offsets)
    positions = torch.arange(corpus.sentence_count) - corpus.document_offsets[documents]
    depths = positions.double() / corpus.document_offsets.diff()[documents]
    means = torch.bincount(aspects, depths, minlength=count) / torch.bincount(aspects, minlength=count)
    return means.nan_to_num(1.0).argsort(stable=True)
