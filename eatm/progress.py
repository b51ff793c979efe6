"""Progress bars for long stages, on standard error."""

import logging
import sys
import threading
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from typing import TypeVar

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

logger = logging.getLogger("eatm")

T = TypeVar("T")

_SECONDS_BETWEEN_LINES = 10
_this_thread = threading.local()


def stop_when(abandoned: threading.Event) -> None:
    """End this thread at its next progress after the event, since Ctrl-C reaches only the main one."""
    _this_thread.abandoned = abandoned


@contextmanager
def progress(stage: str, total: int | None) -> Iterator[Callable[[int], None]]:
    """Yield a function that advances `stage`: a bar on a terminal, a line now and then in a log."""
    console = Console(stderr=True)
    if (console.is_terminal or console.is_jupyter) and threading.current_thread() is threading.main_thread():
        columns = TextColumn("{task.description}"), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
        # On the same terminal, a sweep's lines must go above the bar.
        with Progress(*columns, console=console, transient=True, redirect_stdout=sys.stdout.isatty()) as bar:
            task = bar.add_task(stage, total=total)
            yield lambda steps: bar.advance(task, steps)
        return

    done, reported = 0, time.monotonic()

    def advance(steps: int) -> None:
        nonlocal done, reported
        if hasattr(_this_thread, "abandoned") and _this_thread.abandoned.is_set():
            raise SystemExit  # on which a thread ends without a word
        done += steps
        if time.monotonic() - reported > _SECONDS_BETWEEN_LINES:
            reported = time.monotonic()
            logger.info("%s: %s%s", stage, f"{done:,}", f" of {total:,}" if total else "")

    yield advance


def tracked(stage: str, items: Collection[T]) -> Iterator[T]:
    with progress(stage, len(items)) as advance:
        for item in items:
            yield item
            advance(1)
