"""A document's sentences and dependency trees, as plain data that needs no spaCy."""

import json
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import repeat
from typing import TYPE_CHECKING, Any, NamedTuple

from eatm.io.document import Document
from eatm.text.collector import collector_paused

if TYPE_CHECKING:
    import numpy as np

_MOST_BYTES_TO_UNPACK = 8_000_000

Mention = tuple[int, int]  # `tokens[first:past_last]` of a sentence refer to the subject entity


class Token(NamedTuple):
    """One word or punctuation mark. The user's own characters are `text[start:end]` of its document."""

    word: str  # with accents composed and quotes straightened
    start: int
    end: int
    lemma: str
    pos: str  # universal part of speech
    tag: str  # the pipeline's fine-grained tag
    head: int  # index within the sentence; the root is its own head
    dep: str
    ner: str  # IOB, such as "B-ORG" or "I-ORG"; empty outside named entities


class Sentence(NamedTuple):
    """`text[start:end]` of its document. The tokens form one tree; a blank given sentence has none."""

    start: int
    end: int
    tokens: tuple[Token, ...]


def pack(sentences: Sequence[Sentence]) -> bytes:
    return zlib.compress(json.dumps(sentences, separators=(",", ":")).encode())


def is_intact(packed: bytes) -> bool:
    try:
        return bool(zlib.decompress(packed))
    except (zlib.error, TypeError):
        return False


@dataclass(frozen=True)
class ParsedDocument:
    """A document with its parse, which stays packed: as objects it takes twenty times the memory.

    `embeddings` holds the [sentences, dimensions] that were prepared with it, by the embedder's name.
    """

    document: Document
    packed: bytes
    embeddings: Mapping[str, "np.ndarray"] = field(default_factory=dict, kw_only=True, compare=False)

    def sentences(self) -> list[Sentence]:
        """Unpack the parse. Each call does so anew."""
        return [
            Sentence(start, end, tuple(map(tuple.__new__, repeat(Token), tokens)))
            for start, end, tokens in json.loads(zlib.decompress(self.packed))
        ]

    def unpacked(self) -> "ParsedDocument":
        """The same document, for one whose sentences are asked for again and again."""
        return _Unpacked(self.document, self.packed, self.sentences(), embeddings=self.embeddings)


@dataclass(frozen=True)
class _Unpacked(ParsedDocument):
    _sentences: list[Sentence]

    def sentences(self) -> list[Sentence]:
        return self._sentences

    def unpacked(self) -> ParsedDocument:
        return self


@dataclass(frozen=True)
class Preprocessing:
    """The pipeline that parsed a corpus, and the stop words of its language."""

    parser: str
    language: str
    stop_words: frozenset[str]

    @property
    def pipeline(self) -> str:
        """`parser` without its version."""
        return self.parser.partition("-")[0]

    def record(self) -> dict[str, Any]:
        return {"parser": self.parser, "language": self.language, "stop_words": sorted(self.stop_words)}

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> "Preprocessing":
        return cls(record["parser"], record["language"], frozenset(record["stop_words"]))


@dataclass(frozen=True)
class ParsedCorpus:
    documents: tuple[ParsedDocument, ...]
    preprocessing: Preprocessing

    def unpacked_if_small(self) -> "ParsedCorpus":
        """Learning reads every parse five times, so this saves time where the memory does not matter."""
        if sum(len(one.packed) for one in self.documents) > _MOST_BYTES_TO_UNPACK:
            return self
        with collector_paused():
            return ParsedCorpus(tuple(one.unpacked() for one in self.documents), self.preprocessing)
