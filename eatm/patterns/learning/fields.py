"""Which slots are one field: a mixture of latent classes over their values and their places in the trees.

A class draws each feature of a value from a multinomial with a Dirichlet prior, and the values of one slot share
a class. From the commonest slot down, each joins the class with the best posterior odds, or opens a new one.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy.special import gammaln

from eatm.english.clauses.clause import CORE, WITHIN
from eatm.english.lexicon import NEAR_SYNONYMS, PREPOSITIONS
from eatm.english.morphology import stem
from eatm.english.values import ADJECTIVE, DATE, NOUN, QUANTITY, RANK
from eatm.patterns.learning.clause_trees import BEFORE, KIND, OPEN, Filler, Node
from eatm.patterns.learning.field_names import Name

# For each block of features: the prior's concentration, the most values of a slot that count as evidence, and
# the most log odds that it gives to a merger. Slots in like places may hold anything, so places mainly say no.
_BLOCKS = {
    "words": (30.0, 30, 10.0),
    "type": (3.0, 5, 0.5),
    "aspect": (3.0, 4, 1.0),
    "company": (6.0, 3, 1.0),
}
# Prior log odds of a merger, and what the words around two slots add to them.
_PRIOR, _SAME_NAME, _SAME_OBJECT, _AKIN_NAMES, _OTHER_MARKER = -6.0, 10.0, 6.0, 4.0, -2.0
_MOST_FROM_ABSENCE, _SIDE_BY_SIDE = 6.0, -3.0
_LIKE_VERBS, _OTHER_SORT = 7.5, -1.0
_LIKE_MARKERS = {"after", "for"}, {"in", "at", "within"}, {CORE, "of"}, {CORE, "as"}, {"through", "under", "by"}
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
        for tree, words in slot.fillers:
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
    by_sort: dict[str, list[Field]] = defaultdict(list)
    for group in ranked:
        by_sort[_sort(group)].append(group)
    mixtures = {group: mixture for own in by_sort.values() for mixture in [_Mixture(own)] for group in own}
    fields: list[Field] = []
    field_of: dict[Node, Field] = {}
    for group in ranked:
        home = _likeliest(group, fields, mixtures[group], field_of, documents)
        if home:
            mixtures[group].merge(group, home)
        elif opens[group]:
            fields.append(home := group)
        field_of |= dict.fromkeys(group.slots if home else (), home or group)
    fields = _named(fields, names)
    regions = {place: Field(f"{place.name.removesuffix('_place')}_region") for place in fields}
    for slot in names:
        if slot.marker == WITHIN and slot.parent and (place := field_of.get(slot.parent)) in regions:
            regions[place].add(slot)
    return [*fields, *regions.values()]


def _named(fields: Sequence[Field], names: Mapping[Node, Name]) -> list[Field]:
    """After its commonest slot. Of two that not even their full names tell apart, the rarer is left out."""
    named: dict[str, Field] = {}
    for one in sorted(fields, key=lambda one: -len(one.statements)):
        short, full, _ = names[max(one.slots, key=lambda slot: len(slot.fillers))]
        one.name = full if short in named else short
        named.setdefault(one.name, one)
    return list(named.values())


def _likeliest(
    group: Field, fields: Sequence[Field], mixture: "_Mixture", field_of: Mapping[Node, Field], documents: int
) -> Field | None:
    """The field that the group is likelier to be than not."""
    best, likeliest = 0.0, None
    from_values = mixture.log_factors(group, fields)
    for other in fields:
        is_namesake = other.name == group.name and (group.slots[0].slot == DATE) == (
            other.slots[0].slot == DATE
        )
        if other not in from_values and not (is_namesake or (group.slots[0].slot == other.slots[0].slot == OPEN)):
            continue
        odds = _PRIOR + from_values.get(other, _OTHER_SORT)
        if odds + _SAME_NAME * is_namesake + _SAME_OBJECT + _MOST_FROM_ABSENCE > best:
            odds = max(odds, _PRIOR) if is_namesake else odds
            odds += (worded := _from_wording(group, other, field_of))
            if other not in from_values and worded < _LIKE_VERBS:
                continue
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
        and slot.root.marker == "active"
        and slot.root.verb != "be"
        and bool(slot.root.wording[-1])
    )


def _from_wording(group: Field, other: Field, field_of: Mapping[Node, Field]) -> float:
    slot, first = group.slots[0], other.slots[0]
    if slot.slot == DATE and _has_object(slot) != _has_object(first) and slot.root.verb == first.root.verb:
        return -math.inf
    if group.name == other.name:
        return _SAME_NAME
    if slot.slot == DATE and slot.marker != first.marker:
        return -math.inf
    is_attribute = any(one.root.verb == "be" and one.marker == CORE for one in (slot, first))
    if group.part != other.part and not is_attribute:
        return -math.inf  # it is said of something else
    ours, theirs = (set(stem(one.name.replace("_", " ")).split()) - PREPOSITIONS for one in (group, other))
    is_counting = slot.marker == BEFORE and slot.slot == QUANTITY
    if (is_counting or slot.marker == first.marker == "of") and ours.isdisjoint(theirs):
        return -math.inf  # its noun says what it is
    is_marked_alike = is_attribute or any(one.marker == slot.marker for one in other.slots)
    odds = _AKIN_NAMES if ours < theirs or theirs < ours else 0 if is_marked_alike else _OTHER_MARKER
    if any(_are_paraphrases(slot, one) for one in other.slots[:3]):
        odds = _LIKE_VERBS
    anchor = _anchor(slot, field_of)
    return odds + _SAME_OBJECT * (
        anchor is not None and any(_anchor(one, field_of) == anchor for one in other.slots)
    )


def _are_paraphrases(slot: Node, other: Node) -> bool:
    """They hang on verbs of like meaning, in one voice or with no agent: "named after", "named for"."""
    if slot.parent is not slot.root or other.parent is not other.root or _has_object(slot) != _has_object(other):
        return False
    markers = {slot.marker, other.marker}
    verbs = {NEAR_SYNONYMS.get(lemma := one.trees[0].clause.lemma, lemma) for one in (slot, other)}
    is_alike = len(markers) == 1 or any(markers <= alike for alike in _LIKE_MARKERS)
    return is_alike and len(verbs) == 1 and slot.root.verb != "be" and slot.root.wording[2] == other.root.wording[2]


def _anchor(slot: Node, field_of: Mapping[Node, Field]) -> tuple[object, str] | None:
    """What it stands beside: an object's field, or any noun for what the entity is."""
    root = slot.root
    if slot.marker in (CORE, "of") or (slot.parent is not root and slot.slot != RANK):
        return None
    if root.is_definition and slot.slot != DATE:
        return "be", slot.marker
    objects = (one for one in root.children.values() if one.marker == CORE and one in field_of)
    return next(((field_of[one], slot.marker) for one in objects), None)


def _from_documents(group: Field, other: Field, documents: int) -> float:
    """Two wordings of one fact seldom meet in a document with different values, as birth and death do.

    Under two fields they meet by chance, and under one only as often as that field is stated twice. Both counts
    are taken for Poisson's. Wordings in one sentence are a contrast: "was nominated for two, and won one".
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


def _sort(group: Field) -> str:
    """The commonest kind of its values, with places apart from other names."""
    heads = (filler.words[-1] for slot in group.slots for filler in slot.fillers)
    sorts = Counter(
        "place" if head.token.ner.endswith(("GPE", "LOC")) else NOUN if head.kind == ADJECTIVE else head.kind
        for head in heads
    )
    return sorts.most_common(1)[0][0]


def _features(slot: Node, filler: Filler, block: str) -> Iterator[str]:
    tree, head = filler.tree, filler.words[-1]
    if block == "type":
        yield f"{head.kind} {head.token.ner[2:]}"
    elif block == "aspect":
        yield str(tree.aspect)
    elif block == "company":
        yield from (f"{one.marker} {one.slot}" for one in tree.nodes if one is not slot and one.slot != KIND)
    elif head.kind == QUANTITY:  # a small number says nothing
        yield from [head.text.lower()] * (len(head.text) > 3 and not head.text.isalpha())
    elif head.kind != DATE:
        yield from stem(head.text).split()[-3:] if head.text.istitle() else [stem(head.text)]


class _Mixture:
    """The counts of the slots of one sort, for each block of features."""

    def __init__(self, groups: Sequence[Field]) -> None:
        self._rows = {group: row for row, group in enumerate(groups)}
        # A value counts once in a document.
        distinct = [
            {
                (one.tree.document, one.words[-1].text): (slot, one)
                for slot in group.slots
                for one in slot.fillers
            }
            for group in groups
        ]
        self._blocks = [
            _Block(
                [Counter(f for pair in own.values() for f in _features(*pair, name)) for own in distinct],
                *block,
            )
            for name, block in _BLOCKS.items()
        ]

    def log_factors(self, group: Field, fields: Sequence[Field]) -> dict[Field, float]:
        """For each of the fields that is of this sort, the log Bayes factor for one class against two."""
        rivals = [one for one in fields if one in self._rows]
        rows = [self._rows[one] for one in rivals]
        factors = np.sum([block.log_factors(self._rows[group], rows) for block in self._blocks], 0)
        return dict(zip(rivals, factors.tolist(), strict=True))

    def merge(self, group: Field, into: Field) -> None:
        for slot in group.slots:
            into.add(slot)
        for block in self._blocks if into in self._rows else ():
            block.merge(self._rows[group], self._rows[into])


class _Block:
    """[fields, features] counts, under a prior whose mean is the corpus's distribution."""

    def __init__(
        self, counts: Sequence[Counter[str]], concentration: float, most: int, ceiling: float
    ) -> None:
        numbers = {feature: at for at, feature in enumerate({one: None for own in counts for one in own})}
        self._counts = np.zeros((len(counts), len(numbers)), np.float32)
        for row, own in zip(self._counts, counts, strict=True):
            row[[numbers[feature] for feature in own]] = list(own.values())
        self._totals, self._most, self._concentration = self._counts.sum(1), most, concentration
        self._ceiling = ceiling
        # Each slot counts alike, or the commonest would be the prior.
        mean = (self._counts / np.sqrt(self._totals[:, None] + 1)).sum(0)
        self._prior = concentration * mean / max(mean.sum(), 1)

    def log_factors(self, row: int, others: list[int]) -> np.ndarray:
        """[others] the log Bayes factor for one class against two."""
        features = np.flatnonzero(self._counts[row])
        scale = min(1, self._most / max(self._totals[row], 1))
        scales = np.minimum(1, 4 * self._most / np.maximum(self._totals[others], 1))
        own, theirs = (
            self._counts[row, features] * scale,
            self._counts[np.ix_(others, features)] * scales[:, None],
        )

        def gain(prior: np.ndarray | float, theirs: np.ndarray, own: np.ndarray) -> np.ndarray:
            return (
                gammaln(prior + theirs + own)
                - gammaln(prior + theirs)
                - gammaln(prior + own)
                + gammaln(prior)
            )

        totals = gain(self._concentration, self._totals[others] * scales, own.sum())
        return np.minimum(self._ceiling, gain(self._prior[features], theirs, own).sum(1) - totals)

    def merge(self, row: int, into: int) -> None:
        self._counts[into] += self._counts[row]
        self._totals[into] += self._totals[row]
