"""Walking a category and its sub-categories, and writing their articles' introductions."""

import gzip
import json
import logging
import os
import re
import warnings
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any

from eatm.errors import EatmError, EatmWarning
from eatm.io.destinations import claiming, staging
from eatm.io.wiki.extracts import as_prose
from eatm.io.wiki.journal import Journal, Query
from eatm.progress import progress
from eatm.settings import FetchSettings

logger = logging.getLogger(__name__)

_CATEGORY_NAMESPACE = 14
_EXTRACTS_PER_REQUEST = 20  # the most that TextExtracts gives
_NOT_IN_TITLES = re.compile(r"[#<>\[\]|{}\x00-\x1f]|://")


class _NothingToFetch(EatmError):
    """The wiki's replies leave nothing to resume, and must not be replayed once it has been mended."""


def fetch_category(
    category: str, out: str | os.PathLike[str] | None = None, settings: FetchSettings | None = None
) -> Path:
    """Write the introductions of the articles in `category` to `out` as JSON Lines, and return its path.

    A line is `{id, title, text, url, revision, license}`. `out` is by default named after the category.
    It appears only when complete. After a failure or an interruption, the same call resumes.
    """
    from eatm.io.wiki.client import Client

    settings = settings or FetchSettings()
    if not category.strip() or _NOT_IN_TITLES.search(category):
        raise EatmError(f'{category!r} is no category\'s name. Give one such as "American physicists".')
    path = _usable_out(out or re.sub(r"\W+", "_", category).strip("_")[:60] + ".jsonl")
    if settings.api is None and not settings.contact:
        warnings.warn(
            "Wikimedia slows down or blocks clients that give no contact. Add contact=YOUR_EMAIL.",
            EatmWarning,
            stacklevel=2,
        )
    with claiming("fetch", path.parent, file=path.name), closing(Client(settings)) as client:
        journal = Journal(path, settings.endpoint, client.query)
        try:
            articles = _collect(journal.query, category.strip(), settings)
        except _NothingToFetch:
            journal.discard()
            raise
        _write(articles, path)
        journal.discard()
    logger.info("Fetched %s introductions", f"{len(articles):,}")
    return path


def _write(articles: Sequence[Mapping[str, Any]], path: Path) -> None:
    with (
        staging("fetch", path.parent) as stage,
        (gzip.open if path.suffix == ".gz" else open)(stage / path.name, "wb") as lines,
    ):
        for article in articles:
            lines.write((json.dumps(article, ensure_ascii=False) + "\n").encode(errors="replace"))


def _usable_out(out: str | os.PathLike[str]) -> Path:
    path = Path(out).expanduser()
    if path.is_dir() or Path(path.name.removesuffix(".gz")).suffix not in ("", ".jsonl", ".ndjson", ".json"):
        raise EatmError(f"Cannot write JSON Lines to {path}. Give a file such as articles.jsonl as out.")
    return path


def _collect(query: Query, category: str, settings: FetchSettings) -> list[dict[str, Any]]:
    title, info = _find_category(query, category, settings.endpoint)
    site = query({"meta": "siteinfo", "siprop": "namespaces|rightsinfo"}).get("query", {})
    namespaces = {0} | {space["id"] for space in site.get("namespaces", {}).values() if space.get("content")}
    rights = site.get("rightsinfo", {})
    terms = rights.get("text") or rights.get("url") or None

    page_ids = _article_ids(query, title, settings.depth, namespaces)
    pages = (page for batch in _batches(page_ids) for page in _pages(query, batch, settings.endpoint))
    usable = (page for page in pages if page.get("extract", "").strip() and not page.get("redirect"))
    articles = []
    with progress("Fetching", settings.limit) as advance:
        for page in islice(usable, settings.limit):
            articles.append(_article(page, terms))
            advance(1)
    unvisited = info.get("subcats", 0) if settings.depth == 0 else 0
    if not articles:
        remedy = "Raise depth to take in sub-categories" if info.get("subcats") else "Give another category"
        raise _NothingToFetch(f"{title!r} has no articles with an introduction. {remedy}.")
    if unvisited and len(articles) != settings.limit:
        logger.info("depth=1 would also take in its sub-categories (%s)", unvisited)
    return articles


def _find_category(query: Query, name: str, endpoint: str) -> tuple[str, dict[str, int]]:
    """The category's full title and its counts. The wiki knows its own word for "Category"."""
    for title in (name, f"Category:{name}"):
        reply = query({"titles": title, "prop": "categoryinfo"})
        for page in reply.get("query", {}).get("pages", ()):
            # A category can have members without having a page.
            if page.get("ns") == _CATEGORY_NAMESPACE and ("categoryinfo" in page or not page.get("missing")):
                return page["title"], page.get("categoryinfo", {})
    raise _NothingToFetch(f"{endpoint} has no category {name!r}. Check its spelling and its capitals.")


def _article_ids(query: Query, root: str, depth: int, namespaces: set[int]) -> Iterator[int]:
    """Each article once, breadth first, so that a category is entered at its least depth."""
    waiting, categories, articles = deque([(root, 0)]), {root}, set()
    while waiting:
        title, level = waiting.popleft()
        kinds = "page|subcat" if level < depth else "page"
        listing = {"list": "categorymembers", "cmtitle": title, "cmtype": kinds, "cmlimit": "max"}
        for result in _continued(query, listing):
            for member in result.get("categorymembers", ()):
                if member["ns"] == _CATEGORY_NAMESPACE and member["title"] not in categories:
                    categories.add(member["title"])
                    waiting.append((member["title"], level + 1))
                elif member["ns"] in namespaces and member["pageid"] not in articles:
                    articles.add(member["pageid"])
                    yield member["pageid"]


def _batches(page_ids: Iterator[int]) -> Iterator[list[int]]:
    while batch := list(islice(page_ids, _EXTRACTS_PER_REQUEST)):
        yield batch


def _pages(query: Query, page_ids: Sequence[int], endpoint: str) -> list[dict[str, Any]]:
    """The pages that still exist, in the order asked for. A page's parts may come in several replies."""
    request = {
        "pageids": "|".join(map(str, page_ids)),
        "prop": "extracts|info",
        "exintro": 1,
        "explaintext": 1,
        "exlimit": "max",
        "inprop": "url",
    }
    parts: dict[int, dict[str, Any]] = {page_id: {} for page_id in page_ids}
    for result in _continued(query, request):
        for part in result.get("pages", ()):
            parts.get(part.get("pageid"), {}).update(part)
    pages = [page for page in parts.values() if page and not page.get("missing")]
    if pages and not any("extract" in page for page in pages):
        raise _NothingToFetch(
            f"{endpoint} gives no introductions. Ask its operators to enable the TextExtracts extension."
        )
    return pages


def _continued(query: Query, request: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    positions: list[dict[str, Any]] = [{}]
    while True:
        reply = query({**request, **positions[-1]})
        yield reply.get("query", {})
        if "continue" not in reply:
            return
        if reply["continue"] in positions:
            raise _NothingToFetch("The wiki keeps sending the same part of a list. Try again later.")
        positions.append(reply["continue"])


def _article(page: Mapping[str, Any], terms: str | None) -> dict[str, Any]:
    return {
        "id": page["pageid"],
        "title": page["title"],
        "text": as_prose(page["extract"]),
        "url": page.get("canonicalurl") or page.get("fullurl"),
        "revision": page.get("lastrevid"),
        "license": terms,
    }
