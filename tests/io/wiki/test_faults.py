"""What the client does when a server misbehaves, and when the user does."""

import gzip
import json
import re
import socket
import time
from contextlib import closing
from email.utils import formatdate

import pytest

from eatm.errors import EatmError
from eatm.io.wiki.client import Client
from eatm.io.wiki.fetching import fetch_category
from eatm.settings import FetchSettings

RESULT = {"query": {"pages": []}}


def ask(api, **settings):
    with closing(Client(FetchSettings(api=api, **settings))) as client:
        return client.query({})


def answer(content, **headers):
    return lambda request: request.reply(json.dumps(content).encode(), **headers)


def trickle(request):
    request.reply(b"{", Content_Length=1000)
    for _ in range(999):
        time.sleep(0.02)
        request.wfile.write(b" ")


def test_identifies_itself_and_sends_maxlag(server):
    server.handle = lambda request: request.reply(
        gzip.compress(json.dumps(RESULT).encode()), Content_Encoding="gzip"
    )
    assert ask(server.api, contact="ada@example.org") == RESULT
    (request,) = server.requests
    assert re.fullmatch(r"eatm/\S+ \(ada@example.org\) python-requests/\S+", request.headers["User-Agent"])
    assert request.parameters["maxlag"] == "5"


@pytest.mark.parametrize(
    ("fault", "pause"),
    [
        (lambda request: request.reply(status=429, Retry_After=42), 42),
        (
            lambda request: request.reply(status=503, Retry_After=formatdate(time.time() + 99, usegmt=True)),
            99,
        ),
        (lambda request: request.reply(status=429), 5),
        (lambda request: request.reply(status=429, Retry_After="soon"), 5),
        (lambda request: request.reply(b"<html>", status=502), 1),
        (answer({"error": {"code": "maxlag"}}, Retry_After=8), 8),
        (answer({"error": {"code": "ratelimited"}}), 5),
        (lambda request: None, 1),
        (lambda request: request.reply(b'{"query": {', Content_Length=99), 1),
        (lambda request: request.reply(b'{"query": {'), 1),
        (lambda request: time.sleep(1), 1),
        (trickle, 1),
    ],
)
def test_waits_as_asked_and_tries_again(server, pauses, fault, pause):
    server.handle = lambda request: (fault if request is server.requests[0] else answer(RESULT))(request)
    assert ask(server.api, timeout=0.5) == RESULT
    assert pauses[0] == pytest.approx(pause, rel=0.05)


def test_backs_off_and_then_gives_up(server, pauses):
    server.handle = lambda request: request.reply(status=503)
    with pytest.raises(EatmError, match=r"(?s)HTTP 503.*resumes"):
        ask(server.api, retries=4)
    assert pauses == [1, 2, 4, 8]


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (lambda request: request.reply(status=429, Retry_After=3600), "in 60 minutes"),
        (lambda request: request.reply(status=403), "contact="),
        (lambda request: request.reply(status=404), r"no MediaWiki API \(HTTP 404"),
        (lambda request: request.reply(b"<html>Main page"), "not JSON"),
        (lambda request: request.reply(status=302, Location=request.path), "redirects"),
        (answer([1]), "another kind"),
        (answer({"error": "no"}), "another kind"),
        (
            answer({"error": {"code": "readapidenied", "info": "Log\x1b[2J in"}}),
            r"readapidenied: Log \[2J in",
        ),
    ],
)
def test_a_lasting_failure_is_explained_at_once(server, pauses, fault, message):
    server.handle = fault
    with pytest.raises(EatmError, match=message):
        ask(server.api)
    assert not pauses


def test_an_address_that_never_answers_fails_early(pauses):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(EatmError, match=r"Cannot reach .*refused"):
            ask(f"http://127.0.0.1:{deaf.getsockname()[1]}/api.php")
    assert sum(pauses) == 3


def test_a_continuation_that_never_advances_is_refused(server, tmp_path):
    server.handle = answer({"query": {"pages": [{"ns": 14, "title": "Category:A"}]}, "continue": {"at": "1"}})
    with pytest.raises(EatmError, match="same part"):
        fetch_category("A", tmp_path / "a.jsonl", FetchSettings(api=server.api))


@pytest.mark.parametrize(
    ("category", "out", "message"),
    [(" ", "a.jsonl", "name"), ("A|B", "a.jsonl", "name"), ("A", "a.csv", "JSON Lines"), ("A", "", "a file")],
)
def test_a_mistake_costs_no_request(server, tmp_path, category, out, message):
    with pytest.raises(EatmError, match=message):
        fetch_category(category, tmp_path / out, FetchSettings(api=server.api))
    assert not server.requests


@pytest.mark.parametrize(
    "setting",
    [{"depth": -1}, {"limit": 0}, {"timeout": 0}, {"language": "en/"}, {"api": "wiki"}, {"contact": "a\nb"}],
)
def test_settings_are_checked(setting):
    with pytest.raises(EatmError, match=next(iter(setting))):
        FetchSettings(**setting)


def test_language_chooses_the_wikipedia():
    assert FetchSettings(language="de").endpoint == "https://de.wikipedia.org/w/api.php"
