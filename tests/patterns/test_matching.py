from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eatm.errors import EatmError
from eatm.io.document import Document
from eatm.patterns.facts import read_facts
from eatm.patterns.labelled import LabelledDocument
from eatm.patterns.matching import Matcher
from eatm.patterns.notation import check_pattern
from eatm.patterns.template import Aspect, Pattern, Slot, Template
from eatm.text.parse import ParsedDocument, Sentence, Token, pack

# Slots as they are learned. Any other name is a typed slot, with neither type nor examples.
LEARNED = {
    slot.name: slot
    for slot in [
        *(Slot(name, "date", ("1950",)) for name in ("date", "year", "born", "died", "start", "end")),
        *(Slot(name, "person", ("Ann Lee",)) for name in ("director", "writer", "cast", "role")),
        *(Slot(name, "place", ("Oslo",)) for name in ("place", "region", "nationality")),
        *(Slot(name, "other", ("green things",)) for name in ("genre", "food", "occupation", "part", "what")),
        Slot("award", "other", ("Golden Spoon",)),
        Slot("university", "organisation", ("Yale",)),
        Slot("direction", "other", ("north",)),
        Slot("rank", "quantity", ("third",)),
        Slot("size", "quantity", ("3 mm",)),
    ]
}
DIRECTED, STARS = "ENT was directed by {director}", "ENT stars {cast}"
BORN, DIED = "ENT was born on {born} in {place}", "ENT died on {died}"
FILM, AWARD = "ENT is a {year} {nationality} {genre} film", "ENT received {award}"
SERVES = "ENT serves {cuisine}"

# Patterns, a sentence, and its facts.
CASES = {
    "neighbouring slots": (
        [FILM],
        "<Tin> is a 1988 Swedish crime film.",
        "year=1988; nationality=Swedish; genre=crime",
    ),
    "a modifier may lack": ([FILM], "<Tin> is a 1988 crime film.", "year=1988; genre=crime"),
    "another noun": ([FILM], "<Tin> is a 1988 Swedish crime novel.", ""),
    "reduced clause": ([DIRECTED], "<Tin> is a crime film directed by Ida Voss.", "director=Ida Voss"),
    "relative clause": ([DIRECTED], "<Tin> is a film that was directed by Ida Voss.", "director=Ida Voss"),
    "active voice": ([DIRECTED], "Ida Voss directed <the film>.", "director=Ida Voss"),
    "about another thing": ([DIRECTED], "<Tin> is based on a play directed by Ida Voss.", ""),
    "shared agent": (
        [DIRECTED, "ENT was written by {writer}"],
        "<Tin> is a film written and directed by Ida Voss.",
        "director=Ida Voss; writer=Ida Voss",
    ),
    "list": (
        [STARS, DIRECTED],
        "<Tin> is a film starring Ola Berg, Mary Quill and Tom Ash and directed by Ida Voss.",
        "cast=Ola Berg; cast=Mary Quill; cast=Tom Ash; director=Ida Voss",
    ),
    "parallel list": (
        ["ENT stars {cast} as {role}"],
        "<It> stars Ola Berg as Hamlet, Mary Quill as Ophelia and Tom Ash as Horatio.",
        "cast=Ola Berg; role=Hamlet; cast=Mary Quill; role=Ophelia; cast=Tom Ash; role=Horatio",
    ),
    "brackets": (
        [BORN, DIED],
        "<Odo Brell> (4 May 1901 in Bergen – 2 June 1980) was a chemist.",
        "born=4 May 1901; place=Bergen; died=2 June 1980",
    ),
    "brackets with a birth name": (
        ["ENT was born on {born}", DIED],
        "<Odo Brell> (born Otto Prell; May 4, 1901 – June 2, 1980) was a chemist.",
        "born=May 4, 1901; died=June 2, 1980",
    ),
    "years of a thing": ([DIED], "<The magazine> (1950–1961) was a weekly.", ""),
    "fronted clause": (
        ["ENT was born in {place}, {region}"],
        "Born in Dayton, Ohio, <he> studied law.",
        "place=Dayton; region=Ohio",
    ),
    "fronted date, other article": (
        ["ENT received a PhD from {university} in {year}"],
        "In 1961, <she> received <her> Ph.D. from the University of Tartu.",
        "year=1961; university=University of Tartu",
    ),
    "a degree is no award": ([AWARD], "<She> received <her> PhD in 1961.", ""),
    "a name with a topic": (
        [AWARD],
        "<She> received the 1999 Lind Prize in Chemistry.",
        "award=Lind Prize in Chemistry",
    ),
    "occupations": (
        ["ENT is a {nationality} {occupation}"],
        "<Odo Brell> was a Danish organic chemist and writer.",
        "nationality=Danish; occupation=organic chemist; occupation=writer",
    ),
    "left-out verb": (
        ["ENT lies {direction} of {place}"],
        "<It> lies approximately north-west of Varn and east of the capital Oslo.",
        "direction=north-west; place=Varn; direction=east; place=Oslo",
    ),
    "a part": (["The wingspan is {size}"], "<Its> wingspan is about 30–34 mm.", "size=about 30–34 mm"),
    "a part of something else": (["The wingspan is {size}"], "The wingspan of the eagle is 2 m.", ""),
    "a fallback yields": (
        ["The {part} feeds on {what}", "The larvae feed on {food}"],
        "The larvae feed on dead leaves.",
        "food=dead leaves",
    ),
    "a fallback serves": (
        ["The {part} feeds on {what}", "The larvae feed on {food}"],
        "The adults feed on nectar.",
        "part=adults; what=nectar",
    ),
    "overlapping patterns": (
        [AWARD, "ENT received {award} in {year}"],
        "<He> received the Lind Medal in 1970.",
        "award=Lind Medal; year=1970",
    ),
    "another object": (["ENT opened in {year}"], "<It> opened a second shop in 1970.", ""),
    "a range": (
        ["ENT taught from {start} to {end}"],
        "<He> taught from 1950 to 1960.",
        "start=1950; end=1960",
    ),
    "no wider place": (["ENT was born in {place}, {region}"], "<He> was born in Dayton.", "place=Dayton"),
    "a campus is no second school": (
        ["ENT studied at {university}"],
        "<He> studied at Yale University and the University of Kent, Canterbury.",
        "university=Yale University; university=University of Kent",
    ),
    "a rank must be there": (["ENT is the {rank} book by {writer}"], "<It> is a book by Ida Voss.", ""),
    "a count like a year": (
        ["ENT has a population of {size}"],
        "<It> has a population of 1950.",
        "size=1950",
    ),
    "a handed-on subject": ([AWARD], "<He> went on to receive the Lind Medal.", "award=Lind Medal"),
    "handed on and negated": ([AWARD], "<He> did not manage to receive the Lind Medal.", ""),
    "began": (["ENT sells {food}"], "In 1950 <it> began selling soup.", "food=soup"),
    "to as": (["ENT is referred to as {award}"], "<It> is often referred to as Old Tin.", "award=Old Tin"),
    "a number of": (["ENT sells {food}"], "<It> sells a number of soups.", "food=soups"),
    "an owner": (["ENT is based on {what}"], "<It> is based on Ida Voss's diary.", "what=Ida Voss's diary"),
    "an owner in a name": (
        ["ENT is known by the common name {what}"],
        "<It> is known by the common name Voss's sedge.",
        "what=Voss's sedge",
    ),
    "a shared complement": (
        ["ENT is known for {what}"],
        "<She> is known for the discovery and study of comets.",
        "what=discovery and study of comets",
    ),
    "quotes are closed": (
        ["ENT is known for {what}"],
        '<She> is known for a new translation of "Tin Soup."',
        'what=new translation of "Tin Soup."',
    ),
    "examples are left out": (
        ["ENT is known for {what}"],
        "<She> is known for the study of metals such as tin.",
        "what=study of metals",
    ),
    "an adjective is no position": (["ENT became {what}"], "<He> became famous.", ""),
    "a participle inside a phrase": (
        ["ENT is a novel by {writer}"],
        "<Tin> is a Lind Prize winning novel by Ida Voss.",
        "writer=Ida Voss",
    ),
    "a reflexive": ([DIRECTED], "<The film> itself was directed by Ida Voss.", "director=Ida Voss"),
    "a caption": (["The music was written by {writer}"], "Music written by Ida Voss.", "writer=Ida Voss"),
    "a measure after a noun": (["The fruit is {what}"], "The fruit is a dry pod 2 mm long.", "what=dry pod"),
    "a lost measure": (["ENT grows to {what}"], "<It> grows to a length of , in ponds.", ""),
    "an adjective's complement": (
        ["ENT is {what}"],
        "<It> is native to northern hills.",
        "what=native to northern hills",
    ),
    "not": ([AWARD], "<He> did not receive the Lind Medal.", ""),
    "never": ([DIRECTED], "<It> was never written or directed by Ida Voss.", ""),
    "but": ([AWARD], "<He> did not receive the Lind Medal, but received the Voss Cup.", "award=Voss Cup"),
    "whether": ([AWARD], "Nobody knows whether <he> received the Lind Medal.", ""),
    "typed": (
        [SERVES],
        "<The cafe> served Thai food, pizza and salads.",
        "cuisine=Thai food; cuisine=pizza; cuisine=salads",
    ),
    "typed, negated": ([SERVES], "<It> does not serve pizza.", ""),
    "not, or": ([SERVES, "ENT offers {what}"], "<It> does not serve pizza or offer delivery.", ""),
    "never, or": ([SERVES, "ENT offers {what}"], "<It> never served pizza or offered delivery.", ""),
    "neither, nor": ([SERVES, "ENT offers {what}"], "<It> neither serves pizza nor offers delivery.", ""),
    "not, and": (["ENT offers {what}"], "<It> does not serve pizza and offers delivery.", "what=delivery"),
    "a negated subject": ([SERVES], "Neither Brell's nor <the cafe> serves pizza.", ""),
    "typed, if": ([SERVES], "Nobody knows if <it> serves pizza.", ""),
    "nothing": ([SERVES, "ENT offers {what}"], "<It> serves nothing and offers none.", ""),
    "not only": (
        ["ENT sells {food}"],
        "<It> sells not only pizza but also pasta.",
        "food=pizza; food=pasta",
    ),
    "not only, with verbs": (
        ["ENT sells {food}", "ENT offers {what}"],
        "<It> not only sells pizza but also offers delivery.",
        "food=pizza; what=delivery",
    ),
    "a chart place": (["ENT reached #1 in {year}"], "<It> reached #1 in 1970.", "year=1970"),
    "another chart place": (["ENT reached #1 in {year}"], "<It> reached #2 in 1970.", ""),
    "a numbered slot": (["ENT peaked at number {peak}"], "<It> peaked at number 4.", "peak=number 4"),
    "a slot after #": (["ENT peaked at #{peak}"], "<It> peaked at No. 4.", "peak=No. 4"),
    "a numbered street": (
        ["ENT is located at {place}"],
        "<It> is located at 65 East 55th Street.",
        "place=65 East 55th Street",
    ),
    "a street with an ordinal alone": (
        ["ENT is located on {place}"],
        "<It> is located on 55th Street.",
        "place=55th Street",
    ),
    "a count before a noun": (["ENT has {stores} stores"], "<It> has 40 retail stores.", "stores=40"),
    "a count and a kind": (["ENT has {n} {kind} stores"], "<It> has 40 retail stores.", "n=40; kind=retail"),
    "a rank before a name": (["ENT is the {rank} film"], "<It> is the 10th Bond film.", "rank=10th"),
    "a numbered slot takes no name": (["ENT peaked at number {peak}"], "<It> peaked at Easter.", ""),
    "typed as a headline": (["ENT opened in {opening}"], "<It> was opened in 1970.", "opening=1970"),
    "typed, the other voice": (["ENT bought {firm}"], "<It> was bought by Acme.", ""),
    "typed in lower case": (["Ent serves {cuisine}"], "<It> serves pizza.", "cuisine=pizza"),
    "a name like an owner": (["ENT is owned by {writer}"], "<It> is owned by Wendy's.", "writer=Wendy's"),
    "typed, no": ([SERVES], "<It> serves no meat.", ""),
    "typed, but not": ([SERVES], "<It> serves pizza but not pasta.", "cuisine=pizza"),
    "typed beats learned": (["ENT serves {food}", SERVES], "<It> serves pizza.", "cuisine=pizza"),
    "typed with a pronoun": (["It seats {seats} guests"], "<The hall> seats 80 guests.", "seats=80"),
    "typed subject": (["{maker} founded ENT"], "Ida Voss founded <the firm> in 1950.", "maker=Ida Voss"),
    "typed, two clauses": (
        ["ENT is a film directed by {maker}"],
        "<Tin> is a 1988 film directed by Ida Voss and Tom Ash.",
        "maker=Ida Voss; maker=Tom Ash",
    ),
    "typed, inside a name": (
        ["ENT won the Lind Prize in {topic}"],
        "<She> won the Lind Prize in Chemistry.",
        "topic=Chemistry",
    ),
    "typed, fronted": (
        ["In {founding_year}, ENT moved to {town}"],
        "In 1950, <she> moved to Bergen.",
        "founding_year=1950; town=Bergen",
    ),
}


def matcher_of(*texts):
    def pattern(number, text):
        slots = tuple(slot for name, slot in LEARNED.items() if f"{{{name}}}" in text)
        return Pattern(f"7.{number}", text, 0, slots)

    return Matcher(Template((Aspect(7, "", (), tuple(pattern(*p) for p in enumerate(texts, 1))),)))


@pytest.mark.parametrize("case", CASES)
def test_facts(label, case):
    patterns, marked, expected = CASES[case]
    (document,) = label(["Something else comes first.", marked])
    facts = read_facts(matcher_of(*patterns), document)[1].facts
    assert "; ".join(f"{fact.slot}={fact.value}" for fact in facts) == expected
    for fact in facts:
        assert document.parsed.document.text[fact.start :].startswith(fact.value)
        assert (fact.aspect, fact.doc) == (7, 0)


def test_patterns_without_slots_are_reported(label):
    (document,) = label(["<It> is out of print."])
    reading = read_facts(matcher_of(STARS, "ENT is out of print"), document)[0]
    assert [(aspect, pattern.id) for aspect, pattern in reading.patterns] == [(7, "7.2")]
    assert reading.facts == []


@pytest.mark.parametrize(
    ("slot", "value"),
    [
        (Slot("when", "other", ("1950",)), "1970"),
        (Slot("where", "work", ("Oslo",)), "Bergen"),
        (Slot(None, "date"), "1970"),
    ],
)
def test_renamed_retyped_and_unnamed_slots_match(label, slot, value):
    text = "ENT opened in " + (f"{{{slot.name}}}" if slot.name else "?")
    matcher = Matcher(Template((Aspect(0, "", (), (Pattern("0.1", text, 0, (slot,)),)),)))
    (document,) = label(["<It> opened in Bergen in 1970."])
    facts = read_facts(matcher, document)[0].facts
    assert [(fact.slot, fact.type, fact.value) for fact in facts] == [
        (slot.name or slot.type, slot.type, value)
    ]


def test_a_slot_takes_nationalities_like_its_examples(label):
    pattern = Pattern("0.1", "ENT serves {style} food", 0, (Slot("style", "other", ("Italian", "Thai")),))
    (document,) = label(["<It> serves Mexican food."])
    facts = read_facts(Matcher(Template((Aspect(0, "", (), (pattern,)),))), document)[0].facts
    assert [fact.value for fact in facts] == ["Mexican"]


def test_a_list_of_500_names(label):
    names = [
        f"{first} {a}{b}son"
        for first, a, b in product(
            ["Ann", "Tom", "Ida", "Ola"],
            "BDFGHKLMNPRST",
            ["a", "e", "i", "o", "u", "al", "el", "il", "ol", "ul"],
        )
    ][:500]
    (document,) = label([f"<The film> starred {', '.join(names[:-1])} and {names[-1]}."])
    assert [fact.value for fact in read_facts(matcher_of(STARS), document)[0].facts] == names


@pytest.mark.parametrize("piece", [" of the son", " in a town near Oslo", ", which lies", " (and"])
def test_a_very_long_sentence(label, piece):
    (document,) = label(
        ["<He> received the Lind Medal as a friend" + piece * (2000 // len(piece.split())) + "."]
    )
    matcher = matcher_of(AWARD, "ENT received {a} as {b} of {c} near {d} in Peru")
    assert [fact.value for fact in read_facts(matcher, document)[0].facts] == ["Lind Medal"]


WORDS = """is was born in of by and , ( ) " - – 1950 May 3 no . Ida Voss directed stars serves a the film
    north most 's if began to number names"""
TAGS = "NN NNS NNP VBD VBZ VBN VBG VB IN DT CC , CD JJ RB PRP PRP$ POS $"


@settings(max_examples=200)
@given(st.data())
def test_any_parse_gives_facts_that_are_in_the_text(data):
    words = data.draw(st.lists(st.sampled_from(WORDS.split()), max_size=14))
    text, tokens = "", []
    for word in words:
        tag, ner = (
            data.draw(st.sampled_from(TAGS.split())),
            data.draw(st.sampled_from(["", "B-NORP", "I-ORG"])),
        )
        head, dep = (
            data.draw(st.integers(0, len(words) - 1)),
            data.draw(st.sampled_from(["nsubj", "amod", "conj"])),
        )
        tokens.append(Token(word, len(text), len(text) + len(word), word, "X", tag, head, dep, ner))
        text += word + data.draw(st.sampled_from([" ", " ", ""]))
    mentions = ((0, 1),) if words else ()
    parsed = ParsedDocument(Document(text), pack([Sentence(0, len(text), tuple(tokens))]))
    document = LabelledDocument(parsed, [0], [()], [mentions])
    for fact in read_facts(matcher_of(FILM, DIRECTED, STARS, BORN, SERVES, "{x} is {y}"), document)[0].facts:
        assert fact.value and text[fact.start :].startswith(fact.value)


@pytest.mark.parametrize(
    ("text", "slots", "complaint"),
    [
        ("ENT serves {cuisine", (), "do not pair up"),
        ("ENT serves {{cuisine}}", (), "do not pair up"),
        ("ENT serves { }", (), "has no name"),
        ("ENT flies from {month} to {month}", (), "twice"),
        ("ENT {thing}", (), "no words"),
        ("", (), "no words"),
        ("ENT serves {cuisine}", (Slot("food", "other"),), "has no slot food"),
        ("ENT serves {cuisine}", (Slot("cuisine", "food"),), "is not known"),
    ],
)
def test_malformed_patterns(text, slots, complaint):
    with pytest.raises(EatmError, match=complaint):
        check_pattern(text, slots)
