"""The replies of an unfinished fetch, so that running it again asks only for what is missing."""

import json
import logging
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from time import time
from typing import Any

logger = logging.getLogger(__name__)

# Older replies describe another wiki than today's.
_SECONDS_KEPT = 7 * 24 * 3600

Query = Callable[[Mapping[str, Any]], dict[str, Any]]


class Journal:
    """Replies are kept by their whole request, so changed settings never meet a reply to another question."""

    def __init__(self, out: Path, endpoint: str, query: Query) -> None:
        self.path = out.with_name(f".{out.name}.eatm-fetch")
        self._endpoint, self._query = endpoint, query
        self._replies: dict[str, dict[str, Any]] = {}
        with suppress(FileNotFoundError), self.path.open("rb") as lines:
            for line in lines:
                # A kill may tear a line. Its request is then made again.
                with suppress(ValueError, TypeError):
                    received, request, reply = json.loads(line)
                    if time() - received < _SECONDS_KEPT:
                        self._replies[request] = reply
        if self._replies:
            logger.info("Resuming with the replies kept in %s", self.path)

    def query(self, parameters: Mapping[str, Any]) -> dict[str, Any]:
        request = json.dumps([self._endpoint, parameters], sort_keys=True)
        if request in self._replies:
            return self._replies.pop(request)
        reply = self._query(parameters)
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self.path.open("a", encoding="ascii") as lines:
            lines.write("\n" + json.dumps([time(), request, reply]))
        return reply

    def discard(self) -> None:
        self.path.unlink(missing_ok=True)
