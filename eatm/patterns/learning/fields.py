"""Which slots are one field: each has a latent class, given its values, its wording and its documents.

From the commonest slot down, each joins the class with the best posterior odds, or else opens a new one.
"""

import math
from collections import defaultdict
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field

from eatm.english.clauses.clause import CORE, WITHIN
from eatm.english.lexicon import NEAR_SYNONYMS, PREPOSITIONS
from eatm.english.morphology import stem
from eatm.english.values import DATE, QUANTITY, RANK
from eatm.patterns.learning.clause_trees import BEFORE, OPEN, Node
from eatm.patterns.learning.field_names import Name
from eatm.patterns.learning.mixture import Mixture, sort_of

# Prior log odds of a merger, and what the words around two slots add to them.
_PRIOR, _SAME_NAME, _LIKE_WORDS, _SAME_OBJECT, _AKIN_NAMES, _OTHER_MARKER = -6.0, 11.0, 9.0, 4.9, 4.0, -4.0
_OTHER_VALUES, _MOST_FROM_ABSENCE, _SIDE_BY_SIDE = -1.0, 6.0, -3.0
_LIKE_MARKERS = (
    {"after", "for"},
    {"in", "at", "within"},
    {CORE, "of"},
    {CORE, "as"},
    {"through", "under", "by"},
)
_LEAST_OVERLAP = 0.1


@dataclass(eq=False)
class Field:
    """`statements` has, by document, the values that it gives the field, clause by clause."""

    name: str
    part: str = ""
    slots: list[Node] = field(default_factory=list)
    statements: dict[int, list[set[str]]] = field(default_factory=lambda: defaultdict(list))
    sentences: set[int] = field(default_factory=set)

    def add(self, slot: Node) -> None:
        self.slots.append(slot)
        stated = defaultdict(set)
        for tree, _, words in slot.fillers:
            stated[tree].add(words[-1].text.lower())
        for tree, values in stated.items():
            self.statements[tree.document].append(values)
            self.sentences.add(tree.sentence)


def find_fields(names: Mapping[Node, Name], chosen: Container[Node], documents: int) -> list[Field]:
    """Only a `chosen` slot opens a field. A wider place follows its place."""
    groups: dict[tuple[str, bool, bool], Field] = {}
    for slot in sorted(names, key=lambda slot: -len(slot.fillers)):
        if slot.marker != WITHIN:
            key = names[slot].full, slot.slot == DATE, _has_object(slot)
            groups.setdefault(key, Field(names[slot].short, names[slot].part)).add(slot)
    opens = {group: any(slot in chosen for slot in group.slots) for group in groups.values()}
    # Objects come first, since what stands beside one field is likely to be one field too.
    ranked = sorted(
        opens, key=lambda one: (not opens[one], one.slots[0].marker != CORE, -len(one.statements))
    )
    fields, field_of = _classes(ranked, opens, documents)
    fields = _named(fields, names)
    regions = {place: Field(f"{place.name.removesuffix('_place')}_region") for place in fields}
    for slot in names:
        if slot.marker == WITHIN and slot.parent and (place := field_of.get(slot.parent)) in regions:
            regions[place].add(slot)
    return [*fields, *regions.values()]


def _classes(
    groups: Sequence[Field], opens: Mapping[Field, bool], documents: int
) -> tuple[list[Field], dict[Node, Field]]:
    """A group that opens a class takes in those that join it."""
    sorts = {group: sort_of(group.slots) for group in groups}
    by_sort = {sort: [one for one in groups if sorts[one] == sort] for sort in set(sorts.values())}
    mixtures = {sort: Mixture([one.slots for one in own]) for sort, own in by_sort.items()}
    rows = {group: row for own in by_sort.values() for row, group in enumerate(own)}
    fields: list[Field] = []
    field_of: dict[Node, Field] = {}
    for group in groups:
        mixture, rivals = mixtures[sorts[group]], [one for one in fields if sorts[one] == sorts[group]]
        factors = mixture.log_factors(rows[group], [rows[one] for one in rivals])
        home = _likeliest(group, fields, dict(zip(rivals, factors, strict=True)), field_of, documents)
        if home in rivals:
            mixture.merge(rows[group], rows[home])
        if home:
            for slot in group.slots:
                home.add(slot)
        elif opens[group]:
            fields.append(home := group)
        field_of |= dict.fromkeys(group.slots, home) if home else {}
    return fields, field_of


def _named(fields: Sequence[Field], names: Mapping[Node, Name]) -> list[Field]:
    """After its commonest slot. Of two that not even their full names tell apart, the rarer is left out."""
    named: dict[str, Field] = {}
    for one in sorted(fields, key=lambda one: -len(one.statements)):
        short, full, _ = names[max(one.slots, key=lambda slot: len(slot.fillers))]
        one.name = full if short in named else short
        named.setdefault(one.name, one)
    return list(named.values())


def _likeliest(
    group: Field,
    fields: Sequence[Field],
    from_values: Mapping[Field, float],
    field_of: Mapping[Node, Field],
    documents: int,
) -> Field | None:
    """The field that the group is likelier to be than not."""
    best, likeliest, slot = 0.0, None, group.slots[0]
    for other in fields:
        first = other.slots[0]
        is_namesake = (
            group.name.endswith(f"_{other.name}") or f"_{other.name}".endswith(f"_{group.name}")
        ) and (slot.slot == DATE) == (first.slot == DATE)
        if not (is_namesake or other in from_values or slot.slot == first.slot == OPEN):
            continue
        worded = _from_wording(group, other, field_of)
        # One field may have values of several sorts, so against the same wording they say little.
        is_worded_alike = worded >= _LIKE_WORDS
        valued = from_values.get(other, -math.inf)
        odds = _PRIOR + worded + (max(valued, _OTHER_VALUES) if is_worded_alike else valued)
        if (
            odds + _MOST_FROM_ABSENCE > best
            and (odds := odds + _from_documents(group, other, documents)) > best
        ):
            best, likeliest = odds, other
    return likeliest


def _has_object(slot: Node) -> bool:
    """So that it may tell of the object: "opened a shop in 1950"."""
    return (
        slot.marker != CORE
        and bool(slot.stem.object_slot)
        and not slot.stem.is_passive
        and slot.stem.verb != "be"
    )


def _from_wording(group: Field, other: Field, field_of: Mapping[Node, Field]) -> float:
    slot, first = group.slots[0], other.slots[0]
    is_dated = slot.slot == DATE
    is_turned = slot.stem.is_passive != first.stem.is_passive and CORE in (slot.marker, first.marker)
    is_of_object = is_dated and _has_object(slot) != _has_object(first)
    if slot.stem.verb == first.stem.verb and (is_turned or is_of_object):
        return -math.inf  # "founded a firm", and "was founded as"
    if group.name == other.name:
        return _SAME_NAME
    is_attribute = any(one.stem.verb == "be" and one.marker == CORE for one in (slot, first))
    if (group.part != other.part and not is_attribute) or (is_dated and slot.marker != first.marker):
        return -math.inf
    if any(_are_paraphrases(slot, one) for one in other.slots[:3]):
        return _LIKE_WORDS
    ours, theirs = (set(stem(one.name.replace("_", " ")).split()) - PREPOSITIONS for one in (group, other))
    is_named_by_noun = all(
        one.parent and one.parent.wording and one.marker in (BEFORE, "of") for one in (slot, first)
    )
    if (
        is_named_by_noun
        and slot.slot != RANK
        and (ours < theirs or theirs < ours)
        and group.name.split("_")[-1] == other.name.split("_")[-1]
    ):
        return _LIKE_WORDS  # "rating" and "customer rating"
    is_counting = slot.marker == BEFORE and slot.slot == QUANTITY
    if (is_counting and ours != theirs) or (slot.marker == first.marker == "of" and ours.isdisjoint(theirs)):
        return -math.inf  # its noun says what it is
    is_marked_alike = (
        is_attribute
        or slot.stem.verb == first.stem.verb
        or any(one.marker == slot.marker for one in other.slots)
    )
    odds = _AKIN_NAMES if ours < theirs or theirs < ours else 0 if is_marked_alike else _OTHER_MARKER
    anchor = _anchor(slot, field_of)
    return odds + _SAME_OBJECT * (
        anchor is not None and any(_anchor(one, field_of) == anchor for one in other.slots)
    )


def _are_paraphrases(slot: Node, other: Node) -> bool:
    """They hang on verbs of like meaning, by like markers: "consists of" and "comprises"."""
    if (
        slot.parent is not slot.root
        or other.parent is not other.root
        or _has_object(slot) != _has_object(other)
    ):
        return False
    markers = {slot.marker, other.marker}
    verbs = {NEAR_SYNONYMS.get(lemma := one.trees[0].clause.lemma, lemma) for one in (slot, other)}
    is_alike = len(markers) == 1 or any(markers <= alike for alike in _LIKE_MARKERS)
    return is_alike and len(verbs) == 1 and slot.stem.verb != "be" and slot.stem.object == other.stem.object


def _anchor(slot: Node, field_of: Mapping[Node, Field]) -> tuple[object, str] | None:
    """What it stands beside: an object's field, or any noun for what the entity is."""
    root = slot.root
    if slot.marker in (CORE, "of") or (slot.parent is not root and slot.slot != RANK):
        return None
    if slot.is_in_definition and slot.slot != DATE:
        return "be", slot.marker
    objects = (one for one in root.children.values() if one.marker == CORE and one in field_of)
    return next(((field_of[one], slot.marker) for one in objects), None)


def _from_documents(group: Field, other: Field, documents: int) -> float:
    """Two wordings of one fact seldom meet in a document with different values, as birth and death do.

    Under two fields they meet by chance, and under one only as often as that field is stated twice. Both
    counts are taken for Poisson's. Wordings in one sentence are a contrast: "was nominated, and won".
    """
    ours, theirs = group.statements, other.statements
    clashes = sum(
        set().union(*ours[one]).isdisjoint(set().union(*theirs[one])) for one in ours.keys() & theirs.keys()
    )
    by_chance = len(ours) * len(theirs) / documents
    twice = sum(own[0] != own[-1] for own in theirs.values())
    overlap = min(1, max(_LEAST_OVERLAP, twice * documents / len(theirs) ** 2))
    contrasts = len(group.sentences & other.sentences) / math.sqrt(len(group.sentences))
    return (
        min(_MOST_FROM_ABSENCE, clashes * math.log(overlap) + by_chance * (1 - overlap))
        + _SIDE_BY_SIDE * contrasts
    )
