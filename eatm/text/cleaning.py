"""Text as a parser reads it best, with the way back to the user's own characters."""

import re
import unicodedata
from dataclasses import dataclass

_STRAIGHT_QUOTES = str.maketrans("‘’‚“”„", "'''\"\"\"")
_MARKS = "\u0300-\u036f"
_CITATION = r"\[(?:\d{1,3}|(?:note|nb) \d{1,3}|citation needed)\]"
_REPAIRS = re.compile(
    rf"(?P<dividing>(?<=[.!?,;:])(?:{_CITATION})+(?=[^\W\d]))"
    rf"|(?P<dropped>(?:{_CITATION}|[\u00ad\u200b\ufeff])+)"
    r"|(?P<space>[\s\x00-\x1f]{2,}|[^\S ]|[\x00-\x1f])"
    rf"|(?P<accented>.[{_MARKS}]+)"
    rf"|(?P<full_stop>(?:(?<=[^\W_A-Z]{{2}})|(?<=[)\]\"{_MARKS}]))\.(?=[A-Z][a-z]))"
)
_PARAGRAPH = re.compile(r"\S(?:[^\n]|\n(?![^\S\n]*\n))*")


@dataclass(frozen=True)
class CleanText:
    """`text[i]` stands for `original[starts[i]:ends[i]]`."""

    text: str
    starts: list[int]
    ends: list[int]


def paragraph_spans(text: str) -> list[tuple[int, int]]:
    """Split at blank lines only: a single line break may be a hard wrap."""
    return [match.span() for match in _PARAGRAPH.finditer(text)]


def clean(original: str, start: int, end: int) -> CleanText:
    """Mend spacing, quotes and accents in `original[start:end]`, and drop citation marks."""
    text = original[start:end].translate(_STRAIGHT_QUOTES)
    pieces: list[str] = []
    starts: list[int] = []
    ends: list[int] = []

    def copy(first: int, last: int) -> None:
        pieces.append(text[first:last])
        starts.extend(range(start + first, start + last))
        ends.extend(range(start + first + 1, start + last + 1))

    position = 0
    for match in _REPAIRS.finditer(text):
        copy(position, match.start())
        replacement = _repair(match)
        pieces.append(replacement)
        starts.extend([start + match.start()] * len(replacement))
        ends.extend([start + match.end()] * len(replacement))
        position = match.end()
    copy(position, len(text))
    return CleanText("".join(pieces), starts, ends)


def _repair(match: re.Match[str]) -> str:
    match match.lastgroup:
        case "dropped":
            return ""
        case "space" | "dividing":
            return " "
        case "full_stop":
            return ". "
    return unicodedata.normalize("NFC", match[0])
