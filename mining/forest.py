"""The input as flat arrays, with copies of a tree counted once and infrequent edges cut."""

from collections import Counter, defaultdict
from collections.abc import Container, Hashable, Iterable, Sequence

from mining.occurrences import embed
from mining.trees import NO_NODE, Subtree, Tree, in_preorder, link_siblings


class Forest:
    """The distinct trees, or shapes, one after another and each in preorder. Labels become integers.

    `child_bits[node]` tells a node's label from the others seen under its parent's label, and
    `parent_bits[node]` tells its parent's label from the others seen above its own.

    Sets of the wanted groups of labels are bits too: `groups` by label, `groups_below` for a node with
    its descendants, and `groups_after` for the nodes that follow one in its tree.
    """

    def __init__(self, trees: Iterable[Tree], min_support: int, containing: Sequence[Container]) -> None:
        numbers: dict[Hashable, int] = {}
        copies: dict[Tree[int], list[int]] = {}
        self._input_nodes: list[int] = []
        for index, tree in enumerate(trees):
            (labels, parents), order = in_preorder(tree)
            shape = Tree(tuple([numbers.setdefault(label, len(numbers)) for label in labels]), parents)
            if shape not in copies:
                self._input_nodes += order
            copies.setdefault(shape, []).append(index)
        self._input_labels = list(numbers)
        self._copies = list(copies.values())
        self.shapes = list(copies)
        self.weights = [len(indices) for indices in self._copies]
        self.starts: list[int] = []
        self.labels: list[int] = []
        self.parents: list[int] = []
        self.shape_of: list[int] = []
        for number, (labels, parents) in enumerate(self.shapes):
            start = len(self.labels)
            self.starts.append(start)
            self.labels += labels
            self.parents += [NO_NODE if parent == NO_NODE else start + parent for parent in parents]
            self.shape_of += [number] * len(labels)
        self.child_bits = [0] * len(self.labels)
        self.parent_bits = [0] * len(self.labels)
        self._index_edges(min_support)
        self.first_child, self.next_sibling = link_siblings(self.parents)
        self._index_groups(containing)

    def _index_edges(self, min_support: int) -> None:
        edges = defaultdict(list)
        for node, parent in enumerate(self.parents):
            if parent != NO_NODE:
                edges[self.labels[parent], self.labels[node]].append(node)
        seen_below: Counter[int] = Counter()
        seen_above: Counter[int] = Counter()
        for (upper, lower), nodes in edges.items():
            if self.support(self.shapes_at(nodes)) < min_support:
                for node in nodes:
                    self.parents[node] = NO_NODE
                continue
            child_bit, parent_bit = 1 << seen_below[upper], 1 << seen_above[lower]
            seen_below[upper] += 1
            seen_above[lower] += 1
            for node in nodes:
                self.child_bits[node], self.parent_bits[node] = child_bit, parent_bit

    def _index_groups(self, containing: Sequence[Container]) -> None:
        self.all_groups = (1 << len(containing)) - 1
        self.groups = [
            sum(1 << bit for bit, group in enumerate(containing) if label in group)
            for label in self._input_labels
        ]
        self.groups_below = [self.groups[label] for label in self.labels]
        self.groups_after = [0] * len(self.labels)
        for node in range(len(self.labels) - 1, 0, -1):
            if self.parents[node] != NO_NODE:
                self.groups_below[self.parents[node]] |= self.groups_below[node]
            if self.shape_of[node - 1] == self.shape_of[node]:
                self.groups_after[node - 1] = self.groups_after[node] | self.groups[self.labels[node]]

    def shapes_at(self, nodes: Iterable[int]) -> set[int]:
        return set(map(self.shape_of.__getitem__, nodes))

    def support(self, shapes: Iterable[int]) -> int:
        return sum(map(self.weights.__getitem__, shapes))

    def subtree(self, pattern: Tree[int], root: int, shapes: Iterable[int]) -> Subtree:
        """A pattern in the caller's terms. It occurs at `root`, which is in the first of `shapes`."""
        images = embed(pattern, root, self.labels, self.first_child, self.next_sibling)
        assert images is not None
        return Subtree(
            Tree(tuple(self._input_labels[label] for label in pattern.labels), tuple(pattern.parents)),
            tuple(sorted(index for shape in shapes for index in self._copies[shape])),
            tuple(self._input_nodes[image] for image in images),
        )
