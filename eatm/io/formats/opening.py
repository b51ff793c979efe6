"""Opening an input as bytes or as text, once and front to back, so that a pipe serves as well as a file."""

import gzip
import io
import logging
import re
import shutil
import tempfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO, Any

from eatm.errors import EatmError
from eatm.io import limits

logger = logging.getLogger(__name__)

_HEAD_BYTES = 1 << 22
_DOS_END = "\x1a"  # Ctrl-Z, with which some programs end a file
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")


class _Counted(io.RawIOBase):
    """Counts what is read from `stream`, and holds it in proportion to what was read from `packed`."""

    def __init__(self, stream: Any, name: str, packed: "_Counted | None" = None) -> None:
        self._stream, self._name, self._packed = stream, name, packed
        self.count = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size: int = self._stream.readinto(buffer)
        self.count += size
        if self._packed:
            limits.require_modest_expansion(self._name, self._packed.count, self.count)
        return size


@dataclass
class Layout:
    """How an input was read. `header` is the number of a sheet's header row, and its names."""

    format: str = ""
    sheet: str | None = None
    separator: str = ","
    header: tuple[int, Sequence[str]] = (0, ())


class Input:
    """A file or a pipe, unpacked if it is gzipped. `head` is its start, and reading it consumes nothing."""

    def __init__(self, name: str, stream: IO[bytes], id: str | int = 0) -> None:
        self.name, self.id, self.layout = name, id, Layout()
        counted = _Counted(stream, name)
        self._bytes = io.BufferedReader(counted, _HEAD_BYTES)
        self._file: IO[bytes] | None = stream if stream.seekable() else None
        if self._bytes.peek().startswith(b"\x1f\x8b"):  # gzip
            _refuse_bomb_early(name, self._bytes.peek())
            unpacked = _Counted(gzip.GzipFile(fileobj=self._bytes), name, packed=counted)
            self._bytes, self._file = io.BufferedReader(unpacked, _HEAD_BYTES), None
        self.head = self._bytes.peek()

    @cached_property
    def encoding(self) -> str:
        import chardet

        head = self.head.removesuffix(_DOS_END.encode())
        found = chardet.detect(head, max_bytes=_HEAD_BYTES, include_encodings=_ENCODINGS)["encoding"]
        if found is None:
            raise EatmError(f"{self.name} is not a text file. Save it as UTF-8 text, CSV or JSON Lines.")
        if not found.lower().startswith(("ascii", "utf")):
            logger.info("%s is not valid UTF-8, and is read as %s", self.name, found)
        return "utf-8" if found == "ascii" else found  # accents may begin after the head

    @cached_property
    def opening(self) -> str:
        """`head` as text, to tell a format or a delimiter by."""
        return io.TextIOWrapper(io.BytesIO(self.head), self.encoding, errors="replace").read(1 << 18)

    def read(self, most_characters: int) -> str:
        """The text, with Unix line ends. It is longer than `most_characters` only if there is more."""
        text = io.TextIOWrapper(self._bytes, self.encoding)
        pieces: list[str] = []
        while len(pieces) * _HEAD_BYTES <= most_characters and (piece := text.read(_HEAD_BYTES)):
            pieces.append(piece)
        return "".join(pieces).removesuffix(_DOS_END)

    def lines(self) -> Iterator[str]:
        text = io.TextIOWrapper(self._bytes, self.encoding)
        for number, line in enumerate(iter(lambda: text.readline(limits.MAX_LINE_CHARACTERS + 1), ""), 1):
            if len(line) > limits.MAX_LINE_CHARACTERS:
                raise EatmError(
                    f"{self.name}, line {number} is over the limit of {limits.MAX_LINE_CHARACTERS:,} "
                    "characters. Give each document a line of its own."
                )
            yield line.strip(_DOS_END)

    @contextmanager
    def seekable(self) -> Iterator[IO[bytes]]:
        """The bytes as a real file, for formats that keep their index at the end."""
        with nullcontext(self._file) if self._file else tempfile.TemporaryFile() as file:
            if not self._file:
                shutil.copyfileobj(self._bytes, file)
            file.seek(0)
            yield file


def _refuse_bomb_early(name: str, head: bytes) -> None:
    """Reading row by row, it could take minutes to reach the limit."""
    packed = head[: limits.ALWAYS_UNPACKED_BYTES // limits.MAX_EXPANSION]
    unpacked = zlib.decompressobj(wbits=31).decompress(packed, limits.ALWAYS_UNPACKED_BYTES + 1)
    limits.require_modest_expansion(name, len(packed), len(unpacked))


@contextmanager
def opened(file: Path | IO[bytes], folder: Path | None = None) -> Iterator[Input]:
    """A file, whose id is its path within `folder`, or the stream of standard input."""
    name = str(file) if isinstance(file, Path) else "Standard input"
    id_ = file.relative_to(folder or file.parent).as_posix() if isinstance(file, Path) else ""
    try:
        with file.open("rb") if isinstance(file, Path) else nullcontext(file) as stream:
            yield Input(name, stream, re.sub(r"(?i)\.gz$", "", id_) or 0)
    except UnicodeError as error:
        raise EatmError(f"{name} is not in one encoding throughout ({error}). Save it as UTF-8.") from None
    except (gzip.BadGzipFile, zlib.error, EOFError) as error:
        raise EatmError(f"{name} is damaged or incomplete ({error}). Copy it again.") from None
    except OSError as error:
        raise EatmError(f"Cannot read {name}: {error.strerror or error}. Check the path.") from None
