"""Which slots are one field: each has a latent class, given its wording, its values and its documents.

From the commonest slot down, each joins the class with the best posterior odds, or else opens a new one.
"""

import math
from collections import defaultdict
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field

from eatm.english.clauses.clause import CORE, WITHIN
from eatm.english.value_grammar import DATE
from eatm.patterns.learning.clause_trees import KIND, OPEN, Node
from eatm.patterns.learning.cues import LIKE_WORDS, UNRELATED, Cues
from eatm.patterns.learning.field_names import Name
from eatm.patterns.learning.mixture import Mixture, sort_of

# In log odds. One field may have values of several sorts, so against like words they say little.
_AGAINST_LIKE_WORDS, _MOST_FROM_ABSENCE, _FROM_CONTRAST = -1.0, 7.0, -3.0
_MOST_ACROSS_VERBS = 5.0  # too little by itself: what is supported is also opposed
_LEAST_OVERLAP = 0.1


@dataclass(eq=False)
class Field:
    """`statements` has, by document, the values that it gives the field, clause by clause."""

    name: str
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
    groups: dict[tuple[str, str, bool, bool], Field] = {}
    for slot in sorted(names, key=lambda slot: -len(slot.fillers)):
        if slot.marker != WITHIN:
            key = names[slot].full, names[slot].part, slot.kind == DATE, slot.is_beside_object
            groups.setdefault(key, Field(names[slot].short)).add(slot)
    opens = {group: any(slot in chosen for slot in group.slots) for group in groups.values()}
    # Objects come first, since what stands beside one field is likely to be one field too.
    ranked = sorted(
        opens, key=lambda one: (not opens[one], one.slots[0].marker != CORE, -len(one.statements))
    )
    classes = _Classes(ranked, documents)
    for group in ranked:
        classes.place(group, names[group.slots[0]], opens[group])
    fields = _named(list(classes.cues), names, chosen)
    regions = {place: Field(f"{place.name.removesuffix('_place')}_region") for place in fields}
    for slot in names:
        if slot.marker == WITHIN and slot.parent and (place := classes.field_of.get(slot.parent)) in regions:
            regions[place].add(slot)
    taken = {one.name for one in fields}
    return [*fields, *(region for region in regions.values() if region.name not in taken)]


def _named(fields: Sequence[Field], names: Mapping[Node, Name], chosen: Container[Node]) -> list[Field]:
    """After its commonest slot. Of two that not even their full names tell apart, the rarer is left out."""
    named: dict[str, Field] = {}
    for one in sorted(fields, key=lambda one: (one.slots[0].is_beside_object, -len(one.statements))):
        # "Is a {kind} at" is more general than "is a professor at".
        is_defining = one.slots[0].is_in_definition
        ranks = {
            slot: (slot in chosen, is_defining and slot.predicate.object_kind == KIND, len(slot.fillers))
            for slot in one.slots
        }
        short, full, _ = names[max(ranks, key=ranks.__getitem__)]
        one.name = full if short in named else short
        named.setdefault(one.name, one)
    return list(named.values())


class _Classes:
    """A group of slots that opens a class takes in those that join it."""

    def __init__(self, groups: Sequence[Field], documents: int) -> None:
        self._documents = documents
        self._sorts = {group: sort_of(group.slots) for group in groups}
        by_sort = {
            sort: [one for one in groups if self._sorts[one] == sort] for sort in set(self._sorts.values())
        }
        self._mixtures = {sort: Mixture([one.slots for one in own]) for sort, own in by_sort.items()}
        self._rows = {group: row for own in by_sort.values() for row, group in enumerate(own)}
        self.cues: dict[Field, Cues] = {}  # of each class
        self.field_of: dict[Node, Field] = {}

    def place(self, group: Field, name: Name, may_open: bool) -> None:
        cues, sort = Cues(group.slots[0], name, self.field_of), self._sorts[group]
        if home := self._likeliest(group, cues):
            self.cues[home].absorb(cues)
            for slot in group.slots:
                home.add(slot)
            if self._sorts[home] == sort:
                self._mixtures[sort].merge(self._rows[group], self._rows[home])
        elif may_open:
            self.cues[home := group] = cues
        self.field_of |= dict.fromkeys(group.slots, home) if home else {}

    def _likeliest(self, group: Field, cues: Cues) -> Field | None:
        """The class that the group is likelier to be in than not."""
        sort, slot = self._sorts[group], group.slots[0]
        enough = -(UNRELATED + _MOST_ACROSS_VERBS) * self._documents / len(group.statements)
        candidates = {  # with any other, not even all the evidence could outweigh the prior
            one: theirs
            for one, theirs in self.cues.items()
            if len(one.statements) > enough or cues.is_tied_to(theirs)
        }
        rivals = [one for one in candidates if self._sorts[one] == sort]
        factors = self._mixtures[sort].log_factors(self._rows[group], [self._rows[one] for one in rivals])
        from_values = dict(zip(rivals, factors, strict=True))
        best, likeliest = 0.0, None
        for other, theirs in candidates.items():
            valued = from_values.get(other, -math.inf)
            is_named_alike = group.name.endswith(other.name) or other.name.endswith(group.name)
            if not (other in from_values or is_named_alike or slot.kind == other.slots[0].kind == OPEN):
                continue
            odds = cues.log_odds(theirs)
            if odds <= UNRELATED and slot.predicate.verb != other.slots[0].predicate.verb:
                valued = min(valued, _MOST_ACROSS_VERBS)
            odds += max(valued, _AGAINST_LIKE_WORDS) if odds >= LIKE_WORDS else valued
            by_chance = len(group.statements) * len(other.statements) / self._documents
            if (
                odds + min(_MOST_FROM_ABSENCE, by_chance) > best
                and (odds := odds + self._from_documents(group, other)) > best
            ):
                best, likeliest = odds, other
        return likeliest

    def _from_documents(self, group: Field, other: Field) -> float:
        """Two wordings of one fact seldom meet in a document with different values, as birth and death do.

        Under two fields they meet by chance, and under one only as often as that field is stated twice. Both
        counts are taken for Poisson's. Two in one sentence are a contrast: "was nominated, and won".
        """
        ours, theirs = group.statements, other.statements
        shared = [document for document in ours if document in theirs]
        clashes = sum(set().union(*ours[one]).isdisjoint(set().union(*theirs[one])) for one in shared)
        by_chance = len(ours) * len(theirs) / self._documents
        twice = sum(own[0] != own[-1] for own in theirs.values())
        overlap = min(1, max(_LEAST_OVERLAP, twice * self._documents / len(theirs) ** 2))
        from_meetings = min(_MOST_FROM_ABSENCE, clashes * math.log(overlap) + by_chance * (1 - overlap))
        return from_meetings + _FROM_CONTRAST * len(group.sentences & other.sentences) / math.sqrt(
            len(group.sentences)
        )
