"""The clauses that brackets after the entity stand for: "(born 3 May 1931 in Oslo)", "(ISBN: 12-3)"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from eatm.english.clauses.clause import WITHIN, Clause, Phrase, Word, copula
from eatm.english.clauses.letters import AUXILIARY, COLON, COMMA, GENITIVE, PREPOSITION, STOP, VERB
from eatm.english.lexicon import word_table
from eatm.english.morphology import stem
from eatm.english.value_grammar import ADJECTIVE, DATE, DEMONYM, ENTITY, NAME, NOUN, QUANTITY
from eatm.text.markup import value_at

_CUES = word_table("born: born b. b, died: died d. d")
_DASHES = frozenset(["-", "–", "—", "−", "--", "to"])
_RANGE = re.compile(r"(\d{3,4})\s?([-–—])\s?(\d{3,4}|\d{1,3}(?= ?(?:BC|AD|CE)))")
# Before the dates, these say that they are of something else than a life.
_ABBREVIATED = frozenset(["fl", "fl.", "r", "r.", "reg."])
_LABELLED = re.compile(
    rf"(?:^|(?<=[,;]))[{NAME}{NOUN}{DEMONYM}{ADJECTIVE}]{{1,2}}{COLON}([^,;:]{{1,6}})(?=[,;]|$)"
)


def aside_clauses(text: str, sentence: Sequence[Word], is_person: bool) -> Iterator[Clause]:
    """Dates with no word for the birth or the death count only if the entity `is_person`."""
    entity, aside = None, list[Word]()
    for word in sentence:
        if word.kind == AUXILIARY or (entity and word.kind == VERB and word.token.tag != "VBN"):
            break
        entity = entity or (word if word.kind == ENTITY and word.token.tag != "PRP$" else None)
        # An opening name keeps the brackets after its other names too.
        if word.aside and (word is entity or (entity is sentence[0] and sentence[1].kind != GENITIVE)):
            aside += [*word.aside, replace(word, text=";", kind=STOP)]
    if entity and aside:
        for event, words in _events(text, aside, is_person or entity.token.ner.endswith("PERSON")).items():
            verb, phrases = "bear" if event == "born" else "die", list(_when_and_where(words))
            if phrases:
                yield Clause([Phrase([entity])], event, stem(verb), verb, event == "born", phrases=phrases)
        yield from _labelled(entity, aside)


def _labelled(entity: Word, aside: Sequence[Word]) -> Iterator[Clause]:
    """ "IATA: OSL" as "ENT's IATA is OSL", and "Dutch: Gent" as "ENT's Dutch name is Gent"."""
    for match in _LABELLED.finditer("".join(word.kind for word in aside)):
        label, value = list(aside[match.start() : match.start(1) - 1]), aside[slice(*match.span(1))]
        is_language = label[-1].kind == DEMONYM
        noun = replace(label[-1], kind=NOUN)
        if is_language:
            noun = replace(noun, text="name", token=noun.token._replace(word="name", lemma="name"))
        whole = value[0] if len(value) == 1 else replace(value[-1], start=value[0].start)
        complement = Phrase([replace(whole, kind=whole.kind if whole.kind in (DATE, QUANTITY) else NAME)])
        yield copula(Phrase([*label[: None if is_language else -1], noun], owner=[entity]), complement)
        complement.names = None


def _when_and_where(words: Sequence[Word]) -> Iterator[Phrase]:
    dates = [word for word in words if word.kind == DATE]
    date = next((date for date in dates if " " in date.text), dates[0] if dates else None)
    if date:
        yield Phrase([date], marker="on" if date.text.count(" ") > 1 else "in")
    place = None
    for before, word in pairwise(words):
        if word.kind != NAME or len(word.text.replace(".", "")) < 3:
            continue
        if place and before.kind == COMMA:
            yield Phrase([word], marker=WITHIN, parent=place)
        elif before.text in ("in", "at") or (date and date.end < word.start and before.kind in (DATE, COMMA)):
            yield (place := Phrase([word], marker="in"))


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
    if not words or (last := words[-1]).text.lower() in _CUES:
        return False
    is_english = (
        last.kind in (VERB, ADJECTIVE, NOUN, PREPOSITION) and last.text.isascii() and last.token.tag != "FW"
    )
    return last.text.lower() in _ABBREVIATED or is_english or any(word.text == "of" for word in words[-2:])


def _split_range(text: str, word: Word) -> list[Word]:
    match = _RANGE.search(text, word.start, word.end) if word.kind in (DATE, QUANTITY) else None
    if not match:
        return [word]
    cuts = (word.start, match.end(1), DATE), (*match.span(2), STOP), (match.start(3), word.end, DATE)
    return [
        replace(word, text=value_at(text, start, end), kind=kind, start=start, end=end, qualifier=qualifier)
        for (start, end, kind), qualifier in zip(cuts, (word.qualifier, None, None), strict=True)
    ]
