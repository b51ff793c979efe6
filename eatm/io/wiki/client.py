"""Serial, patient requests to MediaWiki's Action API."""

import json
import logging
from collections.abc import Mapping
from contextlib import suppress
from time import monotonic, sleep
from typing import Any

import requests
import urllib3

from eatm import __version__
from eatm.errors import EatmError
from eatm.settings import FetchSettings

logger = logging.getLogger(__name__)

# MediaWiki's manual recommends maxlag=5, and a pause of at least 5 s after a refusal.
_MAX_LAG = 5
_SHORTEST_PAUSE_WHEN_REFUSED = 5
_LONGEST_BACKOFF = 120
_LONGEST_PAUSE = 900
# A wiki that has never answered is more likely mistyped than busy.
_RETRIES_OF_A_SILENT_WIKI = 2
_LARGEST_REPLY_BYTES = 50_000_000
_PASSING_STATUSES = (408, 429, 500, 502, 503, 504)
_PASSING_ERRORS = ("maxlag", "ratelimited", "readonly", "internal_api_error_DB")


class _Setback(Exception):
    """A failure that may pass. `pause` is the least to wait, in seconds."""

    def __init__(self, cause: str, pause: float = 0) -> None:
        self.cause, self.pause = cause, pause


class Client:
    def __init__(self, settings: FetchSettings) -> None:
        self._settings = settings
        self._endpoint = settings.endpoint
        self._has_answered = False
        self._session = requests.Session()
        contact = f" ({settings.contact})" if settings.contact else ""
        self._session.headers["User-Agent"] = (
            f"eatm/{__version__}{contact} python-requests/{requests.__version__}"
        )

    def close(self) -> None:
        self._session.close()

    def query(self, parameters: Mapping[str, Any]) -> dict[str, Any]:
        """One reply of `action=query`, asked for again while its failure may pass."""
        retries = 0
        while True:
            try:
                return self._attempt(parameters)
            except _Setback as setback:
                self._wait(setback, retries)
            retries += 1

    def _wait(self, setback: _Setback, retries: int) -> None:
        if not self._has_answered and retries >= min(self._settings.retries, _RETRIES_OF_A_SILENT_WIKI):
            raise EatmError(
                f"Cannot reach {self._endpoint} ({setback.cause}). Check the connection, language and api."
            ) from None
        pause = max(setback.pause, min(2**retries, _LONGEST_BACKOFF))
        if retries >= self._settings.retries or pause > _LONGEST_PAUSE:
            when = f"in {pause / 60:,.0f} minutes, as the wiki asks" if pause > _LONGEST_PAUSE else "later"
            raise EatmError(
                f"{self._endpoint} is not serving requests ({setback.cause}).\n"
                f"Run the same command again {when}: it resumes where it stopped."
            ) from None
        logger.info("The wiki did not serve a request (%s). Asking again in %.0f s.", setback.cause, pause)
        sleep(pause)

    def _attempt(self, parameters: Mapping[str, Any]) -> dict[str, Any]:
        response, body = self._get(parameters)
        status, asked = response.status_code, _retry_after(response)
        if status in _PASSING_STATUSES:
            least = _SHORTEST_PAUSE_WHEN_REFUSED if status == 429 and not asked else 0
            raise _Setback(f"HTTP {status}", max(asked, least))
        if status in (401, 403):
            remedy = "Ask its operators for access" if self._settings.contact else "Give contact=YOUR_EMAIL"
            raise EatmError(f"{self._endpoint} refuses this client (HTTP {status}). {remedy}.")
        reply = self._decode(status, body)
        if "error" not in reply:
            return reply
        code, info = (_one_line(reply["error"].get(key, "")) for key in ("code", "info"))
        if code.startswith(_PASSING_ERRORS):
            raise _Setback(f"{code}: {info}", max(asked, _SHORTEST_PAUSE_WHEN_REFUSED))
        raise EatmError(f"{self._endpoint} refused the request ({code}: {info}). Check category and api.")

    def _get(self, parameters: Mapping[str, Any]) -> tuple[requests.Response, bytes]:
        query = {"action": "query", "format": "json", "formatversion": 2, "maxlag": _MAX_LAG, **parameters}
        timeout = self._settings.timeout
        deadline, body = monotonic() + timeout, bytearray()
        try:
            with self._session.get(self._endpoint, params=query, timeout=timeout, stream=True) as response:
                self._has_answered = True
                # The library's timeout bounds each read, so a trickling reply would never meet it.
                while piece := response.raw.read1(1 << 16, decode_content=True):
                    body += piece
                    if monotonic() > deadline:
                        raise requests.Timeout
                    if len(body) > _LARGEST_REPLY_BYTES:
                        raise self._not_an_api("an endless reply")
                return response, bytes(body)
        except (requests.Timeout, urllib3.exceptions.ReadTimeoutError):
            raise _Setback(f"timed out after {timeout:g} s") from None
        except (requests.ConnectionError, urllib3.exceptions.HTTPError) as error:
            raise _Setback(_root_cause(error)) from None
        except requests.RequestException as error:
            raise self._not_an_api(_root_cause(error)) from None

    def _decode(self, status: int, body: bytes) -> dict[str, Any]:
        if status != 200:
            raise self._not_an_api(f"HTTP {status}")
        try:
            reply = json.loads(body)
        except (ValueError, RecursionError):
            if body[:1] in (b"", b"{"):
                raise _Setback("the reply was cut short") from None
            raise self._not_an_api("its reply is not JSON") from None
        keys = ("query", "error", "continue")
        is_result = isinstance(reply, dict) and reply.keys() & {*keys, "batchcomplete"}
        if not is_result or not all(isinstance(reply.get(key, {}), dict) for key in keys):
            raise self._not_an_api("its reply is of another kind")
        return reply

    def _not_an_api(self, cause: str) -> EatmError:
        return EatmError(
            f"{self._endpoint} is no MediaWiki API ({cause}).\n"
            "Give as api the address of api.php, which the wiki lists on its page Special:Version."
        )


def _retry_after(response: requests.Response) -> float:
    """The header gives seconds or a date."""
    with suppress(urllib3.exceptions.InvalidHeader, ValueError, OverflowError):
        return urllib3.Retry().parse_retry_after(response.headers.get("Retry-After", "0"))
    return 0


def _root_cause(error: BaseException) -> str:
    while cause := error.__cause__ or error.__context__:
        error = cause
    return _one_line(error)


def _one_line(value: object) -> str:
    return "".join(character if character.isprintable() else " " for character in str(value)[:200])
