"""Mining each aspect's clause trees, and choosing the subtrees that make patterns."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from eatm.english.clauses.clause import CORE, WITHIN
from eatm.english.lexicon import LIGHT_VERBS
from eatm.english.values import DATE, NOUN, QUANTITY
from eatm.patterns.learning.clause_trees import BEFORE, KIND, ClauseTree, Node
from mining import Tree, mine

Shape = frozenset[Node]

_WHOLE_SHARE, _WHOLE_ENOUGH = 0.1, 10  # of a subtree's clauses, those that must say no more than it does
_MOST_SLOTS = 4
_EXPECTED, _COMMON = 0.3, 0.15  # of the clauses that could have a slot, those that do
_DEFINITE = 2 / 3  # of its values, those that must be names, numbers or recurring words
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
        return sorted((node for node in self.nodes if node.slot), key=lambda node: node.number)


def recurring_subtrees(trees: Sequence[ClauseTree], min_support: int) -> list[Recurring]:
    """The closed subtrees of any aspect that are in `min_support` documents of the corpus."""
    by_aspect: dict[int, list[Tree[Node]]] = defaultdict(list)
    for tree in trees:
        if nodes := [node for node in tree.nodes if len(node.trees) >= min_support and is_field(node)]:
            by_aspect[tree.aspect].append(_for_miner(nodes))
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
    if kept[0].wording[-1] and not any(node.marker == CORE for node in kept[1:]):
        kept = kept[:1]  # nothing can be said without its object
    return Tree(kept, [kept.index(node.parent) if node.parent else -1 for node in kept])


def is_field(node: Node) -> bool:
    """Whether a slot holds one kind of thing. Names and numbers do, and common words where they are expected."""
    if node.is_field is None:
        node.is_field = not node.slot or node.parent is None or _is_field(node, node.parent)
    return node.is_field


def _is_field(slot: Node, parent: Node) -> bool:
    share, root = len(slot.trees) / len(parent.trees), slot.root
    if slot.marker == WITHIN:
        return share >= _COMMON / 2 and parent.is_place
    if slot.marker == BEFORE:
        return _tells_kind(slot, parent, share) if slot.slot == NOUN else share >= _COMMON
    heads = Counter((filler.words[-1].text, filler.words[-1].kind) for filler in slot.fillers)
    definite = sum(count for (_, kind), count in heads.items() if count > 2 or kind != NOUN) / max(heads.total(), 1)
    if slot.marker == CORE:
        clause = slot.trees[0].clause
        if root.is_definition and slot.slot == QUANTITY:  # it needs its unit: "above sea level"
            return any(one.wording and 2 * len(one.trees) > len(slot.trees) for one in parent.children.values())
        # Anything may be had or seen.
        is_light = clause.lemma in LIGHT_VERBS and root.verb != "be" and not (clause.lemma == "become" and definite > _EXPECTED)
        return not is_light or bool(slot.wording) or (root.verb != "have" and definite > _DEFINITE and slot.slot != QUANTITY)
    if parent is root and root.wording[-1] not in ("", KIND) and slot.slot != DATE:  # beside an object's slot
        return share >= _COMMON and (definite >= _DEFINITE or share >= 2 * _EXPECTED)
    return definite >= _DEFINITE or share >= (_EXPECTED if not (root.wording[-2] or root.wording[-1]) or parent is not root else 1.5 * _EXPECTED)


def _tells_kind(slot: Node, parent: Node, share: float) -> bool:
    """As "comedy" does of a film. In "made her great contributions to", the adjective is not the point."""
    around = [*parent.children.values(), *(slot.root.children.values() if parent.marker == CORE else ())]
    usual = [one for one in around if one is not parent and 2 * len(one.trees) > len(parent.trees)]
    if slot.root.is_definition and parent.marker == CORE and all(one.marker != "of" for one in usual):
        return share >= _EXPECTED * 4 / 3
    is_owned = 2 * sum(tree.nodes[parent].phrase.is_entitys for tree in parent.trees) > len(parent.trees)
    return share >= _EXPECTED and not is_owned and all(one.is_optional for one in usual)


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


def covering(subtrees: Sequence[Recurring]) -> Iterator[Recurring]:
    """Greedily, the whole ones that account for most values in slots that no earlier one has."""
    subtrees = [one for one in subtrees if 0 < len(one.slots) <= _MOST_SLOTS and is_said_whole(one)]
    supports = [
        len(Recurring.of(frozenset(n for n in one.nodes if not n.may_lack)).trees) for one in subtrees
    ]
    covered: set[Node] = set()

    def gain(at: int) -> float:
        slots = subtrees[at].slots
        new = [node for node in slots if node not in covered]
        if any(node in covered and node.marker != CORE and not node.may_lack for node in slots):
            return 0
        if supports[at] < _COMPANY * max((len(node.trees) for node in new), default=0):
            return 0
        needed = sum(not node.may_lack for node in new)
        return sum(
            min(supports[at], len(node.trees)) if node.may_lack else supports[at] * needed for node in new
        )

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
        is_unit = slot.slot == QUANTITY and not node.slot and not node.children  # "above sea level"
        if node.parent in kept and (node.may_lack or node.parent is slot or is_unit):
            kept.add(node)
    return Recurring.of(frozenset(kept))
