"""The entity's names, as the title and the first sentence give them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from eatm.english.entities.syntax import MODIFIERS, Syntax, spelling
from eatm.text.parse import Mention, Token

_QUALIFIER = re.compile(r"\s*\(([^()]*)\)\s*$")
_LEADING_ARTICLE = re.compile(r"^[Tt]he (?=\S)")
_WORD = re.compile(r"\w+")
_LONGEST_NAME = 16
_ARTICLES = frozenset({"the", "a", "an"})
_NAME_BREAKS = frozenset({"(", "[", ",", ";", "or", "also"})
_ALIAS_CUES = frozenset({"(", "as", "or", "born", "called", "simply", "formerly", "abbreviated", "also"})
SUFFIXES = frozenset({"jr", "sr", "ii", "iii", "iv", "inc", "ltd", "llc", "plc"})
_NAME_PARTICLES = frozenset({"de", "del", "di", "du", "van", "von", "&"})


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
    is_common_noun: bool


def read_names(title: str, first: Syntax) -> Names:
    qualifier = _QUALIFIER.search(title)
    title = _QUALIFIER.sub("", title)
    written = [name for name in dict.fromkeys((title, title.partition(", ")[0])) if _WORD.search(name)]
    opening = _opening_name(first, written)
    written = written[-1:]
    if opening:
        written.append(" ".join(token.word for token in first.tokens[slice(*opening)]))
    written = [_LEADING_ARTICLE.sub("", name) for name in written]
    written = list(dict.fromkeys(written))
    full = {spelling(name) for name in (title, *written)} - {""}
    parts = tuple(words for name in written if (words := name_words(name)))
    own_words = frozenset(word for own in parts for word in own) - _ARTICLES
    copula = first.copula
    shared: set[str] = set()
    if opening and copula:
        full.update(_aliases(first, opening[1], copula))
        shared.update(first.words[i] for i in first.places(own_words) if i > copula and first.is_name_word(i))
        if shared and any(
            start > copula and stands_alone(first, (start, end)) for start, end in first.find(full)
        ):
            full = {f'"{name}"' for name in full}
    if any(name.split()[-1].islower() and name[0].isupper() for name in written):
        parts = ()  # what is left without the common noun names something wider, such as a genus
        full.update(spelling(f"{name[0]}.{name.partition(' ')[2]}") for name in written if " " in name)
    kind = spelling(qualifier[1].rpartition(" ")[2]) if qualifier and qualifier[1][-1:].islower() else ""
    is_common_noun = not parts or any(name.islower() for name in written)
    return Names(opening, frozenset(full), parts, own_words, frozenset(shared), kind, is_common_noun)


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
            return min(start, titled[0]), past_suffix(sentence, end)
    subject = sentence.subject
    end = next((i for i in range(start, verb) if sentence.words[i] in _NAME_BREAKS), verb)
    if sentence.words[end : end + 3 : 2] == ["(", ")"] and sentence.is_name_word(end + 3):  # a nickname
        end = next((i for i in range(end + 3, verb) if sentence.words[i] in _NAME_BREAKS), verb)
    if start and sentence.word(end - 1) == '"':
        end -= 1
    is_introduced = tokens[0].pos in ("ADP", "SCONJ", "ADV", "VERB") and subject is not None and subject > end
    if is_introduced or not 0 < end - start <= _LONGEST_NAME:
        if subject is None:
            return None
        start, end = sentence.base_phrase(subject)
    while end - start > 1 and _trails_name(tokens[end - 1]):
        end -= 1
    span = start, past_suffix(sentence, end)
    return span if _could_name_entity(sentence, span, titles) else None


def _trails_name(token: Token) -> bool:
    return token.word in ("-", "–", "—", ":") or (token.pos in ("AUX", "ADV") and token.word.islower())


def _could_name_entity(sentence: Syntax, span: Mention, titles: Sequence[str]) -> bool:
    """A text may begin in the middle of things, and its first subject then be anything."""
    words = sentence.words[slice(*span)]
    if words[0] in ("it", "its", "he", "his", "she", "her", "they", "their", "there", "this"):
        return False
    copula = sentence.copula or len(sentence.words)
    classifies = sentence.word(copula + 1) in ("a", "an", "one")
    defines = classifies or sentence.word(copula + 1) == "the"
    is_proper = any(map(sentence.is_name_word, range(*span)))
    if not titles:
        return defines or is_proper
    title_words = set(name_words(titles[-1])) - _ARTICLES - {"of", "and", "in"}
    if not title_words.isdisjoint(words):
        return defines or sentence.is_name_word(span[1] - 1)
    if not title_words.isdisjoint(sentence.words[span[1] : copula]):
        return classifies
    return classifies and (is_proper or words[0] not in _ARTICLES)


def past_suffix(sentence: Syntax, end: int) -> int:
    return end + 2 if sentence.word(end) == "," and sentence.word(end + 1).rstrip(".") in SUFFIXES else end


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


def name_words(name: str) -> tuple[str, ...]:
    return tuple(map(spelling, _WORD.findall(name)))


def stands_alone(sentence: Syntax, span: Mention) -> bool:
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
