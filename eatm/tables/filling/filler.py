"""All that was learned about a table's columns: `teach` learns it, and `Filler.choose` reads rows with it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

import joblib
import numpy as np

from eatm.inference.devices import devices_named, using_resources
from eatm.patterns.labeller import Labeller
from eatm.patterns.template import Template
from eatm.progress import progress
from eatm.settings import FillSettings
from eatm.tables.filling.candidate_matrix import Candidates, gather_candidates
from eatm.tables.filling.chooser import Chooser, Clues, answer_odds, choices_of
from eatm.tables.filling.filled import AS_LABELS, FROM_EXAMPLES, FROM_NAME, Choices
from eatm.tables.filling.given import GivenRow, row_key
from eatm.tables.filling.labels import LabelChooser, fit_labels, holds_labels, wordings_of
from eatm.tables.filling.lessons import find_targets, fit_chooser
from eatm.tables.filling.name_cues import NameCues, cue_indicators, question
from eatm.tables.filling.trials import Trial, folds_of
from eatm.text.answering import answers
from eatm.text.collector import collector_paused
from eatm.text.parse import ParsedDocument

_COMMON_FORM, _NEAR_A_VALUE, _FEW_VALUES = 100, 0.2, 0.01
_CHARACTERS_PER_TASK = 150_000
_TASKS_PER_WORKER = 2  # with fewer, starting a worker costs more than it saves


@dataclass(frozen=True)
class Filler:
    """`chooser` has the columns that are not among `labels`, in the order of `trials`.

    `barren` has the forms of stretch that are no candidates for these columns.
    `held_out` has the choices for its examples, by their keys, as the other folds made them.
    They can contradict an example, which the filler itself has learned by heart.
    """

    trials: Mapping[str, Trial]
    template: Template
    labeller: Labeller
    reader: str | None
    vocabulary: dict[str, int]
    barren: frozenset[str]
    chooser: Chooser
    labels: Mapping[str, LabelChooser]
    held_out: Mapping[str, Choices]

    @cached_property
    def _names(self) -> list[str]:
        return [name for name in self.trials if name not in self.labels]

    def choose(self, documents: Sequence[ParsedDocument], settings: FillSettings) -> Iterator[Choices]:
        """For each document, the values that each column may have."""
        batches, cues = list(_batches(documents)), NameCues(self._names, self.vocabulary)
        workers = max(1, min(settings.thread_count, len(batches) // _TASKS_PER_WORKER))
        tasks = (
            joblib.delayed(gather_candidates)(
                _with_aspects(batch, self.labeller), self.template, self.vocabulary, self.barren
            )
            for batch in batches
        )
        with progress("Filling", len(documents)) as advance:
            for batch, candidates in zip(
                batches, joblib.Parallel(workers, return_as="generator")(tasks), strict=True
            ):
                clues = _clues(candidates, batch, self._names, cues, self.reader, settings)
                found = choices_of(candidates, self.chooser.probabilities(clues), self._names)
                for own, parsed in zip(found, batch, strict=True):
                    wordings = wordings_of(parsed) if self.labels else {}
                    yield own | {name: chooser.choices(wordings) for name, chooser in self.labels.items()}
                advance(len(batch))


def teach(
    rows: Sequence[GivenRow],
    documents: Sequence[ParsedDocument],
    names: Sequence[str],
    template: Template,
    labeller: Labeller,
    reader: str | None,
    settings: FillSettings,
) -> Filler:
    """`documents` are the parses of `rows`, of which some may be examples."""
    examples = [at for at, row in enumerate(rows) if row.is_example]
    label_names = [name for name in names if holds_labels(rows, name)]
    phrase_names = [name for name in names if name not in label_names]

    vocabulary = {one: at for at, one in enumerate(cue_indicators(phrase_names))}
    always = len(vocabulary)
    candidates = gather_candidates(_with_aspects(documents, labeller), template, vocabulary, grow=True)
    targets = find_targets(candidates, rows, phrase_names)
    candidates, vocabulary = _without_rare(candidates, vocabulary, always, targets.exact.sum(1) > 0)
    cues = NameCues(phrase_names, vocabulary)
    clues = _clues(candidates, documents, phrase_names, cues, reader, settings)
    chooser, probabilities = fit_chooser(clues, targets, rows, phrase_names, cues)
    choices = choices_of(candidates, probabilities, phrase_names)
    barren = _barren_forms(candidates, vocabulary, np.maximum(probabilities, targets.exact))

    labels, given = {}, [rows[at] for at in examples]
    held_out = [choices[at] for at in examples]
    wordings = [wordings_of(documents[at]) for at in examples if label_names]
    for name in label_names:
        labels[name], chosen = fit_labels(given, wordings, folds_of(given), name)
        for own, found in zip(held_out, chosen, strict=True):
            own[name] = found

    is_taught = dict(zip(phrase_names, targets.exact.sum(0) > 0, strict=True))
    methods = {
        name: AS_LABELS if name in labels else FROM_EXAMPLES if is_taught[name] else FROM_NAME
        for name in names
    }
    trials = {name: Trial.of(name, methods[name], list(zip(given, held_out, strict=True))) for name in names}
    keyed = {row_key(row.document): own for row, own in zip(given, held_out, strict=True)}
    return Filler(trials, template, labeller, reader, vocabulary, barren, chooser, labels, keyed)


def _batches(documents: Sequence[ParsedDocument]) -> Iterator[list[ParsedDocument]]:
    batch, characters = [], 0
    for parsed in documents:
        batch.append(parsed)
        if (characters := characters + len(parsed.document.text)) >= _CHARACTERS_PER_TASK:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


@collector_paused()
def _with_aspects(
    documents: Sequence[ParsedDocument], labeller: Labeller
) -> list[tuple[ParsedDocument, list[int]]]:
    """Found here, so that no worker has to load PyTorch."""
    unpacked = [parsed.unpacked() for parsed in documents]
    aspects = iter(labeller.assign(unpacked).aspects.tolist())
    return [
        (parsed, list(islice(aspects, len(one.sentences()))))
        for parsed, one in zip(documents, unpacked, strict=True)
    ]


def _without_rare(
    candidates: Candidates, vocabulary: Mapping[str, int], always: int, is_value: np.ndarray
) -> tuple[Candidates, dict[str, int]]:
    """Indicators of a single document go, but for the first `always` and those of an example's value."""
    indicators = candidates.indicators
    owners = np.repeat(candidates.documents, np.diff(indicators.indptr))
    last = np.zeros(len(vocabulary), int)
    last[indicators.indices] = owners
    is_kept = np.arange(len(vocabulary)) < always
    is_kept[indicators.indices[owners != last[indicators.indices]]] = True
    is_kept[indicators[np.flatnonzero(is_value)].indices] = True
    kept = (name for name, keep in zip(vocabulary, is_kept, strict=True) if keep)
    renumbered = {name: at for at, name in enumerate(kept)}
    return replace(candidates, indicators=indicators[:, np.flatnonzero(is_kept)]), renumbered


def _barren_forms(
    candidates: Candidates, vocabulary: Mapping[str, int], probabilities: np.ndarray
) -> frozenset[str]:
    """The common forms of stretch that hardly give any column a value. Passing them over saves time."""
    counts, values = candidates.indicators.sum(0), (probabilities >= _NEAR_A_VALUE) * probabilities
    likely = (candidates.indicators.T @ values > _FEW_VALUES * values.sum(0)).any(1)
    forms = ((name.removeprefix("form="), at) for name, at in vocabulary.items() if name.startswith("form="))
    return frozenset(form for form, at in forms if counts[at] >= _COMMON_FORM and not likely[at])


def _clues(
    candidates: Candidates,
    documents: Sequence[ParsedDocument],
    names: Sequence[str],
    cues: NameCues,
    reader: str | None,
    settings: FillSettings,
) -> Clues:
    odds = np.zeros((len(candidates.spans), len(names)))
    if reader:
        asked = [
            (question(name, one.document.title), one.document.text) for name in names for one in documents
        ]
        with using_resources(settings.thread_count):
            pieces = iter(answers(asked, reader, settings, str(devices_named(settings.device)[0])))
        for column in range(len(names)):
            odds[:, column] = answer_odds(candidates, list(islice(pieces, len(documents))))
    return Clues(candidates, cues.odds(candidates.indicators), odds)
