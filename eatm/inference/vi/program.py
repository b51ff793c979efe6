"""The entity-aspect model and its mean-field guide, as Pyro programs. Everything is float64."""

import copy
import weakref
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Self

import numpy as np
import pyro
import torch
from pyro import distributions, poutine
from pyro.distributions.torch_distribution import TorchDistributionMixin
from torch import Tensor

from eatm.inference.problem import Problem
from eatm.inference.vi.marginal import centre_scores, document_scores, word_scores
from eatm.inference.vi.minibatches import Minibatch
from eatm.inference.vi.sites import CENTRES, LOCAL, SQUARES, natural_parameters
from eatm.inference.vi.sparse import DocumentDirichlet

# The bound evaluates the model at geometric means, which lie below the simplex.
Dirichlet = partial(distributions.Dirichlet, validate_args=False)

_FIRST_CENTRES_LENGTH = 0.1


class PyroModel:
    """p(parameters, words) with z and y summed out, for `AspectModel(inference="vi", pyro_model=...)`.

    A subclass overrides `prior`, `sentence_scores`, or `__call__` to add a `pyro.factor`. With R restarts,
    A aspects, V words and F features, the sites and their values are:

        aspects           [R, 1, A] θ, or [R, A + 1, A] transitions whose last row starts a document
        roles             [R, 3] π: background, document and aspect words
        background_words  [R, V] φᴮ
        aspect_words      [R, A, V] each φᵃ
        centres           [R, A, F] each μᵃ, if sentences have features
        squared_centres   [R, A, F] μ². Use it in place of `centres ** 2`: the bound adds its variance.
        document_words    [pairs] each ψᵈ, at the words that the minibatch's document d has

    Attributes:
        vocabulary: the V words.
        corpus: all documents, as tensors on the fit's device.
        shapes: of one restart's value, at each site that all documents share.
        document_prior: the β of every ψᵈ, one number.
    """

    def __init__(self, problem: Problem, device: torch.device) -> None:
        priors, count = problem.variant.priors, problem.aspect_count
        self.vocabulary, self.corpus = problem.encoded.vocabulary, problem.corpus.to(device)
        self.document_prior = float(priors.document_words)
        self.shapes: dict[str, tuple[int, ...]] = {
            "aspects": (count + 1 if problem.variant.transitions else 1, count),
            "roles": (3,),
            "background_words": (self.corpus.vocabulary_size,),
            "aspect_words": (count, self.corpus.vocabulary_size),
        }
        full = partial(torch.full, dtype=torch.float64, device=device)
        concentrations = {name: full(shape, getattr(priors, name)) for name, shape in self.shapes.items()}
        for (word, aspect), observations in problem.steering.items():
            concentrations["aspect_words"][aspect, word] += observations
        self._priors: dict[str, TorchDistributionMixin] = {
            name: Dirichlet(own) for name, own in concentrations.items()
        }
        if self.corpus.features is not None:
            shape = self.shapes[CENTRES] = count, self.corpus.features.shape[1]
            self._priors[CENTRES] = distributions.Normal(full(shape, 0.0), full(shape, 1.0))

    def prior(self, name: str) -> TorchDistributionMixin:
        """For one restart, at a site in `shapes`: a Normal for the centres, and otherwise a Dirichlet."""
        return self._priors[name]

    def sentence_scores(self, batch: Minibatch, values: Mapping[str, Tensor]) -> Tensor:
        """[sentences, A] log p(a sentence of `batch.corpus` | z = a), from the `values` at the sites.

        Each word draws its role from π, and then itself from the background, its document's ψ or φᵃ.
        """
        tables = (values[name] for name in ("roles", "background_words", "aspect_words", LOCAL))
        scores = word_scores(batch, *tables)
        if CENTRES in values:
            scores = scores + centre_scores(batch, values[CENTRES], values[SQUARES])
        return scores

    def __call__(self, batch: Minibatch) -> dict[str, Tensor]:
        """Returns the values at the sites."""
        with pyro.plate("restarts", batch.restart_count):
            values = {name: self.draw(name, self.prior(name), batch) for name in self.shapes}
            if CENTRES in values:
                values[SQUARES] = pyro.deterministic(SQUARES, values[CENTRES].square(), event_dim=2)
        with self.documents(batch):
            no_counts = values["roles"].new_zeros(len(batch.pairs))
            values[LOCAL] = pyro.sample(
                LOCAL, DocumentDirichlet(batch.corpus, self.document_prior, no_counts)
            )
            scores = self.sentence_scores(batch, values)
            pyro.factor("words", document_scores(batch, values["aspects"], scores))
        return values

    def draw(self, name: str, distribution: TorchDistributionMixin, batch: Minibatch) -> Tensor:
        """[R, *shapes[name]] the site, in the plate of the restarts."""
        rows = self.shapes[name][: len(self.shapes[name]) - distribution.event_dim]
        if distribution.batch_shape[len(distribution.batch_shape) - len(rows) :] != rows:
            distribution = distribution.expand((batch.restart_count, *rows))
        return pyro.sample(name, distribution.to_event(len(rows)))

    def documents(self, batch: Minibatch) -> pyro.plate:
        """Scales what a minibatch says up to the corpus."""
        size = batch.restart_count * self.corpus.document_count
        return pyro.plate("documents", size, subsample=batch.documents.flatten())


class PyroGuide:
    """q(parameters): at each site of a `PyroModel`, its prior plus counts, which are the guide's parameters.

    A subclass overrides `start`, or `posterior` to hold a site at a distribution of its own.

    Attributes:
        counts: by site, [R, *shape], and [R, pairs] for `document_words`. Those of `centres` are the sums
            of features, and those of `squared_centres` the sentences. They never enter Pyro's global store.
        priors: the natural parameters to which the shared counts add.
    """

    def __init__(self, model: PyroModel, randoms: Sequence[np.random.Generator]) -> None:
        self.model, self.priors = model, dict[str, Tensor]()
        for name in model.shapes:
            self.priors |= natural_parameters(name, model.prior(name))
        starts = list(map(self.start, randoms))
        self._keep({name: torch.stack([own[name] for own in starts]).double() for name in starts[0]})

    def start(self, random: np.random.Generator) -> dict[str, Tensor]:
        """One restart's counts: a word's tokens split evenly between roles, and at random between aspects."""
        corpus, shapes = self.model.corpus, self.model.shapes
        contexts, aspects = shapes["aspects"]
        thirds = corpus.words.bincount(minlength=corpus.vocabulary_size).double() / 3
        shares = torch.from_numpy(random.uniform(0, 2 / aspects, shapes["aspect_words"]))
        counts = {
            "aspects": thirds.new_full((contexts, aspects), corpus.sentence_count / contexts / aspects),
            "roles": thirds.new_full((3,), corpus.token_count / 3),
            "background_words": thirds,
            "aspect_words": thirds * shares.to(thirds),
            LOCAL: corpus.pairs.bincount(minlength=corpus.pair_count).double() / 3,
        }
        if CENTRES in shapes:
            # Slightly apart, or aspects that only features tell apart would stay equal.
            centres = random.normal(0, _FIRST_CENTRES_LENGTH / shapes[CENTRES][1] ** 0.5, shapes[CENTRES])
            counts[SQUARES] = thirds.new_full(shapes[CENTRES], corpus.sentence_count / aspects)
            counts[CENTRES] = counts[SQUARES] * torch.from_numpy(centres).to(thirds)
        return counts

    def posterior(self, name: str, counts: Mapping[str, Tensor]) -> TorchDistributionMixin:
        """For all restarts, at a site that all documents share."""
        natural = self.priors[name] + counts[name]
        if name != CENTRES:
            return Dirichlet(natural)
        precisions = self.priors[SQUARES] + counts[SQUARES]
        return distributions.Normal(natural / precisions, precisions.rsqrt(), validate_args=False)

    def __call__(self, batch: Minibatch) -> None:
        model = self.model
        with poutine.substitute(data={f"{name}_counts": tensor for name, tensor in self.counts.items()}):
            counts = {name: pyro.param(f"{name}_counts") for name in self.counts}
        with pyro.plate("restarts", batch.restart_count):
            for name in model.shapes:
                model.draw(name, self.posterior(name, counts), batch)
        with model.documents(batch):
            own = counts[LOCAL].take(batch.pairs)
            pyro.sample(LOCAL, DocumentDirichlet(batch.corpus, model.document_prior, own))

    def restart(self, index: int) -> Self:
        """The guide of one restart, on a view of its counts."""
        alone = copy.copy(self)
        alone._keep({name: counts[index : index + 1] for name, counts in self.counts.items()})
        return alone

    def _keep(self, counts: dict[str, Tensor]) -> None:
        self.counts = counts
        for tensor in counts.values():
            tensor.unconstrained = weakref.ref(tensor)  # type: ignore[attr-defined]  # how SVI finds it
