"""What a slot takes, and how far its value reaches."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from eatm.english import lexicon
from eatm.english.clauses.clause import CORE, LOOSE, WITHIN, Phrase, Word
from eatm.english.clauses.letters import ADVERB, NEGATION, POSSESSIVE
from eatm.english.value_grammar import (
    ADJECTIVE,
    DATE,
    DEMONYM,
    DIRECTION,
    NAME,
    NOMINAL,
    NOUN,
    PERIOD,
    QUANTITY,
    RANK,
    kind_of,
)
from eatm.patterns.template import Slot
from eatm.text.markup import masked

PLAIN = NOUN + ADJECTIVE
_COMMON = PLAIN + ADVERB + NEGATION
_NAMES = NAME + PERIOD + DEMONYM
KINDS_OF_TYPE = {
    "date": DATE,
    "quantity": QUANTITY + RANK,
    "place": NAME + DEMONYM,
    **dict.fromkeys(("person", "organisation", "work"), _NAMES),
    "other": DATE + QUANTITY + RANK + DIRECTION + _NAMES + PLAIN,
}
_TYPE_OF_NAME = lexicon.word_table("""
    date: date year, quantity: number count amount quantity,
    place: place location country city town nationality""")
_LONGEST_VALUE = 16  # in tokens
# What follows these is no part of the value before them.
_ENDS_VALUE = {LOOSE, *lexicon.EXEMPLIFYING, "like", "according to", "despite", "with", "since", "until"}
_OPENING = re.compile(r'(?<!\w)["“][^"“”]*$')  # unlike the mark for inches
_MARKS, _REST_OF_QUOTATION = re.compile('["“”()]'), re.compile(r'[^"“”\n]{0,80}(?<!\s)["”](?!\w)')


class Value(NamedTuple):
    """`text[start:end]` fills the slot of that `number`. Its `head` is a word of `phrase`."""

    number: int
    start: int
    end: int
    head: Word
    phrase: Phrase


def closed_span(text: str, start: int, end: int) -> tuple[int, int]:
    """With the rest of a quotation or the bracket that it left open."""
    if marks := _MARKS.findall(text := masked(text), start, end):
        if (len(marks) - marks.count("(") - marks.count(")")) % 2:
            if start and text[start - 1] in '"“':
                start -= 1
            elif _OPENING.search(text, start, end) and (closing := _REST_OF_QUOTATION.match(text, end)):
                end = closing.end()
        end += marks.count("(") > marks.count(")") and text[end : end + 1] == ")"
    return start, end


@dataclass(frozen=True, slots=True)
class Blank:
    """A pattern's slot of that `number`, with the kinds of word that it takes as a head, and before one."""

    number: int
    heads: str
    modifiers: str
    examples: frozenset[str]

    @classmethod
    def of(cls, number: int, slot: Slot) -> "Blank":
        """A slot takes values of its type, and values that look like its examples."""
        shown = [kind_of(example) for example in slot.examples]
        kinds = "".join(sorted(set(shown))).replace(NOUN, PLAIN)
        if implied := implied_type(slot):
            kinds = KINDS_OF_TYPE["other" if is_held(slot) else implied]
        elif slot.type != "other" and not (slot.type == "quantity" and set(kinds) & {QUANTITY, RANK}):
            kinds += KINDS_OF_TYPE[slot.type]
        takes_names = slot.type == "other" and not {NAME, DEMONYM, NOUN}.isdisjoint(shown)
        # A place before a noun is a nationality: "a Dutch painter", but not "a Broadway singer".
        is_national = DEMONYM in kinds and NOUN not in kinds and 2 * shown.count(DEMONYM) >= len(shown)
        examples = frozenset(() if is_held(slot) else map(str.lower, slot.examples))
        return cls(number, kinds + _NAMES * takes_names, DEMONYM if is_national else kinds, examples)

    def takes(self, phrase: Phrase, is_caseless: bool = False) -> bool:
        head = phrase.words[-1]
        if (
            head.kind == DATE
            and QUANTITY in self.heads
            and head.text.isdigit()
            and phrase.marker in ("of", CORE)
        ):
            return True  # "a population of 1950"
        # In text without capitals, a bare noun may be a name.
        return head.kind in self.heads or (
            is_caseless and NAME in self.heads and head.kind in PLAIN and not phrase.article
        )

    def finds_empty(self, phrase: Phrase) -> bool:
        """ "The role" and "her work" only point at a value, unless the slot's examples say otherwise."""
        return bool(self.examples) and is_pointer(phrase) and phrase.head.text not in self.examples


def is_held(slot: Slot) -> bool:
    return bool(slot.values or slot.regex)


def implied_type(slot: Slot) -> str | None:
    """For a slot with neither a type nor examples, what the end of its name stands for."""
    if slot.type != "other" or slot.examples:
        return None
    return _TYPE_OF_NAME.get((slot.name or "").rpartition("_")[2], "other")


def is_pointer(phrase: Phrase) -> bool:
    return len(phrase.words) == 1 and (
        phrase.is_entitys or phrase.article in ("the", "this", "these", "those")
    )


def runs(words: Sequence[Word], kinds: str) -> list[list[Word]]:
    """The values of those kinds among a phrase's words. Common words run on, and so do ranks."""
    found: list[list[Word]] = []
    run: list[Word] | None = None
    for word in words:
        if word.text in lexicon.VAGUE or word.kind not in NOMINAL + ADVERB + NEGATION:
            continue
        kind = NOUN if word.kind in _COMMON else word.kind
        if (word.kind if word.kind in NOMINAL else NOUN) not in kinds:
            run = None
        elif run and kind in (NOUN, RANK) and kind == (NOUN if run[-1].kind in _COMMON else run[-1].kind):
            run.append(word)
        else:
            found.append(run := [word])
    return [run for run in found if run[-1].kind in NOMINAL]


def shares(head: Phrase, complement: Phrase, phrases: Sequence[Phrase]) -> bool:
    """As the first noun does in "founder and chairman of Acme"."""
    item = complement.parent
    while item and item is not head and item.article in ("", "the") and item.head.kind == NOUN:
        item = item.follows
    return item is head and head.article != "a" and not any(one.parent is head for one in phrases)


def whole_value(phrase: Phrase, others: Sequence[Phrase]) -> tuple[int, int]:
    """Where a common noun's value starts and ends, with those of the `others` that hang on it."""
    is_owned = phrase.owner and not phrase.is_entitys and phrase.owner[0].kind != POSSESSIVE
    start, end = (phrase.owner if is_owned else phrase.words)[0].start, phrase.words[-1].end
    inside, limit, is_narrow = [phrase], phrase.words[0].index + _LONGEST_VALUE, _defines(phrase)
    if (
        len(phrase.words) == 1 and phrase.head.token.tag == "NN" and is_pointer(phrase) and not is_narrow
    ):  # "the discovery and study of"
        sharing = (one.parent for one in others if one.marker == "of" and shares(phrase, one, others))
        inside += (one for one in sharing if one and len(one.words) == 1 and not one.article)
    for other in others:
        if other.parent in inside:
            if (
                other.marker in _ENDS_VALUE
                or (is_narrow and other.marker != "of")
                or other.head.index > limit
            ):
                break
            inside.append(other)
            end = other.head.end if other.marker != WITHIN else end
    return start, end


def _defines(phrase: Phrase) -> bool:
    """It says what the subject is, so that where and when are other facts: "a species of moth in Peru"."""
    while phrase.parent and phrase.marker == "of" and not phrase.article:
        phrase = phrase.parent
    return phrase.names is not None and phrase.head.kind != ADJECTIVE
