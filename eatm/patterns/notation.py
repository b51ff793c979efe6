"""A pattern's text, which a user may have typed: checking it, and reading it as a clause without a parser."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from eatm.english import lexicon
from eatm.english.clauses.clause import ASSERTED, CORE, DENIED, ENT, WITHIN, Clause, Phrase, Word
from eatm.english.clauses.restating import restated
from eatm.english.morphology import is_adverb, is_past, stem
from eatm.english.value_grammar import ENTITY, NAME, NOUN, QUANTITY
from eatm.errors import EatmError
from eatm.patterns.template import SLOT_TYPES, Slot
from eatm.text.parse import Token

NAMED_SLOT = re.compile(r"\{([^{}]*)\}")
_SLOT = re.compile(rf"{NAMED_SLOT.pattern}|(?<!\S)\?(?!\S)")
_PIECE = re.compile(rf"{_SLOT.pattern}|'s\b|n't\b|#(?=\d)|\w+?(?=n't)|\w+(?:[-./]\w+|'(?!s\b)\w+)*|,")
_ENTITY = re.compile(r"^(?:he|she|it|they|ent)\b|^(?P<owned>his|her|its|their)\b", re.IGNORECASE)
_NUMBER_SIGNS = ("number", "no")
_NO_TOKEN = Token("", 0, 0, "", "", "", 0, "", "")
_MOST_SUBJECT_WORDS = 8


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


def with_entity(text: str) -> str:
    """With ENT for the pronoun that an editor may have opened the pattern with."""
    return _ENTITY.sub(lambda match: f"{ENT}'s" if match["owned"] else ENT, text.replace("’", "'"))


def read_pieces(text: str) -> list[str | int]:
    """The words in lower case, but for ENT, and each slot as its number."""
    numbers = iter(range(len(text)))
    pieces = (piece[0] for piece in _PIECE.finditer(with_entity(text)))
    return [next(numbers) if _SLOT.fullmatch(one) else one if one == ENT else one.lower() for one in pieces]


def readings(text: str) -> Iterator[Clause]:
    """A clause for each word that might be the verb, restated as the text's are. A slot is a word "{0}"."""
    written = [f"{{{one}}}" if isinstance(one, int) else one for one in read_pieces(text)]
    # "Number 4" is one value, and "number AB-12" is not.
    numbered = {slot for sign, slot in pairwise(written) if sign in _NUMBER_SIGNS and slot[0] == "{"}
    unsigned = [one for one, slot in zip(written, [*written[1:], ""], strict=True) if slot not in numbered]
    yield from _readings(written, set())
    yield from _readings(unsigned, numbered) if numbered else ()


def _readings(pieces: Sequence[str], quantities: set[str]) -> Iterator[Clause]:
    for position in range(1, min(len(pieces), _MOST_SUBJECT_WORDS + 1)):
        for clause, past in _verbs(pieces, position):
            subject, rest = _phrases(pieces[:position], 0), _phrases(pieces[past:], past)
            if subject and rest is not None and subject[0].marker == CORE:
                for phrase in subject[1:]:
                    phrase.parent = phrase.parent or subject[0]
                for word in (word for phrase in rest for word in phrase.words if word.text in quantities):
                    word.kind = QUANTITY
                clause.subjects, clause.phrases = subject[:1], [*subject[1:], *rest]
                yield from restated([clause])
        if pieces[position - 1] == ENT and pieces[position] != "'s":
            break


def _verbs(pieces: Sequence[str], first: int) -> Iterator[tuple[Clause, int]]:
    """Each reading of a verb group from `first`, with its end: "is known" may be "is" and an adjective."""
    auxiliary, status, found = "", ASSERTED, list[tuple[Clause, int]]()
    for past, word in enumerate(pieces[first:], first + 1):
        if word[0] in "{,'" or word in lexicon.PREPOSITIONS or word in lexicon.ARTICLES:
            break
        if word in lexicon.NEGATIONS:
            status = DENIED
            found = [(clause, past) for clause, _ in found[-1:]]
            for clause, _ in found:
                clause.status = DENIED
            continue
        is_passive = auxiliary in lexicon.BE and not word.endswith("ing")
        particles = [one for one in pieces[past : past + 1] if one in lexicon.PARTICLES]
        for verb in (word, *(f"{word} {particle}" for particle in particles)):
            clause = Clause([], verb, stem(verb), verb, is_passive, status, auxiliary=auxiliary)
            clause.has_either_voice = is_past(word) and word not in lexicon.AUXILIARIES
            found.append((clause, past + (verb != word)))
        if word in lexicon.AUXILIARIES:
            auxiliary, status = word, lexicon.MOODS.get(word, status)
        elif not is_adverb(word):
            break
    yield from found


def _phrases(pieces: Sequence[str], start: int) -> list[Phrase] | None:
    """None if a preposition lacks its object."""
    phrases: list[Phrase] = []
    marker = CORE
    for is_marker, group in groupby(
        enumerate(pieces, start), lambda piece: _is_marker(pieces, piece[0] - start)
    ):
        places, words = zip(*group, strict=True)
        if is_marker:
            marker = " ".join(word for word in words if word not in (WITHIN, "and")) or words[-1]
            continue
        phrase = Phrase(
            [], marker=marker, parent=phrases[-1] if phrases and marker in ("of", WITHIN) else None
        )
        if marker == "and" and phrases:
            phrase.marker, phrase.follows = phrases[-1].marker, phrases[-1]
        for place, word in zip(places, words, strict=True):
            if word == "'s":
                phrase.owner, phrase.words = phrase.words, []
            elif word in lexicon.ARTICLES or word in lexicon.POSSESSIVES:
                phrase.article = "a" if word == "an" else word
            else:
                kind = ENTITY if word == ENT else NAME if word[0] == "{" else NOUN
                phrase.words.append(Word(kind, word, place, place + 1, _NO_TOKEN, place))
        if not phrase.words:
            return None
        phrases.append(phrase)
        marker = CORE
    return phrases if marker == CORE else None


def _is_marker(pieces: Sequence[str], at: int) -> bool:
    if pieces[at] in lexicon.PREPOSITION_OPENERS:
        return at + 1 < len(pieces) and pieces[at + 1] in lexicon.PREPOSITIONS
    return pieces[at] in lexicon.PREPOSITIONS or pieces[at] in (WITHIN, "and")
