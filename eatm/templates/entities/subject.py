"""What a description says about its entity: its names, the nouns for its kind, and its pronouns."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from eatm.templates.entities.syntax import SUBJECTS, Syntax, spelling
from eatm.templates.labelled import Mention

GENDERS = {
    **dict.fromkeys(("he", "him", "his"), "he"),
    **dict.fromkeys(("she", "her", "hers"), "she"),
    **dict.fromkeys(("it", "its"), "it"),
    **dict.fromkeys(("they", "them", "their"), "they"),
}
_QUALIFIER = re.compile(r"\s*\(([^()]*)\)\s*$")
_NAME_BREAKS = frozenset({"(", "[", ",", ";", "or"})
_COPULAS = frozenset({"is", "was", "are", "were"})
_GENERATIONS = frozenset({"jr", "jr.", "sr", "sr.", "ii", "iii", "iv"})
_YEAR = re.compile(r"\d{3,4}")


@dataclass(frozen=True)
class Subject:
    """Names and nouns are given as spellings. `opening` is the name that begins the first sentence."""

    opening: Mention | None
    names: frozenset[str]
    short_names: frozenset[str]
    kinds: frozenset[str]
    pronouns: frozenset[str]

    @property
    def is_person(self) -> bool:
        return not self.pronouns.isdisjoint(("he", "she"))


def describe_subject(title: str, sentences: Sequence[Syntax]) -> Subject:
    """The first of `sentences` has tokens."""
    first = sentences[0]
    qualifier = _QUALIFIER.search(title)
    title = _QUALIFIER.sub("", title)
    bare_title = title.partition(", ")[0]
    titles = {spelling(title), spelling(bare_title)} - {""}
    opening = _opening_name(first, titles)
    names = set(titles)
    written = [[spelling(word) for word in bare_title.split()]]
    if opening:
        names.add(first.spelling(opening))
        written.append(first.words[slice(*opening)])
    written = [words for words in written if words]
    names.update("".join(words[1:]) for words in written if words[0] == "the" and words[1:])
    kinds = set(_predicates(first, _copula(first)))
    pronouns = _pronouns(sentences, kinds)
    if pronouns & {"he", "she"}:
        surnames = {word for words in written for word in [w for w in words if w not in _GENERATIONS][-1:]}
        short_names = surnames | {words[0] for words in written}
        return Subject(opening, frozenset(names), frozenset(short_names), frozenset(), pronouns)
    if qualifier:
        kinds.update(map(spelling, qualifier[1].split()[-1:]))
    kinds.update(words[-1] for words in written if len(words) > 1)
    short_names = {"".join(part) for words in written for part in (words[1:], words[:-1], words[:1]) if part}
    return Subject(opening, frozenset(names), frozenset(short_names - {"the"}), frozenset(kinds), pronouns)


def _copula(sentence: Syntax) -> int:
    depth = 0
    for index, word in enumerate(sentence.words):
        depth += (word == "(") - (word == ")")
        if depth <= 0 and word in _COPULAS:
            return index
    return sentence.root


def _opening_name(sentence: Syntax, titles: set[str]) -> Mention | None:
    verb = _copula(sentence)
    titled = next(sentence.find(titles), None)
    first = int(sentence.word(0) == '"')
    end = next((i for i in range(first, verb) if sentence.words[i] in _NAME_BREAKS), verb)
    if titled and titled[0] <= first + 1 and titled[1] >= end:
        return min(first, titled[0]), titled[1]
    if first and sentence.word(end - 1) == '"':
        end -= 1
    if end > first and sentence.tokens[first].pos not in ("ADP", "SCONJ", "PRON") and end - first <= 10:
        return first, end
    subject = sentence.subject()
    if titled or subject is None or sentence.tokens[subject].pos == "PRON":
        return titled
    return sentence.base_phrase(subject)


def _predicates(sentence: Syntax, verb: int) -> Iterator[str]:
    nouns = sentence.dependents(verb, ("attr",))
    for noun in nouns:
        yield sentence.words[noun]
        nouns += sentence.dependents(noun, ("conj",))


def _pronouns(sentences: Sequence[Syntax], kinds: set[str]) -> frozenset[str]:
    votes = dict.fromkeys(("it", "he", "she", "they"), 0.0)
    opening = sentences[0].words[: _copula(sentences[0])]
    living = "born" in opening or sum(len(_YEAR.findall(word)) for word in opening) >= 2
    for number, sentence in enumerate(sentences):
        for index, word in enumerate(sentence.words):
            if word in GENDERS:
                votes[GENDERS[word]] += (2 if sentence.tokens[index].dep in SUBJECTS else 1) / (number + 1)
            elif word in kinds and sentence.word(index - 1) == "the":
                votes["it"] += 2 / (number + 1)
    person = max(("he", "she"), key=votes.__getitem__)
    if living or votes[person] > votes["it"] + votes["they"]:
        return frozenset({person})
    return frozenset({"it", "they"} if sentences[0].word(len(opening)) in ("are", "were") else {"it"})
