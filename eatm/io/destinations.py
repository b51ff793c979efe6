"""Writing a command's results into `out`: all or none, alone, and over no file of a stranger's."""

import logging
import tempfile
import threading
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

from eatm.errors import EatmError
from eatm.io.ownership import files_of, is_a_strangers
from eatm.io.storage import existing_path, require_writable_folder

logger = logging.getLogger(__name__)

_LOCK = ".eatm-lock"
_TRIES = 100
_locks_held: set[tuple[int, Path]] = set()  # with the thread of each


def require_harmless(command: str, folder: Path, source: object = None, names: Iterable[str] = ()) -> None:
    """Refuse an `out` where the results would replace the input, or files that `command` did not write.

    `names` are by default all that it may write.
    """
    require_writable_folder(folder)
    names = list(names) or files_of(command)
    if path := existing_path(source):
        if path.is_dir() and folder.resolve().is_relative_to(path.resolve()):
            raise EatmError(
                f"{folder} is within the input {path}, and would be read as part of it. Give another out."
            )
        if any((folder / name).exists() and path.samefile(folder / name) for name in names):
            raise EatmError(f"{command} would replace its own input, {path}. Give another out.")
    for name in names:
        if is_a_strangers(command, folder, name):
            raise EatmError(
                f"{command} would replace {folder / name}, which it did not write. "
                "Move it, or give another out."
            )


@contextmanager
def claiming(command: str, folder: Path | None, source: object = None, file: str = "") -> Iterator[None]:
    """Around all of a command's work, so that it is refused at its start. `file` is `out`, if that is one."""
    if folder is None:
        yield
        return
    require_harmless(command, folder, source, filter(None, [file]))
    with _alone(folder / file, folder / f"{file and '.'}{file}{_LOCK}", waits=False):
        yield


@contextmanager
def staging(
    command: str, folder: Path, seal: str | None = None, obsolete: Iterable[str] = ()
) -> Iterator[Path]:
    """Yield a scratch folder whose files move into `folder` only once all of them are written.

    Other files in `folder` stay as they are, but for the command's `obsolete` ones, which it may still
    add to while it writes. The file named `seal` vouches for the rest, so it is absent while they move.
    """
    with (
        _alone(folder, folder / _LOCK, waits=True),
        tempfile.TemporaryDirectory(prefix=".writing-", dir=folder) as scratch,
    ):
        yield (stage := Path(scratch))
        names = [path.relative_to(stage).as_posix() for path in stage.rglob("*") if path.is_file()]
        require_harmless(command, folder, names=names)
        for name in [one for one in (seal, *obsolete) if one and not is_a_strangers(command, folder, one)]:
            (folder / name).unlink(missing_ok=True)
        for name in sorted(names, key=lambda name: (name == seal, name)):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (stage / name).replace(folder / name)


@contextmanager
def _alone(out: Path, lock: Path, waits: bool) -> Iterator[None]:
    """The system frees the lock of a process that is killed. Folders made for it go, if they stay empty."""
    if (holder := (threading.get_ident(), lock.resolve())) in _locks_held:
        yield
        return
    made = [folder for folder in lock.absolute().parents if not folder.exists()]
    with _acquired(out, lock, waits):
        _locks_held.add(holder)
        try:
            yield
        finally:
            _locks_held.remove(holder)
            with suppress(OSError):
                lock.unlink(missing_ok=True)
                for folder in made:
                    folder.rmdir()


def _acquired(out: Path, lock: Path, waits: bool) -> AbstractContextManager[object]:
    from filelock import FileLock, Timeout

    blocking, tries = False, _TRIES
    while True:
        try:
            return FileLock(lock).acquire(blocking=blocking)
        except Timeout:
            busy = f"Another eatm command is writing to {out}."
            if not waits:
                raise EatmError(f"{busy} Wait for it to end, or give another out.") from None
            logger.info("%s Waiting for it to end.", busy)
            blocking = True
        except FileNotFoundError:  # the last holder took its empty folder along
            if not (tries := tries - 1):
                raise
