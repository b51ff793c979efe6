"""The stretches of a sentence that could be a cell's value."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from eatm.english import lexicon
from eatm.english.clauses import Analysis
from eatm.english.clauses.clause import Word
from eatm.english.value_grammar import DATE, DEMONYM, ENTITY, NAME, NOMINAL, NOUN, PERIOD, QUANTITY
from eatm.patterns.blanks import closed_span, whole_value
from eatm.text.markup import value_at

_LONGEST_RUN, _MOST_NAMES = 4, 3  # in words
_NAMES = NAME + PERIOD + DEMONYM
_YEAR = re.compile(r"(?<=\s)\d{4}$")
_ARTICLE = re.compile(r"(?:the|this)\s+", re.IGNORECASE)


class Stretch(NamedTuple):
    """`text[start:end]`, with the `head` by which it hangs in its clause. `form` says how it is built."""

    start: int
    end: int
    head: Word
    form: str


def stretches(text: str, analysis: Analysis) -> list[Stretch]:
    """In the text's order. They overlap, since only the examples tell how far a value reaches."""
    found: dict[tuple[int, int], Stretch] = {}
    for one in (*_in_a_row(text, analysis.words), *_of_clauses(analysis)):
        span = closed_span(text, one.start, one.end) if len(one.form) > 1 else (one.start, one.end)
        if span not in found and span[0] < span[1] and ";" not in value_at(text, *span):
            found[span] = Stretch(*span, one.head, one.form)
    return [found[span] for span in sorted(found)]


def _in_a_row(text: str, words: Sequence[Word]) -> Iterator[Stretch]:
    """Runs of nominal words, and names that a comma or a small word joins: "Bergen, Norway"."""
    for at, word in enumerate(words):
        if word.aside:
            yield from _in_a_row(text, word.aside)
        if word.kind not in NOMINAL or word.text in lexicon.VAGUE:
            continue
        if word.kind == ENTITY:
            if word.token.pos in ("PROPN", "NOUN"):  # "the coffee shop" says what it is
                article = _ARTICLE.match(text, word.start, word.end)
                yield Stretch(article.end() if article else word.start, word.end, word, ENTITY)
            continue
        if word.kind == DATE and (year := _YEAR.search(text, word.start + 1, word.end)):
            yield Stretch(*year.span(), word, "year")
        form = ""
        for last in words[at : at + _LONGEST_RUN]:
            if last.kind not in NOMINAL or last.kind == ENTITY:
                break
            form += last.kind
            yield Stretch(word.start, last.end, last, form)
            if last.aside:
                break
        form = word.kind
        for place in range(at + 1, min(len(words) - 1, at + 2 * _MOST_NAMES - 1), 2):
            link, last = words[place], words[place + 1]
            is_joined = word.kind in _NAMES and last.kind in _NAMES and link.kind in ",pc"
            is_range = (
                word.kind in DATE + QUANTITY and last.kind == word.kind and link.text in ("to", "-", "–")
            )
            if words[place - 1].aside or not (is_joined or is_range):
                break
            form += f" {link.text} {last.kind}"
            yield Stretch(word.start, last.end, word, form)


def _of_clauses(analysis: Analysis) -> Iterator[Stretch]:
    """A noun with what hangs on it, and what only a clause has set apart, as the years of a life."""
    for clause in analysis.clauses:
        for phrase in clause.phrases:
            head = phrase.head
            if head.kind == NOUN:
                start, end = whole_value(phrase, clause.phrases)
                if start < end:
                    yield Stretch(start, end, head, "whole")
            elif head.kind in DATE + QUANTITY + NAME:
                yield Stretch(head.start, head.end, head, head.kind)
