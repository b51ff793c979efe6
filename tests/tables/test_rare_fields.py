import json

import pytest

from eatm import EatmWarning, TemplateLearner
from eatm.applying import _doubts, _fact_line
from eatm.cli.main import main
from eatm.patterns.template import Aspect, Fact, Pattern, Template
from eatm.tables.tally import Tally

TEXT = "It serves soup. It was founded by Gil Marsh. It is family friendly."
TEMPLATE = """\
aspects:
- name: basics
  patterns:
  - text: ENT serves {dish}
    slots: [{name: dish, rare: true}]
  - text: ENT was founded by {founder}
    slots: [{name: founder, rare: true}]
  - {text: 'ENT was begun by {founder}', support: 3}
  - text: ENT is family friendly
    sets: {family_friendly: yes}
"""


@pytest.fixture
def template(tmp_path):
    (tmp_path / "typed.yaml").write_text(TEMPLATE)
    return tmp_path / "typed.yaml"


@pytest.mark.usefixtures("commands_in_process")
@pytest.mark.parametrize("asked", [False, True])
def test_a_rare_field_has_a_column_only_if_asked_for(template, tmp_path, capsys, asked):
    source = tmp_path / "more.jsonl"
    source.write_text(json.dumps({"text": TEXT}))
    TemplateLearner.load(template, threads=1).apply(source, tmp_path / "a", rare_fields=asked)
    keys = [f"template={template}", f"input={source}", f"out={tmp_path / 'b'}", "threads=1"]
    main(["apply", *keys, *["rare_fields=true"] * asked])
    assert ("leaves out 1 rare field:" in capsys.readouterr().out) != asked
    for out in (tmp_path / "a", tmp_path / "b"):
        header, row = (out / "facts.csv").read_text(encoding="utf-8-sig").splitlines()
        assert header == f"text,{'dish,' * asked}founder,family_friendly"
        assert row.startswith(f"{TEXT},{'soup,' * asked}Gil Marsh,")
        assert '"slot": "dish"' in (out / "facts.jsonl").read_text(encoding="utf-8")


def test_an_idle_pattern_is_named_with_its_line(template, tmp_path):
    with pytest.warns(EatmWarning, match="on line 9 matched nothing: 'ENT is family friendly'"):
        TemplateLearner.load(template, threads=1).apply([TEXT.rpartition(" It")[0]], tmp_path / "out")


def test_idle_patterns_get_reasons_and_many_are_only_listed():
    patterns = tuple(Pattern(str(n), f"ENT won {n}", 0, sets=(("won", "yes"),), line=n) for n in range(1, 23))
    doubts = list(
        _doubts(Template((Aspect(0, "a", (), patterns),)), Tally(), lambda _: "no clause has 'won'")
    )
    assert doubts[0].startswith("No facts were found")
    assert doubts[1] == "The typed pattern on line 1 matched nothing: 'ENT won 1'. No clause has 'won'."
    assert doubts[21:] == [
        "These typed patterns also matched nothing: 'ENT won 21' (line 21), 'ENT won 22' (line 22)."
    ]


@pytest.mark.parametrize(("qualifier", "confidence"), [(None, 1.0), ("c.", 0.875)])
def test_a_facts_line_is_its_record(qualifier, confidence):
    text = 'a "b" \\ café\n'
    fact = Fact(text, 1, text, text, "other", text, 3, text, qualifier, confidence)
    doc = json.dumps(text, ensure_ascii=False)
    assert _fact_line(doc, fact) == json.dumps(vars(fact), ensure_ascii=False) + "\n"
