import numpy as np
import pytest
from rouge_score.rouge_scorer import RougeScorer
from scipy import stats
from sklearn.metrics import precision_recall_fscore_support

from eatm import EatmError, EatmWarning, Summarizer, SummarySettings
from eatm.experiments.evaluation.resampling import bootstrap, held_out
from eatm.experiments.evaluation.summary_task import Rouge, evaluate_summaries
from eatm.io.reading import read_documents
from eatm.settings import Protocol


def test_the_tables_agree_with_a_count_made_apart(corpus):
    settings = SummarySettings(features=["words", "F"], variance=2, avoid_repeats=False)
    evaluation = evaluate_summaries(
        read_documents(corpus), settings, Protocol(test_split="test", resamples=50)
    )
    assert [(table.name, table.documents) for table in evaluation.tables] == [
        ("narrative", 3),
        ("expository", 3),
    ]
    combinations = ["F,T", "F,T,S", "F,T,S,L", "F,T,S,L,I"]
    papers = [f"{classifier} ({features})" for features in combinations for classifier in ("maxent", "bayes")]
    assert [row["method"] for row in evaluation.tables[0].rows] == [
        "lead",
        *papers,
        "maxent (given)",
        "oracle",
    ]

    metrics, tested = evaluation.tables[0].metrics(), corpus[:6:2]
    for name, method in (
        ("maxent_given", settings),
        ("bayes_F_T_S_L", SummarySettings.paper(features=list("FTSL"), classifier="bayes")),
    ):
        summarizer = Summarizer(method).fit(corpus[6::2])
        scored = [one for summary in summarizer.transform(tested, ratio=1) for one in summary.sentences]
        gold, said = [one.text.startswith("Notably") for one in scored], [one.score > 0.5 for one in scored]
        expected = precision_recall_fscore_support(gold, said, average="binary", zero_division=0)[:3]
        found = [metrics[f"narrative.{name}.own_{key}"] / 100 for key in ("precision", "recall", "f")]
        assert found == pytest.approx(expected)
        hits = sum(summary.text.count("Notably") for summary in summarizer.transform(tested, max_sentences=2))
        assert metrics[f"narrative.{name}.matched_f"] == pytest.approx(100 * hits / 6)
    leading = sum(" ".join(document["text"].split()[:14]).count("Notably") for document in tested)
    assert metrics["narrative.lead.matched_f"] == pytest.approx(100 * leading / 6)
    assert metrics["narrative.oracle.matched_f"] == metrics["narrative.oracle.rouge2"] == 100


def test_a_genre_of_one_document_cannot_be_tested(corpus):
    with pytest.raises(EatmError, match="No genre has two"):
        evaluate_summaries(read_documents(corpus[:2]), SummarySettings(), Protocol())
    with pytest.warns(EatmWarning, match="'expository' has only one"):
        evaluation = evaluate_summaries(
            read_documents(corpus[:3]), SummarySettings.paper(), Protocol(resamples=5)
        )
    assert [(table.name, len(table.rows)) for table in evaluation.tables] == [("narrative", 10)]


def test_each_document_is_tested_once(corpus):
    documents = list(read_documents(corpus))
    assert np.sum(held_out(documents, Protocol()), axis=0).tolist() == [1] * 24
    with pytest.raises(EatmError, match="nothing to test on: `split` has the values test, train"):
        held_out(documents, Protocol(test_split="dev"))


def test_intervals_agree_with_scipy():
    sample = np.random.default_rng(0).exponential(size=60)
    (found,) = bootstrap(sample[:, None], np.asarray, Protocol(resamples=5000))
    expected = stats.bootstrap([sample], np.mean, method="percentile", random_state=1).confidence_interval
    assert (found.value, found.low, found.high) == pytest.approx((sample.mean(), *expected), abs=0.02)


def test_rouge_is_the_librarys():
    pair = "The harbours were reopening slowly.", "A harbour reopened slowly, they said."
    expected = RougeScorer(["rouge1", "rouge2"], use_stemmer=True).score(*pair)
    assert Rouge()(*pair) == [expected["rouge1"].fmeasure, expected["rouge2"].fmeasure]
