from eatm.io.document import Document
from eatm.tables.description import DescribedSentence
from eatm.tables.tally import UnmatchedWordings
from eatm.text.parse import Sentence, Token

_ROLES = {"It": "entity", "Its": "entity", "is": "stop", "on": "stop"}


def sentence(parse):
    """Each word is `text/part of speech/head`."""
    words = [word.split("/") for word in parse.split()]
    text = " ".join(word for word, _, _ in words)
    tokens = tuple(Token(word, 0, 0, word, pos, "", int(head), "", "") for word, pos, head in words)
    roles = tuple(_ROLES.get(word, "aspect") for word, _, _ in words)
    return DescribedSentence(Document(text), Sentence(0, len(text), tokens), None, roles, (), (), ())


def test_wordings_are_ranked_by_their_sentences_about_the_entity():
    wordings = UnmatchedWordings()
    for parse in [
        *["Physics/NOUN/0 of/ADP/0 fields/NOUN/1", "It/PRON/1 is/AUX/1 Gull/PROPN/1"] * 5,
        "Its/PRON/1 keeper/NOUN/2 is/AUX/2 Ivo/PROPN/2",
        "It/PRON/1 lies/VERB/1 also/ADV/1 on/ADP/1 reefs/NOUN/3",
        "It/PRON/1 lies/VERB/1 on/ADP/1 sand/NOUN/2",
    ]:
        wordings.add(sentence(parse))
    first, second = wordings.commonest()
    assert (first.words, first.count) == ("ENT … lies on …", 2)
    assert first.examples == ("It lies on sand", "It lies also on reefs")
    assert second.words == "ENT's … keeper is …"


def test_a_full_table_forgets_the_rare_wordings():
    wordings = UnmatchedWordings(capacity=5)
    for number in range(100):
        wordings.add(sentence(f"It/PRON/1 verb{number}/VERB/1"))
        wordings.add(sentence("It/PRON/1 shines/VERB/1"))
    assert wordings.commonest()[0].count == 100 and len(wordings.commonest()) <= 10
