"""What an engine is asked to fit."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from eatm.errors import EatmError, EatmWarning
from eatm.inference.batch import EVEN_ROLES, Run
from eatm.model.corpus import Corpus
from eatm.model.definitions import Variant, variant_of
from eatm.settings import Settings
from eatm.text.encoded import EncodedCorpus, numbered


@dataclass(frozen=True, eq=False)
class Problem:
    """A corpus with settings. `seed_words` holds the modelled words that steer aspect 0, 1, and so on."""

    encoded: EncodedCorpus
    corpus: Corpus
    settings: Settings
    aspect_count: int
    seed_words: Sequence[Sequence[str]] = ()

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
        return variant_of(self.settings.model)

    @cached_property
    def steering(self) -> Mapping[tuple[int, int], int]:
        """A seed word counts as seen in its aspect as often as it occurs in the whole corpus."""
        if not self.seed_words:
            return {}
        numbers = numbered(self.encoded.vocabulary)
        frequencies = np.bincount(self.encoded.words)
        if absent := [word for words in self.seed_words for word in words if word not in numbers]:
            warnings.warn(
                f"These seed words are not among the modelled words: {', '.join(absent)}.",
                EatmWarning,
                stacklevel=2,
            )
        return {
            (numbers[word], aspect): int(frequencies[numbers[word]])
            for aspect, words in enumerate(self.seed_words)
            for word in words
            if word in numbers
        }

    def runs(self, first_roles: Sequence[int] = EVEN_ROLES) -> list[Run]:
        priors, seed = self.variant.priors, int(self.settings.seed)
        return [
            Run(self.corpus, priors, seed, chain, self.steering, first_roles)
            for chain in range(self.settings.chains)
        ]
