"""Many chains' state as one set of flat tensors."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate

import numpy as np
import torch
from torch import Tensor

from eatm.model.corpus import Corpus
from eatm.model.counts import ASPECT, BACKGROUND, DOCUMENT, Assignment, Counts
from eatm.model.priors import Priors

EVEN_ROLES = BACKGROUND, DOCUMENT, ASPECT
# Under the paper's priors words are slow to leave the background, so it pays to start with few there.
MOSTLY_ASPECT_ROLES = BACKGROUND, DOCUMENT, *[ASPECT] * 8


@dataclass(frozen=True)
class Run:
    """One chain on one corpus.

    `steering` maps (word, aspect) to imagined observations, which raise that cell's prior. Each word
    starts in a random one of `first_roles`.
    """

    corpus: Corpus
    priors: Priors = field(default_factory=Priors)
    seed: int = 0
    chain: int = 0
    steering: Mapping[tuple[int, int], int] = field(default_factory=dict)
    first_roles: Sequence[int] = EVEN_ROLES


class Batch:
    """Runs with one number of aspects, laid end to end. Runs on one `Corpus` object share its tensors.

    Attributes:
        aspects: [Σ sentences] and sources: [Σ tokens], as in `Assignment`.
        aspect_counts: [runs, 1 or A + 1, A], role_counts: [runs, 3], word_counts: [Σ V, A + 1] and
            pair_counts: [Σ pairs], as in `Counts`.
        feature_logs: [Σ sentences, A] log₂ of what its features say of each sentence's aspect, at most 0.
            It has no rows if the corpora have no features.
    """

    def __init__(
        self, runs: Sequence[Run], aspect_count: int, transitions: bool, device: torch.device
    ) -> None:
        self.runs, self.aspect_count, self.transitions, self.device = runs, aspect_count, transitions, device
        moved = {corpus: corpus.to(device) for corpus in dict.fromkeys(run.corpus for run in runs)}
        self.corpora = [moved[run.corpus] for run in runs]
        self.priors = [Priors(*map(float, run.priors)) for run in runs]
        self.token_starts = [0, *accumulate(run.corpus.token_count for run in runs)]
        self.sentence_starts = [0, *accumulate(run.corpus.sentence_count for run in runs)]
        self.pair_starts = [0, *accumulate(run.corpus.pair_count for run in runs)]
        self.word_starts = [0, *accumulate(run.corpus.vocabulary_size for run in runs)]

        def zeros(*shape: int, dtype: torch.dtype = torch.int32) -> Tensor:
            return torch.zeros(shape, dtype=dtype, device=device)

        self.aspects = zeros(self.sentence_starts[-1])
        self.sources = zeros(self.token_starts[-1], dtype=torch.int16)
        self.aspect_counts = zeros(len(runs), aspect_count + 1 if transitions else 1, aspect_count)
        self.role_counts = zeros(len(runs), 3)
        self.word_counts = zeros(self.word_starts[-1], aspect_count + 1)
        self.pair_counts = zeros(self.pair_starts[-1])
        self.has_features = runs[0].corpus.features is not None
        self.feature_logs = zeros(len(self.aspects) * self.has_features, aspect_count, dtype=torch.float32)
        for index in range(len(runs)):
            self.assign(index, self._random_assignment(index))

    def assignment(self, index: int) -> Assignment:
        """Views of one run's state."""
        return Assignment(
            self.aspects[self.sentence_starts[index] : self.sentence_starts[index + 1]],
            self.sources[self.token_starts[index] : self.token_starts[index + 1]],
        )

    def features_say(self, index: int) -> Tensor:
        """One run's view of `feature_logs`."""
        return self.feature_logs[self.sentence_starts[index] : self.sentence_starts[index + 1]]

    def counts(self, index: int) -> Counts:
        """Views of one run's counts, its steering included."""
        return Counts(
            *self.parts(index, self.aspect_counts, self.role_counts, self.word_counts, self.pair_counts)
        )

    def parts(
        self, index: int, aspects: Tensor, roles: Tensor, words: Tensor, pairs: Tensor
    ) -> tuple[Tensor, ...]:
        """One run's views of four tensors that are laid out as the counts are."""
        return (
            aspects[index],
            roles[index],
            words[self.word_starts[index] : self.word_starts[index + 1]],
            pairs[self.pair_starts[index] : self.pair_starts[index + 1]],
        )

    def assign(self, index: int, assignment: Assignment) -> None:
        """Set one run's state, and recount."""
        counts = Counts.of(self.corpora[index], assignment, self.aspect_count, self.transitions)
        for views, values in ((self.assignment(index), assignment), (self.counts(index), counts)):
            for name, view in vars(views).items():
                view.copy_(getattr(values, name))
        for cell, observations in self.runs[index].steering.items():
            self.counts(index).words[cell] += observations

    def start_from(self, index: int, aspects: Tensor) -> None:
        """Give one run these `aspects` [sentences], and keep its roles."""
        roles, count = self.assignment(index).roles(self.aspect_count), self.aspect_count
        self.assign(index, Assignment.from_roles(self.corpora[index], aspects.to(self.device), roles, count))

    def _random_assignment(self, index: int) -> Assignment:
        run, corpus = self.runs[index], self.corpora[index]
        random = np.random.default_rng([run.seed, run.chain])
        aspects = torch.from_numpy(
            random.integers(self.aspect_count, size=corpus.sentence_count, dtype=np.int16)
        )
        choices = np.array(run.first_roles, dtype=np.int16)
        roles = torch.from_numpy(
            choices[random.integers(len(choices), size=corpus.token_count, dtype=np.int16)]
        )
        return Assignment.from_roles(
            corpus, aspects.to(self.device), roles.to(self.device), self.aspect_count
        )
