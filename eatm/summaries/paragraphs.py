"""Paragraphs and headings, as the line breaks of plain text show them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

Span = tuple[int, int]

SENTENCE_END = re.compile(r"[.?!…。？！][\W_]*$")

_WIDEST_WRAP = 300  # characters
_SHORT_LINE = 0.7  # of the next line's width; wrapping fills a line further
_LONGEST_HEADING = 20  # words

_LINE = re.compile(r"\S(?:.*\S)?")
_BLOCK = re.compile(r"\S.*(?:\n[^\S\n]*\S.*)*")
_RUNS_ON = re.compile(r"""[,;:—–-]["'”’]*$""")
_CITATIONS = re.compile(r"\[[\w ]{1,16}\]")


@dataclass(frozen=True)
class Layout:
    """`paragraphs` leaves the headings out. `headline` is the one that opens the text, if any does."""

    paragraphs: list[Span]
    headline: Span | None


def find_layout(text: str) -> Layout:
    """A heading is a short paragraph without a closing mark. Only text that uses full stops has any."""
    spans = [span for block in _BLOCK.finditer(text) for span in _paragraphs(text, *block.span())]
    finished = sum(end - start for start, end in spans if _is_finished(text[start:end]))
    if 2 * finished <= sum(end - start for start, end in spans):
        return Layout(spans, None)
    headings = {span for span in spans[:-1] if _could_head(text[slice(*span)])}
    return Layout(
        [span for span in spans if span not in headings], spans[0] if spans[0] in headings else None
    )


def _paragraphs(text: str, start: int, end: int) -> Iterator[Span]:
    """Divide what stands between blank lines, at the line breaks that cannot be hard wraps."""
    lines = list(_LINE.finditer(text, start, end))
    if any(len(line[0]) > _WIDEST_WRAP for line in lines):
        yield from (line.span() for line in lines)
        return
    above = None
    for line, below in pairwise(lines):
        is_free = above is None or line.start() == start or _is_finished(above[0])
        if is_free and _could_head(line[0]) and _breaks_early(line[0], below[0]):
            if above and line.start() > start:
                yield start, above.end()
            yield line.span()
            start = below.start()
        above = line
    yield start, lines[-1].end()


def _breaks_early(line: str, below: str) -> bool:
    return not below[0].islower() and len(line) + len(below.split()[0]) < _SHORT_LINE * len(below)


def _is_finished(passage: str) -> bool:
    return bool(SENTENCE_END.search(_CITATIONS.sub("", passage[-60:])))


def _could_head(passage: str) -> bool:
    return (
        "\n" not in passage
        and len(passage.split()) <= _LONGEST_HEADING
        and not _RUNS_ON.search(passage[-4:])
        and not _is_finished(passage)
    )
