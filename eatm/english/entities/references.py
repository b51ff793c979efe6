"""The default method: names, definite descriptions and pronouns that refer to the subject entity."""

from collections.abc import Iterable, Iterator, Sequence

from eatm.english.entities.name_uses import introduction, name_mentions
from eatm.english.entities.names import read_names
from eatm.english.entities.nouns import descriptions, read_kinds
from eatm.english.entities.pronouns import PERSONAL, Focus, read_pronouns
from eatm.english.entities.syntax import Syntax, continuation, longest_first
from eatm.text.parse import Mention


def resolve_references(title: str, sentences: Sequence[Syntax]) -> list[tuple[Mention, ...]]:
    located = _resolve(title, [sentence for sentence in sentences if sentence.tokens])
    return [next(located) if sentence.tokens else () for sentence in sentences]


def _resolve(title: str, sentences: Sequence[Syntax]) -> Iterator[tuple[Mention, ...]]:
    names = read_names(title, sentences)
    pronouns = read_pronouns(names, sentences)
    is_person = not pronouns.isdisjoint(PERSONAL)
    kinds = read_kinds(names, sentences, pronouns)
    focus = Focus(pronouns)
    is_introduced, rest_of_first = bool(names.opening), continuation(sentences)
    for sentence in sentences:
        if sentence is sentences[0] and names.opening:
            found = [names.opening]
        else:
            found = list(name_mentions(names, sentence, is_person))
            found += descriptions(kinds, sentences[0], sentence, is_person)
        if brought_in := not is_introduced and introduction(names, sentence):
            found.append(brought_in)
        found += focus.pronoun_mentions(sentence, found)
        if brought_in or sentence is rest_of_first:
            is_introduced, focus = is_introduced or bool(brought_in), Focus(pronouns)
        yield _disjoint(found) if len(found) > 1 else tuple(found)


def _disjoint(spans: Iterable[Mention]) -> tuple[Mention, ...]:
    kept: list[Mention] = []
    for first, end in sorted(spans, key=longest_first):
        if not kept or kept[-1][1] <= first:
            kept.append((first, end))
    return tuple(kept)
