from itertools import filterfalse

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from summarizer.article import Article
from summarizer.features import (
    FEATURES,
    ArticleFeatures,
    is_feature,
    needs_embeddings,
    paper,
    with_conjunctions,
)
from summarizer.features.values import Measure
from summarizer.language import Language

LANGUAGE = Language(
    {"the", "in", "for", "do", "they", "is", "it", "on"}, lambda words: [w.rstrip("s") for w in words]
)
BEES = Article(
    [
        "In summary, bees feed the bees.",
        "Do they sleep?",
        "Hives hum.",
        "For example, one bee dances.",
        "Honey is sweet!",
        "Wax melts.",
        "Bees guard honey in hives, such as Linden hives.",
    ],
    [0, 0, 0, 4, 9, 9, 9],
    "The hives",
    LANGUAGE,
)


def values(feature, article=BEES):
    features = ArticleFeatures(article)
    return [features.describe(feature, sentence) for sentence in range(len(article))]


def test_frequency_follows_formula_4():
    # Of 17 terms the best tenth is two: bee (4 times) and hive (3 times).
    assert {BEES.stems[stem] for stem in np.flatnonzero(paper.keywords(BEES))} == {"bee", "hive"}
    assert paper.words_score(BEES) == pytest.approx([4 / 6, 0, 1 / 2, 1 / 5, 0, 0, 9 / 9])
    assert values("F") == ["F3", "F20", "F6", "F9", "F20", "F20", "F1"]


def test_title_follows_formula_5():
    assert paper.title_score(BEES) == pytest.approx([0, 0, 1 / 2, 0, 0, 0, 2 / 9])
    assert values("T") == ["T20", "T20", "T1", "T20", "T20", "T20", "T3"]


def test_without_a_title_every_sentence_is_in_the_last_bin():
    assert values("T", Article(["One thing.", "Another."])) == ["T20", "T20"]


def test_a_hundred_sentences_fill_twenty_bins_of_five():
    assert paper.rank_bins(np.arange(100, 0, -1)).tolist() == [rank // 5 for rank in range(100)]


def test_ties_share_the_better_bin():
    assert paper.rank_bins(np.array([2, 5, 2, 0])).tolist() == [5, 0, 5, 19]


def test_location_pairs_paragraph_and_sentence():
    assert values("L") == ["Lp0Ls0", "Lp0Ls1", "Lp0Ls2", "Lp1Ls0", "Lp2Ls0", "Lp2Ls1", "Lp2Ls2"]


def test_syntax_marks_what_is_not_declarative():
    assert values("S") == ["S0", "S1", "S0", "S0", "S1", "S0", "S0"]
    assert values("S", Article(['"Why?"', '"Why?" she asked.'])) == ["S1", "S0"]


def test_indicative_phrases():
    assert values("I") == ["I0", "I2", "I2", "I1", "I2", "I2", "I1"]


def test_replaced_cues_match_whole_words_within_a_sentence():
    language = Language(strengthening=["Key point", ""], weakening=["aside"])
    sentences = ["An aside: the KEY POINT.", "A turnkey point, a key", "point.", "In summary, an aside."]
    assert values("I", Article(sentences, language=language)) == ["I0", "I2", "I2", "I1"]


@pytest.mark.parametrize(
    ("feature", "expected"),
    [
        ("position", "0|0.17|0.33|0.5|0.67|0.83|1"),
        ("third", "beginning|beginning|beginning|middle|middle|end|end"),
        ("tenth", "1|2|3|5|6|8|9"),
        ("start", "0|1|2|3|4|5|6"),
        ("end", "6|5|4|3|2|1|0"),
        ("paragraph", "first|first|first|second|last|last|last"),
        ("place", "first|second|last|only|first|second|last"),
        ("paragraph_size", "3|3|3|1|3|3|3"),
        ("cued_paragraph", "no|yes|yes|no|no|no|no"),
        ("length", "6|3|2|5|3|2|9"),
        ("size", "7|7|7|7|7|7|7"),
        ("commas", "1|0|0|1|0|0|1"),
        ("names", "0|0|0|0|0|0|1"),
        ("title_share", "0|0|1|0|0|0|1"),
        ("closing", "hive|hive|||bee|bee|"),
    ],
)
def test_added_features_match_the_worked_example(feature, expected):
    assert "|".join(values(feature)) == expected


def test_wording():
    article = Article(["She left", 'But he said "no".', "This hurt her.", "Rain fell on rain."])
    assert values("dangling", article) == ["pronoun", "connective", "pointer", "no"]
    assert values("form", article) == ["fragment", "quotation", "plain", "plain"]
    assert [values(name, article)[3] for name in ("words", "opening")] == ["rain fell on"] * 2
    assert values("phrases", article)[2] == "this hurt hurt her"
    assert (values("voice", article)[0], values("voice")[0]) == ("story", "report")


@pytest.mark.parametrize(
    ("feature", "raw"),
    [
        ("topic", np.log([3, 1, 2, 3, 2, 1, 12]) / [11, 8, 7, 10, 8, 7, 14]),
        ("reach", np.log([3, 1, 2, 3, 1, 1, 6]) / [11, 8, 7, 10, 8, 7, 14]),
        ("introduces", np.sqrt(np.log([3, 1, 2, 1, 2, 1, 1]))),
        ("cast", np.log([1, 1, 1, 1, 1, 1, 2])),
    ],
)
def test_term_features_match_the_worked_example(feature, raw):
    assert FEATURES[feature](BEES).numbers == pytest.approx((raw - raw.mean()) / raw.std())


@pytest.mark.parametrize(
    ("feature", "group"), [("centrality", range(7)), ("lead", range(3)), ("conclusion", range(4, 7))]
)
def test_likeness_equals_the_sum_of_pairwise_cosines(feature, group):
    counts = np.zeros((len(BEES), len(BEES.stems)))
    np.add.at(counts, (BEES.sentence, BEES.stem), BEES.is_content)
    vectors = counts * np.log(8 / ((counts > 0).sum(0) + 0.5))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    sums = np.array([sum(vectors[i] @ vectors[j] for j in group if j != i) for i in range(7)])
    assert FEATURES[feature](BEES).numbers == pytest.approx((sums - sums.mean()) / sums.std())


def test_front_loaded_tells_a_central_opening():
    sentences = ["Owls hunt mice.", "Owls hunt voles.", "Owls nest.", "Rain fell.", "Snow came.", "Ice grew."]
    assert values("front_loaded", Article(sentences))[0] == "yes"
    assert values("front_loaded", Article(sentences[::-1]))[0] == "no"


def test_a_measure_rises_between_its_knots():
    found = Measure(np.array([-1, 1, 9]), (0, 2, 4)).indicators()
    entries = zip(found.sentence, found.column, found.value, strict=True)
    assert [(row, found.names[column], value) for row, column, value in entries] == [
        (1, ">0", 0.5),
        (2, ">0", 1),
        (2, ">2", 1),
    ]


def test_a_conjunction_has_an_indicator_for_each_combination():
    found = ArticleFeatures(BEES).indicators("F&T&S")
    assert [found.names[column] for column in found.column[:3]] == ["F3&T20&S0", "F20&T20&S1", "F6&T1&S0"]
    assert with_conjunctions(["S", "F", "length", "T"], 2) == ["S", "F", "length", "T", "F&T", "F&S", "T&S"]
    assert len(with_conjunctions(list("FTSLI"), 5)) == 31
    assert [is_feature(name) for name in ("L&length", "length&L", "L&", "colour")] == [
        True,
        False,
        False,
        False,
    ]


@settings(max_examples=40)
@given(st.lists(st.text("aB 1.?", max_size=12), min_size=1, max_size=5))
def test_every_feature_is_finite_on_any_text(sentences):
    features = ArticleFeatures(Article(sentences, list(range(len(sentences))), "aa"))
    for name in filterfalse(needs_embeddings, FEATURES):
        found = features.indicators(f"L&{name}")
        assert np.all((found.value > 0) & (found.value <= 1.5))
        assert np.all(found.sentence < len(sentences))


def test_likeness_to_other_paragraphs_equals_that_of_all_pairs():
    sentences = ["owls hunt mice", "owls sleep", "mice hide from owls", "elms grow", "mice eat elms", "fog"]
    paragraph = np.array([0, 0, 1, 1, 1, 2])
    article = Article(sentences, paragraph.tolist())
    vectors = np.random.default_rng(0).normal(size=(6, 4))
    article.embeddings = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    terms = np.zeros((6, len(article.stems)))
    terms[article.terms.sentence, article.terms.term] = article.tf_idf
    apart, cosines = paragraph[:, None] != paragraph, article.embeddings @ article.embeddings.T
    expected = {
        "elsewhere": (terms @ terms.T * apart).sum(1) / (apart.sum(1) + 1),
        "gist": (cosines * apart).sum(1) / apart.sum(1),
        "restated": (cosines * apart).max(1),
    }
    for name, numbers in expected.items():
        standardised = (numbers - numbers.mean()) / numbers.std()
        assert FEATURES[name](article).numbers == pytest.approx(standardised, abs=1e-5), name
