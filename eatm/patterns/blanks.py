"""What a slot takes, and how far its value reaches."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from eatm.english import lexicon
from eatm.english.clauses.clause import WITHIN, Phrase, Word
from eatm.english.values import (
    ADJECTIVE,
    DATE,
    DEMONYM,
    DIRECTION,
    NAME,
    NOUN,
    PERIOD,
    QUANTITY,
    RANK,
    kind_of,
)
from eatm.patterns.template import Slot

PLAIN = NOUN + ADJECTIVE
_NAMES = NAME + PERIOD + DEMONYM
_KINDS_OF_TYPE = {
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
_ENDS_VALUE = frozenset(
    ["+", "including", "such as", "like", "according to", "despite", "with", "since", "until"]
)
_MARKS, _CLOSING_QUOTE = re.compile('["“”()]'), re.compile('[,.?!]?["”]')


class Value(NamedTuple):
    """`text[start:end]` fills the slot of that `number`. Its `head` is a word of `phrase`."""

    number: int
    start: int
    end: int
    head: Word
    phrase: Phrase

    def span(self, text: str) -> tuple[int, int]:
        """With a quotation mark or a bracket that it left open."""
        start, end = self.start, self.end
        if marks := _MARKS.findall(text, start, end):
            if (len(marks) - marks.count("(") - marks.count(")")) % 2:
                if closing := _CLOSING_QUOTE.match(text, end):
                    end = closing.end()
                elif start and text[start - 1] in '"“':
                    start -= 1
            end += marks.count("(") > marks.count(")") and text[end : end + 1] == ")"
        return start, end


@dataclass(frozen=True, slots=True)
class Blank:
    """A pattern's slot of that `number`, with the kinds of word that it takes as a head, and before one."""

    number: int
    heads: str
    modifiers: str

    @classmethod
    def of(cls, number: int, slot: Slot) -> "Blank":
        """A slot takes values of its type, and values that look like its examples."""
        shown = [kind_of(example) for example in slot.examples]
        kinds = "".join(set(shown)).replace(NOUN, PLAIN)
        if slot.type == "other" and not shown:
            is_held = slot.values or slot.regex
            named = "other" if is_held else _TYPE_OF_NAME.get((slot.name or "").rpartition("_")[2], "other")
            kinds = _KINDS_OF_TYPE[named]
        elif slot.type != "other" and not (slot.type == "quantity" and set(kinds) & {QUANTITY, RANK}):
            kinds += _KINDS_OF_TYPE[slot.type]
        heads = kinds + _NAMES * (
            slot.type == "other" and any(kind in shown for kind in (NAME, DEMONYM, NOUN))
        )
        # A place before a noun is a nationality: "a Dutch painter", but not "a Broadway singer".
        is_national = (
            DEMONYM in kinds and NOUN not in kinds and (not shown or 2 * shown.count(DEMONYM) > len(shown))
        )
        return cls(number, heads, DEMONYM if is_national else kinds)

    def takes(self, phrase: Phrase, is_caseless: bool) -> bool:
        """In text without capitals, a bare noun may be a name."""
        head = phrase.words[-1]
        return head.kind in self.heads or (
            is_caseless and NAME in self.heads and head.kind in PLAIN and not phrase.article
        )


def runs(words: Sequence[Word], kinds: str) -> list[list[Word]]:
    """The stretches of words of one kind, without a conjunction or a vague word at either end."""
    found: list[list[Word]] = []
    joining: list[Word] | None = None
    for word in words:
        if word.kind not in _KINDS_OF_TYPE["other"] or word.text in lexicon.VAGUE:
            if joining is None and word.kind in "r!" and NOUN in kinds and word.text not in lexicon.VAGUE:
                found.append(joining := [word])
            continue
        if word.kind not in kinds:
            joining = None
        elif joining and (
            word.kind in PLAIN and joining[-1].kind in PLAIN + "r!" or word.kind == joining[-1].kind == RANK
        ):
            joining.append(word)
        else:
            found.append(joining := [word])
    return [run for run in found if run[-1].kind not in "r!"]


def reach(phrase: Phrase, others: Sequence[Phrase], is_narrow: bool) -> int:
    """The end of a phrase with all that hangs on it, as far as a value may go. A narrow one has only "of"."""
    limit, end = phrase.words[0].index + _LONGEST_VALUE, phrase.words[-1].end
    inside = [phrase]
    for other in others:
        if other.parent in inside:
            if (
                other.marker in _ENDS_VALUE
                or (is_narrow and other.marker != "of")
                or other.words[-1].index > limit
            ):
                break
            inside.append(other)
            end = other.words[-1].end if other.marker != WITHIN else end
    return end
