"""A slot's role: the words that govern it."""

from collections.abc import Sequence
from typing import NamedTuple

from eatm.patterns.clauses import english, lexicon
from eatm.patterns.clauses.category import Category
from eatm.patterns.clauses.clause import CORE
from eatm.patterns.clauses.kinds import Kind


class Role(NamedTuple):
    """Words are lemmas, and empty where there is none."""

    kind: Kind
    subject: str  # a part of the entity
    is_plural: bool  # the subject
    verb: str
    participle: str
    passive: bool
    object: str  # the verb's own, if that is a fixed word
    preposition: str
    governor: str  # the fixed noun on which the slot's phrase hangs
    previous: str | None  # the marker of the part before, if there is one
    noun: str  # the fixed word beside the slot in its phrase
    is_modifier: bool
    has_article: bool
    is_continued: bool  # by "to", as in "from Oslo to Rome"

    @property
    def defines(self) -> bool:
        """Whether the slot is in what the entity is said to be."""
        return self.verb == "be" and not self.subject and self.preposition == CORE

    @property
    def describes_part(self) -> bool:
        return self.verb == "be" and bool(self.subject) and self.preposition == CORE

    def verb_calls(self, preposition: str = CORE) -> str:
        """The verb's word for its object, or for that of a preposition."""
        return lexicon.ROLES.get(join(self.verb, *preposition.split()), "")

    def derive(self, suffixes: Sequence[str], category: Category) -> str:
        """The first noun made from the verb with one of `suffixes` that is known, or that the corpus uses."""
        verb = self.verb
        if len(verb) < 3:  # a door is not one who does
            return ""
        stems = (verb, verb.removesuffix("e"), verb + verb[-1:], verb.removesuffix("y") + "i")
        nouns = (stem + suffix for suffix in suffixes for stem in stems)
        return next((noun for noun in nouns if noun in lexicon.DERIVED or noun in category.nouns), "")

    def event(self, category: Category) -> str:
        """A noun for what the clause tells of: "birth", "release", or "debut" in "made a debut"."""
        noun = lexicon.EVENTS.get(self.verb)
        if (self.verb, self.object) == ("take", "place"):
            return self.subject
        if self.object and noun == "start":
            return join(self.subject, self.object, noun)
        is_light = self.verb in english.LIGHT_VERBS or self.object in lexicon.DEGREES
        if (self.object and is_light and noun in (None, "award", "location")) or (
            self.subject and self.verb == "be"
        ):
            return join(self.subject, self.object)
        noun = noun or self.derive(("ion", "ation", "ition", "ment", "ance", ""), category)
        return join(
            self.subject, noun or (self.verb[:-1] + "ion" if self.verb.endswith("ate") else self.participle)
        )


def join(*words: str) -> str:
    """A slot's name from those of `words` that are neither empty nor repeated."""
    return "_".join(dict.fromkeys(filter(None, words)))
