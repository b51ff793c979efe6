"""A clause in normal form: one subject, one verb, and the parts that go with the verb."""

from dataclasses import dataclass, field

from eatm.templates.clauses.english import stem
from eatm.templates.clauses.words import ENTITY, Kind, Word

OWNED = f"{ENTITY}'s"  # a determiner

# Markers that are no prepositions.
CORE = ""  # the object or complement
WHEN = "when"  # "in", "on" or nothing before a date
ASIDE = "aside"  # an apposition, or a phrase that nothing links
WITHIN = ","  # the wider place after a comma

# A part with one of these markers means nothing without the part before it.
BOUND = frozenset(["of", WITHIN, "and"])

Predicate = tuple[str, bool]  # a verb's stem, and whether it is passive
COPULA: Predicate = ("be", False)


@dataclass(slots=True, eq=False)
class Phrase:
    """A noun phrase or an adjective, up to its head, which comes last."""

    determiner: str
    words: list[Word]
    children: list["Part"] = field(default_factory=list)

    @property
    def head(self) -> Word:
        return self.words[-1]


@dataclass(slots=True)
class Verb:
    """A verb with its auxiliaries."""

    word: Word
    auxiliaries: list[str]
    adverb: str
    finite: bool
    passive: bool
    negated: bool


@dataclass(slots=True, eq=False)
class Part:
    """A preposition with its object, or a subject, object or complement. A list has several `items`."""

    preposition: str
    items: list[Phrase]

    @property
    def head(self) -> Word:
        return self.items[0].head

    @property
    def children(self) -> list["Part"]:
        return self.items[-1].children

    @property
    def marker(self) -> str:
        is_date = self.items[0].head.kind is Kind.DATE
        return WHEN if is_date and self.preposition in ("in", "on", CORE) else self.preposition


@dataclass(slots=True, eq=False)
class Clause:
    """`subject` is None where the sentence does not make it plain."""

    subject: Part | None
    verb: Verb
    parts: list[Part] = field(default_factory=list)
    fronted: list[Part] = field(default_factory=list)

    @property
    def predicate(self) -> Predicate:
        return stem(self.verb.word.text), self.verb.passive

    @property
    def core(self) -> Part | None:
        return self.parts[0] if self.parts and self.parts[0].marker == CORE else None


def implied_verb(text: str, place: Word, passive: bool) -> Verb:
    """A verb that the sentence leaves out, at the place of the word that implies it."""
    token = place.token._replace(lemma=text)
    word = Word(text, Kind.PLAIN, "VBN" if passive else "VBD", place.start, place.start, -1, -1, token)
    return Verb(word, [], "", finite=not passive, passive=passive, negated=False)
