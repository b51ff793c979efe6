"""A corpus as word numbers: all that a sampler needs."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

import numpy as np

from eatm.io.storage import read_arrays, read_manifest, write_arrays, write_manifest

_KIND, _VERSION = "eatm encoded corpus", 1


def offsets_of(lengths: Sequence[int] | np.ndarray) -> np.ndarray:
    """[n] lengths -> [n + 1] offsets, starting at 0."""
    return np.concatenate([[0], np.cumsum(lengths)]).astype(np.int32)


def numbered(vocabulary: Sequence[str]) -> dict[str, int]:
    return {word: number for number, word in enumerate(vocabulary)}


@dataclass(frozen=True)
class EncodedCorpus:
    """Flat, without padding. Sentences and documents may be empty.

    Attributes:
        words: [tokens] indices into `vocabulary`.
        sentence_offsets: [sentences + 1] where each sentence starts in `words`.
        document_offsets: [documents + 1] each document's first sentence.
        embeddings: [sentences, dimensions], if the model observes them. They are not saved from here.
    """

    words: np.ndarray
    sentence_offsets: np.ndarray
    document_offsets: np.ndarray
    vocabulary: tuple[str, ...]
    embeddings: np.ndarray | None = None

    @classmethod
    def from_lists(
        cls, documents: Sequence[Sequence[Sequence[int]]], vocabulary: Sequence[str]
    ) -> "EncodedCorpus":
        sentences = [sentence for document in documents for sentence in document]
        return cls(
            np.array([word for sentence in sentences for word in sentence], dtype=np.int32),
            offsets_of([len(sentence) for sentence in sentences]),
            offsets_of([len(document) for document in documents]),
            tuple(vocabulary),
        )

    @classmethod
    def from_words(cls, documents: Iterable[Iterable[Iterable[str]]]) -> "EncodedCorpus":
        """Number the words by falling frequency, which keeps the busy rows of a table together."""
        numbers: dict[str, int] = defaultdict(count().__next__)
        words, sentence_ends, document_ends = array("i"), [0], [0]
        for document in documents:
            for sentence in document:
                words.extend(map(numbers.__getitem__, sentence))
                sentence_ends.append(len(words))
            document_ends.append(len(sentence_ends) - 1)
        first_seen = np.array(words, dtype=np.int32)
        order = np.argsort(-np.bincount(first_seen), kind="stable")
        spellings = list(numbers)
        return cls(
            np.argsort(order).astype(np.int32)[first_seen],
            np.array(sentence_ends, np.int32),
            np.array(document_ends, np.int32),
            tuple(spellings[number] for number in order),
        )

    @property
    def sentence_count(self) -> int:
        return len(self.sentence_offsets) - 1

    @property
    def document_count(self) -> int:
        return len(self.document_offsets) - 1

    def select(self, documents: np.ndarray) -> "EncodedCorpus":
        """The documents marked in a [documents] mask, with only the words that they use."""
        sentences = np.repeat(documents, np.diff(self.document_offsets))
        used, words = np.unique(
            self.words[np.repeat(sentences, np.diff(self.sentence_offsets))], return_inverse=True
        )
        return EncodedCorpus(
            words.astype(np.int32),
            offsets_of(np.diff(self.sentence_offsets)[sentences]),
            offsets_of(np.diff(self.document_offsets)[documents]),
            tuple(self.vocabulary[word] for word in used),
            None if self.embeddings is None else self.embeddings[sentences],
        )

    def renumbered(self, numbers: Mapping[str, int]) -> "EncodedCorpus":
        """Under another corpus's `numbered` vocabulary, with one more word for all that it lacks."""
        new = np.array([numbers.get(word, len(numbers)) for word in self.vocabulary], dtype=np.int32)
        return replace(self, words=new[self.words], vocabulary=(*numbers, ""))

    def save(self, folder: Path) -> None:
        arrays = {name: getattr(self, name) for name in ("words", "sentence_offsets", "document_offsets")}
        write_arrays(folder / "encoded.safetensors", arrays)
        write_manifest(folder / "encoded.json", _KIND, _VERSION, {"vocabulary": self.vocabulary})

    @classmethod
    def load(cls, folder: Path) -> "EncodedCorpus":
        manifest = read_manifest(folder / "encoded.json", _KIND, _VERSION)
        return cls(**read_arrays(folder / "encoded.safetensors"), vocabulary=tuple(manifest["vocabulary"]))
