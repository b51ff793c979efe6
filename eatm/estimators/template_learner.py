"""The estimator that learns a template and reads new descriptions with it."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from eatm.applying import apply_template
from eatm.errors import EatmError
from eatm.io.destinations import require_harmless
from eatm.io.reading import Source
from eatm.patterns.labeller import Labeller
from eatm.patterns.template import Template, merge_namesakes
from eatm.pipeline import learn
from eatm.report.html import render_template
from eatm.report.outline import outline
from eatm.report.terminal import print_run
from eatm.run import LearnedRun, Metric, StoredTemplate, open_template, write_run
from eatm.settings import InputSettings, Settings, WritingColumns
from eatm.stopwatch import Stopwatch
from eatm.tables.applier import Applier, packed
from eatm.tables.description import Description
from eatm.tables.writing.writer import Writer, WrittenDescription
from eatm.text.prepared import stream_corpus
from eatm.writing_up import write_up

if TYPE_CHECKING:
    from eatm.estimators.aspect_model import AspectModel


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
        self._metrics: Mapping[str, Metric] = {}
        self._aspect_model: AspectModel | None = None

    def fit(self, documents: Source) -> Self:
        """`documents` is a path, a DataFrame, or a list of texts or dicts."""
        self._run = run = learn(documents, self.settings)
        self._fitted, self._applier = StoredTemplate(run.template, run.fitted.labeller, edited=False), None
        self._metrics, self._aspect_model = run.metrics, None
        return self

    def transform(self, documents: Source) -> Iterator[Description]:
        """Read new documents without refitting, in order and as they are asked for.

        Each result has `document`, `sentences()`, `facts`, `infobox` and `missing_aspects`.
        """
        applier = self._require_applier()
        return applier.describe(*stream_corpus(documents, self.settings), self.settings, packed, Stopwatch())

    def apply(
        self, documents: Source, folder: str | os.PathLike[str], *, rare_fields: bool = False
    ) -> Mapping[str, Metric]:
        """Write what `eatm apply` writes, and return what its metrics.json holds.

        A field whose slots are all rare has a column in facts.csv only with `rare_fields`.
        """
        applier, out = self._require_applier(), Path(folder).expanduser()
        return apply_template(applier, documents, out, self.settings, rare_fields=rare_fields)[1]

    def write(
        self,
        rows: Source,
        folder: str | os.PathLike[str] | None = None,
        *,
        entity: str | None = None,
        columns: Mapping[str, str] | None = None,
        format: str | None = None,
        sheet: str | None = None,
    ) -> list[WrittenDescription]:
        """A description for each row of facts, with `id`, `title`, `text`, `used` and `unused`.

        With `folder`, also write what `eatm write` writes. `entity` is "person", or a noun such as
        "restaurant". `columns` names the columns of "title", "id", "text", "gender" and "alive".
        """
        known = [one.name for one in fields(WritingColumns)]
        if unknown := [role for role in columns or () if role not in known]:
            raise EatmError(f"columns has no key {unknown[0]!r}. Choose among: {', '.join(known)}.")
        out = None if folder is None else Path(folder).expanduser()
        writer = Writer(self.template_, entity)
        named = InputSettings(columns=WritingColumns(**columns or {}), format=format, sheet=sheet)
        return write_up(
            writer, rows, out, named, lambda texts: (one.infobox for one in self.transform(texts))
        )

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
        """What metrics.json holds. Empty for a template that was loaded without one."""
        self._require_fitted()
        return self._metrics

    @property
    def aspect_model_(self) -> "AspectModel":
        """The topic model, whose aspects have the template's ids. It takes what `words` gives."""
        if self._aspect_model is None:
            from eatm.estimators.aspect_model import AspectModel  # scikit-learn is slow to import

            labeller, run = self._require_labeller(), self._run and self._run.fitted
            found = {"schedule": run.schedule, "aspect_names": run.aspect_names} if run else {}
            settings = labeller.on(self.settings).settings
            self._aspect_model = AspectModel._of(labeller.model, settings, metrics=self._metrics, **found)
        return self._aspect_model

    def words(self, documents: Source) -> list[list[list[str]]]:
        """Each document's sentences as the model reads them: without stop words, and perhaps masked."""
        encoder = self._require_labeller().encoder
        return [
            [list(filter(None, encoder.words(sentence))) for sentence in parsed.sentences()]
            for parsed in stream_corpus(documents, self.settings)[1]
        ]

    def show(self) -> None:
        """Print what `eatm learn` prints; after `load` or an edit, the template's outline."""
        fitted = self._require_fitted()
        if self._run and not fitted.edited:
            print_run(self._run)
        else:
            print(outline(merge_namesakes(fitted.template)[0]), end="")

    def save(self, folder: str | os.PathLike[str], overwrite: bool = False) -> None:
        """Write what `eatm learn` writes; after `load`, the template, the model and its metrics alone.

        An edited template.yaml in `folder` is replaced only with `overwrite`.
        """
        fitted, folder = self._require_fitted(), Path(folder).expanduser()
        require_harmless("learn", folder)
        write_run(
            folder, fitted.labeller, fitted.template, self._run, overwrite, fitted.edited, self._metrics
        )

    @classmethod
    def load(cls, path: str | os.PathLike[str], **overrides: Any) -> Self:
        """Open a run's `out` or a template.yaml. Keywords set this machine's own, such as `cache_dir`."""
        stored = open_template(Path(path).expanduser())
        learner = cls(stored.labeller.settings if stored.labeller else None, **overrides)
        learner._fitted, learner._metrics = stored, stored.metrics
        return learner

    def _repr_html_(self) -> str | None:
        return render_template(merge_namesakes(self._fitted.template)[0]) if self._fitted else None

    def _require_fitted(self) -> StoredTemplate:
        if self._fitted is None:
            raise EatmError(
                "This TemplateLearner has learned nothing yet. Call fit, or use TemplateLearner.load."
            )
        return self._fitted

    def _require_labeller(self) -> Labeller:
        if labeller := self._require_fitted().labeller:
            return labeller
        raise EatmError("This template has no model beside it. Load a run's whole folder, or call fit.")

    def _require_applier(self) -> Applier:
        fitted = self._require_fitted()
        self._applier = self._applier or Applier(fitted.template, fitted.labeller)
        return self._applier
