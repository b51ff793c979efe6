"""From a frame to a pattern with text and described slots. Its support is yet to be counted."""

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple

from eatm.templates.clauses import kinds
from eatm.templates.clauses.category import Category
from eatm.templates.clauses.clause import CORE, Clause
from eatm.templates.clauses.frames import QUOTES, Filling, Frame, Segment, Value, fill
from eatm.templates.clauses.generalising import Instance
from eatm.templates.clauses.kinds import Kind
from eatm.templates.clauses.notation import slot_names
from eatm.templates.clauses.roles import Role
from eatm.templates.clauses.slots import Description, describe_slot
from eatm.templates.clauses.wording import Example, commonest, write_pattern
from eatm.templates.clauses.words import ENT
from eatm.templates.template import Pattern, Slot

_EXAMPLES_READ = 100
_EXAMPLE_VALUES = 4
# Weights in the ranking.
_WITHOUT_SLOTS = 0.5
_WITH_VAGUE_SLOT = 0.3
_FALLBACK = 0.01
# Multiples of the usual support: what a pattern of lower weight needs, and what excuses a vague name.
_WEAK, _AMPLE = 2, 3
_TYPES_OF_NAMES = ("person", "organisation", "place")


class Draft(NamedTuple):
    """Patterns of one `family` have the same subject and verb."""

    pattern: Pattern
    weight: float
    family: Hashable


class _Place(NamedTuple):
    """A slot of a frame, by its segment and its element."""

    position: tuple[int, int]
    role: Role
    values: list[tuple[Clause, Value]]


class Drafter:
    """Remembers its drafts, so that slots in the same role get the same name, and the same name one type."""

    def __init__(self, texts: Mapping[Clause, str], category: Category, min_support: int) -> None:
        """`texts` holds the text of each clause's document."""
        self._texts, self._category, self._min_support = texts, category, min_support
        self._described: dict[Role, Description] = {}
        self._types: dict[tuple[str, Kind | None], str] = {}
        self._written: set[str] = set()

    def draft(self, frame: Frame, instances: Sequence[Instance]) -> Draft | None:
        """None if the frame makes no pattern that an editor would keep."""
        enough = self._min_support
        examples = _examples(frame, instances, max(_EXAMPLES_READ, _AMPLE * enough))
        # Clauses in the active voice do not show the participle.
        participles = sum(clause.verb.word.tag == "VBN" for clause, _ in examples)
        if len(examples) < enough or (frame.predicate[1] and participles < min(2, enough)):
            return None
        slots: dict[tuple[int, int], Slot] = {}
        weight = _FALLBACK if frame.is_fallback else 1.0
        for place in _places(frame, examples, self._category):
            name, type_, is_vague = self._describe(place)
            # A vague slot may be a verb's complement. After another, it is mostly a phrase that strayed there.
            is_ample_name = type_ in _TYPES_OF_NAMES and len(examples) >= _AMPLE * enough
            is_stray = type_ == "quantity" or (bool(slots) and not is_ample_name)
            values = self._example_values(place)
            if (is_vague and is_stray) or not values or any(slot.name == name for slot in slots.values()):
                return None
            weight *= _WITH_VAGUE_SLOT if is_vague else 1
            slots[place.position] = Slot(name, type_, values)
        weight *= 1 if slots else _WITHOUT_SLOTS
        if (weight < 1 and len(examples) < _WEAK * enough) or not (
            slots or _is_stock_phrase(frame, examples)
        ):
            return None
        text = write_pattern(frame, examples, {position: str(slot.name) for position, slot in slots.items()})
        if text is None or text in self._written:
            return None
        self._written.add(text)
        by_name = {slot.name: slot for slot in slots.values()}
        pattern = Pattern("", text, 0, tuple(by_name[name] for name in slot_names(text)))
        return Draft(pattern, weight, (frame.subject, frame.predicate))

    def _describe(self, place: _Place) -> Description:
        role = place.role
        if place.position[0] == 0:
            return Description(role.subject, "work" if role.kind is kinds.NAME else "other")
        if role not in self._described:
            found = describe_slot(role, [value for _, value in place.values], self._category)
            is_text = role.kind in (kinds.NAME, kinds.PLAIN) and not role.is_modifier
            type_ = self._types.setdefault((found.name, None if is_text else role.kind), found.type)
            self._described[role] = found._replace(type=type_)
        return self._described[role]

    def _example_values(self, place: _Place) -> tuple[str, ...]:
        """The commonest values, among those that show the matcher what the slot takes."""
        kind = kinds.NAME if place.role.kind is kinds.DEMONYM else place.role.kind
        spans = (self._texts[clause][value.first.start : value.last.end] for clause, value in place.values)
        counts = Counter(" ".join(span.split()) for span in spans)
        return tuple(text for text, _ in counts.most_common() if kinds.of_text(text) is kind)[
            :_EXAMPLE_VALUES
        ]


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


def _is_stock_phrase(frame: Frame, examples: Sequence[Example]) -> bool:
    """A pattern without slots must be what its sentences say, and not what is left of them."""
    size = sum(len(segment.elements) for segment in frame.segments)
    lengths = [sum(len(f.phrase.words) for f in fillings[len(frame.subject) :]) for _, fillings in examples]
    return lengths.count(size) >= 0.7 * len(examples)


def _noun(segment: Segment, filling: Filling, category: Category) -> str:
    """The last fixed word of a segment, in the singular if the corpus has one."""
    literals = [element for element in segment.elements if isinstance(element, str) and element != ENT]
    for word in reversed(filling.phrase.words):
        if literals and word.key == literals[-1]:
            lemma = word.token.lemma.lower()
            return (
                lemma
                if (lemma in category.nouns or word.tag == "VBG") and word.past == word.first + 1
                else word.text
            )
    if segment.article in ("the", QUOTES):
        return "part" if segment.article == "the" else "work"
    return "direction" if filling.phrase.head.kind is kinds.DIRECTION else ""


def _places(frame: Frame, examples: Sequence[Example], category: Category) -> Iterator[_Place]:
    """In the order of the clause."""
    segments, first = [*frame.subject, *frame.segments], len(frame.subject)
    fillings = examples[0][1]
    nouns = [_noun(segment, filling, category) for segment, filling in zip(segments, fillings, strict=True)]
    verb = commonest(clause.verb.word.token.lemma.lower() for clause, _ in examples)
    past = commonest(clause.verb.word.text for clause, _ in examples if clause.verb.word.tag != "VBG")
    order = sorted(range(len(segments)), key=lambda index: fillings[index].phrase.head.start)
    for before, index in zip([0, *order], order, strict=False):
        segment = segments[index]
        parent = next((i for i in range(index) if fillings[index].part in fillings[i].phrase.children), None)
        blanks = [(i, element) for i, element in enumerate(segment.elements) if not isinstance(element, str)]
        for number, (position, blank) in enumerate(blanks):
            role = Role(
                kind=min(blank),
                subject="_".join(filter(None, reversed(nouns[:first]))),
                verb=verb,
                inflected=past or verb,
                passive=frame.predicate[1],
                object=nouns[first] if index > first and segments[first].marker == CORE else "",
                preposition=segment.marker,
                governor="" if parent is None else nouns[parent],
                previous=segments[before].marker if before >= first else None,
                noun=nouns[index],
                has_article=bool(segment.article),
                is_modifier=position < len(segment.elements) - 1,
            )
            values = [(clause, value) for clause, own in examples for value in own[index].values[number]]
            yield _Place((index, position), role, values)
