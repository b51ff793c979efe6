"""Sentences with their aspect, and words with their role."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from json.encoder import encode_basestring as _quote
from typing import Literal

from eatm.io.document import Document
from eatm.text.parse import Mention, ParsedDocument, Sentence

Role = Literal["entity", "stop", "background", "document", "aspect"]


@dataclass(frozen=True)
class LabelledSentence:
    """`roles` has an entry for each token. Punctuation counts as a stop word."""

    document: Document
    sentence: Sentence
    aspect: int
    roles: tuple[Role, ...]
    mentions: tuple[Mention, ...]
    probability: float | None = field(default=None, kw_only=True)  # of its aspect

    @property
    def text(self) -> str:
        return self.document.text[self.sentence.start : self.sentence.end]

    def json_line(self) -> str:
        """The sentence's line in sentences.jsonl. Building a dict for each token takes thrice as long."""
        text = self.document.text
        tokens = ", ".join(
            [
                f'{{"text": {_quote(text[t.start : t.end])}, "start": {t.start}, "role": "{role}"}}'
                for t, role in zip(self.sentence.tokens, self.roles, strict=True)
            ]
        )
        name, aspect = self.document.id, "null" if self.aspect is None else self.aspect
        doc = _quote(name) if isinstance(name, str) else json.dumps(name)
        probability = "null" if self.probability is None else round(self.probability, 4)
        return (
            f'{{"doc": {doc}, "text": {_quote(self.text)}, "start": {self.sentence.start}, '
            f'"aspect": {aspect}, "probability": {probability}, "tokens": [{tokens}]}}\n'
        )


@dataclass(frozen=True)
class LabelledDocument:
    """A packed parse with its labels, each given sentence by sentence."""

    parsed: ParsedDocument
    aspects: Sequence[int]
    roles: Sequence[tuple[Role, ...]]
    mentions: Sequence[tuple[Mention, ...]]
    probabilities: Sequence[float | None] = field(default=(), kw_only=True)

    def sentences(self) -> list[LabelledSentence]:
        """Unpack the parse. Each call does so anew."""
        probabilities = self.probabilities or [None] * len(self.aspects)
        labels = zip(
            self.parsed.sentences(), self.aspects, self.roles, self.mentions, probabilities, strict=True
        )
        document = self.parsed.document
        return [
            LabelledSentence(document, one, aspect, roles, mentions, probability=probability)
            for one, aspect, roles, mentions, probability in labels
        ]
