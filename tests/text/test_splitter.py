"""Each line of sentences.txt is a text, with a | after each sentence but the last."""

import json
import re
import textwrap
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eatm import Summarizer, TemplateLearner
from eatm.io.document import Document
from eatm.text.paragraphs import find_layout
from eatm.text.sentences import split_all

LINES = (Path(__file__).parent / "sentences.txt").read_text(encoding="utf-8").splitlines()
CASES = [line.replace("\\n", "\n").replace("\\r", "\r") for line in LINES]
PROSE = [
    "Ida Maria Voss (born 4 May 1950) is a Danish judge.",
    "She studied under Niels Aage Brell at the University of Aarhus, and wrote The Tide Law in 1980.",
    "Voss sat on the High Court until she was 70.",
    "Dr. J. R. Verrill succeeded her.",
]


def sentences(text, language="en", **columns):
    found = split_all(Document(text, **columns), language)
    return [text[start:end] for paragraph in found for start, end, _ in paragraph]


@pytest.fixture(scope="module")
def learner(tmp_path_factory):
    path = tmp_path_factory.mktemp("template") / "template.yaml"
    path.write_text(json.dumps({"aspects": [{"name": "all", "patterns": ["ENT serves {food}"]}]}))
    return TemplateLearner.load(path, threads=1)


@pytest.mark.parametrize("case", CASES)
def test_sentences_end_where_they_should(case):
    expected = [re.sub("^[-*•] ", "", one.strip()) for one in case.split("|")]
    assert sentences(case.replace("|", "")) == expected


@pytest.mark.parametrize("width", range(16, 100, 3))
def test_hard_wraps_change_nothing(width):
    found = sentences(textwrap.fill(" ".join(PROSE), width))
    assert [one.replace("\n", " ") for one in found] == PROSE


def test_a_rule_under_a_heading_is_left_out():
    assert sentences("History\n-------\nThe town is old.") == ["History", "The town is old."]


def test_a_title_with_marks_stays_whole():
    text = "Panic! At the Harbour is a band. It split."
    assert sentences(text, title="Panic! At the Harbour") == ["Panic! At the Harbour is a band.", "It split."]


def test_another_language_has_its_own_abbreviations():
    expected = ["Er kam am 3. Mai nach Bonn.", "Dann ging er."] * 300
    assert sentences(" ".join(expected), "de") == expected


def test_summarize_and_apply_have_the_same_sentences(learner):
    texts = [case.replace("|", "") for case in CASES]
    summaries = Summarizer.load(avoid_repeats=False).transform(texts, max_sentences=100)
    for text, summary, description in zip(texts, summaries, learner.transform(texts), strict=True):
        headings = dict(find_layout(text).headings)
        lines = [json.loads(one.json_line()) for one in description.sentences()]
        applied = [(one["start"], one["text"]) for one in lines if one["start"] not in headings]
        assert applied == [(one.start, one.text) for one in summary.sentences]


def test_a_value_ends_with_its_line(learner):
    (description,) = learner.transform([{"title": "Tin", "text": "it serves soup\nbread costs extra"}])
    assert description.infobox == {"food": ["soup"]}


@given(
    st.lists(st.sampled_from([*'a.B -\n\r("!1•:', "The", "of", "<p>", "ends. "]), max_size=25).map("".join)
)
def test_any_text_is_split_without_losing_a_letter(text):
    def letters(text):
        return re.findall("[a-zA-Z]", text.replace("<p>", ""))

    assert letters(" ".join(sentences(text))) == letters(text)
