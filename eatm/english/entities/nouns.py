"""The nouns for what the entity is, and the descriptions, such as "the village", that refer to it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence, Set

from eatm.english.entities.names import Names
from eatm.english.entities.syntax import MODIFIERS, SUBJECTS, Syntax
from eatm.text.parse import Mention

# Said of a thing as a whole, whatever it is: how it began, where it is, what it is called.
_IDENTIFYING_VERBS = frozenset(
    {"founded", "established", "formed", "opened", "located", "situated", "headquartered", "named", "known"}
)
_NEVER_KINDS = ("name", "word", "term", "title", "latter", "former", "first", "second", "last", "other")
_DEFINITE = frozenset({"the", "this"})
# The everyday word by which a text goes on to call a thing of the kind.
_EVERYDAY = {
    "novel": "book",
    "film": "movie",
    "movie": "film",
    "series": "show",
    "sitcom": "show",
    "band": "group",
}
_SHORTEST_STEM = 5
_EARLY_SENTENCES = 4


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
                nouns += (
                    member
                    for member in sentence.dependents(preposition, ("pobj",))
                    if sentence.words[noun] == "one"
                    or (tokens[member].tag == "NN" and not sentence.dependents(member, ("det", "poss")))
                )


def has_maker(first: Syntax) -> bool:
    """The first sentence credits the entity to some body, which "they" or a new noun could then mean."""
    tokens = first.tokens
    for index in range(first.copula or len(tokens), len(tokens) - 1):
        if first.words[index] == "by" and _IDENTIFYING_VERBS.isdisjoint(first.words[:index]):
            if tokens[index - 1].pos != "VERB" or not tokens[index + 1].ner.endswith("PERSON"):
                return True
        elif first.words[index] == "'s" and tokens[index].dep == "case" and not first.is_name_word(index + 1):
            return True
    return False


def read_kinds(names: Names, sentences: Sequence[Syntax]) -> frozenset[str]:
    """The nouns that the text gives or implies."""
    first = sentences[0]
    stated = {names.qualifier} - {""}
    if names.opening:
        stated.update(predicate_nouns(first, first.copula or first.root))
    for sentence in sentences[1:]:
        subject = sentence.subject
        is_named = subject is not None and sentence.words[subject] in names.words
        if is_named and sentence.tokens[sentence.root].lemma == "be":
            stated.update(predicate_nouns(sentence, sentence.root))
    own = {word for words in names.parts if len(words) > 1 for word in (words[0], words[-1])}
    stems = tuple(word for word in own if len(word) >= _SHORTEST_STEM)
    kinds = stated | own | {_EVERYDAY[kind] for kind in stated if kind in _EVERYDAY}
    definites = _unexplained_definites(sentences, kinds)
    if not definites:
        return frozenset(kinds)
    may_infer = not has_maker(first)
    # Something made by somebody has parts that act, such as a story that follows a hero.
    is_made = "by" in first.words and _IDENTIFYING_VERBS.isdisjoint(first.words)
    early = () if is_made else sentences[:_EARLY_SENTENCES]
    for noun, uses in definites.items():
        is_compounded = len(noun) >= _SHORTEST_STEM and any(kind.endswith(noun) for kind in stated)
        if is_compounded or noun.startswith(stems) or (may_infer and _is_topic(uses, early)):
            kinds.add(noun)
    return frozenset(kinds)


def _unexplained_definites(
    sentences: Sequence[Syntax], kinds: Set[str]
) -> dict[str, list[tuple[Syntax, int]]]:
    """The uses of "the N", for each noun that the text has not introduced as something else."""
    uses: dict[str, list[tuple[Syntax, int]]] = defaultdict(list)
    introduced = {*kinds, *_NEVER_KINDS}
    for sentence in sentences:
        for index, token in enumerate(sentence.tokens):
            if token.tag != "NN" or token.dep in MODIFIERS or (noun := sentence.words[index]) in introduced:
                continue
            if sentence.word(index - 1) in _DEFINITE and sentence.word(index + 1) != "of":
                uses[noun].append((sentence, index))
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


def description_mentions(kinds: Set[str], names: Names, sentence: Syntax) -> Iterator[Mention]:
    """Such as "the village", "this small village" and "the Varnby village"."""
    for index in sentence.places(kinds):
        token = sentence.tokens[index]
        if token.dep in MODIFIERS or token.dep in ("attr", "appos") or not _is_unrestricted(sentence, index):
            continue
        if not (token.word.islower() or token.dep in SUBJECTS or token.dep == "poss"):
            continue
        first, end = sentence.base_phrase(index)
        if sentence.word(index - 1) in _DEFINITE:
            yield index - 1, end
        elif sentence.words[first] == "this" or (
            sentence.words[first] == "the" and sentence.spelling((first + 1, index)) in names.full
        ):
            yield first, end


def _is_unrestricted(sentence: Syntax, noun: int) -> bool:
    """Nothing after the noun picks out another of its kind, as in "the village of X"."""
    if sentence.word(noun + 1) in ("of", "-", '"') or sentence.is_name_word(noun + 1):
        return False
    if sentence.word(noun + 1) in (",", "(", "'s"):
        return True
    restricting = ("relcl", "acl", "prep") if sentence.tokens[noun].dep in SUBJECTS else ("relcl", "acl")
    return not sentence.dependents(noun, restricting)
