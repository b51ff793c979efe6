from dataclasses import replace

import pytest

from eatm.io.document import Document
from eatm.patterns.template import CONSTANT, Fact
from eatm.report.html import render_applied, render_filled
from eatm.tables.filling.filled import FilledTable
from eatm.tables.tally import Infobox
from tests.report import runs

GULL, SKUA, TERN, AUK = ENTITIES = ["Gull Light", "Skua Point", "Tern Head", "Auk Rock"]


@pytest.fixture
def page(show):
    return show(render_filled(runs.filled()))


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def entities(page):
    return texts(page, "#table tbody th")


def cell(page, entity, column):
    return page.locator("#table tbody tr", has_text=entity).locator(f"[data-name={column}]")


def sort(page, column):
    page.click(f"#table thead button[title={column}]")
    return entities(page)


def many(count):
    return runs.filled(rows=[runs.row(f"Tower {n}", f"It is {n} m.", height=f"{n} m") for n in range(count)])


def test_filled_cells_are_told_from_the_users_own_and_flagged_ones(page):
    assert texts(page, "#table tbody tr:first-child td") == ["", "Ivo Tern", "1781", "31 m", "", "north"]
    assert texts(page, "#table tbody tr:first-child .filled") == ["31 m"]
    assert texts(page, "td.flagged") == ["1781"]
    page.check("#flagged")
    assert entities(page) == [GULL]


def test_an_entity_lacks_what_half_of_the_rows_have(page):
    assert texts(page, "td.gaps") == ["", "", "builder; built", "height"]
    page.check("#lacking")
    assert entities(page) == [TERN, AUK]
    page.click(f"text={AUK}")
    assert texts(page, "#table .detail .note") == ["Lacks height (75% of the rows have it)."]
    assert texts(page, "#table .detail mark") == ["Ada Skua", "9 January 1902"]


def test_columns_sort_by_value_with_empty_cells_last(page):
    assert sort(page, "built") == [GULL, AUK, SKUA, TERN]
    assert sort(page, "built") == [SKUA, AUK, GULL, TERN]
    assert sort(page, "built") == ENTITIES
    assert sort(page, "height") == [TERN, GULL, SKUA, AUK]
    assert sort(page, "entity") == sorted(ENTITIES)
    assert sort(page, "lacks")[:2] == [AUK, TERN]


def test_filters_and_the_search_narrow_the_rows(page):
    for column, query, expected in [
        ("builder", "ZOE", [SKUA]),
        ("builder", "“zoe marsh”", [SKUA]),
        ("builder", "-", [TERN]),
        ("coast", "*", [GULL, SKUA]),
        ("built", "> 1781", [SKUA, AUK]),
        ("built", "<=1902 april", [SKUA]),
        ("height", ">30 <100", [GULL]),
        ("lacks", "height", [AUK]),
        ("entity", "a/b", []),
    ]:
        page.get_by_label(f"Filter {column}", exact=True).press_sequentially(query)
        assert (entities(page), page.text_content("#count")) == (expected, f"{len(expected)} of 4 rows")
        page.click("#reset")
    page.fill("#search", "tern")
    assert entities(page) == [TERN, GULL]
    page.fill("#search", "went dark")
    assert (entities(page), page.text_content("#found")) == ([TERN], "1 row")


@pytest.mark.parametrize(
    ("entity", "column", "prose", "marks", "told"),
    [
        (SKUA, "builder", "🕯 Zoë Marsh built it in April 1902.", ["Zoë Marsh"], "confidence 87%"),
        (GULL, "builder", "Ivo Tern built it on 3 May 1871.", ["Ivo Tern"], "yours, found in the text"),
        (TERN, "state", "It went dark.", ["went dark"], "closed, from “went dark”"),
        (
            TERN,
            "built",
            "Tern Head is 90 ft tall. It went dark.",
            ["90 ft", "went dark"],
            "Empty, though 75%",
        ),
        (
            GULL,
            "built",
            runs.filled().rows[0].document.text,
            ["31 m", "Ivo Tern"],
            "The text says 3 May 1871.",
        ),
    ],
)
def test_a_cell_shows_what_is_behind_it(page, entity, column, prose, marks, told):
    page.locator("#table tbody tr").nth(ENTITIES.index(entity)).locator(f"[data-name={column}]").click()
    assert (texts(page, "#table .detail .prose"), texts(page, "#table .detail mark")) == ([prose], marks)
    assert told in page.text_content("#table .detail")


def test_the_keyboard_reaches_every_cell(page):
    page.get_by_label("Filter coast").focus()
    for key in "Tab", "ArrowDown", "End", "ArrowLeft", "ArrowLeft", "Enter":
        page.keyboard.press(key)
    assert texts(page, "#table .detail mark") == ["105 m"]
    page.keyboard.press("ArrowUp")
    assert texts(page, "#table .detail mark") == ["31 m"]
    page.keyboard.press("Escape")
    assert not page.is_visible("#table .detail") and texts(page, ":focus") == ["31 m"]
    page.keyboard.press("ArrowUp")
    assert page.get_attribute(":focus", "aria-label") == "Filter height"


@pytest.mark.parametrize("width", [320, 1200])
def test_the_chosen_cell_its_headings_and_its_sentence_stay_in_sight(show, width):
    page = show(render_filled(many(200)), width)
    page.locator("td[data-name=height]").first.click()
    for key in ["PageDown"] * 9 + ["PageUp"] * 2:
        page.keyboard.press(key)
        assert page.evaluate(
            """() => [document.activeElement, document.activeElement.parentNode.cells[0],
                      document.querySelector("#table .detail mark")].every(element => {
                const { x, y, width, height } = element.getBoundingClientRect();
                return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
            })"""
        )
    assert texts(page, "#table .detail mark") == ["70 m"]
    assert page.locator("#table thead th").first.bounding_box()["y"] > 0


def test_rows_are_drawn_in_batches_but_all_are_sorted_and_found(show):
    page = show(render_filled(many(1000)))
    assert len(entities(page)) == 60
    page.evaluate("document.querySelector('.scroller').scrollTop = 1e6")
    page.wait_for_selector("text=Tower 119")
    sort(page, "height")
    assert sort(page, "height")[0] == "Tower 999"
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert len(entities(page)) == 500 and "first 500 of 1,000 rows" in texts(page, ".unprinted")[0]
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    assert len(entities(page)) == 60


def test_escape_closes_the_panel_and_then_returns_from_a_search_to_the_same_cell(show):
    page = show(render_filled(many(300)))
    page.locator("td[data-name=height]").first.click()
    for _ in range(8):
        page.keyboard.press("PageDown")
    view = "[scrollY, document.querySelector('.scroller').scrollTop].map(Math.round)"
    before = page.evaluate(view)
    page.keyboard.type("/299")
    page.click("td[data-name=height]")
    page.keyboard.press("Escape")
    assert entities(page) == ["Tower 299"] and not page.is_visible(".detail")
    page.keyboard.press("Escape")
    assert page.evaluate(view) == before
    assert texts(page, ".detail:visible mark") == texts(page, ":focus") == ["80 m"]


def test_apply_quotes_the_texts_beside_its_infoboxes(show):
    sentence, far = "🕯 It\r\nwas \x1b built by Ivo Tern.", "It dates from 1871."
    text = f"\nA\u202e light.\r\n{sentence} {'x' * 6000} {far}"
    facts = [
        Fact(0, 0, "0.1", "builder", "person", "Ivo Tern", text.index("Ivo"), sentence, confidence=0.7),
        Fact(0, 0, "0.1", "builder", CONSTANT, "known", text.index("built"), sentence),
        Fact(0, 0, "0.1", "year", "date", "1871", text.index("1871"), far),
    ]
    boxes = [runs.infobox(GULL), Infobox(Document(text, title=SKUA), facts, [])]
    page = show(render_applied(runs.applied(infoboxes=boxes)))
    page.fill("#search", "skua")
    cell(page, SKUA, "builder").click()
    assert texts(page, "#table .detail .prose") == ["🕯 It\nwas \\x1b built by Ivo Tern."]
    assert texts(page, "#table .detail mark") == ["built", "Ivo Tern"]
    assert texts(page, "#table .detail > div > .note") == ["Ivo Tern · confidence 70%", "known, from “built”"]
    assert texts(page, "#table .detail .clause") == [runs.BUILT.text]
    cell(page, SKUA, "year").click()
    assert (texts(page, "#table .detail .prose"), texts(page, "#table .detail mark")) == ([far], ["1871"])


def test_a_very_long_sentence_is_cut_around_its_words(show):
    row = runs.row(GULL, f"{'a ' * 900}31 m{' b' * 900}", height="31 m")
    page = show(render_filled(runs.filled(rows=[row])))
    cell(page, GULL, "height").click()
    assert texts(page, "#table .detail .prose") == [f"…{'a ' * 150}31 m{' b' * 150}…"]
    assert texts(page, "#table .detail mark") == ["31 m"]


@pytest.mark.parametrize(
    ("text", "shown"), [(runs.HOSTILE, runs.SPELLED_OUT), ("<!--<script>",) * 2, ("__proto__",) * 2]
)
def test_hostile_text_stays_text_in_cells_and_sentences(show, text, shown):
    page = show(render_filled(runs.filled_everywhere(text)))
    assert texts(page, "#table tbody tr > *") == [shown, f"{shown}?; {shown}", f"{shown}!"]
    page.click("td.flagged")
    assert texts(page, "#table .detail mark") == texts(page, "#table .detail .reason") == [shown]
    assert page.locator("img").count() == 0 and page.evaluate("window.ran") is None


def test_an_empty_table_works(show):
    for table in FilledTable("none", [], [], 0.5), replace(runs.filled(), rows=[]):
        page = show(render_filled(table))
        assert sort(page, "entity") == [] and page.text_content("#count") == "0 rows"
        page.keyboard.press("ArrowDown")
