"""What the pretrained models of the extra eatm[semantic] share: each is a name on the hub, or a folder."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec

from eatm.errors import EatmError
from eatm.io.storage import existing_path


def has_semantic_extra() -> bool:
    return find_spec("sentence_transformers") is not None


def require_semantic_extra(purpose: str) -> None:
    if not has_semantic_extra():
        raise EatmError(
            f"{purpose} need the extra eatm[semantic]. "
            'Run `pip install ".[semantic]"` in a clone, or `pip install sentence-transformers`.'
        )


def model_identity(model: str) -> str:
    """A folder counts as another model once its files change."""
    folder = existing_path(model)
    files = sorted(path for path in folder.resolve().rglob("*") if path.is_file()) if folder else []
    stamps = [(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in files]
    return hashlib.sha256(json.dumps(stamps or model).encode()).hexdigest()


@contextmanager
def explaining_absence(key: str, model: str, offline: bool, otherwise: str = "") -> Iterator[None]:
    """For loading the `model` that `key` names."""
    from transformers.utils.logging import disable_progress_bar

    disable_progress_bar()
    try:
        yield
    except (OSError, ValueError) as error:
        remedy = "Run once without offline=true" if offline else "Give a model's name on the Hugging Face hub"
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        raise EatmError(
            f"Cannot load {key}={model} ({cause}). {remedy}, or give a folder that holds it.{otherwise}"
        ) from None
