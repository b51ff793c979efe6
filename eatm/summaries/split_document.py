"""A document as the `summarizer` package takes it."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import Stemmer

from eatm.english.stop_words import STOP_WORDS
from eatm.io.document import Document
from eatm.settings import Settings, SummarySettings
from eatm.text.cleaning import clean, has_letter_or_digit
from eatm.text.collector import collector_paused
from eatm.text.paragraphs import Span, find_layout
from eatm.text.sentences import SentenceSpan, split_paragraph
from summarizer.article import Article
from summarizer.language import Language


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


@collector_paused()
def split_document(document: Document, language: Language) -> SplitDocument:
    """Headings are left out."""
    text = document.text
    layout = find_layout(text)
    title = document.title or (text[slice(*layout.headline)] if layout.headline else "")
    if document.sentences is None:
        found = [one for paragraph in layout.paragraphs for one in split_paragraph(document, paragraph)]
    else:
        given = (SentenceSpan(*span, clean(text, *span).text.strip()) for span in document.given_spans())
        found = [sentence for sentence in given if has_letter_or_digit(sentence.mended)]
    starts = [start for start, _ in layout.paragraphs]
    article = Article(
        [sentence.mended for sentence in found],
        [bisect_right(starts, sentence.end - 1) for sentence in found],
        clean(title, 0, len(title)).text,
        language,
    )
    return SplitDocument(document, [(start, end) for start, end, _ in found], article)


def add_embeddings(splits: Sequence[SplitDocument], settings: SummarySettings) -> None:
    """Give each article its sentences' embeddings, if the settings name an embedder."""
    if settings.embedder:
        from eatm.text.embedding import embed

        local = Settings(device=settings.device, cache_dir=settings.cache_dir, offline=settings.offline)
        vectors = embed([list(split.article.sentences) for split in splits], settings.embedder, local)
        ends = np.cumsum([len(split.spans) for split in splits])
        for split, own in zip(splits, np.split(vectors, ends[:-1]), strict=True):
            split.article.embeddings = own
