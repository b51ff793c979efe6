"""Cutting patterns and documents into the stretches of text that are shown differently."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from eatm.patterns.labelled import LabelledSentence
from eatm.patterns.template import CONSTANT, Fact
from eatm.report.display import percent

_PLACEHOLDER = re.compile(r"(\bENT\b|\{[^{}]*\}|(?<!\S)\?(?!\S))")
_WORD = re.compile(r"\w+(?:[-'’]\w+)*|\S")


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
        return "; ".join(map(_described, self.facts))


def confidence_note(fact: Fact) -> str:
    """Nothing for a fact without an estimate."""
    return f"confidence {percent(fact.confidence)}" if fact.confidence < 1 else ""


def _described(fact: Fact) -> str:
    name = f"{fact.slot}: {fact.value}" if fact.type == CONSTANT else fact.slot
    note = confidence_note(fact)
    return f"{name} ({fact.type}, pattern {fact.pattern}{note and ', '}{note})"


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
        past = fact_end(text, fact)
        opening[fact.start].append((fact, past))
        edges.update((fact.start, past))
    covering: list[tuple[Fact, int]] = []
    for start, end in pairwise(sorted([edge for edge in edges if edge <= len(text)])):
        covering = [one for one in (*covering, *opening.get(start, ())) if one[1] > start]
        yield FactSpan(text[start:end], [fact for fact, _ in covering])


def fact_end(text: str, fact: Fact) -> int:
    """A constant is not in the text, so it covers the first of the words that imply it."""
    if fact.type != CONSTANT:
        return fact.start + len(fact.value) if fact.end is None else fact.end
    word = _WORD.match(text, fact.start)
    return word.end() if word else fact.start
