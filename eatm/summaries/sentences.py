"""From a document to its sentences, without a parse."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import sentencex
import Stemmer

from eatm.english.stop_words import STOP_WORDS
from eatm.io.document import Document
from eatm.settings import SummarySettings
from eatm.summaries.paragraphs import SENTENCE_END, Span, find_layout
from eatm.text.cleaning import clean
from summarizer.article import Article
from summarizer.language import Language

_LONGEST_SENTENCE = 120  # words; a longer stretch lacks its full stops
_WINDOW = 4000  # characters

_UNTIDY = re.compile(r"[<&\[‘’‚“”„\u0300-\u036f]"), re.compile(r"\.[A-Z][a-z]"), re.compile("  ")
# sentencex takes bullets, and the end of "(Lee, 2018) ", for list items, and then misses full stops.
# It also takes "May." for an abbreviation.
_MISLEADING = re.compile(r"•|\w(?=\))|(?<=\bMa)y(?=\. \D)")
_ITEM_NUMBER = re.compile(r"\s*(?:(?:\d{1,2}\.)+|[IVX]{1,4}\.)\s*")
_NUMBERED_LINE = re.compile(r"^[ \t]*\d{1,2}\. ", re.MULTILINE)
_PIECE = re.compile(r"\S+(?: \S+){9,38}?(?<=[,;:.?!])(?= )|\S+(?: \S+){0,29}")


@dataclass(frozen=True)
class SplitDocument:
    """`article.sentences[i]` is the mended form of the document's text at `spans[i]`."""

    document: Document
    spans: list[Span]
    article: Article

    def text(self, sentence: int) -> str:
        return self.document.text[slice(*self.spans[sentence])]

    def sizes(self) -> np.ndarray:
        """[sentences] words as a user counts them: whatever stands between spaces."""
        return np.array([len(self.document.text[start:end].split()) for start, end in self.spans])


def english(settings: SummarySettings) -> Language:
    return Language(STOP_WORDS, _stems, settings.cues.strengthening, settings.cues.weakening)


def _stems(words: list[str]) -> list[str]:
    # A stemmer must not be shared between threads, and an article's words come once each: no cache.
    return Stemmer.Stemmer("english", 0).stemWords(words)


def split_document(document: Document, language: Language) -> SplitDocument:
    """Headings are no sentences, nor are stretches without a letter or digit, such as rules of dashes."""
    text = document.text
    layout = find_layout(text)
    title = document.title or (text[slice(*layout.headline)] if layout.headline else "")
    if document.sentences is None:
        items = (item for paragraph in layout.paragraphs for item in _list_items(text, *paragraph))
        found = [sentence for item in items for sentence in _sentences(text, *item)]
    else:
        found = [(span, mend(text, *span)[0].strip()) for span in document.given_spans()]
    found = [(span, sentence) for span, sentence in found if any(map(str.isalnum, sentence))]
    starts = [start for start, _ in layout.paragraphs]
    article = Article(
        [sentence for _, sentence in found],
        [bisect_right(starts, end - 1) for (_, end), _ in found],
        mend(title, 0, len(title))[0],
        language,
    )
    return SplitDocument(document, [span for span, _ in found], article)


def mend(text: str, start: int, end: int) -> tuple[str, Sequence[int], Sequence[int]]:
    """What `clean` gives. Most paragraphs need no repair, and finding that out is far quicker."""
    part = text[start:end]
    if part.isprintable() and not any(pattern.search(part) for pattern in _UNTIDY):
        return part, range(start, end), range(start + 1, end + 1)
    cleaned = clean(text, start, end)
    return cleaned.text, cleaned.starts, cleaned.ends


def _list_items(text: str, start: int, end: int) -> Iterator[Span]:
    """A paragraph, cut before its numbered lines. One alone may be a hard wrap: "aged\\n12. She"."""
    cuts = [start + line.start() for line in _NUMBERED_LINE.finditer(text[start:end])]
    return pairwise(sorted({start, *(cuts if len(cuts) > 1 else ()), end}))


def _sentences(text: str, start: int, end: int) -> Iterator[tuple[Span, str]]:
    paragraph, starts, ends = mend(text, start, end)
    for sentence in _sentence_spans(paragraph):
        pieces = [sentence]
        if paragraph.count(" ", *sentence) >= _LONGEST_SENTENCE:
            pieces = [piece.span() for piece in _PIECE.finditer(paragraph, *sentence)]
        for first, last in pieces:
            yield (starts[first], ends[last - 1]), paragraph[first:last]


def _boundaries(paragraph: str) -> Iterator[int]:
    """sentencex sees a window at a time: its time can grow with the square of a paragraph's length."""
    may_mislead = ")" in paragraph or "•" in paragraph or "May." in paragraph
    disguised = _MISLEADING.sub("_", paragraph) if may_mislead else paragraph
    start = 0
    while True:
        found = sentencex.get_sentence_boundaries("en", disguised[start : start + _WINDOW])
        ends = [start + boundary["end_index"] for boundary in found[:-1]]
        yield from ends
        if start + _WINDOW >= len(paragraph):
            return
        start = ends[-1] if ends else start + _WINDOW // 2


def _sentence_spans(paragraph: str) -> Iterator[Span]:
    ends = [end for end in _boundaries(paragraph) if SENTENCE_END.search(paragraph, max(end - 8, 0), end)]
    ends = [end for start, end in pairwise([0, *ends]) if not _ITEM_NUMBER.fullmatch(paragraph, start, end)]
    for start, end in pairwise([0, *ends, len(paragraph)]):
        sentence = paragraph[start:end]
        if sentence.strip():
            yield end - len(sentence.lstrip()), start + len(sentence.rstrip())
