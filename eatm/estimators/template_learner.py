"""The estimator that learns a template and reads new descriptions with it."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from eatm.applying import apply_template
from eatm.errors import EatmError
from eatm.io.destinations import require_harmless
from eatm.io.reading import Source
from eatm.patterns.template import Template, merge_namesakes
from eatm.pipeline import learn
from eatm.report.html import render_template
from eatm.report.outline import outline
from eatm.report.terminal import print_run
from eatm.run import LearnedRun, Metric, StoredTemplate, open_template, write_run
from eatm.settings import Settings
from eatm.stopwatch import Stopwatch
from eatm.tables.applier import Applier, packed
from eatm.tables.description import Description
from eatm.text.prepared import stream_corpus


class TemplateLearner:
    """Learns a summary template from descriptions of entities of one category.

    >>> learner = TemplateLearner(chains=2).fit("physicists.jsonl")
    >>> learner.template_.aspects[0].patterns[0].text
    >>> learner.save("runs/physicists")
    >>> TemplateLearner.load("runs/physicists").apply("more.csv", "facts")

    Keywords override the fields of `settings`.
    """

    def __init__(self, settings: Settings | None = None, **overrides: Any) -> None:
        if not isinstance(settings, Settings | None):
            raise EatmError("TemplateLearner takes Settings. Give the documents to its method fit.")
        self.settings = replace(settings or Settings(), **overrides)
        self._fitted: StoredTemplate | None = None
        self._run: LearnedRun | None = None
        self._applier: Applier | None = None

    def fit(self, documents: Source) -> Self:
        """`documents` is a path, a DataFrame, or a list of texts or dicts."""
        self._run = run = learn(documents, self.settings)
        self._fitted, self._applier = StoredTemplate(run.template, run.fitted.labeller, edited=False), None
        return self

    def transform(self, documents: Source) -> Iterator[Description]:
        """Read new documents without refitting, in order and as they are asked for.

        Each result has `document`, `sentences()`, `facts`, `infobox` and `missing_aspects`.
        """
        applier, threads = self._require_applier(), self.settings.thread_count
        return applier.describe(*stream_corpus(documents, self.settings), threads, packed, Stopwatch())

    def apply(self, documents: Source, folder: str | os.PathLike[str]) -> Mapping[str, Metric]:
        """Write what `eatm apply` writes, and return what its metrics.json holds."""
        return apply_template(self._require_applier(), documents, Path(folder).expanduser(), self.settings)[1]

    @property
    def template_(self) -> Template:
        """Assigning another template has the effect of editing template.yaml."""
        return self._require_fitted().template

    @template_.setter
    def template_(self, template: Template) -> None:
        if not isinstance(template, Template):
            raise EatmError("template_ takes a Template. To open a file, use TemplateLearner.load.")
        if self._fitted is None or template != self._fitted.template:
            labeller = self._fitted.labeller if self._fitted else None
            self._applier = Applier(template, labeller)  # which checks the patterns
            self._fitted = StoredTemplate(template, labeller, edited=True)

    @property
    def metrics_(self) -> Mapping[str, Metric]:
        """What metrics.json holds. Empty after `load`."""
        self._require_fitted()
        return self._run.metrics if self._run else {}

    def show(self) -> None:
        """Print what `eatm learn` prints; after `load` or an edit, the template's outline."""
        fitted = self._require_fitted()
        if self._run and not fitted.edited:
            print_run(self._run)
        else:
            print(outline(merge_namesakes(fitted.template)[0]), end="")

    def save(self, folder: str | os.PathLike[str], overwrite: bool = False) -> None:
        """Write what `eatm learn` writes; after `load`, the template and the model alone.

        An edited template.yaml in `folder` is replaced only with `overwrite`.
        """
        fitted, folder = self._require_fitted(), Path(folder).expanduser()
        require_harmless("learn", folder)
        write_run(folder, fitted.labeller, fitted.template, self._run, overwrite, fitted.edited)

    @classmethod
    def load(cls, path: str | os.PathLike[str], **overrides: Any) -> Self:
        """Open a run's `out` or a template.yaml. Keywords set this machine's own, such as `cache_dir`."""
        stored = open_template(Path(path).expanduser())
        learner = cls(stored.labeller.settings if stored.labeller else None, **overrides)
        learner._fitted = stored
        return learner

    def _repr_html_(self) -> str | None:
        return render_template(merge_namesakes(self._fitted.template)[0]) if self._fitted else None

    def _require_fitted(self) -> StoredTemplate:
        if self._fitted is None:
            raise EatmError(
                "This TemplateLearner has learned nothing yet. Call fit, or use TemplateLearner.load."
            )
        return self._fitted

    def _require_applier(self) -> Applier:
        fitted = self._require_fitted()
        self._applier = self._applier or Applier(fitted.template, fitted.labeller)
        return self._applier
