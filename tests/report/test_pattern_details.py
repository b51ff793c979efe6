import re
from dataclasses import replace

from eatm.io.document import Document
from eatm.patterns.template import Aspect, Fact, Pattern, Slot, Template
from eatm.report.highlights import fact_spans
from eatm.report.html import render_applied, render_run, render_template
from eatm.report.outline import outline
from eatm.report.terminal import print_run
from eatm.tables.tally import Infobox
from tests.report import runs

PAINTED = Pattern(
    "0.2",
    "ENT was painted {colour} in {year}",
    5,
    (Slot("colour", "other", values=("red", "white"), rare=True), Slot("year", "date", regex="[0-9]{4}")),
    variants=("ENT was daubed {colour}", "ENT got its coat in {year}"),
    sets=(("painted", "yes, by hand"),),
)
TEMPLATE = Template((Aspect(0, "looks", (), (runs.BUILT, PAINTED)),))
TEXT = "It was painted red in 1871."
FACTS = [
    Fact(0, 0, "0.2", "painted", "constant", "yes, by hand", 7),
    Fact(0, 0, "0.2", "colour", "other", "red", 15),
    Fact(0, 0, "0.2", "year", "date", "1871", 22, confidence=0.87),
]


def applied():
    counts = {"painted": 1, "colour": 1, "year": 1}
    boxes = [Infobox(Document(TEXT), FACTS, [])]
    return runs.applied(template=TEMPLATE, infoboxes=boxes, slot_counts=counts, left_out=["colour"])


def test_a_constant_marks_the_word_that_implies_it():
    assert [(span.text, span.tooltip) for span in fact_spans(TEXT, FACTS) if span.facts] == [
        ("painted", "painted: yes, by hand (constant, pattern 0.2)"),
        ("red", "colour (other, pattern 0.2)"),
        ("1871", "year (date, pattern 0.2, confidence 87%)"),
    ]
    assert "".join(span.text for span in fact_spans(TEXT[:5], FACTS)) == TEXT[:5]


def test_a_value_is_marked_to_its_end_across_the_markup_that_it_leaves_out():
    text = "Built by Ada&nbsp;<b>Marsh</b> in 1871."
    fact = Fact(0, 0, "0.1", "builder", "person", "Ada Marsh", 9, end=30)
    assert [span.text for span in fact_spans(text, [fact]) if span.facts] == ["Ada&nbsp;<b>Marsh</b>"]


def test_rare_fields_come_last_and_are_folded(show):
    page = show(render_applied(applied()))
    assert page.locator(".infobox dt").all_text_contents() == ["painted", "year", "colour"]
    assert page.text_content(".infobox .constant") == "yes, by hand"
    assert page.get_attribute(".infobox [data-at='22']", "title") == "confidence 87%"
    assert set(page.locator("#slots dt:visible").all_text_contents()) == {"painted", "year", "builder"}
    page.click("text=1 rare field, of which these texts fill 1")
    assert "colour" in page.locator("#slots dt:visible").all_text_contents()


def test_variants_are_folded_until_a_search_finds_one(show):
    page = show(render_run(runs.learned(template=TEMPLATE)))
    page.fill("#search", "by hand")
    assert page.is_visible("#hits >> text=2 other wordings") and not page.locator(".variant:visible").count()
    page.fill("#search", "daubed")
    assert page.locator(".variant:visible").all_text_contents() == list(PAINTED.variants)


def test_the_outline_and_the_terminal_count_variants_and_show_the_rest(capsys):
    assert outline(TEMPLATE).splitlines()[-4:] == [
        "- **ENT was painted {colour} in {year}** (and 2 other wordings)",
        "  - colour: one of red; white",
        r"  - year: (fits \[0-9\]{4})",
        "  - This sets painted to “yes, by hand”.",
    ]
    print_run(runs.learned(template=TEMPLATE))
    remarks = "colour is one of red | white, year fits [0-9]{4}, sets painted: yes, by hand, +2 variants"
    assert f"{PAINTED.text}  {remarks}\n" in capsys.readouterr().out


def test_users_text_stays_text():
    text = "<img src=x>\x1b"
    slot = Slot("colour", "other", values=(text,), regex=text)
    pattern = replace(PAINTED, slots=(slot,), variants=(f"ENT {text}",), sets=((text, text),))
    template = Template((Aspect(0, "looks", (), (pattern,)),))
    assert render_template(template).count(r"&lt;img src=x&gt;\x1b") == 5
    box = Infobox(Document(TEXT), [replace(FACTS[0], slot=text, value=text)], [])
    assert not re.search("<img|\x1b", render_applied(replace(applied(), template=template, infoboxes=[box])))
