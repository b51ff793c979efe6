"""The clauses that brackets after a person's name stand for: "(born 3 May 1931 in Oslo)", "(1850 – 1921)"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from eatm.english.clauses.clause import WITHIN, Clause, Phrase, Word
from eatm.english.lexicon import word_table
from eatm.english.values import DATE, ENTITY, NAME, QUANTITY

_CUES = word_table("born: born b. b, died: died d. d")
_DASHES = frozenset(["-", "–", "—", "−", "--", "to"])
_RANGE = re.compile(r"(\d{3,4})\s?([-–—])\s?(\d{3,4}|\d{1,3}(?= ?(?:BC|AD|CE)))")
# Before the dates, these say that they are of something else than a life.
_ABBREVIATED = frozenset(["fl", "fl.", "r", "r.", "reg."])


def lifespan_clauses(text: str, sentence: Sequence[Word], is_person: bool) -> Iterator[Clause]:
    """Dates with no word for the birth or the death count only if the subject `is_person`."""
    entity, aside = None, list[Word]()
    for word in sentence:
        if word.kind == "x" or (entity and word.kind == "v" and word.token.tag != "VBN"):
            break
        entity = entity or (word if word.kind == ENTITY and word.token.tag != "PRP$" else None)
        is_own = entity and (word is entity or entity is sentence[0] and sentence[1].kind != "s")
        aside += [*word.aside, replace(word, text=";", kind=";")] if is_own and word.aside else []
    if not entity or not aside:
        return
    subject = Phrase([entity])
    for event, words in _events(text, aside, is_person or entity.token.ner.endswith("PERSON")).items():
        verb = "bear" if event == "born" else "die"
        clause = Clause([subject], event, verb, verb, event == "born", auxiliary="was" * (event == "born"))
        dates = [word for word in words if word.kind == DATE]
        date = next((date for date in dates if " " in date.text), dates[0] if dates else None)
        if date:
            clause.phrases.append(Phrase([date], marker="on" if date.text.count(" ") > 1 else "in"))
        place = None
        for before, word in pairwise(words):
            if word.kind != NAME or len(word.text.replace(".", "")) < 3:
                continue
            if place and before.text == ",":
                clause.phrases.append(Phrase([word], marker=WITHIN, parent=place))
            elif before.text in ("in", "at") or (
                date and date.end < word.start and before.kind in (DATE, ",")
            ):
                clause.phrases.append(place := Phrase([word], marker="in"))
        if clause.phrases:
            yield clause


def _events(text: str, aside: Sequence[Word], is_person: bool) -> dict[str, list[Word]]:
    """The words about the birth, and those about the death."""
    words = [piece for word in aside for piece in _split_range(text, word)]
    dates = [word for word in words if word.kind == DATE]
    is_life = len(dates) > 1 and (is_person or any(date.text.count(" ") > 1 for date in dates))
    events: dict[str, list[Word]] = {}
    current: list[Word] = []
    for word in words:
        if word.text.lower() in _CUES:
            current = events.setdefault(_CUES[word.text.lower()], [])
        elif is_life and word is dates[0] and "died" not in events:
            is_life = not _tells_of_other_dates(current)
            current = events.setdefault("born", []) if is_life else []
        elif is_life and word.text in _DASHES and "born" in events:
            current = events.setdefault("died", [])
        elif word.text == ";":
            current = []
        current.append(word)
    return events


def _tells_of_other_dates(before: Sequence[Word]) -> bool:
    """As "reigned", "active" and "in office" do. A name or a foreign word says nothing of them."""
    words = [word for word in before if word.text not in (".", ":", "from", "between")]
    if not words or words[-1].text.lower() in _CUES:
        return False
    last = words[-1]
    is_english = last.kind in "vjnp" and last.text.isascii() and last.token.tag != "FW"
    return last.text.lower() in _ABBREVIATED or is_english or any(word.text == "of" for word in words[-2:])


def _split_range(text: str, word: Word) -> list[Word]:
    match = _RANGE.search(text, word.start, word.end) if word.kind in (DATE, QUANTITY) else None
    if not match:
        return [word]
    cuts = (word.start, match.end(1), DATE), (*match.span(2), "-"), (match.start(3), word.end, DATE)
    return [
        replace(word, text=text[start:end], kind=kind, start=start, end=end, qualifier=qualifier)
        for (start, end, kind), qualifier in zip(cuts, (word.qualifier, None, None), strict=True)
    ]
