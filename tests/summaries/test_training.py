import json
import shutil
from pathlib import Path

import pytest
import torch
from rouge_score.rouge_scorer import RougeScorer

from eatm import EatmError, Summarizer, SummarySettings
from eatm.io.reading import read_documents
from eatm.summaries.examples import _balancing, label_documents
from summarizer.article import Article
from summarizer.oracle import greedy_oracle

SAVED = Path(__file__).with_name("saved_v1")


def examples(*documents):
    return label_documents(read_documents(documents), SummarySettings())


def extracts(summarizer, documents):
    return [
        [one.text for one in summary.sentences]
        for summary in summarizer.transform(documents, max_sentences=2)
    ]


@pytest.mark.parametrize(
    "settings",
    [
        SummarySettings(),
        SummarySettings(features=["opening"], classifier="bayes", balance=True),
        SummarySettings.paper(cues={"strengthening": ["notably"]}),
    ],
)
def test_what_is_learned_holds_for_new_documents_and_survives_saving(corpus, settings, tmp_path):
    summarizer = Summarizer(settings).fit(corpus[6:])
    assert extracts(summarizer, corpus[:6]) == [document["extract"] for document in corpus[:6]]
    summarizer.save(tmp_path)
    for folder in tmp_path, tmp_path / "model":
        loaded = Summarizer.load(folder)
        assert (loaded.settings, loaded.transform(corpus)) == (settings, summarizer.transform(corpus))
    assert json.loads((tmp_path / "metrics.json").read_text())["gold_sentences"] == 36


def test_abstracts_teach_through_the_oracle(corpus):
    abstracts = [
        {"text": one["text"], "summary": "So: " + " ".join(one["extract"]).lower()} for one in corpus[6:]
    ]
    assert extracts(Summarizer().fit(abstracts), corpus[:6]) == [
        document["extract"] for document in corpus[:6]
    ]


def test_the_oracle_makes_the_greedy_choices_of_the_rouge_library():
    sentences = [
        "red oars sank",
        "the mill burned down",
        "the mill burned",
        "nobody came",
        "two boats sank in fog",
    ]
    abstract = "at night the mill burned down and two old boats sank"
    scorer = RougeScorer(["rouge1", "rouge2"])

    def rouge(chosen):
        text = " ".join(sentences[index] for index in chosen)
        return sum(score.fmeasure for score in scorer.score(abstract, text).values())

    expected = []
    while rouge(best := max(([*expected, at] for at in range(5) if at not in expected), key=rouge)) > rouge(
        expected
    ):
        expected = best
    assert greedy_oracle(Article(sentences), abstract) == expected == [1, 4]
    assert greedy_oracle(Article(sentences), "") == greedy_oracle(Article(["one"]), "other words") == []


@pytest.mark.parametrize(
    ("extract", "expected"),
    [
        (["Oars sank.", "Rain fell."], [0, 1, 0, 1]),
        (["Fog came.", "Oars sank."], [0, 1, 1, 0]),
        (["Oars sank. Fog came."], [0, 1, 1, 0]),
        (["Fog"], [0, 0, 1, 0]),
        ('["Oars sank."]', [0, 1, 0, 0]),
        ([], [0, 0, 0, 0]),
    ],
)
def test_an_extract_is_found_however_it_is_split_and_ordered(extract, expected):
    (example,) = examples({"text": "Rain fell. Oars sank. Fog came. Rain fell.", "extract": extract})
    assert example.labels.tolist() == expected


def test_balancing_evens_out_genres_and_documents():
    texts = {"One. Two. Three.": "a", "One.": "a", "Four. Five.": "b"}
    weights = _balancing(
        examples(*({"text": text, "genre": genre, "extract": []} for text, genre in texts.items()))
    )
    assert weights == pytest.approx([0.5, 0.5, 0.5, 1.5, 1.5, 1.5])


@pytest.mark.parametrize(
    ("gold", "message"),
    [
        ({}, "no gold summary"),
        ({"extract": ["Snow fell."]}, "Sentence 1 of the `extract` of document 0 is not in its text"),
        ({"extract": [0]}, "no list of sentences"),
        ({"summary": ["Rain."]}, "is no text"),
        ({"extract": []}, "only one class: no sentence"),
        ({"extract": ["Rain fell.", "Fog came."]}, "only one class: every sentence"),
        ({"text": "..."}, "no sentences to learn from"),
    ],
)
def test_unusable_gold_is_refused(gold, message):
    with pytest.raises(EatmError, match=message):
        Summarizer().fit([{"text": "Rain fell. Fog came.", **gold}])


@pytest.mark.parametrize(
    "setting",
    [
        {"features": []},
        {"features": "FT"},
        {"features": ["length&L"]},
        {"classifier": "svm"},
        {"selection": "best"},
        {"conjunctions": 6},
        {"variance": 0},
        {"min_gain": -1},
        {"cues": {"weakening": "such as"}},
    ],
)
def test_impossible_settings_are_refused_by_name(setting):
    with pytest.raises(EatmError, match=f"(?i){next(iter(setting))[:-1]}"):
        Summarizer(**setting)


@pytest.mark.skipif(torch.cuda.is_available(), reason="needs a machine without a GPU")
def test_a_missing_gpu_is_named(corpus):
    with pytest.raises(EatmError, match="no GPU"):
        Summarizer(device="cuda").fit(corpus)


def test_an_untrained_summarizer_points_to_the_shipped_one():
    with pytest.raises(EatmError, match=r"Summarizer\.load"):
        Summarizer().transform(["Text."])


def test_a_model_of_format_1_still_gives_its_result(article):
    """The model has a weight for every feature, so this also holds each feature to its meaning."""
    (summary,) = Summarizer.load(SAVED).transform([{"text": article, "title": "Velmora harbour"}], ratio=1)
    expected = json.loads((SAVED / "expected_scores.json").read_text())
    assert [sentence.score for sentence in summary.sentences] == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format_version": 2}, "Upgrade eatm"),
        ({"indicators": {"sparkle": []}}, "feature sparkle"),
        ({"indicators": {"F": ["F1"]}}, "damaged"),
        ({"settings": None}, "damaged"),
    ],
)
def test_a_newer_or_damaged_model_is_refused(change, message, tmp_path):
    manifest = shutil.copytree(SAVED, tmp_path / "copy") / "model" / "summarizer.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | change))
    with pytest.raises(EatmError, match=message):
        Summarizer.load(tmp_path / "copy")
