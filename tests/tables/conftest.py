import shutil
from dataclasses import replace

import pytest

from eatm import InferenceSettings, ModelSettings, TemplateLearner
from eatm.patterns.template import Pattern, Slot, Template
from eatm.patterns.yaml_file import write_template

FOUNDERS = ["Ida Voss", "Tom Brell", "Anna Marsh", "Peter Holm", "Mary Toller"]
DISHES = ["seafood", "pizza", "noodles", "pancakes"]
TOWNS = ["Boston", "Denver", "Chicago"]
PATTERNS = {
    "kind": Pattern("k", "ENT is a restaurant in {town}", 30, (Slot("town", "place", ("Boston",)),)),
    "origin": Pattern("o", "ENT was founded by {founder}", 30, (Slot("founder", "person", ("Ida Voss",)),)),
    "menu": Pattern("m", "ENT serves {food}", 30, (Slot("food", "other", ("pizza",)),)),
}


@pytest.fixture(scope="session")
def diners():
    return [
        {
            "id": f"d{number}",
            "title": "Copper Kettle",
            "text": f"Copper Kettle is a restaurant in {TOWNS[number % 3]}. "
            f"It was founded by {FOUNDERS[number % 5]} in {1950 + number}. "
            f"It serves {DISHES[number % 4]}.",
        }
        for number in range(30)
    ]


@pytest.fixture(scope="session")
def diner_settings():
    return {
        "model": ModelSettings(
            aspects=3, seed_words={"kind": ["restaurant"], "origin": ["founded"], "menu": ["serves"]}
        ),
        "inference": InferenceSettings(burn_in=20, samples=2, kernel="torch"),
        "chains": 1,
        "threads": 1,
        "device": "cpu",
    }


@pytest.fixture(scope="session")
def pristine_run(tmp_path_factory, diners, diner_settings):
    folder = tmp_path_factory.mktemp("diners")
    learner = TemplateLearner(**diner_settings).fit(diners)
    learner.save(folder)
    # Fixed patterns keep these tests apart from how patterns are mined and named.
    aspects = (replace(aspect, patterns=(PATTERNS[aspect.name],)) for aspect in learner.template_.aspects)
    write_template(Template(tuple(aspects)), folder / "template.yaml")
    return folder


@pytest.fixture
def run(pristine_run, tmp_path):
    return shutil.copytree(pristine_run, tmp_path / "run")
