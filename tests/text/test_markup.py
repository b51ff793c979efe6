"""HTML and stray direction marks never reach the parser, and tokens still point at the user's characters."""

import hashlib
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eatm.io.document import Document
from eatm.settings import ParsingSettings
from eatm.text.cache import ParseCache
from eatm.text.cleaning import clean
from eatm.text.markup import has_markup, value_at
from eatm.text.parsing import Parser

PIECES = [
    "<b>",
    "</b>",
    "<br>",
    "<p>",
    "&amp;",
    "&nbsp;",
    "&#x301;",
    "&#1;",
    "\u200e",
    "<",
    "&",
    "[1]",
    "**",
    "[[",
    "]]",
    "](/x)",
    *"aA. ",
]


def written(text, sentences=None):
    """Each sentence's tokens, as the user's own characters."""
    parsed = Parser(ParsingSettings(threads=1)).parse([Document(text, sentences=sentences)]).documents[0]
    return [[text[token.start : token.end] for token in one.tokens] for one in parsed.sentences()]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('<B>Ida</B> <a href="/x?a=1&amp;b=>" class=c>Korr</a>, H<sub>2</sub>O', "Ida Korr, H2O"),
        ("a lamp.<br>It<br />glows <BR/> red", "a lamp. It glows red"),
        (
            "Harker &amp; Sons&#8217; yard&nbsp;in K&ouml;ln &#x2013; R&amp;D;",
            "Harker & Sons' yard in Köln – R&D;",
        ),
        ("Harker &amp;amp; Sons&amp;nbsp;Ltd", "Harker & Sons Ltd"),
        (
            "**Ida Korr** is a ***very*** *Danish* __poet__ of _note_",
            "Ida Korr is a very Danish poet of note",
        ),
        ("**Ida *K.* Korr**, '''Ida''' or ''O'Korr''", "Ida K. Korr, Ida or O'Korr"),
        ("in [[Aarhus]], [[Kingdom of Denmark|Denmark]] and [[fjord]]s", "in Aarhus, Denmark and fjords"),
        ('at [Gent](https://a.example/Gent_(city) "Gent").[[1]](#n1) ![map](a.png)', "at Gent. "),
        ("in Gent.<ref name=a>Voss 1990</ref> She<ref name=a/> left.{{cn|date=May}}", "in Gent. She left."),
        ("**N**orth! Wow![Gent](/gent)", "North! Wow! Gent"),
        ("the tag &lt;b&gt;", "the tag <b>"),
        ("in \u200eCairo\u200f, \u202bGiza\u202c and &lrm;Suez<!-- check -->", "in Cairo, Giza and Suez"),
        ("in 1950.<sup>[1]</sup>She left.</i>He stayed", "in 1950. She left. He stayed"),
    ],
)
def test_markup_is_read_as_a_browser_shows_it(text, expected):
    assert clean(text, 0, len(text)).text == expected


@pytest.mark.parametrize(
    "text",
    [
        "a < b",
        "<5 km or >9 km",
        "a<b and c>d",
        "press <Enter>",
        "AT&T; R&D",
        "x?a=1&copy=2",
        "&notes;",
        "M*A*S*H, 2 * 3 * 4 and a 5* hotel",
        "(* 1950) from *bher- and *kwel",
        "snake_case_name and ____",
        "2**3 and 4**5, or f**k and s**t",
        "array[i](x.y) at ?a=_b_",
        "[[1, 2], [3, 4]] or [a [b]] and [sic](really)",
        "\u05e9\u05dc\u05d5\u05dd\u200e\u200e, \u05e9\u05dc\u05d5\u05dd;\u200e 1950",
    ],
)
def test_what_only_looks_like_markup_stays(text):
    assert clean(text, 0, len(text)).text == text


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_offsets_are_ordered_and_letters_keep_their_place(text):
    cleaned = clean(f"xx{text}", 2, 2 + len(text))
    assert list(cleaned.starts) == sorted(cleaned.starts)
    for character, start, end in zip(cleaned.text, cleaned.starts, cleaned.ends, strict=True):
        assert 2 <= start < end <= 2 + len(text)
        assert character not in "aA" or f"xx{text}"[start:end] == character


def test_a_token_takes_in_no_tag_or_mark_beside_it():
    text = "<p>It was built by <i>Harker &amp; Sons</i>&nbsp;in \u200eCairo\u200e.<br>It sank.</p>"
    assert written(text) == [
        ["It", "was", "built", "by", "Harker", "&amp;", "Sons", "in", "Cairo", "."],
        ["It", "sank", "."],
    ]


def test_blocks_end_sentences_and_markup_alone_is_none():
    text = "<h1>Varnby</h1><p><b></b></p><ul><li>it is small</li></ul>it is old<br><br>it is far"
    assert list(map(" ".join, written(text))) == ["Varnby", "it is small", "it is old", "it is far"]
    assert written("<p>It is.</p><hr>", ("<p>It is.</p>", "<hr>")) == [["It", "is", "."], []]


@pytest.mark.parametrize(("text", "is_kept"), [("Pike & Sons is <5 km off.", True), ("<b>Pike</b>", False)])
def test_only_texts_with_markup_lose_their_cached_parses(text, is_kept):
    stored_key = hashlib.sha256(json.dumps([text, None]).encode()).digest()
    assert (ParseCache.key(Document(text)) == stored_key) == is_kept != has_markup(text)


@pytest.mark.parametrize(
    ("marked", "value"),
    [
        ("the **«University** of [[Oslo city|Oslo»]]", "University of Oslo"),
        ("on «4&nbsp;May<br>1950»", "4 May 1950"),
        ("by <i>«Harker</i> &amp; \u200eSons»", "Harker &amp; Sons"),
        ("in [«Bergen](/b), [Norway»](/n)", "Bergen, Norway"),
        ("in «Lon\u200bdon, Eng\u00adland»", "London, England"),
        ("a «wrapped\nline»", "wrapped\nline"),
    ],
)
def test_a_value_holds_no_markup_that_shows_nothing(marked, value):
    text = marked.replace("«", "").replace("»", "")
    assert value_at(text, marked.index("«"), marked.index("»") - 1) == value


@pytest.mark.parametrize(
    "piece", ["**a ", "[[a|", "[a](", "*a ", "_a ", "''a ", "![a](/b ", "<ref>a ", "{{cn a "]
)
def test_marks_that_never_close_stay_in_a_text_of_any_length(piece):
    text = piece * 50_000
    assert clean(text, 0, len(text)).text == text


def test_a_sentence_keeps_its_marks_whole():
    text = "**Ida Korr** lives in [Gent](/gent). *She writes.* [[Gent]] is old."
    parsed = Parser(ParsingSettings(threads=1)).parse([Document(text)]).documents[0]
    assert [text[start:end] for start, end, _ in parsed.sentences()] == [
        "**Ida Korr** lives in [Gent](/gent).",
        "*She writes.*",
        "[[Gent]] is old.",
    ]


@pytest.mark.parametrize("line_break", ["<br>", "<BR />\n", "\n<br>"])
def test_a_break_is_a_line_break(line_break):
    for text in (
        "She was born in Oslo\nShe studied in Gent\nShe left",
        "She studied at the\nAcademy. She left.",
    ):
        assert written(text.replace("\n", line_break)) == written(text)


def test_a_line_break_within_a_tag_is_none():
    assert written("She lives in <span\nclass='x'>Gent</span>") == [["She", "lives", "in", "Gent"]]
