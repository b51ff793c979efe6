import math
import re
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eatm.io.document import Document
from eatm.patterns.template import Aspect, Fact, Pattern, Template
from eatm.report import html
from eatm.report.highlights import fact_spans, pattern_spans
from eatm.report.trace_plots import MAX_CHAINS, Axis, convergence_plots
from eatm.tables.tally import Infobox
from tests.report import runs


def test_a_large_corpus_shows_a_stated_sample_but_shares_count_everything():
    first, last = runs.labelled("First", "It is."), runs.labelled("Last", "It is.", aspects=[1])
    page = html.render_run(runs.learned(documents=[first] * 45_000 + [last] * 15_000))
    assert "A sample of 10,000 of the 60,000 documents" in page
    assert (page.count('["First"'), page.count('["Last"')) == (7500, 2500)
    assert "75% of sentences" in page and "25% of sentences" in page
    assert "A sample of" not in html.render_run(runs.learned())


def test_long_documents_make_a_smaller_sample():
    page = html.render_run(runs.learned(documents=[runs.labelled("Long", "w" * 8000)] * 2000))
    assert "A sample of 1,000 of the 2,000 documents" in page


def test_what_else_is_left_out_is_stated():
    patterns = tuple(Pattern(str(n), "ENT is", 2) for n in range(1000))
    template = Template((Aspect(0, "being", (), patterns),))
    run = runs.learned(
        template=template, documents=[runs.labelled("Long", *["w" * 999] * 70)], traces=[runs.trace()] * 20
    )
    page = html.render_run(run)
    assert "The best 300 of 1,000 patterns" in page and page.count("<details") == 300
    assert "the first 20,000 characters of 1 long document" in page and page.count("w" * 999) == 20
    assert "16 of the 20 chains" in page and len(convergence_plots(run)[0].lines) == MAX_CHAINS
    assert "22 more patterns, of 1,000 in all" in html.render_template(template)


def test_five_thousand_infoboxes_are_all_there_and_more_are_stated():
    box = Infobox(Document("Text."), [], [])
    page = html.render_applied(runs.applied(infoboxes=[box] * 5001, documents=5001))
    assert page.count("<article") == 5000
    assert "The first 5,000 of 5,001 documents" in page
    assert "The first" not in html.render_applied(runs.applied())


def test_a_fact_past_the_shown_text_stays_in_the_infobox():
    box = Infobox(Document("x" * 6000 + "1871"), [Fact(0, 0, "0.1", "year", "date", "1871", 6000)], [])
    page = html.render_applied(runs.applied(infoboxes=[box]))
    assert "The first 5,000 of 6,004 characters" in page
    assert ">1871</bdi>" in page and "<mark" not in page


def test_metrics_and_warnings_are_shown():
    page = html.render_run(runs.learned(warnings=["One aspect took everything."]))
    for shown in "<dd>12,345</dd>", "<dd>−7.123</dd>", "<dd>–</dd>", "One aspect took everything.":
        assert shown in page


def test_a_variational_trace_has_its_own_label_and_no_burn_in():
    page = html.render_run(runs.learned(objective="ELBO per token", burn_in=0))
    assert "<figcaption>ELBO per token" in page
    assert "Log joint" not in page and "<rect" not in page and "The burn-in" not in page
    assert "The burn-in, 60 sweeps" in html.render_run(runs.learned())


@pytest.mark.parametrize("traces", [[], [[]], [runs.trace([5])]])
def test_too_short_a_trace_gives_no_plot(traces):
    assert "<svg" not in html.render_run(runs.learned(traces=traces))


def test_plots_keep_their_points_inside_and_skip_what_is_not_finite():
    trace = runs.trace(range(1, 5001))
    trace[0] = trace[0]._replace(log_joint=-math.inf, aspect_share=math.nan)
    plots = convergence_plots(runs.learned(traces=[trace], burn_in=2501))
    assert [plot.burn_in for plot in plots] == pytest.approx([50, 0, 0, 0, 0], abs=0.1)
    for _, points in (line for plot in plots for line in plot.lines):
        assert len(points) <= 251 and points[-1][0] == 100
        assert all(0 <= place <= 100 for point in points for place in point)


@given(st.floats(-1e4, 1e4), st.floats(0, 1e4))
def test_tick_labels_name_the_value_at_their_place(low, width):
    axis = Axis.around([low, low + width], margin=0.08)
    ticks = axis.ticks()
    assert 2 <= len(ticks) <= 6
    for place, label in ticks:
        assert axis.place(float(label.replace("−", "-").replace(",", ""))) == pytest.approx(place, abs=0.2)


def test_empty_runs_render():
    nothing = Template(())
    assert "no patterns" in html.render_run(runs.learned(template=nothing, documents=[], metrics={}))
    empty = runs.applied(template=nothing, infoboxes=[], documents=0, sentences=0, matched_sentences=0)
    assert "<dd>0%</dd>" in html.render_applied(replace(empty, slot_counts={}, unmatched=[]))


def test_no_page_names_anything_outside_itself():
    learned, applied = html.render_run(runs.learned()), html.render_applied(runs.applied())
    for page in learned, applied, html.render_filled(runs.filled()):
        assert not re.search(r"https?:|url\(|@import| src=", page)
        assert "default-src 'none'" in page


def test_only_whole_placeholders_are_marked_in_a_pattern():
    spans = pattern_spans("ENT's PATENT asks why? of {a b} ?")
    assert [span for span in spans if span.kind] == [("ENT", "entity"), ("{a b}", "slot"), ("?", "slot")]


@given(st.text("ab ", max_size=12), st.lists(st.tuples(st.integers(0, 14), st.integers(0, 6)), max_size=5))
def test_each_character_is_marked_with_exactly_the_facts_that_cover_it(text, places):
    facts = [Fact(0, 0, str(n), "s", "other", "x" * size, start) for n, (start, size) in enumerate(places)]
    marked = [(character, set(span.facts)) for span in fact_spans(text, facts) for character in span.text]
    assert marked == [
        (character, {fact for fact in facts if fact.start <= at < fact.start + len(fact.value)})
        for at, character in enumerate(text)
    ]


def test_gaps_that_few_share_come_first_with_the_share_that_has_the_aspect():
    boxes = [
        replace(runs.infobox("Gull Light"), missing_aspects=own) for own in (["a", "b"], ["a"], ["a"], [])
    ]
    assert 'data-names="b (75%) · a (25%)"' in html.render_applied(runs.applied(infoboxes=boxes))
