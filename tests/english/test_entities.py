import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.glossary import GLOSSARY

from eatm.english.entities import locate_entity
from eatm.errors import EatmError
from eatm.io.document import Document
from eatm.settings import ParsingSettings
from eatm.text.parse import Sentence, Token
from eatm.text.parsing import Parser

# A title, and a text with the expected mentions in angle brackets.
CLAUSES = {
    "person": (
        "Odo Brell",
        "<Odo Marten Brell> (born 4 May 1931) is a Danish chemist. <He> received <his> degree in 1955. "
        "<Brell>'s work led to the Brell Prize. <Dr. Brell> married Ida Brell. Critics praised <him>.",
    ),
    "another person's pronoun": (
        "Ida Voss",
        "<Ida Voss> (born 1950) paints. Mary Smith moved to Paris, where she died. <She> lives in Rome.",
    ),
    "nickname": ("Gil Toller", "<Gilbert (Gil) Toller> (born 1970) is an American actor."),
    "named after its maker": (
        "Nora Quill (album)",
        "<Nora Quill> is the first solo album by Nora Quill. <It> was her debut. Quill wrote the songs. "
        'Nora Quill toured in 1980. "<Nora Quill>" sold well. <The album> was reissued in 1999.',
    ),
    "the maker is not the work": (
        "Tin Harbour",
        "<Tin Harbour> is the third album by Glass Oxen. The band was formed in 1990. They split up in 1995.",
    ),
    "a group": (
        "Glass Oxen",
        "<Glass Oxen> is a rock band from Leeds. <They> released two albums. <The band> split up in 1995.",
    ),
    "place after a comma": (
        "Varnby, Ohio",
        "<Varnby> is a village in Varnby County, Ohio. <The village> has a school. "
        "<It> lies near the village of Ostrel. Ohio changed its laws.",
    ),
    "kind in brackets": ("Tessaly (planet)", "Probes have never reached <the planet>."),
    "parts and measures": (
        "Noctua varia",
        "<Noctua varia> is a species of moth. The wingspan is 30 mm. <It> is found in Peru. "
        "<The moth> flies in May. <The species> is rare. Noctua is a large genus.",
    ),
    "empty it": (
        "Mount Orrel",
        "<Mount Orrel> is a peak in Chile. It is possible to ski there. It is said that gold lies below. "
        "<Mt. Orrel> was climbed in 1901. Snow covers <the mountain>.",
    ),
    "a new topic": (
        "Mount Orrel",
        "<Mount Orrel> is a peak in Chile. The easiest route starts at a lake. It follows a ridge.",
    ),
    "words about the name": (
        "Kelvara",
        '<Kelvara> is a lake in Finland. Kelvara means "cold water". The name Kelvara dates from 1540.',
    ),
    "acronym and an implied kind": (
        "Harlow Tool Works",
        "<Harlow Tool Works, Inc.> (HTW) is an American manufacturer of drills. <HTW> employs 300 people. "
        "<The company> was founded in 1921.",
    ),
    "a character is not the work": (
        "A Room for Her",
        "<A Room for Her> is a 1950 film directed by Tom Weller. A nurse leaves her town. She finds work.",
    ),
    "no opening definition": ("Noctua varia", "The wingspan is 30 mm. <N. varia> feeds on oak."),
    "another name than the title": ("Grey pond snail", "<Limnus varia> is a species of snail."),
    "a plot": ("Salt Road (film)", "A nurse leaves her town. She finds work. <The film> was shot in Peru."),
    "a life told by pronouns": ("Odo Brell", "<He> was born in Oslo. <His> father was a baker."),
    "accents": ("Zelnow", "<Żelnów> is a town in Poland. A road leads to <Żelnów>."),
}
# More of the same, as "title|text" under a heading for each kind of case.
LINES = Path(__file__).with_name("mentions.txt").read_text(encoding="utf-8").splitlines()
UNTITLED = ["person", "a group", "parts and measures", "empty it", "acronym and an implied kind"]
PAPER = {
    "title first": ("Odo Brell", "The prize went to <Odo Brell>."),
    "then three frequent subjects, then any": (
        "Harlow",
        "<The firm> grew. <The firm> moved. <The owner> left. <The owner> died. <A bank> paid. "
        "<A bank> failed. Workers sued <the firm>. <The new mayor> spoke about it.",
    ),
    "no subject": (None, "Very well."),
}


def marked(title, expected, method, parser, split=None):
    document = Document(re.sub("[<>]", "", expected), title=title, sentences=split)
    sentences = parser.parse([document]).documents[0].sentences()
    text = document.text
    for sentence, mentions in reversed(
        list(zip(sentences, locate_entity(document, sentences, method), strict=True))
    ):
        for first, past in reversed(mentions):
            start, end = sentence.tokens[first].start, sentence.tokens[past - 1].end
            text = f"{text[:start]}<{text[start:end]}>{text[end:]}"
    return text


@pytest.fixture(scope="module")
def parser():
    return Parser(ParsingSettings(threads=1))


@pytest.mark.parametrize("case", CLAUSES)
def test_mentions(case, parser):
    title, expected = CLAUSES[case]
    assert marked(title, expected, "clauses", parser) == expected


@pytest.mark.parametrize("line", [line for line in LINES if "|" in line])
def test_aliases_other_subjects_and_informal_text(line, parser):
    title, expected = line.split("|")
    assert marked(title, expected, "clauses", parser) == expected


@pytest.mark.parametrize("case", UNTITLED)
def test_mentions_without_a_title(case, parser):
    _, expected = CLAUSES[case]
    assert marked(None, expected, "clauses", parser) == expected


def test_a_first_sentence_cut_at_its_brackets_still_defines_the_entity(parser):
    split = (
        "Varnby (IATA:",
        "VRB) is an airport in Peru.",
        "It opened in 1950.",
        "Fog often shuts the airport.",
    )
    expected = (
        "<Varnby> (IATA: VRB) is an airport in Peru. <It> opened in 1950. Fog often shuts <the airport>."
    )
    assert marked("Varnby", expected, "clauses", parser, split) == expected


@pytest.mark.parametrize("case", PAPER)
def test_the_papers_heuristic(case, parser):
    title, expected = PAPER[case]
    assert marked(title, expected, "paper", parser) == expected


SUBJECT_LABELS = [label for label, meaning in GLOSSARY.items() if re.match("nominal subj|subject$", meaning)]


@pytest.mark.parametrize("label", [*SUBJECT_LABELS, "nsubj:pass", "nsubj:cop"])
def test_the_papers_heuristic_knows_each_schemes_subject(label):
    assert "sb" in SUBJECT_LABELS
    tree = [("Heute", 1, "mo"), ("wächst", 1, "ROOT"), ("die", 3, "nk"), ("Stadt", 1, label)]
    tokens = tuple(Token(word, 0, 1, word, "", "", head, relation, "") for word, head, relation in tree)
    assert locate_entity(Document(""), [Sentence(0, 1, tokens)], "paper") == [((2, 4),)]


WORDS = [
    *[
        "Odo",
        "Brell",
        "The",
        "the",
        "this",
        "is",
        "was",
        "a",
        "it",
        "he",
        "his",
        "they",
        "of",
        "by",
        "as",
        "one",
        "born",
        "(",
        ")",
        '"',
        ",",
        "-",
        ".",
        "Inc.",
        "town",
    ],
    "\u0301",
]


@st.composite
def any_sentence(draw):
    size = draw(st.integers(0, 9))
    order = draw(st.permutations(range(size)))
    heads = {index: order[draw(st.integers(0, max(0, rank - 1)))] for rank, index in enumerate(order)}
    tokens = []
    for index in range(size):
        word = draw(st.sampled_from(WORDS))
        pos, tag = draw(st.sampled_from([("NOUN", "NN"), ("PROPN", "NNP"), ("AUX", "VBZ"), ("ADP", "IN")]))
        relation = draw(st.sampled_from(["nsubj", "attr", "conj", "prep", "pobj", "compound", "poss"]))
        tokens.append(Token(word, index, index + 1, word, pos, tag, heads[index], relation, ""))
    return Sentence(0, size, tuple(tokens))


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    st.sampled_from(
        [None, "", " ", "()", '"', "The", "Odo Brell", "Odo (town)", "Odo, Brell", ", Odo", "Odo of"]
    ),
    st.lists(any_sentence(), max_size=3),
)
def test_any_parse_gives_sorted_ranges_that_do_not_overlap(title, sentences):
    for method in ("clauses", "paper"):
        located = locate_entity(Document("", title=title), sentences, method)
        for sentence, mentions in zip(sentences, located, strict=True):
            bounds = [0, *(bound for mention in mentions for bound in mention), len(sentence.tokens)]
            assert bounds == sorted(bounds)
            assert all(first < past for first, past in mentions)


def test_an_unknown_method_is_refused():
    with pytest.raises(EatmError, match="clauses, paper"):
        locate_entity(Document(""), [], "best")
