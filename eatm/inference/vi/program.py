"""The entity-aspect model and its mean-field guide, as Pyro programs. Everything is float64."""

import weakref
from collections.abc import Mapping
from functools import partial

import pyro
import torch
from pyro import distributions, poutine
from torch import Tensor

from eatm.inference.batch import Run
from eatm.inference.vi.marginal import document_scores
from eatm.inference.vi.minibatches import Minibatch
from eatm.inference.vi.sparse import DocumentDirichlet
from eatm.model.parameters import Parameters

# The bound evaluates the model at geometric means, which lie below the simplex.
Dirichlet = partial(distributions.Dirichlet, validate_args=False)

LOCAL = "document_words"  # the one site with a distribution for each document


def parameters_of(
    aspects: Tensor, roles: Tensor, background_words: Tensor, aspect_words: Tensor, document_words: Tensor
) -> Parameters:
    """From the values at the model's sites, which are named as the fields of `Priors` are."""
    words = torch.cat([aspect_words.T, background_words[:, None]], dim=1)
    return Parameters(aspects, roles, words, document_words)


class Model:
    """p(parameters, words), with z and y summed out.

    Attributes:
        priors: the concentrations at each site that all documents share: `aspects` [1 or A + 1, A],
            `roles` [3], `background_words` [V] and `aspect_words` [A, V], which includes the steering.
    """

    def __init__(self, run: Run, aspect_count: int, transitions: bool, device: torch.device) -> None:
        self.corpus, self.document_prior = run.corpus.to(device), run.priors.document_words
        shapes = {
            "aspects": (aspect_count + 1 if transitions else 1, aspect_count),
            "roles": (3,),
            "background_words": (run.corpus.vocabulary_size,),
            "aspect_words": (aspect_count, run.corpus.vocabulary_size),
        }
        self.priors = {
            name: torch.full(shape, getattr(run.priors, name), dtype=torch.float64, device=device)
            for name, shape in shapes.items()
        }
        for (word, aspect), observations in run.steering.items():
            self.priors["aspect_words"][aspect, word] += observations

    def __call__(self, batch: Minibatch) -> None:
        priors = self.priors
        with self.plate("contexts"):
            theta = pyro.sample("aspects", Dirichlet(priors["aspects"]))
        pi = pyro.sample("roles", Dirichlet(priors["roles"]))
        background = pyro.sample("background_words", Dirichlet(priors["background_words"]))
        with self.plate("each_aspect"):
            phi = pyro.sample("aspect_words", Dirichlet(priors["aspect_words"]))
        with self.documents(batch):
            no_counts = pi.new_zeros(len(batch.pairs))
            psi = pyro.sample(LOCAL, DocumentDirichlet(batch.corpus, self.document_prior, no_counts))
            # Each sentence draws its aspect z from θ, each word its role y from π, and then the word
            # itself from the background, its document's ψ or its aspect's φ.
            parameters = parameters_of(theta, pi, background, phi, psi)
            pyro.factor("words", document_scores(batch.corpus, parameters))

    def plate(self, name: str) -> pyro.plate:
        """`each_aspect`, or the `contexts` of z: one, or with transitions each aspect and the start."""
        contexts, aspects = self.priors["aspects"].shape
        return pyro.plate(name, {"contexts": contexts, "each_aspect": aspects}[name])

    def documents(self, batch: Minibatch) -> pyro.plate:
        """Scales what a minibatch says up to the corpus."""
        return pyro.plate("documents", self.corpus.document_count, subsample=batch.documents)


class Guide:
    """A Dirichlet at every site: its prior plus the counts that are the guide's parameters.

    Attributes:
        counts: shaped as `Model.priors`, and `document_words` [pairs]. They are kept here, and never
            enter Pyro's global store.
    """

    def __init__(self, model: Model, counts: Mapping[str, Tensor]) -> None:
        self.model, self.counts = model, dict(counts)
        for tensor in self.counts.values():
            tensor.unconstrained = weakref.ref(tensor)  # type: ignore[attr-defined]  # how SVI finds it

    def __call__(self, batch: Minibatch) -> None:
        model = self.model
        with poutine.substitute(data={f"{name}_counts": tensor for name, tensor in self.counts.items()}):
            counts = {name: pyro.param(f"{name}_counts") for name in self.counts}

        def draw(name: str) -> None:
            pyro.sample(name, Dirichlet(model.priors[name] + counts[name]))

        with model.plate("contexts"):
            draw("aspects")
        draw("roles")
        draw("background_words")
        with model.plate("each_aspect"):
            draw("aspect_words")
        with model.documents(batch):
            own = counts[LOCAL][batch.pairs]
            pyro.sample(LOCAL, DocumentDirichlet(batch.corpus, model.document_prior, own))
