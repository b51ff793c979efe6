"""The estimator as people call it from Python."""

import json

import numpy as np
import pytest
import safetensors.numpy

from eatm import EatmError, EatmWarning, ModelSettings, Settings, TemplateLearner, prepare
from eatm.data import SAMPLE

RECORDS = [json.loads(line) for line in SAMPLE.read_text(encoding="utf-8").splitlines()[:12]]
QUICK = {"chains": 1, "inference": {"burn_in": 6, "samples": 2}, "patterns": {"enabled": False}}


def test_a_section_may_be_a_name_or_a_dict():
    assert Settings(model="paper", inference="vi").inference.name == "vi"
    assert Settings(model={"aspects": 5}).model == ModelSettings(aspects=5)
    assert ModelSettings(seed_words={"food": "pizza"}).seed_words == {"food": ["pizza"]}


@pytest.mark.parametrize("keywords", [{"model": 5}, {"model": {"topics": 5}}, {"settings": "poets.jsonl"}])
def test_other_shapes_are_explained(keywords):
    with pytest.raises(EatmError, match="Settings"):
        TemplateLearner(**keywords)


def test_numpy_numbers_are_saved_as_numbers(tmp_path):
    model = ModelSettings(aspects=np.int64(3), beta=np.float32(0.5))
    TemplateLearner(model=model, seed=np.int32(2), **QUICK).fit(RECORDS).save(tmp_path)
    loaded = TemplateLearner.load(tmp_path).settings
    assert (loaded.model, loaded.seed) == (model, 2)


def test_a_loaded_model_is_not_saved_among_another_runs_findings(tmp_path):
    for seed in range(2):
        TemplateLearner(seed=seed, **QUICK).fit(RECORDS).save(tmp_path / str(seed))
    loaded = TemplateLearner.load(tmp_path / "0")
    loaded.save(tmp_path / "0")
    with pytest.raises(EatmError, match="another run"):
        loaded.save(tmp_path / "1")


def test_zeroed_parameters_are_refused(tmp_path):
    TemplateLearner(**QUICK).fit(RECORDS).save(tmp_path)
    path = tmp_path / "model/parameters.safetensors"
    safetensors.numpy.save_file(
        {name: 0 * one for name, one in safetensors.numpy.load_file(path).items()}, path
    )
    with pytest.raises(EatmError, match="damaged"):
        TemplateLearner.load(tmp_path)


def test_a_prepared_corpus_keeps_its_own_parser(tmp_path):
    prepare(RECORDS, tmp_path / "prepared")
    with pytest.warns(EatmWarning, match="no effect"):
        learner = TemplateLearner(parser={"model": "de_core_news_sm"}, **QUICK).fit(tmp_path / "prepared")
    learner.save(tmp_path / "run")
    assert TemplateLearner.load(tmp_path / "run").settings.parser.model == "en_core_web_sm"


@pytest.mark.filterwarnings("ignore:The fit has degenerated", "ignore:.*aspects are empty")
@pytest.mark.parametrize(
    ("texts", "doubt"),
    [
        ([one["title"] for one in RECORDS], "columns.text"),
        (["\n\n".join(one["text"] for one in RECORDS)], "single document"),
    ],
)
def test_input_that_is_unlike_descriptions_gets_a_warning(texts, doubt):
    with pytest.warns(EatmWarning, match=doubt):
        TemplateLearner(model={"aspects": 2}, **QUICK).fit(texts)


def test_gold_aspects_may_be_json_in_a_cell():
    split = [[one["text"][:50], one["text"][50:]] for one in RECORDS]
    rows = [
        {"text": "".join(own), "sentences": json.dumps(own), "aspects": '["who", "what"]'} for own in split
    ]
    assert 0 < TemplateLearner(**QUICK).fit(rows).metrics_["nmi"] <= 1
