import pytest

from eatm.english.articles import indefinite, likeliest_article

AN = [
    "actor",
    "hour",
    "honest man",
    "MIT degree",
    "18th",
    "8",
    "1850 novel",
    "umbrella",
    "unusual",
    "émigré",
    "X-ray",
]
A = [
    "judge",
    "union",
    "European",
    "one-off",
    "U.S. firm",
    "hotel",
    "1950 novel",
    "180",
    "Ukrainian",
    "NASA probe",
]


@pytest.mark.parametrize("phrase", [*AN, *A])
def test_a_or_an_goes_by_the_sound(phrase):
    assert indefinite(phrase) == ("an" if phrase in AN else "a")


@pytest.mark.parametrize(
    ("phrase", "context", "article"),
    [
        ("University of Aarhus", "studi at", "the"),
        ("Harvard University", "studi at", ""),
        ("Netherlands", "bear in", "the"),
        ("Nobel Prize in Physics", "receiv", "the"),
        ("gift shop", "have", "a"),
        ("poetry", "writ", ""),
        ("a medal", "receiv", ""),
    ],
)
def test_a_phrase_gets_the_article_that_it_lost(phrase, context, article):
    assert likeliest_article(phrase, context) == article
