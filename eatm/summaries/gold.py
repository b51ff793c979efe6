"""A document's gold columns, as labels for its sentences and as texts to score a summary against."""

import json
from contextlib import suppress

import numpy as np

from eatm.errors import EatmError
from eatm.io.document import Document
from eatm.summaries.split_document import SplitDocument
from summarizer.oracle import closeness, greedy_oracle


def _gold(document: Document) -> tuple[list[str], str]:
    extract, summary = document.fields.get("extract"), document.fields.get("summary")
    if isinstance(extract, str):  # a table's cell
        with suppress(ValueError, RecursionError):
            extract = json.loads(extract.strip() or "null")
    if extract is None and not summary:
        raise EatmError(
            f"Document {document.id!r} has no gold summary. "
            "Give it `extract`, a list of its sentences, or `summary`, an abstract."
        )
    if extract is not None and not (
        isinstance(extract, list | tuple) and all(isinstance(sentence, str) for sentence in extract)
    ):
        raise EatmError(f"The `extract` of document {document.id!r} is no list of sentences. Give it as one.")
    if summary and not isinstance(summary, str):
        raise EatmError(f"The `summary` of document {document.id!r} is no text. Give it as one string.")
    return [sentence.strip() for sentence in extract or () if sentence.strip()], summary or ""


def reference(document: Document) -> str:
    """What ROUGE compares with: the gold that `labels` follows."""
    extract, summary = _gold(document)
    return " ".join(extract) or summary


def labels(split: SplitDocument) -> np.ndarray:
    """[sentences] whether each is in the `extract`, or else in the oracle's choice for the `summary`."""
    extract, summary = _gold(split.document)
    chosen = np.zeros(len(split.spans), dtype=bool)
    if not extract:
        chosen[greedy_oracle(split.article, summary)] = True
        return chosen
    starts, ends = np.array(split.spans, dtype=np.int64).reshape(-1, 2).T
    position = 0
    for number, sentence in enumerate(extract, 1):
        start = _locate(split, sentence, position)
        if start < 0:
            raise EatmError(
                f"Sentence {number} of the `extract` of document {split.document.id!r} is not in its text. "
                "Copy it exactly, or give the wording as `summary`."
            )
        position = start + len(sentence)
        # The gold may be split otherwise: a sentence counts if it shares half of the shorter of the two.
        shared = np.minimum(ends, position) - np.maximum(starts, start)
        chosen |= 2 * shared >= np.minimum(ends - starts, len(sentence))
    return chosen


def smoothed(split: SplitDocument, chosen: np.ndarray, share: float) -> np.ndarray:
    """The oracle picks one of many near equals, so all get a `share` of its labels. An extract is exact."""
    extract, summary = _gold(split.document)
    if extract:
        return chosen.astype(float)
    return (1 - share) * chosen + share * np.minimum(chosen.sum() * closeness(split.article, summary), 1)


def _locate(split: SplitDocument, sentence: str, position: int) -> int:
    """A text may repeat itself. Prefer an occurrence that opens a sentence, and then the next one."""
    text = split.document.text
    if openings := [start for start, _ in split.spans if text.startswith(sentence, start)]:
        return next((start for start in openings if start >= position), openings[0])
    start = text.find(sentence, position)
    return start if start >= 0 else text.find(sentence)
