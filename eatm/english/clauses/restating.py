"""Undoing what hides a plain statement: the active voice, "respectively", and nouns that stand for verbs."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from eatm.english import lexicon
from eatm.english.clauses.assembly import copula
from eatm.english.clauses.clause import ASSERTED, CORE, Clause, Phrase
from eatm.english.morphology import participle, stem, verb_of_agent, verb_of_event
from eatm.english.values import DATE, NAME, NOUN, QUANTITY

_NAMING = frozenset(map(stem, ("called", "named")))
_CIRCUMSTANCE = re.compile(r"(\w+?) ?(?:place|date|year)|(?:place|date|year) of (\w+)")


def paired_off(clauses: list[Clause]) -> list[Clause]:
    """With "respectively", the first of each list go together, and so do the second."""
    paired = []
    for clause in clauses:
        sharing = [other for other in clauses if other.phrases is clause.phrases]
        lists = _lists([*clause.subjects, *clause.phrases])
        length = len(lists[-1]) if lists else 0
        lists = [items for items in lists if len(items) == length]
        if len(lists) + (len(sharing) == length) < 2:
            paired.append(clause)
            continue
        for place in [sharing.index(clause)] if len(sharing) == length else range(length):
            others = [item for items in lists for item in items if item is not items[place]]
            kept = [one for one in clause.phrases if one not in others and one.parent not in others]
            subjects = [one for one in clause.subjects if one not in others]
            paired.append(replace(clause, subjects=subjects, phrases=kept))
    return paired


def _lists(phrases: Sequence[Phrase]) -> list[list[Phrase]]:
    lists: list[list[Phrase]] = []
    for phrase in phrases:
        own = next((items for items in lists if items[-1] is phrase.follows), None)
        own.append(phrase) if own else lists.append([phrase])
    return [items for items in lists if len(items) > 1]


def about_the_entity(clauses: list[Clause]) -> Iterator[Clause]:
    """Each clause with the entity or its part for a subject, where it has either, and what it implies."""
    for clause in clauses:  # "a pub called ENT"
        if clause.key in _NAMING and clause.is_passive and clause.is_inferred:
            entity = next((one for one in clause.objects if one.is_entity), None)
            if entity and clause.subject.head.kind == NOUN:
                clause.subject.names = entity
    defined: set[Phrase] = set()
    for clause in clauses:
        for phrase in (*clause.subjects, *clause.phrases):
            if phrase.names and phrase.names.is_entity and phrase.names not in clause.subjects:
                if phrase not in defined:
                    defined.add(phrase)
                    yield _definition(phrase, phrase.names, clauses)
        if beside := [
            one for one in clause.phrases if one.parent and one.parent.is_entity
        ]:  # "ENT in Dublin"
            phrases = [one.moved(one.marker) for one in beside if one.marker not in ("+", "of")]
            yield replace(copula(beside[0].parent, beside[0].moved(CORE)), phrases=phrases)
        clause = _turned(_simplified(clause))
        yield clause
        if clause.status == ASSERTED:
            yield from _implied(clause)


def _definition(phrase: Phrase, entity: Phrase, clauses: list[Clause]) -> Clause:
    around = (
        one
        for clause in clauses
        if phrase in (*clause.subjects, *clause.objects)
        for one in clause.phrases
        if clause.key == "be" or clause.key in _NAMING or one.parent is phrase
    )
    details = [replace(one, parent=None) for one in around if one.marker not in (CORE, "of")]
    clause = copula(entity, replace(phrase, marker=CORE, parent=None, article="a"))
    clause.phrases += details
    return clause


def _simplified(clause: Clause) -> Clause:
    """Without "a number of", and with "the wingspan of ENT" as "ENT's wingspan"."""
    subjects = [one.names if one.names and one.names.is_entity else one for one in clause.subjects]
    clause.subjects = [next((one for one in subjects if one.is_entity), subjects[0])]
    if len(subjects) > 1 and not clause.subject.is_entity:
        clause.subjects = subjects
    for phrase in [one for one in clause.phrases if one.parent and one.marker in ("of", "for", "at")]:
        parent = phrase.parent
        assert parent is not None
        if phrase.is_entity and parent.head.kind == NOUN and parent.article in ("the", ""):
            parent.owner = phrase.words
            clause.phrases = [one for one in clause.phrases if one is not phrase]
        elif phrase.marker == "of" and parent.head.text in lexicon.PARTITIVES and phrase.head.kind == NOUN:
            if parent.article != "the" and len(parent.words) < 3:
                phrase.marker, phrase.parent = parent.marker, parent.parent
                clause.phrases = [one for one in clause.phrases if one is not parent]
    return clause


def _turned(clause: Clause) -> Clause:
    """ "Ida founded ENT" as "ENT was founded by Ida", and "Ida is its founder" as "Its founder is Ida"."""
    subject = clause.subject
    if subject.is_entity or (subject.is_entitys and clause.key == "be"):
        return clause
    is_agent = subject.head.kind == NAME
    marker = "by" if clause.is_passive else CORE
    for phrase in clause.phrases:
        if phrase.marker != marker or phrase.parent or phrase.is_denied:
            continue
        if clause.key == "be":
            fits = phrase.is_entity or (phrase.is_entitys and subject.head.kind in (NAME, QUANTITY))
        else:
            is_part = is_agent and not clause.is_passive and phrase.head.kind == NOUN
            fits = phrase.is_entity or (is_part and (phrase.is_entitys or _is_sole_definite(phrase, clause)))
        if fits:
            role = CORE if clause.is_passive or clause.key == "be" else "by"
            moved = {one: one.moved(role) for one in clause.subjects}
            rest = [
                replace(one, parent=moved[one.parent]) if one.parent in moved else one
                for one in clause.phrases
                if one.marker != marker or one.parent
            ]
            turned = replace(clause, subjects=[phrase], phrases=[*moved.values(), *rest], auxiliary="")
            if clause.key != "be":
                turned.is_passive, turned.is_finite = not clause.is_passive, False
                turned.verb = participle(clause.lemma) if turned.is_passive else clause.verb
                turned.auxiliary = "is" if turned.is_passive and clause.verb.endswith("s") else ""
            return turned
    return clause


def _is_sole_definite(phrase: Phrase, clause: Clause) -> bool:
    return phrase.article == "the" and not any(one.parent is phrase for one in clause.phrases)


def _implied(clause: Clause) -> Iterator[Clause]:
    """ "Its founder is Ida", "Her birthplace is Oslo", "Her launch in 1974", "with a length of 3 m"."""
    subject = clause.subject

    def implied(subject: Phrase, key: str, phrases: list[Phrase], is_passive: bool = True) -> Clause:
        verb = "has" if key == "have" else ""
        own = Clause([subject], verb, key, key, is_passive, phrases=phrases, is_finite=False, source=clause)
        own.has_either_voice = all(one.marker == "in" for one in phrases)
        return own

    if clause.key == "be" and clause.is_about_part and (objects := clause.objects):
        entity = Phrase([replace(subject.head, kind="E")])
        of = [f"of {one.head.text}" for one in clause.phrases if one.parent is subject]
        if event := _CIRCUMSTANCE.fullmatch(" ".join([*(word.text for word in subject.words[-2:]), *of])):
            yield implied(entity, verb_of_event(event[1] or event[2]), [one.moved("in") for one in objects])
        elif not of and (key := verb_of_agent(subject.head.text)):
            yield implied(entity, key, [one.moved("by") for one in objects])
    if clause.key == "be" and subject.is_entity:
        for phrase in clause.phrases:
            doer = phrase.parent
            if phrase.marker == "of" and doer and doer.names and (key := verb_of_agent(doer.head.text)):
                yield implied(subject, key, [phrase.moved(CORE)], is_passive=False)
    for phrase in (subject, *clause.phrases):
        if phrase.head.kind not in (NOUN, QUANTITY):
            continue
        if phrase.is_entitys and len(phrase.words) == 1:
            own = [one for one in clause.phrases if one.head.start > phrase.head.start]
            own = own[:2] if len(own) > 1 and own[1].parent is own[0].parent else own[:1]
            if own and own[0].marker in ("in", "on", "by") and own[0].words[0].index - phrase.head.index < 8:
                if phrase is not subject or own[0].parent is phrase or own[0].head.kind == DATE:
                    phrases = [one.moved(one.marker) for one in own if one.marker not in (CORE, "of")]
                    yield implied(Phrase(list(phrase.owner)), verb_of_event(phrase.head.text), phrases)
        elif phrase.marker == "with" and subject.is_entity:
            if clause.key == "be" or any(
                word.kind == QUANTITY
                for one in clause.phrases
                if phrase in (one, one.parent)
                for word in one.words
            ):
                had = phrase.moved(CORE)
                below = [replace(one, parent=had) for one in clause.phrases if one.parent is phrase]
                yield implied(subject, "have", [had, *below], is_passive=False)
