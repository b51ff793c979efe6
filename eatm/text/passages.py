"""The runs of sentences that the parser reads at one time."""

from eatm.errors import EatmError
from eatm.io.document import Document
from eatm.text.paragraphs import Span
from eatm.text.sentences import MAX_SENTENCE_CHARACTERS, split_all

Passage = list[Span]

_PASSAGE_CHARACTERS = 10_000  # the parser's memory grows with its passage


def passages_of(document: Document, language: str) -> list[Passage]:
    """Each given sentence alone, or else the paragraphs, long ones in pieces."""
    if document.sentences is not None:
        spans = document.given_spans()
        if any(end - start > MAX_SENTENCE_CHARACTERS for start, end in spans):
            raise EatmError(
                f"Document {document.id!r} has a sentence of over {MAX_SENTENCE_CHARACTERS:,} characters. "
                "Split it, or leave `sentences` out."
            )
        return [[span] for span in spans]
    passages: list[Passage] = []
    for paragraph in split_all(document, language):
        passages.append([])
        for start, end, _ in paragraph:
            if passages[-1] and start - passages[-1][0][0] > _PASSAGE_CHARACTERS:
                passages.append([])
            passages[-1].append((start, end))
    return passages
