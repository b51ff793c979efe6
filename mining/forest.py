"""The input as flat arrays, with copies of a tree counted once and infrequent edges cut."""

from collections import defaultdict
from collections.abc import Container, Hashable, Iterable, Iterator, Sequence
from itertools import chain, count, pairwise

import numpy as np

from mining.runs import as_tuples, begins_run, ranges
from mining.trees import NO_NODE, Subtree, Tree, in_preorder


class Forest:
    """The distinct trees, or shapes, one after another and each in preorder. Labels become integers.

    `families` lists each node followed by its children. A node's own family begins at `as_parent[node]`,
    and it stands in its parent's at `as_child[node]`.

    The wanted groups of labels are columns: `groups` has a row for each label, `groups_below` for each node
    with its descendants, and `groups_after` for the nodes that follow one in its tree.
    """

    def __init__(self, trees: Iterable[Tree], min_support: int, containing: Sequence[Container]) -> None:
        self.min_support = min_support
        parents = self._merge_copies(list(trees))
        children = (parents != NO_NODE).nonzero()[0]
        children = np.sort(children[self.frequent(self.labels[parents[children]], children)[0]])
        self.parents = np.full_like(parents, NO_NODE)
        self.parents[children] = parents[children]
        self.families, self.as_parent, self.as_child = _families(self.parents)
        self._index_groups(containing)

    def _merge_copies(self, trees: Sequence[Tree]) -> np.ndarray:
        """Returns the parents of the shapes' nodes."""
        sizes = np.array([len(tree.labels) for tree in trees], int)
        parents, ranks = _preorder(trees, sizes)
        numbers: dict[Hashable, int] = defaultdict(count().__next__)
        labels = np.fromiter(map(numbers.__getitem__, chain.from_iterable(one.labels for one in trees)), int)
        starts = (sizes.cumsum() - sizes).repeat(sizes)
        order = (starts + ranks).argsort(kind="stable")
        # Each node's label and its distance from its parent, which are the same in every copy.
        nodes = np.stack([labels, np.where(parents == NO_NODE, 0, ranks - ranks[parents])], 1)[order]
        copies = defaultdict(list)
        for index, (start, end) in enumerate(pairwise([0, *sizes.cumsum().tolist()])):
            copies[nodes[start:end].tobytes()].append(index)
        self._copies = np.fromiter(chain.from_iterable(copies.values()), int)
        self.weights = np.fromiter(map(len, copies.values()), int)
        self._first_copies = self.weights.cumsum() - self.weights
        firsts = self._copies[self._first_copies]
        self.sizes, kept = sizes[firsts], np.isin(np.arange(len(trees)), firsts).repeat(sizes)
        self.starts = self.sizes.cumsum() - self.sizes
        self.shape_of = np.arange(len(firsts)).repeat(self.sizes)
        self._input_labels, self._input_nodes = np.fromiter(numbers, object), (order - starts)[kept]
        self.labels, distances = nodes[kept].T.copy()
        return np.where(distances, np.arange(len(distances)) - distances, NO_NODE)

    def _index_groups(self, containing: Sequence[Container]) -> None:
        members = [[label in group for label in self._input_labels] for group in containing]
        self.groups = np.array(members, bool).reshape(len(containing), len(self._input_labels)).T
        self.groups_below = self.groups[self.labels]
        so_far = self.groups_below.cumsum(0)
        self.groups_after = so_far < so_far[(self.starts + self.sizes - 1)[self.shape_of]]
        for below in self.groups_below.T:
            nodes = below.nonzero()[0]
            while len(nodes := self.parents[nodes]):
                nodes = nodes[(nodes != NO_NODE) & ~below[nodes]]
                below[nodes] = True

    def supports(self, keys: np.ndarray, nodes: np.ndarray) -> np.ndarray:
        """The number of trees in each run of `keys`, within which `nodes` are ordered by shape."""
        begins, shapes = begins_run(keys), self.shape_of[nodes]
        return np.add.reduceat(self.weights[shapes] * (begins | begins_run(shapes)), begins.nonzero()[0])

    def frequent(self, owners: np.ndarray | int, nodes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The rows whose pair of owner and label is in enough trees, sorted by pair, and its number."""
        pairs = owners * len(self._input_labels) + self.labels[nodes]
        rows = pairs.argsort(kind="stable")
        numbers = begins_run(pairs[rows]).cumsum() - 1
        is_frequent = self.supports(numbers, nodes[rows]) >= self.min_support
        kept = is_frequent[numbers]
        return rows[kept], (is_frequent.cumsum() - 1)[numbers[kept]]

    def subtrees(
        self, images: np.ndarray, sizes: np.ndarray, shapes: np.ndarray, shape_counts: np.ndarray
    ) -> Iterator[Subtree]:
        """Patterns in the caller's terms. Each is a run of `images` in the first of its run of `shapes`."""
        numbers, roots, weights = np.arange(len(sizes)), sizes.cumsum() - sizes, self.weights[shapes]
        apart = numbers.repeat(sizes) * len(self.labels)  # which makes the images ascend across patterns
        parents = (apart + images).searchsorted(apart + self.parents[images]) - roots.repeat(sizes)
        parents[roots] = NO_NODE
        holders = numbers.repeat(shape_counts).repeat(weights)
        copies = self._copies[ranges(self._first_copies[shapes], weights)]
        trees = np.sort(holders * len(self._copies) + copies) % len(self._copies)
        return map(
            Subtree,
            map(Tree, as_tuples(self._input_labels[self.labels[images]], sizes), as_tuples(parents, sizes)),
            as_tuples(trees, np.bincount(holders)),
            as_tuples(self._input_nodes[images], sizes),
        )


def _families(parents: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    nodes, children = np.arange(len(parents)), (parents != NO_NODE).nonzero()[0]
    order = np.append(nodes, parents[children]).argsort(kind="stable")
    positions, as_child = np.empty_like(order), np.zeros_like(nodes)
    positions[order] = np.arange(len(order))
    as_child[children] = positions[len(nodes) :]
    return np.append(nodes, children)[order], np.append(positions[nodes], len(order)), as_child


def _preorder(trees: Sequence[Tree], sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For the nodes of all trees in one row, each one's parent, and its rank in the preorder of its tree."""
    parents, limits = np.fromiter(chain.from_iterable(one.parents for one in trees), int), sizes.repeat(sizes)
    are_paired = all(len(tree.labels) == len(tree.parents) for tree in trees)
    if are_paired and np.all((parents >= NO_NODE) & (parents < limits)):
        is_root = parents == NO_NODE
        parents = np.where(is_root, NO_NODE, parents + (sizes.cumsum() - sizes).repeat(sizes))
        families, as_parent, as_child = _families(parents)
        # A walk round a tree leaves each position for the next child's family, or for the family above.
        following = np.append(as_parent[families[1:]], [0, len(families)])
        following[as_parent[1:] - 1] = np.where(is_root, len(families), as_child)
        entered = np.bincount(as_parent[:-1], minlength=len(following))
        for _ in range(int(2 * sizes.max(initial=0)).bit_length()):  # doubling counts the nodes yet to enter
            entered, following = entered + entered[following], following[following]
        ranks = limits - entered[as_parent[:-1]]
        if is_root.sum() == np.count_nonzero(sizes) == (is_root & (ranks == 0)).sum():
            return parents, ranks
    for tree in trees:
        in_preorder(tree)  # which says what is wrong
    raise AssertionError
