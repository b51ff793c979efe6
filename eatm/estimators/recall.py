"""The posteriors of the documents that an `AspectModel` was fitted on.

Read as new, such a document would count twice: its own words are in φ, and would vouch for their
aspects. The fit judged each word by the others alone, so its posteriors are kept.
"""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from eatm.estimators.word_lists import split
from eatm.io.storage import damaged, read_arrays, write_arrays
from eatm.model.counts import Posterior
from eatm.text.encoded import EncodedCorpus

RECALL_FILE = "model/documents.safetensors"


@dataclass(frozen=True)
class Recall:
    """`digests` [documents], where each document `starts` [documents, 2] among the sentences and the
    tokens, and `aspects` and `roles` as in `Posterior`.
    """

    digests: np.ndarray
    starts: np.ndarray
    aspects: np.ndarray
    roles: np.ndarray

    @classmethod
    def of(cls, corpus: EncodedCorpus, posterior: Posterior) -> "Recall":
        return cls(_digests(corpus), _bounds(corpus)[:-1], posterior.aspects.numpy(), posterior.roles.numpy())

    def restore(self, corpus: EncodedCorpus, posterior: Posterior) -> None:
        """Overwrite the `posterior` of those documents that were fitted."""
        known, bounds = dict(zip(self.digests.tolist(), self.starts.tolist(), strict=True)), _bounds(corpus)
        tables = (posterior.aspects.numpy(), self.aspects), (posterior.roles.numpy(), self.roles)
        for document, digest in enumerate(_digests(corpus).tolist()):
            for start, (first, last), (new, kept) in zip(
                known.get(digest, ()), bounds[document : document + 2].T, tables, strict=False
            ):
                new[first:last] = kept[start : start + last - first]

    def save(self, folder: Path) -> None:
        write_arrays(folder / RECALL_FILE, vars(self))

    @classmethod
    def load(cls, folder: Path) -> "Recall | None":
        path = folder / RECALL_FILE
        try:
            return cls(**read_arrays(path)) if path.exists() else None
        except TypeError as error:
            raise damaged(path, error) from None


def _bounds(corpus: EncodedCorpus) -> np.ndarray:
    """[documents + 1, 2] offsets into the sentences and the tokens."""
    return np.stack([corpus.document_offsets, corpus.sentence_offsets[corpus.document_offsets]], 1)


def _digests(corpus: EncodedCorpus) -> np.ndarray:
    """[documents] of their words and embeddings."""
    words = np.array(corpus.vocabulary, dtype=object)[corpus.words].tolist()
    documents = split(split(words, corpus.sentence_offsets), corpus.document_offsets)
    vectors = np.zeros((corpus.sentence_count, 0)) if corpus.embeddings is None else corpus.embeddings
    contents = (
        json.dumps(own).encode() + its.tobytes()
        for own, its in zip(documents, split(vectors, corpus.document_offsets), strict=True)
    )
    return np.frombuffer(b"".join(hashlib.blake2b(one, digest_size=8).digest() for one in contents), "<i8")
