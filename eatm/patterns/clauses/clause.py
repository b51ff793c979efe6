"""A clause in normal form: one subject, one verb, and the parts that go with the verb."""

from dataclasses import dataclass, field

from eatm.patterns.clauses import english, kinds
from eatm.patterns.clauses.words import ENT, NO_WORD, Word

OWNED = f"{ENT}'s"  # a determiner

# Markers that are no prepositions.
CORE = ""  # the object or complement
WHEN = "(when)"  # "in", "on" or nothing before a date
WITHIN = ","  # the wider place after a comma
ASIDE = "(aside)"  # an apposition, or a phrase that nothing links

GAP = "(gap)"  # "of" without its object, where markup was dropped from the text

# A part with one of these markers means nothing without the part before it.
BOUND = frozenset(["of", WITHIN, "and", GAP])

Predicate = tuple[str, bool]  # a verb's stem, and whether it is passive
COPULA: Predicate = ("be", False)

_BEFORE_A_PART = english.POSSESSIVES | {"the", "each", "a", "an", OWNED, ""}


@dataclass(slots=True, eq=False)
class Phrase:
    """A noun phrase or an adjective, up to its head. What follows the head hangs on it as `children`."""

    determiner: str
    words: list[Word]
    children: list["Part"] = field(default_factory=list)
    owner: Word | None = None  # the first word of "Ann Lee's" in "Ann Lee's novel"

    @property
    def head(self) -> Word:
        return self.words[-1]

    @property
    def is_verbal(self) -> bool:
        """As in "for playing the lead"."""
        return not self.determiner and self.words[0].tag in ("VB", "VBG")

    @property
    def is_owned(self) -> bool:
        return self.determiner == OWNED or self.determiner in english.POSSESSIVES

    def naming_words(self) -> list[Word]:
        """The words that introduce a name, as in "the trade name aspirin"."""
        for position, word in enumerate(self.words[:-1]):
            if word.text in english.NAMING_NOUNS:
                return self.words[: position + 1]
        return []


class Part:
    """A preposition with its object, or a subject, object or complement. A list has several `items`."""

    __slots__ = ("items", "marker", "preposition")

    def __init__(self, preposition: str, phrase: Phrase) -> None:
        self.preposition, self.items = preposition, [phrase]
        self.marker = (
            WHEN if phrase.head.kind is kinds.DATE and preposition in ("in", "on", CORE) else preposition
        )

    @property
    def head(self) -> Word:
        return self.items[0].words[-1]

    @property
    def children(self) -> list["Part"]:
        return self.items[-1].children


UNKNOWN = Part(CORE, Phrase("", [NO_WORD]))  # the subject where a sentence does not make it plain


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
class Clause:
    subject: Part
    verb: Verb
    parts: list[Part] = field(default_factory=list)
    is_turned: bool = False  # made passive from an active clause

    @property
    def predicate(self) -> Predicate:
        return self.verb.word.key, self.verb.passive

    @property
    def core(self) -> Part | None:
        return self.parts[0] if self.parts and self.parts[0].marker == CORE else None

    @property
    def topic(self) -> str | None:
        """The subject's key if it is the entity, or may be a part of it: "the wingspan", "her research"."""
        phrase = self.subject.items[0]
        head = phrase.words[-1]
        is_part = (
            head.kind is kinds.PLAIN and head.tag in ("NN", "NNS") and phrase.determiner in _BEFORE_A_PART
        )
        return head.key if is_part or head.kind is kinds.ENTITY else None

    @property
    def defines_entity(self) -> bool:
        return self.predicate == COPULA and self.subject.head.kind is kinds.ENTITY

    @property
    def may_be_passive(self) -> bool:
        """Whether this could be a participle that was taken for a past tense."""
        verb = self.verb
        return verb.word.text.endswith("ed") and not (verb.passive or verb.auxiliaries or self.core)

    def features(self) -> set[str]:
        """All its markers and the keys of all its words."""
        found: set[str] = set()
        parts = list(self.parts)
        for part in parts:
            found.update((part.marker, part.preposition))
            for item in part.items:
                found.update([word.key for word in item.words])
                parts += item.children
        return found


def implied_verb(text: str, lemma: str, place: Word, passive: bool = False) -> Verb:
    """A verb that the sentence leaves out, at the place of the word that implies it."""
    token = place.token._replace(lemma=lemma)
    tag = "VBN" if passive else "VBD"
    word = Word(text, english.stem(text), kinds.PLAIN, tag, place.start, place.start, -1, -1, token)
    return Verb(word, [], "", finite=not passive, passive=passive, negated=False)
