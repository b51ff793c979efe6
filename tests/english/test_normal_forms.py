import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eatm.english.normal_forms import amount_of, iso_date, possible_dates

LAYOUTS = ["%d %B %Y", "%B %d, %Y", "%b. %d %Y", "%d-%b-%Y", "%Y-%m-%d", "%Y/%m/%d", "c. %d of %B, %Y"]


@given(st.dates(datetime.date(1000, 1, 1), datetime.date(2099, 12, 31)), st.sampled_from(LAYOUTS))
def test_a_date_is_read_as_strftime_wrote_it(date, layout):
    assert iso_date(date.strftime(layout)) == date.isoformat()
    assert date.isoformat() in possible_dates(date.strftime("%m/%d/%Y"))


@pytest.mark.parametrize(
    ("text", "date"),
    [
        ("1950", "1950"),
        ("Sept. 2001", "2001-09"),
        ("May 4th, 1950", "1950-05-04"),
        ("the 4th of May 1950", "1950-05-04"),
        ("05/1950", "1950-05"),
        ("2010-11", None),
        ("8800", None),
        ("13/4/1950", "1950-04-13"),
        *(
            (text, None)
            for text in ("3/4/1950", "30 February 1950", "1950s", "1950–55", "44 BC", "Mayor 1950")
        ),
    ],
)
def test_a_date_is_as_exact_as_its_text(text, date):
    assert iso_date(text) == date


@pytest.mark.parametrize(
    ("text", "amount"),
    [
        ("about 1,200 metres", (1200, "m")),
        ("32 500", (32500, None)),
        ("$5m", (5_000_000, "$")),
        ("US$ 2.5 million", (2_500_000, "US$")),
        ("twenty-one", (21, None)),
        ("five-star", (5, "star")),
        ("6 ft 2 in", (74, "in")),
        ("1½ miles", (1.5, "mi")),
        ("3 square miles", (3, "mi²")),
        ("12 km2", (12, "km²")),
        ("−5 °C", (-5, "°C")),
        ("60 miles per hour", (60, "mph")),
        ("5 pounds", (5, "pound")),
        ("45 per cent", (45, "%")),
        *(
            (text, None)
            for text in ("3 out of 5", "£20-25", "two to three", "5 pm", "1,5 m", "1950s", "20 BC")
        ),
    ],
)
def test_a_quantity_is_a_number_and_a_unit(text, amount):
    found = amount_of(text)
    assert (found and found[:2]) == amount


@given(st.text("0123456789 .,-/$½mkft", max_size=12))
def test_any_text_is_read_or_passed_over(text):
    amount = amount_of(text)
    assert amount is None or amount.equals(amount)
    assert all(len(date) in (4, 7, 10) for date in possible_dates(text))
