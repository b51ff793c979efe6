from dataclasses import replace
from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from eatm.errors import EatmError, EatmWarning
from eatm.patterns.template import Aspect, Pattern, Slot, Template
from eatm.patterns.yaml_file import is_edited, read_template, write_template

pytestmark = pytest.mark.filterwarnings("error::eatm.errors.EatmWarning")

STORED = Path(__file__).parents[1] / "stored"
TYPED = """\
aspects:
- id: 0
  name: basics
  patterns:
  - id: '0.1'
    text: ENT was founded by {founder} in {year}
    support: 14
    slots:
    - {name: founder, type: person, examples: [Ida Voss]}
    - {name: year, type: date, regex: \\d{4}, rare: true}
    variants:
    - {founder} founded ENT
    - ENT was opened by {founder} in {year}
  - text: ENT has {price} prices
    slots:
    - {name: price, values: [cheap, moderate]}
  - text: ENT is family friendly
    sets: {family_friendly: yes, code: 007}
"""
FOUNDED = Pattern(
    "0.1",
    "ENT was founded by {founder} in {year}",
    14,
    (Slot("founder", "person", ("Ida Voss",)), Slot("year", "date", regex=r"\d{4}", rare=True)),
    variants=("{founder} founded ENT", "ENT was opened by {founder} in {year}"),
)
PRICED = Pattern(
    "typed.1", "ENT has {price} prices", 0, (Slot("price", "other", values=("cheap", "moderate")),)
)
FRIENDLY = Pattern("typed.2", "ENT is family friendly", 0, sets=(("family_friendly", "yes"), ("code", "007")))


def of(*patterns):
    return Template((Aspect(0, "basics", (), patterns),))


TEMPLATE = of(FOUNDED, PRICED, FRIENDLY)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "template.yaml"


@pytest.fixture
def read(path):
    def read(text):
        path.write_text(text, encoding="utf-8")
        return read_template(path)

    return read


@pytest.mark.parametrize("version", ["", "format_version: 1\n", "format_version: 2\n"])
def test_the_keys_are_read_in_any_version_and_patterns_know_their_lines(read, version):
    template = read(TYPED + version)
    assert template == TEMPLATE
    assert [pattern.line for pattern in template.aspects[0].patterns] == [6, 14, 17]


def test_a_stored_version_2_opens():
    assert read_template(STORED / "2/template.yaml") == TEMPLATE
    assert not is_edited(STORED / "2/template.yaml")


@pytest.mark.parametrize("kind", ["paper", "extended"])
def test_a_template_without_the_keys_is_written_as_version_1_was(path, kind):
    stored = STORED / "1" / kind / "template.yaml"
    write_template(read_template(stored), path)
    assert path.read_bytes() == stored.read_bytes()


@pytest.mark.parametrize("pattern", [FOUNDED, PRICED, FRIENDLY])
def test_any_of_the_keys_makes_version_2_which_survives_another_yaml_writer(path, read, pattern):
    write_template(of(pattern), path)
    content = yaml.safe_load(path.read_bytes())
    assert content["format_version"] == 2
    assert ("variants" in content["aspects"][0]["patterns"][0]) == (pattern is FOUNDED)
    assert read(yaml.safe_dump(content, sort_keys=False)) == of(pattern)


REGEXES = [r"\d{4}", "[A-Z]{3}", "[a-z]", r"\d{1,3}(,\d{3})*", r"(?:a|b), c", r"#\d+", r"\bo'c\.", r"[^}\]]+"]


@pytest.mark.parametrize("regex", REGEXES)
@pytest.mark.parametrize("quote", ["{}", '"{}"', "“{}”"])
@pytest.mark.parametrize(
    "entry",
    [
        "\n    - {name: x, regex: @}  # mine",
        "\n    - { regex: @ , name: x }",
        "\n    - {name: x,\n       regex: @}",
        " [{name: x, regex: @}]",
        "\n    - name: x\n      regex: @  # mine",
        "\n    - Regex: @\n      name: x",
    ],
)
def test_a_regex_is_read_as_it_was_typed(read, regex, quote, entry):
    template = read(
        f"{TYPED}  - text: ENT has code {{x}}\n    slots:{entry.replace('@', quote.format(regex))}\n"
    )
    assert template.aspects[0].patterns[3].slots == (Slot("x", "other", regex=regex),)


texts = st.sampled_from(["yes", "null", "~", "007", "a, regex: [b", "{regex: b}", "a: b", "“a”", "a #1", "-"])


@settings(max_examples=60)
@given(texts, texts, st.sampled_from([*REGEXES, "a\tb\\d", "“a”", " a ", "null", "a: b"]))
def test_round_trip(tmp_path_factory, one, other, regex):
    path = tmp_path_factory.getbasetemp() / "held.yaml"
    slots = Slot("x", "other", (one,), values=(one, other)), Slot("y", "other", (other,), regex=regex)
    sets = (one, other), (one, one)
    template = of(Pattern("a", "ENT has {x} in {y}", 1, slots, variants=("{x} is #1 in ENT",), sets=sets))
    write_template(template, path)
    assert read_template(path) == template
    assert not is_edited(path)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("rare: true", "Rare: Yes"),
        (" by {founder} in", "\xa0by\xa0{founder}\xa0in"),
        ("name: price,", "name: price, rare: false, regex: ,"),
        (r"\d{4}", r'"\\d{4}"'),
        ("{family_friendly: yes, code: 007}", "\n      family_friendly: yes\n      code: '007'"),
        ("{family_friendly: yes, code: 007}", "\n    - family_friendly: yes\n    - code: 007"),
    ],
)
def test_other_spellings_mean_the_same(read, old, new):
    assert read(TYPED.replace(old, new)) == TEMPLATE


def test_variants_follow_a_slot_that_was_renamed_in_text_and_slots_alone(read, path):
    edited = read(
        TYPED.replace("founded by {founder}", "founded by {chef}").replace("name: founder", "name: chef")
    )
    renamed = edited.aspects[0].patterns[0]
    assert renamed.variants == ("{chef} founded ENT", "ENT was opened by {chef} in {year}")
    write_template(of(replace(renamed, variants=FOUNDED.variants)), path)
    assert "{founder}" not in path.read_text(encoding="utf-8")


def test_a_deleted_slot_takes_its_variants_with_it(read):
    text = TYPED.replace(" in {year}", "", 1).replace("    - {name: year", "    # {name: year")
    with pytest.warns(EatmWarning, match="template.yaml, line 13: The variant 'ENT was opened by"):
        assert read(text).aspects[0].patterns[0].variants == FOUNDED.variants[:1]


@pytest.mark.parametrize(
    ("old", "new", "line", "complaint"),
    [
        (r"\d{4}", r"(\d{4}", 10, "not valid: missing \\)"),
        (r"\d{4}", "a{99999999999999999999}", 10, "not valid"),
        (r"\d{4}", "'[[:digit:]]+'", 10, "have no"),
        (r"\d{4}", "''", 10, "is empty"),
        ("rare: true", "rare: seldom", 10, "true or false"),
        ("- {founder} founded ENT", "- {founder} founded {ENT", 12, "braces"),
        ("- {founder} founded ENT", "- ENT was begun by ?", 12, "has a slot \\?"),
        ("[cheap, moderate]", "[]", 16, "is empty"),
        ("[cheap, moderate]", r"[cheap], regex: \d+", 16, "fits none"),
        ("{name: price, values: [cheap, moderate]}", "name: price\n      values: a, b", 17, r"as \[a, b\]"),
        ("is family friendly", "is {code}", 18, "is a slot of the pattern"),
        ("code: 007", "code:007", 18, "a field and a value"),
        ("code: 007", "family_friendly: no", 18, "set twice"),
        ("code: 007", "code: {a: b}", 18, "must be text"),
        ("{family_friendly: yes, code: 007}", "family_friendly", 18, "colon"),
        ("text: ENT is family", "ENT is family", 18, "needs `text:`"),
    ],
)
def test_a_mistake_is_reported_with_its_line(read, old, new, line, complaint):
    with pytest.raises(EatmError, match=rf"(?s)template.yaml, line {line}: .*{complaint}"):
        read(TYPED.replace(old, new))


def test_a_value_that_its_regex_refuses_is_warned_of(read):
    with pytest.warns(EatmWarning, match="line 16: The slot will never take 'moderate',"):
        read(TYPED.replace("moderate]", "moderate], regex: [A-Z]{5}"))


def test_a_duplicate_with_other_names_is_warned_of_and_kept(read):
    with pytest.warns(EatmWarning, match=r"line 20: .* never fill \{food\}, since .* on line 19"):
        template = read(f"{TYPED}  - ENT serves {{dish}}\n  - ENT  Serves {{food}}.\n")
    assert len(template.aspects[0].patterns) == 5


@pytest.mark.parametrize(
    "second",
    [
        "ENT opened in {spot}",
        "ENT opened in {opening_year}",
        "{text: 'ENT opened in {x}', slots: [{name: x, type: date}]}",
        "{text: 'ENT opened in {x}', slots: [{name: x, values: [spring]}]}",
        "{text: 'ENT opened in {x}', variants: ['ENT began in {x}']}",
    ],
)
def test_the_same_words_may_fill_other_slots(read, second):
    assert len(read(f"{TYPED}  - ENT opened in {{spot}}\n  - {second}\n").aspects[0].patterns) == 5


@settings(max_examples=200)
@given(st.integers(0, len(TYPED)), st.integers(0, 12), st.text("{}[]():-?#&*\\|'\", \na0", max_size=4))
@pytest.mark.filterwarnings("ignore::eatm.errors.EatmWarning")
def test_no_slip_of_the_hand_gives_a_traceback(tmp_path_factory, start, deleted, inserted):
    path = tmp_path_factory.getbasetemp() / "slip-2.yaml"
    path.write_text(TYPED[:start] + inserted + TYPED[start + deleted :], encoding="utf-8")
    try:
        assert read_template(path).aspects
    except EatmError as error:
        assert ", line " in str(error)
