"""The files that `apply` writes, and where it must not write them."""

import os
from pathlib import Path

from eatm.errors import EatmError
from eatm.storage import require_writable_folder

SENTENCES, FACTS, DOCUMENTS, UNMATCHED = (
    "sentences.jsonl",
    "facts.jsonl",
    "documents.jsonl",
    "unmatched.jsonl",
)
TABLE, METRICS, REPORT = "facts.csv", "metrics.json", "report.html"


def require_harmless(folder: Path, source: object) -> None:
    """Refuse an `out` where the results would replace the input, or those of another command."""
    require_writable_folder(folder)
    if any(folder.glob("model/*.safetensors")) or all(
        (folder / name).exists() for name in ("template.md", SENTENCES)
    ):
        raise EatmError(
            f"{folder} holds a learned run, whose files apply would replace. "
            f"Give another out, such as {folder / 'facts'}."
        )
    # Unlike Path's methods, these do not raise on a text that was mistaken for a path.
    if not isinstance(source, str | os.PathLike) or not os.path.exists(os.path.expanduser(source)):  # noqa: PTH110, PTH111
        return
    path = Path(source).expanduser()
    if path.is_dir() and folder.resolve().is_relative_to(path.resolve()):
        raise EatmError(
            f"{folder} is within the input {path}, and would be read as part of it. Give another out."
        )
    for name in (SENTENCES, FACTS, DOCUMENTS, UNMATCHED, TABLE, METRICS, REPORT):
        if (folder / name).exists() and path.samefile(folder / name):
            raise EatmError(f"apply would replace its own input, {folder / name}. Give another out.")
