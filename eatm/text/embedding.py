"""Sentence embeddings: taken from a prepared folder or the cache, or else made by a pretrained model."""

import hashlib
import json
import zlib
from collections.abc import Sequence
from functools import cache
from itertools import chain
from typing import Any

import numpy as np

from eatm.io.storage import existing_path
from eatm.progress import progress
from eatm.settings import Settings
from eatm.text.cache import ParseCache
from eatm.text.parse import ParsedDocument
from eatm.text.pretrained import explaining_absence, model_identity, require_semantic_extra

_DOCUMENTS_AT_ONCE = 64


def require_embedder() -> None:
    require_semantic_extra("Sentence embeddings (model=semantic)")


def embed_documents(documents: Sequence[ParsedDocument], embedder: str, settings: Settings) -> np.ndarray:
    """[sentences, dimensions]"""
    if documents and all(embedder in one.embeddings for one in documents):
        return np.concatenate([one.embeddings[embedder] for one in documents])
    texts = [[one.document.text[start:end] for start, end, _ in one.sentences()] for one in documents]
    return embed(texts, embedder, settings)


def embed(documents: Sequence[Sequence[str]], embedder: str, settings: Settings) -> np.ndarray:
    """[sentences, dimensions] float16, from each document's sentences. With no sentence, [0, 0]."""
    store = ParseCache(settings.cache_folder, model_identity(embedder), "embeddings")
    keyed = [(hashlib.sha256(json.dumps(texts).encode()).digest(), texts) for texts in documents if texts]
    found = store.read(key for key, _ in keyed)
    if missing := [(key, texts) for key, texts in dict(keyed).items() if key not in found]:
        model = _load(embedder, settings.device, settings.offline)
        with progress("Embedding", len(missing)) as advance:
            for first in range(0, len(missing), _DOCUMENTS_AT_ONCE):
                keys, texts = zip(*missing[first : first + _DOCUMENTS_AT_ONCE], strict=True)
                vectors = model.encode(
                    list(chain(*texts)), normalize_embeddings=True, show_progress_bar=False
                )
                parts = np.split(vectors.astype("<f2"), np.cumsum(list(map(len, texts)))[:-1])
                made = {key: zlib.compress(part.tobytes(), 0) for key, part in zip(keys, parts, strict=True)}
                store.write(made.items())
                found |= made
                advance(len(keys))
    rows = [np.frombuffer(zlib.decompress(found[key]), "<f2").reshape(len(texts), -1) for key, texts in keyed]
    return np.concatenate(rows) if rows else np.zeros((0, 0), np.float16)


@cache
def _load(embedder: str, device: str, offline: bool) -> Any:
    require_embedder()
    from sentence_transformers import SentenceTransformer

    source = str(existing_path(embedder) or embedder)
    with explaining_absence("model.embedder", embedder, offline):
        return SentenceTransformer(
            source, device=None if device == "auto" else device, local_files_only=offline
        )
