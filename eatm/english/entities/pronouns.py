"""Which pronouns stand for the entity, and which of their uses do."""

import re
from collections.abc import Collection, Sequence

from eatm.english.entities.names import Names
from eatm.english.entities.nouns import VESSELS, has_maker, predicate_nouns
from eatm.english.entities.syntax import SUBJECTS, TIES, Syntax
from eatm.text.parse import Mention

_PRONOUNS = {
    **dict.fromkeys(("he", "him", "his"), "he"),
    **dict.fromkeys(("she", "her", "hers"), "she"),
    **dict.fromkeys(("it", "its"), "it"),
    **dict.fromkeys(("they", "them", "their"), "they"),
}
_WATCHED = SUBJECTS | {"poss", "dobj"}  # named in one of these roles, the entity is in focus again
_OPENING_SENTENCES = 4
_VOTING_SENTENCES = 10
_DECISIVE = 4  # votes
PERSONAL = ("he", "she")
_PERSONAL_WORDS = frozenset(word for word, pronoun in _PRONOUNS.items() if pronoun in PERSONAL)
_THIS_IS = (["this", "is", "a"], ["this", "is", "an"])
_OF_VESSELS = VESSELS | {"built", "operated", "launched"}
_YEAR = re.compile(r"\d{3,4}")
_BIRTH = frozenset({"born", "nee", "b.", "died"})


def read_pronouns(names: Names, sentences: Sequence[Syntax]) -> frozenset[str]:
    """One of "he", "she" and "it", the last with "they" beside it for a plural or a group."""
    first = sentences[0]
    is_introduced = names.opening or not names.words or first.word(first.subject or 0) in _PERSONAL_WORDS
    # A life is not told without the name, whereas a plot is.
    roles = (sentence.tokens[index].dep for sentence in sentences for index in sentence.places(names.words))
    may_live = is_introduced or any(role in SUBJECTS or role == "poss" for role in roles)
    if may_live and (person := _personal_pronoun(sentences[:_VOTING_SENTENCES], names)):
        return frozenset({person})
    is_plural = names.opening and first.word(first.copula or 0) in ("are", "were")
    is_group = (names.opening or first.find(names.full)) and _is_group(sentences)
    return frozenset({"it", "they"} if is_plural or is_group else {"it"})


def _personal_pronoun(sentences: Sequence[Syntax], names: Names) -> str | None:
    """A person has life dates after the name, or is mostly "he" or "she" without being made by anybody."""
    first, opening = sentences[0], names.opening
    name_end, copula = (opening[1], first.copula or opening[1]) if opening else (0, 0)
    aside = first.words[name_end:copula]
    is_born = not _BIRTH.isdisjoint(aside)
    has_life_span = first.word(copula) == "was" and len(_YEAR.findall(" ".join(aside))) >= 2
    if not (is_born or has_life_span or any(sentence.places(_PERSONAL_WORDS) for sentence in sentences)):
        return None
    votes = _votes(sentences, names, set(predicate_nouns(first, copula)) if opening else set())
    person = max(PERSONAL, key=votes.__getitem__)
    if is_born or (has_life_span and 3 * votes[person] >= votes["it"]):
        return person
    credits = (word for word in first.words[copula:] if word in _PERSONAL_WORDS or word in ("by", "who"))
    is_made = opening and next(credits, "") == "by"
    is_made = is_made and not (person == "she" and any(one.places(_OF_VESSELS) for one in sentences[:2]))
    return person if votes[person] > votes["it"] + votes["they"] and not is_made else None


def _votes(sentences: Sequence[Syntax], names: Names, kinds: set[str]) -> dict[str, float]:
    """Pronouns count for more in main clauses and early on. A subject like "the film" counts for "it"."""
    votes = dict.fromkeys(_PRONOUNS.values(), 0.0)
    voters = kinds.union(_PRONOUNS)
    for number, sentence in enumerate(sentences):
        for index in sentence.places(voters):
            word, token = sentence.words[index], sentence.tokens[index]
            if not number and names.opening and index < names.opening[1]:
                continue
            if word in _PRONOUNS:
                weight = 3 if token.head in (sentence.root, sentence.subject) else 1
                votes[_PRONOUNS[word]] += (weight if index or any(votes.values()) else 9) / (number + 2)
            elif sentence.word(index - 1) == "the" and token.dep in SUBJECTS:
                votes["it"] += 6 / (number + 2)
        if sentence.word(sentence.subject or 0) in TIES or max(votes.values()) >= _DECISIVE:
            break
        is_aside = number and not (votes["he"] or votes["she"] or sentence.places(names.words))
        if is_aside and any(token.ner == "B-PERSON" or token.word == "born" for token in sentence.tokens):
            break  # what follows is said of that other person
    return votes


def _is_group(sentences: Sequence[Syntax]) -> bool:
    """The text soon says "they", with no plural in sight for it to mean, and credits no maker."""
    for number, sentence in enumerate(sentences[:_OPENING_SENTENCES]):
        for index in sentence.places({"they", "their"})[:1]:
            before = sentence.tokens[:index] if sentence.has_capitals else ()  # else names pass for plurals
            if not any(token.tag in ("NNS", "NNPS") or token.dep == "conj" for token in before):
                return not has_maker(sentences[0])
        if number and sentence.tokens[sentence.subject or 0].tag == "NNS":
            break
    return False


class Focus:
    """Follows a text's subjects, sentence by sentence. A pronoun means the latest one that it agrees with."""

    def __init__(self, pronouns: Collection[str]) -> None:
        self._start = dict.fromkeys(pronouns, True)
        self._on_entity = dict(self._start)
        self._words = {"this", *(word for word, pronoun in _PRONOUNS.items() if pronoun in pronouns)}

    def pronoun_mentions(self, sentence: Syntax, others: Sequence[Mention]) -> list[Mention]:
        """`others` are the sentence's names and descriptions of the entity."""
        covered = [index for mention in others for index in range(*mention)] if others else []
        if "it" not in self._on_entity and sentence.word(sentence.subject or 0) not in PERSONAL:
            self._on_entity = dict(self._start)  # the aside on a relative is over
        pronouns = sentence.places(self._words)
        on_entity = dict(self._start if sentence.subject in covered else self._on_entity)
        found = []
        for index, token in enumerate(sentence.tokens[: pronouns[-1] + 1]) if pronouns else ():
            if (relation := token.dep) not in _WATCHED and index not in pronouns:
                continue
            pronoun = _PRONOUNS.get(sentence.words[index], "")
            if index in covered:
                on_entity = dict(self._start) if relation in _WATCHED else on_entity
            elif pronoun in on_entity:
                # In "X praised her", the subject is the one person who cannot be meant.
                is_object = pronoun in PERSONAL and relation in ("dobj", "dative", "pobj")
                if (on_entity[pronoun] or is_object) and _is_referring(sentence, index):
                    found.append(index)
            elif index == sentence.subject and on_entity.get("it") and sentence.words[:3] in _THIS_IS:
                found.append(index)
            elif relation in SUBJECTS:
                for candidate in on_entity:
                    on_entity[candidate] &= not _agrees(sentence, index, candidate)
        self._move(sentence, [*covered, *found])
        return [(index, index + 1) for index in found]

    def _move(self, sentence: Syntax, covered: Collection[int]) -> None:
        if (subject := sentence.subject) is None:
            return
        if "it" not in self._on_entity:
            # A person stays the topic, unless the text turns to a relative by name. Parents are background.
            word = sentence.words[subject]
            if TIES.get(word) in self._on_entity and word not in ("father", "mother"):
                named = (token.dep for token in sentence.tokens[subject:] if token.pos == "PROPN")
                self._on_entity[TIES[word]] = {"appos", "attr", "nsubj"}.isdisjoint(named)
            return
        # A sentence about its name, its size or one of its parts is still about the entity.
        root, after = sentence.root, sentence.tokens[sentence.root + 1 : sentence.root + 3]
        stays = bool(covered) and min(covered) < root
        stays = stays or (sentence.tokens[root].lemma == "be" and any(one.pos == "NUM" for one in after))
        for pronoun, is_on in self._on_entity.items():
            self._on_entity[pronoun] = stays or (is_on and not _agrees(sentence, subject, pronoun))


def _agrees(sentence: Syntax, noun: int, pronoun: str) -> bool:
    token = sentence.tokens[noun]
    if token.pos not in ("NOUN", "PROPN"):
        return False
    is_plural = token.tag in ("NNS", "NNPS") or bool(sentence.dependents(noun, ("conj",)))
    if pronoun == "they" or is_plural:
        return is_plural and pronoun == "they"
    tie = TIES.get(sentence.words[noun])
    return pronoun == tie if tie else (tie == "" or token.ner.endswith("PERSON")) == (pronoun in PERSONAL)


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
