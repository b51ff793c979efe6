"""A short name for an input."""

import os
import re
from pathlib import Path


def title_of(source: object) -> str:
    """A file's or folder's name without its endings, or the digest that a sweep gives a job's folder."""
    name = Path(source).absolute().name if isinstance(source, str | os.PathLike) and source != "-" else ""
    return Path(re.sub(r"(\.gz|_[0-9a-f]{8})$", "", name)).stem or "documents"
