"""Text as a parser reads it best, with the way back to the user's own characters."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from eatm.text.markup import MARKUP, as_shown, holds_markup, masked

_PLAIN_CHARACTERS = dict(zip("‘’‚“”„\u00a0", "'''\"\"\" ", strict=True))
_MARKS = "\u0300-\u036f"
_CITATION = r"\[(?:\d{1,3}|(?:note|nb) \d{1,3}|citation needed)\]"
_NEW_SENTENCE = (
    r"""(?:(?<!".)[")])?(?="?[A-Z][a-z](?![\w-]{0,30}(?:@|\.[a-z]))|[AI][ '])"""  # not "Ida.Voss@"
)
_REPAIRS = re.compile(
    rf"(?P<dividing>(?<=[.!?,;:])(?:{_CITATION})+(?=[^\W\d]))"
    rf"|(?P<dropped>(?:{_CITATION}|[\u00ad\u200b\ufeff])+)"
    r"|(?P<space>[\s\x00-\x1f]{2,}|[^\S ]|[\x00-\x1f])"
    rf"|(?P<accented>.[{_MARKS}]+)"
    r"|(?P<address>(?:://|www\.|@)[!-Z^-~]+)"
    rf"|(?P<unspaced>(?:(?<=[^\W_A-Z]{{2}})|(?<=[)\]\"!?\d{_MARKS}]))[.!?]{_NEW_SENTENCE}"
    r"|\.(?=(?:The|This|It|Its|He|She|They|We|In|His|Her) ))"
)
_UNSPACED, _MARK = re.compile(f"[.!?](?=\\S){_NEW_SENTENCE}"), re.compile(f"[{_MARKS}]")

has_letter_or_digit = re.compile(r"[^\W_]").search


@dataclass(frozen=True)
class CleanText:
    """`text[i]` stands for `original[starts[i]:ends[i]]`."""

    text: str
    starts: Sequence[int]
    ends: Sequence[int]


def clean(original: str, start: int, end: int) -> CleanText:
    """Mend spacing, quotes and accents in `original[start:end]`, and drop markup and citation marks."""
    source = masked(original)[start:end]
    text = _straightened(source)
    if _is_tidy(text):
        return CleanText(text, range(start, end), range(start + 1, end + 1))
    if not holds_markup(source):
        return _replace(text, start, _REPAIRS, _repair)
    # Two passes, since what a reference stands for, or what a tag kept apart, may need repair in its turn.
    plain = _replace(source, start, MARKUP, as_shown)
    mended = _replace(_straightened(plain.text), 0, _REPAIRS, _repair)
    starts = [plain.starts[index] for index in mended.starts]
    return CleanText(mended.text, starts, [plain.ends[index - 1] for index in mended.ends])


def _is_tidy(text: str) -> bool:
    """Most paragraphs need no repair, and this finds that out far sooner."""
    if "<" in text or "&" in text or "  " in text or ("[" in text and re.search(_CITATION, text)):
        return False
    return text.isprintable() and not _UNSPACED.search(text) and (text.isascii() or not _MARK.search(text))


def _straightened(text: str) -> str:
    for typeset, plain in _PLAIN_CHARACTERS.items():  # far quicker than `translate`
        text = text.replace(typeset, plain)
    return text


def _replace(
    text: str, start: int, pattern: re.Pattern[str], replace: Callable[[re.Match[str]], str]
) -> CleanText:
    """`text` begins at `start` of the original."""
    pieces: list[str] = []
    starts: list[int] = []
    ends: list[int] = []

    def copy(first: int, last: int) -> None:
        pieces.append(text[first:last])
        starts.extend(range(start + first, start + last))
        ends.extend(range(start + first + 1, start + last + 1))

    position = 0
    for match in pattern.finditer(text):
        if (replacement := replace(match)) == match[0]:
            continue
        copy(position, match.start())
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
        case "unspaced":
            return f"{match[0]} "
    return unicodedata.normalize("NFC", match[0])
