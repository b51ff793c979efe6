"""Collecting the introductions of a category's articles from Wikipedia or any other MediaWiki."""
