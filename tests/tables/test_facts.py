"""Typed patterns through the public API. facts.jsonl has model-written cases, by the kind of fault."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from eatm import Settings, TemplateLearner
from eatm.patterns.template import Aspect, Pattern, Slot, Template
from eatm.text.markup import value_at

CASES = list(
    map(json.loads, (Path(__file__).parent / "facts.jsonl").read_text(encoding="utf-8").splitlines())
)


def learner_of(*patterns):
    typed = (Pattern(str(at), one, 0) if isinstance(one, str) else one for at, one in enumerate(patterns))
    learner = TemplateLearner(threads=1)
    learner.template_ = Template((Aspect(0, "facts", (), tuple(typed)),))
    return learner


def described(text, *patterns, title="Tin Cup"):
    return next(learner_of(*patterns).transform([{"title": title, "text": text}]))


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['kind']}: {case['title']}")
def test_cases(case):
    found = described(case["text"], *case["patterns"], title=case["title"])
    for slot, values in case["expect"].items():
        assert set(values) <= set(found.infobox.get(slot, ()))
    for slot, values in case["forbid"].items():
        assert set(values).isdisjoint(found.infobox.get(slot, ()))
    assert all(case["text"][fact.start :].startswith(fact.value[:1]) for fact in found.facts)
    assert all(value_at(case["text"], fact.start, fact.end) == fact.value for fact in found.facts)
    if "markup" not in case["kind"]:
        assert all(case["text"][fact.start : fact.end] == fact.value for fact in found.facts)


def test_a_fact_has_its_sentence_and_its_qualifier():
    text = "Tin Cup is a pub. It opened c. 1850. It seats about 40 guests. It has 3 floors."
    found = described(text, "ENT seats {seats} guests", "ENT has {floors} floors")
    assert [(fact.value, fact.qualifier, fact.sentence) for fact in found.facts] == [
        ("about 40", "about", "It seats about 40 guests."),
        ("3", None, "It has 3 floors."),
    ]


def test_a_name_is_surer_than_a_lone_noun_and_a_pattern_than_its_variant():
    pattern = Pattern("1", "ENT is owned by {owner}", 0, variants=("ENT is run by {owner}",))
    text = "Tin Cup is a pub. It is owned by Ida Voss. It is run by Tom Ash. It is run by staff."
    first, second, third = (fact.confidence for fact in described(text, pattern).facts)
    assert 1 > first > second > third > 0


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ("It is family friendly.", ["yes"]),
        ("It is family-friendly.", ["yes"]),
        ("It is a family-friendly place.", ["yes"]),
        ("It is family friendly, but it does not serve pizza.", ["yes"]),
        ("It is family friendly and will open a shop.", ["yes"]),
        ("It is not family friendly.", ["no"]),
        ("It isn't family-friendly.", ["no"]),
        ("It is a non-family-friendly place.", None),
        ("It is a non family friendly place.", None),
        ("It is a formerly family friendly place.", None),
        ("It is hardly family friendly.", None),
        ("It may be family friendly.", None),
        ("Is Tin Cup family friendly?", None),
        ("Nobody thinks Tin Cup is family friendly.", None),
        ("It would be family friendly.", None),
        ("Its rival is family friendly.", None),
    ],
)
def test_a_pattern_sets_a_constant(said, expected):
    yes = Pattern("y", "ENT is family friendly", 0, sets=(("family_friendly", "yes"),))
    no = Pattern("n", "ENT is not family friendly", 0, sets=(("family_friendly", "no"),))
    assert described(f"Tin Cup is a pub. {said}", yes, no).infobox.get("family_friendly") == expected


@pytest.mark.parametrize(
    ("adverb", "expected"), [("privately", ["yes"]), ("publicly", ["no"]), ("now", None)]
)
def test_a_constant_needs_its_adverb(adverb, expected):
    yes = Pattern("y", "ENT is privately held", 0, sets=(("private", "yes"),))
    no = Pattern("n", "ENT is publicly held", 0, sets=(("private", "no"),))
    assert described(f"Tin Cup is a pub. It is {adverb} held.", yes, no).infobox.get("private") == expected


@pytest.mark.parametrize(
    ("hold", "said"), [({"regex": r"\d{3}-\d{4}"}, "212-555-1234"), ({"values": ("cheap",)}, "not-so-cheap")]
)
def test_a_held_slot_takes_no_piece_of_a_hyphened_word(hold, said):
    held = Pattern("h", "ENT has {kind} prices", 0, (Slot("kind", "other", **hold),))
    assert described(f"Tin Cup is a pub. It has {said} prices.", held).infobox == {}


@pytest.mark.parametrize("hold", [{"values": ("Pizza", "soup")}, {"regex": "pi.*|soup"}])
def test_a_held_slot_takes_its_own_values_and_leaves_the_rest(hold):
    held = Pattern("h", "ENT serves {dish}", 0, (Slot("dish", "other", **hold),))
    found = described("Tin Cup is a pub. It serves pizza, beer and soup.", "ENT serves {other}", held)
    assert found.infobox == {"dish": ["pizza", "soup"], "other": ["beer"]}


@pytest.mark.parametrize(
    ("text", "hold", "said", "expected"),
    [
        (
            "ENT serves {x}",
            {"values": ("fish and chips", "pizza")},
            "serves fish and chips",
            "fish and chips",
        ),
        ("ENT serves {x}", {"values": ("pizza",)}, "serves excellent pizza", "pizza"),
        ("ENT sells {x}", {"values": ("pizza",)}, "sells pizza ovens", None),
        ("ENT has {x} prices", {"values": ("high", "very high")}, "has very high prices", "very high"),
        ("ENT has {x} prices", {"values": ("high", "low")}, "has high food prices", "high"),
        ("ENT serves {x} food", {"values": ("vegan",)}, "serves non-vegan food", None),
        (
            "ENT is reached on {x}",
            {"regex": r"\+\d\d( \d+){3}"},
            "is reached on +44 20 7946 0958",
            "+44 20 7946 0958",
        ),
        ("ENT is located at {x}", {"regex": r"[A-Z]+\d \d[A-Z]+"}, "is located at LS1 4AP", "LS1 4AP"),
    ],
)
def test_a_held_slot_says_where_its_value_ends(text, hold, said, expected):
    found = described(f"Tin Cup is a pub. It {said}.", Pattern("h", text, 0, (Slot("x", "other", **hold),)))
    assert [fact.value for fact in found.facts] == [expected] * bool(expected)


def test_a_held_slot_leaves_the_others_their_values():
    slots = Slot("nationality", "other", values=("French",)), Slot("type", "other")
    found = described("Tin Cup is a Greek pub.", Pattern("h", "ENT is a {nationality} {type}", 0, slots))
    assert found.infobox == {"type": ["pub"]}


def test_times_of_day():
    found = described("Tin Cup is a pub. It opens from 9 am to 5:30 pm.", "ENT opens from {first} to {last}")
    assert found.infobox == {"first": ["9 am"], "last": ["5:30 pm"]}


def test_something_stands_for_any_object():
    found = described("Tin Cup is a pub. It sells soup in Oslo.", "ENT sells something in {town}")
    assert found.infobox == {"town": ["Oslo"]}


def test_a_label_in_brackets_is_a_part():
    found = described(
        "Tin Field (IATA: TNF, ICAO: ENTF) is an airport.", "ENT's IATA is {code}", title="Tin Field"
    )
    assert found.infobox == {"code": ["TNF"]}


@pytest.mark.parametrize(
    ("pattern", "reason"),
    [
        ("ENT brews {beer}", "no clause has its verb"),
        ("ENT opened in {year}", "other subjects"),
        ("ENT sells {goods}", "denied, conditional, planned"),
        ("ENT serves {dish} on {day}", "go on otherwise"),
        ("{first} and {second} of", "not one clause"),
    ],
)
def test_a_pattern_that_matched_nothing_says_why(tmp_path, pattern, reason):
    text = "Tin Cup is a pub. It serves soup. It does not sell wine. A rival opened in 1990."
    with pytest.warns(UserWarning) as caught:
        learner_of(pattern, "ENT serves {food}").apply([{"title": "Tin Cup", "text": text}], tmp_path / "out")
    assert any(pattern in str(one.message) and reason in str(one.message).lower() for one in caught)


@pytest.mark.filterwarnings("ignore::eatm.EatmWarning")
def test_each_of_the_papers_patterns_matches_the_text_that_it_was_mined_from():
    corpus = Path(__file__).parents[1] / "stored/1/corpus"
    learner = TemplateLearner(replace(Settings.paper(threads=1), chains=1)).fit(corpus)
    mined = {one.id for aspect in learner.template_.aspects for one in aspect.patterns if one.slots}
    matched = {
        id_ for one in learner.transform(corpus) for finding in one.findings for id_ in finding.patterns
    }
    assert mined and mined <= matched


@pytest.mark.parametrize(
    ("said", "value"),
    [
        ("a [[Germany|German]]-born painter.", "German-born painter"),
        ("the mayor of **Salon**-de-<i>Provence</i>.", "mayor of Salon-de-Provence"),
        ('the editor of "<a href="/a">Adelphi</a>".', 'editor of "Adelphi"'),
        ("the mayor of Oslo<br>She lived in Gent<br>She had a son", "mayor of Oslo"),
    ],
)
def test_markup_neither_cuts_nor_lengthens_a_value(said, value):
    assert described(f"Ida Korr was {said}", "ENT was {role}", title="Ida Korr").infobox == {"role": [value]}
