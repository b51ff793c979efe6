"""A slot's name and type, from its values and from the words that govern it."""

import re
from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from eatm.templates.clauses import english
from eatm.templates.clauses.clause import CORE, WITHIN
from eatm.templates.clauses.frames import Value
from eatm.templates.clauses.words import Kind

_TYPE_OF_LABEL = english.word_table(
    "person: PERSON, organisation: ORG, place: GPE LOC FAC, work: WORK_OF_ART"
)
# Nouns that no suffix makes from their verb.
_EVENTS = english.word_table("""
    birth: bear born, death: die, marriage: marry, award: win receive award earn share, founding: found establish,
    construction: build construct, location: be locate located situate lie, service: serve, opening: open,
    start: begin start, closure: close, publication: publish, recording: record, sale: sell, study: study""")
# What a verb calls its object, or the object of one of its prepositions.
_ROLES = english.word_table("""
    alias: know_as call_ refer_to_as title_ nickname_, known_for: know_for note_for remember_for, spouse: marry_ marry_to,
    award: win_ award_ receive_ share_ nominate_for, namesake: name_after name_for, cast: star_, source: base_on adapt_from,
    role: play_ portray_ appear_as star_as, position: serve_as work_as appoint_ appoint_as elect_ elect_as become_,
    food: feed_on eat_, subject: focus_on deal_with concern_ follow_ centre_on center_on revolve_around be_about,
    field: study_ specialize_in specialise_in, headquarters: base_in headquarter_in, contents: contain_ include_ consist_of comprise_""")
_MEASURES = english.word_table("length: long, height: high tall, width: wide, depth: deep, age: old")
_EMPLOYMENT = english.word_set("work teach serve join be become appoint")


@dataclass(frozen=True)
class Category:
    """What a corpus tells about its entities as a whole."""

    about_people: bool
    about_works: bool
    nouns: Container[str]


class Role(NamedTuple):
    """Where a slot stands. Words are lemmas, and empty where there is none."""

    kind: Kind
    subject: str  # a part of the entity
    verb: str
    participle: str  # of a passive verb
    object: str  # the verb's own, if it is a fixed word
    preposition: str
    governor: str  # the fixed noun on which the slot's phrase hangs
    outer_preposition: str  # of the part on which it hangs
    noun: str  # the fixed word beside it in its phrase
    is_modifier: bool


def describe_slot(role: Role, values: Sequence[Value], category: Category) -> tuple[str, str]:
    """The slot's name and type."""
    if role.kind is Kind.DATE:
        name, type_ = _date_name(role, values, category), "date"
    elif role.kind in (Kind.QUANTITY, Kind.ORDINAL):
        name, type_ = _quantity_name(role, values, category), "quantity"
    elif role.kind is Kind.DEMONYM:
        name, type_ = _join("" if _defines(role) else role.noun, "nationality"), "place"
    elif role.kind is Kind.DIRECTION:
        name, type_ = "direction", "other"
    elif role.is_modifier:
        kind = "genre" if category.about_works and _defines(role) else _join(role.noun, "type")
        name, type_ = kind if role.kind is Kind.PLAIN else _join(role.noun, "name"), "other"
    else:
        type_ = _type_of_names(role, values) if role.kind is Kind.NAME else "other"
        name = _head_name(role, values, type_, category)
        type_ = "other" if name in ("award", "alias", "position") else type_
    return re.sub(r"\W+", "_", name.replace(".", "")).strip("_").lower() or type_, type_


def _join(*words: str) -> str:
    return "_".join(dict.fromkeys(filter(None, words)))


def _defines(role: Role) -> bool:
    return role.verb == "be" and not role.subject and role.preposition == CORE


def _derive(verb: str, suffixes: Sequence[str], category: Category) -> str | None:
    """The first noun made from the verb with one of `suffixes` that the corpus itself uses."""
    stems = (verb, verb.removesuffix("e"), verb + verb[-1:], verb.removesuffix("y") + "i")
    return next((s + suffix for suffix in suffixes for s in stems if s + suffix in category.nouns), None)


def _event(role: Role, category: Category) -> str:
    """A noun for what the clause tells of."""
    if role.object:
        return _join(role.subject, role.object)
    verb = role.verb
    noun = _EVENTS.get(verb) or _derive(verb, ("ion", "ation", "ition", "ment", "ance", ""), category)
    return _join(
        role.subject, noun or (verb[:-1] + "ion" if verb.endswith("ate") else role.participle or verb)
    )


def _date_name(role: Role, values: Sequence[Value], category: Category) -> str:
    if role.is_modifier:
        return _join("" if _defines(role) else role.noun, "year")
    event = role.governor or _event(role, category)
    event = role.subject if role.verb == "be" and not role.object else event
    if role.preposition in ("from", "since", "between"):
        return _join(event, "start", "date")
    return _join(event, "end" if role.preposition in ("to", "until", "and", "through") else "", "date")


def _quantity_name(role: Role, values: Sequence[Value], category: Category) -> str:
    if values[0].phrase.head.kind is Kind.DIRECTION:
        return "distance"
    if role.is_modifier:
        return _MEASURES.get(role.noun) or _join(
            role.noun, "number" if role.kind is Kind.ORDINAL else "count"
        )
    if role.governor or (role.subject and role.verb == "be"):
        return role.governor or role.subject
    if sum(value.first.text.startswith(("n", "#")) for value in values) * 2 > len(values):
        return "rank"
    return _join(_event(role, category), "amount")


def _type_of_names(role: Role, values: Sequence[Value]) -> str:
    """spaCy's labels vote, but it calls many an unknown place a person, and the preposition knows better."""
    votes = Counter(_TYPE_OF_LABEL.get(value.last.label, "other") for value in values)
    preposition = (
        role.outer_preposition if role.preposition == "of" and role.outer_preposition else role.preposition
    )
    if role.governor == "direction" or preposition in ("in", "near", "within", WITHIN):
        votes["place"] += votes.pop("person", 0) + len(values) // 5
    elif role.preposition == "by":
        votes["person"] += votes.pop("place", 0)
    if role.noun and _TYPE_OF_LABEL.get(role.noun) is None and votes["place"] < 0.9 * len(values):
        return "other"
    best = max(sorted(votes), key=votes.__getitem__)
    return best if votes[best] >= 0.4 * len(values) else "other"


def _shared_noun(values: Sequence[Value], category: Category) -> str:
    """A word that many different values have in common, such as "Bank", or that often introduces them."""
    names = {value.last.text: value for value in values if value.last.kind is Kind.NAME}
    inside = Counter(
        word for name in names if " " in name for word in dict.fromkeys(name.split()) if len(word) > 3
    )
    before = Counter(w.text for v in names.values() for w in v.phrase.words[-2:-1] if w.tag == "NN")
    for counts, share in ((inside, 0.35), (before, 0.2)):
        for word, count in counts.most_common(1):
            if count >= max(2, share * len(names)):
                return word
    return ""


def _head_name(role: Role, values: Sequence[Value], type_: str, category: Category) -> str:
    verb, preposition = role.verb, role.preposition
    link = f"{verb}_{preposition.replace(' ', '_')}"
    shared = _shared_noun(values, category) if role.kind is Kind.NAME else ""
    if role.noun:
        return _ROLES.get(f"{role.noun}_", role.noun)
    if role.governor == "direction":
        return "nearby_place"
    if preposition == "by":
        agent = _derive(verb, ("or", "er", "r"), category) if role.participle else "creator"
        return _join(role.subject, agent or f"{role.participle}_by")
    if preposition == WITHIN:
        event = _event(role, category)
        return shared or _join("" if event == "location" or verb == "be" else event, "region")
    if link in _ROLES and not (role.governor or (role.object and preposition)):
        return _join(role.subject, _ROLES[link]) if _ROLES[link] not in ("subject", "cast") else _ROLES[link]
    if _defines(role) and role.kind is Kind.PLAIN:
        return "occupation" if category.about_people else "type"
    if verb == "be" and role.subject and preposition == CORE:
        return role.subject
    if (
        category.about_people
        and type_ == "organisation"
        and preposition in ("at", "for", CORE)
        and verb in _EMPLOYMENT
    ):
        return "employer"
    noun = role.governor or role.object
    if type_ == "place":
        event = "location" if verb == "be" and not role.subject else _event(role, category)
        if event == "location":
            return (
                shared
                or (
                    _join(noun, "of") if preposition == "of" and not role.outer_preposition else role.governor
                )
                or event
            )
        return _join(event, "place")
    if shared:
        return shared
    if role.kind is Kind.PLAIN and noun and preposition in ("in", "of", "to", "on") and category.about_people:
        return (
            "field" if preposition != "of" or noun in english.TITLES or noun == "field" else _join(noun, "of")
        )
    if noun:
        return _join(noun, preposition)
    if type_ == "work":
        return "work"
    if preposition:
        return _join(role.subject, role.participle or verb, preposition)
    return _event(role, category) if type_ == "other" else _join(_event(role, category), type_)
