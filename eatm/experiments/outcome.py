"""How a job of a sweep ended."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Outcome:
    """`status` is `finished`, `skipped` (it had finished before) or `failed`, for the reason in `error`."""

    folder: Path
    status: str
    metrics: Mapping[str, Any] = field(default_factory=dict)
    error: str | None = None
    warnings: tuple[str, ...] = ()
