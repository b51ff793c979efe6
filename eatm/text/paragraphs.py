"""Paragraphs, headings and lines that stand alone, as the line breaks of plain text show them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from eatm.english.sentence_ends import is_label, needs_more, opens_sentence
from eatm.text.markup import laid_out

Span = tuple[int, int]

SENTENCE_END = re.compile(r"[.?!…。？！][\W_]*$")

_WIDEST_WRAP = 300  # characters
_SHORT_LINE = 0.7  # of the next line's width; wrapping fills a line further
_LONGEST_HEADING = 20  # words
_WRAP, _MAY_END, _END, _SURE_END = -2, 1, 2, 3  # what a line break says of its sentence

_LINE = re.compile(r"\S(?:.*\S)?")
_BLOCK = re.compile(r"\S.*(?:\n[^\S\n]*\S.*)*")
_RUNS_ON = re.compile(r"""[,;:—–-]["'”’]*$""")
_CITATIONS = re.compile(r"\[[\w ]{1,16}\]")
_ITEM = re.compile(
    r"(?P<bullet>[•◦▪▫‣●○■□►▸➢✓✔]\s*|[-*+–—·]\s+)|\(?(?:\d{1,2}|[a-h]|[ivx]{1,4})[.)]\s"
    r"|\d(?:\.\d\d?)+\.? [A-Z]"
)
_MARKED_HEADING = re.compile(r"#{1,6} |==")
_RULE = re.compile(r"^[ \t]*[-=_*~]{3,}[ \t\r]*$", re.MULTILINE)  # as under a heading
_INNER_END = re.compile(r"[a-z\d][.?!] [A-Z]")


@dataclass(frozen=True)
class Layout:
    """`paragraphs` leaves the `headings` out."""

    paragraphs: list[Span]
    headings: list[Span]

    @property
    def headline(self) -> Span | None:
        """The heading that opens the text, if any does."""
        return self.headings[0] if self.headings and self.headings[0] < self.paragraphs[0] else None


def find_layout(text: str) -> Layout:
    """A heading is a short paragraph without a closing mark. Only text that uses full stops has any."""
    text = laid_out(text)
    if any(f"\n{mark * 3}" in text for mark in "-=_*~"):
        text = _RULE.sub(lambda rule: "\n" * len(rule[0]), text)
    spans = [span for block in _BLOCK.finditer(text) for span in _paragraphs(text, *block.span())]
    unfinished = [span for span in spans if not _is_finished(text[slice(*span)])]
    finished = sum(end - start for start, end in set(spans).difference(unfinished))
    if finished <= sum(end - start for start, end in unfinished if not _ITEM.match(text, start)):
        return Layout(spans, [])
    headings = [span for span in unfinished if span != spans[-1] and _could_head(text[slice(*span)])]
    return Layout(sorted(set(spans).difference(headings)), headings)


def _paragraphs(text: str, start: int, end: int) -> Iterator[Span]:
    """Divide what stands between blank lines, at the line breaks that cannot be hard wraps."""
    lines = list(_LINE.finditer(text, start, end))
    if any(len(line[0]) > _WIDEST_WRAP for line in lines):
        yield from (line.span() for line in lines)
        return
    above = None
    for line, below in pairwise(lines):
        is_free = above is None or line.start() == start or _is_finished(above[0])
        if is_free and _could_head(line[0]) and (_MARKED_HEADING.match(line[0]) or _heads(line[0], below[0])):
            if above and line.start() > start:
                yield start, above.end()
            yield line.span()
            start = below.start()
        above = line
    yield start, lines[-1].end()


def _heads(line: str, below: str) -> bool:
    """Whether it breaks too early for a wrap, and does not read as a sentence or the start of one."""
    if below[0].islower() or len(line) + len(below.split()[0]) >= _SHORT_LINE * len(below):
        return False
    return is_label(line.split(), below)


def _is_finished(passage: str) -> bool:
    return bool(SENTENCE_END.search(_CITATIONS.sub("", passage[-60:])))


def _could_head(passage: str) -> bool:
    return (
        "\n" not in passage
        and len(passage.split()) <= _LONGEST_HEADING
        and not _RUNS_ON.search(passage[-4:])
        and not _is_finished(passage)
        and not ((item := _ITEM.match(passage)) and item["bullet"])
    )


def stretches(text: str, start: int, end: int) -> Iterator[Span]:
    """A paragraph, cut at the line breaks that no sentence runs over. A list's bullets are left out."""
    lines = list(_LINE.finditer(text := laid_out(text), start, end))
    for first, past in pairwise([0, *(_fresh_lines(lines) if lines[1:] else ()), len(lines)]):
        item = _ITEM.match(text, lines[first].start(), end)
        yield item.end() if item and item["bullet"] else lines[first].start(), lines[past - 1].end()


def _fresh_lines(found: Sequence[re.Match[str]]) -> Iterator[int]:
    """The lines that start anew. The breaks vote on whether the text is wrapped, or has a sentence a line."""
    lines = [line[0] for line in found]
    items = [bool(_ITEM.match(line)) for line in lines]
    if sum(items) == 1 and (at := items.index(True)) and lines[at][0] in "-–—(0123456789":
        items[at] = lines[at - 1].endswith(":") or _is_finished(lines[at - 1])  # unlike "aged\n12. She"
    width, is_list, is_caseless = max(map(len, lines)), any(items), lines[0][0].islower()
    votes = {
        number: _WRAP
        if is_list and found[number].string[found[number].start() - 1] != "\n"  # indented
        else _vote(line, below, width, is_caseless) + (items[number - 1] and opens_sentence(below))
        for number, (line, below) in enumerate(pairwise(lines), 1)
        if not (items[number] or _is_finished(line))
    }
    has_stops = any(map(_is_finished, lines))
    total = (
        sum(votes.values()) + is_list + _WRAP * any(map(_INNER_END.search, lines)) + _END * (not has_stops)
    )
    least = _SURE_END if total < _END else _MAY_END if has_stops else 0
    return (number for number in range(1, len(lines)) if items[number] or votes.get(number, _WRAP) >= least)


def _vote(line: str, below: str, width: int, is_caseless: bool) -> int:
    last, first = line.split()[-1], below.split()[0]
    is_early = len(line) + len(first) < _SHORT_LINE * width
    if last.endswith(":"):
        return _END * (is_early or opens_sentence(first))
    if needs_more(last) or _RUNS_ON.search(last) or first[0] in "(,;" or line.count("(") > line.count(")"):
        return _WRAP
    if opens_sentence(first):
        return _SURE_END if is_early else _END
    if not first[0].isupper():
        return _WRAP if first.islower() and not is_caseless else 0
    if last[0].isupper():  # perhaps one name
        return _WRAP if below.istitle() and not line.istitle() else 0
    return _MAY_END
