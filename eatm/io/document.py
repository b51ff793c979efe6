"""A user's document."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from eatm.errors import EatmError


@dataclass(frozen=True)
class Document:
    """A text about one entity.

    `sentences`, if given, fixes the split: each is a substring of `text`, in order. `fields` holds
    the input's other columns, gold labels among them. `record` is the whole input row, under the
    user's own column names and in their order, for writing it back. `where` is its file and row.
    """

    text: str
    id: str | int = 0
    title: str | None = None
    sentences: tuple[str, ...] | None = None
    fields: Mapping[str, Any] = field(default_factory=dict)
    record: Mapping[str, Any] = field(default_factory=dict, compare=False, repr=False)
    where: str = field(default="", compare=False, repr=False, kw_only=True)

    @property
    def place(self) -> str:
        """`where` without the file: "row 7"."""
        return self.where.rpartition(", ")[2] or f"id {self.id}"

    def given_spans(self) -> list[tuple[int, int]]:
        """Where each of `sentences` starts and ends in `text`."""
        spans, end = [], 0
        for number, sentence in enumerate(self.sentences or (), 1):
            start = self.text.find(sentence, end)
            if start < 0:
                raise EatmError(
                    f"Sentence {number} of document {self.id!r} is not in its text, or is out of order. "
                    "Correct `sentences`, or leave it out."
                )
            end = start + len(sentence)
            spans.append((start, end))
        return spans
