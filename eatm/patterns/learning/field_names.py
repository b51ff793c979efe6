"""A slot's name, from the corpus's own words: those that govern it, or a noun that its values share."""

import re
from collections import Counter
from collections.abc import Container, Sequence
from statistics import mode
from typing import NamedTuple

from eatm.english.clauses.clause import CORE, Clause
from eatm.english.lexicon import PLACING_VERBS, PREPOSITIONS, UNTELLING
from eatm.english.morphology import (
    DIMENSIONS,
    agent_nouns,
    attested,
    event_nouns,
    participle,
    stem,
    third_person,
)
from eatm.english.value_grammar import ADJECTIVE, DATE, DEMONYM, DIRECTION, NAME, NOUN, QUANTITY, RANK
from eatm.patterns.learning.clause_trees import BEFORE, KIND, ClauseTree, Node, in_plural
from eatm.patterns.learning.coherence import DEFINITE, definiteness

_VOTERS = 20
_SHARED_BY = 0.4  # of a slot's values, for a noun to name them
_COMMON_KIND = 0.05  # of the entities
# What a preposition means before a date, and where the verb only says that the entity is.
_BOUNDS = {"in": "", "during": "", "from": "start", "since": "start", "to": "end", "until": "end"}
_HAVING = ("with", "under", "by")
_WHERE = {"in": "location", "at": "location", "within": "location", "near": "near", "from": "origin"}


class Name(NamedTuple):
    """`full` has the verb too, for two fields that `short` would not tell apart. `part` is its subject's."""

    short: str
    full: str
    part: str


class Namer:
    def __init__(self, nouns: Container[str], trees: Sequence[ClauseTree]) -> None:
        """`nouns` are the corpus's."""
        self._nouns = nouns
        pronouns = Counter(tree.clause.subject.head.token.word.lower() for tree in trees)
        self._is_about_people = pronouns["he"] + pronouns["she"] > 2 * pronouns["it"]
        self._being = {"be"} if self._is_about_people else PLACING_VERBS | {"be"}  # people stand for office
        definitions = (tree.clause for tree in trees if tree.root.is_in_definition)
        kinds = Counter(one.head.text for clause in definitions for one in clause.objects if one.names)
        wholes = [
            noun for noun, count in kinds.most_common() if count >= max(2, _COMMON_KIND * kinds.total())
        ]
        self._wholes, self._whole = set(map(stem, wholes)), next(iter(wholes), "is")
        self._shared: dict[Node, str] = {}

    def name(self, slot: Node) -> Name:
        voters = in_plural(slot.trees[: 2 * _VOTERS])[:_VOTERS]
        name, clause = mode(self._name(slot, tree) for tree in voters), voters[0].clause
        # "The book" is no part of an entity where entities are books.
        part = mode(_words(slot.root, tree) for tree in voters)
        part = "" if stem(part) in self._wholes and name else part
        is_stative = clause.lemma in self._being or clause.lemma == "have"
        core = _core(voters[0]) if slot.is_beside_object else None
        deed = (
            ""
            if is_stative
            else f"{_participle(clause)} {(self._shared_noun(core) or 'item') if core else ''}"
        )
        return Name(_joined(part, name), _joined(part, deed, name), part)

    def _name(self, slot: Node, tree: ClauseTree) -> str:
        parent = slot.parent or slot
        above = _words(parent, tree) if parent.parent else ""
        if own := _words(slot, tree):
            return own
        if slot.kind == KIND:
            return "occupation" if self._is_about_people else "type"
        if slot.kind == DIRECTION:
            return "direction"
        if parent.kind == DIRECTION:
            return "distance" if slot.marker == BEFORE else "direction from"
        if slot.marker == BEFORE:
            return _of_modifier(slot, above, tree.nodes[parent].phrase.head.token.tag == "NNS")
        if slot.marker == "of" and above:
            is_attribute = slot.predicate.verb == "have" or slot.kind == QUANTITY or parent.marker in _HAVING
            is_identity = slot.predicate.verb != "be" or parent.marker != CORE  # "serves the city of"
            is_attribute |= slot.is_place and is_identity and parent.marker != "as" and above != "part"
            return above if is_attribute else f"{above} of"
        if slot.marker == CORE:
            return self._of_object(slot, tree)
        return self._of_circumstance(slot, tree, above)

    def _of_object(self, slot: Node, tree: ClauseTree) -> str:
        lemma = tree.clause.lemma
        if lemma in self._being and slot.kind == QUANTITY and not slot.predicate.subject:
            units = (one for one in tree.nodes if one.parent is slot.root and one.wording and not one.kind)
            names = (f"{one.marker} {_words(one, tree)}" for one in units)  # "above sea level"
            return next(names, "distance")
        if lemma == "become" and self._is_about_people:
            return "position"
        if lemma == "have" or (lemma in ("be", "become") and not slot.predicate.subject):
            return "attributes" if lemma == "have" else "description"
        if lemma == "be":
            phrases = [one.nodes[slot].phrase for one in slot.trees]
            described = {one.head.text for one in phrases if one.head.kind == ADJECTIVE or one.article == "a"}
            return "description" * (3 * len(described) > len(phrases))
        if slot.predicate.subject or slot.kind == QUANTITY or not (noun := self._shared_noun(slot)):
            return _verb(tree)
        return f"{noun} {_participle(tree.clause)}"

    def _of_circumstance(self, slot: Node, tree: ClauseTree, above: str) -> str:
        """A slot that hangs on the verb, or on a noun by another word than "of"."""
        clause, marker = tree.clause, slot.marker
        core = _core(tree)
        noun, verb = above or (_words(core, tree) if core else ""), _verb(tree) * (clause.lemma != "be")
        if slot.kind == DATE:
            event = noun or (
                verb and (attested(event_nouns(clause.lemma), self._nouns) or _participle(clause))
            )
            return f"{event or (self._shared_noun(core) if core else '')} {_BOUNDS.get(marker, marker)} date"
        is_ranked = core and any(one.kind == RANK for one in tree.nodes if one.parent is core)
        if is_ranked and slot.is_place and marker == "in":
            return "ranked within"
        is_indefinite = not core or bool(core.kind) or tree.nodes[core].phrase.article == "a"
        is_indefinite |= stem(noun) in self._wholes and marker in _WHERE  # "the town in" says where, too
        if clause.lemma in self._being and not above and not slot.predicate.subject and is_indefinite:
            return self._of_setting(slot, core, noun, is_placed=bool(verb))
        if marker == "by" and clause.is_passive and not noun:
            return attested(agent_nouns(clause.lemma), self._nouns) or f"{verb} by"
        if marker in ("in", "at") and clause.lemma in ("bear", "die") and not noun and slot.kind != QUANTITY:
            return f"{event_nouns(clause.lemma)[0]} place"
        is_named = noun and marker in ("from", "at") and definiteness(slot) >= DEFINITE
        return f"{noun or verb} {(is_named and self._shared_noun(slot)) or marker}"

    def _of_setting(self, slot: Node, core: Node | None, noun: str, is_placed: bool) -> str:
        """Where the verb only says that the entity is, or `is_placed`, the preposition tells the rest."""
        marker, is_job = slot.marker, self._is_about_people and core is not None
        if is_job and marker in ("at", "for", "with"):
            return f"{noun} {marker}" if noun else "affiliation"
        if marker == "from" and core and core.kind == QUANTITY:
            return "distance from"
        if marker in _WHERE and definiteness(slot) >= DEFINITE / 2:
            return _WHERE[marker]
        if not noun and (is_placed or marker == "on") and not self._is_about_people:
            return f"located {marker}"
        return f"{noun or (self._shared_noun(core) if core else '') or self._whole} {marker}"

    def _shared_noun(self, slot: Node) -> str:
        """As "university" is of "Yale University", "University of Tartu" and "the university Tin Hall"."""
        if slot not in self._shared:
            nouns: Counter[str] = Counter()
            for tree in slot.trees:
                *before, head = tree.nodes[slot].phrase.words
                last = re.split(" (?:of|for|in) ", head.text)[0].split(" ")[-1].lower()
                own = [last if last in self._nouns else head.token.lemma.lower()]
                own += [
                    word.token.lemma.lower()
                    for word in before[-1:]
                    if word.kind == NOUN and head.kind == NAME
                ]
                nouns.update(noun for noun in own if noun in self._nouns and noun not in UNTELLING)
            noun, count = max(nouns.items(), key=lambda item: item[1], default=("", 0))
            self._shared[slot] = noun if count >= max(2, _SHARED_BY * len(slot.trees)) else ""
        return self._shared[slot]


def _of_modifier(slot: Node, head: str, is_plural: bool) -> str:
    is_definition = slot.is_in_definition and slot.parent is not None and slot.parent.marker == CORE
    if slot.kind == DATE:
        return "year" if is_definition else f"{head} year"
    if slot.kind == QUANTITY:
        return DIMENSIONS.get(head, f"number of {head}" if is_plural else head)
    if slot.kind == RANK or (slot.kind == DEMONYM and is_definition):
        return f"{head} rank" if slot.kind == RANK else "nationality"
    return (
        f"{head} type"
        if is_definition or (slot.kind == NOUN and is_plural and slot.predicate.verb != "have")
        else head
    )


def _core(tree: ClauseTree) -> Node | None:
    return next((one for one in tree.nodes if one.marker == CORE and one.parent), None)


def _words(node: Node, tree: ClauseTree) -> str:
    return " ".join(word.text for word in tree.nodes[node].words)


def _verb(tree: ClauseTree) -> str:
    clause = tree.clause
    if clause.verb.endswith("ing") or (clause.verb == clause.lemma and clause.subject.is_entity):
        return participle(clause.lemma) if clause.is_passive else third_person(clause.lemma)
    return clause.verb


def _participle(clause: Clause) -> str:
    return clause.verb if clause.verb.endswith("ed") else participle(clause.lemma)


def _joined(*phrases: str) -> str:
    """No stem comes twice."""
    words = re.findall(r"[^\W_]+", " ".join(phrases).lower().replace(".", ""))
    return "_".join({stem(word) + word * (word in PREPOSITIONS): word for word in words}.values()) or "value"
