"""What `learn` returns, and the folder that it is saved in and loaded from."""

import json
import logging
import shlex
import warnings
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from eatm.errors import EatmError, EatmWarning
from eatm.io.destinations import staging
from eatm.io.ownership import MODEL_MANIFEST, MODEL_PARAMETERS, holds_aspect_model
from eatm.io.storage import (
    damaged,
    read_arrays,
    read_manifest,
    write_arrays,
    write_json,
    write_manifest,
    write_text,
)
from eatm.patterns.labelled import LabelledDocument
from eatm.patterns.template import Template, merge_namesakes
from eatm.patterns.yaml_file import is_edited, read_template, write_template
from eatm.progress import tracked
from eatm.report.convergence import MIXED, agreement_in_words
from eatm.report.display import percent
from eatm.report.outline import outline
from eatm.settings import Settings

# PyTorch takes seconds to import, and a mistake in a template should be answered sooner.
if TYPE_CHECKING:
    from eatm.inference.chains import Reading
    from eatm.model.counts import Labels
    from eatm.patterns.labeller import Labeller

logger = logging.getLogger(__name__)

TEMPLATE_FILE, METRICS_FILE, MODEL_FOLDER = "template.yaml", "metrics.json", "model"
# What only a run with all its outputs has, and what only one without them has.
TEMPLATE_FILES = (TEMPLATE_FILE, "template.md", "sentences.jsonl", "report.html")
FIT_FILES = _FIT_MANIFEST, _FIT_ARRAYS = "model/fit.json", "model/fit.safetensors"
_FIT_KIND, _FIT_VERSION = "eatm fit", 1


Metric = int | float | str | None


@dataclass(frozen=True)
class FittedRun:
    """A run up to its model, which is as far as `outputs=model` goes.

    Attributes:
        assignment: of the corpus that was fitted, which has the fingerprint `corpus`.
        aspect_names: those that seed words gave, by the aspect's id.
        traces: one for each chain. Sampling begins after `burn_in`.
        batch, ran_on, schedule: as in job.json.
        curve: `sweep`, `seconds` and `perplexity` at some points of the fit, or nothing.
    """

    labeller: "Labeller"
    assignment: "Labels"
    corpus: str
    aspect_names: Mapping[int, str]
    traces: Sequence[Sequence["Reading"]]
    burn_in: int
    warnings: Sequence[str]
    metrics: Mapping[str, float]
    batch: int
    ran_on: Mapping[str, str | None]
    schedule: Mapping[str, int] | None = None
    curve: Mapping[str, Sequence[float]] = field(default_factory=dict)

    def save(self, folder: Path) -> None:
        """The model's folder gains what it takes to complete the run without sampling again."""
        self.labeller.save(folder / MODEL_FOLDER)
        _write_figures(folder, self)
        state = {name: tensor.numpy() for name, tensor in vars(self.assignment).items()}
        state |= {name: state[name].astype(np.int16) for name in ("aspects", "sources")}
        write_arrays(folder / _FIT_ARRAYS, {**state, "traces": np.array(self.traces)})
        kept = ("corpus", "aspect_names", "burn_in", "warnings", "batch", "ran_on", "schedule", "curve")
        write_manifest(
            folder / _FIT_MANIFEST, _FIT_KIND, _FIT_VERSION, {key: vars(self)[key] for key in kept}
        )

    @classmethod
    def load(cls, folder: Path, settings: Settings) -> "FittedRun":
        """`settings` are those that it was fitted with, and this machine's own."""
        import torch

        from eatm.inference.chains import trace_from
        from eatm.model.counts import Labels
        from eatm.patterns.labeller import Labeller

        stored = read_manifest(folder / _FIT_MANIFEST, _FIT_KIND, _FIT_VERSION)
        arrays, labeller = read_arrays(folder / _FIT_ARRAYS), Labeller.load(folder / MODEL_FOLDER)
        aspects, sources = (torch.tensor(arrays[name]).long() for name in ("aspects", "sources"))
        probabilities = torch.tensor(arrays.get("probabilities", np.full(len(aspects), np.nan)))
        fitted_with = labeller.settings
        return cls(
            replace(labeller, settings=replace(settings, parser=fitted_with.parser, model=fitted_with.model)),
            Labels(aspects, sources, probabilities),
            stored["corpus"],
            {int(aspect): name for aspect, name in stored["aspect_names"].items()},
            list(map(trace_from, arrays["traces"])),
            stored["burn_in"],
            stored["warnings"],
            read_metrics(folder),
            stored["batch"],
            stored["ran_on"],
            stored.get("schedule"),
            stored.get("curve", {}),
        )


@dataclass(frozen=True)
class LearnedRun:
    """`documents` are all the input's, in order, and `training` the positions of those that were fitted.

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
    fitted: FittedRun
    training: Sequence[int]
    objective: str = "log joint per token"
    stability: Sequence[float] | None = None

    def aspect_notes(self) -> dict[int, str]:
        """Each aspect's share of the sentences and its stability, in words, by its id."""
        stability = dict(enumerate(self.stability or ()))
        return {
            aspect: f"{percent(share)} of sentences"
            + (f", {percent(stability[aspect])} stable" if share and aspect in stability else "")
            for aspect, share in self.aspect_shares().items()
        }

    def verdict(self) -> str:
        """How far the chains agree, in words. Empty for a single one."""
        if not isinstance(agreement := self.metrics.get("chain_agreement"), float):
            return ""
        verdict = agreement_in_words(agreement, "chain")
        if isinstance(r_hat := self.metrics.get("r_hat"), float) and r_hat > MIXED:
            verdict += f" They have not mixed in every detail (R-hat {r_hat:.1f}, where 1 is best)."
        return f"{verdict} An aspect is as stable as each chain finds the same sentences for it."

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
    metrics: Mapping[str, Metric] = field(default_factory=dict)


def require_unedited(folder: Path) -> None:
    """Refuse a folder whose template holds someone's work, or whose model is an `AspectModel`'s own."""
    path = folder / TEMPLATE_FILE
    if path.exists() and is_edited(path):
        raise EatmError(f"{path} was edited. Give another out, or add overwrite=true to replace it.")
    if not path.exists() and holds_aspect_model(folder):
        raise EatmError(
            f"{folder} holds an AspectModel. Give another out, or add overwrite=true to replace it."
        )


def write_run(
    folder: Path,
    labeller: "Labeller | None",
    template: Template,
    run: LearnedRun | None,
    overwrite: bool = False,
    edited: bool = False,
    metrics: Mapping[str, Metric] | None = None,
) -> None:
    """Write the template and the model, and given the `run` that learned them, all that it found."""
    if not overwrite:
        require_unedited(folder)
    with staging("learn", folder) as stage:
        write_template(template, stage / TEMPLATE_FILE, edited=edited)
        title, documents = run.title if run else "", run.documents if run and not edited else ()
        write_text(stage / "template.md", outline(merge_namesakes(template)[0], title, documents))
        if labeller:
            labeller.save(stage / MODEL_FOLDER)
        if run:
            _write_findings(stage, run)
        elif labeller and not overwrite:
            _require_no_other_findings(folder, stage / MODEL_PARAMETERS)
        if metrics and not run:
            write_json(stage / METRICS_FILE, metrics)
        if not overwrite:
            require_unedited(folder)  # writing a large run takes a while


def _require_no_other_findings(folder: Path, parameters: Path) -> None:
    present = folder / MODEL_PARAMETERS
    if (
        (folder / METRICS_FILE).exists()
        and present.exists()
        and present.read_bytes() != parameters.read_bytes()
    ):
        raise EatmError(
            f"{folder} holds another run, whose report and metrics would stand beside this model. "
            "Give another folder, or overwrite=True."
        )


def _write_findings(stage: Path, run: LearnedRun) -> None:
    from eatm.report.html import render_run

    sentences = (one for document in tracked("Writing", run.documents) for one in document.sentences())
    with (stage / "sentences.jsonl").open("w", encoding="utf-8", newline="\n") as lines:
        lines.writelines(sentence.json_line() for sentence in sentences)
    _write_figures(stage, run)
    write_text(stage / "report.html", render_run(run))


def _write_figures(folder: Path, run: FittedRun | LearnedRun) -> None:
    from eatm.inference.diagnostics import arviz_groups

    write_json(folder / METRICS_FILE, run.metrics)
    curve = (run.fitted if isinstance(run, LearnedRun) else run).curve
    write_json(
        folder / "traces.json",
        arviz_groups(run.traces, run.burn_in) | ({"constant_data": curve} if curve else {}),
    )


def read_metrics(folder: Path) -> dict[str, Any]:
    path = folder / METRICS_FILE
    try:
        return dict(json.loads(path.read_text(encoding="utf-8")))
    except (OSError, TypeError, ValueError) as error:
        raise damaged(path, error) from None


def template_file(place: Path) -> Path:
    """`place` is a run's folder, or a template's file."""
    path = place / TEMPLATE_FILE if place.is_dir() else place
    if not path.exists():
        if (path.parent / _FIT_MANIFEST).exists():
            raise EatmError(
                f"{path.parent} has no template yet, since it was learned with outputs=model. This adds it, "
                f"without sampling again:\neatm learn {shlex.quote(f'rerun={path.parent}')} outputs=all"
            )
        problem = f"{place} holds no {TEMPLATE_FILE}" if place.is_dir() else f"There is no template {place}"
        raise EatmError(f"{problem}. Give the out of eatm learn, or a template's file.")
    return path


def open_template(place: Path) -> StoredTemplate:
    template = read_template(path := template_file(place))
    labeller, metrics = _model_of(template, path), {}
    if labeller:
        with suppress(EatmError):  # a template works without them
            metrics = read_metrics(path.parent)
    return StoredTemplate(template, labeller, is_edited(path), metrics)


def _model_of(template: Template, path: Path) -> "Labeller | None":
    folder = path.parent / MODEL_FOLDER
    if not any((path.parent / name).exists() for name in (MODEL_MANIFEST, MODEL_PARAMETERS)):
        logger.info(
            "%s has no model beside it, so sentences take their aspects from the patterns alone", path
        )
        return None

    from eatm.patterns.labeller import Labeller

    labeller = Labeller.load(folder)
    model, agreements = labeller.model, []
    for aspect in template.aspects:
        if aspect.words and aspect.id < model.aspect_count:
            learned = labeller.shown_words(aspect.id)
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
