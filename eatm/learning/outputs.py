"""The files in a run's `out`."""

from pathlib import Path

from eatm.errors import EatmError
from eatm.inference.convergence import arviz_groups
from eatm.learning.labeller import Labeller
from eatm.progress import tracked
from eatm.report.run import LearnedRun
from eatm.storage import staging, write_json, write_json_lines
from eatm.templates.template import Template
from eatm.templates.yaml_file import is_edited, write_template

TEMPLATE_FILE, MODEL_FOLDER = "template.yaml", "model"


def require_unedited(folder: Path) -> None:
    """Refuse a folder whose template holds someone's work."""
    path = folder / TEMPLATE_FILE
    if path.exists() and is_edited(path):
        raise EatmError(f"{path} was edited. Give another out, or add overwrite=true to replace it.")


def write_run(
    folder: Path, labeller: Labeller, template: Template, run: LearnedRun | None, overwrite: bool = False
) -> None:
    """Write the template and the model, and given the `run` that learned them, all that it found."""
    with staging(folder) as stage:
        write_template(template, stage / TEMPLATE_FILE)
        labeller.save(stage / MODEL_FOLDER)
        if run:
            sentences = (
                one for document in tracked("Writing", run.documents) for one in document.sentences()
            )
            write_json_lines(stage / "sentences.jsonl", (sentence.record() for sentence in sentences))
            write_json(stage / "metrics.json", run.metrics)
            write_json(stage / "traces.json", arviz_groups(run.traces, run.burn_in))
        if not overwrite:
            require_unedited(folder)
