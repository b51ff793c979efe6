"""Which pronouns stand for the entity, and which of their uses do."""

import re
from collections.abc import Collection, Sequence

from eatm.templates.entities.kinds import has_maker, predicate_nouns
from eatm.templates.entities.names import Names
from eatm.templates.entities.syntax import SUBJECTS, Syntax
from eatm.templates.labelled import Mention

_PRONOUNS = {
    **dict.fromkeys(("he", "him", "his"), "he"),
    **dict.fromkeys(("she", "her", "hers"), "she"),
    **dict.fromkeys(("it", "its"), "it"),
    **dict.fromkeys(("they", "them", "their"), "they"),
}
_ALL_PRONOUNS = frozenset(_PRONOUNS)
_OBJECTS = frozenset({"dobj", "dative", "pobj"})
_OPENING_SENTENCES = 4
PERSONAL = ("he", "she")
_YEAR = re.compile(r"\d{3,4}")
_BIRTH = frozenset({"born", "nee", "b.", "died"})


def read_pronouns(names: Names, sentences: Sequence[Syntax]) -> frozenset[str]:
    """One of "he", "she" and "it", the last with "they" beside it for a plural or a group."""
    first, opening = sentences[0], names.opening
    is_introduced = opening or not names.words or first.word(first.subject or 0) in (*PERSONAL, "his", "her")
    if not (is_introduced or any(_is_named_subject(names, sentence) for sentence in sentences)):
        return frozenset({"it"})  # a life is not told without the name, whereas a plot is
    name_end = opening[1] if opening else 0
    copula = (first.copula if opening else None) or name_end
    kinds = set(predicate_nouns(first, copula)) if opening else set()
    voters = _ALL_PRONOUNS | kinds
    votes = dict.fromkeys(_PRONOUNS.values(), 0.0)
    for number, sentence in enumerate(sentences):
        for index in sentence.places(voters):
            word = sentence.words[index]
            if not number and index < name_end:
                continue
            if word in _PRONOUNS:
                weight = 3 if sentence.tokens[index].head == sentence.root else 1
                votes[_PRONOUNS[word]] += weight / (number + 2 if opening else 1)
            elif (
                word in kinds and sentence.word(index - 1) == "the" and sentence.tokens[index].dep in SUBJECTS
            ):
                votes["it"] += 6 / (number + 2)
    person = max(PERSONAL, key=votes.__getitem__)
    aside = first.words[name_end:copula]
    has_life_span = len(_YEAR.findall(" ".join(aside))) >= 2 and first.word(copula) == "was"
    if not _BIRTH.isdisjoint(aside) or (has_life_span and votes[person] >= votes["it"]):
        return frozenset({person})
    is_made = opening is not None and "by" in first.words[copula:]
    if votes[person] > votes["it"] + votes["they"] and (not is_made or _has_who(first, copula)):
        return frozenset({person})
    is_plural = first.word(copula) in ("are", "were") or (opening is not None and _is_group(sentences))
    return frozenset({"it", "they"} if is_plural else {"it"})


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
