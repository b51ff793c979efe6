import pytest
from hypothesis import given
from hypothesis import strategies as st

from eatm import SummarySettings
from eatm.io.document import Document
from eatm.summaries.gold import labels
from eatm.summaries.split_document import english, split_document
from eatm.text.paragraphs import find_layout

untidy_texts = st.lists(
    st.sampled_from([*"a.B \n\r\t“’\u0301\u00a0\u200b\x00)•😀", "[1]", "Word", "ends. ", "\n\n"]), max_size=25
).map("".join)


def split(text, **columns):
    return split_document(Document(text, **columns), english(SummarySettings()))


def sentences(text):
    found = split(text)
    return [found.text(index) for index in range(len(found.spans))]


@pytest.mark.parametrize("gap", ["\n", "\r\n", "\n\n"])
@pytest.mark.parametrize("numbers", [("1.", "2."), ("I.", "II."), ("1.1.", "1.2.")])
def test_an_items_number_stays_with_its_sentence(gap, numbers):
    expected = ["There are two steps.", f"{numbers[0]} Open the door.", f"{numbers[1]} Close it."]
    assert sentences(gap.join(expected)) == expected


def test_numbered_lines_need_no_full_stops():
    expected = ["The steps:", "1. Open the door", "2. Close it", "3. Leave."]
    assert sentences("\n".join(expected)) == expected


def test_an_extract_marks_its_own_sentence_and_not_one_that_contains_it():
    found = split("They told us that Lee left. Rain fell. Lee left.", fields={"extract": ["Lee left."]})
    assert labels(found).tolist() == [False, False, True]


def test_citation_marks_and_missing_spaces_do_not_hide_an_end():
    assert sentences("The pier fell.[3] It sank.Then it rose.") == [
        "The pier fell.",
        "It sank.",
        "Then it rose.",
    ]


def test_blank_lines_divide_paragraphs_and_wraps_do_not():
    found = split("First.\r\n \r\nOne\r\nline. Two.\n\n---\n\nThree.")
    assert found.article.paragraph.tolist() == [0, 1, 1, 2]


def test_lines_too_long_for_a_wrap_are_paragraphs():
    found = split(f"First.\n\nSecond.\n{'Long ' * 70}line.\nLast.")
    assert found.article.paragraph.tolist() == [0, 1, 2, 3]


@pytest.mark.parametrize("gap", ["\n", "\r\n", "\n\n"])
def test_headings_are_no_sentences_and_the_first_is_the_title(gap):
    body = ["The old pier fell into the sea on Monday.[2]", "Monks built it in the year of the flood."]
    text = gap.join(["Pier falls", body[0], "== History ==", body[1]])
    assert sentences(text) == [body[0].removesuffix("[2]"), body[1]]
    assert split(text).article.paragraph.tolist() == [0, 1]
    assert split(text).article.title_terms == {"pier", "fall"}
    assert split(text, title="Monks").article.title_terms == {"monk"}


@pytest.mark.parametrize(
    "expected",
    [
        ["The pier fell", "It sank", "Nobody was hurt"],
        ["The old pier fell into the sea.", "It sank"],
        ["Dear Ilse,", "Hear this:", '"But—"', "The old pier fell into the sea."],
        ["The pier of\nVelmora fell down.", "We saw\nhttps://example.org/a/very/long/address/of/it today."],
    ],
)
def test_a_missing_full_stop_alone_makes_no_heading(expected):
    assert sentences("\n\n".join(expected)) == expected


def test_text_without_full_stops_is_cut_at_commas_or_by_length():
    assert [len(piece.split()) for piece in sentences("oar " * 14 + "sail, " + "oar " * 110)] == [
        15,
        30,
        30,
        30,
        20,
    ]


def test_a_very_long_paragraph_is_split_like_a_short_one():
    expected = [f"Dr. Marn rowed boat {number} to the café." for number in range(400)]
    expected[200] = f"A{'h' * 9000} she said."
    assert sentences(" ".join(expected)) == expected


def test_a_given_split_is_kept():
    found = split("One. Two and\n\nthree.", sentences=("One. Two", "three."))
    assert (found.spans, found.article.paragraph.tolist()) == ([(0, 8), (14, 20)], [0, 1])


@given(untidy_texts)
def test_sentences_do_not_overlap_and_lose_no_letter_of_a_paragraph(text):
    def letters(text):
        return [character for character in text if character.isalpha()]

    bounds = [bound for span in split(text).spans for bound in span]
    assert bounds == sorted(bounds)
    paragraphs = [text[start:end] for start, end in find_layout(text).paragraphs]
    assert letters("".join(sentences(text))) == letters("".join(paragraphs))
    if "\n" not in text:
        assert letters("".join(paragraphs)) == letters(text)
