"""The files in a run's `out`: writing them, and finding the template and its model again."""

import logging
import warnings
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from eatm.errors import EatmError, EatmWarning
from eatm.io.destinations import MODEL_MANIFEST, MODEL_PARAMETERS
from eatm.io.storage import staging, write_json, write_text
from eatm.patterns.labelled import LabelledDocument
from eatm.patterns.template import Template, merge_namesakes
from eatm.patterns.yaml_file import is_edited, read_template, write_template
from eatm.progress import tracked
from eatm.report.outline import outline

# PyTorch takes seconds to import, and a mistake in a template should be answered sooner.
if TYPE_CHECKING:
    from eatm.inference.chains import Reading
    from eatm.patterns.labeller import Labeller

logger = logging.getLogger(__name__)

TEMPLATE_FILE, MODEL_FOLDER = "template.yaml", "model"


Metric = int | float | str | None


@dataclass(frozen=True)
class LearnedRun:
    """`documents` are all the input's, in order.

    `traces` has one for each chain, and sampling begins after `burn_in`. `objective` names what the
    readings hold as their `log_joint`.
    """

    title: str
    template: Template
    documents: Sequence[LabelledDocument]
    metrics: Mapping[str, Metric]
    traces: Sequence[Sequence["Reading"]]
    burn_in: int
    warnings: Sequence[str]
    objective: str = "log joint per token"

    def aspect_shares(self) -> dict[int, float]:
        """Each aspect's share of the sentences, by its id."""
        counts = Counter(chain.from_iterable(document.aspects for document in self.documents))
        total = counts.total() or 1
        return {aspect.id: counts[aspect.id] / total for aspect in self.template.aspects}


@dataclass(frozen=True)
class StoredTemplate:
    """A template, with the model that it came from if that lies beside it."""

    template: Template
    labeller: "Labeller | None"
    edited: bool


def require_unedited(folder: Path) -> None:
    """Refuse a folder whose template holds someone's work."""
    path = folder / TEMPLATE_FILE
    if path.exists() and is_edited(path):
        raise EatmError(f"{path} was edited. Give another out, or add overwrite=true to replace it.")


def write_run(
    folder: Path,
    labeller: "Labeller | None",
    template: Template,
    run: "LearnedRun | None",
    overwrite: bool = False,
    edited: bool = False,
) -> None:
    """Write the template and the model, and given the `run` that learned them, all that it found."""
    if not overwrite:
        require_unedited(folder)
    with staging(folder) as stage:
        write_template(template, stage / TEMPLATE_FILE, edited=edited)
        title, documents = run.title if run else "", run.documents if run and not edited else ()
        write_text(stage / "template.md", outline(merge_namesakes(template)[0], title, documents))
        if labeller:
            labeller.save(stage / MODEL_FOLDER)
        if run:
            _write_findings(stage, run)
        elif labeller and not overwrite:
            _require_no_other_findings(folder, stage / MODEL_PARAMETERS)
        if not overwrite:
            require_unedited(folder)  # writing a large run takes a while


def _require_no_other_findings(folder: Path, parameters: Path) -> None:
    present = folder / MODEL_PARAMETERS
    if (
        (folder / "metrics.json").exists()
        and present.exists()
        and present.read_bytes() != parameters.read_bytes()
    ):
        raise EatmError(
            f"{folder} holds another run, whose report and metrics would stand beside this model. "
            "Give another folder, or overwrite=True."
        )


def _write_findings(stage: Path, run: "LearnedRun") -> None:
    from eatm.inference.diagnostics import arviz_groups
    from eatm.report.html import render_run

    sentences = (one for document in tracked("Writing", run.documents) for one in document.sentences())
    with (stage / "sentences.jsonl").open("w", encoding="utf-8", newline="\n") as lines:
        lines.writelines(sentence.json_line() for sentence in sentences)
    write_json(stage / "metrics.json", run.metrics)
    write_json(stage / "traces.json", arviz_groups(run.traces, run.burn_in))
    write_text(stage / "report.html", render_run(run))


def open_template(place: Path) -> StoredTemplate:
    """`place` is a run's folder, or a template's file."""
    path = place / TEMPLATE_FILE if place.is_dir() else place
    if not path.exists():
        problem = f"{place} holds no {TEMPLATE_FILE}" if place.is_dir() else f"There is no template {place}"
        raise EatmError(f"{problem}. Give the out of eatm learn, or a template's file.")
    template = read_template(path)
    return StoredTemplate(template, _model_of(template, path), is_edited(path))


def _model_of(template: Template, path: Path) -> "Labeller | None":
    folder = path.parent / MODEL_FOLDER
    if not any((path.parent / name).exists() for name in (MODEL_MANIFEST, MODEL_PARAMETERS)):
        logger.info(
            "%s has no model beside it, so sentences take their aspects from the patterns alone", path
        )
        return None

    from eatm.patterns.building import top_words
    from eatm.patterns.labeller import Labeller

    labeller = Labeller.load(folder)
    model, agreements = labeller.model, []
    for aspect in template.aspects:
        if aspect.words and aspect.id < model.aspect_count:
            learned = labeller.encoder.spell(top_words(model, aspect.id))
            agreements.append(2 * len(set(aspect.words) & set(learned)) >= len(aspect.words))
    if 2 * sum(agreements) >= len(agreements):
        return labeller
    warnings.warn(
        f"The aspects in {path} have other words than those of {folder}, so that model is not used. "
        "Keep a template beside the model that it was learned with.",
        EatmWarning,
        stacklevel=4,
    )
    return None
