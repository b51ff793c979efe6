"""The default method: names, definite descriptions and pronouns that refer to the subject entity."""

from collections.abc import Sequence

from eatm.templates.entities.subject import GENDERS, describe_subject
from eatm.templates.entities.syntax import Syntax
from eatm.templates.labelled import Mention


def resolve_references(title: str, sentences: Sequence[Syntax]) -> list[tuple[Mention, ...]]:
    worded = [sentence for sentence in sentences if sentence.tokens]
    if not worded:
        return [() for _ in sentences]
    subject = describe_subject(title, worded)
    mentions = []
    for sentence in sentences:
        found = []
        if sentence is worded[0] and subject.opening:
            found.append(subject.opening)
        else:
            for first, end in sentence.find(subject.names | subject.short_names):
                head = sentence.head((first, end))
                start = sentence.base_phrase(head)[0]
                if sentence.tokens[head].dep != "compound" and sentence.spelling((start, first)) in (
                    "",
                    "the",
                ):
                    if not sentence.tokens[first].word.islower():
                        found.append((min(start, first), end))
        for index, word in enumerate(sentence.words):
            if GENDERS.get(word) in subject.pronouns:
                found.append((index, index + 1))
            elif word in subject.kinds and sentence.word(index - 1) in ("the", "this"):
                if (
                    sentence.tokens[index].dep not in ("compound", "attr")
                    and sentence.word(index + 1) != "of"
                ):
                    found.append((index - 1, index + 1))
        kept: list[Mention] = []
        for span in sorted(found):
            if not kept or kept[-1][1] <= span[0]:
                kept.append(span)
        mentions.append(tuple(kept))
    return mentions
