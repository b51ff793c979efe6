"""What the words around two slots say of their being one field, as prior log odds."""

import math
from collections.abc import Hashable, Mapping

from eatm.english.clauses.clause import CORE
from eatm.english.lexicon import NEAR_SYNONYMS, PREPOSITIONS, word_table
from eatm.english.morphology import stem
from eatm.english.value_grammar import DATE, QUANTITY, RANK
from eatm.patterns.learning.clause_trees import BEFORE, OPEN, Node
from eatm.patterns.learning.field_names import Name

UNRELATED = -6.0
_SAME_NAME, LIKE_WORDS = 5.0, 3.0
_BESIDE_ONE_FIELD, _AKIN_NAMES, _OTHER_MARKER = 4.9, 4.0, -6.0
_LIKE_MARKERS = word_table("for: after, in: at within")


class Cues:
    """Those of a field's first slot, and the markers, paraphrases and anchors of all its slots."""

    def __init__(self, slot: Node, name: Name, field_of: Mapping[Node, Hashable]) -> None:
        self._slot, self._name = slot, name
        own = name.short if slot.is_in_definition else name.short.removesuffix("_type")  # not the entity's
        self._words = set(stem(own.replace("_", " ")).split()) - PREPOSITIONS
        self._is_attribute = slot.predicate.verb == "be" and slot.marker == CORE  # "Its architect is"
        is_of_noun = slot.parent is not None and slot.parent.wording and slot.marker in (BEFORE, "of")
        self._noun = name.short.rpartition("_")[2] if is_of_noun and slot.kind != RANK else None
        self._part = stem(name.part).rpartition(" ")[2]  # "the services" are "the train services"
        self._markers = {slot.marker}
        self._paraphrases = _paraphrases(slot)
        self._anchors = _anchors(slot, field_of)
        self._ties = {name.short, slot.predicate.verb, *self._words, *self._paraphrases, *self._anchors}

    def absorb(self, other: "Cues") -> None:
        self._markers |= other._markers
        self._paraphrases |= other._paraphrases
        self._anchors |= other._anchors
        self._ties |= other._paraphrases | other._anchors

    def is_tied_to(self, field: "Cues") -> bool:
        """If not, their verbs differ and their log odds are at most `UNRELATED`."""
        return not self._ties.isdisjoint(field._ties)

    def log_odds(self, field: "Cues") -> float:
        slot, first = self._slot, field._slot
        if (slot.kind == DATE) != (first.kind == DATE) or (
            slot.predicate.verb == first.predicate.verb and self._is_opposite(field)
        ):
            return -math.inf
        is_attribute = self._is_attribute or field._is_attribute
        if self._name.short == field._name.short:  # but "her works are in" is not "she works in"
            is_homonym = self._part != field._part and slot.marker == first.marker != CORE
            return -math.inf if is_homonym else _SAME_NAME
        if any(one.is_in_definition and one.marker == CORE and one.kind == OPEN for one in (slot, first)):
            return -math.inf  # a catch-all has values like anything's
        if (self._part != field._part and not is_attribute) or (
            slot.kind == DATE and slot.marker != first.marker
        ):
            return -math.inf
        fewer, more = sorted((self._words, field._words), key=len)
        is_akin = slot.kind != DATE and set() < fewer < more
        is_same_noun = is_akin and self._noun and self._noun == field._noun  # "rating" and "customer rating"
        if is_same_noun or not self._paraphrases.isdisjoint(field._paraphrases):
            return LIKE_WORDS
        has_anchor = not self._anchors.isdisjoint(field._anchors)
        if slot.kind == DATE and not (has_anchor or is_attribute):
            return -math.inf  # all dates look alike
        is_counting = slot.marker == BEFORE and slot.kind == QUANTITY
        if is_counting or (slot.marker == first.marker == "of" and self._words.isdisjoint(field._words)):
            return -math.inf  # its noun says what it is
        is_marked_alike = (
            is_attribute or slot.predicate.verb == first.predicate.verb or slot.marker in field._markers
        )
        odds = UNRELATED + (_AKIN_NAMES if is_akin else 0 if is_marked_alike else _OTHER_MARKER)
        return odds + _BESIDE_ONE_FIELD * has_anchor

    def _is_opposite(self, field: "Cues") -> bool:
        """As "founded a firm" and "was founded as" are, or "sold a firm to" and "was sold to"."""
        slot, first = self._slot, field._slot
        is_turned = slot.predicate.is_passive != first.predicate.is_passive
        is_of_object = slot.is_beside_object != first.is_beside_object
        return (is_turned and CORE in (slot.marker, first.marker)) or (
            is_of_object and (is_turned or slot.kind == DATE)
        )


def _paraphrases(slot: Node) -> set[Hashable]:
    """Slots share one if they hang on verbs of like meaning by like markers: "consists of", "comprises"."""
    if slot.parent is not slot.root or slot.predicate.verb == "be":
        return set()
    lemma = slot.trees[0].clause.lemma
    meaning, marker = NEAR_SYNONYMS.get(lemma, lemma), _LIKE_MARKERS.get(slot.marker, slot.marker)
    if meaning == "consist" or (slot.predicate.is_passive and marker == "as"):
        marker = CORE if marker in ("of", "as") else marker
    # "Named for" is "named after", but "known for" is not.
    meaning = lemma if marker == "for" else meaning
    is_named = marker == CORE and slot.predicate.is_passive and meaning in ("call", "consider")
    return {(meaning, slot.is_beside_object, slot.predicate.object, marker, is_named or slot.marker == "as")}


def _anchors(slot: Node, field_of: Mapping[Node, Hashable]) -> set[Hashable]:
    """Slots share one if they hang alike on a verb, on objects of one field, or on nouns for the entity."""
    if slot.marker in (CORE, "of") or (slot.parent is not slot.root and slot.kind != RANK):
        return set()
    if slot.is_in_definition and slot.kind != DATE:
        return {slot.marker}
    objects = (one for one in slot.root.children.values() if one.marker == CORE and one in field_of)
    anchors: set[Hashable] = {(field_of[one], slot.marker) for one in objects}
    is_of_verb = slot.kind != DATE and slot.predicate.verb != "be"  # "studied at" and "studied law at"
    return anchors | (
        {(slot.predicate.verb, slot.predicate.is_passive, slot.marker)} if is_of_verb else set()
    )
