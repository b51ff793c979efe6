"""Reading a pattern's text, which a user may have typed, into frames. No parser is needed."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from eatm.errors import EatmError
from eatm.patterns.clauses import english, kinds
from eatm.patterns.clauses.clause import CORE, OWNED, WHEN, WITHIN, Predicate
from eatm.patterns.clauses.frames import QUANTITY, QUOTES, Blank, Element, Frame, Segment
from eatm.patterns.clauses.kinds import Kind
from eatm.patterns.clauses.words import ENT
from eatm.patterns.template import SLOT_TYPES, Slot

_SLOT = re.compile(r"\{([^{}]*)\}|(?<!\S)\?(?!\S)")
_LONG_PREPOSITION = "|".join(sorted(english.LONG_PREPOSITIONS))
_PIECE = re.compile(rf"{_SLOT.pattern}|(?:{_LONG_PREPOSITION})\b|#?\w+(?:[-.'/]\w+)*|,")
_PRONOUN = re.compile(r"^(?:he|she|it|ent)\b", re.IGNORECASE)
_NUMBERED_SLOT = re.compile(rf"(?P<sign>\b(?:number|no\.) ?)?(?P<slot>{_SLOT.pattern})", re.IGNORECASE)
_NAMES = frozenset([kinds.NAME])
_KINDS_OF_TYPE: dict[str, Blank] = {
    "date": frozenset([kinds.DATE]),
    "quantity": frozenset([kinds.QUANTITY, kinds.ORDINAL]),
    "place": frozenset([kinds.NAME, kinds.DEMONYM]),
    "person": _NAMES,
    "organisation": _NAMES,
    "work": _NAMES,
    "other": frozenset(Kind) - {kinds.ENTITY},
}
_TYPE_OF_NAME = english.word_table("""
    date: date year, quantity: number count amount quantity,
    place: place location country city town nationality""")


def slot_names(text: str) -> list[str | None]:
    """The names of a pattern's slots from left to right, with None for a `?`."""
    return [None if match[1] is None else match[1].strip() for match in _SLOT.finditer(text)]


def check_pattern(text: str, slots: Sequence[Slot] = ()) -> None:
    """Raise EatmError unless the text is a pattern. A slot that `slots` leaves out has the type "other"."""
    names, rest = slot_names(text), _SLOT.sub(" ", text)
    if "{" in rest or "}" in rest:
        raise EatmError(f"The braces in the pattern {text!r} do not pair up. Write a slot as {{name}}.")
    for name in filter(None, names):
        if names.count(name) > 1:
            raise EatmError(f"The pattern {text!r} has the slot {{{name}}} twice. Rename one of them.")
    if ENT in names:
        raise EatmError(f"The pattern {text!r} has a slot {{{ENT}}}. Write {ENT} without braces.")
    if "" in names:
        raise EatmError(f"A slot in the pattern {text!r} has no name. Write it as {{name}}.")
    if not re.search(r"\w", re.sub(rf"\b{ENT}\b", "", rest)):
        raise EatmError(
            f"The pattern {text!r} has no words to match. Write a clause, such as ENT serves {{cuisine}}."
        )
    for slot in slots:
        if slot.name not in names:
            raise EatmError(
                f"The pattern {text!r} has no slot {slot.name or '?'}. Name it alike in text and slots."
            )
        if slot.type not in SLOT_TYPES:
            raise EatmError(
                f"The slot type {slot.type!r} is not known. Choose one of: {', '.join(SLOT_TYPES)}."
            )


def slots_in_order(text: str, slots: Sequence[Slot]) -> list[Slot]:
    """A slot for each one in the text, from left to right."""
    named = {slot.name: slot for slot in slots}
    unnamed = (slot for slot in slots if slot.name is None)
    return [
        next(unnamed, Slot(None, "other")) if name is None else named.get(name, Slot(name, "other"))
        for name in slot_names(text)
    ]


def blank_of(slot: Slot) -> Blank:
    """A slot takes values of its type, and values that look like its examples."""
    shown = frozenset(map(kinds.of_text, slot.examples))
    if slot.type == "other":
        if 2 * sum(map(_looks_like_demonym, slot.examples)) > len(slot.examples):
            shown |= {kinds.DEMONYM}
        return shown or _KINDS_OF_TYPE[_TYPE_OF_NAME.get((slot.name or "").rpartition("_")[2], "other")]
    typed = _KINDS_OF_TYPE[slot.type]
    return shown if slot.type == "quantity" and shown & typed else shown | typed


def _looks_like_demonym(example: str) -> bool:
    return example.isalpha() and example.istitle() and bool(english.DEMONYM.search(example))


def read_elements(text: str, blanks: Sequence[Blank]) -> list[Element]:
    """The pattern as it is written, without its articles and commas."""
    pieces = [ENT if piece == OWNED else piece for piece in _read_pieces(text, blanks)]
    return [_element(piece) for piece in pieces if not _is_left_out(piece) and piece != WITHIN]


def _read_pieces(text: str, blanks: Sequence[Blank]) -> list[Element]:
    """The pattern's words as they are written, and its slots."""
    remaining = iter(blanks)
    text = _PRONOUN.sub(ENT, text.replace("’", "'"))
    return [next(remaining) if _SLOT.fullmatch(piece[0]) else piece[0] for piece in _PIECE.finditer(text)]


def read_frames(text: str, blanks: Sequence[Blank]) -> Iterator[Frame]:
    """A frame for each word that might be the verb. Clauses have the right verb, and fill only that."""
    yield from _read_frames(text, blanks)
    # A clause has "number 4" as one word, and "number AB-12" as two.
    signs = [match["sign"] for match in _NUMBERED_SLOT.finditer(text)]
    if any(signs):
        numbers = [blank & QUANTITY if sign else blank for sign, blank in zip(signs, blanks, strict=True)]
        yield from _read_frames(_NUMBERED_SLOT.sub(r"\g<slot>", text), numbers)


def headline_passives(text: str, blanks: Sequence[Blank], frames: Sequence[Frame]) -> list[Frame]:
    """The passives of a pattern's frames, if it leaves "was" out, as people do: `ENT founded in {year}`."""
    subject, verb, *_ = *_read_pieces(text, blanks), "", ""
    if not (subject == ENT and isinstance(verb, str) and english.looks_like_participle(verb)):
        return []
    return [
        frame._replace(predicate=(frame.predicate[0], True))
        for frame in frames
        if frame.segments and frame.segments[0].marker != CORE
    ]


def _read_frames(text: str, blanks: Sequence[Blank]) -> Iterator[Frame]:
    pieces = _read_pieces(text, blanks)
    for position in range(1, len(pieces)):
        for predicate, past in _predicates(pieces, position):
            subject, segments = _segments(pieces[:position]), _segments(pieces[past:])
            if subject and segments is not None and subject[0].marker == CORE:
                if not isinstance(subject[0].elements[-1], str):
                    article = (
                        QUOTES if text.startswith(QUOTES) else "the" if pieces[0] in ("The", "the") else ""
                    )
                    subject = (subject[0]._replace(article=article), *subject[1:])
                yield Frame(subject, predicate, segments)
        if pieces[position - 1] == ENT and pieces[position] not in english.PREPOSITIONS:
            return


def _predicates(pieces: Sequence[Element], first: int) -> Iterator[tuple[Predicate, int]]:
    """Each reading of a verb group from `first`, with its end: "is known" may be "is" and an adjective."""
    passive = False
    for position in range(first, len(pieces)):
        word = pieces[position]
        if not isinstance(word, str) or word in english.PREPOSITIONS or word in english.DETERMINERS:
            return
        if word in english.NEGATIONS:
            return
        yield (english.stem(word.lower()), passive and not word.endswith("ing")), position + 1
        if word in english.AUXILIARIES:
            passive = word in english.BE
        elif not english.is_adverb(word):
            return


def _segments(pieces: Sequence[Element]) -> tuple[Segment, ...] | None:
    """None if a preposition lacks its object."""
    segments: list[Segment] = []
    marker = CORE
    for is_marker, group in groupby(_join_names(pieces), _is_marker):
        words = list(group)
        if is_marker:
            marker = " ".join(str(word).lower() for word in words if word != WITHIN) or WITHIN
            continue
        elements = tuple(_element(word) for word in words if not _is_left_out(word))
        if not elements:
            return None
        if marker in ("in", "on") and elements[-1] == {kinds.DATE}:
            marker = WHEN
        is_indefinite = words[0] in ("a", "an") and not isinstance(elements[-1], str)
        segments.append(Segment(marker, elements, "a" if is_indefinite else ""))
        marker = CORE
    return tuple(segments) if marker == CORE else None


def _is_marker(piece: Element) -> bool:
    return piece in english.PREPOSITIONS or piece in english.LONG_PREPOSITIONS or piece in (WITHIN, "and")


def _is_left_out(piece: Element) -> bool:
    if not isinstance(piece, str):
        return False
    return piece.lower() in english.DETERMINERS or piece == OWNED


def _element(piece: Element) -> Element:
    return english.stem(piece.lower()) if isinstance(piece, str) and piece != ENT else piece


def _join_names(pieces: Sequence[Element]) -> Iterator[Element]:
    """A name is one word in a clause."""

    def in_name(piece: Element) -> bool:
        return isinstance(piece, str) and piece[0].isupper() and piece != ENT and not _is_left_out(piece)

    for is_name, group in groupby(pieces, in_name):
        run = list(group)
        yield from [" ".join(map(str, run))] if is_name else run
