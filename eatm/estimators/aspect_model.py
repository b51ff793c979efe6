"""The entity-aspect topic model alone, on the user's own words."""

import math
import os
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import asdict, fields, replace
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from sklearn.base import BaseEstimator
from sklearn.exceptions import NotFittedError

from eatm.errors import EatmError, EatmWarning
from eatm.estimators.recall import RECALL_FILE, Recall
from eatm.estimators.word_lists import Documents, Embeddings, WordLists, encoded, split, word_lists
from eatm.inference.devices import devices_for, devices_named, using_resources
from eatm.inference.diagnostics import convergence, symptoms
from eatm.inference.engines import engine_named
from eatm.inference.fitting import aligned_draws, fit
from eatm.inference.held_out import posed
from eatm.inference.kernel_caches import place_kernel_caches
from eatm.inference.schedules import recorded
from eatm.io.destinations import staging
from eatm.io.ownership import MODEL_MANIFEST, holds_aspect_model
from eatm.io.storage import require_writable_folder
from eatm.model.corpus import Corpus
from eatm.model.counts import Posterior
from eatm.model.definitions import variant_of
from eatm.model.features import Features
from eatm.model.fitted import FittedModel
from eatm.model.generation import draw_documents
from eatm.model.saving import load_model, save_model
from eatm.model.streaming import absorbed
from eatm.run import METRICS_FILE, read_metrics
from eatm.settings import LATEST_EDITION, InferenceSettings, ModelSettings, Settings, require_integer
from eatm.stopwatch import Stopwatch
from eatm.text.encoded import EncodedCorpus

_MODEL_FOLDER = Path(MODEL_MANIFEST).parent
_MAPPINGS = ("seed_words", "schedule")  # None as parameters, and empty as settings
_GIVEN = "given"  # in place of an embedder's name
# A stream's first sentences decide its aspects, so `partial_fit` holds them and fits them anew as they grow.
_SENTENCES_HELD, _SENTENCES_TO_CHOOSE_BY = 4000, 100


class _NotFitted(EatmError, NotFittedError, AttributeError):
    pass


class AspectModel(BaseEstimator):
    """The entity-aspect model of Li, Jiang and Wang (2010), with scikit-learn's manners.

    Each sentence has an aspect. Each word comes from the background, its document, or its sentence's
    aspect. Input is a list of documents, each a list of sentences, each a list of words, taken as they are.

    >>> model = AspectModel(aspects=8).fit(documents)
    >>> model.top_words()[0]
    >>> model.predict_proba(new_documents)[0]  # [sentences, aspects]

    Parameters:
        aspects: their number, or "auto" to choose it by held-out likelihood.
        inference: "gibbs", "collapsed" or "vi".
        seed: with the same one, a fit gives the same bits.
        model: "extended", "paper" or "semantic". It gives each of the next keys that is None its value.
        transitions: whether a sentence's aspect depends on the one before.
        position: whether it depends on the sentence's place in its document.
        alpha, gamma: the Dirichlet priors on θ or the transitions, and on π.
        beta: on all word distributions, but for `background_beta`, `document_beta` and `aspect_beta`.
        embedder: what embeds each sentence's joined words, unless `fit` is given embeddings.
        temperature: divides a sentence's log likelihood when it is labelled.
        seed_words: for some aspects, a name and words that steer it.
        chains: a sampler's chains, or VI's restarts.
        burn_in, samples, lag: a chain's sweeps before its samples, their number, and the sweeps between.
        passes, batch_size: VI's passes over the corpus, and its documents a step.
        scouts: short chains, at whose consensus the others start.
        warming: the sweeps or passes at the start that mix faster, but are not exact.
        soft_updates: rounds of leave-one-out counts that make the estimates.
        seconds: a time budget for the fit, in place of its lengths.
        schedule: an earlier `schedule_`, which repeats that fit.
        kernel, device, threads, cache_dir, offline, edition: as for `eatm learn`.
        keep_samples: whether to keep `samples_`.
        pyro_model, pyro_guide: subclasses of `PyroModel` and `PyroGuide`, for "vi" to fit in their place.

    Attributes:
        vocabulary_: the words, as the columns of the word distributions have them.
        aspect_words_: [aspects, vocabulary] each φᵃ. Aspects are in the order in which documents have them.
        background_words_: [vocabulary] φᴮ.
        aspect_shares_: [aspects] θ, or with transitions each aspect's expected share of the sentences.
        role_shares_: [3] π: background, document and aspect words.
        start_, transitions_: [aspects] a document's first aspect, and [aspects, aspects] from each to the
            next. Without transitions, every row is θ.
        centres_: [aspects, features] each μᵃ, or None. The position is the first feature.
        stability_: [aspects] each one's overlap with its match in the chains, or None for one chain.
        aspect_names_: the names from `seed_words`, by aspect.
        metrics_: such as `log_joint`, `r_hat` and `fitting_seconds`, of the last full fit.
        schedule_: the lengths that this fit had.
        samples_: with `keep_samples`, arrays [chains, samples, ...] named as the distributions,
            without their underscore. They are not saved.
    """

    def __init__(
        self,
        aspects: int | str = ModelSettings.aspects,
        *,
        inference: str = InferenceSettings.name,
        seed: int = 0,
        model: str = ModelSettings.name,
        transitions: bool | None = None,
        position: bool | None = None,
        alpha: float | None = None,
        gamma: float | None = None,
        beta: float | None = None,
        background_beta: float | None = None,
        document_beta: float | None = None,
        aspect_beta: float | None = None,
        embedder: str | None = None,
        temperature: float | None = None,
        seed_words: Mapping[str, Sequence[str]] | None = None,
        chains: int = Settings.chains,
        burn_in: int = InferenceSettings.burn_in,
        samples: int = InferenceSettings.samples,
        lag: int = InferenceSettings.lag,
        passes: int = InferenceSettings.passes,
        batch_size: int | None = None,
        scouts: int | None = None,
        warming: int | None = None,
        soft_updates: int | None = None,
        seconds: float | None = None,
        schedule: Mapping[str, int] | None = None,
        kernel: str = "auto",
        device: str = "auto",
        threads: int | None = None,
        cache_dir: str | None = None,
        offline: bool = False,
        edition: int = LATEST_EDITION,
        keep_samples: bool = False,
        pyro_model: type | None = None,
        pyro_guide: type | None = None,
    ) -> None:
        self.__dict__.update((name, value) for name, value in locals().items() if name != "self")

    def fit(self, documents: Documents, y: None = None, *, embeddings: Embeddings | None = None) -> Self:
        """`embeddings`, an array [sentences, dimensions] for each document, are a second observation."""
        self._fit(word_lists(documents), embeddings)
        self._held: tuple[WordLists, list[Any]] | None = None
        return self

    def partial_fit(
        self, documents: Documents, y: None = None, *, embeddings: Embeddings | None = None
    ) -> Self:
        """Learn from the next documents of a stream. Memory grows with the vocabulary alone.

        The first 4,000 sentences are held, and fitted anew whenever they have doubled. Other documents
        add their soft counts, and leave the aspects' numbers as they are. There is no model until the
        stream has brought a sentence for each aspect.
        """
        new, is_fitted = word_lists(documents), self.__sklearn_is_fitted__()
        held: tuple[WordLists, list[Any]] | None = getattr(self, "_held", ([], []))
        if held:
            lists, vectors = [*held[0], *new], [*held[1], *(() if embeddings is None else embeddings)]
            sentences = sum(map(len, lists))
            if not (is_fitted or self._can_begin_with(lists)):
                self._held = lists, vectors
                return self
            if not is_fitted or sentences >= min(2 * self.metrics_["sentences"], _SENTENCES_HELD):
                self._fit(lists, None if embeddings is None else vectors, quietly=sentences < _SENTENCES_HELD)
                self._held = (lists, vectors) if sentences < _SENTENCES_HELD else None
                return self
        if (corpus := self._encoded(new, embeddings)).words.size:
            with using_resources(1, device := self._device()):
                self._adopt(absorbed(self._fitted(), corpus, device))
        self._held = (lists, vectors) if held else None
        return self

    def predict(self, documents: Documents, *, embeddings: Embeddings | None = None) -> list[np.ndarray]:
        """For each document, [sentences] the most probable aspects."""
        return [own.argmax(1) for own in self.predict_proba(documents, embeddings=embeddings)]

    def predict_proba(
        self, documents: Documents, *, embeddings: Embeddings | None = None
    ) -> list[np.ndarray]:
        """For each document, [sentences, aspects] each sentence's posterior. Unknown words are allowed."""
        corpus, posterior = self._posterior(documents, embeddings)
        return split(_normalised(posterior.aspects), corpus.document_offsets)

    def predict_role_proba(
        self, documents: Documents, *, embeddings: Embeddings | None = None
    ) -> list[list[np.ndarray]]:
        """For each document and sentence, [words, 3] each word's posterior: background, document, aspect."""
        corpus, posterior = self._posterior(documents, embeddings)
        return split(split(_normalised(posterior.roles), corpus.sentence_offsets), corpus.document_offsets)

    def score(self, documents: Documents, y: None = None) -> float:
        """The mean log probability of every second word, given the others. Perplexity is exp(−score).

        Words outside the vocabulary are not scored, so compare models of one vocabulary only.
        Embeddings are not used, since they tell of the hidden words.
        """
        corpus = EncodedCorpus.from_words(word_lists(documents))
        with using_resources(1, device := self._device()):
            scores = self._fitted().completion_scores(corpus, device)
        if not len(scores):
            raise EatmError("None of the words to score is in the vocabulary. Give more documents.")
        return math.fsum(scores.tolist()) / len(scores)

    def sample(
        self,
        documents: int = 1,
        sentences: int = 5,
        words: int = 10,
        *,
        seed: int | None = None,
        return_aspects: bool = False,
    ) -> Any:
        """Draw documents of that shape, and on request their aspects [documents, sentences] too."""
        for name, value in (("documents", documents), ("sentences", sentences), ("words", words)):
            require_integer(name, value, 1)
        model, random = self._fitted(), np.random.default_rng(self._settings.seed if seed is None else seed)
        drawn, aspects = draw_documents(model, (documents, sentences, words), random)
        text = np.array(self.vocabulary_, dtype=object)[drawn].tolist()
        return (text, aspects) if return_aspects else text

    def top_words(self, count: int = 10) -> list[tuple[str, ...]]:
        """Each aspect's most probable words."""
        require_integer("count", count, 1)
        return [self._fitted().top_words(aspect, count) for aspect in range(self._fitted().aspect_count)]

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write `folder`/model, as JSON and safetensors."""
        model, folder = self._fitted(), Path(folder).expanduser()
        require_writable_folder(folder)
        found = {"metrics": self.metrics_, "schedule": self.schedule_, "aspect_names": self.aspect_names_}
        with staging("learn", folder, obsolete=[RECALL_FILE]) as stage:
            if (folder / MODEL_MANIFEST).exists() and not holds_aspect_model(folder):
                raise EatmError(
                    f"{folder} holds a run of eatm learn, whose model would be lost. Give another folder."
                )
            save_model(model, self._settings, stage / _MODEL_FOLDER, {"estimator": found})
            if self._recall:
                self._recall.save(stage)

    @classmethod
    def load(cls, folder: str | os.PathLike[str], **overrides: Any) -> Self:
        """Open what `save` or `eatm learn` wrote. Keywords set this machine's own, such as `device`."""
        folder = Path(folder).expanduser()
        model, settings, manifest = load_model(folder / _MODEL_FOLDER)
        metrics = read_metrics(folder) if (folder / METRICS_FILE).exists() else {}
        estimator = cls._of(model, settings, **manifest.get("estimator", {"metrics": metrics}))
        estimator._recall = Recall.load(folder) if "estimator" in manifest else None
        return estimator.set_params(**overrides)

    @classmethod
    def _of(cls, model: FittedModel, settings: Settings, **found: Any) -> Self:
        flat = asdict(settings)
        flat |= (
            flat["model"]
            | flat["inference"]
            | {"model": settings.model.name, "inference": settings.inference.name}
        )
        flat |= {name: flat[name] or None for name in _MAPPINGS}
        estimator = cls(**{name: flat[name] for name in cls._get_param_names() if name in flat})
        estimator._held = None
        estimator._describe(settings, **found)
        estimator._adopt(model)
        return estimator

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_model")

    def _can_begin_with(self, documents: WordLists) -> bool:
        worded, wanted = sum(bool(words) for one in documents for words in one), self._stated().model.aspects
        return (
            worded >= _SENTENCES_TO_CHOOSE_BY and len(documents) > 1
            if wanted == "auto"
            else worded >= int(wanted)
        )

    def _stated(self) -> Settings:
        """The parameters, checked."""
        given = self.get_params() | {name: getattr(self, name) or {} for name in _MAPPINGS}

        def section(kind: Any, **more: Any) -> Any:
            return kind(**{one.name: given[one.name] for one in fields(kind) if one.name in given} | more)

        model, inference = (
            section(ModelSettings, name=given["model"]),
            section(InferenceSettings, name=given["inference"]),
        )
        return section(Settings, model=model, inference=inference, deduplicate=False)

    def _fit(self, documents: WordLists, embeddings: Embeddings | None, quietly: bool = False) -> None:
        settings, stopwatch, given = self._stated(), Stopwatch(), self.get_params(deep=False)
        program = given["pyro_model"], given["pyro_guide"]
        if any(program) and not engine_named(settings.inference.name).runs_pyro:
            raise EatmError('pyro_model and pyro_guide are fitted by inference="vi" alone. Add that.')
        if embeddings is not None:
            settings = replace(settings, model=replace(settings.model, embedder=_GIVEN))
        if not any(map(any, documents)):
            raise EatmError("The documents have no words. Give lists of sentences, each a list of words.")
        devices_for(settings)
        place_kernel_caches(settings.cache_folder)
        variant, steered = (
            variant_of(settings),
            [{word: word for word in own} for own in settings.model.seed_words.values()],
        )
        text = self._encoded(documents, embeddings, settings)
        features = Features.for_corpus(text, variant.position)
        corpus = Corpus.from_encoded(text, features.for_engines)
        problem = posed(text, corpus, features, settings, steered, stopwatch)
        fitted = fit(replace(problem, draws=given["keep_samples"], program=program), stopwatch)
        for doubt in () if quietly else symptoms(fitted, bool(settings.inference.seconds)):
            warnings.warn(doubt, EatmWarning, stacklevel=3)

        measured = {
            "log_joint": fitted.best.log_joint,
            "elbo": fitted.best.elbo,
            "chain_agreement": fitted.agreement,
        }
        sizes = {
            "documents": text.document_count,
            "sentences": text.sentence_count,
            "tokens": len(text.words),
        }
        self._describe(
            replace(settings, model=replace(settings.model, seed_words=problem.used_seed_words)),
            sizes
            | {name: one for name, one in measured.items() if one is not None}
            | convergence(fitted)
            | stopwatch.metrics(),
            recorded(fitted.schedule),
            problem.aspect_names(fitted.order),
        )
        self._adopt(fitted.model)
        self._recall: Recall | None = Recall.of(text, fitted.posterior)
        if fitted.best.draws:
            chains = aligned_draws(fitted)
            draws = [[_attributes(fitted.model.with_parameters(one)) for one in own] for own in chains]
            names = [name for name in draws[0][0] if name != "centres"]
            self.samples_ = {name: np.array([[one[name] for one in own] for own in draws]) for name in names}

    def _describe(
        self,
        settings: Settings,
        metrics: Mapping[str, Any] | None = None,
        schedule: Mapping[str, int] | None = None,
        aspect_names: Mapping[Any, str] | None = None,
    ) -> None:
        self._settings, self.metrics_, self.schedule_ = settings, dict(metrics or {}), schedule
        self.aspect_names_ = {int(aspect): name for aspect, name in (aspect_names or {}).items()}

    def _adopt(self, model: FittedModel) -> None:
        self._model, self._recall, self.vocabulary_ = model, None, list(model.vocabulary)
        self.__dict__.pop("samples_", None)
        self.stability_ = np.array(model.stability) if model.stability else None
        self.__dict__.update((f"{name}_", value) for name, value in _attributes(model).items())

    def _fitted(self) -> FittedModel:
        if not self.__sklearn_is_fitted__():
            remedy = "Give partial_fit more sentences" if hasattr(self, "_held") else "Call fit, or load one"
            raise _NotFitted(f"This AspectModel has learned nothing yet. {remedy}.")
        return self._model

    def _device(self) -> torch.device:
        return devices_named(self._stated().device)[0]

    def _encoded(
        self, documents: WordLists, embeddings: Embeddings | None, settings: Settings | None = None
    ) -> EncodedCorpus:
        """As for the fitted model, unless the `settings` of a new fit are given."""
        if settings is None and self._fitted().features.mean is None and embeddings is not None:
            raise EatmError("This model was fitted without embeddings, so it cannot take any.")
        embedder = variant_of(settings or self._settings).embedder
        return encoded(documents, embeddings, None if embedder == _GIVEN else embedder, self._stated())

    def _posterior(
        self, documents: Documents, embeddings: Embeddings | None
    ) -> tuple[EncodedCorpus, Posterior]:
        corpus = self._encoded(word_lists(documents), embeddings)
        with using_resources(1, device := self._device()):
            posterior = self._fitted().posterior(corpus, device)
        if self._recall:
            self._recall.restore(corpus, posterior)
        return corpus, posterior


def _normalised(probabilities: torch.Tensor) -> np.ndarray:
    """In float64, with rows that add up as that type can."""
    rows = probabilities.double().numpy()
    return rows / rows.sum(-1, keepdims=True)


def _attributes(model: FittedModel) -> dict[str, np.ndarray | None]:
    rows, words, count = _normalised(model.aspects), _normalised(model.words.T), model.aspect_count
    transitions = rows[:-1] if len(rows) > 1 else rows.repeat(count, 0)
    # How often each row was drawn from. A model that was stored without its counts weighs them alike.
    uses = np.ones(len(rows)) if model.aspect_counts is None else model.aspect_counts.sum(1).numpy()
    return {
        "aspect_words": words[:-1],
        "background_words": words[-1],
        "aspect_shares": np.average(rows, 0, uses),
        "role_shares": _normalised(model.roles),
        "start": rows[-1],
        "transitions": transitions,
        "centres": None if model.centres is None else model.centres.double().numpy(),
    }
