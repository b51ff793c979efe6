"""Cutting patterns and documents into the stretches of text that are shown differently."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from eatm.patterns.labelled import LabelledSentence
from eatm.patterns.template import Fact

_PLACEHOLDER = re.compile(r"(\bENT\b|\{[^{}]*\}|(?<!\S)\?(?!\S))")


class Span(NamedTuple):
    """Plain text has no `kind`."""

    text: str
    kind: str | None = None


class FactSpan(NamedTuple):
    text: str
    facts: Sequence[Fact]

    @property
    def starts(self) -> str:
        return " ".join([str(fact.start) for fact in self.facts])

    @property
    def tooltip(self) -> str:
        return "; ".join([f"{fact.slot} ({fact.type}, pattern {fact.pattern})" for fact in self.facts])


def pattern_spans(text: str) -> Iterator[Span]:
    """The kinds are "entity" and "slot"."""
    for index, piece in enumerate(_PLACEHOLDER.split(text)):
        if index % 2:
            yield Span(piece, "entity" if piece == "ENT" else "slot")
        elif piece:
            yield Span(piece)


def role_spans(labelled: LabelledSentence) -> Iterator[tuple[str, str | None]]:
    """Texts with their roles. Neighbours with one role join, and stop words are plain."""
    runs: list[tuple[int, int, str]] = []
    for token, role in zip(labelled.sentence.tokens, labelled.roles, strict=True):
        start = runs.pop()[0] if runs and runs[-1][2] == role else token.start
        runs.append((start, token.end, role))
    text, done = labelled.document.text, labelled.sentence.start
    for start, end, kind in runs:
        if kind != "stop":
            yield text[done:start], None
            yield text[start:end], kind
            done = end
    yield text[done : labelled.sentence.end], None


def fact_spans(text: str, facts: Iterable[Fact]) -> Iterator[FactSpan]:
    """Each stretch of `text` with the facts that cover it, which may overlap or run past its end."""
    opening, edges = defaultdict(list), {0, len(text)}
    for fact in facts:
        opening[fact.start].append(fact)
        edges |= {fact.start, fact.start + len(fact.value)}
    covering: list[Fact] = []
    for start, end in pairwise(sorted(edge for edge in edges if edge <= len(text))):
        covering = [fact for fact in covering + opening[start] if fact.start + len(fact.value) > start]
        yield FactSpan(text[start:end], covering)
