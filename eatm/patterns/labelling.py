"""Putting the subject entity, and the model's assignment, back on the parsed words."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice

import numpy as np

from eatm.english.entities import locate_entity
from eatm.model.counts import DOCUMENT, Labels
from eatm.patterns.labelled import LabelledDocument
from eatm.text.encoding import Encoder, is_masked
from eatm.text.parse import Mention, ParsedDocument

_ROLES = np.array(["background", "document", "aspect", "stop", "entity"], dtype=object)  # y, then ours
_STOP, _ENTITY, _OPEN = 3, 4, -1


@dataclass(frozen=True)
class FixedLabels:
    """The labels that no model changes. Masked names and numbers are document words.

    Attributes:
        mentions: for each document and sentence.
        lengths: each sentence's number of tokens.
        roles: [tokens] an index into the roles, or −1 where the model decides.
        modelled: [tokens] whether the encoded corpus has the token.
    """

    mentions: list[list[tuple[Mention, ...]]]
    lengths: list[int]
    roles: np.ndarray
    modelled: np.ndarray

    @classmethod
    def of(cls, documents: Iterable[ParsedDocument], encoder: Encoder, method: str) -> "FixedLabels":
        @cache
        def role_of(word: str | None) -> int:
            return _STOP if word is None else DOCUMENT if is_masked(word) else _OPEN

        mentions, lengths, roles, modelled = [], [], [], bytearray()
        for parsed in documents:
            sentences = parsed.sentences()
            mentions.append(locate_entity(parsed.document, sentences, method))
            for sentence, own_mentions in zip(sentences, mentions[-1], strict=True):
                words = encoder.words(sentence)
                own = list(map(role_of, words))
                for first, last in own_mentions:
                    own[first:last] = [_ENTITY] * (last - first)
                roles += own
                modelled.extend(map(bool, words))
                lengths.append(len(words))
        return cls(mentions, lengths, np.array(roles, np.int8), np.array(modelled, bool))

    def completed(
        self, documents: Sequence[ParsedDocument], labels: Labels, aspect_count: int
    ) -> list[LabelledDocument]:
        """`labels` are those of the encoded `documents`."""
        by_model = np.zeros_like(self.roles)
        by_model[self.modelled] = labels.roles(aspect_count).numpy()
        names = iter(_ROLES[np.where(self.roles == _OPEN, by_model, self.roles)].tolist())
        roles, aspects = (
            (tuple(islice(names, length)) for length in self.lengths),
            iter(labels.aspects.tolist()),
        )
        probabilities = (None if math.isnan(one) else one for one in labels.probabilities.tolist())
        return [
            LabelledDocument(
                parsed,
                list(islice(aspects, len(own))),
                list(islice(roles, len(own))),
                own,
                probabilities=list(islice(probabilities, len(own))),
            )
            for parsed, own in zip(documents, self.mentions, strict=True)
        ]
