"""The default method: names, definite descriptions and pronouns that refer to the subject entity."""

from collections.abc import Iterable, Sequence

from eatm.templates.entities.kinds import description_mentions, read_kinds
from eatm.templates.entities.name_uses import name_mentions
from eatm.templates.entities.names import read_names
from eatm.templates.entities.pronouns import PERSONAL, Focus, read_pronouns
from eatm.templates.entities.syntax import Syntax, longest_first
from eatm.templates.labelled import Mention


def resolve_references(title: str, sentences: Sequence[Syntax]) -> list[tuple[Mention, ...]]:
    worded = [sentence for sentence in sentences if sentence.tokens]
    if not worded:
        return [() for _ in sentences]
    names = read_names(title, worded[0])
    pronouns = read_pronouns(worded, names.opening)
    is_person = not pronouns.isdisjoint(PERSONAL)
    kinds = frozenset() if is_person else read_kinds(names, worded)
    focus = Focus(pronouns)
    mentions = []
    for sentence in sentences:
        if sentence is worded[0] and names.opening:
            found = [names.opening]
        else:
            found = [
                *name_mentions(names, sentence, is_person),
                *description_mentions(kinds, names, sentence),
            ]
        found += focus.pronoun_mentions(sentence, found)
        mentions.append(_disjoint(found) if len(found) > 1 else tuple(found))
    return mentions


def _disjoint(spans: Iterable[Mention]) -> tuple[Mention, ...]:
    kept: list[Mention] = []
    for first, end in sorted(spans, key=longest_first):
        if not kept or kept[-1][1] <= first:
            kept.append((first, end))
    return tuple(kept)
