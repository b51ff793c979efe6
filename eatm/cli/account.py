"""A line for each job of a sweep as it ends, and a summary after the last."""

import logging
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TextIO

from eatm.errors import EatmError
from eatm.experiments.jobs import Outcome
from eatm.report.display import counted, printable

logger = logging.getLogger(__name__)

_SHOWN = ("log_joint", "perplexity", "npmi", "nmi", "fitting_seconds")
_MOST_FAILURES_LISTED = 20


def figures(metrics: Mapping[str, Any]) -> str:
    return "  ".join(f"{key}={metrics[key]:.5g}" for key in _SHOWN if metrics.get(key) is not None)


class Account:
    """`total` is the number of jobs expected. Lines go to `stream`, by default standard output."""

    def __init__(self, folder: Path, stream: TextIO | None = None) -> None:
        self.folder, self.total, self._stream = folder, 0, stream
        self.outcomes: list[Outcome] = []
        self._warned: set[str] = set()

    def add(self, outcome: Outcome) -> None:
        self.outcomes.append(outcome)
        name = outcome.folder.name
        position = f"[{len(self.outcomes):{len(str(self.total))}}/{self.total}]"
        line = f"{position} {outcome.status:8}  {name}  {figures(outcome.metrics)}".rstrip()
        print(printable(line), file=self._stream, flush=True)
        for warning in outcome.warnings:
            if warning not in self._warned:  # what is said of an input would be said by all its jobs
                self._warned.add(warning)
                logger.warning("%s: %s", name, warning)
        if outcome.error:
            logger.error("%s: %s", name, outcome.error)

    def summarize(self) -> None:
        if not self.outcomes:
            return
        counts = Counter(outcome.status for outcome in self.outcomes)
        counts["unfinished"] = max(0, self.total - len(self.outcomes))
        parts = [
            f"{counts[one]:,} {one}" for one in ("finished", "skipped", "failed", "unfinished") if counts[one]
        ]
        logger.info("%s in %s: %s", counted(self.total, "job"), self.folder, ", ".join(parts))

    def require_success(self) -> None:
        if failed := [outcome for outcome in self.outcomes if outcome.error]:
            lines = [f"  {one.folder.name}: {' '.join(str(one.error).split())}" for one in failed]
            if len(lines) > _MOST_FAILURES_LISTED:
                lines[_MOST_FAILURES_LISTED:] = [f"  and {len(lines) - _MOST_FAILURES_LISTED:,} more"]
            raise EatmError("\n".join([f"{counted(len(failed), 'job')} failed:", *lines]))
