import re
from dataclasses import replace

import pytest

from eatm.patterns.template import Aspect, Pattern, Slot, Template
from eatm.report.html import render_applied, render_filled, render_run, render_template
from tests.report import runs


def visible(page, selector):
    return page.locator(f"{selector}:visible").all_text_contents()


def search(page, query):
    page.fill("#search", query)
    return page.text_content("#found")


def many_patterns(count):
    slots = (Slot(None, "other"),) * 2
    patterns = tuple(Pattern(str(n), f"ENT saw ? ? x{n}y", 2, slots) for n in range(count))
    return runs.learned(template=Template((Aspect(0, "sights", ("see",), patterns),)))


def test_search_finds_patterns_by_wording_value_and_aspect(show):
    page = show(render_run(runs.learned()))
    everything = [runs.BUILT.text, runs.STANDS.text, runs.SHINES.text]
    assert visible(page, ".clause") == everything

    assert search(page, "KELP stands") == "1 pattern, 1 document"
    assert visible(page, ".clause") == [runs.STANDS.text]
    assert visible(page, "h3") == ["Gull Light"]
    assert page.evaluate("CSS.highlights.get('found').size") == 4
    assert search(page, "zoe") == "1 pattern"
    assert search(page, "reef") == "1 aspect"
    assert visible(page, ".clause") == everything[1:]
    assert search(page, ".*(") == "Nothing matches."
    assert visible(page, "section") == []

    assert search(page, "") == ""
    assert visible(page, ".clause") == everything


def test_search_opens_a_pattern_to_show_its_match_and_closes_it_again(show):
    page = show(render_run(runs.learned()))
    search(page, "herring")
    assert visible(page, ".example") == list(runs.SHINES.sentences)
    search(page, "")
    assert runs.SHINES.sentences[0] not in visible(page, ".example")


def test_slash_starts_a_search_and_a_link_to_a_hidden_section_ends_it(show):
    page = show(render_run(runs.learned()))
    page.keyboard.type("/herring")
    assert page.input_value("#search") == "herring"
    assert not page.is_visible("#metrics")
    page.click("nav >> text=Metrics")
    assert page.is_visible("#metrics") and page.input_value("#search") == ""


def test_folded_patterns_can_be_shown_and_found(show):
    page = show(render_run(run := many_patterns(70)))
    patterns = run.template.aspects[0].patterns
    assert len(visible(page, ".clause")) == 5
    page.click("text=Show 50 more patterns (65 left)")
    page.click("text=Show 15 more patterns")
    assert visible(page, ".clause") == [pattern.text for pattern in patterns]
    assert visible(page, ".more") == []
    search(page, "x69y")
    assert visible(page, ".clause") == ["ENT saw ? ? x69y"]


@pytest.mark.parametrize("browser", ["chromium"], indirect=True)  # Playwright cannot do this in Firefox
def test_without_scripts_no_pattern_is_folded(browser, show):
    page = show(render_run(many_patterns(70)))
    with browser.new_page(java_script_enabled=False, offline=True) as scriptless:
        scriptless.goto(page.url)
        assert len(visible(scriptless, ".clause")) == 70


def test_a_copied_pattern_keeps_its_braces(show):
    page = show(render_run(runs.learned()))
    page.locator(".clause").first.select_text()
    assert page.evaluate("getSelection().toString()").strip() == runs.BUILT.text


def test_documents_show_their_text_roles_and_aspects(show):
    article = show(render_run(runs.learned())).locator("#documents article").first
    assert visible(article, ".sentence") == ["Gull Light was built by Ivo Tern.", "It stands on Kelp Rock."]
    assert visible(article, ".entity-word") == ["Gull Light", "It"]
    assert visible(article, ".aspect-word") == ["built"]
    assert visible(article, ".document-word") == ["Ivo Tern", "Kelp Rock"]
    assert visible(article, ".background-word") == ["stands"]
    assert [badge.get_attribute("title") for badge in article.locator(".badge").all()] == [
        "construction",
        "setting",
    ]


def test_without_patterns_the_search_finds_aspects(show):
    template = Template(tuple(replace(aspect, patterns=()) for aspect in runs.TEMPLATE.aspects))
    page = show(render_run(runs.learned(template=template)))
    assert page.is_visible("text=This run has no patterns")
    assert search(page, "granite") == "1 aspect"
    assert page.is_visible("#aspect-0") and not page.is_visible("#aspect-1")


def test_infoboxes_are_searched_past_the_fold_with_names_first(show):
    boxes = [runs.infobox(f"Tower {n}", "Ada Skua") for n in range(30)] + [runs.infobox("Skua Point")]
    page = show(render_applied(runs.applied(infoboxes=boxes, documents=31)))
    first = visible(page, "h3")
    assert first == [f"Tower {n}" for n in range(20)]
    assert search(page, "skua") == "31 rows, 31 documents"
    assert visible(page, "h3")[:2] == ["Skua Point", "Tower 0"]
    assert search(page, "setting") == "Nothing matches."  # which all of them lack
    assert search(page, "nobody") == "1 unmatched sentence"
    search(page, "")
    assert visible(page, "h3") == first


def test_a_fact_stands_in_the_infobox_and_in_the_text(show):
    article = show(render_applied(runs.applied())).locator("article").nth(1)
    assert visible(article, "dt") == ["builder", "year"]
    assert visible(article, "dd bdi") == visible(article, "mark") == ["Zoë Marsh", "1871"]
    assert visible(article, ".prose") == ["Skua Point was built by Zoë Marsh in 1871."]
    assert article.locator(".lacks").get_attribute("data-names") == "setting (0%)"
    article.locator("dd bdi").first.hover()
    assert visible(article, "mark.linked") == ["Zoë Marsh"]


def all_pages(text):
    learned, applied = runs.everywhere(text)
    fragment = '<!doctype html><meta charset="utf-8">' + render_template(learned.template)
    pages = {"learned": render_run(learned), "applied": render_applied(applied), "notebook": fragment}
    return pages | {"filled": render_filled(runs.filled_everywhere(text))}


@pytest.mark.parametrize(
    ("kind", "scripts"), [("learned", 2), ("applied", 3), ("filled", 2), ("notebook", 0)]
)
def test_hostile_text_stays_text(show, kind, scripts):
    page = show(all_pages(runs.HOSTILE)[kind])
    if scripts:
        assert search(page, runs.MARKUP) != "Nothing matches."
        assert page.text_content("h1") == runs.SPELLED_OUT
    if kind == "applied":
        page.click("#entities dd bdi")
        assert page.text_content("#entities .detail").count(runs.SPELLED_OUT) == 9
    assert page.evaluate("window.ran") is None
    assert page.locator("img, [onerror]").count() == 0
    assert page.locator("script").count() == scripts
    assert runs.SPELLED_OUT in page.text_content("body")
    assert not set(page.content()) & set("\x1b\x9b\u202e\u2066")


@pytest.mark.parametrize("kind", ["learned", "applied", "filled", "notebook"])
def test_nothing_overflows_a_narrow_screen(show, kind):
    page = show(all_pages("w" * 120)[kind], width=320)
    assert page.evaluate("document.documentElement.scrollWidth") <= 320


@pytest.mark.parametrize("browser", ["chromium"], indirect=True)  # Playwright cannot do this in Firefox
def test_the_page_follows_the_colour_scheme(show):
    page, brightness = show(render_run(runs.learned())), {}
    for scheme in "light", "dark":
        page.emulate_media(color_scheme=scheme)
        brightness[scheme] = page.evaluate(
            "['backgroundColor', 'color']"
            ".map(key => +getComputedStyle(document.documentElement)[key].match(/[0-9]+/))"
        )
    assert brightness["light"][0] > 200 > 50 > brightness["light"][1]
    assert brightness["dark"][1] > 200 > 50 > brightness["dark"][0]


def test_the_notebook_fragment_styles_nothing_outside_itself(show):
    page = show('<!doctype html><meta charset="utf-8">' + render_template(runs.TEMPLATE))
    selectors = page.evaluate("[...document.styleSheets[0].cssRules].map(rule => rule.selectorText)")
    outermost = [part for selector in selectors for part in re.sub(r"\(.*?\)", "", selector).split(", ")]
    assert outermost and all(part.startswith(".eatm") for part in outermost)
    assert visible(page, ".clause") == [runs.BUILT.text, runs.STANDS.text, runs.SHINES.text]
