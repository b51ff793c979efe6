"""Putting the model's assignment, and the subject entity, back on the parsed words."""

from collections.abc import Iterable, Iterator
from functools import cache

from eatm.english.entities import locate_entity
from eatm.model.counts import Assignment
from eatm.patterns.labelled import LabelledDocument, Role
from eatm.text.encoding import Encoder, is_masked
from eatm.text.parse import ParsedDocument

_ROLES: tuple[Role, ...] = "background", "document", "aspect"


def label_documents(
    documents: Iterable[ParsedDocument],
    encoder: Encoder,
    assignment: Assignment,
    aspect_count: int,
    method: str,
) -> Iterator[LabelledDocument]:
    """`assignment` is that of `encoder.encode(documents)`. Masked names and numbers are document words."""
    aspects, drawn = iter(assignment.aspects.tolist()), iter(assignment.roles(aspect_count).tolist())

    @cache
    def roles_of(word: str) -> tuple[Role, ...]:
        return ("document", "document", "document") if is_masked(word) else _ROLES

    for parsed in documents:
        sentences = parsed.sentences()
        mentions, roles = locate_entity(parsed.document, sentences, method), []
        for sentence, own_mentions in zip(sentences, mentions, strict=True):
            own: list[Role] = [
                roles_of(word)[next(drawn)] if word else "stop" if word is None else "document"
                for word in encoder.words(sentence)
            ]
            for first, last in own_mentions:
                own[first:last] = ["entity"] * (last - first)
            roles.append(tuple(own))
        yield LabelledDocument(parsed, [next(aspects) for _ in sentences], roles, mentions)
