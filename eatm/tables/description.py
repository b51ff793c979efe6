"""What a template finds in a new document."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from eatm.io.document import Document
from eatm.patterns.labelled import LabelledDocument, LabelledSentence
from eatm.patterns.template import Fact


class Finding(NamedTuple):
    """Of one sentence: its aspect in the template, the ids of the patterns that it matched, and its facts."""

    aspect: int | None
    patterns: tuple[str, ...]
    facts: tuple[Fact, ...]


@dataclass(frozen=True, repr=False)
class DescribedSentence(LabelledSentence):
    """`aspect` is None if the template has none for the sentence. Each of `words` has one of `roles`."""

    aspect: int | None  # type: ignore[assignment]
    patterns: tuple[str, ...]
    facts: tuple[Fact, ...]

    @property
    def words(self) -> tuple[str, ...]:
        return tuple(self.document.text[token.start : token.end] for token in self.sentence.tokens)

    def __repr__(self) -> str:
        return f"DescribedSentence({self.text!r}, aspect={self.aspect}, patterns={self.patterns})"


@dataclass(frozen=True, repr=False)
class Description(LabelledDocument):
    """A document as a template reads it.

    Attributes:
        aspects: for grouping the sentences; those without an aspect share an id that the template lacks.
        missing_aspects: the names of the aspects that it does not cover, in the template's order.
    """

    findings: Sequence[Finding]
    missing_aspects: tuple[str, ...]

    @property
    def document(self) -> Document:
        return self.parsed.document

    @property
    def facts(self) -> tuple[Fact, ...]:
        return tuple(fact for finding in self.findings for fact in finding.facts)

    @property
    def infobox(self) -> dict[str, list[str]]:
        """Each filled slot's distinct values, in reading order."""
        values: dict[str, dict[str, None]] = {}
        for fact in self.facts:
            values.setdefault(fact.slot, {})[fact.value] = None
        return {slot: list(own) for slot, own in values.items()}

    def sentences(self) -> list[DescribedSentence]:  # type: ignore[override]
        labels = zip(
            self.parsed.sentences(),
            self.roles,
            self.mentions,
            self.findings,
            self.probabilities or [None] * len(self.findings),
            strict=True,
        )
        return [
            DescribedSentence(
                self.document, sentence, aspect, roles, mentions, patterns, facts, probability=probability
            )
            for sentence, roles, mentions, (aspect, patterns, facts), probability in labels
        ]

    def __repr__(self) -> str:
        return (
            f"Description(id={self.document.id!r}, infobox={self.infobox}, "
            f"missing_aspects={self.missing_aspects})"
        )
