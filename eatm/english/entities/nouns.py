"""The nouns for what the entity is, and the descriptions, such as "the village", that refer to it."""

from collections.abc import Iterator, Sequence, Set

from eatm.english.entities.names import Names
from eatm.english.entities.syntax import MODIFIERS, SUBJECTS, TIES, Syntax, continuation
from eatm.text.parse import Mention

# Said of a thing as a whole, whatever it is: how it began, where it is, what it is called.
_IDENTIFYING_VERBS = frozenset(
    {"founded", "established", "formed", "opened", "located", "situated", "headquartered", "named", "known"}
)
_NEVER_KINDS = ("name", "word", "term", "title", "latter", "former", "first", "second", "last", "other")
_DEFINITE = frozenset({"the", "this"})
# English's general nouns, by which a text goes on to call a thing of any narrower kind.
VESSELS = frozenset({"ship", "warship", "vessel", "boat"})  # the things that it also calls "she"
_BODIES = frozenset({"company", "firm", "business", "organization", "organisation", "group", "team"})
_THINGS = VESSELS.union(
    ("building", "structure", "complex", "facility", "place", "venue", "establishment", "institution"),
    ("vehicle", "craft", "aircraft", "device", "machine", "instrument", "product", "software", "program"),
    ("work", "disease", "illness", "condition", "disorder", "substance", "species", "animal", "plant"),
    ("stream", "waterway", "carrier", "game", "system", "organism"),
)
# These would as often mean something else, and so need their narrower noun.
_EVERYDAY = {
    "novel": "book",
    "film": "movie",
    "drama": "film",
    "comedy": "film",
    "series": "show",
    "band": "group",
    "tributary": "river",
}
_SHORTEST_STEM = 5
_EARLY = 4  # sentences


def predicate_nouns(sentence: Syntax, verb: int) -> Iterator[str]:
    """What a copula calls its subject: "a moth", "a species of moth", "one of the largest moths"."""
    tokens = sentence.tokens
    nouns = sentence.dependents(verb, ("attr",))
    for noun in nouns:
        if tokens[noun].pos in ("NOUN", "PROPN"):
            yield from (sentence.words[noun], tokens[noun].lemma.lower())
        nouns += sentence.dependents(noun, ("conj",))
        for preposition in sentence.dependents(noun, ("prep",)):
            if sentence.words[preposition] == "of":
                for member in sentence.dependents(preposition, ("pobj",)):
                    is_bare = tokens[member].tag == "NN" and not sentence.dependents(member, ("det", "poss"))
                    nouns += [member] if is_bare or sentence.words[noun] == "one" else []


def has_maker(first: Syntax) -> bool:
    """The first sentence credits the entity to some body, which "they" or a new noun could then mean."""
    tokens = first.tokens
    for index in [i for i in first.places({"by", "'s"}) if (first.copula or i + 1) <= i < len(tokens) - 1]:
        if first.words[index] == "by" and _IDENTIFYING_VERBS.isdisjoint(first.words[:index]):
            if tokens[index - 1].pos != "VERB" or not tokens[index + 1].ner.endswith("PERSON"):
                return True
        elif first.words[index] == "'s" and tokens[index].dep == "case" and not first.is_name_word(index + 1):
            return True
    return False


def read_kinds(names: Names, sentences: Sequence[Syntax], pronouns: Set[str]) -> frozenset[str]:
    """The nouns that the text gives or implies."""
    first = sentences[0]
    stated = {names.qualifier} - {""}
    if names.opening:
        stated.update(predicate_nouns(first, first.copula or first.root))
    if "it" not in pronouns:
        is_afloat = "she" in pronouns and any(sentence.places(VESSELS) for sentence in sentences)
        implied = _unexplained(sentences, stated) if is_afloat else ()
        return VESSELS.intersection(implied) | stated
    for start, _ in () if names.opening else first.find(names.full)[:1]:  # "a pub called X", "the book, X,"
        before = [i for i in range(start) if first.words[i] not in ("called", "named", "the", ",", '"')]
        stated.update(first.words[i] for i in before[-1:] if first.tokens[i].tag == "NN")
    for sentence in sentences[bool(names.opening) :]:
        is_named = sentence.subject is not None and sentence.words[sentence.subject] in names.words
        if sentence.tokens[sentence.root].lemma == "be" and (is_named or sentence is continuation(sentences)):
            stated.update(predicate_nouns(sentence, sentence.root))
    own = {word for words in names.parts if len(words) > 1 for word in (words[0], words[-1])}
    kinds = stated | own | {_EVERYDAY[kind] for kind in stated if kind in _EVERYDAY}
    stems = tuple(word for word in own if len(word) >= _SHORTEST_STEM)
    endings = " ".join(stated) + " "  # "the volcano" for a stratovolcano
    definites = _unexplained(sentences, kinds)
    may_infer = bool(definites) and not has_maker(first)
    # Something made by somebody has parts that act, such as a story that follows a hero.
    is_made = "by" in first.words and _IDENTIFYING_VERBS.isdisjoint(first.words)
    early = () if is_made else sentences[:_EARLY]
    for noun, uses in definites.items():
        sentence, index = uses[0]
        is_general = noun in _THINGS or (may_infer and noun in _BODIES)
        is_general = is_general and index == sentence.subject and sentence in sentences[:_EARLY]
        is_akin = noun.startswith(stems) or (len(noun) >= _SHORTEST_STEM and f"{noun} " in endings)
        if is_general or is_akin or (may_infer and _is_topic(uses, early)):
            kinds.add(noun)
    return frozenset(kinds)


def _unexplained(sentences: Sequence[Syntax], kinds: Set[str]) -> dict[str, list[tuple[Syntax, int]]]:
    """The uses of "the N", for each noun that the text has not introduced as something else."""
    uses: dict[str, list[tuple[Syntax, int]]] = {}
    introduced = {*kinds, *_NEVER_KINDS, *TIES}
    for sentence in sentences:
        for index, token in enumerate(sentence.tokens):
            if token.tag != "NN" or token.dep in MODIFIERS or (noun := sentence.words[index]) in introduced:
                continue
            if sentence.word(index - 1) in _DEFINITE and sentence.word(index + 1) != "of":
                uses.setdefault(noun, []).append((sentence, index))
            elif noun not in uses and token.dep != "attr":
                introduced.add(noun)
    return uses


def _is_topic(uses: Sequence[tuple[Syntax, int]], early: Sequence[Syntax]) -> bool:
    """A noun that needs no introduction is the entity if it is identified, kept to, or soon acts or owns."""
    topical = 0
    for sentence, index in uses:
        owns = sentence.word(index + 1) == "'s" and sentence.tokens[index].head == sentence.subject
        is_pointed_at = sentence.word(index - 1) == "this" and sentence.tokens[index].dep != "npadvmod"
        is_subject = index == sentence.subject and _is_unrestricted(sentence, index)
        if is_subject and sentence.words[sentence.root] in _IDENTIFYING_VERBS:
            return True
        if sentence in early and (owns or (is_subject and sentence.dependents(sentence.root, ("dobj",)))):
            return True
        topical += owns or is_subject or is_pointed_at
    return topical >= 2


def descriptions(kinds: Set[str], opening: Syntax, sentence: Syntax, is_person: bool) -> Iterator[Mention]:
    """Such as "the village", "this small village" and "the Varnby village"."""
    for index in sentence.places(kinds):
        token = sentence.tokens[index]
        if token.dep in MODIFIERS or token.dep in ("attr", "appos") or not _is_unrestricted(sentence, index):
            continue
        if (is_person or not token.word.islower()) and token.dep not in SUBJECTS and token.dep != "poss":
            continue
        first, end = sentence.base_phrase(index)
        if sentence.word(index - 1) in _DEFINITE:
            yield index - 1, end
        elif sentence.words[first] == "this":
            yield first, end
        elif sentence.words[first] == "the" and sentence is not opening:
            # The modifiers are its name, or those that the first sentence puts before the same noun.
            found = opening.find([sentence.spelling((first + 1, index))])
            if any(start <= 1 or opening.word(past) == sentence.words[index] for start, past in found):
                yield first, end


def _is_unrestricted(sentence: Syntax, noun: int) -> bool:
    """Nothing after the noun picks out another of its kind, as in "the village of X"."""
    if sentence.word(noun + 1) in ("of", "-", '"', "next", "opposite") or sentence.is_name_word(noun + 1):
        return False
    if sentence.word(noun + 1) in (",", "(", "'s") or sentence.root < noun == sentence.subject:
        return True  # parsers attach the verb of "Never was the tower used" to the noun
    restricting = ("relcl", "acl", "prep") if sentence.tokens[noun].dep in SUBJECTS else ("relcl", "acl")
    return not sentence.dependents(noun, restricting)
