import pytest

from eatm.io.document import Document
from eatm.patterns.template import Aspect, Template
from eatm.settings import ParsingSettings
from eatm.tables.gaps import GapFinder
from eatm.text.parsing import Parser

WORDS = {
    "overview": "physicist born",
    "overview: dynasty": "dynasty era",
    "prize": "prize nobel awarded discovery",
    "awards": "medal awarded prize society",
    "books and publication": "books wrote",
    "miscellaneous": "also time",
}
TEMPLATE = Template(
    tuple(Aspect(id=at, name=name, words=tuple(own.split())) for at, (name, own) in enumerate(WORDS.items()))
)


@pytest.mark.parametrize(
    ("text", "covered", "lacking"),
    [
        ("Ada Varn is a physicist.", {0}, ("prize", "awards", "books and publication")),
        ("Ada Varn is a physicist. She won two Nobel Prizes.", {0, 2}, ("books and publication",)),
        ("Ada Varn is a physicist. She made a discovery.", {0, 2}, ("awards", "books and publication")),
        ("Ada Varn is a physicist with a book.", {0}, ("prize", "awards")),
        ("She wrote.", {4}, ("overview", "overview: dynasty", "prize", "awards")),
    ],
)
def test_a_gap_is_one_that_no_other_aspect_or_word_fills(text, covered, lacking):
    parsed = Parser(ParsingSettings(threads=1)).parse([Document(text)]).documents[0]
    assert GapFinder(TEMPLATE).lacking(covered, parsed.sentences()) == lacking


def test_a_filled_field_tells_of_the_aspect_that_it_names():
    parsed = Parser(ParsingSettings(threads=1)).parse([Document("Ada wrote Tides in 1950.")]).documents[0]
    assert GapFinder(TEMPLATE).lacking({0}, parsed.sentences(), ["publication_date"]) == ("prize", "awards")
