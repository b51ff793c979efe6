"""What each format version has stored still opens, and gives the same results. Never rewrite tests/stored."""

import json
from pathlib import Path

import pytest

from eatm import TemplateLearner, compare
from eatm.text.encoded import EncodedCorpus

VERSIONS = sorted((Path(__file__).parent / "stored").iterdir())
for_each_version = pytest.mark.parametrize("stored", VERSIONS, ids=lambda path: path.name)


def readings(run, prepared):
    """The prepared documents are new to the run, and their parses do not depend on spaCy's version."""
    learner = TemplateLearner.load(run)
    descriptions = list(learner.transform(prepared))
    sentences = [sentence for description in descriptions for sentence in description.sentences()]
    return {
        "patterns": [pattern.text for aspect in learner.template_.aspects for pattern in aspect.patterns],
        "aspects": [sentence.aspect for sentence in sentences],
        "roles": ["".join(role[0] for role in sentence.roles) for sentence in sentences],
        "infoboxes": [description.infobox for description in descriptions],
    }


@for_each_version
@pytest.mark.parametrize("kind", ["extended", "paper"])
def test_a_run_reads_a_prepared_corpus_as_it_did(stored, kind):
    expected = json.loads((stored / "expected.json").read_text(encoding="utf-8"))[kind]
    assert readings(stored / kind, stored / "prepared") == expected


@for_each_version
def test_jobs_can_be_compared(stored):
    cells = compare(stored, metrics=["aspects"]).records()
    assert [(cell["model"], cell["mean"]) for cell in cells] == [("paper", 3), ("extended", 3)]


@for_each_version
def test_an_encoded_corpus_holds_its_words(stored):
    corpus = EncodedCorpus.load(stored / "prepared")
    assert (corpus.document_count, corpus.sentence_count) == (2, 5)
    assert "astronomer" in [corpus.vocabulary[word] for word in corpus.words[: corpus.sentence_offsets[1]]]
