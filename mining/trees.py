"""What the miner takes and gives."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

NO_NODE = -1
Label = TypeVar("Label", bound=Hashable)


class Tree(NamedTuple, Generic[Label]):
    """Node i has `labels[i]` and `parents[i]`, which is -1 for the root. Siblings are ordered by index."""

    labels: Sequence[Label]
    parents: Sequence[int]


@dataclass(frozen=True)
class Subtree(Generic[Label]):
    """A mined pattern, its nodes in preorder, and the ascending indices of the trees that contain it.

    `occurrence[i]` is the node of the first of those trees on which node i of the pattern lies.
    """

    pattern: Tree[Label]
    trees: tuple[int, ...]
    occurrence: tuple[int, ...]


@dataclass(frozen=True)
class Result(Generic[Label]):
    """`complete` is false if the budget ran out: every subtree is right, but others may be missing."""

    subtrees: tuple[Subtree[Label], ...]
    complete: bool
    steps: int


def link_siblings(parents: Sequence[int]) -> tuple[list[int], list[int]]:
    """Each node's first child and next sibling. Roots are not linked."""
    first_child, next_sibling = [NO_NODE] * len(parents), [NO_NODE] * len(parents)
    for node in reversed(range(len(parents))):
        if (parent := parents[node]) != NO_NODE:
            first_child[parent], next_sibling[node] = node, first_child[parent]
    return first_child, next_sibling


def in_preorder(tree: Tree[Label]) -> tuple[Tree[Label], list[int]]:
    """The same tree numbered in preorder, and each node's former index."""
    labels, parents = tree
    size = len(labels)
    if len(parents) != size:
        raise ValueError(f"A tree has {size} labels but {len(parents)} parents. Give one of each to a node.")
    if size and not NO_NODE <= min(parents) <= max(parents) < size:
        raise ValueError(f"A tree of {size} nodes has a parent outside it. Give indices, or -1 for the root.")
    first_child, next_sibling = link_siblings(parents)
    order = []
    pending = [node for node in range(size) if parents[node] == NO_NODE][:1]
    while pending:
        if (node := pending.pop()) != NO_NODE:
            order.append(node)
            pending += next_sibling[node], first_child[node]
    if len(order) != size:
        raise ValueError("A tree has a cycle or several roots. Give exactly one node the parent -1.")
    rank = {node: index for index, node in enumerate(order)} | {NO_NODE: NO_NODE}
    return Tree(
        tuple([labels[node] for node in order]), tuple([rank[parents[node]] for node in order])
    ), order
