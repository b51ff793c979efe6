"""Text as a parser reads it best, with the way back to the user's own characters."""

import html
import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from html.entities import html5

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
# Only HTML's own names make a tag, and attributes have values, so that "a<b and c>d" and "<Enter>" stay.
_INLINE_TAGS = (
    "a|abbr|b|bdi|bdo|big|cite|code|del|dfn|em|font|i|img|ins|kbd|mark|nobr|q|s|samp|small|span|strike|"
    "strong|sub|sup|time|tt|u|var|wbr"
)
_BLOCK_TAGS = (
    "article|aside|blockquote|body|caption|center|dd|div|dl|dt|figcaption|figure|footer|h[1-6]|head|header|"
    "hr|html|li|main|nav|ol|p|pre|section|table|tbody|tfoot|thead|title|tr|ul"
)
_ATTRIBUTES = r"""(?:\s+[\w:-]+\s*=\s*(?:"[^"<]*"|'[^'<]*'|[^\s"'<>]+))*\s*/?"""
_BREAK = r"<br\s*/?>"
_BLOCK = rf"</?(?:{_BLOCK_TAGS}){_ATTRIBUTES}>"
_DIRECTION_MARKS = "\u061c\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069"
_RIGHT_TO_LEFT = "\u0590-\u061b\u061d-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
# One that ends a word of such a script belongs to it.
_STRAY_MARKS = (
    rf"(?<![{_RIGHT_TO_LEFT}{_DIRECTION_MARKS}])(?<![{_RIGHT_TO_LEFT}][^\w\s])[{_DIRECTION_MARKS}]+"
)
_MARKUP = re.compile(
    rf"(?P<dividing>{_BLOCK}|</?(?:br|td|th){_ATTRIBUTES}>)"
    r"|(?P<reference>&(?:amp;)?(?P<name>(?:#\d{1,7}|#x[\da-f]{1,6}|[a-z][a-z\d]{1,31});))"
    rf"|</?(?:{_INLINE_TAGS}){_ATTRIBUTES}>|<!--[^<>]*-->|{_STRAY_MARKS}",
    re.IGNORECASE,
)
_MAY_BE_MARKUP = re.compile(f"[<&{_DIRECTION_MARKS}]")
_DIRECTION_MARK = re.compile(f"[{_DIRECTION_MARKS}]")
_BLOCK_EDGE = re.compile(rf"{_BLOCK}|{_BREAK}\s*{_BREAK}", re.IGNORECASE)

has_letter_or_digit = re.compile(r"[^\W_]").search


@dataclass(frozen=True)
class CleanText:
    """`text[i]` stands for `original[starts[i]:ends[i]]`."""

    text: str
    starts: Sequence[int]
    ends: Sequence[int]


def has_markup(text: str) -> bool:
    """Whether it has HTML tags, character references or stray direction marks."""
    return bool(_MAY_BE_MARKUP.search(text) and _MARKUP.search(text))


def with_blocks_as_blank_lines(text: str) -> str:
    """Of the same length, with line breaks for the tags that divide HTML's paragraphs."""
    return _BLOCK_EDGE.sub(lambda edge: "\n" * len(edge[0]), text) if "<" in text else text


def clean(original: str, start: int, end: int) -> CleanText:
    """Mend spacing, quotes and accents in `original[start:end]`, and drop markup and citation marks."""
    text = _straightened(original[start:end])
    if _is_tidy(text):
        return CleanText(text, range(start, end), range(start + 1, end + 1))
    if not has_markup(original[start:end]):
        return _replace(text, start, _REPAIRS, _repair)
    # Two passes, since what a reference stands for, or what a tag kept apart, may need repair in its turn.
    plain = _replace(original[start:end], start, _MARKUP, _without_markup)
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


def _without_markup(match: re.Match[str]) -> str:
    if match.lastgroup != "reference":
        return " " if match.lastgroup == "dividing" else ""
    # Exports often escape twice. An unknown name stays: `unescape` would read "&notes;" as "¬es;".
    name = match["name"]
    if name[0] != "#" and name not in html5:
        return match[0].replace("&amp;", "&")
    return _DIRECTION_MARK.sub("", html.unescape(f"&{name}"))


def _repair(match: re.Match[str]) -> str:
    match match.lastgroup:
        case "dropped":
            return ""
        case "space" | "dividing":
            return " "
        case "unspaced":
            return f"{match[0]} "
    return unicodedata.normalize("NFC", match[0])
