"""A slot's name and type, from its role and its values."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from eatm.patterns.clauses import english, kinds, lexicon
from eatm.patterns.clauses.category import Category
from eatm.patterns.clauses.clause import CORE, WITHIN
from eatm.patterns.clauses.frames import Value
from eatm.patterns.clauses.roles import Role, join

TYPE_OF_LABEL = english.word_table("person: PERSON, organisation: ORG, place: GPE LOC FAC, work: WORK_OF_ART")
_MEASURE = re.compile(r"(?:th|ght|span|tion|tude|ity|area|size)$")
_LENGTH = r"(?:\b[ckm]?m|met(?:er|re)s|mi|miles|ft|feet|inches)$"
_HEAD_OF_NAME = re.compile(r"(\w+)(?: (?:of|for|in|at) |$)")


class Description(NamedTuple):
    """A vague name only repeats the words before the slot, for want of a better one."""

    name: str
    type: str
    is_vague: bool = False


def describe_slot(role: Role, values: Sequence[Value], before: str, category: Category) -> Description:
    """`before` names the pattern's slot before this one."""
    if role.preposition == WITHIN:
        return Description(_region_name(role, values, before, category), "place")
    name, type_ = _name_and_type(role, values, category)
    if name:
        type_ = (
            lexicon.TYPES.get(name, lexicon.TYPES.get(name.rpartition("_")[2], type_))
            if role.kind is kinds.NAME
            else type_
        )
        return Description(_tidy(name), type_)
    if role.preposition == CORE:
        ending = "as" if role.passive else "item" if type_ == "other" else type_
    else:
        ending = role.preposition
    noun = role.governor or (role.object if role.verb in english.LIGHT_VERBS else "")
    return Description(_tidy(join(noun or join(role.subject, role.participle), ending)), type_, True)


def _region_name(role: Role, values: Sequence[Value], before: str, category: Category) -> str:
    """Of the wider place after a comma: "{birth_place}, {birth_region}"."""
    if before == "location" or before in lexicon.AREAS:
        shared = _class_of_names(values, category)
        return _tidy(shared) if shared not in ("", before) else "region" if before != "region" else "area"
    if before.endswith("_region"):
        return join(before.removesuffix("_region"), "area")
    return join(re.sub(r"_(?:place|of|in|at|to|from)$", "", before), "region")


def _tidy(name: str) -> str:
    return re.sub(r"\W+", "_", name.replace(".", "")).strip("_") or "item"


def _name_and_type(role: Role, values: Sequence[Value], category: Category) -> tuple[str, str]:
    match role.kind:
        case kinds.DATE:
            return _date_name(role, category), "date"
        case kinds.ORDINAL:
            return join(
                role.noun, "number" if _mostly(english.ORDINAL.pattern, values) else "rank"
            ), "quantity"
        case kinds.QUANTITY:
            return _quantity_name(role, values), "quantity"
        case kinds.DEMONYM:
            return join("" if role.defines else role.noun, "nationality"), "place"
        case kinds.DIRECTION:
            return "direction", "other"
    if role.is_modifier:
        return role.noun if role.kind is kinds.NAME else _modifier_name(role, values, category), "other"
    if role.kind is kinds.PLAIN:
        return _name_in_lexicon(role, values, "other", category) or _common_noun_name(
            role, values, category
        ), "other"
    type_ = _type_of_names(role, values)
    return _name_in_lexicon(role, values, type_, category) or _proper_noun_name(
        role, values, type_, category
    ), type_


def _mostly(shape: str, values: Sequence[Value]) -> bool:
    return 2 * sum(bool(re.search(shape, value.last.text)) for value in values) > len(values)


def _date_name(role: Role, category: Category) -> str:
    if role.is_modifier:
        return join("" if role.defines else role.noun, "year")
    event = role.governor if role.governor and role.preposition == "of" else role.event(category)
    is_office = role.object in english.TITLES and role.object not in lexicon.DEGREES
    if role.verb in ("become", "appoint", "name", "elect") and (is_office or not role.object):
        event = "election" if role.verb == "elect" else "appointment" if category.about_people else "status"
    elif role.verb == "be" and is_office:
        event = "service"
    elif event == "location" or role.object in english.PARTITIVES:
        event = "" if role.verb == "be" else role.object or role.participle
    if role.preposition in ("from", "since", "between"):
        return join(event, "start", "date")
    return join(event, "end" if role.preposition in ("to", "until", "and", "through") else "", "date")


def _quantity_name(role: Role, values: Sequence[Value]) -> str:
    is_length = _mostly(_LENGTH, values)
    locates = lexicon.EVENTS.get(role.verb) == "location" and not (role.subject or role.governor)
    if role.is_modifier and role.noun in lexicon.DIMENSIONS:
        return join(role.subject, lexicon.DIMENSIONS[role.noun])
    if role.noun == "direction" or (is_length and locates):
        return "distance"
    measure = role.governor or (role.subject if role.describes_part else "")
    if _MEASURE.search(measure) or (measure and not role.is_modifier and not is_length):
        return measure
    if role.is_modifier:
        return join(role.noun, "count")
    if is_length:
        return join(measure, "size")
    if _mostly("[$€£¥]", values) and role.verb not in ("be", "have"):
        return join(role.subject, role.participle, "amount")
    return "rank" if _mostly(r"^(?:no\b|number|#)", values) else ""


def _modifier_name(role: Role, values: Sequence[Value], category: Category) -> str:
    """Genres are many, while the works of a category are mostly of one type."""
    varies = max(Counter(value.last.text for value in values).values()) < 0.45 * len(values)
    is_genre = category.about_works and role.defines and role.noun == category.noun and varies
    return "genre" if is_genre else join(role.noun, "type")


def _type_of_names(role: Role, values: Sequence[Value]) -> str:
    """spaCy's labels vote, but it calls many an unknown place a person, and the preposition knows better."""
    votes = Counter(TYPE_OF_LABEL.get(value.last.label, "other") for value in values)
    preposition = role.previous if role.preposition == "of" else role.preposition
    # Names that need a noun to introduce them, as in "the genus Felis", are beyond spaCy's labels.
    if role.noun not in ("", *lexicon.ROLES) and not role.verb_calls() and votes["place"] < 0.8 * len(values):
        return "work" if 2 * votes["work"] > len(values) else "other"
    if preposition in ("to", "from") and 3 * votes["place"] >= len(values):
        return "place"
    if role.governor == "direction" or preposition in ("in", "near", "within", WITHIN):
        votes["place"] += votes.pop("person", 0) + len(values) // 5
    elif preposition == "by":
        votes["person"] += votes.pop("place", 0)
    best = max(sorted(votes), key=votes.__getitem__)
    return best if votes[best] >= 0.4 * len(values) else "other"


def _name_in_lexicon(role: Role, values: Sequence[Value], type_: str, category: Category) -> str:
    """The name that a word before the slot gives it, unless the values speak against that."""
    if role.noun == "no":
        return "number"
    if role.noun:
        return "alias" if role.noun in english.NAMING_NOUNS else lexicon.ROLES.get(role.noun, role.noun)
    if role.object in lexicon.DEGREES and role.preposition in ("from", "at") and role.kind is kinds.NAME:
        return _school_name(category)
    if role.kind is kinds.PLAIN and "for" in (role.preposition, role.previous):
        if role.verb_calls() == "award":
            return "award_reason"
        if role.governor:  # "known for the theory of ..."
            return role.verb_calls("for")
    noun = role.governor or role.object
    name = lexicon.ROLES.get(join(noun, role.preposition), "") if noun else role.verb_calls(role.preposition)
    match name:
        case "alias" | "title":
            fits = role.passive
        case "school":
            return _school_name(category) if role.kind is kinds.NAME else ""
        case "position" if not category.about_people:
            return "status" if role.verb == "become" else "function"
        case "residence" | "headquarters" if (name == "residence") != category.about_people:
            return "residence" if category.about_people else ""
        case "work":
            fits = type_ == "work" or _mostly_hold_titles(values)
        case "role":
            fits = type_ == "person" or bool(noun)
        case "destination" | "award" | "team" | "venture":
            fits = role.kind is kinds.NAME or (name == "award" and role.passive)
        case "affiliation":
            fits = category.about_people
        case "contents" if role.subject and (
            role.kind is kinds.NAME or (role.is_plural and role.verb == "include")
        ):
            return role.subject if role.subject != "part" else "part_contents"
        case _:
            fits = bool(name) and (name == "native_range" or not (role.governor and type_ == "place"))
    return join(role.subject, name) if fits else ""


def _school_name(category: Category) -> str:
    return "university" if category.name_words["University"] > category.name_words["School"] else "school"


def _mostly_hold_titles(values: Sequence[Value]) -> bool:
    return 3 * sum(value.last.kind is kinds.NAME for value in values) > len(values)


def _common_noun_name(role: Role, values: Sequence[Value], category: Category) -> str:
    if role.defines:
        return "occupation" if category.about_people else "type" if role.has_article else "description"
    if role.describes_part:
        return join(role.subject, "description")
    if category.about_people and (role.governor or role.object) and role.preposition in ("in", "to", "on"):
        is_bare = 2 * sum(not value.phrase.determiner for value in values) > len(values)
        return "field" if is_bare else ""
    locates = role.verb in lexicon.DWELLING and role.preposition in ("in", "on", "at")
    return "setting" if locates and role.previous is None else ""


def _proper_noun_name(role: Role, values: Sequence[Value], type_: str, category: Category) -> str:
    if role.preposition == "by":
        return _agent_name(role, category)
    if role.describes_part:
        return role.subject
    employs = role.verb in lexicon.EMPLOYMENT and role.preposition in ("at", "for", CORE)
    leads = (role.governor in english.TITLES or role.governor in lexicon.STAFF) and role.preposition == "of"
    is_workplace = type_ == "organisation" or (
        type_ != "person" and (role.preposition == "at" or role.verb == "join")
    )
    if category.about_people and is_workplace and (employs or leads):
        return "employer"
    shared = _class_of_names(values, category)
    is_site = role.preposition == "at" and lexicon.EVENTS.get(role.verb) in ("birth", "death")
    is_spatial = role.preposition not in ("for", "against", "with", "as", "after", "before", "during")
    if (type_ == "place" and is_spatial) or is_site or role.governor == "direction":
        return _place_name(role, shared, category)
    is_defined = role.verb == "be" and not role.subject and category.noun in (role.governor, role.object)
    if is_defined and category.about_works and role.preposition in ("of", "from") and type_ != "work":
        return _maker_name(category)
    if role.preposition == "of" and role.governor in lexicon.AREAS:
        return role.governor
    if role.preposition == "of" and role.governor:
        return shared if shared and not category.about_people else join(role.governor, "of")
    return shared or ("work" if type_ == "work" and (category.about_people or category.about_works) else "")


def _agent_name(role: Role, category: Category) -> str:
    if role.previous is not None and role.verb_calls("on" if role.governor else role.previous) == "source":
        return "source_author"
    if role.previous == CORE and role.verb_calls():
        return join(role.object or role.verb_calls(), "by")
    if role.passive:
        return join(role.subject, role.derive(("or", "er", "r"), category) or f"{role.participle}_by")
    if role.verb == "be" and not role.subject and not role.governor:
        return _maker_name(category)
    return join(role.subject, role.object, "by") if role.subject or role.object else ""


def _maker_name(category: Category) -> str:
    maker = max(lexicon.MAKERS, key=category.nouns.__getitem__)
    return maker if category.about_works and category.nouns[maker] else "creator"


def _place_name(role: Role, shared: str, category: Category) -> str:
    preposition, previous = role.preposition, role.previous
    event = role.event(category).removesuffix("_location").removesuffix("_place")
    locates = event == "location" or (role.verb == "be" and not role.subject)
    if role.governor == "direction" or preposition == "near":
        return "nearby_place"
    if preposition == "in" and previous in ("in", "within", "of", WITHIN):
        return (shared or "region") if locates else join(event, "region")
    if (preposition, previous) == ("to", "from"):
        return "range_end" if locates else "destination"
    if preposition == "from" and role.is_continued:
        return "range_start" if locates else "origin"
    if preposition in ("between", "and"):
        return "neighbour" if preposition == "between" else "other_neighbour"
    if preposition == "of":
        if role.governor in lexicon.AREAS or role.governor == category.noun:
            is_entity = previous == CORE and role.verb == "be"  # "is a city of Peru"
            return shared or ("location" if is_entity else role.governor)
        return shared or (
            "location" if previous in ("in", "on", "at", "to") else join(role.governor or role.verb, "of")
        )
    if not locates:
        return join(event if preposition else role.participle, "place")
    if preposition in ("in", "at", "on", "within"):
        return shared or "location"
    return "origin" if preposition == "from" else join(role.object or role.participle, preposition)


def _class_of_names(values: Sequence[Value], category: Category) -> str:
    """A noun that many different names have for their head, such as "Bank", or that often introduces them."""
    names = {value.last.text: value for value in values}
    long_names = [name for name in names if " " in name]
    heads = Counter(match[1] for name in long_names if (match := _HEAD_OF_NAME.search(name)))
    firsts = Counter(name.partition(" ")[0] for name in long_names)
    here = Counter(
        word.text for value in names.values() for word in value.phrase.words[-2:-1] if word.tag == "NN"
    )
    elsewhere = Counter(filter(None, (category.classifier(name.rpartition(" ")[2]) for name in names)))
    # Where a place may be of any size, it takes a majority to name it after one.
    are_places = 2 * sum(value.last.label == "GPE" for value in names.values()) > len(names)
    for counts, least, share in (
        (heads, 3, 0.55 if are_places else 0.3),
        (firsts, 6, 0.7),
        (here, 3, 0.2),
        (elsewhere, 4, 0.3),
    ):
        for word, count in counts.most_common(1):
            if (
                count >= max(least, share * len(names))
                and word.isalpha()
                and (noun := _singular(word, category))
            ):
                return noun
    return ""


def _singular(word: str, category: Category) -> str:
    """A plural, as in "Acme Records", is no name for one of them."""
    if not word.endswith("s") or word.endswith(("ss", "us")):
        return word
    is_also_singular = 5 * category.name_words[word[:-1].title()] >= category.name_words[word.title()]
    return word[:-1] if is_also_singular else category.classifier(word)
