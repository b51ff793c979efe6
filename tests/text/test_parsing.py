"""Cleaning, parsing, the cache and prepared corpora, on spaCy's real model."""

import sqlite3
import textwrap
import unicodedata
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eatm.errors import EatmError
from eatm.io.document import Document
from eatm.settings import ParserSettings, ParsingSettings
from eatm.text import annotation, parsing, passages
from eatm.text.cache import ParseCache
from eatm.text.cleaning import clean
from eatm.text.parse import Sentence, Token, pack
from eatm.text.parsing import Parser
from eatm.text.pipelines import find_pipeline
from eatm.text.prepared import open_corpus, save_prepared

TEXT = (
    'Dr. Renée Okafor (born 1931; also "Ren") wasn\'t a painter, e.g. of ships. '
    "She moved to Accra in 1950. Okafor's book appeared there."
)


@pytest.fixture
def settings(tmp_path):
    """An empty cache, and the pipeline by its folder."""
    folder = find_pipeline(ParsingSettings()).folder
    return ParsingSettings(
        parser=ParserSettings(model=str(folder)), cache_dir=str(tmp_path / "cache"), offline=True
    )


def parse(settings, text, sentences=None):
    return Parser(settings).parse([Document(text, sentences=sentences)]).documents[0].sentences()


def without_offsets(sentences):
    return [[token._replace(start=0, end=0) for token in sentence.tokens] for sentence in sentences]


@given(st.text("ab A.\n\t\u00a0e\u0301[1]“\u200b", max_size=30))
def test_every_cleaned_character_points_into_the_original(text):
    cleaned = clean(f"xx{text}", 2, 2 + len(text))
    assert len(cleaned.text) == len(cleaned.starts) == len(cleaned.ends)
    assert list(cleaned.starts) == sorted(cleaned.starts)
    for character, start, end in zip(cleaned.text, cleaned.starts, cleaned.ends, strict=True):
        assert not character.isalpha() or character in unicodedata.normalize("NFC", f"xx{text}"[start:end])


@pytest.mark.parametrize(
    "variant",
    [
        textwrap.fill(TEXT, 30),
        textwrap.fill(TEXT, 30).replace("\n", "\r\n"),
        unicodedata.normalize("NFD", TEXT),
        TEXT.replace("'", "’").replace('"Ren"', "“Ren”"),
        TEXT.replace(" ", "\u00a0"),
        TEXT.replace("ships. ", "ships.").replace("1950. ", "1950."),
        TEXT.replace("ships.", "ships.[1][23]").replace("Accra", "Accra [citation needed]"),
        TEXT.replace("ships. ", "ships.[1]").replace("1950. ", "1950.[2][3]"),
    ],
)
def test_text_as_people_type_it_parses_as_clean_text_does(settings, variant):
    sentences = parse(settings, variant)
    assert len(sentences) == 3
    assert without_offsets(sentences) == without_offsets(parse(settings, TEXT))
    for token in (token for sentence in sentences for token in sentence.tokens):
        assert clean(variant, token.start, token.end).text.strip() == token.word


def test_a_given_split_is_kept_and_each_sentence_is_one_tree(settings):
    given_split = ("It rains. It pours. So be it", " ", "Up")
    text = "It rains. It pours. So be it Up"
    sentences = parse(settings, text, given_split)
    assert [text[one.start : one.end] for one in sentences] == list(given_split)
    roots = [sum(token.head == index for index, token in enumerate(one.tokens)) for one in sentences]
    assert roots == [1, 0, 1]


@pytest.mark.parametrize(
    "text", ["They sang songs. " * 9000, "word " * 50_000, "x" * 250_000], ids=["prose", "words", "letters"]
)
def test_a_long_paragraph_is_parsed_in_pieces_that_lose_nothing(text):
    found = passages.passages_of(Document(text), "en")
    assert "".join(text[slice(*span)] for one in found for span in one).replace(" ", "") == text.replace(
        " ", ""
    )
    assert max(one[-1][1] - one[0][0] for one in found) <= passages.MAX_SENTENCE_CHARACTERS


def test_an_endless_given_sentence_is_refused():
    with pytest.raises(EatmError, match="sentence of over"):
        passages.passages_of(Document("a " * 60_000, sentences=("a " * 60_000,)), "en")


def test_a_text_is_parsed_once_and_a_damaged_entry_again(settings, monkeypatch, tmp_path):
    parsed, annotate = [], annotation.annotate
    monkeypatch.setattr(
        annotation, "annotate", lambda folder, some: parsed.extend(some) or annotate(folder, some)
    )
    first = open_corpus([TEXT, "It is new.", TEXT], settings)
    assert open_corpus(["It is new."], settings).documents[0].packed == first.documents[1].packed
    assert len(parsed) == 2

    with closing(sqlite3.connect(next(tmp_path.glob("cache/parses/*")))) as database, database:
        database.execute("UPDATE parses SET parse = substr(parse, 1, 20)")
    assert open_corpus([TEXT], settings).documents[0].packed == first.documents[0].packed
    assert len(parsed) == 3


def test_a_parse_in_the_older_cache_is_kept_only_if_it_has_the_splitters_sentences(settings):
    kept, split_otherwise = "It rains. It pours.", "It snows. It thaws."
    pipeline = find_pipeline(settings)
    word = Token("stored", 0, 2, "it", "PRON", "PRP", 0, "ROOT", "")
    stored = {kept: [Sentence(0, 9, (word,)), Sentence(10, 19, ())], split_otherwise: [Sentence(0, 19, ())]}
    older = ParseCache(settings.cache_folder, pipeline.identity, version=1)
    older.write((ParseCache.key(Document(one)), pack(sentences)) for one, sentences in stored.items())
    assert parse(settings, kept) == stored[kept]
    assert [one.tokens[1].word for one in parse(settings, split_otherwise)] == ["snows", "thaws"]


def test_a_damaged_cache_file_is_rebuilt(settings, tmp_path):
    expected = parse(settings, TEXT)
    next(tmp_path.glob("cache/parses/*")).write_bytes(b"not a database" * 100)
    assert parse(settings, TEXT) == expected


def test_workers_parse_as_one_process_does(settings, monkeypatch, tmp_path):
    texts = [f"Mira Voss wrote {count} books. She taught in Oslo." for count in range(6)]
    alone = open_corpus(texts, settings)
    monkeypatch.setattr(parsing, "_CHARACTERS_PER_TASK", 60)
    monkeypatch.setattr(parsing, "_CHARACTERS_PER_WORKER", 60)
    settings.cache_dir, settings.threads = str(tmp_path / "other"), 2
    assert open_corpus(texts, settings) == alone


def test_a_prepared_corpus_needs_no_pipeline(settings, tmp_path):
    records = [
        {"id": "a", "text": TEXT, "genre": "life"},
        {"id": "b", "text": "A. B.", "sentences": ["A.", "B."]},
    ]
    corpus = open_corpus(records, settings)
    save_prepared(corpus, tmp_path / "prepared")
    bare = ParsingSettings(cache_dir=str(tmp_path / "empty"), offline=True)
    assert open_corpus(tmp_path / "prepared", bare) == corpus

    parses = tmp_path / "prepared/parses.safetensors"
    parses.write_bytes(parses.read_bytes()[:-9])
    with pytest.raises(EatmError, match=r"parses\.safetensors is damaged"):
        open_corpus(tmp_path / "prepared", bare)


@pytest.mark.parametrize(
    ("model", "message"), [("de_core_news_sm", "offline=true"), ("no/such", "no spaCy pipeline")]
)
def test_a_missing_pipeline_is_explained(tmp_path, model, message):
    with pytest.raises(EatmError, match=message):
        Parser(ParsingSettings(parser=ParserSettings(model=model), cache_dir=str(tmp_path), offline=True))
