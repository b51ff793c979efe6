"""Undoing what hides a plain statement: the active voice, "respectively", and nouns that stand for verbs."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from eatm.english import lexicon
from eatm.english.clauses.clause import ASSERTED, CORE, LOOSE, Clause, Phrase, copula
from eatm.english.morphology import participle, verb_of_agent, verbs_of_event
from eatm.english.value_grammar import DATE, ENTITY, NAME, NOUN, QUANTITY

_NAMING = ("called", "named")
_CIRCUMSTANCE = re.compile(r"(\w+?) ?(?:place|date|year)|(?:place|date|year) of (\w+)")
_NEARBY = 8  # tokens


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
    lists: dict[Phrase | None, list[Phrase]] = {}  # by the last item
    for phrase in phrases:
        lists[phrase] = [*lists.pop(phrase.follows, ()), phrase]
    return [items for items in lists.values() if len(items) > 1]


def restated(clauses: list[Clause]) -> list[Clause]:
    """Each clause with the entity or its part for a subject, where it has either, and what it implies."""
    for clause in clauses:  # "a pub called ENT"
        if clause.verb in _NAMING and clause.is_inferred and clause.subject.head.kind == NOUN:
            clause.subject.names = next(
                (one for one in clause.objects if one.is_entity), clause.subject.names
            )
        elif clause.verb in _NAMING and any(one.is_entity or one.is_entitys for one in clause.phrases):
            clause.subject.names = None  # a namesake: "the comet Voss is named after her"
    found: list[Clause] = []
    defined: set[Phrase] = set()
    for clause in clauses:
        for phrase in clause.subjects + clause.phrases:
            entity = phrase.names
            if entity and entity not in clause.subjects and entity.is_entity and phrase not in defined:
                defined.add(phrase)
                found.append(_definition(phrase, entity, clauses))
            elif phrase.parent and phrase.parent.is_entity and phrase.marker not in (LOOSE, "of"):
                beside = phrase.moved(phrase.marker)  # "ENT in Dublin"
                found.append(copula(phrase.parent, beside))
                beside.names = None
        _simplify(clause)
        found.append(clause := _turned(clause))
        if clause.status == ASSERTED:
            found += _implied(clause)
    return found


def _definition(phrase: Phrase, entity: Phrase, clauses: list[Clause]) -> Clause:
    clause = copula(entity, replace(phrase, marker=CORE, parent=None, article="a"))
    for other in clauses:
        if phrase in other.subjects or phrase in other.objects:
            is_all = other.key == "be" or other.verb in _NAMING
            own = (
                one
                for one in other.phrases
                if (is_all or one.parent is phrase) and one.marker not in (CORE, "of")
            )
            clause.phrases += (one.moved(one.marker) for one in own)
    return clause


def _simplify(clause: Clause) -> None:
    """Of several subjects keep the entity, drop "a number of", and read "size of ENT" as "ENT's size"."""
    for subject in clause.subjects:
        if (subject.names or subject).is_entity:
            clause.subjects = [subject.names or subject]
            break
    for phrase in clause.phrases:
        if (
            (parent := phrase.parent) is None
            or parent.head.kind != NOUN
            or phrase.marker not in ("of", "for", "at")
        ):
            continue
        if phrase.is_entity and parent.article in ("the", ""):
            parent.owner = phrase.words
            clause.phrases = [one for one in clause.phrases if one is not phrase]
        elif phrase.marker == "of" and phrase.head.kind == NOUN and _only_counts(parent):
            phrase.marker, phrase.parent = parent.marker, parent.parent
            clause.phrases = [one for one in clause.phrases if one is not parent]


def _only_counts(phrase: Phrase) -> bool:
    return phrase.head.text in lexicon.PARTITIVES and phrase.article != "the" and len(phrase.words) < 3


def _turned(clause: Clause) -> Clause:
    """ "Ida founded ENT" as "ENT was founded by Ida", and "Ida is its founder" as "Its founder is Ida"."""
    subject, is_copula = clause.subject, clause.key == "be"
    if subject.is_entity or (subject.is_entitys and is_copula):
        return clause
    marker = "by" if clause.is_passive else CORE
    phrases = (one for one in clause.phrases if one.marker == marker and not one.parent and not one.is_denied)
    topic = next((one for one in phrases if one.is_entity or _is_part(one, clause)), None)
    if topic is None or any(not one.follows for one in clause.objects[1:]):  # "won her a prize"
        return clause
    moved = {one: one.moved(CORE if clause.is_passive or is_copula else "by") for one in clause.subjects}
    rest = (one for one in clause.phrases if one.marker != marker or one.parent)
    rehung = (replace(one, parent=moved[one.parent]) if one.parent in moved else one for one in rest)
    turned = replace(clause, subjects=[topic], phrases=[*moved.values(), *rehung], auxiliary="")
    if not is_copula:
        turned.is_passive, turned.is_finite, turned.has_either_voice = not clause.is_passive, False, False
        turned.verb = participle(clause.lemma) if turned.is_passive else clause.verb
    return turned


def _is_part(phrase: Phrase, clause: Clause) -> bool:
    """Whether an object is something of the entity's, of which a name or a number is said."""
    if clause.key == "be":
        return phrase.is_entitys and clause.subject.head.kind in (NAME, QUANTITY)
    if clause.is_passive or clause.subject.head.kind != NAME or phrase.head.kind != NOUN:
        return False
    return phrase.is_entitys or (
        phrase.article == "the" and not any(one.parent is phrase for one in clause.phrases)
    )


def _implied(clause: Clause) -> Iterator[Clause]:
    subject, is_copula = clause.subjects[0], clause.key == "be"
    if is_copula and clause.is_about_part:
        yield from _by_noun(clause, subject, clause.objects)
    for phrase in (subject, *clause.phrases):
        if phrase.owner and phrase.is_entitys:
            *before, head = phrase.words
            if head.kind == NAME and before and before[-1].kind == NOUN:  # "its founder Ida Voss"
                yield from _by_noun(clause, replace(phrase, words=before), [Phrase([head])])
            elif head.kind == NOUN and not before:
                yield from _of_event(clause, phrase)
        elif phrase.marker == "with" and subject.is_entity and phrase.head.kind in (NOUN, QUANTITY):
            below = [one for one in clause.phrases if one.parent is phrase]
            if is_copula or any(word.kind == QUANTITY for one in (phrase, *below) for word in one.words):
                had = phrase.moved(CORE)  # "with a length of 3 m"
                phrases = [had, *(replace(one, parent=had) for one in below)]
                yield Clause(
                    [subject], "has", "have", "have", phrases=phrases, is_finite=False, source=clause
                )
        elif is_copula and phrase.marker == "of" and phrase.parent and phrase.parent.names is subject:
            key = verb_of_agent(phrase.parent.head.text)  # "is the winner of"
            yield from (
                [Clause([subject], "", key, key, phrases=[phrase.moved(CORE)], source=clause)] if key else ()
            )


def _by_noun(clause: Clause, part: Phrase, values: Sequence[Phrase]) -> Iterator[Clause]:
    """ "Its founder is Ida" and "Her birthplace is Oslo" have verbs in their subjects."""
    of = [f"of {one.head.text}" for one in clause.phrases if one.parent is part]
    if event := _CIRCUMSTANCE.fullmatch(" ".join([*(word.text for word in part.words[-2:]), *of])):
        for key in verbs_of_event(event[1] or event[2]):
            yield _passive(clause, part, key, [one.moved("in") for one in values])
    elif not of and (done := verb_of_agent(part.head.text)):
        yield _passive(clause, part, done, [one.moved("by") for one in values])


def _of_event(clause: Clause, event: Phrase) -> Iterator[Clause]:
    """As in "her launch in 1974"."""
    after = [one for one in clause.phrases if 0 < one.words[0].index - event.head.index < _NEARBY]
    own = [one for one in after[:2] if one.marker in ("in", "on", "by") and one.parent is after[0].parent]
    if (
        own
        and own[0] is after[0]
        and (event is not clause.subject or own[0].parent or own[0].head.kind == DATE)
    ):
        for key in verbs_of_event(event.head.text):
            yield _passive(clause, event, key, [one.moved(one.marker) for one in own])


def _passive(source: Clause, part: Phrase, key: str, phrases: list[Phrase]) -> Clause:
    """It has no verb of its own to show, so it is matched but not learned."""
    clause = Clause(
        [Phrase([replace(part.head, kind=ENTITY)])], "", key, key, True, phrases=phrases, source=source
    )
    clause.has_either_voice = all(one.marker != "by" for one in phrases)
    return clause
