from dataclasses import replace

from eatm.patterns.clauses import name_aspects

from eatm.patterns.template import Aspect


def names(documents, count):
    """Every word counts as an aspect word."""
    worded = [replace(one, roles=[("aspect",) * len(own) for own in one.roles]) for one in documents]
    return name_aspects([Aspect(number, "", ()) for number in range(count)], worded)


def test_topics_come_first_and_then_nouns(label):
    texts = [
        ["Odo Brell was a chemist.", studies, honour, f"He kept {adjective} bees."]
        for studies, honour, adjective in [
            ("He graduated in 1950.", "He won a medal.", "wild"),
            ("He took a degree in law.", "He was nominated twice.", "rare"),
            ("He attended Yale.", "He shared a prize.", "many"),
        ]
    ]
    assert names(label(*texts), 5) == ["overview", "education", "awards", "bees", "aspect 4"]


def test_names_are_distinct_and_may_join_two_topics(label):
    text = ["It is a mill.", "He won a prize.", "He won a medal.", "He was born there and died there."]
    found = names(label(text, text, text), 4)
    assert len(set(found)) == 4
    assert "awards" in found[1:3]
    assert set(found[3].split(" and ")) == {"birth", "death"}


def test_without_documents():
    assert name_aspects([Aspect(3, "", ())], []) == ["aspect 3"]
