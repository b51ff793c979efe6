"""What an engine is asked to fit."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import torch

from eatm.errors import EatmError, EatmWarning
from eatm.inference.batch import EVEN_ROLES, Run
from eatm.inference.schedules import schedule_of
from eatm.model.corpus import Corpus
from eatm.model.definitions import Variant, variant_of
from eatm.model.features import Features
from eatm.model.parameters import Parameters
from eatm.model.soft_counts import SoftCounts
from eatm.settings import InferenceSettings, Settings
from eatm.text.encoded import EncodedCorpus, numbered


@dataclass(frozen=True, eq=False)
class Problem:
    """A corpus with settings. `seed_words` steer aspect 0, 1 and so on: each typed word, as it is modelled.

    Attributes:
        features: what the model observes besides words. `corpus` has those `for_engines`.
        snapshots: whether chains keep their estimates on the way, for a curve against time.
        draws: whether they keep the samples behind their estimates.
        program: the user's classes of a Pyro model and guide, in place of ours.
    """

    encoded: EncodedCorpus
    corpus: Corpus
    settings: Settings
    aspect_count: int
    seed_words: Sequence[Mapping[str, str]] = ()
    features: Features = field(default_factory=Features)
    snapshots: bool = False
    draws: bool = False
    program: tuple[type | None, type | None] = (None, None)

    def __post_init__(self) -> None:
        worded = np.count_nonzero(np.diff(self.encoded.sentence_offsets))
        if not worded:
            raise EatmError("The input has only stop words and punctuation. Give descriptions in prose.")
        if worded < self.aspect_count:
            raise EatmError(
                f"model.aspects={self.aspect_count} needs as many sentences, and there are only {worded}"
                f"{' (copies count once)' if self.settings.deduplicate else ''}.\n"
                "Give more documents, or lower model.aspects."
            )

    @property
    def variant(self) -> Variant:
        return variant_of(self.settings)

    @cached_property
    def schedule(self) -> InferenceSettings:
        schedule, given = schedule_of(self.settings, self.aspect_count), self.settings.inference
        if any(self.program) and schedule.soft_updates:
            if given.soft_updates is None and "soft_updates" not in (given.schedule or ()):
                return replace(schedule, soft_updates=0)
            message = (
                "Soft updates use the built-in model, and so undo changes to it. Leave soft_updates out."
            )
            warnings.warn(message, EatmWarning, stacklevel=2)
        return schedule

    @cached_property
    def used_seed_words(self) -> dict[str, list[str]]:
        """`model.seed_words`, as far as they steer anything."""
        known = set(self.encoded.vocabulary) if self.seed_words else set()
        used = ([typed for typed, word in forms.items() if word in known] for forms in self.seed_words)
        return {name: own for name, own in zip(self.settings.model.seed_words, used, strict=False) if own}

    def aspect_names(self, order: Sequence[int]) -> dict[int, str]:
        """Of the steered aspects, by their place in `order`."""
        names = enumerate(self.settings.model.seed_words)
        return {order.index(aspect): name for aspect, name in names if name in self.used_seed_words}

    def warn_of_unused_seed_words(self) -> None:
        for name, forms in zip(self.settings.model.seed_words, self.seed_words, strict=True):
            used = self.used_seed_words.get(name, ())
            if absent := [typed for typed in forms if typed not in used]:
                loss = "" if used else f" So no aspect is named {name}."
                message = f"These seed words are not among the modelled words: {', '.join(absent)}.{loss}"
                warnings.warn(message, EatmWarning, stacklevel=2)

    def corpus_to_label(self, device: torch.device) -> Corpus:
        """With the sentences' positions, and at the model's temperature."""
        corpus = self.corpus
        if (positions := Features(self.features.position).of(self.encoded)) is not None:
            features = positions if corpus.features is None else torch.cat([positions, corpus.features], 1)
            corpus = replace(corpus, features=features)
        return corpus.to(device).tempered(self.variant.temperature)

    def to_label_by(self, parameters: Parameters, device: torch.device) -> Parameters:
        """An engine's `parameters`, with centres at zero for the positions that it did not see."""
        moved = parameters.to(device)
        if not self.features.position:
            return moved
        centres = moved.aspects.new_zeros(self.aspect_count, 0) if moved.centres is None else moved.centres
        return replace(moved, centres=torch.nn.functional.pad(centres, (1, 0)))

    def steered_counts(self, device: torch.device) -> SoftCounts | None:
        """`steering` as counts that came earlier."""
        if not self.steering:
            return None
        words = torch.zeros(self.corpus.vocabulary_size, self.aspect_count + 1, device="cpu")
        for cell, observations in self.steering.items():
            words[cell] = observations
        return SoftCounts(torch.zeros(1, device=device), torch.zeros(1, device=device), words.to(device))

    @cached_property
    def steering(self) -> Mapping[tuple[int, int], int]:
        """A seed word counts as seen in its aspect as often as it occurs in the whole corpus."""
        if not self.seed_words:
            return {}
        numbers = numbered(self.encoded.vocabulary)
        frequencies = np.bincount(self.encoded.words)
        return {
            (numbers[word], aspect): int(frequencies[numbers[word]])
            for aspect, words in enumerate(self.seed_words)
            for word in words.values()
            if word in numbers
        }

    def runs(self, first_roles: Sequence[int] = EVEN_ROLES) -> list[Run]:
        priors, seed = self.variant.priors, int(self.settings.seed)
        return [
            Run(self.corpus, priors, seed, chain, self.steering, first_roles)
            for chain in range(self.settings.chains)
        ]
