"""Fetching from a real MediaWiki."""

import json
import time
import urllib.request

import pytest

from eatm.errors import EatmError
from eatm.io.reading import read_documents
from eatm.io.wiki import journal
from eatm.io.wiki.fetching import fetch_category
from eatm.settings import FetchSettings

KEEPERS = [*(f"Keeper {number:02}" for number in range(45)), "Åse Brønn"]


@pytest.fixture
def out(tmp_path):
    return tmp_path / "keepers.jsonl"


def fetch(api, out, category="Lighthouse keepers", **settings):
    path = fetch_category(category, out, FetchSettings(api=api, **settings))
    return [document.record for document in read_documents(path)]


def titles(*arguments, **settings):
    return [article["title"] for article in fetch(*arguments, **settings)]


def test_collects_the_introductions_of_articles_only(wiki, out):
    articles = fetch(wiki, out)
    assert [article["title"] for article in articles] == KEEPERS
    assert articles[7]["text"] == "Keeper 07 tended a lighthouse."
    assert articles[-1]["text"] == "Åse Brønn kept a light.\n\nShe retired in 1950."
    assert list(out.parent.iterdir()) == [out]


def test_each_line_can_be_attributed(wiki, out):
    (article,) = fetch(wiki, out, "Reef keepers")
    assert list(article) == ["id", "title", "text", "url", "revision", "license"]
    assert article["url"] == wiki.replace("api.php", "index.php/Reef_warden")
    assert article["license"] == "Test licence"
    with urllib.request.urlopen(f"{wiki}?action=parse&oldid={article['revision']}&format=json") as response:
        page = json.load(response)["parse"]
    assert (page["title"], page["pageid"]) == ("Reef warden", article["id"])


@pytest.mark.parametrize(("depth", "added"), [(1, ["Islander"]), (1000, ["Islander", "Reef warden"])])
def test_descends_through_cycles_and_takes_each_article_once(wiki, out, depth, added):
    assert titles(wiki, out, depth=depth) == KEEPERS + added


def test_limit_counts_articles_and_saves_requests(wiki, server, out):
    server.handle = lambda request: request.forward(wiki)
    assert titles(server.api, out, limit=3, depth=5) == KEEPERS[:3]
    assert sum("pageids" in request.parameters for request in server.requests) == 1


def test_follows_the_continuation_of_lists_and_of_extracts(wiki, server, out):
    server.handle = lambda request: request.forward(wiki, cmlimit=17, exlimit=8)
    assert fetch(server.api, out, depth=1) == fetch(wiki, out, depth=1)
    assert {"cmcontinue", "excontinue"} <= {key for request in server.requests for key in request.parameters}


@pytest.mark.parametrize(
    ("name", "title"),
    [
        ("Category:Reef keepers", "Reef warden"),
        (" reef_keepers ", "Reef warden"),
        ("Ships & boats: 1900s", "Stray"),
    ],
)
def test_takes_names_as_people_write_them(wiki, out, name, title):
    assert titles(wiki, out, name) == [title]


def test_out_is_named_after_the_category_or_gzipped_on_request(wiki, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert fetch(wiki, None, "Reef keepers") == fetch(wiki, "new/reef.jsonl.gz", "Reef keepers")
    assert (tmp_path / "Reef_keepers.jsonl").is_file()
    assert (tmp_path / "new/reef.jsonl.gz").read_bytes()[:2] == b"\x1f\x8b"


@pytest.mark.parametrize(
    ("name", "message"),
    [("Reef Keepers", "no category"), ("Vacant", "no articles.*another"), ("Trades", "Raise depth")],
)
def test_nothing_to_fetch_is_explained_and_leaves_no_file(wiki, out, name, message):
    with pytest.raises(EatmError, match=message):
        fetch(wiki, out, name)
    assert not list(out.parent.iterdir())


def test_a_wiki_without_extracts_is_explained(wiki, server, out):
    def handle(request):
        request.forward(wiki, prop=request.parameters.get("prop", "").replace("extracts", "unknown"))

    server.handle = handle
    with pytest.raises(EatmError, match="TextExtracts"):
        fetch(server.api, out)


def test_waits_while_the_wiki_lags(wiki, server, out, pauses):
    server.handle = lambda request: request.forward(wiki, maxlag=-2 if len(server.requests) in (3, 4) else 5)
    assert titles(server.api, out, "Reef keepers") == ["Reef warden"]
    assert pauses == [5, 5]


@pytest.fixture
def interrupted(wiki, server, out):
    """A fetch that failed at its last batch of articles, over an earlier result."""
    earlier = json.dumps(dict.fromkeys(("id", "title", "text", "url", "revision", "license")))
    out.write_text(earlier)
    server.handle = lambda request: (
        request.forward(wiki) if len(server.requests) < 7 else request.reply(status=503)
    )
    with pytest.raises(EatmError, match="resumes"):
        fetch(server.api, out, retries=0)
    assert out.read_text() == earlier
    server.handle = lambda request: request.forward(wiki)
    server.requests.clear()
    (kept,) = set(out.parent.iterdir()) - {out}
    return kept


def test_a_strangers_file_is_not_replaced(server, out):
    out.write_text('{"id": 1, "title": "Mine", "text": "Mine."}\n')
    with pytest.raises(EatmError, match="did not write"):
        fetch(server.api, out)
    assert (server.requests, "Mine" in out.read_text()) == ([], True)


def test_resumes_with_the_result_of_an_unbroken_run(wiki, server, out, interrupted):
    assert fetch(server.api, out) == fetch(wiki, out.with_name("unbroken.jsonl"))
    assert len(server.requests) == 1
    assert not interrupted.exists()


def test_a_torn_reply_is_asked_for_again(server, out, interrupted):
    interrupted.write_bytes(interrupted.read_bytes()[:-40])
    assert titles(server.api, out) == KEEPERS
    assert len(server.requests) == 2


def test_another_category_resumes_nothing_stale(server, out, interrupted):
    assert titles(server.api, out, "Island keepers") == ["Islander", "Åse Brønn"]


def test_old_replies_are_not_resumed(server, out, interrupted, monkeypatch):
    later = time.time() + 8 * 24 * 3600
    monkeypatch.setattr(journal, "time", lambda: later)
    assert titles(server.api, out) == KEEPERS
    assert len(server.requests) == 7
