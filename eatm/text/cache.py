"""The parse cache: packed parses by content and parser, shared safely between processes."""

import hashlib
import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from eatm.errors import EatmError
from eatm.text.document import Document
from eatm.text.parse import is_intact

# Raise this whenever cleaning or annotation would parse a text differently.
_ANNOTATION_VERSION = 1
_SECONDS_TO_WAIT_FOR_WRITERS = 600


class ParseCache:
    def __init__(self, folder: Path, pipeline_identity: str) -> None:
        self.path = folder / "parses" / f"{pipeline_identity[:16]}-{_ANNOTATION_VERSION}.sqlite"

    @staticmethod
    def key(document: Document) -> bytes:
        return hashlib.sha256(json.dumps([document.text, document.sentences]).encode()).digest()

    def read(self, keys: Iterable[bytes]) -> dict[bytes, bytes]:
        """The entries that are present and undamaged."""
        with self._open() as database:
            query = "SELECT key, parse FROM parses WHERE key = ?"
            rows = (row for key in keys for row in database.execute(query, (key,)))
            return {key: parse for key, parse in rows if is_intact(parse)}

    def write(self, entries: Iterable[tuple[bytes, bytes]]) -> None:
        with self._open() as database:
            database.executemany("REPLACE INTO parses VALUES (?, ?)", entries)

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with (
                closing(sqlite3.connect(self.path, timeout=_SECONDS_TO_WAIT_FOR_WRITERS)) as database,
                database,
            ):
                database.execute("CREATE TABLE IF NOT EXISTS parses (key BLOB PRIMARY KEY, parse BLOB)")
                yield database
        except (sqlite3.DatabaseError, OSError) as error:
            raise EatmError(
                f"The parse cache {self.path} cannot be used ({error}). Delete it, or give another cache_dir."
            ) from error
