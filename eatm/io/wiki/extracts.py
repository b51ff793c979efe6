"""From a plain extract as MediaWiki gives it to paragraphs of prose."""

import re

# A formula comes twice: as its symbols, each on an indented line of its own, and then as TeX.
_TEX = re.compile(r"\{\\(?:display|text|(?:script)+)style\b")
_BRACE = re.compile(r"\\.|[{}]|\n\n")
_INVISIBLE = re.compile("[\u2060-\u2064]")  # "function application" and its like
_ROUND = str.maketrans("{}", "()")
_AFTER_TEX = re.compile(r"\n {2}\n?")
_GOES_ON = re.compile(r"\s*(?=[,.;:)])|(\s+)(?=[a-z(])")
# Plain extracts end a paragraph with one line break, which eatm would read as a hard wrap.
_PARAGRAPH_END = re.compile(r"(?<=[.!?:)\"”。])[^\S\n]*\n\s*|(?<!\s)[^\S\n]*\n[^\S\n]*\n\s*")


def as_prose(extract: str) -> str:
    pieces, text, done = [], "", 0
    while opening := _TEX.search(extract, done):
        past = _past_braces(extract, opening.start())
        lines, symbols = extract[done : opening.start()].split("\n"), list[str]()
        while (
            len(lines) > 1 and lines[-1].startswith("  ") and (lines[-1].isspace() or lines[-1][:4].isspace())
        ):
            symbols[:0] = _INVISIBLE.sub("", lines.pop()).split()
            if len(lines) > 1 and lines[-1] == "  ":  # with which a formula opens
                lines.pop()
                break
        settled = max(len(text.rstrip()) - 1, 0)  # only its end may still change
        pieces.append(text[:settled])
        before = text[settled:] + "\n".join(lines)
        if before[-1:].isspace() and not before.rstrip().endswith(tuple(".!?")):
            before = f"{before.rstrip()} "
        text = before + _spelled(extract[opening.end() : past - 1], symbols) if symbols else before.rstrip()
        done = closing.end() if (closing := _AFTER_TEX.match(extract, past)) else past
        if gap := _GOES_ON.match(extract, done):
            text, done = text + " " * bool(gap[1]), gap.end()
    return _PARAGRAPH_END.sub("\n\n", "".join([*pieces, text, extract[done:]]).strip())


def _past_braces(text: str, start: int) -> int:
    """A formula that was cut short ends with its paragraph."""
    depth = 0
    for brace in _BRACE.finditer(text, start):
        if brace[0] == "\n\n":
            return brace.start()
        depth += {"{": 1, "}": -1}.get(brace[0], 0)
        if not depth and brace[0] == "}":
            return brace.end()
    return len(text)


def _spelled(tex: str, symbols: list[str]) -> str:
    """The symbols alone do not show a power, so simple TeX is the better text."""
    return (
        " ".join(symbols)
        if "\\" in tex
        else " ".join(re.sub(r"\{(\w)\}", r"\1", tex).translate(_ROUND).split())
    )
