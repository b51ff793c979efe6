"""The clauses that brackets after a person's name stand for: "(born 3 May 1931 in Oslo)", "(1850 – 1921)"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from eatm.patterns.clauses import english, kinds
from eatm.patterns.clauses.clause import WITHIN, Clause, Part, Phrase, implied_verb
from eatm.patterns.clauses.words import Word

_CUES = english.word_table("born: born b. b, died: died d. d")
_YEARS = re.compile(r"\d{4}[-–]\d{4}")


def lifespan_clauses(subject: Part, aside: Sequence[Word]) -> Iterator[Clause]:
    for event, words in _events(subject.head, aside).items():
        verb = implied_verb(event, "bear" if event == "born" else "die", words[0], passive=event == "born")
        clause = Clause(subject, verb)
        dates = [word for word in words if word.kind is kinds.DATE]
        date = next((date for date in dates if " " in date.text), dates[0] if dates else None)
        if date:
            clause.parts.append(Part("on" if " " in date.text else "in", Phrase("", [date])))
        place: Part | None = None
        for before, word in pairwise(words):
            if word.kind is not kinds.NAME or len(word.text.replace(".", "")) < 3:
                continue
            follows_date = date is not None and (
                before is date or (before.text == "," and date.end < word.start)
            )
            if place is None and (before.text in ("in", "at") or follows_date):
                place = Part("in", Phrase("", [word]))
                clause.parts.append(place)
            elif place and before.text == "," and not place.children:
                place.children.append(Part(WITHIN, Phrase("", [word])))
        if clause.parts:
            yield clause


def _events(entity: Word, aside: Sequence[Word]) -> dict[str, list[Word]]:
    """The words about the birth, and those about the death."""
    words = [piece for word in aside for piece in _split_years(word)]
    dates = [word for word in words if word.kind is kinds.DATE]
    # Bare years may as well be those of a war or a magazine.
    is_life = len(dates) > 1 and (entity.label == "PERSON" or any(" " in date.text for date in dates))
    events: dict[str, list[Word]] = {}
    current: list[Word] = []
    for word in words:
        if word.text in _CUES:
            current = events.setdefault(_CUES[word.text], [])
        elif is_life and word is dates[0] and "died" not in events:
            current = events.setdefault("born", [])
        elif is_life and word.text in english.DASHES and "born" in events:
            current = events.setdefault("died", [])
        elif word.text == ";":
            current = []
        current.append(word)
    return events


def _split_years(word: Word) -> list[Word]:
    if not _YEARS.fullmatch(word.text) or word.end - word.start != len(word.text):
        return [word]
    cuts = ((0, 4, kinds.DATE), (4, 5, kinds.PLAIN), (5, 9, kinds.DATE))
    return [
        replace(word, text=word.text[a:b], kind=kind, start=word.start + a, end=word.start + b)
        for a, b, kind in cuts
    ]
