import gc
import random
import re

import pytest

from eatm.patterns import learning
from eatm.patterns.facts import read_facts
from eatm.patterns.learning import clause_patterns
from eatm.patterns.matching import Matcher
from eatm.patterns.template import Aspect, Template

PEOPLE = ["Ida Voss", "Tom Ash", "Mary Quill", "Peter Lind", "Anna Berg", "John Marsh", "Laura Finch"]
CITIES = ["Paris", "Chicago", "Berlin", "Madrid", "Vienna", "Boston"]


def film(draw):
    first, second, third, *cast = draw.sample(PEOPLE, 6)
    kind = f"{draw.randint(1930, 2010)} {draw.choice(['French', 'Italian', 'British'])} "
    kind += draw.choice(["comedy", "drama", "crime", "war", "horror"])
    names = draw.choice([f"{cast[0]} and {cast[1]}", f"{cast[0]}, {cast[1]} and {cast[2]}"])
    return [
        f"<Tin> is a {kind} film directed by {first}.",
        f"<{draw.choice(['It', 'The film'])}> starred {names}.",
        f"The screenplay was written by {second}.",
        draw.choice(
            [
                f"<It> was released on {draw.randint(1, 28)} May 1990.",
                f"<It> was directed by {third}.",
                "<It> was not released in 1990.",
            ]
        ),
    ]


def chemist(draw):
    he, his = draw.choice([("He", "his"), ("She", "her")])
    job = f"{draw.choice(['Danish', 'French', 'Polish'])} {draw.choice(['chemist', 'biologist', 'engineer'])}"
    school = draw.choice(
        ["Harvard University"] * 4 + ["Yale University", "Duke University", "Brown University"]
    )
    return [
        f"<Odo Brell> (born {draw.randint(1, 28)} June 1931) {draw.choice(['is', 'was'])} a {job}.",
        f"<{he}> received {draw.choice(['a', f'<{his}>'])} PhD from {school} in {draw.randint(1950, 1970)}.",
        f"<{he}> was born in {draw.choice(CITIES)}{draw.choice(['', ', Ohio'])}.",
    ]


@pytest.fixture(scope="module")
def corpora(label):
    draw = random.Random(0)
    return {make.__name__: label(*(make(draw) for _ in range(40))) for make in (film, chemist)}


def by_text(found):
    return {pattern.text: pattern for patterns in found.values() for pattern in patterns}


def sentences_of(documents):
    return [sentence for document in documents for sentence in document.sentences()]


def test_films(corpora):
    found = clause_patterns(corpora["film"], None)
    assert {aspect: [pattern.text for pattern in patterns] for aspect, patterns in found.items()} == {
        0: ["ENT was directed by {directed_by}", "ENT is a {year} {nationality} {film_type} film"],
        1: ["ENT starred {starred}"],
        2: ["The screenplay was written by {screenplay_written_by}"],
        3: ["ENT was released on {released_date}"],
    }
    assert [pattern.id for pattern in found[0]] == ["0.1", "0.2"]
    assert [slot.type for slot in found[0][1].slots] == ["date", "place", "other"]
    assert set(found[1][0].slots[0].examples) <= set(PEOPLE)


def test_people(corpora):
    found = by_text(clause_patterns(corpora["chemist"], None))
    degree = found["ENT received a PhD from {phd_from} in {phd_date}"]
    assert degree.slots[0].type == "organisation"
    assert degree.slots[0].examples[0] == "Harvard University"
    assert found["ENT was born on {birth_date}"].support == 40
    assert found["ENT was born in {birth_place}, {birth_region}"].support == 40
    assert all(", Ohio" in one for one in found["ENT was born in {birth_place}, {birth_region}"].sentences)
    assert sum("{nationality} {occupation}" in text for text in found) == 1


@pytest.mark.parametrize(
    ("start", "expression"),
    [("ENT was directed", "directed by"), ("ENT was released", "was released"), ("ENT starred", "starred")],
)
def test_support_counts_sentences(corpora, start, expression):
    (pattern,) = (
        p for text, p in by_text(clause_patterns(corpora["film"], 2)).items() if text.startswith(start)
    )
    showing = [s.text for s in sentences_of(corpora["film"]) if re.search(expression, s.text)]
    assert pattern.support == len(showing)
    assert set(pattern.sentences) <= set(showing)


def test_support_counts_all_sentences_when_patterns_come_from_a_sample(corpora, monkeypatch):
    whole = by_text(clause_patterns(corpora["film"], None))
    monkeypatch.setattr(learning, "_SAMPLED_SENTENCES", 80)
    sampled = by_text(clause_patterns(corpora["film"], None))
    assert len(sampled) > 3
    assert all(pattern.support == whole[text].support for text, pattern in sampled.items())


def test_workers_count_as_one_process_does(corpora, monkeypatch):
    monkeypatch.setattr(learning, "_SAMPLED_SENTENCES", 80)
    alone = clause_patterns(corpora["film"], None)
    monkeypatch.setattr(learning.support, "_DOCUMENTS_PER_TASK", 7)
    assert clause_patterns(corpora["film"], None, workers=2) == alone


@pytest.mark.parametrize("min_support", [1, 10, 40, 41, 1000])
def test_min_support_is_honoured(corpora, min_support):
    found = by_text(clause_patterns(corpora["film"], min_support))
    assert all(pattern.support >= min_support for pattern in found.values())
    assert ("ENT starred {starred}" in found) == (min_support <= 40)


@pytest.mark.parametrize("category", ["film", "chemist"])
def test_learned_patterns_match_the_sentences_that_support_them(corpora, category):
    found = clause_patterns(corpora[category], None)
    assert found == clause_patterns(corpora[category], None)
    matcher = Matcher(Template(tuple(Aspect(a, "", (), tuple(own)) for a, own in found.items())))
    matched = [
        p for one in corpora[category] for reading in read_facts(matcher, one) for _, p in reading.patterns
    ]
    assert all(matched.count(pattern) == pattern.support for pattern in by_text(found).values())


def test_corpora_without_clauses(label):
    assert clause_patterns([], None) == {}
    assert clause_patterns(label(["Yes.", "(", "{x} ?"], ["Yes."]), 1) == {0: [], 1: [], 2: []}
    assert gc.isenabled()
