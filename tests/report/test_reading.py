"""What a reader does with a page: search, return, tap, Tab and print."""

import shutil
import subprocess
from unicodedata import normalize

import pytest

from eatm.io.document import Document
from eatm.patterns.template import Aspect, Fact, Pattern, Slot, Template
from eatm.report import document_data
from eatm.report.html import render_applied, render_run
from eatm.tables.tally import Infobox, UnmatchedWording
from tests.report import runs
from tests.report.test_browser import many_patterns, search, visible

PHONE = 360
IN_SIGHT = """element => {
    const { x, y, width, height } = element.getClientRects()[0];
    return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
}"""


def towers(count):
    return [runs.labelled(f"Tower {n}.", "It stands.") for n in range(count)]


def applied_towers(count, **changes):
    boxes = [runs.infobox(f"Tower {n}") for n in range(count)]
    return runs.applied(**{"infoboxes": boxes, "documents": count} | changes)


def is_firefox(page):
    return page.context.browser.browser_type.name == "firefox"


def tap(locator):
    """Playwright's taps do nothing in Firefox."""
    (locator.click if is_firefox(locator.page) else locator.tap)()


def in_sight(page, *selectors):
    return all(page.locator(selector).first.evaluate(IN_SIGHT) for selector in selectors)


def test_any_of_thousands_of_documents_is_found_before_patterns_that_quote_it(show):
    page = show(render_run(runs.learned(documents=[*towers(3000), runs.labelled("Ivo Tern", "He built.")])))
    assert page.locator("article").count() == 6
    assert search(page, "ivo tern") == "1 pattern, 1 document"
    assert visible(page, ":is(h3, .clause)") == ["Ivo Tern", runs.BUILT.text]
    assert not page.is_visible("#unheld")


def test_a_search_says_what_the_page_does_not_hold(show, monkeypatch):
    monkeypatch.setattr(document_data, "MAX_DOCUMENTS", 3)
    for html in render_run(runs.learned(documents=towers(9))), render_applied(applied_towers(3, documents=9)):
        page = show(html)
        assert search(page, "curie") == "Nothing matches."
        assert "3 of" in page.text_content("#unheld") and in_sight(page, "#unheld")


def test_patterns_with_the_word_come_first_and_a_hit_in_values_is_open(show):
    degree = Slot("degree", "other", ("BA", "MA", "MSc", "Ph.D."))
    study = (Pattern("0.1", "ENT studied", 9), Pattern("0.2", "ENT earned {degree}", 8, (degree,)))
    work = (Pattern("1.1", "ENT got a PhD", 2),)
    template = Template((Aspect(0, "study", ("phd",), study), Aspect(1, "work", (), work)))
    page = show(render_run(runs.learned(template=template)), PHONE)
    assert search(page, "PhD") == "2 patterns, 1 aspect"
    assert visible(page, "#hits .clause") == ["ENT got a PhD", "ENT earned {degree}"]
    assert visible(page, ".home bdi") == ["work", "study"]
    assert in_sight(page, "#hits .clause", "#hits >> text=Ph.D.")


@pytest.mark.parametrize("kind", ["learned", "applied"])
def test_words_are_found_as_they_are_typed(show, kind):
    names = ["Ørsted", "Łukasz Đurić", "Weiß", "Kjær", "'t Hooft", "O’Neill", "Nobel Prize", "Prize Nobel"]
    if kind == "learned":
        page = show(render_run(runs.learned(documents=[runs.labelled(name, "It is.") for name in names])))
    else:
        page = show(render_applied(runs.applied(infoboxes=list(map(runs.infobox, names)))))
    queries = [
        "orsted",
        "lukasz duric",
        "weiss",
        "kjaer",
        "’t hooft",
        "o'neill",
        '"nobel prize"',
        "“prize  n",
    ]
    painted = """() => [...CSS.highlights.get("found")]
        .map(range => range.startContainer.data.slice(range.startOffset, range.endOffset))"""
    for query, name in zip(queries, names, strict=True):
        search(page, query)
        assert visible(page, "article h3") == [name]
    search(page, "weiss")
    assert set(page.evaluate(painted)) == {"Weiß"}


@pytest.mark.parametrize("kind", ["learned", "applied"])
def test_show_more_leads_to_the_first_new_item_and_escape_returns_there(show, kind):
    if kind == "learned":
        page, section, first_new = show(render_run(many_patterns(70))), "#aspect-0", "x5y"
    else:
        page, section, first_new = show(render_applied(applied_towers(80))), "#entities", "Tower 20"
    page.focus(f"{section} .more")
    page.keyboard.press("Enter")
    page.keyboard.press("Tab")
    assert first_new in page.evaluate("document.activeElement.closest('[data-item]').textContent")

    page.keyboard.press("Enter")
    page.evaluate("scrollBy(0, 900)")
    view = """() => [Math.round(scrollY), document.activeElement.textContent,
        ...[...document.querySelectorAll("[data-item], details[open], .detail")]
            .filter(one => one.checkVisibility()).map(one => one.textContent)]"""
    before = page.evaluate(view)
    page.keyboard.type("/69")
    assert page.evaluate(view)[2:] != before[2:]
    page.keyboard.press("Escape")
    assert page.evaluate(view) == before and page.input_value("#search") == ""
    page.keyboard.type("/6")
    page.keyboard.press("Backspace")
    assert page.evaluate("Math.round(scrollY)") == before[0]


def test_a_tap_on_a_sentences_number_names_its_aspect(show):
    page = show(render_run(runs.learned()), PHONE)
    sentence = page.locator(".sentence").nth(1)
    height = sentence.bounding_box()["height"]
    tap(sentence.get_by_role("button", name="Aspect 1: setting"))
    assert sentence.get_attribute("data-aspect") == "setting"  # which the style draws above it
    assert sentence.bounding_box()["height"] > height + 20


def test_a_fact_in_a_long_text_shows_its_words_and_its_pattern_by_tap_and_by_tab(show):
    sentence = f"After {'long ' * 70}years it was built by Ivo Tern in 1871."
    text = f"{'Nothing happened. ' * 200}{sentence} {'More. ' * 300}It stands on Kelp Rock."
    facts = [
        Fact(0, 0, "0.1", "builder", "person", "Ivo Tern", text.index("Ivo"), sentence),
        Fact(0, 0, "0.1", "year", "date", "1871", text.index("1871"), sentence),
        Fact(0, 1, "1.1", "site", "place", "Kelp Rock", text.index("Kelp"), "It stands on Kelp Rock."),
    ]
    page = show(render_applied(runs.applied(infoboxes=[Infobox(Document(text), facts, [])])), PHONE)

    def shown():
        parts = [f"#entities .detail {part}" for part in ("mark", ".clause", ".wording bdi")]
        assert in_sight(page, *parts)
        return [page.text_content(part) for part in parts]

    tap(page.locator(".infobox dd bdi").first)
    assert shown() == ["Ivo Tern", runs.BUILT.text, "construction"] and in_sight(page, "bdi.chosen")
    page.keyboard.press("Tab")
    assert shown()[0] == "1871" and in_sight(page, ":focus")
    page.keyboard.press("Tab")
    assert shown() == ["Kelp Rock", runs.STANDS.text, "setting"]
    page.keyboard.press("Escape")
    assert not page.is_visible("#entities .detail")
    tap(page.locator("article mark").first)
    page.evaluate("scrollBy(0, 40)")
    page.mouse.move(5, 5)
    assert shown()[0] == "Ivo Tern" and visible(page, ".chosen") == ["Ivo Tern"] * 2


def test_unmatched_sentences_stand_under_what_they_share(show):
    wording = UnmatchedWording("ENT … lies on …", 44, ("It lies on a reef.", "It lies on the border."))
    page = show(render_applied(runs.applied(unmatched_wordings=[wording])))
    assert visible(page, "#unmatched :is(h3, .support, .example)") == [wording.words, "44", *wording.examples]


def test_the_verdict_is_in_words_and_the_kept_chain_is_marked(show):
    traces = [[one._replace(log_joint=one.log_joint + lift) for one in runs.trace()] for lift in (0, 0.1)]
    metrics = {"log_joint": -7.02, "r_hat": 2.498, "chain_agreement": 0.9}
    page = show(render_run(runs.learned(traces=traces, metrics=metrics)))
    assert visible(page, ".verdict strong") == ["The aspects have settled."]
    assert [name.strip() for name in visible(page, ".legend span")] == ["chain 1", "chain 2, kept"]
    other, kept = (line.bounding_box() for line in page.locator("figure").nth(1).locator("polyline").all())
    assert other["y"] - kept["y"] > 30
    assert page.locator("figure polyline.kept").count() == 5


def printed(page):
    """The lines of each sheet of paper."""
    if not shutil.which("pdftotext"):
        pytest.skip("needs pdftotext on PATH")
    unit = "in" if is_firefox(page) else "cm"  # Playwright sends inches, which Firefox takes for centimetres
    pdf = page.pdf(width=f"21{unit}", height=f"29.7{unit}")
    text = subprocess.run(
        ["pdftotext", "-layout", "-", "-"], input=pdf, capture_output=True, check=True
    ).stdout
    sheets = [
        [" ".join(line.split()) for line in sheet.splitlines()]
        for sheet in normalize("NFKC", text.decode()).split("\f")
    ]
    return [list(filter(None, lines)) for lines in sheets if any(lines)]


def test_print_has_every_pattern_and_strands_no_heading(show):
    def patterns(aspect):
        return tuple(Pattern(f"{aspect}.{n}", f"ENT saw x{aspect}y{n}", 2) for n in range(1 + aspect % 7))

    aspects = tuple(Aspect(n, f"Topic{n}", ("word",), patterns(n)) for n in range(14))
    page = show(render_run(runs.learned(template=Template(aspects), documents=towers(101), traces=[])))
    before, sheets = visible(page, ".clause"), printed(page)
    text = " ".join(line for lines in sheets for line in lines)
    assert all(f"Pattern {one.id}, found" in text for aspect in aspects for one in aspect.patterns)
    assert "Only the first 100 of 101 documents are printed" in text and "Tower 99." in text
    for lines in sheets[1:]:
        assert not any(end in lines[-1] for end in ("Topic", "of sentences", "Tower", "Documents"))
        assert lines[-1] != "word"
    assert visible(page, ".clause") == before and len(visible(page, "article")) == 6


def test_print_has_the_entities_past_the_fold(show):
    page = show(render_applied(applied_towers(25, slot_counts={})))
    sheets = printed(page)
    assert any("Tower 24" in lines for lines in sheets)
    assert not any(lines[-1].removeprefix("Tower ").isdigit() for lines in sheets)
