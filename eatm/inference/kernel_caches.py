"""Where compiled kernels are kept, and how parallel jobs share them."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock


def place_kernel_caches(cache_folder: Path) -> None:
    """Numba writes beside its source or else under the home folder, and fails where it can do neither.

    In a container on a cluster both may be read-only. This must be called before Numba is imported.
    """
    if not os.access(os.path.expanduser("~"), os.W_OK):  # noqa: PTH111
        os.environ.setdefault("TRITON_CACHE_DIR", str(cache_folder / "triton"))
        if not os.access(Path(__file__).parent, os.W_OK):
            os.environ.setdefault("NUMBA_CACHE_DIR", str(cache_folder / "numba"))


@contextmanager
def compiling_in_turn(path: Path) -> Iterator[None]:
    """Hold a lock on `path` from any miss in Numba's cache until the compiled code has been stored.

    Numba numbers a function's cached signatures without a lock, so two processes could file different
    code under one number. A warm cache takes no lock.
    """
    from numba.core import event
    from numba.core.compiler_lock import global_compiler_lock

    lock = FileLock(path)

    class Taking(event.Listener):
        def on_start(self, _event: object) -> None:
            lock.acquire()

        def on_end(self, _event: object) -> None:
            pass

    class Releasing(event.Listener):
        def on_start(self, _event: object) -> None:
            pass

        def on_end(self, _event: object) -> None:
            if lock.is_locked and not global_compiler_lock.is_locked():
                lock.release(force=True)

    with (
        event.install_listener("numba:compile", Taking()),
        event.install_listener("numba:compiler_lock", Releasing()),
    ):
        yield
