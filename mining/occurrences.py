"""Finding a pattern in a tree."""

from collections.abc import Hashable, Sequence

from mining.trees import NO_NODE, Tree, in_preorder, link_siblings


def match(pattern: Tree, tree: Tree) -> tuple[int, ...] | None:
    """The node of `tree` under each node of `pattern` in their leftmost occurrence, if there is one."""
    pattern, pattern_nodes = in_preorder(pattern)
    tree, tree_nodes = in_preorder(tree)
    if not pattern_nodes:
        return ()
    links = link_siblings(tree.parents)
    for root, label in enumerate(tree.labels):
        if label == pattern.labels[0] and (images := embed(pattern, root, tree.labels, *links)):
            return tuple(tree_nodes[image] for _, image in sorted(zip(pattern_nodes, images, strict=True)))
    return None


def embed(
    pattern: Tree,
    root: int,
    labels: Sequence[Hashable],
    first_child: Sequence[int],
    next_sibling: Sequence[int],
) -> list[int] | None:
    """Lay a pattern in preorder on `root`, whose label is known to fit.

    Each child takes the leftmost place that holds its whole subtree, which leaves the most room for
    its later siblings. So no pair of nodes is compared twice.
    """
    wanted, parents = pattern
    previous_sibling = []
    last_child: dict[int, int] = {}
    for node, parent in enumerate(parents):
        previous_sibling.append(last_child.get(parent, NO_NODE))
        last_child[parent] = node
    images = [root] * len(wanted)
    node, candidate = 1, first_child[root]
    while node < len(wanted):
        if candidate == NO_NODE:
            node = parents[node]
            if node == 0:
                return None
            candidate = next_sibling[images[node]]
        elif labels[candidate] != wanted[node]:
            candidate = next_sibling[candidate]
        else:
            images[node] = candidate
            node += 1
            if node < len(wanted):
                previous = previous_sibling[node]
                candidate = first_child[candidate] if previous == NO_NODE else next_sibling[images[previous]]
    return images
