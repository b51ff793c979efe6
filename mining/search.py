"""Rightmost extension (FREQT) with blanket pruning (CMTreeMiner), the blanket kept as bit sets.

A pattern grows in preorder, so all that can happen to an occurrence depends on where its last node
lies. Occurrences are therefore a mapping from that node to a bit set of *insertions*: the nodes, each
a label at a place in the pattern, that some embedding which ends there has passed over. Embeddings are
never listed, as like-labelled siblings have exponentially many; their sets are united instead.

- An insertion that all occurrences share fits every pattern grown from this one too, at no loss of
  support. None of them is closed, so the branch is dropped.
- Once the places along the rightmost path are added, a tree's united set holds exactly the ways to
  enlarge the pattern by a node within that tree, which decides closedness and maximality.
"""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Sequence
from functools import reduce
from operator import and_
from typing import Literal, NamedTuple, get_args

from mining.forest import Forest
from mining.trees import NO_NODE, Label, Result, Subtree, Tree

Kind = Literal["frequent", "closed", "maximal"]
Occurrences = dict[int, int]  # ordered by root, and under one root from left to right

DEFAULT_BUDGET = 30_000_000
# What costs about as much time or memory as looking at one node, which is a step.
_BITS_PER_STEP = 2048
_STEPS_PER_PATTERN = 10
_STEPS_PER_REPORTED_NODE = 4


def mine(
    trees: Iterable[Tree[Label]],
    min_support: int,
    kind: Kind = "closed",
    *,
    containing: Sequence[Container[Label]] = (),
    budget: int = DEFAULT_BUDGET,
) -> Result[Label]:
    """The induced ordered subtrees that occur in at least `min_support` trees, commonest and largest first.

    A closed subtree has no larger one with the same support, and a maximal one no larger frequent one.
    Only those with a label from each group in `containing` are sought, which is faster than filtering.
    The search stops after about `budget` steps, and the result then says so.
    """
    if kind not in get_args(Kind):
        raise ValueError(f"kind={kind!r} is not known. Choose one of: {', '.join(get_args(Kind))}.")
    if min_support < 1:
        raise ValueError(f"min_support={min_support} is out of range. Give at least 1.")
    return _Search(Forest(trees, min_support, containing), min_support, kind, budget).run()


class _Branch(NamedTuple):
    """A frequent pattern that awaits its visit, given by its last node."""

    label: int
    parent: int
    size: int
    highest_open: int  # no node of the rightmost path above this one can take a frequent child
    occurrences: Occurrences
    shapes: set[int]
    missing: int  # the groups of labels that it has yet to contain


class _BudgetSpent(Exception):
    pass


class _Search:
    def __init__(self, forest: Forest, min_support: int, kind: Kind, budget: int) -> None:
        self.forest = forest
        self.min_support = min_support
        self.kind = kind
        self.prunes = kind != "frequent"
        self.budget = budget
        self.steps = 0
        self.found: list[Subtree] = []
        self.labels: list[int] = []  # of the pattern being visited
        self.parents: list[int] = []

    def run(self) -> Result:
        forest = self.forest
        roots: dict[int, Occurrences] = defaultdict(dict)
        for node, label in enumerate(forest.labels):
            if forest.groups_below[node] == forest.all_groups:
                roots[label][node] = forest.parent_bits[node]
        pending = [
            _Branch(label, NO_NODE, 1, 0, occurrences, shapes, forest.all_groups & ~forest.groups[label])
            for label, occurrences, shapes in reversed(self._frequent(roots))
            if self._is_promising(occurrences)
        ]
        complete = True
        try:
            while pending:
                pending += self._visit(pending.pop())
        except _BudgetSpent:
            complete = False
        self.found.sort(key=lambda subtree: (-len(subtree.trees), -len(subtree.occurrence)))
        return Result(tuple(self.found), complete, self.steps)

    def _visit(self, branch: _Branch) -> list[_Branch]:
        """Report the pattern if it is of the wanted kind, and return the extensions worth a visit."""
        self._spend(_STEPS_PER_PATTERN)
        last = branch.size - 1
        self.labels[last:], self.parents[last:] = [branch.label], [branch.parent]
        if self.prunes and len(branch.shapes) == 1:
            self._finish_lone_shape(branch)
            return []
        extensions = []
        node, frontier, highest_open = last, branch.occurrences, last
        while True:
            candidates, frontier = self._sweep(frontier, below=node == last)
            if frequent := self._frequent(candidates):
                highest_open = node
                extensions += [(node, *extension) for extension in frequent]
            if not self._is_promising(frontier):
                # Whatever is added further up passes over an insertion that all occurrences share.
                highest_open = branch.highest_open
                break
            if node == branch.highest_open:
                if not branch.missing and self._is_wanted(frontier, is_extensible=bool(extensions)):
                    self._report(branch)
                break
            node = self.parents[node]
        branches = []
        for parent, label, occurrences, shapes in reversed(extensions):
            if missing := branch.missing & ~self.forest.groups[label]:
                later = self.forest.groups_after
                occurrences = {end: bits for end, bits in occurrences.items() if not missing & ~later[end]}
                shapes = self.forest.shapes_at(occurrences)
                if self.forest.support(shapes) < self.min_support:
                    continue
            if self._is_promising(occurrences):
                size = branch.size + 1
                branches.append(_Branch(label, parent, size, highest_open, occurrences, shapes, missing))
        return branches

    def _sweep(self, frontier: Occurrences, below: bool) -> tuple[dict[int, Occurrences], Occurrences]:
        """Pass over the children of the frontier's nodes if `below`, or else over their later siblings.

        Returns those nodes by label, and their parents as the next frontier. Each carries the
        insertions gathered on the way to it.
        """
        forest = self.forest
        labels, next_sibling, bits = forest.labels, forest.next_sibling, forest.child_bits
        first = forest.first_child if below else next_sibling
        offset = max(frontier.values()).bit_length()
        cost = 1 + offset // _BITS_PER_STEP
        self._spend(len(frontier) * cost)
        candidates: dict[int, Occurrences] = defaultdict(dict)
        swept: Occurrences = {}
        allowance = allowed = (self.budget - self.steps) // cost
        for start, insertions in frontier.items():
            parent = start if below else forest.parents[start]
            if parent in swept:
                continue
            node = first[start]
            while node != NO_NODE and allowance >= 0:
                allowance -= 1
                candidates[labels[node]][node] = insertions
                if self.prunes:
                    insertions |= bits[node] << offset
                    if not below and node in frontier:
                        insertions |= frontier[node]
                node = next_sibling[node]
            swept[parent] = insertions
        self._spend((allowed - allowance) * cost)
        return candidates, swept

    def _frequent(self, candidates: dict[int, Occurrences]) -> list[tuple[int, Occurrences, set[int]]]:
        forest = self.forest
        return [
            (label, occurrences, shapes)
            for label, occurrences in candidates.items()
            if len(shapes := forest.shapes_at(occurrences)) >= self.min_support
            or forest.support(shapes) >= self.min_support
        ]

    def _is_promising(self, occurrences: Occurrences) -> bool:
        return not (self.prunes and reduce(and_, occurrences.values()))

    def _is_wanted(self, frontier: Occurrences, is_extensible: bool) -> bool:
        """`frontier` holds every insertion that could be frequent."""
        if self.kind == "frequent":
            return True
        if self.kind == "maximal" and is_extensible:
            return False
        by_shape: dict[int, int] = defaultdict(int)
        for node, insertions in frontier.items():
            by_shape[self.forest.shape_of[node]] |= insertions
        if self.kind == "closed":
            return not reduce(and_, by_shape.values())
        supports: Counter[int] = Counter()
        for shape, insertions in by_shape.items():
            self._spend(insertions.bit_count() * (1 + insertions.bit_length() // _BITS_PER_STEP))
            while insertions:
                bit = insertions.bit_length() - 1
                insertions ^= 1 << bit
                supports[bit] += self.forest.weights[shape]
                if supports[bit] >= self.min_support:
                    return False
        return True

    def _finish_lone_shape(self, branch: _Branch) -> None:
        """In copies of one tree only the whole is closed, and it grows from its first nodes in preorder."""
        (shape,) = branch.shapes
        root = self.forest.starts[shape]
        if root + branch.size - 1 in branch.occurrences:
            self._add(self.forest.shapes[shape], root, branch.shapes)

    def _report(self, branch: _Branch) -> None:
        node, root = branch.size - 1, min(branch.occurrences)
        while node:
            node, root = self.parents[node], self.forest.parents[root]
        self._add(Tree(self.labels, self.parents), root, branch.shapes)

    def _add(self, pattern: Tree, root: int, shapes: set[int]) -> None:
        self._spend(_STEPS_PER_REPORTED_NODE * len(pattern.labels) + self.forest.support(shapes))
        self.found.append(self.forest.subtree(pattern, root, shapes))

    def _spend(self, steps: int) -> None:
        self.steps += steps
        if self.steps > self.budget:
            raise _BudgetSpent
