"""A slot's name and type, from its values and from the words that govern it."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from eatm.templates.clauses import english, kinds
from eatm.templates.clauses.category import Category
from eatm.templates.clauses.clause import CORE, WITHIN
from eatm.templates.clauses.frames import Value
from eatm.templates.clauses.kinds import Kind

_TYPE_OF_LABEL = english.word_table(
    "person: PERSON, organisation: ORG, place: GPE LOC FAC, work: WORK_OF_ART"
)
# Nouns that no suffix makes from their verb.
_EVENTS = english.word_table("""
    birth: bear born, death: die, marriage: marry, award: win receive award earn share, founding: found establish,
    construction: build construct, location: be locate situate lie find occur, service: serve, opening: open, start: begin start,
    closure: close, publication: publish, recording: record, sale: sell, study: study, move: move, discovery: discover,
    flight: fly, description: describe, acquisition: acquire, headquarters: base headquarter, filming: shoot film""")
# What a verb calls its object ("marry"), or the object of one of its prepositions ("marry_to").
_ROLES = english.word_table("""
    alias: know_as know_by call refer_to_as title nickname, known_for: know_for note_for remember_for famous_for notable_for,
    spouse: marry marry_to married_to, award: win award receive share earn, nomination: nominate_for, cast: star,
    namesake: name_after name_for, source: base_on base_upon adapt_from, role: play portray appear_as star_as role_as role_of,
    position: serve_as work_as appoint appoint_as elect elect_as become, food: feed_on eat,
    subject: work_on focus_on deal_with concern depict explore centre_on center_on revolve_around be_about,
    field: study specialize_in specialise_in,
    contribution: contribute_to contribution_to, residence: live_in reside_in settle_in, hometown: raise_in grow_up_in,
    holding: own operate, headquarters: base_in headquarter_in,
    contents: contain include consist_of comprise, product: produce manufacture sell provide offer market,
    discovery: discover, invention: invent, publication: publish write author, habitat: inhabit,
    predecessor: succeed replace, successor: succeed_by replace_by follow_by, feature: feature have,
    destination: move_to return_to emigrate_to immigrate_to relocate_to go_to travel_to come_to,
    creation: develop introduce propose formulate create devise pioneer design build""")
# What a noun calls the object of its "of".
_COMPLEMENTS = english.word_table("""
    type: species kind type form genus breed, product: manufacturer producer provider maker supplier developer,
    publication: author, subject: story tale account, source: adaptation remake, distinction: one, award: recipient winner,
    parent: son daughter child, field: field area professor lecturer bachelor master doctor""")
_ROLES_OF_NO_TYPE = ("alias", "award", "nomination", "position")
_MEASURES = english.word_table("length: long, height: high tall, width: wide, depth: deep, age: old")
_MEASURE = re.compile(r"(?:th|ght|span|tion|tude|ity|area|size)$")
_DWELLING = english.word_set("be find grow live occur locate situate lie set stand")
_AREAS = english.word_set(
    "country state province region district county municipality parish city town village island canton commune constituency department territory"
)
_MAKERS = ("artist", "author", "writer", "composer")
_EMPLOYMENT = english.word_set("work teach serve join be become appoint")
_HEAD_OF_NAME = re.compile(r"(\w+)(?: (?:of|for|in|at) |$)")


class Role(NamedTuple):
    """Where a slot stands. Words are lemmas, and empty where there is none."""

    kind: Kind
    subject: str  # a part of the entity
    verb: str
    inflected: str  # the verb as it is written
    passive: bool
    object: str  # the verb's own, if that is a fixed word
    preposition: str
    governor: str  # the fixed noun on which the slot's phrase hangs
    previous: str | None  # the marker of the part before, if there is one
    noun: str  # the fixed word beside the slot in its phrase
    is_modifier: bool
    is_bare: bool  # without an article

    @property
    def defines(self) -> bool:
        return self.verb == "be" and not self.subject and self.preposition == CORE

    def by_verb(self, preposition: str | None) -> str:
        return _ROLES.get(_join(self.verb, *(preposition or "").split()), "")


class Description(NamedTuple):
    """A vague name only repeats the words before the slot, for want of a better one."""

    name: str
    type: str
    is_vague: bool = False


def describe_slot(role: Role, values: Sequence[Value], category: Category) -> Description:
    if role.kind is kinds.DATE:
        found = Description(_date_name(role, category), "date")
    elif role.kind in (kinds.QUANTITY, kinds.ORDINAL):
        name = _quantity_name(role, values, category)
        found = Description(name or _join(_event(role, category), "amount"), "quantity", is_vague=not name)
    elif role.kind is kinds.DEMONYM:
        found = Description(_join("" if role.defines else role.noun, "nationality"), "place")
    elif role.kind is kinds.DIRECTION:
        found = Description("direction", "other")
    elif role.is_modifier:
        found = Description(_modifier_name(role, values, category), "other")
    else:
        type_ = _type_of_names(role, values) if role.kind is kinds.NAME else "other"
        name = _name_by_grammar(role, type_, category) or _name_by_values(role, values, type_, category)
        fallback = _join(
            role.governor or role.object or _join(role.subject, role.inflected), role.preposition
        )
        if fallback == _join(role.subject, role.inflected):  # a verb alone is no name for its object
            fallback = _join(fallback, "as" if role.passive else "item" if type_ == "other" else type_)
        found = Description(
            name or fallback, "other" if name in _ROLES_OF_NO_TYPE else type_, is_vague=not name
        )
    return found._replace(name=re.sub(r"\W+", "_", found.name.replace(".", "")).strip("_") or found.type)


def _join(*words: str) -> str:
    return "_".join(dict.fromkeys(filter(None, words)))


def _derive(verb: str, suffixes: Sequence[str], category: Category) -> str:
    """The first noun made from the verb with one of `suffixes` that the corpus itself uses."""
    stems = (verb, verb.removesuffix("e"), verb + verb[-1:], verb.removesuffix("y") + "i")
    return next(
        (stem + suffix for suffix in suffixes for stem in stems if stem + suffix in category.nouns), ""
    )


def _event(role: Role, category: Category) -> str:
    """A noun for what the clause tells of."""
    if (role.object and _EVENTS.get(role.verb, "award") in ("award", "location", "start")) or (
        role.subject and role.verb == "be"
    ):
        return _join(role.subject, role.object)
    verb = role.verb
    noun = _EVENTS.get(verb) or _derive(verb, ("ion", "ation", "ition", "ment", "ance", ""), category)
    return _join(role.subject, noun or (verb[:-1] + "ion" if verb.endswith("ate") else role.inflected))


def _date_name(role: Role, category: Category) -> str:
    if role.is_modifier:
        return _join("" if role.defines else role.noun, "year")
    event = role.governor or _event(role, category)
    if event == "location" or role.verb in ("become", "appoint", "name"):
        event = role.object or ("appointment" if category.about_people else "")
    if role.preposition in ("from", "since", "between"):
        return _join(event, "start", "date")
    if role.preposition in ("to", "until", "and", "through"):
        return _join(event, "end", "date")
    return _join(event, "date")


def _quantity_name(role: Role, values: Sequence[Value], category: Category) -> str:
    def mostly(shape: str) -> bool:
        return 2 * sum(bool(re.search(shape, value.last.text)) for value in values) > len(values)

    is_length = mostly(r"(?:\b[ckm]?m|met(?:er|re)s|mi|miles|ft|feet|inches)$")
    if role.kind is kinds.ORDINAL:
        return _join(role.noun, "number" if mostly(english.ORDINAL.pattern) else "rank")
    if values[0].phrase.head.kind is kinds.DIRECTION or (
        is_length and _EVENTS.get(role.verb) == "location" and not (role.subject or role.governor)
    ):
        return "distance"
    if role.is_modifier and role.noun in _MEASURES:
        return _join(role.subject, _MEASURES[role.noun])
    measure = role.governor or (role.subject if role.verb == "be" and role.preposition == CORE else "")
    if _MEASURE.search(measure) or (measure and not role.is_modifier and not is_length):
        return measure
    if role.is_modifier:
        return _join(role.noun, "count")
    if is_length:
        return _join(measure, "size")
    if mostly(r"[$€£¥]"):
        return _join(role.subject, role.inflected, "amount")
    return "rank" if mostly(r"^(?:no\b|number|#)") else ""


def _modifier_name(role: Role, values: Sequence[Value], category: Category) -> str:
    """Genres are many, while a work's type is mostly the same one."""
    if role.kind is kinds.NAME:
        return role.noun
    commonest = max(Counter(value.last.text for value in values).values())
    is_genre = category.about_works and role.defines and commonest < 0.45 * len(values)
    return (
        "genre"
        if is_genre and category.nouns[role.noun] == max(category.nouns.values())
        else _join(role.noun, "type")
    )


def _type_of_names(role: Role, values: Sequence[Value]) -> str:
    """spaCy's labels vote, but it calls many an unknown place a person, and the preposition knows better."""
    votes = Counter(_TYPE_OF_LABEL.get(value.last.label, "other") for value in values)
    preposition = role.previous if role.preposition == "of" else role.preposition
    if (
        role.noun
        and not role.by_verb(None)
        and role.noun not in _ROLES
        and votes["place"] < 0.8 * len(values)
    ):
        return "work" if 2 * votes["work"] > len(values) else "other"
    if preposition in ("to", "from") and 3 * votes["place"] >= len(values):
        return "place"
    if role.governor == "direction" or preposition in ("in", "near", "within", WITHIN):
        votes["place"] += votes.pop("person", 0) + len(values) // 5
    elif preposition == "by":
        votes["person"] += votes.pop("place", 0)
    best = max(sorted(votes), key=votes.__getitem__)
    return best if votes[best] >= 0.4 * len(values) else "other"


def _name_by_grammar(role: Role, type_: str, category: Category) -> str:
    """The name that the verb, or a noun beside the slot, gives it whatever its values are."""
    preposition = role.preposition
    if role.noun:
        return "alias" if role.noun in english.NAMING_NOUNS else _ROLES.get(role.noun, role.noun)
    if role.governor == "direction" or (preposition == "near" and type_ == "place"):
        return "nearby_place"
    noun = role.governor or role.object
    name = _ROLES.get(_join(noun, preposition), "") if noun else role.by_verb(preposition)
    if role.governor and role.kind is kinds.PLAIN and role.previous == "for":  # "known for the theory of ..."
        return "award_reason" if role.by_verb(None) == "award" else role.by_verb("for")
    if (name == "alias" and not role.passive) or (name == "role" and type_ != "person" and not noun):
        return ""
    if name == "destination" and role.kind is not kinds.NAME:
        return ""
    if name and (
        name not in _ROLES_OF_NO_TYPE or role.kind is kinds.NAME or name == "alias" or category.about_people
    ):
        return role.subject if name == "contents" and role.subject else _join(role.subject, name)
    if (
        preposition == "of"
        and role.governor in _COMPLEMENTS
        and (role.kind is kinds.PLAIN or type_ != "place")
    ):
        return _COMPLEMENTS[role.governor]
    if preposition == "by" and role.kind is kinds.NAME:
        return _agent_name(role, category)
    if role.defines:
        return "occupation" if category.about_people else "description" if role.is_bare else "type"
    if role.verb == "be" and role.subject and role.previous is None and preposition == CORE:
        return _join(role.subject, "description" if role.kind is kinds.PLAIN else "")
    if category.about_people and type_ == "organisation" and preposition in ("at", "for", CORE):
        return "employer" if role.verb in _EMPLOYMENT else ""
    if (
        category.about_people
        and role.kind is kinds.PLAIN
        and preposition == "for"
        and role.by_verb(None) == "award"
    ):
        return "award_reason"
    return ""


def _agent_name(role: Role, category: Category) -> str:
    if (role.previous is not None and role.by_verb(role.previous) == "source") or (
        role.governor and role.by_verb("on") == "source"
    ):
        return "source_author"
    if role.previous == CORE and role.by_verb(None):
        return _join(role.object or role.by_verb(None), "by")
    if role.passive:
        return _join(role.subject, _derive(role.verb, ("or", "er", "r"), category) or f"{role.inflected}_by")
    if role.verb == "be" and not role.subject and not role.governor:
        return max(_MAKERS, key=category.nouns.__getitem__) if category.about_works else "creator"
    return _join(role.subject, role.object, "by") if role.subject or role.object else ""


def _name_by_values(role: Role, values: Sequence[Value], type_: str, category: Category) -> str:
    preposition, noun = role.preposition, role.governor or role.object
    shared = _class_of_names(values, category) if role.kind is kinds.NAME else ""
    if type_ == "place":
        return _place_name(role, shared, category)
    if preposition == "of" and noun and (role.kind is kinds.NAME or role.previous == CORE):
        if noun in english.PARTITIVES:
            return _join(noun, "of") if noun == "part" else ""
        if role.kind is kinds.PLAIN and noun in english.TITLES:
            return "field"
        return shared if shared and not category.about_people else _join(noun, "of") * (role.kind is kinds.NAME)
    if shared:
        return shared
    if role.kind is kinds.NAME:
        return type_ if type_ == "work" else ""
    if category.about_people and noun and (preposition in ("in", "to", "on") or noun in ("field", "area")):
        return "field" if 2 * sum(not value.phrase.determiner for value in values) > len(values) else ""
    return (
        "setting"
        if preposition in ("in", "on", "at") and role.previous is None and role.verb in _DWELLING
        else ""
    )


def _place_name(role: Role, shared: str, category: Category) -> str:
    event = _event(role, category).removesuffix("_location")
    is_location = event == "location" or (role.verb == "be" and not role.subject)
    if role.preposition == WITHIN or (
        role.preposition == "in" and role.previous in ("in", "within", "of", WITHIN)
    ):
        return (shared or "region") if is_location else _join(event, "region")
    if role.preposition in ("between", "and"):
        return "neighbour" if role.preposition == "between" else "other_neighbour"
    if role.preposition == "of":
        if role.previous != CORE and role.governor in _AREAS:
            return shared or role.governor
        return shared or ("location" if role.previous in ("in", "on", "at") else _join(role.governor or role.verb, "of"))
    if not is_location:
        return (
            _join(event.removesuffix("_place"), "place")
            if role.preposition != CORE
            else _join(role.inflected, "place")
        )
    if role.preposition in ("in", "at", "on", "within"):
        return shared or "location"
    return "origin" if role.preposition == "from" else _join(role.object or role.inflected, role.preposition)


def _class_of_names(values: Sequence[Value], category: Category) -> str:
    """A noun that many different names have for their head, such as "Bank", or that often introduces them."""
    names = {value.last.text: value for value in values}
    heads = Counter(match[1] for name in names if " " in name and (match := _HEAD_OF_NAME.search(name)))
    firsts = Counter(name.partition(" ")[0] for name in names if " " in name)
    before = Counter(word.text for v in names.values() for word in v.phrase.words[-2:-1] if word.tag == "NN")
    # Elsewhere in the corpus, names that end alike may come with a noun: "the label Acme Records".
    elsewhere = Counter(noun for name in names for noun in category.classifiers.get(name.rpartition(" ")[2], ()))
    for counts, share in ((heads, 0.3), (firsts, 0.7), (before, 0.2), (elsewhere, 0.2)):
        for word, count in counts.most_common(1):
            if count >= max(3, share * len(names)) and word.isalpha() and (noun := _singular(word, category)):
                return noun
    return ""


def _singular(word: str, category: Category) -> str:
    """A plural, as in "Acme Records", is no name for one of them."""
    if not word.endswith("s") or word.endswith(("ss", "us")):
        return word
    for noun, count in category.classifiers.get(word, Counter()).most_common(1):
        if count >= 5:
            return noun
    return word[:-1] if word[:-1] in category.nouns else ""
