"""The files that each command writes, and the folders in which it must not write them."""

import json
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from eatm.errors import EatmError
from eatm.io.storage import existing_path, require_writable_folder

MODEL_MANIFEST, MODEL_PARAMETERS = "model/model.json", "model/parameters.safetensors"
TABLE_FILES, REVIEW_FILES = ("table.xlsx", "table.csv"), ("review.xlsx", "review.csv")


class _Files(NamedTuple):
    """A file among the `signs` shows that this command has written to a folder before."""

    signs: tuple[str, ...]
    others: tuple[str, ...] = ()


_WRITTEN_BY = {
    "learn": _Files(
        ("job.json", "template.yaml", MODEL_MANIFEST),
        ("template.md", "sentences.jsonl", "metrics.json", "traces.json", "report.html"),
    ),
    "apply": _Files(
        ("facts.jsonl",),
        ("facts.csv", "sentences.jsonl", "documents.jsonl", "unmatched.jsonl", "metrics.json", "report.html"),
    ),
    "fill": _Files(
        ("filler/filler.json",),
        (
            *TABLE_FILES,
            *REVIEW_FILES,
            "facts.jsonl",
            "metrics.json",
            "report.html",
            "filler/template.yaml",
            "filler/filler.safetensors",
            f"filler/{MODEL_MANIFEST}",
        ),
    ),
    "write": _Files(("descriptions.jsonl",)),
    "evaluate": _Files(("tables.md",), ("metrics.json", "evaluation.json")),
    "prepare": _Files(("prepared.json", "encoded.json")),
    "summarize": _Files(("summaries.jsonl",)),
    "train-summarizer": _Files(("model/summarizer.json",), ("metrics.json",)),
}


def holds_aspect_model(folder: Path) -> bool:
    """Whether its model is one that `AspectModel.save` wrote, and not `learn`."""
    with suppress(OSError, ValueError, TypeError):
        return "estimator" in json.loads((folder / MODEL_MANIFEST).read_text(encoding="utf-8"))
    return False


def require_harmless(command: str, folder: Path, source: object = None) -> None:
    """Refuse an `out` where the results would replace the input, or files that `command` did not write."""
    require_writable_folder(folder)
    signs, others = (
        [folder / name for name in names if (folder / name).exists()] for names in _WRITTEN_BY[command]
    )
    if path := existing_path(source):
        if path.is_dir() and folder.resolve().is_relative_to(path.resolve()):
            raise EatmError(
                f"{folder} is within the input {path}, and would be read as part of it. Give another out."
            )
        if any(map(path.samefile, (*signs, *others))):
            raise EatmError(f"{command} would replace its own input, {path}. Give another out.")
    if others and not signs:
        raise EatmError(f"{command} would replace {others[0]}, which it did not write. Give another out.")
