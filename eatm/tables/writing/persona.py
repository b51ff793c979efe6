"""How a description refers to its entity. Nothing about a person is guessed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from eatm.english import lexicon
from eatm.english.articles import article_odds, has_determiner
from eatm.patterns.notation import slot_names
from eatm.patterns.template import Template
from eatm.tables.writing.fact_rows import FactRow
from eatm.tables.writing.moulds import Mould

PERSON = "person"

_OF_PEOPLE = re.compile(
    r"ENT (?:was born|died|(?:was |is )?married|graduated|studied)\b|^(?:He|She|His|Her) "
)
_FIELDS_OF_PEOPLE = frozenset({"occupation", "profession", "job"})
_OF_DEATH = re.compile(r"ENT (?:died|was (?:buried|killed))\b")
_DEATH_HEADING = re.compile(r"(?i)(?<![a-z])(?:died|death|dod)(?![a-z])|death(?=date|place|year)")
_NAMES_DEATH = re.compile(r"\d|^(?:yes|true)$|^(?!Still|Alive|Living|Present|Unknown|None|No$)[A-Z][a-z]")
_LEAST_SHARE = 0.1  # of the best support; a category of things has a few strays
_SURE_OF_ARTICLE = 2.0  # log odds; "The" before a name that has none is worse than the reverse
_POSSESSIVES = {"he": "his", "she": "her", "they": "their", "it": "its"}
_OBJECTS = {"he": "him", "she": "her", "they": "them", "it": "it"}


@dataclass(frozen=True)
class Persona:
    """`short` is a surname or "the restaurant". `pronoun` and `is_alive` are None if they are not known."""

    name: str
    short: str | None
    pronoun: str | None
    is_person: bool
    is_alive: bool | None

    def later(self, turn: int) -> str:
        """The subject of a sentence after the first."""
        return (self.short if turn % 3 == 2 or not self.pronoun else None) or self.pronoun or self.name

    def owning(self, subject: str) -> str:
        return _POSSESSIVES.get(subject) or subject + ("" if subject.endswith(("'s", "’s")) else "'s")

    def as_object(self, subject: str) -> str:
        return _OBJECTS.get(subject, subject)


def describes_people(template: Template) -> bool:
    patterns = [pattern for aspect in template.aspects for pattern in aspect.patterns]
    least = _LEAST_SHARE * max((pattern.support for pattern in patterns), default=0)
    return any(
        _OF_PEOPLE.search(one.text) or not _FIELDS_OF_PEOPLE.isdisjoint(slot_names(one.text))
        for one in patterns
        if one.support >= least or not one.support
    )


def fields_of_death(moulds: Sequence[Mould]) -> set[str]:
    return {gap.field for mould in moulds if _OF_DEATH.match(mould.literals[0]) for gap in mould.gaps}


def persona_of(row: FactRow, noun: str | None, death: set[str]) -> Persona:
    """`noun` is PERSON, or what kind of thing the entity is, if that is known."""
    name = re.sub(r"\s+\([^()]*\)$", "", row.title or "")
    head, _, qualifier = name.rpartition(", ")
    is_place = any(qualifier in values for values in row.values.values())  # "Springfield, Ohio"
    if head and (is_place or (row.text.startswith(head) and name not in row.text)):
        name = head
    if noun != PERSON:
        if name and row.text.lower().startswith(f"the {name.lower()}"):
            name = f"the {row.text[4 : 4 + len(name)]}"
        elif name and not (has_determiner(name) or row.text) and article_odds(name, "")[1] > _SURE_OF_ARTICLE:
            name = f"the {name}"
        return Persona(name or (f"this {noun}" if noun else "it"), noun and f"the {noun}", "it", False, None)
    dates = [one for field in death & row.values.keys() for one in row.values[field]]
    dates += (one.value for one in row.unused if _DEATH_HEADING.search(one.column))
    has_died = any(map(_NAMES_DEATH.search, dates))
    is_alive = False if has_died and row.is_alive is None else row.is_alive
    return Persona(name or "this person", _surname(name), row.pronoun, True, is_alive)


def _surname(name: str) -> str | None:
    """ "Voss" of "Ida Voss Jr.", and "van Dam" of "Jo van Dam". "Ida of Kent" and "Ida II" stay whole."""
    words = [word for word in name.partition(",")[0].split() if word.lower() not in lexicon.NAME_SUFFIXES]
    if (
        len(words) < 2
        or "of" in words
        or "the" in words
        or not words[-1][1:].rstrip(".")
        or words[-1].isupper()
    ):
        return name.partition(",")[0] or None
    first = len(words) - 1
    while first > 1 and words[first - 1].lower() in lexicon.NAME_PARTICLES:
        first -= 1
    return " ".join(words[first:])
