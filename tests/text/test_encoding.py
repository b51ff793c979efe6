import numpy as np
import pytest

from eatm.settings import ParsingSettings
from eatm.text.encoded import EncodedCorpus
from eatm.text.encoding import Encoder
from eatm.text.parse import ParsedDocument, Sentence, Token, pack
from eatm.text.prepared import open_corpus


@pytest.fixture(scope="module")
def corpus():
    texts = [
        f"Anna Lindqvist received the {name} Prize in March 1950." for name in ("Zorb", "Quell", "Brann")
    ]
    return open_corpus([*texts, "It was so. They made it, too."], ParsingSettings())


def spelled(encoded, sentence):
    first, last = encoded.sentence_offsets[sentence : sentence + 2]
    return " ".join(encoded.vocabulary[word] for word in encoded.words[first:last])


def test_the_papers_words_are_lower_cased_without_stop_words_or_punctuation(corpus):
    encoded = Encoder(corpus.preprocessing.stop_words).encode(corpus.documents)
    assert [spelled(encoded, sentence) for sentence in (0, 3, 4)] == [
        "anna lindqvist received zorb prize march 1950",
        "",
        "made",
    ]
    assert encoded.document_offsets.tolist() == [0, 1, 2, 3, 5]
    assert (np.diff(np.bincount(encoded.words)) <= 0).all()


def test_masking_keeps_only_the_common_part_of_a_name(corpus):
    encoder = Encoder.for_corpus(corpus.documents, corpus.preprocessing.stop_words, masking=True, lemmas=True)
    assert spelled(encoder.encode(corpus.documents), 0) == "<name> receive prize <date>"
    assert encoder.forms(["Received", "made up"], corpus.documents) == {
        "received": "receive",
        "made": "make",
        "up": "up",
    }


def test_a_selection_survives_saving(corpus, tmp_path):
    encoded = Encoder(corpus.preprocessing.stop_words).encode(corpus.documents)
    encoded.select(np.array([False, True, False, True])).save(tmp_path)
    loaded = EncodedCorpus.load(tmp_path)
    assert [spelled(loaded, sentence) for sentence in range(3)] == [
        spelled(encoded, sentence) for sentence in (1, 3, 4)
    ]
    assert "zorb" not in loaded.vocabulary


@pytest.mark.parametrize("word", ["Łódź", "😀", "\ud83d"], ids=["accents", "emoji", "half a surrogate pair"])
def test_a_parse_is_unpacked_as_it_was_packed(corpus, word):
    token = Token(word, 0, len(word), word, "X", "XX", 0, "ROOT", "")
    sentences = [Sentence(0, len(word), (token,)), Sentence(len(word), len(word), ())]
    unpacked = ParsedDocument(corpus.documents[0].document, pack(sentences)).sentences()
    assert unpacked == sentences
    assert unpacked[0].tokens[0].word == word
