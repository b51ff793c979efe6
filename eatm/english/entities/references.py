"""The default method: names, definite descriptions and pronouns that refer to the subject entity."""

from collections.abc import Iterable, Iterator, Sequence

from eatm.english.entities.name_uses import name_mentions
from eatm.english.entities.names import read_names
from eatm.english.entities.nouns import description_mentions, read_kinds
from eatm.english.entities.pronouns import PERSONAL, Focus, read_pronouns
from eatm.english.entities.syntax import Syntax, longest_first
from eatm.text.parse import Mention, Token

_MOST_FRAGMENTS = 4


def resolve_references(title: str, sentences: Sequence[Syntax]) -> list[tuple[Mention, ...]]:
    worded = [sentence for sentence in sentences if sentence.tokens]
    if not worded:
        return [() for _ in sentences]
    fragments = _opening_fragments(worded)
    opening, *later = _resolve(title, [_joined(fragments), *worded[len(fragments) :]])
    located = iter([*_shared_out(opening, fragments), *later])
    return [next(located) if sentence.tokens else () for sentence in sentences]


def _resolve(title: str, sentences: Sequence[Syntax]) -> Iterator[tuple[Mention, ...]]:
    names = read_names(title, sentences[0])
    pronouns = read_pronouns(names, sentences)
    is_person = not pronouns.isdisjoint(PERSONAL)
    kinds = frozenset() if is_person else read_kinds(names, sentences)
    focus = Focus(pronouns)
    for sentence in sentences:
        if sentence is sentences[0] and names.opening:
            found = [names.opening]
        else:
            found = [
                *name_mentions(names, sentence, is_person),
                *description_mentions(kinds, names, sentence),
            ]
        found += focus.pronoun_mentions(sentence, found)
        yield _disjoint(found) if len(found) > 1 else tuple(found)


def _opening_fragments(sentences: Sequence[Syntax]) -> Sequence[Syntax]:
    """The first sentence, in the pieces into which the brackets after a name often make a parser cut it."""
    for count, sentence in enumerate(sentences[:_MOST_FRAGMENTS], 1):
        if sentence.copula is not None:
            return sentences[:count]
        if sentence.words[-1] == "." and sentence.words.count("(") <= sentence.words.count(")"):
            break
    return sentences[:1]


def _joined(fragments: Sequence[Syntax]) -> Syntax:
    """One tree, under the last fragment's root."""
    if len(fragments) == 1:
        return fragments[0]
    root = sum(len(fragment.tokens) for fragment in fragments[:-1]) + fragments[-1].root
    tokens: list[Token] = []
    for fragment in fragments:
        offset = len(tokens)
        for index, token in enumerate(fragment.tokens):
            tokens.append(token._replace(head=root if index == fragment.root else offset + token.head))
    return Syntax(tokens)


def _shared_out(mentions: Sequence[Mention], fragments: Iterable[Syntax]) -> Iterator[tuple[Mention, ...]]:
    """Each mention goes to the fragment in which it begins."""
    start = 0
    for fragment in fragments:
        end = start + len(fragment.tokens)
        yield tuple(
            (first - start, min(past, end) - start) for first, past in mentions if start <= first < end
        )
        start = end


def _disjoint(spans: Iterable[Mention]) -> tuple[Mention, ...]:
    kept: list[Mention] = []
    for first, end in sorted(spans, key=longest_first):
        if not kept or kept[-1][1] <= first:
            kept.append((first, end))
    return tuple(kept)
