"""Mining each aspect's clause trees, and choosing the subtrees that make patterns."""

import heapq
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from eatm.english.clauses.clause import CORE
from eatm.english.value_grammar import DATE, QUANTITY
from eatm.patterns.learning.clause_trees import BEFORE, ClauseTree, Node
from eatm.patterns.learning.coherence import is_coherent
from mining import Tree, mine

Shape = frozenset[Node]

_WHOLE_SHARE, _WHOLE_ENOUGH = 0.1, 10  # of a subtree's clauses, those that must say no more than it does
_MOST_SLOTS = 4
_REPEATING = 0.1  # the worth of one that says again what another does
_COMPANY = 0.2  # of a slot's clauses, those that must have the rest of its pattern


class Recurring(NamedTuple):
    """A subtree, with all the trees that hold it."""

    nodes: Shape
    trees: list[ClauseTree]

    @classmethod
    def of(cls, nodes: Shape) -> "Recurring":
        rarest = min(nodes, key=lambda node: (len(node.trees), node.number))
        return cls(nodes, [tree for tree in rarest.trees if nodes <= tree.nodes.keys()])

    @property
    def slots(self) -> list[Node]:
        return sorted((node for node in self.nodes if node.kind), key=lambda node: node.number)


def recurring_subtrees(trees: Sequence[ClauseTree], min_support: int) -> list[Recurring]:
    """The closed subtrees of any aspect that are in `min_support` documents of the corpus."""
    by_aspect: dict[int, list[Tree[Node]]] = defaultdict(list)
    nodes = {node for tree in trees for node in tree.nodes if len(node.trees) >= min_support}
    usable = {node for node in nodes if not node.kind or is_coherent(node)}
    for tree in trees:
        if tree.root in usable:
            by_aspect[tree.aspect].append(_for_miner([node for node in tree.nodes if node in usable]))
    roots = {tree.root for tree in trees}
    shapes: dict[Shape, None] = {}
    for own in by_aspect.values():
        # What recurs in the corpus may be spread over several aspects.
        mined = mine(own, (min_support + 1) // 2, "closed", containing=[roots])
        shapes.update(dict.fromkeys(frozenset(subtree.pattern.labels) for subtree in mined.subtrees))
    found = map(Recurring.of, shapes)
    return [one for one in found if len({tree.document for tree in one.trees}) >= min_support]


def _for_miner(nodes: Sequence[Node]) -> Tree[Node]:
    """Siblings come in one order, whatever the text's. A node's number is above its parent's."""
    kept: list[Node] = []
    for node in sorted(nodes, key=lambda node: node.number):
        kept += [node] if node.parent is None or node.parent in kept else []
    if kept[0].predicate.object_kind and not any(node.marker == CORE for node in kept[1:]):
        kept = kept[:1]  # nothing can be said without its object
    return Tree(kept, [kept.index(node.parent) if node.parent else -1 for node in kept])


def is_whole_in(tree: ClauseTree, subtree: Recurring) -> bool:
    return not tree.is_cut and all(node in subtree.nodes or node.is_optional for node in tree.nodes)


def is_said_whole(subtree: Recurring) -> bool:
    """Whether it is a clause and no fragment: enough of those that hold it need nothing more."""
    whole = sum(is_whole_in(tree, subtree) for tree in subtree.trees)
    is_worded = len(subtree.trees) > 4 or any(
        one.clause.is_passive or one.clause.is_finite for one in subtree.trees
    )
    return is_worded and whole >= min(
        len(subtree.trees), max(2, _WHOLE_SHARE * len(subtree.trees)), _WHOLE_ENOUGH
    )


def _is_plain(subtree: Recurring) -> bool:
    """It has few slots, and no two phrases with one marker, unless one is a date."""
    places = [(one.parent, one.marker, one.kind == DATE) for one in subtree.nodes if one.marker != BEFORE]
    return 0 < len(subtree.slots) <= _MOST_SLOTS and len(set(places)) == len(places)


def covering(subtrees: Sequence[Recurring]) -> Iterator[Recurring]:
    """Greedily, the whole ones that account for most values in slots that no earlier one has."""
    subtrees = [one for one in subtrees if _is_plain(one) and is_said_whole(one)]
    supports = [
        len(Recurring.of(frozenset(n for n in one.nodes if not n.may_lack)).trees) for one in subtrees
    ]
    covered: set[Node] = set()

    def gain(at: int) -> float:
        slots = subtrees[at].slots
        new = [node for node in slots if node not in covered]
        is_repeating = any(node in covered and node.marker != CORE and not node.may_lack for node in slots)
        if supports[at] < _COMPANY * max((len(node.trees) for node in new), default=0):
            return 0
        needed = sum(not node.may_lack for node in new)
        values = sum(
            min(supports[at], len(node.trees)) if node.may_lack else supports[at] * needed for node in new
        )
        return values * (_REPEATING if is_repeating else 1)

    queue = [(-gain(at), len(one.nodes), at) for at, one in enumerate(subtrees)]
    heapq.heapify(queue)
    while queue:
        earlier, size, at = heapq.heappop(queue)
        if (now := gain(at)) == -earlier and now:
            covered.update(subtrees[at].slots)
            yield subtrees[at]
        elif now:
            heapq.heappush(queue, (-now, size, at))


def least_with(slot: Node, nodes: Shape) -> Recurring:
    """What is left of `nodes` with only the object, the path to `slot`, and what completes those."""
    kept = {node for node in nodes if node.marker == CORE and node.parent is slot.root}
    above: Node | None = slot
    while above:
        kept.add(above)
        above = above.parent
    for node in sorted(nodes, key=lambda node: node.number):
        is_unit = slot.kind == QUANTITY and not node.kind and not node.children  # "above sea level"
        if node.parent in kept and (node.may_lack or node.parent is slot or is_unit):
            kept.add(node)
    return Recurring.of(frozenset(kept))
