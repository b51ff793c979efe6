"""A short name for an input."""

import os
from pathlib import Path


def title_of(source: object) -> str:
    """A file's or folder's name without its endings."""
    name = Path(source).absolute().name if isinstance(source, str | os.PathLike) and source != "-" else ""
    return Path(name.removesuffix(".gz")).stem or "documents"
