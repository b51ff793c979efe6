import subprocess
import sys
import textwrap
from types import SimpleNamespace

import pytest
from scipy.special import expit

from eatm import EatmError, EatmWarning, Summarizer
from eatm.patterns.template import Aspect, Template


@pytest.fixture(scope="module")
def summarizer():
    return Summarizer.load()


def test_the_shipped_model_picks_the_point_and_credits_its_data(summarizer, article):
    (summary,) = summarizer.transform([article])
    assert len(summary.sentences) == 3
    assert summary.text.startswith("The harbour of Velmora reopened")
    assert "Gulls" not in summary.text
    assert all(name in summarizer.settings.credit for name in ("Wikipedia", "GUM", "SQuALITY"))


def test_sentences_are_the_users_characters_in_reading_order(summarizer, article):
    (summary,) = summarizer.transform([article], ratio=1)
    starts = [sentence.start for sentence in summary.sentences]
    assert (len(starts), starts) == (9, sorted(starts))
    assert all(article.startswith(sentence.text, sentence.start) for sentence in summary.sentences)
    assert "“quick”" in summary.text


@pytest.mark.parametrize("length", [{"max_words": 43}, {"ratio": 0.5}])
@pytest.mark.parametrize("avoid_repeats", [True, False])
def test_a_word_budget_is_kept_and_mostly_used(article, length, avoid_repeats):
    (summary,) = Summarizer.load(avoid_repeats=avoid_repeats).transform([article], **length)
    assert 30 <= len(summary.text.split()) <= 43


@pytest.mark.parametrize("length", [{"max_sentences": 2}, {"max_words": 40}])
@pytest.mark.parametrize("newline", ["\n", "\r\n", " \n  "])
def test_hard_wraps_change_nothing(summarizer, article, length, newline):
    wrapped = (newline * 2).join(newline.join(textwrap.wrap(part, 23)) for part in article.split("\n\n"))
    plain, folded = summarizer.transform([article, wrapped], **length)
    assert folded.text == plain.text
    assert [one.score for one in folded.sentences] == [one.score for one in plain.sentences]


def test_a_title_draws_the_summary_to_it(summarizer, article):
    plain, titled = summarizer.transform([article, {"text": article, "title": "Gulls returned"}], ratio=1)
    assert titled.sentences[2].score > plain.sentences[2].score
    assert summarizer.transform([article], ratio=1, title="Gulls returned")[0].sentences == titled.sentences


def test_an_explanation_accounts_for_the_score(summarizer, article):
    (summary,) = summarizer.transform([article], max_sentences=1, explain=True)
    (sentence,) = summary.record()["sentences"]
    assert expit(sum(reason["weight"] for reason in sentence["explanation"])) == pytest.approx(
        sentence["score"]
    )
    assert {"T", "S", "I", "elsewhere"} <= {reason["feature"] for reason in sentence["explanation"]}


@pytest.mark.parametrize(
    "length", [{}, {"max_words": 9}, {"ratio": 0.1}, {"max_sentences": 10**30}, {"max_words": 10**30}]
)
def test_empty_and_one_sentence_documents(summarizer, length):
    with pytest.warns(EatmWarning, match="no text"):
        summaries = summarizer.transform(["", " ?! ", "Only this.", "It is.", "Again. Again."], **length)
    assert [summary.text for summary in summaries] == ["", "", "Only this.", "It is.", "Again."]


def test_capitals_give_the_same_opening(summarizer, article):
    plain, shouted = summarizer.transform([article, article.upper()], max_sentences=1)
    assert shouted.text == plain.text.upper()


def test_text_without_full_stops_is_shortened(summarizer):
    (summary,) = summarizer.transform([" ".join(f"word{number % 97}" for number in range(900))])
    assert len(summary.text.split()) == 90


def test_a_sentence_is_cut_when_none_fits(summarizer):
    with pytest.warns(EatmWarning, match="cut short"):
        (summary,) = summarizer.transform(["The old\npier fell down."], max_words=3)
    assert summary.sentences[0].text == "The old\npier"


@pytest.mark.parametrize(
    ("length", "message"),
    [
        ({"max_words": 5, "ratio": 0.5}, "only one"),
        ({"max_sentences": 0}, "at least 1"),
        ({"max_words": 2.5}, "whole number"),
        ({"ratio": 20}, "at most 1"),
        ({"ratio": float("nan")}, "above 0"),
    ],
)
def test_impossible_lengths_are_refused(summarizer, length, message):
    with pytest.raises(EatmError, match=message):
        summarizer.transform(["Text."], **length)


def template_with(names, aspect_of):
    def label(documents):
        for document in documents:
            aspects = list(map(aspect_of, document.sentences))
            missing = tuple(name for aspect, name in names.items() if aspect not in aspects)
            yield SimpleNamespace(aspects=aspects, missing_aspects=missing)

    aspects = tuple(Aspect(number, name, ()) for number, name in names.items())
    return SimpleNamespace(template_=Template(aspects), transform=label)


def test_a_template_spreads_the_summary_over_its_aspects_in_its_order(summarizer, article):
    names = {2: "food", 9: "weather", 4: "harbour", 7: "birds"}
    template = template_with(names, lambda text: 7 if "Gulls" in text else 2 if "café" in text else 4)
    summary, wordless = summarizer.transform([article, "..."], template=template)
    assert [sentence.aspect for sentence in summary.sentences] == [4, 7, 2]
    assert [sentence.aspect for sentence in summary.arranged()] == [2, 4, 7]
    assert summary.text.startswith("A café")
    record = summary.record()
    assert [section["name"] for section in record["sections"]] == ["food", "harbour", "birds"]
    assert record["sections"][2] == {"aspect": 7, "name": "birds", "text": "Gulls returned at once."}
    assert record["missing_aspects"] == ["weather"]
    assert wordless.sentences == ()


def test_an_outline_opens_with_the_name_and_keeps_a_sentence_behind_the_one_it_needs(summarizer):
    text = "Ida Voss is a judge. Voss lost a case. This ended her term. She won a prize."
    aspects = {"Ida": 3, "Voss": 2, "This": 1, "She": 8}
    template = template_with({1: "end", 2: "work", 3: "overview"}, lambda one: aspects[one.split()[0]])
    (summary,) = summarizer.transform([text], template=template, max_sentences=4)
    assert [(section.name, section.text) for section in summary.sections] == [
        ("overview", "Ida Voss is a judge."),
        ("work", "Voss lost a case. This ended her term."),
        ("other", "She won a prize."),
    ]


def test_summarizing_loads_neither_a_parser_nor_torch():
    script = (
        "import sys, eatm, eatm.cli.summarize; eatm.Summarizer.load().transform(['One. Two.']);"
        "print({'spacy', 'torch', 'nltk'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "set()\n"
