"""The estimator that learns a template and reads new descriptions with it."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any, Self

from eatm.errors import EatmError
from eatm.inference.fitting import fit
from eatm.inference.samplers import choose_engine, using_resources
from eatm.learning.job import Material, finish, pose
from eatm.learning.labeller import Labeller
from eatm.learning.outputs import MODEL_FOLDER, TEMPLATE_FILE, write_run
from eatm.report.run import LearnedRun, Metric
from eatm.settings import Settings
from eatm.stopwatch import Stopwatch
from eatm.templates.labelled import LabelledDocument
from eatm.templates.template import Template
from eatm.templates.yaml_file import read_template
from eatm.text.naming import title_of
from eatm.text.prepared import open_corpus, stream_corpus
from eatm.text.reading import Source

_DOCUMENTS_AT_ONCE = 512


class TemplateLearner:
    """Learns a summary template from descriptions of entities of one category.

    >>> learner = TemplateLearner(chains=2).fit("physicists.jsonl")
    >>> learner.template_.aspects[0].patterns[0].text
    >>> learner.save("runs/physicists")

    Keywords override the fields of `settings`.
    """

    def __init__(self, settings: Settings | None = None, **overrides: Any) -> None:
        self.settings = replace(settings or Settings(), **overrides)
        self._fitted: tuple[Labeller, Template] | None = None
        self._run: LearnedRun | None = None

    def fit(self, documents: Source) -> Self:
        """`documents` is a path, a DataFrame, or a list of texts or dicts."""
        settings, stopwatch = self.settings, Stopwatch()
        choose_engine(settings.inference, settings.device)  # a missing GPU shows before the parse
        with using_resources(settings.thread_count):
            with stopwatch("parsing"):
                material = Material.of(open_corpus(documents, settings), settings)
            fitted = fit(pose(material, settings, stopwatch), stopwatch)
            labeller, self._run = finish(title_of(documents), material, settings, fitted, stopwatch)
        self._fitted = labeller, self._run.template
        return self

    def transform(self, documents: Source) -> Iterator[LabelledDocument]:
        """Give new documents their aspects and roles, in order and as they are asked for."""
        labeller, _ = self._require_fitted()
        _, parsed = stream_corpus(documents, self.settings)
        while batch := list(islice(parsed, _DOCUMENTS_AT_ONCE)):
            yield from labeller.label(batch)

    @property
    def template_(self) -> Template:
        return self._require_fitted()[1]

    @property
    def metrics_(self) -> Mapping[str, Metric]:
        """What metrics.json holds. Empty after `load`."""
        self._require_fitted()
        return self._run.metrics if self._run else {}

    def save(self, folder: str | os.PathLike[str], overwrite: bool = False) -> None:
        """Write what `eatm learn` writes; after `load`, the template and the model alone."""
        write_run(Path(folder).expanduser(), *self._require_fitted(), self._run, overwrite)

    def show(self) -> None:
        """Print what `eatm learn` prints."""
        from eatm.report.terminal import print_run

        if self._run:
            print_run(self._run)

    @classmethod
    def load(cls, folder: str | os.PathLike[str], **overrides: Any) -> Self:
        """Open the `out` of a run. Keywords set what belongs to this machine, such as `cache_dir`."""
        folder = Path(folder).expanduser()
        labeller = Labeller.load(folder / MODEL_FOLDER)
        learner = cls(labeller.settings, **overrides)
        learner._fitted = labeller, read_template(folder / TEMPLATE_FILE)
        return learner

    def _require_fitted(self) -> tuple[Labeller, Template]:
        if self._fitted is None:
            raise EatmError(
                "This TemplateLearner has learned nothing yet. Call fit, or use TemplateLearner.load."
            )
        return self._fitted
