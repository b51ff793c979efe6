from itertools import permutations

import numpy as np
import pytest
from sklearn.metrics import normalized_mutual_info_score
from sklearn.metrics.cluster import contingency_matrix

from eatm import EatmWarning, InferenceSettings, ModelSettings, Settings, TemplateLearner
from eatm.experiments.evaluation import clusterings
from eatm.experiments.evaluation.aspect_task import aligned
from eatm.experiments.evaluation.clusterings import Clustering
from eatm.experiments.evaluation.scores import Scores
from eatm.experiments.evaluation.template_tasks import evaluate_template
from eatm.text.encoded import EncodedCorpus

pytestmark = pytest.mark.filterwarnings("ignore::eatm.EatmWarning")

VOCABULARY = ["oven", "flour", "crust", "sail", "mast", "keel", "<name>"]
SETTINGS = Settings(
    model=ModelSettings(aspects=3), inference=InferenceSettings(burn_in=20, samples=2), chains=1, threads=1
)


def keepers(count=12):
    """Every third life is told backwards, so that position alone gets it wrong."""
    for number in range(count):
        told = [
            ("birth", f"She was born on a quiet farm in {1800 + number}."),
            ("work", f"She tended the harbour lamp for {number + 2} winters."),
            ("death", f"She died of a sudden fever in {1870 + number}."),
        ][:: -1 if number % 3 == 0 else 1]
        aspects, sentences = map(list, zip(*told, strict=True))
        yield {"text": " ".join(sentences), "sentences": sentences, "aspects": aspects}


@pytest.mark.parametrize("method", [clusterings.lda, clusterings.sentence_lda, clusterings.k_means])
def test_planted_topics_are_found_with_their_words(method):
    baking, sailing = [[0, 0, 0, 1, 6], [0, 1, 2]], [[3, 3, 3, 4, 6], [3, 4, 5]]
    corpus = EncodedCorpus.from_lists([baking, sailing, []] * 10, VOCABULARY)
    words = corpus.words.copy()
    found = method(corpus, 2, 0)
    first = found.clusters[0]
    assert found.clusters.tolist() == [first, first, 1 - first, 1 - first] * 10
    assert (found.words[first], found.words[1 - first]) == (
        ("oven", "flour", "crust"),
        ("sail", "mast", "keel"),
    )
    assert (corpus.words == words).all()


@pytest.mark.parametrize("method", [clusterings.lda, clusterings.sentence_lda, clusterings.k_means])
def test_more_clusters_than_sentences_and_a_sentence_without_words(method):
    found = method(EncodedCorpus.from_lists([[[0, 1], [], [0, 1]]], VOCABULARY), 5, 0)
    assert (len(found.clusters), len(found.words)) == (3, 5)
    assert found.clusters[0] == found.clusters[2]


def test_position_follows_the_middle_of_a_sentence():
    corpus = EncodedCorpus.from_lists([[[0]] * 6, [], [[1]], [[2], [3]]], VOCABULARY)
    found = clusterings.position(corpus, 3, 0)
    assert found.clusters.tolist() == [0, 0, 1, 1, 2, 2, 1, 0, 2]
    assert found.words == [("oven", "crust"), ("oven", "flour"), ("oven", "sail")]


@pytest.mark.parametrize("seed", range(5))
def test_alignment_is_the_best_of_all_renumberings(seed):
    ours, theirs = np.random.default_rng(seed).integers(4, size=(2, 40))
    words = [(str(number),) for number in range(4)]
    result = aligned(Clustering(theirs, words), Clustering(ours, words))
    best = max((np.array(order)[theirs] == ours).sum() for order in permutations(range(4)))
    assert (result.clusters == ours).sum() == best
    assert [result.words[new] for new in result.clusters] == [words[old] for old in theirs]


def test_the_figures_are_those_of_learn_and_of_scikit_learn():
    documents = list(keepers())
    evaluation = evaluate_template("aspects", documents, settings=SETTINGS)
    metrics, learned = evaluation.metrics(), TemplateLearner(SETTINGS).fit(documents).metrics_
    for key in ("nmi", "purity", "npmi"):
        assert metrics[f"aspects.ours.{key}"] == pytest.approx(learned[key])
    assert evaluation.loss == pytest.approx(1 - learned["nmi"])
    gold, places = [label for one in documents for label in one["aspects"]], [0, 1, 2] * 12
    assert metrics["aspects.position.nmi"] == pytest.approx(normalized_mutual_info_score(gold, places))
    assert metrics["aspects.position.purity"] == pytest.approx(
        contingency_matrix(gold, places).max(0).sum() / 36
    )
    assert metrics["aspects.k_means.nmi"] == pytest.approx(1)


def test_copies_count_once_and_only_labelled_documents_are_scored():
    documents = list(keepers())
    for document in documents[::3]:
        del document["aspects"]
    metrics = evaluate_template(
        "aspects", [*documents, documents[0], {"text": "She sang."}], None, SETTINGS
    ).metrics()
    assert metrics["aspects.position.nmi"] == pytest.approx(1)
    table_3 = ("documents", "sentences", "min_sentences", "max_sentences", "mean_sentences")
    assert [metrics[f"corpus.{key}"] for key in table_3] == pytest.approx([13, 37, 1, 3, 37 / 13])


def test_without_usable_gold_there_are_words_and_coherence():
    with pytest.warns(EatmWarning, match="`aspects` holds text"):
        evaluation = evaluate_template(
            "aspects", [one | {"aspects": "life"} for one in keepers()], None, SETTINGS
        )
    assert "harbour" in evaluation.markdown() and "| NMI" not in evaluation.markdown()
    assert evaluation.loss == pytest.approx(1 - evaluation.metrics()["aspects.ours.npmi"])


def test_users_words_stay_text_in_a_table():
    rows = [{"words": "<img> [a](b) c|d\ne \x1b snake_case <1%"}]
    line = Scores("Words", {"words": "words"}, rows).markdown().splitlines()[-1]
    assert line == r"| \<img> \[a](b) c\|d e \x1b snake_case <1% |"
