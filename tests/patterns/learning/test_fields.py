"""Which slots become one field, and what the model's labels decide."""

import random
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from scipy.special import gammaln
from scipy.stats import dirichlet_multinomial

from eatm.patterns.learning import clause_patterns
from eatm.patterns.learning.mixture import Block

TOWNS = ["Paris", "Chicago", "Berlin", "Madrid", "Vienna", "Boston", "London", "Rome"]
PEOPLE = ["Ida Voss", "Tom Ash", "Mary Quill", "Peter Lind", "Anna Berg", "John Marsh"]


def patterns_of(documents):
    return {one.text: one for own in clause_patterns(documents, 3).values() for one in own}


def corpus(label, make, size=40):
    draw = random.Random(0)
    return label(*(make(draw) for _ in range(size)))


def test_wordings_that_never_meet_are_one_field(label):
    def make(draw):
        wording = draw.choice(["is based in", "is based in", "resides in"])
        return [f"<It> {wording} {draw.choice(TOWNS)}."]

    (pattern,) = patterns_of(corpus(label, make)).values()
    assert (pattern.text, pattern.variants) == ("ENT is based in {based_in}", ("ENT resides in {based_in}",))
    assert pattern.support == 40


def test_wordings_that_meet_with_other_values_are_two_fields(label):
    """Even those of like meaning, with the same values."""

    def make(draw):
        first, second = draw.sample(PEOPLE, 2)
        return [f"<It> is operated by {first}.", f"<It> is managed by {second}."]

    assert set(patterns_of(corpus(label, make))) == {
        "ENT is operated by {operated_by}",
        "ENT is managed by {managed_by}",
    }


def test_the_date_of_an_object_is_not_the_entitys(label):
    def make(draw):
        what = draw.choice(["was opened", "was opened", f"opened {draw.choice(TOWNS)} Station"])
        return [f"<It> {what} in {draw.randint(1900, 1999)}."]

    found = patterns_of(corpus(label, make))
    assert found["ENT was opened in {opened_date}"].variants == ()
    assert "ENT opened {opened} in {opened_item_date}" in found


def test_a_field_takes_its_name_from_a_noun_of_the_corpus(label):
    def make(draw):
        return [f"<It> was directed by {draw.choice(PEOPLE)}.", "Nobody liked the director."]

    assert list(patterns_of(corpus(label, make))) == ["ENT was directed by {director}"]


def test_a_word_that_the_model_gives_to_the_document_is_a_value(label):
    documents = corpus(label, lambda draw: [f"<It> grows wheat in {draw.choice(TOWNS)}."])

    def with_private_wheat(document):
        (sentence,) = document.parsed.sentences()
        roles = tuple("document" if token.word == "wheat" else "aspect" for token in sentence.tokens)
        return replace(document, roles=[roles])

    assert list(patterns_of(documents)) == ["ENT grows wheat in {wheat_in}"]
    assert next(iter(patterns_of(list(map(with_private_wheat, documents))))).startswith(
        "ENT grows {wheat_grown}"
    )


def test_a_field_that_few_documents_fill_is_rare(label):
    texts = [[f"<It> was built in {1800 + n}."] for n in range(150)]
    texts += [[f"<It> was sold to {name}."] for name in PEOPLE[:4]]
    rarity = {slot.name: slot.rare for one in patterns_of(label(*texts)).values() for slot in one.slots}
    assert rarity == {"built_date": False, "sold_to": True}


@pytest.mark.parametrize("seed", range(5))
def test_the_bayes_factor_is_that_of_scipys_dirichlet_multinomial(seed):
    counts = np.random.default_rng(seed).integers(1, 6, (3, 4))
    block = Block([Counter(dict(zip("abcd", row.tolist(), strict=True))) for row in counts], 2.5, 100, np.inf)

    def of_sequence(row):
        """The library counts every order of the draws."""
        orders = gammaln(row.sum() + 1) - gammaln(row + 1).sum()
        return dirichlet_multinomial.logpmf(row, block.prior, row.sum()) - orders

    expected = [
        of_sequence(counts[0] + one) - of_sequence(counts[0]) - of_sequence(one) for one in counts[1:]
    ]
    assert block.log_factors(0, [1, 2]) == pytest.approx(expected, abs=1e-4)


def test_dates_are_not_one_field_only_because_they_never_meet(label):
    def make(draw):
        return [f"<She> {draw.choice(['died', 'died', 'was a painter'])} in {draw.randint(1900, 1999)}."]

    assert patterns_of(corpus(label, make))["ENT died in {death_date}"].variants == ()


def test_like_values_do_not_make_a_nomination_a_win(label):
    def make(draw):
        prize = draw.choice(["Lind Award", "Quill Prize", "Marsh Medal"])
        return [draw.choice([f"<It> won the {prize}.", f"<It> was nominated for the {prize}."])]

    def with_few_awards(draw):
        return make(draw) if draw.random() < 0.15 else [f"<It> was sold to {draw.choice(PEOPLE)}."]

    assert "ENT was nominated for {nominated_for}" in patterns_of(corpus(label, with_few_awards, 120))


def test_parts_with_one_noun_share_their_fields(label):
    def make(draw):
        part = draw.choice(["train services", "train services", "services"])
        return [f"The {part} are operated by {draw.choice(PEOPLE)}."]

    (pattern,) = patterns_of(corpus(label, make)).values()
    assert pattern.variants == ("The services are operated by {train_services_operated_by}",)


def test_a_part_is_not_the_verb_that_it_is_spelled_like(label):
    def make(draw):
        return [f"{draw.choice(['<She> works', '<She> works', '<Her> works are'])} in {draw.choice(TOWNS)}."]

    assert patterns_of(corpus(label, make))["ENT works in {works_in}"].variants == ()


def test_like_values_alone_do_not_join_two_verbs(label):
    def make(draw):
        said = f"<She> {draw.choice(['supported', 'opposed'])} {draw.choice(['Tin Hall', 'Oak Party'])}."
        return [said if draw.random() < 0.08 else f"<She> was born in {draw.choice(TOWNS)}."]

    found = patterns_of(corpus(label, make, 200))
    assert [found[text].variants for text in found if "born" not in text] == [(), ()]
