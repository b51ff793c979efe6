"""The cache: packed parses or embeddings by content and model, shared safely between processes."""

import hashlib
import json
import logging
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from eatm.io.document import Document
from eatm.io.storage import doing_without
from eatm.text.markup import has_markup
from eatm.text.parse import is_intact
from eatm.text.sentences import marked_title

logger = logging.getLogger(__name__)

# Raise this whenever cleaning, splitting or annotation would parse a text differently.
ANNOTATION_VERSION = 2
# Raise this instead if only texts with markup would: the parses of all others then stay in use.
_MARKUP_VERSION = 3
_SECONDS_TO_WAIT_FOR_WRITERS = 600


class ParseCache:
    def __init__(self, folder: Path, pipeline_identity: str, kind: str = "parses", version: int = 1) -> None:
        self._folder = folder
        self.path = folder / kind / f"{pipeline_identity[:16]}-{version}.sqlite"

    @staticmethod
    def key(document: Document) -> bytes:
        content: list[object] = [document.text, document.sentences]
        if has_markup(document.text):
            content.append(_MARKUP_VERSION)
        if title := marked_title(document):
            content.append(title)
        return hashlib.sha256(json.dumps(content).encode()).digest()

    def read(self, keys: Iterable[bytes]) -> dict[bytes, bytes]:
        """The entries that are present and undamaged."""
        found: dict[bytes, bytes] = {}
        with self._surviving_faults(), closing(self._connect()) as database:
            query = "SELECT key, parse FROM parses WHERE key = ?"
            rows = (row for key in keys for row in database.execute(query, (key,)))
            found = {key: parse for key, parse in rows if is_intact(parse)}
        return found

    def write(self, entries: Iterable[tuple[bytes, bytes]]) -> None:
        with self._surviving_faults(), closing(self._connect()) as database, database:
            database.executemany("REPLACE INTO parses VALUES (?, ?)", entries)

    def _connect(self) -> sqlite3.Connection:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        database = sqlite3.connect(self.path, timeout=_SECONDS_TO_WAIT_FOR_WRITERS)
        database.execute("CREATE TABLE IF NOT EXISTS parses (key BLOB PRIMARY KEY, parse BLOB)")
        return database

    @contextmanager
    def _surviving_faults(self) -> Iterator[None]:
        with doing_without(self._folder, sqlite3.OperationalError):
            try:
                yield
            except sqlite3.OperationalError:
                raise
            except sqlite3.DatabaseError as error:
                logger.warning("The cache %s is damaged (%s), and starts anew", self.path, error)
                self.path.unlink(missing_ok=True)
