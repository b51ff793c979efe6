"""The entity's names, as the title and the first sentence give them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from eatm.english.entities.syntax import MODIFIERS, TIES, Syntax, spelling
from eatm.text.parse import Mention

_QUALIFIER = re.compile(r"\s*\(([^()]*)\)\s*$")
_LEADING_ARTICLE = re.compile(r"^[Tt]he (?=\S)")
_WORD = re.compile(r"\w+(?:['’](?!s\b)\w+)*")
_PUNCTUATION = re.compile(r"[^\w\s]")
_LONGEST_NAME = 16
_TRAILING = (":", "HYPH", "RB", "MD", "VBZ", "VBD", "VBP")  # tags between a name and its main verb
_EARLY = 3  # sentences
_ARTICLES = frozenset({"the", "a", "an"})
_NAME_BREAKS = frozenset({"(", "[", ",", ";", "or", "also"})
_ALIAS_CUES = frozenset({"(", "as", "or", "born", "called", "simply", "formerly", "abbreviated", "also"})
SUFFIXES = frozenset({"jr", "sr", "ii", "iii", "iv", "inc", "ltd", "llc", "plc"})


@dataclass(frozen=True)
class Names:
    opening: Mention | None  # the name that the text opens with
    full: frozenset[str]  # as spellings, like all below
    parts: tuple[tuple[str, ...], ...]  # each name's words
    words: frozenset[str]
    shared: frozenset[str]  # those that the text also uses for something else, such as a work's maker
    qualifier: str
    is_common_noun: bool


def read_names(title: str, sentences: Sequence[Syntax]) -> Names:
    first = sentences[0]
    qualifier = _QUALIFIER.search(title)
    title = _QUALIFIER.sub("", title)
    written = [name for name in dict.fromkeys((title, title.partition(", ")[0])) if _WORD.search(name)]
    opening = _opening_name(sentences, written)
    written = written[-1:]
    if opening:
        written.append(" ".join(token.word for token in first.tokens[slice(*opening)]))
    written = list(dict.fromkeys(_LEADING_ARTICLE.sub("", name) for name in written))
    full = _spellings(*{title, *written})
    parts = tuple(words for name in written if (words := name_words(name)))
    own_words = frozenset(word for own in parts for word in own) - _ARTICLES
    copula = first.copula
    shared: set[str] = set()
    if opening and copula:
        full.update(_aliases(sentences, opening[1], copula))
        shared.update(first.words[i] for i in first.places(own_words) if i > copula and first.is_name_word(i))
        if shared and any(span[0] > copula and stands_alone(first, span) for span in first.find(full)):
            full = {f'"{name}"' for name in full}
    for later in sentences[1:_EARLY]:
        for index in later.places(own_words):
            if later.tokens[index].ner == "I-PERSON" and later.words[index - 1] not in own_words:
                shared.add(later.words[index])  # "Its founder was Ada Tarn"
    if any(name.split()[-1].islower() and name[0].isupper() for name in written):
        parts = ()  # what is left without the common noun names something wider, such as a genus
        full.update(spelling(f"{name[0]}.{name.partition(' ')[2]}") for name in written if " " in name)
    kind = spelling(qualifier[1].rpartition(" ")[2]) if qualifier and qualifier[1][-1:].islower() else ""
    is_common_noun = not parts or any(name.islower() for name in written)
    return Names(opening, frozenset(full), parts, own_words, frozenset(shared), kind, is_common_noun)


def _opening_name(sentences: Sequence[Syntax], titles: Sequence[str]) -> Mention | None:
    sentence, tokens = sentences[0], sentences[0].tokens
    verb = sentence.copula or sentence.root
    start = int(sentence.word(0) == '"')
    titled = next(iter(sentence.find(_spellings(*titles))), None)
    if titled and all(sentence.is_name_word(i) or sentence.word(i) == "the" for i in range(start, titled[0])):
        end = titled[1]
        while end < verb and sentence.is_name_word(end) and sentence.word(end + 1) != ":":
            end += 1
        if not tokens[titled[0]].word.islower() or sentence.word(end) in _NAME_BREAKS or end == verb:
            return min(start, titled[0]), with_kind(sentence, (titled[0], end))[1]
    subject = sentence.subject
    end = next((i for i in range(start, verb) if sentence.words[i] in _NAME_BREAKS), verb)
    if sentence.words[end : end + 3 : 2] == ["(", ")"] and sentence.is_name_word(end + 3):  # a nickname
        end = next((i for i in range(end + 3, verb) if sentence.words[i] in _NAME_BREAKS), verb)
    end -= bool(start) and sentence.word(end - 1) == '"'
    is_introduced = tokens[0].pos in ("ADP", "SCONJ", "ADV", "VERB") and (subject is None or subject >= end)
    if is_introduced or not 0 < end - start <= _LONGEST_NAME:
        if subject is None:
            return None
        start, end = sentence.base_phrase(subject)
    while end - start > 1 and tokens[end - 1].tag in _TRAILING and not sentence.is_name_word(end - 1):
        end -= 1
    before = tokens[start : titled[0]] if titled and titled[0] < end else ()
    if any(token.tag in ("IN", "NN", "VBN") or not sentence.has_capitals for token in before):
        return None  # "the roof of X", "a pub called X"
    span = start, past_suffix(sentence, end)
    return span if _could_name_entity(sentences, span, titles) else None


def _could_name_entity(sentences: Sequence[Syntax], span: Mention, titles: Sequence[str]) -> bool:
    """A text may begin in the middle of things, and its first subject then be anything."""
    sentence, words = sentences[0], sentences[0].words[slice(*span)]
    if words[0] in ("it", "its", "he", "his", "she", "her", "they", "their", "there", "this"):
        return False
    copula = sentence.copula or len(sentence.words)
    classifies = sentence.word(copula + 1) in ("a", "an", "one")
    defines = classifies or sentence.word(copula + 1) == "the"
    is_proper = any(map(sentence.is_name_word, range(*span)))
    if not titles:
        return defines or is_proper
    title_words = set(name_words(titles[-1])) - _ARTICLES - {"of", "and", "in"}
    is_glossed = not title_words.isdisjoint(sentence.words[span[1] : copula])
    # If the title stands further on, and not as one more name for the subject, the subject is another thing.
    for later in sentences[:_EARLY] if title_words.isdisjoint(words) and not is_glossed else [sentence]:
        for first, _ in later.find(_spellings(*titles))[:1]:
            is_apart = later is not sentence or (first > copula and not title_words.issubset(words))
            is_alias = not {*_ALIAS_CUES, "name"}.isdisjoint(later.words[max(first - 2, 0) : first])
            if is_apart and not is_alias and not later.tokens[first].word.islower():
                return False
    if not title_words.isdisjoint(words):
        return defines or sentence.is_name_word(span[1] - 1)
    return classifies and (is_glossed or is_proper or words[0] not in _ARTICLES)


def past_suffix(sentence: Syntax, end: int) -> int:
    return end + 2 if sentence.word(end) == "," and sentence.word(end + 1).rstrip(".") in SUFFIXES else end


def with_kind(sentence: Syntax, span: Mention) -> Mention:
    """A name, with the common nouns that make one phrase with it: "the Aromi coffee shop"."""
    first, end = sentence.with_article(span)
    past = end
    while sentence.word(past) and sentence.words[first] == "the" and sentence.tokens[past].tag == "NN":
        past += 1
    is_kind = past > end and sentence.words[past - 1] not in TIES and not sentence.is_name_word(past)
    return first, past if is_kind else past_suffix(sentence, end)


def _aliases(sentences: Sequence[Syntax], start: int, copula: int) -> Iterator[str]:
    """Other names: "or X", "known as X" or an acronym before the first verb, and nicknames after it."""
    cues = [(sentences[0], cue) for cue in range(start, copula) if sentences[0].words[cue] in _ALIAS_CUES]
    for sentence in sentences[:_EARLY]:
        if "nicknamed" in (words := sentence.words):
            cues.append((sentence, words.index("nicknamed")))
        elif words[0] in ("it", "he", "she") and words[sentence.root : sentence.root + 2] == ["known", "as"]:
            cues.append((sentence, sentence.root + 1))
    for sentence, cue in cues:
        first = cue + 1 + (sentence.word(cue + 1) in ('"', "'"))
        first = end = first + (sentence.word(first) == "the")
        while sentence.is_name_word(end):
            end += 1
        alias = "".join(token.word for token in sentence.tokens[first:end])
        is_whole = len(alias) > 1 and sentence.word(end) not in (":", "of", "-")
        if is_whole and (sentence.words[cue] != "(" or alias.isupper()):
            yield spelling(alias)


def _spellings(*names: str) -> set[str]:
    """With their punctuation and without."""
    return {spelling(form) for name in names for form in (name, _PUNCTUATION.sub("", name))} - {""}


@lru_cache(maxsize=2**10)
def name_words(name: str) -> tuple[str, ...]:
    return tuple(map(spelling, _WORD.findall(name)))


def stands_alone(sentence: Syntax, span: Mention) -> bool:
    """It is neither a piece of a longer name nor the modifier of another noun."""
    first, end = span
    before = sentence.word(first - 1)
    if sentence.is_name_word(end) or "-" in (before, sentence.word(end)):
        return False
    if before in ("did", "does"):
        return True  # parsers make a compound of "Never did Dahlin visit"
    is_modifier = end < len(sentence.tokens) and sentence.tokens[end].tag == "NN"
    if is_modifier or (sentence.is_name_word(first - 1) and before != "the"):
        return False
    head = sentence.tokens[sentence.head(span)]
    return not (head.dep in MODIFIERS and head.head >= end and sentence.word(end) not in (",", "(", "'s"))
