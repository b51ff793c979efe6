import random
from collections import defaultdict
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mining import Tree, match, mine

KINDS = ("frequent", "closed", "maximal")


def nested(tree, nodes=None):
    """The connected `nodes` of a tree as (label, children), or None if they are not connected."""
    nodes = range(len(tree.labels)) if nodes is None else sorted(nodes)
    roots = [node for node in nodes if tree.parents[node] not in nodes]

    def below(node):
        return tree.labels[node], tuple(below(child) for child in nodes if tree.parents[child] == node)

    return below(roots[0]) if len(roots) == 1 else None


def all_subtrees(tree):
    nodes = range(len(tree.labels))
    return {nested(tree, chosen) for size in nodes for chosen in combinations(nodes, size + 1)} - {None}


def without_a_leaf(pattern):
    label, children = pattern
    for index, child in enumerate(children):
        replacements = [(smaller,) for smaller in without_a_leaf(child)] if child[1] else [()]
        for replacement in replacements:
            yield label, children[:index] + replacement + children[index + 1 :]


def brute_force(trees, min_support):
    holders = defaultdict(list)
    for index, tree in enumerate(trees):
        for pattern in all_subtrees(tree):
            holders[pattern].append(index)
    frequent = {pattern: tuple(found) for pattern, found in holders.items() if len(found) >= min_support}
    closed, maximal = dict(frequent), dict(frequent)
    for pattern, found in frequent.items():
        for smaller in [*without_a_leaf(pattern), *(pattern[1] if len(pattern[1]) == 1 else ())]:
            maximal.pop(smaller, None)
            if frequent[smaller] == found:
                closed.pop(smaller, None)
    return {"frequent": frequent, "closed": closed, "maximal": maximal}


def assert_occurs(pattern, tree, nodes):
    assert [tree.labels[node] for node in nodes] == list(pattern.labels)
    assert all(tree.parents[nodes[i]] == nodes[p] for i, p in enumerate(pattern.parents) if p >= 0)
    assert nested(tree, set(nodes)) == nested(pattern)


@st.composite
def small_trees(draw, alphabet="ab", largest=8):
    size = draw(st.integers(0, largest))
    places = draw(st.permutations(range(size)))
    reach = draw(st.sampled_from([1, 2, largest]))  # low values give many siblings
    parents = [-1] * size
    for node in range(1, size):
        parents[places[node]] = places[draw(st.integers(0, min(node - 1, reach)))]
    return Tree([draw(st.sampled_from(alphabet)) for _ in range(size)], parents)


@st.composite
def forests(draw):
    trees = draw(st.lists(small_trees(draw(st.sampled_from(["a", "ab", "aab", "abcd"]))), max_size=5))
    copies = draw(st.lists(st.sampled_from(trees), max_size=2)) if trees else []
    return draw(st.permutations(trees + copies))


def labels_of(pattern):
    return {pattern[0]}.union(*map(labels_of, pattern[1]))


def assert_equals_brute_force(trees, min_support, containing=()):
    for kind, unfiltered in brute_force(trees, min_support).items():
        expected = {
            pattern: found
            for pattern, found in unfiltered.items()
            if all(labels_of(pattern) & group for group in containing)
        }
        result = mine(trees, min_support, kind, containing=containing)
        assert result.complete
        assert {nested(found.pattern): found.trees for found in result.subtrees} == expected
        assert len(result.subtrees) == len(expected)
        for found in result.subtrees:
            assert_occurs(found.pattern, trees[found.trees[0]], found.occurrence)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(forests(), st.integers(1, 3))
def test_every_kind_equals_brute_force(trees, min_support):
    assert_equals_brute_force(trees, min_support)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(
    forests(),
    st.integers(1, 3),
    st.lists(st.sets(st.sampled_from("abc"), min_size=1), min_size=1, max_size=2),
)
def test_asking_for_labels_equals_filtering(trees, min_support, containing):
    assert_equals_brute_force(trees, min_support, containing)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(small_trees(largest=4).filter(lambda tree: tree.labels), small_trees())
def test_match_equals_brute_force(pattern, tree):
    nodes = match(pattern, tree)
    assert (nodes is not None) == (nested(pattern) in all_subtrees(tree))
    if nodes is not None:
        assert_occurs(pattern, tree, nodes)


def chain(labels):
    return Tree(labels, range(-1, len(labels) - 1))


def star(labels):
    return Tree(["root", *labels], [-1] + [0] * len(labels))


def random_tree(size, labels, seed=0):
    generator = random.Random(seed)
    parents = [-1] + [generator.randrange(max(0, node - 8), node) for node in range(1, size)]
    return Tree([generator.randrange(labels) for _ in range(size)], parents)


def with_extra_leaf(tree):
    return Tree([*tree.labels, "extra"], [*tree.parents, 0])


@pytest.mark.parametrize("kind", ["closed", "maximal"])
@pytest.mark.parametrize(
    "tree",
    [chain(range(2000)), chain("a" * 400), star("a" * 500), star(range(300)), random_tree(2000, 300)],
    ids=["deep", "deep and alike", "wide and alike", "wide", "long"],
)
def test_near_copies_give_their_common_part_without_listing_its_subtrees(tree, kind):
    result = mine([tree, with_extra_leaf(tree)], 2, kind, budget=1_000_000)
    assert result.complete
    assert [(len(found.occurrence), found.trees) for found in result.subtrees] == [(len(tree.labels), (0, 1))]


@pytest.mark.parametrize(
    ("tree", "copies"), [(random_tree(40, 3), 1000), (random_tree(2000, 2), 2), (chain("a" * 2000), 2)]
)
def test_copies_cost_no_search(tree, copies):
    result = mine([tree] * copies, 2, "maximal", budget=10_000)
    assert result.complete
    assert [found.trees for found in result.subtrees] == [tuple(range(copies))]
    assert sorted(result.subtrees[0].occurrence) == list(range(len(tree.labels)))


def test_match_follows_a_deep_chain():
    assert match(chain(range(1, 2000)), chain(range(2000))) == tuple(range(1, 2000))


@pytest.mark.parametrize("kind", KINDS)
def test_a_spent_budget_is_reported_and_leaves_only_right_subtrees(kind, monkeypatch):
    monkeypatch.setattr("mining.search._ROWS_PER_BATCH", 16)  # or so few patterns would all grow in step
    trees = [random_tree(12, 2, seed) for seed in range(6)]
    whole = mine(trees, 2, kind)
    assert mine(trees, 2, kind, budget=whole.steps) == whole
    assert not mine(trees, 2, kind, budget=whole.steps - 1).complete
    part = mine(trees, 2, kind, budget=whole.steps // 2)
    assert not part.complete
    assert set() < set(part.subtrees) < set(whole.subtrees)
    assert part == mine(trees, 2, kind, budget=whole.steps // 2)


@pytest.mark.parametrize("kind", KINDS)
def test_the_size_of_batches_changes_neither_the_subtrees_nor_their_order(kind, monkeypatch):
    trees = [random_tree(12, 2, seed % 5) for seed in range(6)]
    whole = mine(trees, 2, kind, containing=[{1}])
    monkeypatch.setattr("mining.search._ROWS_PER_BATCH", 1)
    assert mine(trees, 2, kind, containing=[{1}]).subtrees == whole.subtrees


def test_the_budget_ends_an_exponential_search():
    generator = random.Random(0)
    result = mine([star(generator.choices("abc", k=500)) for _ in range(2)], 2, "maximal", budget=100_000)
    assert not result.complete
    assert result.steps <= 100_000


def test_the_commonest_and_then_the_largest_come_first():
    found = mine([chain("abc"), chain("abd"), chain("xy"), chain("xy"), chain("xy")], 1).subtrees
    assert ["".join(subtree.pattern.labels) for subtree in found] == ["xy", "ab", "abc", "abd"]


@pytest.mark.parametrize(
    ("parents", "message"),
    [
        ([-1], "2 labels"),
        ([-1, 2], "outside"),
        ([-1, -2], "outside"),
        ([-1, -1], "roots"),
        ([1, 0], "cycle"),
        ([-1, 1], "cycle"),
    ],
)
def test_a_malformed_tree_is_refused(parents, message):
    with pytest.raises(ValueError, match=message):
        mine([chain("abc"), Tree("ab", parents), chain("a")], 1)


def test_bad_arguments_are_refused():
    with pytest.raises(ValueError, match="min_support"):
        mine([], 0)
    with pytest.raises(ValueError, match="closed, maximal"):
        mine([], 1, "largest")
