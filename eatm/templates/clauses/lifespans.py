"""The clauses that brackets after a person's name stand for: "(born 3 May 1931 in Oslo)", "(1850 – 1921)"."""

from collections.abc import Iterator, Sequence

from eatm.templates.clauses import english
from eatm.templates.clauses.clause import WITHIN, Clause, Part, Phrase, implied_verb
from eatm.templates.clauses.words import Kind, Word

_CUES = english.word_table("born: born b. b, died: died d. d")


def lifespan_clauses(subject: Part, aside: Sequence[Word]) -> Iterator[Clause]:
    for event, words in _events(subject.head, aside).items():
        clause = Clause(subject, implied_verb(event, words[0], passive=event == "born"))
        date = next((word for word in words if word.kind is Kind.DATE and not word.text[-1:] == "s"), None)
        dates = [word for word in words if word.kind is Kind.DATE and " " in word.text]
        if date := dates[0] if dates else date:
            clause.parts.append(Part("on" if dates else "in", [Phrase("", [date])]))
        place: Part | None = None
        for before, word in zip(words, words[1:], strict=False):
            if word.kind is not Kind.NAME or len(word.text) < 3:
                continue
            if place is None and (
                before.text in ("in", "at") or (before.text == "," and date and date.end < word.start)
            ):
                place = Part("in", [Phrase("", [word])])
                clause.parts.append(place)
            elif place and before.text == "," and not place.children:
                place.children.append(Part(WITHIN, [Phrase("", [word])]))
        if clause.parts:
            yield clause


def _events(entity: Word, aside: Sequence[Word]) -> dict[str, list[Word]]:
    """The words about the birth, and those about the death."""
    words = [half for word in aside for half in _split_years(word)]
    dates = [word for word in words if word.kind is Kind.DATE]
    # Bare years may as well be those of a war or a magazine.
    is_life = len(dates) > 1 and (entity.label == "PERSON" or any(" " in date.text for date in dates))
    events: dict[str, list[Word]] = {}
    current: list[Word] = []
    for word in words:
        if word.text in _CUES:
            current = events.setdefault(_CUES[word.text], [])
        elif is_life and word.kind is Kind.DATE and not events:
            current = events.setdefault("born", [])
        elif is_life and word.text in english.DASHES and "born" in events:
            current = events.setdefault("died", [])
        elif word.text == ";":
            current = []
        current.append(word)
    return events


def _split_years(word: Word) -> list[Word]:
    """The tokenizer leaves "1850–1921" in one piece."""
    if (
        word.kind not in (Kind.DATE, Kind.QUANTITY)
        or len(word.text) != 9
        or word.text[4] not in english.DASHES
    ):
        return [word]
    cuts = ((0, 4, Kind.DATE), (4, 5, Kind.PLAIN), (5, 9, Kind.DATE))
    return [
        Word(
            word.text[a:b], kind, word.tag, word.start + a, word.start + b, word.first, word.past, word.token
        )
        for a, b, kind in cuts
    ]
