"""From chosen frames to patterns with text and described slots. Their support is yet to be counted."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple

from eatm.templates.clauses.clause import CORE, Clause
from eatm.templates.clauses.frames import Frame, Value, fill, key
from eatm.templates.clauses.notation import slot_names
from eatm.templates.clauses.selection import Choice
from eatm.templates.clauses.slots import Category, Role, describe_slot
from eatm.templates.clauses.wording import Example, commonest, write_pattern
from eatm.templates.clauses.words import ENTITY, Kind, kind_of_text
from eatm.templates.template import Pattern, Slot

_EXAMPLES_READ = 200
_EXAMPLE_VALUES = 4


class Draft(NamedTuple):
    """Patterns of one `family` have the same subject and verb."""

    pattern: Pattern
    gain: float
    family: Hashable


class _Place(NamedTuple):
    """A slot of one frame."""

    segment: int
    element: int
    role: Role
    values: list[Value]
    texts: Counter[str]


def draft_patterns(choices: Sequence[Choice], texts: Mapping[Clause, str], category: Category) -> list[Draft]:
    """`texts` holds the text of each clause's document. Slots in the same role are described together."""
    examples = [_examples(choice) for choice in choices]
    places = [
        list(_places(c.frame, own, texts)) if own else [] for c, own in zip(choices, examples, strict=True)
    ]
    values: dict[Role, list[Value]] = defaultdict(list)
    for place in (place for own in places for place in own):
        values[place.role] += place.values
    described = {role: describe_slot(role, own, category) for role, own in values.items()}
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for role, (name, type_) in described.items():
        votes[name][type_] += len(values[role]) * (role.kind is Kind.NAME)

    drafts: dict[str, Draft] = {}
    for choice, own_examples, own_places in zip(choices, examples, places, strict=True):
        slots: dict[str, Slot] = {}
        for place in own_places:
            name, type_ = described[place.role]
            type_ = (
                commonest(votes[name].elements())
                if place.role.kind is Kind.NAME and not place.role.is_modifier
                else type_
            )
            name = next(n for n in (name, *(f"{name}_{i}" for i in range(2, 30))) if n not in slots)
            slots[name] = Slot(name, type_, _example_values(place))
        if own_examples and all(slot.examples for slot in slots.values()):
            names = {
                (place.segment, place.element): name for place, name in zip(own_places, slots, strict=True)
            }
            text = write_pattern(choice.frame, own_examples, names)
            pattern = Pattern("", text, 0, tuple(slots[str(name)] for name in slot_names(text)))
            drafts.setdefault(
                text, Draft(pattern, choice.gain, (choice.frame.subject, choice.frame.predicate))
            )
    return list(drafts.values())


def _examples(choice: Choice) -> list[Example]:
    step = 1 + len(choice.instances) // _EXAMPLES_READ
    clauses = (instance.clause for instance in choice.instances[::step])
    return [(clause, fillings) for clause in clauses if (fillings := fill(choice.frame, clause))]


def _places(frame: Frame, examples: Sequence[Example], texts: Mapping[Clause, str]) -> Iterator[_Place]:
    segments = [*frame.subject, *frame.segments]
    clause, fillings = examples[0]

    def noun(index: int) -> str:
        """The last fixed word of a segment."""
        literals = [
            element for element in segments[index].elements if isinstance(element, str) and element != ENTITY
        ]
        words = [word for word in fillings[index].phrase.words if literals and key(word) == literals[-1]]
        if not words:
            return "direction" if fillings[index].phrase.head.kind is Kind.DIRECTION else ""
        return words[-1].token.lemma.lower() if words[-1].past == words[-1].first + 1 else words[-1].text

    first = len(frame.subject)
    verb = commonest(c.verb.word.token.lemma.lower() for c, _ in examples)
    for index, segment in enumerate(segments):
        parent = next((i for i in range(index) if fillings[index].part in fillings[i].phrase.children), None)
        blanks = [(position, e) for position, e in enumerate(segment.elements) if not isinstance(e, str)]
        for number, (position, blank) in enumerate(blanks):
            role = Role(
                kind=min(blank),
                subject="_".join(filter(None, map(noun, reversed(range(first))))),
                verb=verb,
                participle=clause.verb.word.text if clause.verb.passive else "",
                object=noun(first) if index > first and segments[first].marker == CORE else "",
                preposition=segment.marker,
                governor="" if parent is None else noun(parent),
                outer_preposition="" if parent is None else segments[parent].marker,
                noun=noun(index),
                is_modifier=position < len(segment.elements) - 1,
            )
            found = [(texts[c], value) for c, own in examples for value in own[index].values[number]]
            shown = Counter(
                " ".join(text[value.first.start : value.last.end].split()) for text, value in found
            )
            yield _Place(index, position, role, [value for _, value in found], shown)


def _example_values(place: _Place) -> tuple[str, ...]:
    """The commonest values, among those that show the matcher what the slot takes."""
    kind = Kind.NAME if place.role.kind is Kind.DEMONYM else place.role.kind
    return tuple(text for text, _ in place.texts.most_common() if kind_of_text(text) is kind)[
        :_EXAMPLE_VALUES
    ]
