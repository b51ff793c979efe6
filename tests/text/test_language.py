import pytest

from eatm.errors import EatmWarning
from eatm.io.document import Document
from eatm.text.foreign import warn_if_foreign
from eatm.text.parsing import stop_words

pytestmark = pytest.mark.filterwarnings("error")

TEXTS = {
    "en": "Ada Varn was a painter from Gent. She is known for her views of the harbour in winter. ",
    "de": "Ada Varn war eine Malerin aus Gent. Sie ist für ihre Ansichten des Hafens im Winter bekannt. ",
    "nl": "Ada Varn was een schilder uit Gent. Zij werd bekend door haar gezichten op de haven bij nacht. ",
    "ru": "Ада Варн была художницей из Гента. Она известна своими видами зимней гавани. ",
    "zh": "艾达是一位来自根特的画家，以描绘冬天的港口而闻名。",
}
STOP_WORDS = {
    "en": stop_words("en"),
    "de": frozenset(["war", "eine", "aus", "sie", "ist", "für", "ihre", "des", "im", "in", "was"]),
    "zh": frozenset(["一位", "来自"]),
    "xx": frozenset(),
}


def check(texts, language):
    documents = [Document(text, position) for position, text in enumerate(texts)]
    warn_if_foreign(documents, language, STOP_WORDS[language])


@pytest.mark.parametrize("copies", [1, 1000])
@pytest.mark.parametrize(
    ("text", "language"), [("de", "en"), ("nl", "en"), ("ru", "en"), ("zh", "en"), ("en", "de"), ("en", "zh")]
)
def test_foreign_text_warns_once(text, language, copies):
    with pytest.warns(EatmWarning, match=rf"(?s)100%.*\({language}\).*parser.model") as caught:
        check([TEXTS[text]] * copies, language)
    assert len(caught) == 1


def test_text_without_any_of_the_stop_words_warns():
    with pytest.warns(EatmWarning):
        check([TEXTS["ru"]] * 9, "de")


def test_a_large_foreign_part_is_found_wherever_it_stands():
    with pytest.warns(EatmWarning, match=r"starting with document 600"):
        check([TEXTS["en"] * 3] * 600 + [TEXTS["de"] * 3] * 400, "en")


@pytest.mark.parametrize(
    ("texts", "language"),
    [
        *(([TEXTS[language]] * 9, language) for language in ("en", "de", "zh")),
        ([TEXTS["en"]] * 9, "xx"),
        ([TEXTS["en"]] * 50 + [TEXTS["de"]], "en"),
        (["The band has had as members " + "Ada Varn, Bo Lind, " * 250], "en"),
        (["Guten Tag.", "", "1984"], "en"),
        ([], "en"),
    ],
)
def test_native_text_strays_names_and_scraps_pass(texts, language, recwarn):
    check(texts, language)
    assert not recwarn


@pytest.mark.parametrize("text", [TEXTS["en"], "Ada Varn, Bo Lind, Cy Moor, Di Nash, Ed Orr and Flo Pike. "])
def test_text_in_capitals_gets_one_warning(text):
    with pytest.warns(
        EatmWarning, match="50% of the documents are written in capitals.*document 9"
    ) as caught:
        check([TEXTS["en"]] * 9 + [f"<p>{text.upper()}</p>"] * 9, "en")
    assert len(caught) == 1


@pytest.mark.parametrize(
    "texts",
    [
        ["HMS VARN (NATO code KV) is a ship of the RN, and was in the film of that name."],
        ["BBC ONE"],
        [TEXTS["en"]] * 50 + [TEXTS["en"].upper()],
        ['<div class="entry body"><span style="font-weight: bold">It is in the town.</span></div>'] * 9,
    ],
)
def test_acronyms_a_stray_in_capitals_and_markup_pass(texts, recwarn):
    check(texts, "en")
    assert not recwarn
