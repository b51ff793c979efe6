"""What comes along with text that is pasted from the web: HTML, Markdown, wiki links and direction marks."""

import html
import re
from functools import lru_cache
from html.entities import html5

# Marks and inline tags come in pairs, which a sentence or a value may cut. So they are first masked by these.
_OPENER, _CLOSER = "\ufffe", "\uffff"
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
MARKUP = re.compile(
    rf"(?P<dividing>{_BLOCK}|</?(?:br|td|th){_ATTRIBUTES}>)"
    r"|(?P<reference>&(?:amp;)?(?P<name>(?:#\d{1,7}|#x[\da-f]{1,6}|[a-z][a-z\d]{1,31});))"
    rf"|<!--[^<>]*-->|{_STRAY_MARKS}|[{_OPENER}{_CLOSER}]+",
    re.IGNORECASE,
)
_MAY_BE_MARKUP = re.compile(f"[<&{_DIRECTION_MARKS}{_OPENER}{_CLOSER}]")
_DIRECTION_MARK = re.compile(f"[{_DIRECTION_MARKS}]")
_UNSEEN = re.compile(f"[{_DIRECTION_MARKS}\u00ad\u200b\ufeff]")
_BLOCK_EDGE = re.compile(rf"{_BLOCK}|{_BREAK}\s*{_BREAK}", re.IGNORECASE)
_LINE_EDGE = re.compile(rf"\n?{_BREAK}(?:[ \t\r]*\n)?", re.IGNORECASE)

_ADDRESS = r"""\((?=[^\s()]{0,500}?[/.#])(?:[^\s()]|\([^\s()]{0,100}\)){1,500}+(?: "[^"\n]{0,200}")?\)"""
_WORDS = r"(?P<words>[^\[\]\n]{1,300}+)"
# Each with what a text must hold to have it. What has no `words` shows nothing.
# Within a word, as in 2**3 or a[i](x.y), a mark opens nothing.
_PAIRS = [
    (sign, re.compile(pair))
    for sign, pair in (
        ("<ref", rf"<ref{_ATTRIBUTES}(?:(?<=/)>|>[^<]{{0,2000}}+</ref>)"),
        ("<", rf"(?i)<(?:{_INLINE_TAGS}){_ATTRIBUTES}>(?P<words>)"),
        ("</", rf"(?i)</(?:{_INLINE_TAGS}){_ATTRIBUTES}>"),
        ("{{", r"(?i)\{\{(?:cn|citation needed|cite|sfn|efn)\b[^{}]{0,2000}+\}\}"),
        ("](", rf"(?:\[\[\d{{1,3}}\]\]|\[\d{{1,3}}\]|(?<!\w)!\[[^\[\]\n]{{0,300}}+\]){_ADDRESS}"),
        ("]]", r"(?<=\S)\[\[\d{1,3}\]\]|\[\[(?:File|Image|Category):[^\[\]\n]{1,500}+\]\]"),
        ("]]", rf"\[\[(?:[^\[\]|\n]{{1,200}}+\|)?{_WORDS}\]\]"),
        ("](", rf"(?<!\w)\[{_WORDS}\]{_ADDRESS}"),
        ("**", r"(?<![\w*])\*\*(?P<words>\*?[^\s*](?:[^*\n]|\n(?=.)|\*(?!\*)){0,500}+\*??)(?<=\S)\*\*(?!\*)"),
        ("*", r"(?<![\w*])\*(?P<words>[^\s*][^*\n]{0,300}+)(?<=\S)\*(?![\w*])"),
        ("_", r"(?<![\w/=])(__?)(?P<words>[^\s_][^_\n]{0,300}+)(?<=\S)\1(?!\w)"),
        ("''", r"(?<![\w'])('{5}|'{2,3})(?P<words>[^\s'](?:[^'\n]|'(?!')){0,300}+)(?<=\S)\1(?!')"),
    )
]


@lru_cache(maxsize=16)  # it is asked for each sentence and value of a document
def masked(text: str) -> str:
    """Of the same length, with characters that `MARKUP` matches for emphasis, links and footnotes."""
    for sign, pair in _PAIRS:
        if sign in text:
            text = pair.sub(_mask, text)
    return text


def _mask(pair: re.Match[str]) -> str:
    first, past = pair.span("words") if "words" in pair.re.groupindex else (pair.start(), pair.start())
    return _OPENER * (first - pair.start()) + pair.string[first:past] + _CLOSER * (pair.end() - past)


def has_markup(text: str) -> bool:
    return holds_markup(masked(text))


def holds_markup(piece: str) -> bool:
    """Of a text that is `masked`."""
    return bool(_MAY_BE_MARKUP.search(piece) and MARKUP.search(piece))


def with_its_marks(text: str, start: int, end: int) -> tuple[int, int]:
    """The span, with the marks of emphasis and links that open just before it or close just after."""
    hidden = masked(text)
    while start and hidden[start - 1] == _OPENER:
        start -= 1
    while hidden[end : end + 1] == _CLOSER:
        end += 1
    return start, end


def touch(text: str, end: int, start: int) -> bool:
    """Whether a reader sees nothing between what ends at `end` and what begins at `start`."""
    return end == start or (end < start and not MARKUP.sub(as_shown, masked(text)[end:start]))


def value_at(text: str, start: int, end: int) -> str:
    """`text[start:end]` without the markup that shows nothing, or only a space. `&amp;` stays as it is."""
    value = masked(text)[start:end]
    if value.isprintable() and not _MAY_BE_MARKUP.search(value):
        return value
    plain = _UNSEEN.sub("", MARKUP.sub(_unless_visible, value))
    return value if plain == value else " ".join(plain.split())


def _unless_visible(match: re.Match[str]) -> str:
    return match[0] if (shown := as_shown(match)).strip() else " " * bool(shown)


@lru_cache(maxsize=16)
def laid_out(text: str) -> str:
    """`masked`, with blank lines for the tags that divide HTML's paragraphs and a line break for `<br>`."""
    if "<" not in (text := masked(text)):
        return text
    text = _BLOCK_EDGE.sub(lambda edge: "\n" * len(edge[0]), text)
    return _LINE_EDGE.sub(lambda edge: "\n".rjust(len(edge[0])), text)


def as_shown(match: re.Match[str]) -> str:
    """What a reader sees of a match of `MARKUP`."""
    if match.lastgroup != "reference":
        return " " if match.lastgroup == "dividing" else ""
    # Exports often escape twice. An unknown name stays: `unescape` would read "&notes;" as "¬es;".
    name = match["name"]
    if name[0] != "#" and name not in html5:
        return match[0].replace("&amp;", "&")
    return _DIRECTION_MARK.sub("", html.unescape(f"&{name}"))
