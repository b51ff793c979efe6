import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eatm.english.morphology import gerund, participle, past_tense, stem, third_person, verbs_of_event
from eatm.english.value_grammar import DATE, DIRECTION, NAME, NOUN, QUANTITY, RANK, VALUE, kind_of

KINDS = {
    DATE: "44 BC|AD 79|c. 1412|1950s|late 1980s|3rd century BC|1412–1438|1983–84|4–6 May 1950|Sept. 4, 1950"
    "|9 March [O.S. 25 February] 1822|spring 2014|30-Apr-2018|mid-1970s",
    QUANTITY: "3 out of 5|40–50 m|31½ knots|1,200 km|2000 km|about 30–34 mm|$2.3 billion|less than £20|No. 4"
    "|6 ft 2 in|1 in 4|80 km/h|−5 °C|twenty-one|3 hours 25 minutes|between 3 and 5 m",
    RANK: "third|21st|second largest|most populous",
    DIRECTION: "north-west|south",
    NAME: "Route 9|May Tower|3 Arena",
    NOUN: "may cause|green tea",
}


@pytest.mark.parametrize(
    ("text", "kind"), [(one, kind) for kind, own in KINDS.items() for one in own.split("|")]
)
def test_kinds(text, kind):
    assert kind_of(text) == kind


@given(
    st.dates(datetime.date(1000, 1, 1), datetime.date(2099, 12, 31)),
    st.sampled_from(["%Y-%m-%d", "%d.%m.%Y", "%m/%d/%Y", "%d %B %Y", "%B %d, %Y", "%b %d %Y", "%B %Y", "%Y"]),
)
def test_a_date_that_the_standard_library_writes_is_read_whole(date, form):
    written = date.strftime(form)
    assert VALUE.match(f"{written} in Oslo")[DATE] == written


@pytest.mark.parametrize(
    ("text", "qualifier"), [("c. 1412", "c."), ("more than 40 m", "more than"), ("40 m", None)]
)
def test_qualifiers(text, qualifier):
    assert VALUE.fullmatch(text)["qualifier"] == qualifier


@pytest.mark.parametrize(
    "forms",
    ["star stars starred starred", "open opens opened opened", "prefer prefers preferred preferred",
     "die dies died died", "marry marries married married", "write writes wrote written", "set sets set set",
     "co-star co-stars co-starred co-starred", "feed feeds fed fed", "launch launches launched launched",
     "pass passes passed passed", "bring brings brought brought", "agree agrees agreed agreed",
     "cost costs cost cost", "use uses used used", "need needs needed needed", "see sees saw seen"],
)  # fmt: skip
def test_a_verbs_forms(forms):
    verb, *inflected = forms.split()
    assert [third_person(verb), past_tense(verb), participle(verb)] == inflected
    assert {stem(form) for form in inflected} == {stem(verb)}


@pytest.mark.parametrize(
    "pair",
    ["birth born", "demolition demolished", "completion completed", "formation formed", "creation created",
     "publication published", "closure closed", "acquisition acquired", "production produced"],
)  # fmt: skip
def test_the_verb_behind_a_noun(pair):
    noun, verb = pair.split()
    assert stem(verb) in verbs_of_event(noun)


@pytest.mark.parametrize("noun", ["building", "rating", "wing", "city", "class"])
def test_a_plural_has_its_nouns_stem(noun):
    assert stem(third_person(noun)) == stem(noun)


@pytest.mark.parametrize("piece", ["12/", "one-", "1,", "3 to ", "5 m x "])
def test_a_long_run_of_numbers_is_no_quantity(piece):
    """An expression that could divide it in many ways would never end."""
    assert kind_of(piece * 200 + "x") != QUANTITY


@pytest.mark.parametrize(
    ("verb", "expected"),
    [("write", "writing"), ("set", "setting"), ("die", "dying"), ("see", "seeing"), ("open", "opening")],
)
def test_gerunds(verb, expected):
    assert gerund(verb) == expected
