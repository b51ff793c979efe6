import pytest

from eatm.errors import EatmWarning
from eatm.io.document import Document
from eatm.patterns import subtrees
from eatm.patterns.labelled import LabelledDocument
from eatm.patterns.subtrees import paper_patterns
from eatm.patterns.template import Slot
from eatm.text.parse import ParsedDocument, Sentence, Token, pack

ROLES = {"E": "entity", "S": "stop", "B": "background", "D": "document", "A": "aspect"}


def labelled(written, aspect=0):
    """One sentence from `word/role/head/relation[/ner]` items. Its entity words make one mention."""
    items = [item.split("/") for item in written.split()]
    tokens, start = [], 0
    for word, _, head, relation, *ner in items:
        tokens.append(
            Token(word, start, start + len(word), word, "X", "X", int(head), relation, "".join(ner))
        )
        start += len(word) + 1
    text = " ".join(token.word for token in tokens)
    roles = tuple(ROLES[item[1]] for item in items)
    entity = [index for index, role in enumerate(roles) if role == "entity"]
    parsed = ParsedDocument(Document(text), pack([Sentence(0, len(text), tuple(tokens))]))
    return LabelledDocument(parsed, [aspect], [roles], [((entity[0], entity[-1] + 1),) if entity else ()])


def texts(*sentences, min_support=2):
    return [pattern.text for pattern in paper_patterns(list(map(labelled, sentences)), min_support)[0]]


def test_the_papers_example():
    short = (
        "He/E/1/nsubj received/A/1/ROOT his/S/3/poss PhD/A/1/dobj from/S/1/prep "
        "Varnby/D/6/compound/B-ORG University/A/4/pobj ./S/1/punct"
    )
    long = (
        "Later/B/4/advmod ,/S/4/punct Odo/E/3/compound Brell/E/4/nsubj received/A/4/ROOT his/S/6/poss "
        "phd/A/4/dobj from/S/4/prep Quill/D/9/compound/B-ORG University/A/7/pobj ./S/4/punct"
    )
    documents = [labelled(short, 3), labelled(long, 3), labelled(short, 1)]
    patterns = paper_patterns(documents, 2)
    assert patterns[1] == []
    (pattern,) = patterns[3]
    assert (pattern.id, pattern.text, pattern.support) == ("3.1", "ENT received his phd from ? university", 2)
    assert pattern.slots == (Slot(None, "organisation", ("Varnby", "Quill")),)
    assert pattern.sentences == tuple(document.parsed.document.text for document in documents[:2])


@pytest.mark.parametrize("sentence", ["She/E/1/nsubj sang/B/1/ROOT", "Birds/B/1/nsubj sang/A/1/ROOT", ""])
def test_a_pattern_needs_the_entity_and_an_aspect_word(sentence):
    assert texts(sentence, sentence) == []


def test_a_common_part_without_an_aspect_word_is_pruned():
    assert texts(*(f"She/E/1/nsubj was/S/1/ROOT {word}/A/1/attr" for word in ("tall", "kind"))) == []


def test_a_pattern_inside_a_larger_one_is_pruned_even_if_commoner():
    sang = "She/E/1/nsubj sang/A/1/ROOT"
    assert texts(sang, *[f"{sang} well/B/1/advmod"] * 2) == ["ENT sang well"]


@pytest.mark.parametrize("other", ["well/A/1/advmod", "well/B/1/dobj"])
def test_roles_and_relations_tell_nodes_apart(other):
    sang = "She/E/1/nsubj sang/A/1/ROOT"
    assert texts(f"{sang} well/B/1/advmod", f"{sang} {other}") == ["ENT sang"]


def test_patterns_that_read_alike_are_one_and_the_commonest_comes_first():
    sentences = ["It/E/1/nsubj closed/A/1/ROOT", "It/E/1/nsubjpass closed/A/1/ROOT"] * 2
    sentences += ["It/E/1/nsubj burned/A/1/ROOT down/S/1/prt"] * 3
    patterns = paper_patterns(list(map(labelled, sentences)), 2)[0]
    assert [(pattern.id, pattern.text, pattern.support) for pattern in patterns] == [
        ("0.1", "ENT closed", 4),
        ("0.2", "ENT burned down", 3),
    ]


def test_slots_follow_the_words_and_not_the_tree():
    sentence = "It/E/1/nsubj hired/A/1/ROOT 12/D/3/nummod/B-CARDINAL Tolls/D/1/dobj/B-PERSON"
    (pattern,) = paper_patterns([labelled(sentence)], 1)[0]
    assert pattern.slots == (Slot(None, "quantity", ("12",)), Slot(None, "person", ("Tolls",)))


def test_words_that_hang_from_punctuation_stay_in_the_tree():
    assert texts("It/E/1/nsubj -/S/1/ROOT (/S/1/punct closed/A/2/dep", min_support=1) == ["ENT closed"]


def test_a_name_that_the_parser_tore_apart_is_one_node():
    torn = "Old/E/2/dep Mill/E/3/nsubj stands/A/1/relcl closed/A/3/ROOT"
    assert texts(torn, min_support=1) == ["ENT stands closed"]


def test_a_very_long_sentence():
    words = " ".join(f"w{index}/A/{index}/conj" for index in range(2000))
    (text,) = texts(f"It/E/0/ROOT {words}", f"It/E/0/ROOT {words} too/S/0/advmod")
    assert len(text.split()) == 2001


def test_a_spent_budget_warns(monkeypatch):
    monkeypatch.setattr(subtrees, "_BUDGET", 1)
    with pytest.warns(EatmWarning, match="aspect 0.*min_support"):
        texts("It/E/1/nsubj closed/A/1/ROOT", min_support=1)
