"""`model=semantic`, with the real embedder."""

import json
import sys
from pathlib import Path

import numpy as np
import pytest

from eatm import EatmError, Settings, TemplateLearner
from eatm.text import embedding

EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"


@pytest.fixture
def uninstall(monkeypatch):
    def uninstall():
        embedding._load.cache_clear()
        monkeypatch.setitem(sys.modules, "sentence_transformers", None)

    return uninstall


def test_without_the_extra_the_error_says_how_to_install_it(eatm, quick, uninstall):
    uninstall()
    assert 'pip install ".[semantic]"' in eatm("learn", "input=a.jsonl", "model=semantic", *quick).error


def test_embeddings_are_the_models_own_and_are_cached(tmp_path, uninstall):
    library, settings = (
        pytest.importorskip("sentence_transformers"),
        Settings(cache_dir=str(tmp_path), device="cpu"),
    )
    documents = [
        ["She was born in Oslo.", "She died."],
        [],
        ["He sang."],
        ["She was born in Oslo.", "She died."],
    ]
    found = embedding.embed(documents, EMBEDDER, settings)
    expected = library.SentenceTransformer(EMBEDDER).encode([text for one in documents for text in one])
    assert found == pytest.approx(expected, abs=1e-3)
    with pytest.raises(EatmError, match="Run once without offline=true"):
        embedding.embed(documents, "no/such-model", Settings(cache_dir=str(tmp_path), offline=True))
    uninstall()
    assert np.array_equal(embedding.embed(documents, EMBEDDER, settings), found)


def test_a_prepared_folder_has_them_and_a_template_applies_with_them(eatm, quick, results, uninstall):
    pytest.importorskip("sentence_transformers")
    assert not eatm("prepare", "input=a.jsonl", "model=semantic", "out=prepared").error
    assert not eatm("learn", "input=a.jsonl", "model=semantic", "holdout=0.2", *quick, "out=direct").error
    assert not eatm("apply", "template=direct", "input=b.jsonl", "out=facts").error
    assert json.loads(Path("facts/sentences.jsonl").read_text().splitlines()[0])["probability"] > 0.1
    assert TemplateLearner.load("direct").aspect_model_.centres_.shape == (10, 385)

    uninstall()
    keys = ["model=semantic", "holdout=0.2", "cache_dir=empty", *quick]
    assert not eatm("learn", "input=prepared", *keys, "out=later").error
    assert results("later") == results("direct")
