"""What a report on new descriptions is made from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from eatm.templates.template import Fact, Template
from eatm.text.document import Document

MAX_INFOBOXES = 5000  # a page shows no more, so a run need not keep more


@dataclass(frozen=True)
class Infobox:
    """A document, its facts, and the names of the aspects that it lacks."""

    document: Document
    facts: Sequence[Fact]
    missing_aspects: Sequence[str]


@dataclass(frozen=True)
class AppliedRun:
    """The counts cover the whole input.

    Attributes:
        infoboxes: those of the first documents, up to `MAX_INFOBOXES`.
        unmatched: the commonest sentences that matched no pattern, with their counts, commonest first.
        slot_counts: for each slot name, the number of documents in which it was filled.
    """

    title: str
    template: Template
    infoboxes: Sequence[Infobox]
    documents: int
    sentences: int
    matched_sentences: int
    facts: int
    unmatched: Sequence[tuple[str, int]]
    slot_counts: Mapping[str, int]
    warnings: Sequence[str] = ()

    @property
    def matched_share(self) -> float:
        return self.matched_sentences / (self.sentences or 1)

    def slot_shares(self) -> dict[str, float]:
        """The share of the documents that fill each slot, highest first. Unfilled slots are listed too."""
        patterns = (pattern for aspect in self.template.aspects for pattern in aspect.patterns)
        names = (slot.name for pattern in patterns for slot in pattern.slots if slot.name)
        counts = dict.fromkeys(names, 0) | dict(self.slot_counts)
        ranked = sorted(counts, key=counts.__getitem__, reverse=True)
        return {name: counts[name] / (self.documents or 1) for name in ranked}
