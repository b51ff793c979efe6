"""The slots of a frame, each with its role and its values."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from eatm.patterns.clauses import english, kinds
from eatm.patterns.clauses.category import Category
from eatm.patterns.clauses.clause import CORE, Clause
from eatm.patterns.clauses.frames import QUOTES, Filling, Frame, Segment, Value
from eatm.patterns.clauses.roles import Role
from eatm.patterns.clauses.wording import Example, commonest
from eatm.patterns.clauses.words import ENT


class Place(NamedTuple):
    """A slot of a frame, by its segment and its element."""

    position: tuple[int, int]
    role: Role
    values: list[tuple[Clause, Value]]


def _noun(segment: Segment, filling: Filling, category: Category) -> str:
    """The last fixed word of a segment, in the singular."""
    literals = [element for element in segment.elements if isinstance(element, str) and element != ENT]
    for word in reversed(filling.phrase.words):
        if literals and word.key == literals[-1]:
            lemma = word.token.lemma.lower()
            is_regular = word.tag in ("NNS", "VBG") and not word.text.endswith(
                ("ves", "ics", "species", "series")
            )
            is_sure = (is_regular or lemma in category.nouns) and word.past == word.first + 1
            return lemma if is_sure else word.text
    if segment.article in ("the", QUOTES):
        return "part" if segment.article == "the" else "work"
    return "direction" if filling.phrase.head.kind is kinds.DIRECTION else ""


def places(frame: Frame, examples: Sequence[Example], category: Category) -> Iterator[Place]:
    """In the order of the clause."""
    segments, first = [*frame.subject, *frame.segments], len(frame.subject)
    fillings = examples[0][1]
    nouns = [_noun(segment, filling, category) for segment, filling in zip(segments, fillings, strict=True)]
    verb = commonest(clause.verb.word.token.lemma.lower() for clause, _ in examples)
    past = commonest(
        clause.verb.word.text for clause, _ in examples if clause.verb.word.tag in ("VBN", "VBD")
    )
    # "Made a debut" tells of a debut, but "scored 3 goals" tells of scoring.
    is_counted = {kinds.QUANTITY} in segments[first].elements[:-1] and verb not in english.LIGHT_VERBS
    names_event = segments[first].marker == CORE and not is_counted
    order = sorted(range(len(segments)), key=lambda index: fillings[index].phrase.head.start)
    for before, index in zip([0, *order], order, strict=False):
        segment = segments[index]
        parent = next((i for i in range(index) if fillings[index].part in fillings[i].phrase.children), None)
        blanks = [(i, element) for i, element in enumerate(segment.elements) if not isinstance(element, str)]
        for number, (position, blank) in enumerate(blanks):
            role = Role(
                kind=min(blank),
                subject="_".join(filter(None, reversed(nouns[:first]))),
                is_plural=fillings[0].phrase.head.tag == "NNS",
                verb=verb,
                participle=past or english.past_tense(verb),
                passive=frame.predicate[1],
                object=nouns[first] if index > first and names_event else "",
                preposition=segment.marker,
                governor="" if parent is None else nouns[parent],
                previous=segments[before].marker if before >= first else None,
                noun=nouns[index],
                is_continued=any(after.marker == "to" for after in segments[index + 1 : index + 2]),
                has_article=bool(segment.article),
                is_modifier=position < len(segment.elements) - 1,
            )
            values = [(clause, value) for clause, own in examples for value in own[index].values[number]]
            yield Place((index, position), role, values)
