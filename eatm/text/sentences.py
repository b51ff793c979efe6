"""The one sentence splitter. The summarizer takes its sentences, and the parser is held to them."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from eatm.english.sentence_ends import sentence_ends
from eatm.io.document import Document
from eatm.text.cleaning import clean, has_letter_or_digit
from eatm.text.markup import with_its_marks
from eatm.text.paragraphs import SENTENCE_END, Span, find_layout, stretches

# In words. A longer stretch lacks its full stops, or if it ends with one, most of them.
_LONGEST_FRAGMENT, _LONGEST_SENTENCE = 120, 250
MAX_SENTENCE_CHARACTERS = 100_000
_WINDOW = 4000  # characters

_NUMBER = re.compile(r" ?(?:(?:\d{1,2}\.)+|[IVX]{1,4}\.|[a-h]\.)")
_WORD = r"\S{1,2500}+"
_PIECE = re.compile(rf"{_WORD}(?: {_WORD}){{9,38}}?(?<=[,;:.?!])(?= )|{_WORD}(?: {_WORD}){{0,29}}")
_INNER_MARK = re.compile(r"[.?!] ")


class SentenceSpan(NamedTuple):
    """`mended` is the document's `text[start:end]` as a parser reads it best."""

    start: int
    end: int
    mended: str


def marked_title(document: Document) -> str:
    """The title, if the text has it and it could be taken for two sentences, as "Go! Go! Harbour" could."""
    title = document.title or ""
    return title if _INNER_MARK.search(title) and title in document.text else ""


def split_paragraph(document: Document, paragraph: Span, language: str = "en") -> Iterator[SentenceSpan]:
    """Stretches without a letter or digit, such as rules of dashes, are no sentences."""
    title = marked_title(document)
    for span in stretches(document.text, *paragraph):
        stretch = clean(document.text, *span)
        for start, end in _sentences(stretch.text, language, title):
            if has_letter_or_digit(stretch.text, start, end):
                whole = with_its_marks(document.text, stretch.starts[start], stretch.ends[end - 1])
                yield SentenceSpan(*whole, stretch.text[start:end])


def split_all(document: Document, language: str) -> list[list[SentenceSpan]]:
    """The sentences of each paragraph. A heading is a paragraph too, since it may state a fact."""
    layout = find_layout(document.text)
    spans = sorted([*layout.paragraphs, *layout.headings])
    return [own for span in spans if (own := list(split_paragraph(document, span, language)))]


def _sentences(text: str, language: str, title: str) -> Iterator[Span]:
    if title:
        text = text.replace(title, _INNER_MARK.sub("_ ", title))
    ends = list(sentence_ends(text) if language == "en" else _foreign_ends(text, language))
    ends = [end for start, end in pairwise([0, *ends]) if not _NUMBER.fullmatch(text, start, end)]
    for start, end in pairwise([0, *ends, len(text)]):
        sentence = text[start:end]
        longest = _LONGEST_SENTENCE if SENTENCE_END.search(sentence[-9:]) else _LONGEST_FRAGMENT
        if sentence.count(" ") >= longest or len(sentence) > MAX_SENTENCE_CHARACTERS:
            yield from (piece.span() for piece in _PIECE.finditer(text, start, end))
        else:
            yield end - len(sentence.lstrip()), start + len(sentence.rstrip())


def _foreign_ends(text: str, language: str) -> Iterator[int]:
    """sentencex sees a window at a time: its time can grow with the square of a paragraph's length."""
    import sentencex

    start = 0
    while True:
        found = sentencex.get_sentence_boundaries(language, text[start : start + _WINDOW])
        ends = [start + boundary["end_index"] for boundary in found[:-1]]
        yield from ends
        if start + _WINDOW >= len(text):
            return
        start = ends[-1] if ends else start + _WINDOW // 2
