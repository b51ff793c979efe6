import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from eatm.errors import EatmError
from eatm.patterns.template import SLOT_TYPES, Aspect, Pattern, Slot, Template, merge_namesakes
from eatm.patterns.yaml_file import is_edited, read_template, write_template

TYPED = """\
aspects:
- id: 0
  name: menu
  words: [serve, no, 1984]
  patterns:
  - id: 0.10
    text: ENT serves {cuisine}
    support: 7
    slots:
    - {name: cuisine, type: other, examples: [crêpes, 007]}
- id: 1
  name: origin
  patterns:
  - ENT opened in {opening_date}
"""
MENU = Pattern("0.10", "ENT serves {cuisine}", 7, (Slot("cuisine", "other", ("crêpes", "007")),))
OPENING = Pattern("typed.1", "ENT opened in {opening_date}", 0, (Slot("opening_date", "other"),))
TEMPLATE = Template(
    (Aspect(0, "menu", ("serve", "no", "1984"), (MENU,)), Aspect(1, "origin", (), (OPENING,)))
)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "template.yaml"


@pytest.fixture
def read(path):
    def read(text, encoding="utf-8"):
        path.write_bytes(text.encode(encoding))
        return read_template(path)

    return read


AWKWARD = [
    "no",
    "null",
    "~",
    "",
    "1e3",
    "0.10",
    "- a",
    "a: b",
    "a #1",
    "{a} b",
    "“a”",
    "‘a’",
    "a\n- {b} c",
    "? a",
]
texts = st.sampled_from(AWKWARD) | st.text(max_size=12)
names = texts.map(str.strip).filter(bool)
words = st.lists(texts, max_size=3).map(tuple)
SHAPES = {
    "{who} founded ENT": ["who"],
    "ENT reached #1 in {when} # twice": ["when"],
    "? ENT said : it's ?": [None, None],
    "“{song}” is on ENT": ["song"],
    "ENT closed": [],
}


@st.composite
def templates(draw):
    aspects = []
    for number in draw(st.lists(st.integers(0, 20), min_size=1, max_size=3, unique=True)):
        patterns = []
        for rank, text in enumerate(draw(st.lists(st.sampled_from(list(SHAPES)), max_size=3))):
            slots = tuple(Slot(name, draw(st.sampled_from(SLOT_TYPES)), draw(words)) for name in SHAPES[text])
            patterns.append(Pattern(f"{number}.{rank}0", text, draw(st.integers(0, 999)), slots))
        aspects.append(Aspect(number, draw(names), draw(words), tuple(patterns)))
    return Template(tuple(aspects))


@settings(max_examples=50)
@given(templates())
def test_round_trip_and_any_yaml_reader_sees_the_contract(tmp_path_factory, template):
    path = tmp_path_factory.getbasetemp() / "round-trip.yaml"
    write_template(template, path)
    assert read_template(path) == template
    assert not is_edited(path)
    expected = [
        {
            "id": aspect.id,
            "name": aspect.name,
            "words": list(aspect.words),
            "patterns": [
                {
                    "id": pattern.id,
                    "text": pattern.text,
                    "support": pattern.support,
                    "slots": [
                        {"name": s.name, "type": s.type, "examples": list(s.examples)} for s in pattern.slots
                    ],
                }
                for pattern in aspect.patterns
            ],
        }
        for aspect in template.aspects
    ]
    assert yaml.safe_load(path.read_bytes()) == {"format_version": 1, "aspects": expected}


def test_a_slot_takes_one_line_and_sentences_are_left_out(path):
    pattern = Pattern("0.1", MENU.text, 7, MENU.slots, ("Bo's serves crêpes.",))
    write_template(Template((Aspect(0, "menu", ("serve",), (pattern,)),)), path)
    text = path.read_text(encoding="utf-8")
    assert "    - {name: cuisine, type: other, examples: [crêpes, '007']}\n" in text
    assert "Bo's" not in text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_any_editors_encoding(read, encoding, line_end):
    assert read(TYPED.replace("\n", line_end), encoding) == TEMPLATE


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("text: ENT serves {cuisine}", "text: “ENT serves {cuisine}”"),
        ("name: menu", "Name: ‘menu’  # was: food"),
        ("name: menu", "name:\tmenu"),
        ("  name: menu", "\xa0\xa0name:\xa0menu"),
        ("type: other", "type: Other"),
        ("patterns:\n  - ENT", "patterns: []\n\n  - ENT"),
        ("patterns:\n  - ENT", "patterns: []\r\n    - ENT"),
        ("type: other, ", ""),
        ("- ENT opened in {opening_date}", "- text: ENT opened in {opening_date}\n    slots: [opening_date]"),
        ("- ENT opened in {opening_date}", "- text: ENT opened in {opening_date}\n    slots:\n  -"),
    ],
)
def test_other_spellings_mean_the_same(read, old, new):
    assert read(TYPED.replace(old, new)) == TEMPLATE


@pytest.mark.parametrize("key", ["", "text: "])
@pytest.mark.parametrize(
    "text", ["{founder} founded ENT", "{who}'s son runs ENT", "ENT reached #1 in {year}"]
)
def test_patterns_that_yaml_would_misread_need_no_quotes(read, key, text):
    template = read(f"{TYPED}  - {key}{text}  # mine\n")
    assert template.aspects[1].patterns[1].text == text


def test_a_name_keeps_its_number_sign(read):
    assert read(TYPED.replace("name: menu", "name: Top #1 dishes # mine")).aspects[0].name == "Top #1 dishes"


def test_new_ids_avoid_those_of_the_model_and_of_the_file(read):
    template = read(f"{TYPED}- name: staff\n  patterns:\n  - {{id: typed.1, text: ENT is hiring}}\n")
    assert template.aspects[2].id == 1000
    assert [one.id for aspect in template.aspects for one in aspect.patterns] == [
        "0.10",
        "typed.2",
        "typed.1",
    ]


def test_a_question_mark_can_be_named_in_the_text_alone(read):
    slots = "[{name: null, type: place}, {name: null, type: date}]"
    template = read(f"{TYPED}  - text: ENT moved to ? in {{year}}\n    slots: {slots}\n")
    assert template.aspects[1].patterns[1].slots == (Slot(None, "place"), Slot("year", "date"))


@pytest.mark.parametrize(
    ("old", "new", "line", "complaint"),
    [
        ("  name: origin", "\tname: origin", 12, "tab"),
        ("  name: origin", "   name: origin", 12, "Indent"),
        ("  name: origin", "  name origin", 12, "key: value"),
        ("name: menu", "name: 'menu", 3, "Close each quote"),
        ("1984]", "1984", 4, "Close each quote and bracket"),
        ("name: menu", "name: me\x07nu", 3, "U\\+0007"),
        ("name: menu", "name: [a, b]", 3, "must be text"),
        ("name: menu", "name: " + "[" * 100_000, 3, "bracket"),
        ("  name: origin", "  name: origin\n  name: history", 13, "twice"),
        ("  words:", "  word:", 4, "Did you mean words"),
        ("id: 1", "id: 0", 11, "already used on line 2"),
        ("id: 1", "id: one", 11, "whole number"),
        ("- id: 1\n  name: origin\n ", "-", 11, "neither an id nor a name"),
        ("- ENT opened", "- id: '0.10'\n    text: ENT opened", 14, "already used on line 6"),
        ("- ENT opened in", "- ENT opened: in", 14, "colon"),
        ("{opening_date}", "{opening_date}\n    - ENT closed", 14, "indented too far"),
        ("ENT opened", "{ENT} opened", 14, "without braces"),
        ("    text: ENT serves {cuisine}\n", "", 6, "no text"),
        ("{opening_date}", "{opening_date", 14, "braces"),
        ("serves {cuisine}", "serves {food}", 10, "same name"),
        ("name: cuisine", "name: food", 10, "same name"),
        ("007]}", "007]}\n    - cuisine", 11, "listed twice"),
        ("type: other", "type: food", 10, "Choose one of: date"),
        ("support: 7", "support: -1", 8, "whole number"),
        ("aspects:", "novelty: 1\nformat_version: 3\naspects:", 2, "Upgrade"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_mistake_is_reported_with_its_line(read, old, new, line, complaint):
    with pytest.raises(EatmError, match=rf"(?s)template.yaml, line {line}: .*{complaint}") as raised:
        read(TYPED.replace(old, new))
    assert str(raised.value).count("\n") <= 1


@pytest.mark.parametrize("text", ["", "# nothing\n", "aspects: []", "aspects:\n", "[1, 2]", "a,b\n1,2\n"])
def test_what_is_no_template_is_refused(read, text):
    with pytest.raises(EatmError, match="aspects"):
        read(text)


def test_aliases_are_read_but_cannot_multiply_without_end(read):
    def text(copies):
        pattern = f"&p {{text: 'ENT has {{x}}', slots: [{{name: x, examples: [{'a,' * copies}]}}]}}"
        return f"aspects: [&a {{name: n, patterns: [{pattern}{', *p' * copies}]}}{', *a' * copies}]"

    assert len(read(text(1)).aspects) == 2
    with pytest.raises(EatmError, match="Aliases"):
        read(text(2000))


@settings(max_examples=200)
@given(st.integers(0, len(TYPED)), st.integers(0, 12), st.text("{}[]:-?#&*!|>'\"%@`, \t\na0", max_size=4))
def test_no_slip_of_the_hand_gives_a_traceback(tmp_path_factory, start, deleted, inserted):
    path = tmp_path_factory.getbasetemp() / "slip.yaml"
    path.write_text(TYPED[:start] + inserted + TYPED[start + deleted :], encoding="utf-8")
    try:
        assert read_template(path).aspects
    except EatmError as error:
        assert ", line " in str(error)


def test_any_change_but_line_ends_is_an_edit(path):
    write_template(TEMPLATE, path)
    written = path.read_text(encoding="utf-8")
    path.write_bytes(written.replace("\n", "\r\n").encode("utf-8-sig"))
    assert not is_edited(path)
    for text in (
        written.replace("menu", "food"),
        f"# mine\n{written}",
        yaml.dump(yaml.safe_load(written)),
        "\0",
    ):
        path.write_text(text, encoding="utf-8")
        assert is_edited(path)
    write_template(TEMPLATE, path, edited=True)
    assert is_edited(path)


def test_the_first_of_a_name_absorbs_the_others(read):
    merged, homes = merge_namesakes(read(TYPED.replace("origin", "Menu")))
    assert merged == Template((Aspect(0, "menu", ("serve", "no", "1984"), (MENU, OPENING)),))
    assert homes == {0: 0, 1: 0}
