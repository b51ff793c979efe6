"""Rightmost extension (FREQT) with blanket pruning (CMTreeMiner), the blanket kept as bit sets.

A pattern grows in preorder, so all that can happen to an occurrence depends on where its last node
lies. An occurrence is therefore that node with a bit set of *insertions*: the nodes, each a label at a
place in the pattern, that some embedding which ends there has passed over. Embeddings are never listed,
as like-labelled siblings have exponentially many; their sets are united instead.

- An insertion that all occurrences share fits every pattern grown from this one too, at no loss of
  support. None of them is closed, so the branch is dropped.
- A tree's united set and its extensions along the rightmost path are exactly the ways to enlarge the
  pattern by a node within that tree, which decides closedness and maximality.

Patterns of one size are extended in batches, with a row of an array for each of their occurrences.
"""

from collections.abc import Container, Iterable, Sequence
from itertools import compress
from typing import Literal, NamedTuple, get_args

import numpy as np

from mining.forest import Forest
from mining.runs import as_tuples, begins_run, per_run, ranges, unite_with_earlier
from mining.trees import NO_NODE, Label, Result, Subtree, Tree

Kind = Literal["frequent", "closed", "maximal"]

DEFAULT_BUDGET = 30_000_000
# What costs about as much time or memory as looking at one node, which is a step.
_BITS_PER_STEP = 2048
_STEPS_PER_PATTERN = 10
_STEPS_PER_REPORTED_NODE = 4
_STEPS_PER_SWEEP = 100
_ROWS_PER_BATCH = 2**15
_bit_lengths = np.frompyfunc(int.bit_length, 1, 1)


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
    return _Search(Forest(trees, min_support, containing), kind, budget).run()


class _Occurrences(NamedTuple):
    """Ordered by pattern, then by root, and under one root from left to right."""

    patterns: np.ndarray
    nodes: np.ndarray
    insertions: np.ndarray  # of Python's integers, which have room for any number of bits
    origins: np.ndarray  # the leftmost row of the batch being extended that leads here

    def take(self, rows: np.ndarray) -> "_Occurrences":
        return _Occurrences(*[column[rows] for column in self])


class _Extensions(NamedTuple):
    owners: np.ndarray  # the patterns that they extend
    depths: np.ndarray
    ranks: np.ndarray  # among their owners' extensions, by first occurrence and from the deepest up


class _Trail(NamedTuple):
    """For each row of a batch, what it takes to follow its leftmost embedding back to the root."""

    nodes: np.ndarray
    ranks: np.ndarray
    origins: np.ndarray
    previous: "_Trail | None"


class _Batch(NamedTuple):
    """Frequent patterns that await their visit."""

    size: int
    depths: np.ndarray  # of their last nodes
    highest_open: np.ndarray  # above this depth, no node of the rightmost path can take a frequent child
    missing: np.ndarray  # [patterns, groups] the groups of labels that they have yet to contain
    ends: _Occurrences
    trail: _Trail


class _BudgetSpent(Exception):
    pass


class _Search:
    def __init__(self, forest: Forest, kind: Kind, budget: int) -> None:
        self.forest = forest
        self.kind = kind
        self.prunes = kind != "frequent"
        self.budget = budget
        self.steps = 0
        self.pending: list[_Batch] = []
        self.found: list[tuple[Sequence[int], Subtree]] = []  # with their nodes' ranks, which break ties

    def run(self) -> Result:
        complete = True
        try:
            self._queue_roots()
            while self.pending:
                self._visit(self.pending.pop())
        except _BudgetSpent:
            complete = False
        self.found.sort(key=lambda one: (-len(one[1].trees), -len(one[1].occurrence), one[0]))
        return Result(tuple(subtree for _, subtree in self.found), complete, self.steps)

    def _queue_roots(self) -> None:
        forest = self.forest
        nodes = forest.groups_below.all(1).nonzero()[0]
        rows, numbers = forest.frequent(0, nodes)
        ends = _Occurrences(numbers, nodes[rows], np.zeros(len(rows), object), rows)
        ranks = rows[begins_run(numbers)]
        inner = (forest.parents[ends.nodes] != NO_NODE).nonzero()[0]
        rows, _, bits = self._number(numbers[inner], forest.parents[ends.nodes[inner]], np.zeros_like(ranks))
        ends.insertions[inner[rows]] = bits
        zeros = np.zeros_like(ranks)
        self._queue(None, _Extensions(zeros, zeros, ranks), ends, zeros)

    def _visit(self, batch: _Batch) -> None:
        """Report the patterns that are of the wanted kind, and queue the extensions worth a visit."""
        forest, ends = self.forest, batch.ends
        self._spend(_STEPS_PER_PATTERN * len(batch.depths))
        is_open = ~self._finish_lone_shapes(batch)
        is_wanted, supports = is_open & ~batch.missing.any(1), forest.supports(ends.patterns, ends.nodes)
        widths = _bit_lengths(per_run(np.maximum, ends.insertions, ends.patterns)).astype(int)
        depths, highest_open = batch.depths, batch.depths.copy()
        frontier = ends.take(is_open[ends.patterns].nonzero()[0])
        positions = forest.as_parent[frontier.nodes]
        extensions, their_ends, known = [], [], 0
        while len(positions):
            ranked = self.steps  # more than any rank so far
            owners, ranks, found, frontier = self._sweep(frontier, positions, widths)
            extensions.append((owners, depths[owners] + 1, ranked + ranks))
            their_ends.append(found._replace(patterns=known + found.patterns))
            known += len(owners)
            highest_open[owners] = depths[owners]
            if self.kind == "closed":
                owners = owners[forest.supports(found.patterns, found.nodes) == supports[owners]]
            is_wanted[owners] &= not self.prunes
            is_open &= depths > batch.highest_open
            # Whatever is added further up would pass over an insertion that all occurrences share.
            blocked = self._prunable(frontier, is_open)
            is_open[blocked], highest_open[blocked] = False, batch.highest_open[blocked]
            frontier = frontier.take(is_open[frontier.patterns].nonzero()[0])
            positions, depths = forest.as_child[frontier.nodes], depths - 1
            frontier = frontier._replace(nodes=forest.parents[frontier.nodes])
        if is_wanted.any():
            self._report(batch, is_wanted)
        if known:
            found = _Occurrences(*map(np.concatenate, zip(*their_ends, strict=True)))
            self._queue(batch, _Extensions(*np.hstack(extensions)), found, highest_open)

    def _sweep(
        self, frontier: _Occurrences, positions: np.ndarray, widths: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, _Occurrences, _Occurrences]:
        """Pass over the children of the frontier's nodes that follow `positions` in the forest's families.

        Returns each frequent extension's owner and rank, their occurrences, and the frontier with each
        node once. Both carry the insertions gathered on the way.
        """
        forest = self.forest
        # Each family is one run of rows, from the leftmost position in it to its end.
        begins = begins_run(frontier.patterns) | begins_run(frontier.nodes)
        heads = begins.nonzero()[0]
        patterns, parents, firsts = frontier.patterns[heads], frontier.nodes[heads], positions[heads]
        lengths = forest.as_parent[parents + 1] - firsts
        self._spend(_STEPS_PER_SWEEP + lengths @ (1 + widths[patterns] // _BITS_PER_STEP))
        places, stops = ranges(0, lengths), lengths.cumsum()
        passed, runs = places.nonzero()[0], np.arange(len(heads)).repeat(lengths - 1)
        nodes = forest.families[firsts[runs] + places[passed]]
        rows, numbers, bits = self._number(patterns[runs], nodes, widths)
        gathered = np.zeros(len(places), object)
        gathered[passed[rows]] = bits
        gathered[(stops - lengths - firsts)[begins.cumsum() - 1] + positions] |= frontier.insertions
        unite_with_earlier(gathered, places)
        ranks, origins = rows[begins_run(numbers)], frontier.origins[heads]
        found = _Occurrences(numbers, nodes[rows], gathered[passed[rows] - 1], origins[runs[rows]])
        swept = _Occurrences(patterns, parents, gathered[stops - 1], origins)
        return patterns[runs[ranks]], ranks, found, swept

    def _number(self, owners: np.ndarray, nodes: np.ndarray, widths: np.ndarray) -> tuple[np.ndarray, ...]:
        """The rows of frequent insertions, with their numbers and bits. `widths` counts each owner's bits."""
        rows, numbers = self.forest.frequent(owners, nodes)
        counts = np.bincount(owners[rows[begins_run(numbers)]], minlength=len(widths))
        shifts = ranges(widths, counts)
        widths += counts
        self._spend((shifts // _BITS_PER_STEP)[numbers].sum())
        return rows, numbers, (1 << shifts.astype(object))[numbers]

    def _queue(
        self, batch: _Batch | None, extensions: _Extensions, ends: _Occurrences, highest_open: np.ndarray
    ) -> None:
        """Queue in batches the extensions that can still lead to a wanted subtree."""
        forest, (owners, depths, ranks) = self.forest, extensions
        highest_open = highest_open[owners]
        missing = ~forest.groups[forest.labels[ends.nodes[begins_run(ends.patterns)]]]
        if batch:
            missing &= batch.missing[owners]
        is_kept = ~missing.any(1)
        if not is_kept.all():
            ends = ends.take(~(missing[ends.patterns] & ~forest.groups_after[ends.nodes]).any(1))
            are_frequent = forest.supports(ends.patterns, ends.nodes) >= forest.min_support
            is_kept[ends.patterns[begins_run(ends.patterns)]] = are_frequent
        is_kept[self._prunable(ends, is_kept)] = False
        kept = is_kept[ends.patterns].nonzero()[0]
        starts = begins_run(ends.patterns[kept]).nonzero()[0]
        size, previous = (batch.size + 1, batch.trail) if batch else (1, None)
        for rows in np.split(kept, starts[begins_run(starts // _ROWS_PER_BATCH)])[:0:-1]:
            patterns, nodes, insertions, origins = ends.take(rows)
            own = patterns[begins := begins_run(patterns)]
            part = _Occurrences(begins.cumsum() - 1, nodes, insertions, np.arange(len(rows)))
            trail = _Trail(nodes, ranks[patterns], origins, previous)
            self.pending.append(_Batch(size, depths[own], highest_open[own], missing[own], part, trail))

    def _prunable(self, occurrences: _Occurrences, among: np.ndarray) -> np.ndarray:
        """The patterns whose occurrences all share an insertion."""
        rows = (among & self.prunes)[occurrences.patterns]
        patterns = occurrences.patterns[rows]
        shared = per_run(np.bitwise_and, occurrences.insertions[rows], patterns)
        return patterns[begins_run(patterns)][shared.astype(bool)]

    def _finish_lone_shapes(self, batch: _Batch) -> np.ndarray:
        """In copies of one tree only the whole is closed, and it grows from its first nodes in preorder.

        Returns which patterns lie in such copies alone.
        """
        forest, patterns, nodes = self.forest, batch.ends.patterns, batch.ends.nodes
        shapes = forest.shape_of[nodes]
        is_lone = self.prunes & (per_run(np.maximum, shapes, patterns) == shapes[begins_run(patterns)])
        rows = (is_lone[patterns] & (nodes - forest.starts[shapes] == batch.size - 1)).nonzero()[0]
        if len(shapes := shapes[rows]):
            sizes, ranks = forest.sizes[shapes], _follow(batch.trail, rows)[1]
            self._add(ranks, ranges(forest.starts[shapes], sizes), sizes, shapes, np.ones_like(sizes))
        return is_lone

    def _report(self, batch: _Batch, is_wanted: np.ndarray) -> None:
        """Report the wanted patterns that no insertion enlarges."""
        forest, ends = self.forest, batch.ends.take(is_wanted[batch.ends.patterns].nonzero()[0])
        begins = begins_run(ends.patterns)
        heads = (begins | begins_run(forest.shape_of[ends.nodes])).nonzero()[0]
        patterns, shapes = ends.patterns[heads], forest.shape_of[ends.nodes[heads]]
        united = np.bitwise_or.reduceat(ends.insertions, heads)  # in each tree
        counts = np.bincount(patterns)[is_wanted.nonzero()]
        if self.kind == "maximal":
            runs = as_tuples(united, counts), as_tuples(forest.weights[shapes], counts)
            kept = ~np.fromiter(map(self._has_frequent_bit, *runs), bool)
        else:
            kept = ~(self.prunes & per_run(np.bitwise_and, united, patterns).astype(bool))
        is_first = ends.nodes == per_run(np.minimum, ends.nodes, ends.patterns)[begins.cumsum() - 1]
        if len(rows := ends.origins[is_first][kept]):
            images, ranks = _follow(batch.trail, rows)
            sizes = np.full(len(rows), batch.size)
            self._add(ranks, images.ravel(), sizes, shapes[kept.repeat(counts)], counts[kept])

    def _has_frequent_bit(self, insertions: Sequence[int], weights: Sequence[int]) -> bool:
        min_support, seen, recurring = self.forest.min_support, 0, 0
        for bits, weight in zip(insertions, weights, strict=True):
            recurring |= bits if weight >= min_support else bits & seen
            seen |= bits
        while length := recurring.bit_length():  # the latest first, as they were frequent most recently
            self._spend(len(weights) * (1 + length // _BITS_PER_STEP))
            bit = 1 << length - 1
            if sum(compress(weights, map(bit.__and__, insertions))) >= min_support:
                return True
            recurring ^= bit
        return False

    def _add(
        self, ranks: np.ndarray, images: np.ndarray, sizes: np.ndarray, shapes: np.ndarray, counts: np.ndarray
    ) -> None:
        self._spend(_STEPS_PER_REPORTED_NODE * len(images) + self.forest.weights[shapes].sum())
        self.found += zip(ranks.tolist(), self.forest.subtrees(images, sizes, shapes, counts), strict=True)

    def _spend(self, steps: int) -> None:
        if self.steps + steps > self.budget:
            raise _BudgetSpent
        self.steps += int(steps)


def _follow(trail: _Trail | None, rows: np.ndarray) -> np.ndarray:
    """[2, rows, size] the nodes of the rows' embeddings in preorder, and their ranks."""
    columns = []
    while trail:
        columns.append((trail.nodes[rows], trail.ranks[rows]))
        rows, trail = trail.origins[rows], trail.previous
    return np.array(columns[::-1]).transpose(1, 2, 0)
