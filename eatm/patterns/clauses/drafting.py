"""From a frame to a pattern with text and described slots. Its support is yet to be counted."""

import math
import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from eatm.patterns.clauses import english, kinds
from eatm.patterns.clauses.category import Category
from eatm.patterns.clauses.clause import COPULA, Clause
from eatm.patterns.clauses.frames import Frame, fill
from eatm.patterns.clauses.generalising import Instance
from eatm.patterns.clauses.kinds import Kind
from eatm.patterns.clauses.notation import slot_names
from eatm.patterns.clauses.places import Place, places
from eatm.patterns.clauses.roles import Role
from eatm.patterns.clauses.slots import TYPE_OF_LABEL, Description, describe_slot
from eatm.patterns.clauses.soundness import reads_well
from eatm.patterns.clauses.variants import extends
from eatm.patterns.clauses.wording import Example, write_pattern
from eatm.patterns.template import Pattern, Slot

_EXAMPLES_READ = 100
_EXAMPLE_VALUES, _LONGEST_EXAMPLE = 3, 6  # in words
_UNTIDY = re.compile(r"""["()]|, \D""")
# Weights in the ranking.
_WITHOUT_SLOTS = 0.5
_WITH_EPITHET = 0.7  # "had a {career_type} career"
_WITH_VAGUE_SLOT = 0.3
_PARAPHRASE = 0.6  # of a pattern before it, with the same slots
_VARIANT = 0.1  # longer or shorter than a pattern before it
_FALLBACK = 0.01
# Multiples of the usual support: what a weak or longer pattern needs, and a vague or repeated slot.
_WEAK, _AMPLE = 2, 3
_SURE = 3  # fewer clauses than this agree by chance, if they are long or from one document
# A catch-all, such as "The {part} has {feature}", must add to so many clauses, or this share of sentences.
_MANY, _COMMON_SHARE = 15, 0.05
_DEFINITION_SHARE = 0.04  # of the documents
_TYPES_OF_NAMES = ("person", "organisation", "place")


class Draft(NamedTuple):
    """Patterns of one `family` have the same subject and verb."""

    pattern: Pattern
    weight: float
    family: Hashable


def merge_twins(drafts: Iterable[Draft]) -> list[Draft]:
    """Drafts with one text become one, whose slots take the values of each: "feeds on Carex", "on moss"."""
    merged: dict[str, Draft] = {}
    for draft in drafts:
        first = merged.setdefault(draft.pattern.text, draft)
        if first is not draft:
            slots = tuple(
                replace(own, examples=tuple(dict.fromkeys([*own.examples, *other.examples[:1]])))
                for own, other in zip(first.pattern.slots, draft.pattern.slots, strict=True)
            )
            merged[draft.pattern.text] = first._replace(pattern=replace(first.pattern, slots=slots))
    return list(merged.values())


class Drafter:
    """Remembers its drafts, so that slots in the same role get the same name, and the same name one type."""

    def __init__(self, texts: Mapping[Clause, str], category: Category, min_support: int) -> None:
        """`texts` holds the text of each clause's document."""
        self._texts, self._category, self._min_support = texts, category, min_support
        # What one document repeats is no pattern, unless there are few documents.
        self._min_documents = min(min_support, _SURE, 1 + category.documents // 10)
        self._described: dict[Role, Description] = {}
        self._types: dict[tuple[str, Kind], str] = {}
        self._drafted: dict[Frame, frozenset[str | None]] = {}  # with their slots' names

    def draft(self, frame: Frame, instances: Sequence[Instance], novel: int) -> Draft | None:
        """None if the frame makes no pattern that an editor would keep. It adds to `novel` of its clauses."""
        enough = self._min_support
        examples = _examples(frame, instances, max(_EXAMPLES_READ, _AMPLE * enough))
        documents = {id(self._texts[clause]) for clause, _ in examples}
        if (
            len(examples) < enough
            or len(documents) < self._min_documents
            or not reads_well(frame, examples, self._category)
        ):
            return None
        described = self._slots(frame, examples)
        if described is None:
            return None
        slots, weight = described
        names = frozenset(slot.name for slot in slots.values())
        if weight < 1 and len(examples) < _WEAK * enough:
            return None
        extended = [other for other in self._drafted if extends(frame, other)]
        if novel < self._novelty_needed(frame, names, extended, weight):
            return None
        text = write_pattern(frame, examples, {position: str(slot.name) for position, slot in slots.items()})
        if text is None:
            return None
        if extended or any(extends(other, frame) for other in self._drafted):
            weight *= _VARIANT
        elif names in self._drafted.values():
            weight *= _PARAPHRASE
        self._drafted[frame] = names
        by_name = {slot.name: slot for slot in slots.values()}
        pattern = Pattern("", text, 0, tuple(by_name[name] for name in slot_names(text)))
        return Draft(pattern, weight, (frame.subject, frame.predicate))

    def _novelty_needed(
        self, frame: Frame, names: frozenset[str | None], extended: Sequence[Frame], weight: float
    ) -> float:
        """To how many clauses a frame must add something. `extended` are the drafts that it spells out."""
        if frame.is_fallback and (
            frame.subject[0].article or frame.predicate == COPULA or weight < _FALLBACK
        ):
            many = _MANY * (2 if frame.predicate == COPULA else 1)
            return min(many, max(_AMPLE * self._min_support, _COMMON_SHARE * self._category.sentences))
        repeated = [other for other in extended if names <= self._drafted[other]]
        if any(len(other.segments) == len(frame.segments) for other in repeated):
            return math.inf
        needed = self._min_support * (_AMPLE if repeated else _WEAK if extended else 1)
        # Every description defines its entity, so even a stray ending to that is frequent.
        defines = frame.predicate == COPULA and frame.segments[0].elements[-1] == english.stem(
            self._category.noun
        )
        return max(needed, _DEFINITION_SHARE * self._category.documents) if defines else needed

    def _slots(
        self, frame: Frame, examples: Sequence[Example]
    ) -> tuple[dict[tuple[int, int], Slot], float] | None:
        """The slots by their positions and the weight that they give, or None if one is astray."""
        slots: dict[tuple[int, int], Slot] = {}
        weight = _FALLBACK if frame.is_fallback else 1.0
        is_ample, before = len(examples) >= _AMPLE * self._min_support, ""
        for place in places(frame, examples, self._category):
            name, type_, is_vague = self._describe(place, before)
            role, values, before = place.role, self._example_values(place, type_), name
            # A vague slot may be a verb's complement. After another, it is mostly a stray phrase.
            is_stray = type_ == "quantity" or (
                any(segment for segment, _ in slots) and not (is_ample and type_ in _TYPES_OF_NAMES)
            )
            if (is_vague and is_stray) or not values or any(slot.name == name for slot in slots.values()):
                return None
            is_epithet = role.is_modifier and role.kind is not kinds.QUANTITY and not role.defines
            weight *= _WITH_VAGUE_SLOT if is_vague else _WITH_EPITHET if is_epithet else 1
            slots[place.position] = Slot(name, type_, values)
        if len(examples) < _SURE and self._min_support > 1 and len(frame.segments) > 2:
            return None
        return slots, weight if slots else weight * _WITHOUT_SLOTS

    def _describe(self, place: Place, before: str) -> Description:
        """`before` names the slot before this one."""
        role = place.role
        if place.position[0] == 0 and not role.is_modifier:
            return Description(role.subject, "work" if role.kind is kinds.NAME else "other")
        if role.is_modifier and role.defines:  # the same, whatever else the definition says
            role = role._replace(previous=None, is_continued=False, participle="")
        if role not in self._described:
            found = describe_slot(role, [value for _, value in place.values], before, self._category)
            type_ = self._types.setdefault((found.name, role.kind), found.type)
            self._described[role] = found._replace(type=type_)
        return self._described[role]

    def _example_values(self, place: Place, type_: str) -> tuple[str, ...]:
        """The commonest short values, among those that show the matcher what the slot takes."""
        kind = kinds.NAME if place.role.kind is kinds.DEMONYM else place.role.kind
        scores: dict[str, float] = defaultdict(float)
        for clause, value in place.values:
            start, end = value.span(self._texts[clause])
            words = self._texts[clause][start:end].split()
            is_typical = TYPE_OF_LABEL.get(value.last.label) == type_ or (type_ == "other" and len(words) > 1)
            is_neat = len(words) <= _LONGEST_EXAMPLE and not _UNTIDY.search(" ".join(words))
            scores[" ".join(words)] += (1.5 if is_typical else 1) * (1 if is_neat else 0.1 / len(words))
        ranked = (text for text in sorted(scores, key=lambda t: -scores[t]) if kinds.of_text(text) is kind)
        return tuple(islice(ranked, _EXAMPLE_VALUES))


def _examples(frame: Frame, instances: Sequence[Instance], most: int) -> list[Example]:
    """Clauses that fill every slot, from all over the corpus."""
    step = 1 + len(instances) // most
    examples: list[Example] = []
    for offset in range(step):
        for clause, _, _ in instances[offset::step]:
            fillings = fill(frame, clause)
            if fillings and all(all(filling.values) for filling in fillings):
                examples.append((clause, fillings))
        if len(examples) >= most:
            break
    return examples
