"""Text and Markdown files, each of which is one document."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from eatm.io import limits
from eatm.io.document import Document
from eatm.io.formats.opening import Input
from eatm.io.formats.rows import Row
from eatm.settings import InputSettings

_FRONT_MATTER = re.compile(
    r"\s*---[^\S\n]*\n(?P<keys>[\w-]+:.*?\n)(?:---|\.\.\.)[^\S\n]*(?:\n|\Z)", re.DOTALL
)
_WITHIN_A_LINE = ("Emphasis", "Strong", "Strikethrough", "Link", "Image")


def read_prose(source: Input, _settings: InputSettings) -> Iterator[Row]:
    content = source.read(limits.MAX_DOCUMENT_CHARACTERS)
    limits.require_document_size(source.name, len(content))
    parts = _markdown(content) if source.layout.format == "md" else {"text": content.rstrip()}
    if parts["text"] or parts.get("title"):
        yield Row(source.name, Document(id=source.id, **parts, record={"id": source.id, **parts}))


def _markdown(content: str) -> dict[str, Any]:
    """The paragraphs without their markup. Headings, code, tables and images are not sentences."""
    from pyromark import Options, events  # unlike the parsers in Python, it takes linear time

    title, paragraphs, pieces, within = None, list[str](), list[str](), Counter[str]()
    if front_matter := _FRONT_MATTER.match(content):
        content, title = content[front_matter.end() :], _stated_title(front_matter["keys"])
    event: Any
    for event in events(content, options=Options.ENABLE_TABLES | Options.ENABLE_STRIKETHROUGH):
        kind, value = (event, "") if isinstance(event, str) else next(iter(event.items()))
        if kind in ("Start", "End"):
            tag = value if isinstance(value, str) else next(iter(value))
            if tag not in _WITHIN_A_LINE:
                text, pieces = "".join(pieces).strip(), []
                if within["Heading"]:
                    title = title if title or paragraphs else text
                elif text and not within["Table"] + within["CodeBlock"]:
                    paragraphs.append(text)
            within[tag] += 1 if kind == "Start" else -1
        elif kind in ("Text", "Code") and not within["Image"]:
            pieces.append(value)
        elif kind.endswith("Break") or (kind == "InlineHtml" and value.lower().startswith("<br")):
            pieces.append("\n")
    return {"title": title, "text": "\n\n".join(paragraphs)}


def _stated_title(front_matter: str) -> str | None:
    import yaml

    with suppress(yaml.YAMLError, RecursionError):
        keys = yaml.load(front_matter, yaml.BaseLoader)  # builds only strings, lists and dicts
        if isinstance(keys, dict) and isinstance(title := keys.get("title"), str):
            return title
    return None
