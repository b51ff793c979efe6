"""Text and Markdown files, each of which is one document."""

import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import pairwise
from typing import TYPE_CHECKING

from eatm.io import limits
from eatm.io.formats.opening import Input

if TYPE_CHECKING:
    from markdown_it.token import Token

_FRONT_MATTER = re.compile(
    r"\s*---[^\S\n]*\n(?P<keys>[\w-]+:.*?\n)(?:---|\.\.\.)[^\S\n]*(?:\n|\Z)", re.DOTALL
)


def read_text(source: Input) -> dict[str, str | None]:
    return {"text": _content(source).rstrip()}


def read_markdown(source: Input) -> dict[str, str | None]:
    """The paragraphs without their markup. Headings, code, tables and images are not sentences."""
    from markdown_it import MarkdownIt

    content, title = _content(source), None
    if front_matter := _FRONT_MATTER.match(content):
        content, title = content[front_matter.end() :], _stated_title(front_matter["keys"])
    tokens = (
        MarkdownIt("commonmark", {"maxNesting": limits.MAX_NESTING})
        .enable(["table", "strikethrough"])
        .parse(content)
    )
    paragraphs: list[str] = []
    for opening, inline in pairwise(tokens):
        text = _without_markup(inline.children or ())
        if opening.type == "paragraph_open" and text:
            paragraphs.append(text)
        elif opening.type == "heading_open" and not paragraphs and not title:
            title = text
    return {"title": title, "text": "\n\n".join(paragraphs)}


def _content(source: Input) -> str:
    content = source.read(limits.MAX_DOCUMENT_CHARACTERS)
    limits.require_document_size(source.name, len(content))
    return content


def _stated_title(front_matter: str) -> str | None:
    import yaml

    with suppress(yaml.YAMLError, RecursionError):
        keys = yaml.load(front_matter, yaml.BaseLoader)  # builds only strings, lists and dicts
        if isinstance(keys, dict) and isinstance(title := keys.get("title"), str):
            return title
    return None


def _without_markup(tokens: Iterable["Token"]) -> str:
    pieces = []
    for token in tokens:
        if token.type in ("text", "code_inline"):
            pieces.append(token.content)
        elif token.type.endswith("break") or token.content.lower().startswith("<br"):
            pieces.append("\n")
    return "".join(pieces).strip()
