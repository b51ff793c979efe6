from dataclasses import replace

from eatm.patterns.aspect_names import name_aspects
from eatm.text.parse import pack


def names(documents, count):
    """Every word counts as an aspect word."""
    worded = [replace(one, roles=[("aspect",) * len(own) for own in one.roles]) for one in documents]
    return name_aspects(range(count), worded)


def test_an_aspect_is_named_by_what_most_of_its_sentences_have(label):
    texts = [
        [
            "Odo Brell was a chemist.",
            f"He was born in {town}.",
            f"He won a {honour}.",
            f"He kept {kind} bees.",
        ]
        for town, honour, kind in [
            ("Oslo", "medal", "wild"),
            ("Kiel", "prize", "rare"),
            ("Bern", "prize", "many"),
        ]
    ]
    assert names(label(*texts), 5) == ["overview", "birth", "prize and medal", "bees", "aspect 4"]


def test_names_are_distinct_and_leave_out_the_category_and_units(label):
    text = ["It is a mill.", "The mill has a wheel of 3 metres.", "The mill has a wheel and a pond."]
    found = names(label(text, text, text), 3)
    assert len(set(found)) == 3
    assert not any("mill" in name or "metres" in name for name in found)


def test_an_aspect_without_a_theme_says_so(label):
    nouns = "wheel pond roof door garden tower cellar bridge fence gate barn well yard loft".split()  # noqa: SIM905
    assert names(label(*(["It is a mill.", f"It has a {noun}."] for noun in nouns)), 2)[1] == "miscellaneous"


def test_without_documents():
    assert name_aspects([3], []) == ["aspect 3"]


def test_a_verb_goes_by_its_noun_and_a_modifier_names_nothing(label):
    text = ["It is a song.", "It was written by her.", "It won a gold medal."]
    assert names(label(text, text, text), 3)[1:] == ["writing", "medal"]


def test_a_verb_of_another_language_gets_no_english_ending(label):
    (document,) = label(["It is a song.", "It was written by her."])
    first, second = document.parsed.sentences()
    german = {"lemma": "schreiben", "tag": "VVPP"}
    tokens = tuple(one._replace(**german) if one.word == "written" else one for one in second.tokens)
    parsed = replace(document.parsed, packed=pack([first, second._replace(tokens=tokens)]))
    assert names([replace(document, parsed=parsed)] * 3, 2)[1] == "schreiben"
