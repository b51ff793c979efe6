"""The stretches of a document that the parser reads one at a time, and where it may split them."""

import re
from collections.abc import Iterator, Sequence

from eatm.errors import EatmError
from eatm.io.document import Document
from eatm.text.cleaning import paragraph_spans

MAX_SENTENCE_CHARACTERS = 100_000
# The parser's memory grows with its passage, so a longer paragraph ends at the next plain full stop.
_PASSAGE_CHARACTERS = 10_000
_LONGEST_ASIDE = 80  # tokens; a bracket left open for longer is a slip
_SENTENCE_END = re.compile(r"""(?:[a-z]{4}|\d\d|[)\]"”])[.!?]\s+(?=[A-Z])""")


def passage_spans(document: Document) -> list[tuple[int, int]]:
    """The given sentences, or else the paragraphs, long ones in pieces."""
    if document.sentences is None:
        return [piece for span in paragraph_spans(document.text) for piece in _pieces(document.text, *span)]
    spans = document.given_spans()
    if any(end - start > MAX_SENTENCE_CHARACTERS for start, end in spans):
        raise EatmError(
            f"Document {document.id!r} has a sentence of over {MAX_SENTENCE_CHARACTERS:,} characters. "
            "Split it, or leave `sentences` out."
        )
    return spans


def _pieces(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    while start < end:
        limit = min(start + MAX_SENTENCE_CHARACTERS, end)
        if full_stop := _SENTENCE_END.search(text, start + _PASSAGE_CHARACTERS, limit):
            cut = full_stop.end()
        else:
            cut = end if limit == end else text.rfind(" ", start, limit) + 1 or limit
        yield start, cut
        start = cut


def sentence_starts(words: Sequence[str]) -> list[bool | int | None]:
    """False where no sentence can start, and None where the parser decides.

    Left alone it often cuts a first sentence at the brackets after the name.
    """
    starts: list[bool | int | None] = [None] * len(words)
    opened = []
    for index, word in enumerate(words):
        if index and (word in ("(", ",", ";") or word[0].islower()) and words[index - 1][-1] not in ".!?":
            starts[index] = False
        if word == "(":
            opened.append(index)
        elif word == ")" and opened and (length := index - opened.pop()) <= _LONGEST_ASIDE:
            starts[index - length + 1 : index + 1] = [False] * length
    return starts
