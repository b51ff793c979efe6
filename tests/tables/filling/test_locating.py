import pytest

from eatm.tables.filling.locating import Locator, agree

TEXT = (
    "The Café Noir opened on May 4th, 1950 and closed in 1982. It is 1,200 feet (about 0.37 km) from the "
    "Old Mill, has twenty tables, costs $2.5 million and serves pancakes. Its runway 08/26 is 497.0 long."
)


@pytest.mark.parametrize(
    ("value", "places"),
    [
        ("cafe noir", ["Café Noir"]),
        ("Cafe\u0301 Noir", ["Café Noir"]),
        ("the old mill", ["Old Mill"]),
        ("1950-05-04", ["May 4th, 1950"]),
        ("4/5/1950", ["May 4th, 1950"]),
        ("May 1950", ["May 4th, 1950"]),
        ("1950-05-05", []),
        ("1950", ["1950"]),
        ("4 May 50", ["May 4th, 1950"]),
        ("1950-05-04T10:00:00", ["May 4th, 1950"]),
        ("£2.5 million", []),
        ("-20", []),
        ("A+", []),
        ("1982", ["1982"]),
        ("1200", ["1,200 feet"]),
        ("366 m", ["1,200 feet", "about 0.37 km"]),
        ("300 m", []),
        ("1200 kg", []),
        ("20", ["twenty"]),
        ("2500000", ["$2.5 million"]),
        ("497", ["497.0"]),
        ("2", []),
        ("08/26", ["08/26"]),
        ("pancake", ["pancakes"]),
        ("cake", []),
        ("???", []),
    ],
)
def test_a_value_is_found_however_it_is_spelled(value, places):
    assert [TEXT[start:end] for start, end in Locator(TEXT).find(value)] == places


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("Bergen", "Bergen, Norway", True),
        ("Oslo", "University of Oslo", False),
        ("1950-05-04", "4 May 1950", True),
        ("4 May 1950", "5 May 1950", False),
        ("12 m", "13 m", False),
    ],
)
def test_values_agree_by_their_meaning_or_half_their_words(one, other, expected):
    assert agree(one, other) == expected


@pytest.mark.parametrize(
    ("value", "words"),
    [
        ("1 June 1921", "1&nbsp;June 1921"),
        ("1 June 1921", "1\u200e June<br>1921"),
        ("1921-06-01", "1 <b>June</b> 1921"),
        ("Malmö", "Malm&ouml;"),
        ("Smith & Jones", "Smith &amp; Jones"),
        ("Smith &amp; Jones", "Smith &amp; Jones"),
    ],
)
def test_a_value_is_found_across_markup(value, words):
    text = f"<p>It is {words}.</p>"
    assert [text[start:end] for start, end in Locator(text).find(value)] == [words]
