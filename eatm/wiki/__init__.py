"""Collecting the introductions of a category's articles from Wikipedia or any other MediaWiki."""

from eatm.wiki.category import fetch_category
from eatm.wiki.settings import FetchSettings

__all__ = ["FetchSettings", "fetch_category"]
