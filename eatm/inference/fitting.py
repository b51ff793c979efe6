"""From a problem to a fitted model: sample its chains, keep the best, and assign the corpus."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch

from eatm.inference.batch import Batch, Run
from eatm.inference.chains import Chain, Tally, sample_chains
from eatm.inference.checkpoints import Checkpoint
from eatm.inference.problem import Problem
from eatm.inference.samplers import build_sampler, choose_engine
from eatm.model.corpus import Corpus, owners
from eatm.model.counts import Assignment
from eatm.model.decoding import most_probable_assignment
from eatm.model.fitted import FittedModel
from eatm.progress import progress
from eatm.stopwatch import Stopwatch
from eatm.text.encoded import EncodedCorpus


@dataclass(frozen=True)
class Fit:
    """The best chain's model and the corpus's assignment under it, with aspects in reading order.

    Aspect i was number `order[i]` in that chain, and among the seed words.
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
    kernel, device = choose_engine(problem.settings.inference, problem.settings.device)
    if kernel == "vi":
        with stopwatch("compiling"):
            from eatm.inference.vi.restarts import train
        with stopwatch("fitting"):
            chains = train(problem, device, stopwatch)
    else:
        (chains,) = sample([problem], stopwatch)
    with stopwatch("fitting"):
        return conclude(problem, chains)


def sample(problems: Sequence[Problem], stopwatch: Stopwatch) -> list[list[Chain]]:
    """Each problem's chains, sampled as one batch. The problems differ only in corpus, priors and seeds."""
    settings, variant, aspect_count = problems[0].settings, problems[0].variant, problems[0].aspect_count
    kernel, device = choose_engine(settings.inference, settings.device)
    with stopwatch("compiling"):
        word = Corpus.from_encoded(EncodedCorpus.from_lists([[[0]]], ["word"]))
        trial = Batch([Run(word)], aspect_count, variant.transitions, device)
        build_sampler(kernel, trial, threads=1).sweep(range(1))

    with stopwatch("fitting"), progress("Sampling", settings.inference.sweeps) as advance:
        runs = [run for problem in problems for run in problem.runs()]
        batch = Batch(runs, aspect_count, variant.transitions, device)
        checkpoint = Checkpoint(settings.cache_folder, batch, (kernel, settings.inference))
        shown = 0

        def after_stretch(tally: Tally) -> None:
            nonlocal shown
            checkpoint.save_if_due(tally)
            advance(tally.sweeps - shown)
            shown = tally.sweeps

        sampler = build_sampler(kernel, batch, settings.thread_count)
        chains = iter(sample_chains(batch, sampler, settings.inference, checkpoint.restore(), after_stretch))
        checkpoint.file.discard()
        stopwatch.add("fitting", checkpoint.file.earlier_seconds)
    return [[next(chains) for _ in range(problem.settings.chains)] for problem in problems]


def conclude(problem: Problem, chains: Sequence[Chain]) -> Fit:
    """Chains number their aspects differently, so they are compared and never averaged."""
    corpus, count = problem.corpus, problem.aspect_count
    best = max(chains, key=_merit)
    assignment = most_probable_assignment(corpus, best.parameters)
    order = _reading_order(corpus, assignment.aspects, count)
    parameters = best.parameters.reordered(order)
    return Fit(
        FittedModel(
            parameters.aspects, parameters.roles, parameters.words, problem.encoded.vocabulary, best.priors
        ),
        Assignment.from_roles(corpus, order.argsort()[assignment.aspects], assignment.roles(count), count),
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
