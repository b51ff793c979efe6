"""A clause as a small tree: a verb, its subject, and phrases that hang on the verb or on one another."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from eatm.english.value_grammar import DIRECTION, ENTITY, NOUN
from eatm.text.parse import Token

ENT = "ENT"
# Markers that are no prepositions: an object or complement, a wider place after a comma, and any other aside.
CORE, WITHIN, LOOSE = "", ",", "+"
ASSERTED, DENIED, CONDITIONAL = "asserted", "denied", "conditional"
PLANNED, CLAIMED, ASKED = "planned", "claimed", "asked"


@dataclass(slots=True, eq=False)
class Word:
    """A token, or all those of a name, a date, a quantity or a mention: `text[start:end]` of its document.

    Attributes:
        kind: a letter, from `value_grammar` or `letters`.
        text: in lower case, unless it is a name.
        token, index: its last token, and that one's place in the sentence.
        aside: the words in the brackets after it.
    """

    kind: str
    text: str
    start: int
    end: int
    token: Token
    index: int
    qualifier: str | None = None
    aside: Sequence["Word"] = ()


@dataclass(slots=True, eq=False)
class Phrase:
    """A head, which is the last of `words`, with what precedes it.

    Attributes:
        owner: the words before an "'s", or a possessive pronoun.
        parent: the phrase that it hangs on, or None for the verb.
        follows: the item before it in a list.
        names: the subject that it is another description of, as in "ENT is a village".
    """

    words: list[Word]
    article: str = ""
    owner: Sequence[Word] = ()
    marker: str = CORE
    parent: "Phrase | None" = None
    follows: "Phrase | None" = None
    names: "Phrase | None" = None
    is_denied: bool = False

    @property
    def head(self) -> Word:
        return self.words[-1]

    @property
    def is_entity(self) -> bool:
        return self.words[-1].kind == ENTITY

    @property
    def is_entitys(self) -> bool:
        return len(self.owner) == 1 and self.owner[0].kind == ENTITY

    def moved(self, marker: str) -> "Phrase":
        return replace(self, marker=marker, parent=None)


@dataclass(slots=True, eq=False)
class Clause:
    """`phrases` are in the text's order. Those that hang on a subject are among them.

    Attributes:
        verb: as it is written, in lower case. `key` is its stem.
        is_finite: it has a tense of its own, as "a film directed by" has not.
        has_either_voice: its form does not tell "opened" from "was opened".
        is_cut: the text goes on with something that it needs: "announced that".
        is_inferred: its subject does not stand before it.
        source: the clause that it restates, if any.
        word: its verb, unless that is only implied.
        completes: for a gerund, the clause before it and the preposition between them.
    """

    subjects: list[Phrase]
    verb: str
    key: str
    lemma: str
    is_passive: bool = False
    status: str = ASSERTED
    phrases: list[Phrase] = field(default_factory=list)
    auxiliary: str = ""
    is_finite: bool = True
    has_either_voice: bool = False
    is_cut: bool = False
    is_inferred: bool = False
    source: "Clause | None" = None
    word: Word | None = None
    completes: "tuple[Clause, str] | None" = None

    @property
    def subject(self) -> Phrase:
        return self.subjects[0]

    @property
    def objects(self) -> list[Phrase]:
        return [
            one
            for one in self.phrases
            if one.marker == CORE and one.parent is None and one.head.kind != DIRECTION
        ]

    @property
    def is_about_part(self) -> bool:
        """Its subject is something of the entity's: "its runway", "the wingspan", "adults"."""
        subject = self.subject
        if subject.head.kind != NOUN or (subject.owner and not subject.is_entitys):
            return False
        return subject.article in ("", "the", "each") and not subject.is_denied


def copula(subject: Phrase, complement: Phrase) -> Clause:
    """The clause that an apposition stands for."""
    complement.names = subject
    return Clause([subject], "is", "be", "be", phrases=[complement], is_finite=False, is_inferred=True)
