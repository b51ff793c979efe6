"""What an editor would strike out or rename. Each case is a small corpus, a sentence for each document."""

from itertools import cycle, islice

import pytest

from eatm.patterns.learning import clause_patterns

PEOPLE = ["Ida Voss", "Tom Ash", "Mary Quill", "Peter Lind", "Anna Berg", "John Marsh"]
CITIES = ["Paris", "Chicago", "Berlin", "Madrid", "Vienna", "Boston"]
FIRMS = [f"{person.split()[1]} Corporation" for person in PEOPLE]
PLANTS = ["grasses", "mosses", "ferns", "lichens", "herbs", "shrubs"]
NUMBERS = ["second", "third", "fourth", "fifth", "sixth", "seventh"]


@pytest.fixture(scope="module")
def learn(label):
    def learn(*wordings, size=12):
        rows = islice(cycle(zip(PEOPLE, CITIES, FIRMS, NUMBERS, PLANTS, strict=True)), size)
        texts = [
            [
                wording.format(
                    person=person, city=city, firm=firm, nth=nth, plants=plants, year=1950 + n, n=n + 2
                )
            ]
            for n, (person, city, firm, nth, plants) in enumerate(rows)
            for wording in wordings
        ]
        return {pattern.text: pattern for pattern in clause_patterns(label(*texts), 3)[0]}

    return learn


@pytest.mark.parametrize(
    ("wordings", "expected"),
    [
        (
            ["<She> was born in {city}.", "<She> was born in {city}, Ohio."],
            "ENT was born in {birth_place}, {birth_region}",
        ),
        (["<She> is the president of {firm}."], "ENT is the president of {president_of}"),
        (["<She> is a member of {firm}."], "ENT is a member of {member_of}"),
        (["<She> received the award in {year}."], "ENT received the award in {award_date}"),
        (["<She> won {n} races in {year}."], "ENT won {number_of_races} races in {races_date}"),
        (["<It> lies on the north of {city}."], "ENT lies on the {direction} of {direction_from}"),
        (
            ["The larvae feed on {city}.", "The larvae feed on {plants}."],
            "The larvae feed on {larvae_feed_on}",
        ),
        (["<It> had moved to {city}."], "ENT had moved to {moved_to}"),
        (["<It> is located {n} km away."], "ENT is located {distance} away"),
        (["<She> served one term.", "<She> served {n} terms."], "ENT served {number_of_terms} terms"),
        (["<It> is a spin-off of {firm}."], "ENT is a spin-off of {spin_off_of}"),
        (["<It> split in {year}."], "ENT split in {split_date}"),
        (["<It> was bought by {firm}."], "ENT was bought by {bought_by}"),
        (["<It> is the {nth} novel by {person}."], "ENT is the {novel_rank} novel by {novel_by}"),
        (
            ["<Her> {nth} book was published in {year}."],
            "ENT's book was published in {book_published_date}",
        ),
        (
            ["<It> lies {n} km north of {city}.", "<It> lies south of {city}."],
            "ENT lies {distance} {direction} of {direction_from}",
        ),
    ],
)
def test_variants_make_one_whole_pattern(learn, wordings, expected):
    found = learn(*wordings)
    assert list(found) == [expected]
    assert found[expected].support == 12 * len(wordings)


@pytest.mark.parametrize(
    "wording",
    [
        "<She> announced in {year} that the work was over.",
        "<It> is the {nth} bridge to collapse.",
        "<It> is one of {n} mills that survive.",
        "<It> was deemed in {year} to be safe.",
        "<She> cooked for the crew.",
    ],
)
def test_fragments_are_no_patterns(learn, wording):
    assert not learn(wording)


def test_a_slot_that_is_seldom_there_gets_a_pattern_of_its_own(learn):
    found = learn(*["<It> was built by {firm}."] * 7, "<It> was built by {firm} in {year}.", size=4)
    assert {text: one.support for text, one in found.items()} == {
        "ENT was built by {built_by}": 28,
        "ENT was built by {built_by} in {built_date}": 4,
    }


def test_a_pattern_has_a_variant_for_each_slot_alone(learn):
    (pattern,) = learn("<It> was built by {firm} in {year}.").values()
    assert pattern.text == "ENT was built by {built_by} in {built_date}"
    assert pattern.variants == ("ENT was built by {built_by}", "ENT was built in {built_date}")


def test_strays_and_one_documents_habit_make_no_patterns(label):
    mills = [[f"<It> was built in {1900 + n}."] for n in range(40)]
    people = [[f"<She> was born in {city}."] for city in CITIES[:4]]
    habit = [f"<It> was flooded in {1950 + n}." for n in range(8)]
    found = clause_patterns(label(*mills, *people, habit), None)
    assert [pattern.text for own in found.values() for pattern in own] == ["ENT was built in {built_date}"]


def test_copies_of_one_sentence(label):
    (document,) = label(["<It> was built by Ida Voss."])
    (pattern,) = clause_patterns([document] * 1000, None)[0]
    assert (pattern.text, pattern.support) == ("ENT was built by {built_by}", 1000)


def test_a_noun_tagged_as_a_verb_makes_no_pattern(learn):
    found = learn(
        "<The band> consists of vocalist and guitarist {person}, bassist Ola Berg, and drummer Jo Ek."
    )
    assert found
    assert all(text.startswith("ENT consists of") for text in found)


def test_a_participle_tagged_as_a_past_tense_gets_its_is(learn):
    found = learn("<Tin Airport> (TIN), sometimes referred to as {city} Airport, is an airport serving Oslo.")
    assert [text.partition(" {")[0] for text in found if "referred" in text] == ["ENT is referred to as"]


def test_braces_in_a_word_make_no_slot(label):
    texts = [[f"<It> was co{{x}}founded by {name}.", f"<It> was sold to {name}."] for name in PEOPLE]
    found = [one.text for own in clause_patterns(label(*texts), 3).values() for one in own]
    assert found == ["ENT was sold to {sold_to}"]


def test_a_part_is_not_the_subject_of_a_participle(learn):
    assert not any("played" in text for text in learn("<His> best score came when playing for {city}."))


def test_examples_of_dates_suit_the_preposition(learn):
    found = learn("<She> died on {n} May {year}.", "<She> died on {n} June {year}.", "<She> died in 1968.")
    assert "1968" not in found["ENT died on {death_date}"].slots[0].examples
