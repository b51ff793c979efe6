"""Logs, warnings and errors as a user reads them, on standard error."""

import errno
import io
import logging
import os
import sys
import warnings
from typing import Any, TextIO

from eatm.errors import EatmError, EatmWarning
from eatm.report.display import printable

logger = logging.getLogger("eatm")


class _Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        prefix = f"{record.levelname.lower()}: " if record.levelno >= logging.WARNING else ""
        return prefix + printable(record.getMessage())


class _Outlet(io.FileIO):
    """A reader such as `head` may have had enough. That ends the printing, and the work goes on."""

    def write(self, content: Any) -> int:
        try:
            return super().write(content)
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), self.fileno())  # for workers that start later, too
            return len(content)


def _outliving_its_reader(stream: TextIO, original: TextIO | None) -> TextIO:
    if stream is None or stream is not original or stream.isatty():
        return stream
    stream.flush()
    outlet = io.BufferedWriter(_Outlet(stream.fileno(), "w", closefd=False))
    by_line = stream is sys.__stderr__ or getattr(stream, "write_through", False)
    return io.TextIOWrapper(outlet, stream.encoding, stream.errors, line_buffering=by_line)


def route_messages() -> None:
    sys.stdout = _outliving_its_reader(sys.stdout, sys.__stdout__)
    sys.stderr = _outliving_its_reader(sys.stderr, sys.__stderr__)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # its encoding may lack some of the text
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter())
    logger.handlers, logger.propagate = [handler], False
    logger.setLevel(logging.INFO)
    logging.getLogger("eatm.io.receipt").setLevel(logging.INFO)  # also where a sweep holds other logs back

    def show(message: Warning | str, category: type[Warning], *_place: Any, **_options: Any) -> None:
        logger.warning(
            "%s", message if issubclass(category, EatmWarning) else f"{category.__name__}: {message}"
        )

    warnings.showwarning = show


def exit_if_explained(error: BaseException, command: str) -> None:
    if isinstance(error, KeyboardInterrupt):
        print("Interrupted. The same command resumes the work.", file=sys.stderr)
        sys.exit(130)
    if message := explain(error, command):
        sys.exit(f"error: {message}")


def explain(error: BaseException, command: str) -> str | None:
    """A line or two on an error that the user can mend, or None if the fault is ours."""
    from hydra.errors import HydraException, MissingConfigException, OverrideParseException
    from omegaconf.errors import ConfigAttributeError, ConfigKeyError, OmegaConfBaseException

    see_help = f"`eatm {command.replace('_', '-')} --help` lists the keys."
    cause = error.__cause__ if isinstance(error, HydraException) and error.__cause__ else error
    summary = str(cause).partition("\n")[0].rstrip(".")
    match cause:
        case EatmError():
            message = str(cause)
        case OSError(errno=errno.ENOSPC | errno.EDQUOT):
            message = "The disk is full. Free some space, or give an out and a cache_dir elsewhere."
        case OSError(filename=str() | bytes() as path, strerror=str() as reason):
            message = f"{path!s}: {reason}. Check the path and its permissions."
        case RuntimeError(args=("Could not determine home directory.",)):
            message = "A path starts with ~ and the name of no user. Check it, or write it as ./~name."
        case MemoryError():
            message = "Out of memory. Lower chains or model.aspects, or give fewer documents."
        case ConfigAttributeError() | ConfigKeyError():
            message = f"There is no key {cause.full_key}. {see_help}"
        case OmegaConfBaseException():
            message = f"{cause.full_key}: {summary}. {see_help}"
        case MissingConfigException(options=[_, *_] as options):
            choice = "=".join((cause.missing_cfg_file or "").rsplit("/", 1)).removeprefix("summarizer_")
            message = f"{choice} is not known. Choose one of: {', '.join(options)}."
        case _ if isinstance(error, OverrideParseException):
            message = (
                f"Cannot read {error.override!r}. Write key=value, or with odd characters key=\"'a b'\"."
            )
        case _ if isinstance(error, HydraException) and summary.startswith("Ambiguous value"):
            message = f"{summary}. Add -m to sweep over several values."
        case _ if isinstance(error, HydraException):
            message = f"{summary}. {see_help}"
        case _:
            return None
    return printable(message)
