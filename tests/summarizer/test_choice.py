import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from summarizer.article import NONE, Article
from summarizer.choice import Budget, Ties, by_coverage, by_rank

DISTINCT = Article(["owls hunt", "elms grow tall here", "fog lifts", "ash burns", "yews last"])
ECHOING = Article(
    [
        "the mill burned down last night",
        "The mill burned down last night!",
        "last night the old mill burned down",
        "nobody was hurt",
    ]
)


def sentences(article, limit):
    return Budget(limit, np.ones(len(article), dtype=int))


def words(article, limit):
    return Budget(limit, article.lengths)


def test_the_best_sentences_come_in_reading_order_however_improbable():
    assert by_rank(DISTINCT, np.array([-9, -5, -8, -4, -5]), sentences(DISTINCT, 2)) == [1, 3]


def test_a_sentence_that_does_not_fit_is_passed_over():
    assert by_rank(DISTINCT, np.array([5, 4, 3, 2, 1]), words(DISTINCT, 5)) == [0, 2]


def test_repeats_are_avoided_unless_asked_for():
    odds = np.array([4.0, 3, 2, 1])
    assert by_rank(ECHOING, odds, sentences(ECHOING, 2)) == [0, 3]
    assert by_coverage(ECHOING, odds, words(ECHOING, 13)) == [0, 3]
    assert by_rank(ECHOING, odds, sentences(ECHOING, 2), avoid_repeats=False) == [0, 1]


def test_similar_sentences_fill_up_last_and_copies_never():
    assert by_rank(ECHOING, np.array([4, 3, 2, 1]), sentences(ECHOING, 4)) == [0, 2, 3]


def test_coverage_prefers_new_words_to_a_slightly_better_sentence():
    article = Article(["red owls hunt mice", "red owls hunt voles", "tall elms grow slowly"])
    odds = np.array([1.0, 0.9, 0.8])
    assert by_rank(article, odds, words(article, 8)) == [0, 1]
    assert by_coverage(article, odds, words(article, 8)) == [0, 2]


def test_groups_take_turns():
    odds, groups = np.array([5.0, 4, 3, 2, 1]), np.array([2, 2, 2, 0, 0])
    assert by_rank(DISTINCT, odds, sentences(DISTINCT, 3), groups) == [0, 1, 3]
    assert set(groups[by_coverage(DISTINCT, odds, words(DISTINCT, 6), groups)]) == {0, 2}


@given(
    st.lists(
        st.tuples(st.lists(st.sampled_from(["aa", "bb", "cc", "dd", "e"]), min_size=1), st.floats(-900, 900)),
        min_size=1,
    ),
    st.integers(1, 30),
)
def test_any_choice_keeps_to_its_budget_and_is_empty_only_if_nothing_fits(scored, limit):
    article = Article([" ".join(sentence) for sentence, _ in scored])
    odds = np.array([odds for _, odds in scored])
    for choose in by_rank, by_coverage:
        chosen = choose(article, odds, words(article, limit))
        assert chosen == sorted(set(chosen))
        assert len({article.sentences[index] for index in chosen}) == len(chosen)
        assert article.lengths[chosen].sum() <= limit
        assert bool(chosen) == (article.lengths.min() <= limit)


def test_a_short_summary_of_a_long_article_draws_on_its_best_sentences_only():
    best = [f"a{number} b{number} c{number}" for number in range(30)]
    article = Article([*best, *["it was so"] * 170])
    odds = np.where(np.arange(200) < 30, 0.1, 0.0)
    assert by_coverage(article, odds, Budget(3, article.lengths)) == [0]


@given(st.data(), st.integers(1, 12), st.integers(1, 20))
def test_a_sentence_comes_only_with_those_that_it_needs(data, count, limit):
    article = Article([" ".join([f"w{at}"] * data.draw(st.integers(1, 4))) for at in range(count)])
    needs = np.array([data.draw(st.integers(NONE, at - 1)) for at in range(count)])
    odds = np.array([data.draw(st.floats(-9, 9)) for _ in range(count)])
    for budget in words(article, limit), Budget(limit, np.ones(count, dtype=int), counts_words=False):
        for choose in by_rank, by_coverage:
            chosen = choose(article, odds, budget, ties=Ties(needs))
            assert chosen == sorted(set(chosen)) and budget.costs[chosen].sum() <= limit
            assert set(needs[chosen]) <= {NONE, *chosen}
            assert bool(chosen) == (budget.costs[needs == NONE].min() <= limit)


def test_the_best_sentence_brings_the_one_that_it_needs_if_both_fit():
    odds, ties = np.array([1.0, 0, 0, 9, 2]), Ties(np.array([NONE, NONE, 1, 2, NONE]))
    assert by_rank(DISTINCT, odds, sentences(DISTINCT, 3), ties=ties) == [1, 2, 3]
    assert by_rank(DISTINCT, odds, sentences(DISTINCT, 2), ties=ties) == [0, 4]


def test_nothing_stands_before_the_opener():
    odds, ties = np.array([9.0, 0, 1, 2, 3]), Ties(np.array([NONE, NONE, NONE, NONE, 0]), opener=1)
    assert by_rank(DISTINCT, odds, sentences(DISTINCT, 2), ties=ties) == [1, 3]
