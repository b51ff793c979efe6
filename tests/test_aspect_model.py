"""The topic model as researchers call it, on data drawn from the model itself."""

import json
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV

from eatm import AspectModel, EatmError, EatmWarning, TemplateLearner
from eatm.data import SAMPLE
from eatm.estimators import aspect_model
from tests.oracles import Planted, matched_accuracy

pytestmark = pytest.mark.filterwarnings("ignore:The (chain|restart)")

EASY = Planted(0, aspect_share=0.6)
DOCUMENTS, TRUTH, ROLES = EASY.draw(120)
NEW, NEW_TRUTH, _ = EASY.draw(60)
QUICK = {"aspects": 4, "chains": 2, "burn_in": 60, "samples": 5, "lag": 2, "device": "cpu"}
ENGINES = {
    "gibbs": QUICK,
    "collapsed": QUICK,
    "vi": {"aspects": 4, "chains": 2, "passes": 30, "device": "cpu"},
}


@pytest.fixture(scope="module")
def model():
    return AspectModel(**QUICK, keep_samples=True).fit(DOCUMENTS)


def accuracy(fitted, documents=NEW, truth=NEW_TRUTH, **more):
    return matched_accuracy(truth, np.concatenate(fitted.predict(documents, **more)))


def test_it_needs_neither_spacy_nor_hydra(tmp_path):
    script = f"""
import sys, eatm
model = eatm.AspectModel(2, burn_in=20, samples=2).fit([[["a", "b"], ["c", "d"]]] * 9)
model.save({str(tmp_path)!r})
eatm.AspectModel.load({str(tmp_path)!r}).predict([[["a"]]])
assert not {{"spacy", "hydra", "omegaconf", "pyro", "transformers"}} & set(sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_scikit_learn_can_clone_pickle_and_search_it(model):
    twin = clone(model)
    assert twin.get_params() == model.get_params() and not hasattr(twin, "aspect_words_")
    with pytest.raises(NotFittedError):
        twin.predict(NEW)
    assert np.array_equal(twin.fit(iter(DOCUMENTS)).aspect_words_, model.aspect_words_)
    assert pickle.loads(pickle.dumps(model)).score(NEW) == model.score(NEW)
    assert GridSearchCV(twin, {"aspects": [1, 4]}, cv=2).fit(DOCUMENTS).best_params_ == {"aspects": 4}


def test_every_parameter_and_attribute_is_documented(model):
    names = [*model.get_params(), *(name for name in vars(model) if name.endswith("_"))]
    assert [name for name in names if name not in AspectModel.__doc__] == []


def test_the_attributes_are_the_planted_distributions(model):
    columns = [EASY.vocabulary.index(word) for word in model.vocabulary_]
    planted = EASY.aspect_words[:, columns]
    order = np.abs(model.aspect_words_[:, None] - planted).sum(-1).argmin(1)
    assert sorted(order) == [0, 1, 2, 3]
    assert np.abs(model.aspect_words_ - planted[order]).sum(1).max() < 0.55
    assert np.abs(model.transitions_ - EASY.transitions[order][:, order]).max() < 0.15
    assert model.role_shares_ == pytest.approx(EASY.roles, abs=0.1)
    assert model.aspect_shares_ == pytest.approx(np.bincount(TRUTH)[order] / len(TRUTH), abs=0.03)
    assert model.stability_.min() > 0.9
    for name, samples in model.samples_.items():
        assert samples.shape == (2, 5, *getattr(model, f"{name}_").shape)
    assert np.abs(model.samples_["aspect_words"] - model.aspect_words_).sum(-1).max() < 0.5


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("name", ["paper", "extended"])
def test_probabilities_are_calibrated(engine, name):
    hard = Planted(1, aspect_share=0.35, stickiness=0.0)
    (documents, truth, _), (new, new_truth, roles) = hard.draw(400), hard.draw(400)
    fitted = AspectModel(**ENGINES[engine], inference=engine, model=name).fit(documents)
    for own, labels in ((documents, truth), (new, new_truth)):
        probabilities = np.concatenate(fitted.predict_proba(own))
        right = matched_accuracy(labels, probabilities.argmax(1))
        assert 0.7 < right < 0.95 and probabilities.max(1).mean() == pytest.approx(right, abs=0.04)
    words = np.concatenate([one for document in fitted.predict_role_proba(new) for one in document])
    assert words.max(1).mean() == pytest.approx(np.mean(words.argmax(1) == roles), abs=0.08)


@pytest.mark.parametrize("engine", ["gibbs", "collapsed"])
def test_weak_words_do_not_give_way_to_counting_sentences(engine):
    """All documents are equally long, so transitions alone could tell each sentence's position."""
    documents, truth, _ = Planted(3, aspect_share=0.35).draw(1000, sentences=4, words=4)
    fitted = AspectModel(4, inference=engine, chains=2, device="cpu").fit(documents)
    probabilities = np.concatenate(fitted.predict_proba(documents))
    right = matched_accuracy(truth, probabilities.argmax(1))
    assert right > 0.7 and probabilities.max(1).mean() == pytest.approx(right, abs=0.04)


def test_a_fitted_document_does_not_vouch_for_itself():
    """Each word of the last document's sentence occurs there alone, so nothing is known of its aspect."""
    lone = [[[f"lone{number}" for number in range(8)]]]
    fitted = AspectModel(**QUICK, model="paper").fit([*DOCUMENTS, *lone])
    assert fitted.predict_proba(lone)[0].max() < 0.4


def test_empty_and_unknown_input_keeps_its_shape(model):
    documents = [[], [[]], [["never", "seen"], NEW[0][0]]]
    assert [one.shape for one in model.predict_proba(documents)] == [(0, 4), (1, 4), (2, 4)]
    assert np.concatenate(model.predict_proba(documents)).sum(1) == pytest.approx(1)
    assert model.predict_role_proba(documents)[2][0][:, 1] == pytest.approx(1)
    assert model.predict([]) == []
    assert model.predict_proba(NEW)[7] == pytest.approx(model.predict_proba(NEW[7:8])[0], abs=1e-6)


@pytest.mark.parametrize(
    ("documents", "cause"),
    [
        ("a text", "The input is text"),
        (["a text"], "Document 0 is text"),
        ([["two", "words"]], "A sentence of document 0 is text"),
        ([[["a", None]]], "no word"),
        ([[[]]], "no words"),
    ],
)
def test_other_shapes_are_explained(documents, cause):
    with pytest.raises(EatmError, match=cause):
        AspectModel(**QUICK).fit(documents)


def test_drawn_documents_teach_the_same_model(model):
    documents, aspects = model.sample(150, 6, 12, return_aspects=True)
    assert np.array(documents).shape == (150, 6, 12) and documents == model.sample(150, 6, 12)
    assert np.mean(np.array(model.predict(documents)) == aspects) > 0.95
    steps = np.zeros((4, 4))
    np.add.at(steps, (aspects[:, :-1], aspects[:, 1:]), 1)
    assert steps / steps.sum(1, keepdims=True) == pytest.approx(model.transitions_, abs=0.1)
    assert accuracy(clone(model).fit(documents)) > 0.9


def test_a_stream_is_learned_in_bounded_memory(monkeypatch):
    monkeypatch.setattr(aspect_model, "_SENTENCES_HELD", 200)
    documents = EASY.draw(600)[0]
    streamed, sizes = AspectModel(**QUICK), []
    for first in range(0, 600, 10):
        sizes.append(len(pickle.dumps(streamed.partial_fit(documents[first : first + 10]))))
    assert sizes[-1] < 1.2 * sizes[20]
    assert accuracy(streamed) > 0.95
    assert streamed.score(NEW) == pytest.approx(AspectModel(**QUICK).fit(documents).score(NEW), abs=0.02)

    aspect = streamed.predict(NEW[:1])[0][0]
    streamed.partial_fit([[[*NEW[0][0], "novel"], *NEW[at][1:]] for at in range(30)])
    assert streamed.vocabulary_[-1] == "novel" and streamed.aspect_words_[:, -1].argmax() == aspect


@pytest.mark.parametrize("aspects", [10, "auto"])
def test_a_stream_may_begin_with_next_to_nothing(aspects):
    streamed = (
        AspectModel(**QUICK | {"aspects": aspects, "chains": 1}).partial_fit([[]]).partial_fit(DOCUMENTS[:1])
    )
    with pytest.raises(NotFittedError, match="more sentences"):
        streamed.predict(NEW)
    for document in DOCUMENTS[1:20]:
        streamed.partial_fit([document])
    assert set(streamed.vocabulary_) == {word for one in DOCUMENTS[:20] for words in one for word in words}


def test_a_saved_model_predicts_and_goes_on_alike(model, tmp_path):
    model.save(tmp_path)
    loaded = AspectModel.load(tmp_path, threads=1)
    assert loaded.get_params() == model.get_params() | {"threads": 1, "keep_samples": False, "device": "auto"}
    assert (loaded.metrics_, loaded.schedule_, loaded.score(NEW)) == (
        model.metrics_,
        model.schedule_,
        model.score(NEW),
    )
    assert np.array_equal(loaded.predict_proba(DOCUMENTS[:9]), model.predict_proba(DOCUMENTS)[:9])
    twin = pickle.loads(pickle.dumps(model))
    assert np.array_equal(loaded.partial_fit(NEW).aspect_words_, twin.partial_fit(NEW).aspect_words_)


def test_a_stored_model_of_each_version_opens():
    stored = Path(__file__).parent / "stored"
    assert AspectModel.load(stored / "1/extended").get_params()["edition"] == 1
    expected = json.loads((stored / "2/expected.json").read_text())
    found = AspectModel.load(stored / "2").predict_proba(
        expected["documents"], embeddings=expected["embeddings"]
    )
    assert np.array(found) == pytest.approx(np.array(expected["probabilities"]), abs=1e-4)


@pytest.mark.parametrize("engine", ENGINES)
def test_embeddings_tell_what_words_cannot(engine):
    mute = Planted(2, aspect_share=0.1, stickiness=0.0)
    (documents, truth, _), random = mute.draw(150), np.random.default_rng(0)
    vectors = np.split(np.eye(4, 16)[truth] + random.normal(0, 0.15, (len(truth), 16)), 150)
    keys = ENGINES[engine] | {"inference": engine, "chains": 4}
    assert accuracy(AspectModel(**keys).fit(documents), documents, truth) < 0.7
    fitted = AspectModel(**keys, model="semantic").fit(documents, embeddings=vectors)
    assert accuracy(fitted, documents, truth, embeddings=vectors) > 0.9
    with pytest.raises(EatmError, match="embedding of 16 numbers"):
        fitted.predict(documents)
    assert fitted.score(documents) < 0  # which must do without them


@pytest.mark.parametrize("engine", ENGINES)
def test_the_schedule_that_a_budget_made_gives_the_same_bits(engine):
    timed = AspectModel(4, inference=engine, chains=2, seconds=0.6, device="cpu").fit(DOCUMENTS)
    again = clone(timed).set_params(schedule=timed.schedule_, threads=1).fit(DOCUMENTS)
    assert np.array_equal(timed.aspect_words_, again.aspect_words_) and again.schedule_ == timed.schedule_
    assert timed.metrics_["log_joint"] == again.metrics_["log_joint"]


def test_seed_words_that_steered_nothing_are_not_kept(tmp_path):
    word = EASY.vocabulary[EASY.aspect_words[2].argmax()]
    with pytest.warns(EatmWarning, match="absent"):
        fitted = AspectModel(**QUICK, seed_words={"lost": ["absent"], "found": [word, "absent"]}).fit(
            DOCUMENTS
        )
    fitted.save(tmp_path)
    loaded = AspectModel.load(tmp_path)
    ((aspect, name),) = loaded.aspect_names_.items()
    assert (name, loaded.top_words()[aspect][0], loaded.seed_words) == ("found", word, {"found": [word]})


def test_a_template_learner_holds_one(tmp_path):
    learner = TemplateLearner(chains=2, inference={"burn_in": 40, "samples": 4}).fit(SAMPLE)
    learner.save(tmp_path / "run")
    TemplateLearner.load(tmp_path / "run").save(tmp_path / "copy")
    loaded = TemplateLearner.load(tmp_path / "copy")
    assert loaded.metrics_ == learner.metrics_
    sentences = [one for description in loaded.transform(SAMPLE) for one in description.sentences()]
    probabilities = np.concatenate(loaded.aspect_model_.predict_proba(loaded.words(SAMPLE)))
    assert [one.aspect for one in sentences] == probabilities.argmax(1).tolist()
    assert [one.probability for one in sentences] == pytest.approx(probabilities.max(1), abs=1e-5)
    with pytest.raises(EatmError, match="would be lost"):
        learner.aspect_model_.save(tmp_path / "run")
    assert AspectModel.load(tmp_path / "run").metrics_ == learner.metrics_
    learner.aspect_model_.save(tmp_path / "alone")
    with pytest.raises(EatmError, match="holds an AspectModel"):
        learner.save(tmp_path / "alone")


def test_position_helps_where_transitions_cannot():
    """Sentences come in the order of their aspects, which a model without transitions cannot see."""
    documents, truth, _ = Planted(4, aspect_share=0.3, stickiness=0.0).draw(400)
    order = truth.reshape(400, -1).argsort(1, stable=True)
    documents = [[one[at] for at in own] for one, own in zip(documents, order, strict=True)]
    truth = np.sort(truth.reshape(400, -1)).ravel()
    without, placed = (
        AspectModel(**QUICK, transitions=False, position=on).fit(documents) for on in (False, True)
    )
    assert accuracy(placed, documents, truth) > accuracy(without, documents, truth) + 0.02
    assert (np.diff(placed.centres_[:, 0]) > 0).all()
