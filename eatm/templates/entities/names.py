"""The entity's names, and where a sentence uses one to refer to it."""

import re
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass

from eatm.templates.entities.syntax import MODIFIERS, SUBJECTS, Syntax, spelling
from eatm.templates.labelled import Mention

_QUALIFIER = re.compile(r"\s*\(([^()]*)\)\s*$")
_WORD = re.compile(r"\w+")
_LONGEST_NAME = 16
_ARTICLES = frozenset({"the", "a", "an"})
_NAME_BREAKS = frozenset({"(", "[", ",", ";", "or", "also"})
_ALIAS_CUES = frozenset({"(", "as", "or", "born", "called", "simply", "formerly", "abbreviated", "also"})
_SUFFIXES = frozenset({"jr", "sr", "ii", "iii", "iv", "inc", "ltd", "llc", "plc"})
_FORMS_OF_ADDRESS = frozenset({"mr", "mrs", "ms", "miss", "dr", "prof", "professor", "sir", "dame", "lord"})
_NAME_PARTICLES = frozenset({"de", "del", "di", "du", "van", "von", "&"})
_NAMING_NOUNS = frozenset({"name", "word", "term", "title"})
_NAMING_VERBS = frozenset({"mean", "translate", "derive", "refer", "pronounce", "spell"})


@dataclass(frozen=True)
class Names:
    """All as spellings. `opening` is the name in the first sentence, and `parts` has each name's words.

    `shared` holds the words that the first sentence also uses in the name of something else, as a
    work does that is named after its maker.
    """

    opening: Mention | None
    full: frozenset[str]
    parts: tuple[tuple[str, ...], ...]
    words: frozenset[str]
    shared: frozenset[str]
    qualifier: str
    is_capitalized: bool


def read_names(title: str, first: Syntax) -> Names:
    qualifier = _QUALIFIER.search(title)
    title = _QUALIFIER.sub("", title)
    written = [name for name in dict.fromkeys((title, title.partition(", ")[0])) if _WORD.search(name)]
    opening = _opening_name(first, written)
    written = written[-1:]
    if opening:
        written.append(" ".join(token.word for token in first.tokens[slice(*opening)]))
    written = [re.sub(r"^[Tt]he (?=\S)", "", name) for name in written]
    full = {spelling(name) for name in (title, *written)} - {""}
    parts = tuple(words for name in written if (words := _words(name)))
    copula = first.copula
    shared: set[str] = set()
    if opening and copula:
        full.update(_aliases(first, opening[1], copula))
        shared.update(first.words[i] for i in range(copula, len(first.words)) if first.is_name_word(i))
        if any(start > copula and _stands_alone(first, (start, end)) for start, end in first.find(full)):
            full = {f'"{name}"' for name in full}
    if any(name.split()[-1].islower() and name[0].isupper() for name in written):
        parts = ()  # what is left without the common noun names something wider, such as a genus
        full.update(spelling(f"{name[0]}.{name.partition(' ')[2]}") for name in written if " " in name)
    kind = spelling(qualifier[1].rpartition(" ")[2]) if qualifier and qualifier[1][-1:].islower() else ""
    own_words = frozenset(word for own in parts for word in own) - _ARTICLES
    is_capitalized = bool(parts) and not any(name.islower() for name in written)
    return Names(opening, frozenset(full), parts, own_words, frozenset(shared), kind, is_capitalized)


def _opening_name(sentence: Syntax, titles: Sequence[str]) -> Mention | None:
    tokens = sentence.tokens
    verb = sentence.copula or sentence.root
    start = int(sentence.word(0) == '"')
    titled = next(iter(sentence.find(map(spelling, titles))), None)
    if titled and all(sentence.is_name_word(i) or sentence.word(i) == "the" for i in range(start, titled[0])):
        end = titled[1]
        while end < verb and sentence.is_name_word(end) and sentence.word(end + 1) != ":":
            end += 1
        if not tokens[titled[0]].word.islower() or sentence.word(end) in _NAME_BREAKS or end == verb:
            return min(start, titled[0]), _past_suffix(sentence, end)
    subject = sentence.subject
    end = next((i for i in range(start, verb) if sentence.words[i] in _NAME_BREAKS), verb)
    if sentence.words[end : end + 3 : 2] == ["(", ")"] and sentence.is_name_word(end + 3):  # a nickname
        end = next((i for i in range(end + 3, verb) if sentence.words[i] in _NAME_BREAKS), verb)
    end -= start and sentence.word(end - 1) == '"'
    is_introduced = tokens[0].pos in ("ADP", "SCONJ", "ADV", "VERB") and subject is not None and subject > end
    if is_introduced or not 0 < end - start <= _LONGEST_NAME:
        if subject is None:
            return None
        start, end = sentence.base_phrase(subject)
    while (
        end - start > 1 and tokens[end - 1].pos in ("PUNCT", "AUX", "ADV") and tokens[end - 1].word.islower()
    ):
        end -= 1
    span = start, _past_suffix(sentence, end)
    return span if _could_name_entity(sentence, span, titles) else None


def _could_name_entity(sentence: Syntax, span: Mention, titles: Sequence[str]) -> bool:
    """A text may begin in the middle of things, and its first subject then be anything."""
    tokens = sentence.tokens[slice(*span)]
    if tokens[0].word.lower() in ("it", "its", "he", "his", "she", "her", "they", "their", "there", "this"):
        return False
    copula = sentence.copula
    defines = copula is not None and (
        sentence.word(copula + 1) in ("a", "an", "the", "one") or bool(sentence.dependents(copula, ("attr",)))
    )
    is_proper = any(map(sentence.is_name_word, range(*span)))
    if not titles:
        return defines or is_proper
    title_words = set(_words(titles[-1])) - {"the", "a", "of", "and", "in"}
    if is_proper and not title_words.isdisjoint(sentence.words[slice(*span)]):
        return defines or (span[0] <= sentence.head(span) and tokens[-1].word[:1].isupper())
    return defines and is_proper and tokens[-1].word[:1].isupper()


def _past_suffix(sentence: Syntax, end: int) -> int:
    return end + 2 if sentence.word(end) == "," and sentence.word(end + 1).rstrip(".") in _SUFFIXES else end


def _aliases(sentence: Syntax, start: int, copula: int) -> Iterator[str]:
    """Other names between the opening one and its verb: "or X", "known as X", and an acronym in brackets."""
    for cue in range(start, copula):
        if sentence.words[cue] not in _ALIAS_CUES:
            continue
        first = end = cue + 1 + (sentence.word(cue + 1) in ('"', "the"))
        while sentence.is_name_word(end):
            end += 1
        alias = "".join(token.word for token in sentence.tokens[first:end])
        is_whole = len(alias) > 1 and sentence.word(end) not in (":", "of", "-")
        if is_whole and (sentence.words[cue] != "(" or alias.isupper()):
            yield spelling(alias)


def name_mentions(names: Names, sentence: Syntax, is_person: bool) -> Iterator[Mention]:
    """Full names and shortened ones. They may overlap."""
    spans = []
    for first, end in sentence.find(names.full):
        if sentence.words[first] == '"' == sentence.words[end - 1] and end - first > 2:
            spans.append((first + 1, end - 1))
        elif not sentence.tokens[first].word.islower() or not names.is_capitalized:
            spans.append((first, _past_suffix(sentence, end)))
    for first, end in _name_runs(names.words, sentence):
        words = _words(" ".join(sentence.words[first:end]))
        if is_person:
            is_short = any(_shortens_person(words, own) for own in names.parts)
        else:
            is_short = _shortens_thing(names, words, sentence.tokens[end - 1].dep)
        if words and is_short:
            spans.append((first, end))
    for span in dict.fromkeys(spans):
        if _stands_alone(sentence, span) and _refers(sentence, span):
            yield sentence.with_article(span)


def _name_runs(anchors: Set[str], sentence: Syntax) -> Iterator[Mention]:
    """The unbroken runs of capitalized words that hold one of `anchors`."""
    end = 0
    for index in sentence.places(anchors):
        if index < end or not sentence.tokens[index].word[:1].isupper():
            continue
        first, end = index, index + 1
        while sentence.is_name_word(before := first - 1 - (sentence.word(first - 1) == "-")):
            first = before
        while sentence.is_name_word(after := end + (sentence.word(end) == "-")):
            end = after + 1
        yield first, end


def _words(name: str) -> tuple[str, ...]:
    return tuple(map(spelling, _WORD.findall(name)))


def _shortens_person(words: Sequence[str], own: Sequence[str]) -> bool:
    """The surname, with nobody else's given name before it, or else the given name alone."""
    own = own[: own.index("of")] if "of" in own[1:] else own
    surname = next((word for word in reversed(own) if word not in _SUFFIXES), "")
    if surname not in words[-1:]:
        return tuple(words) == tuple(own[: len(words)])
    return all(word in own or word in _FORMS_OF_ADDRESS or len(word) == 1 for word in words)


def _shortens_thing(names: Names, words: Sequence[str], relation: str) -> bool:
    """Some of its name's words. Often they name a namesake, unless they stand where a topic does."""
    for own in names.parts:
        if len(words) == len(own) > 1 and all(map(_abbreviates, words, own)):
            return True
        is_topic = relation in SUBJECTS or relation == "poss"
        if is_topic and set(words) <= set(own) and not names.shared.issuperset(words):
            return True
    return False


def _abbreviates(short: str, word: str) -> bool:
    letters = iter(word)
    return short[:1] == word[:1] and all(letter in letters for letter in short)


def _stands_alone(sentence: Syntax, span: Mention) -> bool:
    """It is neither a piece of a longer name nor the modifier of another noun."""
    first, end = span
    if sentence.is_name_word(end) or "-" in (sentence.word(first - 1), sentence.word(end)):
        return False
    if sentence.is_name_word(first - 1) and sentence.word(first - 1) != "the":
        return False
    if sentence.word(first - 1) in _NAME_PARTICLES and sentence.is_name_word(first - 2):
        return False
    if end < len(sentence.tokens) and sentence.tokens[end].tag == "NN":
        return False
    head = sentence.tokens[sentence.head(span)]
    return not (head.dep in MODIFIERS and head.head >= end and sentence.word(end) not in (",", "(", "'s"))


def _refers(sentence: Syntax, span: Mention) -> bool:
    """The name is used, and not spoken of or given to something."""
    index = sentence.head(span)
    token = sentence.tokens[index]
    governor = sentence.tokens[token.head]
    before = span[0] - 1 - (sentence.word(span[0] - 1) == '"')
    if sentence.word(before) in _NAMING_NOUNS or token.dep in ("oprd", "attr", "appos"):
        return False
    if sentence.word(before) in ("as", "after", "for") and sentence.word(before - 1) in ("known", "named"):
        return False
    if token.dep in SUBJECTS:
        predicates = (sentence.words[i] for i in sentence.dependents(token.head, ("attr",)))
        return governor.lemma not in _NAMING_VERBS and _NAMING_NOUNS.isdisjoint(predicates)
    return True
