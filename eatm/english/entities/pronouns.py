"""Which pronouns stand for the entity, and which of their uses do."""

import re
from collections.abc import Collection, Sequence

from eatm.english.entities.names import Names
from eatm.english.entities.nouns import has_maker, predicate_nouns
from eatm.english.entities.syntax import SUBJECTS, Syntax
from eatm.text.parse import Mention

_PRONOUNS = {
    **dict.fromkeys(("he", "him", "his"), "he"),
    **dict.fromkeys(("she", "her", "hers"), "she"),
    **dict.fromkeys(("it", "its"), "it"),
    **dict.fromkeys(("they", "them", "their"), "they"),
}
_OBJECTS = frozenset({"dobj", "dative", "pobj"})
_OPENING_SENTENCES = 4
_VOTING_SENTENCES = 10
PERSONAL = ("he", "she")
_PERSONAL_WORDS = frozenset(word for word, pronoun in _PRONOUNS.items() if pronoun in PERSONAL)
_YEAR = re.compile(r"\d{3,4}")
_BIRTH = frozenset({"born", "nee", "b.", "died"})


def read_pronouns(names: Names, sentences: Sequence[Syntax]) -> frozenset[str]:
    """One of "he", "she" and "it", the last with "they" beside it for a plural or a group."""
    first = sentences[0]
    is_introduced = names.opening or not names.words or first.word(first.subject or 0) in _PERSONAL_WORDS
    if not (is_introduced or any(_is_named_subject(names, sentence) for sentence in sentences)):
        return frozenset({"it"})  # a life is not told without the name, whereas a plot is
    if person := _personal_pronoun(sentences[:_VOTING_SENTENCES], names.opening):
        return frozenset({person})
    is_plural = names.opening and (first.word(first.copula or 0) in ("are", "were") or _is_group(sentences))
    return frozenset({"it", "they"} if is_plural else {"it"})


def _personal_pronoun(sentences: Sequence[Syntax], opening: Mention | None) -> str | None:
    """A person has life dates after the name, or is mostly "he" or "she" without being made by anybody."""
    first = sentences[0]
    name_end, copula = (opening[1], first.copula or opening[1]) if opening else (0, 0)
    aside = first.words[name_end:copula]
    is_born = not _BIRTH.isdisjoint(aside)
    has_life_span = first.word(copula) == "was" and len(_YEAR.findall(" ".join(aside))) >= 2
    if not (is_born or has_life_span or any(sentence.places(_PERSONAL_WORDS) for sentence in sentences)):
        return None
    votes = _votes(sentences, name_end, set(predicate_nouns(first, copula)) if opening else set())
    person = max(PERSONAL, key=votes.__getitem__)
    if is_born or (has_life_span and votes[person] >= votes["it"]):
        return person
    is_made = opening and "by" in first.words[copula:] and not _has_who(first, copula)
    return person if votes[person] > votes["it"] + votes["they"] and not is_made else None


def _votes(sentences: Sequence[Syntax], name_end: int, kinds: set[str]) -> dict[str, float]:
    """Pronouns count for more in main clauses and early on. A subject like "the film" counts for "it"."""
    votes = dict.fromkeys(_PRONOUNS.values(), 0.0)
    voters = kinds.union(_PRONOUNS)
    for number, sentence in enumerate(sentences):
        for index in sentence.places(voters):
            word, token = sentence.words[index], sentence.tokens[index]
            if not number and index < name_end:
                continue
            if word in _PRONOUNS:
                votes[_PRONOUNS[word]] += (3 if token.head == sentence.root else 1) / (number + 2)
            elif sentence.word(index - 1) == "the" and token.dep in SUBJECTS:
                votes["it"] += 6 / (number + 2)
    return votes


def _is_named_subject(names: Names, sentence: Syntax) -> bool:
    return any(sentence.tokens[index].dep in (*SUBJECTS, "poss") for index in sentence.places(names.words))


def _has_who(sentence: Syntax, copula: int) -> bool:
    """The first sentence calls its subject "who", or "his", before it credits anybody else."""
    words = sentence.words[copula : sentence.words.index("by", copula)]
    return any(word in ("who", "whose") or _PRONOUNS.get(word) in PERSONAL for word in words)


def _is_group(sentences: Sequence[Syntax]) -> bool:
    """The text soon says "they", with no plural in sight for it to mean, and credits no maker."""
    for number, sentence in enumerate(sentences[:_OPENING_SENTENCES]):
        for index in sentence.places({"they", "their"})[:1]:
            if not any(
                token.tag in ("NNS", "NNPS") or token.dep == "conj" for token in sentence.tokens[:index]
            ):
                return not has_maker(sentences[0])
        if number and any(sentence.tokens[index].tag == "NNS" for index in sentence.subjects):
            break
    return False


class Focus:
    """Follows a text's subjects, sentence by sentence. A pronoun means the latest one that it agrees with."""

    def __init__(self, pronouns: Collection[str]) -> None:
        self._on_entity = dict.fromkeys(pronouns, True)
        self._words = {"this", *(word for word, pronoun in _PRONOUNS.items() if pronoun in pronouns)}

    def pronoun_mentions(self, sentence: Syntax, others: Sequence[Mention]) -> list[Mention]:
        """`others` are the sentence's names and descriptions of the entity."""
        covered = {index for mention in others for index in range(*mention)}
        pronouns = sentence.places(self._words)
        if not pronouns:
            self._move(sentence, covered)
            return []
        on_entity = dict(self._on_entity)
        if sentence.subject in covered:
            on_entity = dict.fromkeys(on_entity, True)
        found = []
        for index in sorted({*covered, *sentence.subjects, *pronouns}):
            if index > pronouns[-1]:
                break
            relation = sentence.tokens[index].dep
            pronoun = _PRONOUNS.get(sentence.words[index], "")
            if index in covered:
                if relation in SUBJECTS or relation in ("poss", "dobj"):
                    on_entity = dict.fromkeys(on_entity, True)
            elif pronoun in on_entity:
                # In "X praised her", the subject is the one person who cannot be meant.
                is_meant = on_entity[pronoun] or (pronoun in PERSONAL and relation in _OBJECTS)
                if is_meant and _is_referring(sentence, index):
                    found.append(index)
            elif index == sentence.subject and on_entity.get("it") and _is_defining_this(sentence, index):
                found.append(index)
            elif relation in SUBJECTS:
                for candidate in on_entity:
                    on_entity[candidate] &= not _agrees(sentence, index, candidate)
        self._move(sentence, covered.union(found))
        return [(index, index + 1) for index in found]

    def _move(self, sentence: Syntax, covered: Collection[int]) -> None:
        if sentence.subject is None or "it" not in self._on_entity:  # a person stays the topic throughout
            return
        # A sentence about its name, its size or one of its parts is still about the entity.
        stays = min(covered, default=sentence.root) < sentence.root or _states_amount(sentence)
        for pronoun in self._on_entity:
            if stays:
                self._on_entity[pronoun] = True
            elif _agrees(sentence, sentence.subject, pronoun):
                self._on_entity[pronoun] = False


def _is_defining_this(sentence: Syntax, index: int) -> bool:
    return sentence.words[index : index + 3] in (["this", "is", "a"], ["this", "is", "an"])


def _states_amount(sentence: Syntax) -> bool:
    after = sentence.tokens[sentence.root + 1 : sentence.root + 3]
    return sentence.tokens[sentence.root].lemma == "be" and any(token.pos == "NUM" for token in after)


def _agrees(sentence: Syntax, noun: int, pronoun: str) -> bool:
    token = sentence.tokens[noun]
    if token.pos not in ("NOUN", "PROPN"):
        return False
    is_plural = token.tag in ("NNS", "NNPS") or bool(sentence.dependents(noun, ("conj",)))
    if pronoun == "they" or is_plural:
        return is_plural and pronoun == "they"
    return token.ner.endswith("PERSON") == (pronoun in PERSONAL)


def _is_referring(sentence: Syntax, index: int) -> bool:
    """No word of a title or a quotation, nor the empty "it" of "it is said that" and "makes it hard to"."""
    token = sentence.tokens[index]
    if token.word[0].isupper() and index and sentence.word(index - 1) not in (".", ":", ";"):
        return False
    if sentence.words[index] != "it" or token.dep not in SUBJECTS:
        return True
    verb = token.head
    adjectives = sentence.dependents(verb, ("acomp",))
    if adjectives or sentence.tokens[verb].pos == "ADJ":
        clauses = [i for head in (verb, *adjectives) for i in sentence.dependents(head, ("xcomp", "ccomp"))]
    elif token.dep != "nsubj" or sentence.tokens[verb].lemma in ("be", "seem", "appear"):
        clauses = sentence.dependents(verb, ("ccomp",))
    else:
        return True
    return all(clause < index for clause in clauses)
