"""Users' text and our numbers, as a reader should see them."""

import json
import re

from eatm.io.document import Document

_CONTROLS = r"\x00-\x09\x0b-\x1f\x7f-\x9f\u2028\u2029"
_REORDERING = r"\u202a-\u202e\u2066-\u2069"
_SURROGATES = r"\ud800-\udfff"
_UNPRINTABLE = re.compile(f"[{_CONTROLS}{_REORDERING}{_SURROGATES}]")
_SPACING = re.compile(r"\r\n?|[\v\f\x85\u2028\u2029]")


def printable(text: str) -> str:
    """Spell out, as Python escapes, what could steer a terminal or reorder a line. Newlines stay."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def page_text(text: str) -> str:
    """Like `printable`, but any line break is a newline and a tab is a space."""
    return text if text.isprintable() else printable(_SPACING.sub("\n", text).replace("\t", " "))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def percent(share: float) -> str:
    """Never rounds some to none, or most to all."""
    if 0 < share < 0.01:
        return "<1%"
    return ">99%" if 0.99 < share < 1 else f"{share:.0%}"


def heading(document: Document) -> str:
    return document.title or f"Document {document.id}"


def one_line(text: str) -> str:
    return printable(text).replace("\n", r"\n")


def script_json(data: object) -> str:
    """Fit for a script element, which only a "<" could end."""
    text = json.dumps(data, ensure_ascii=False, check_circular=False, separators=(",", ":"))
    return text.replace("<", r"\u003c")
