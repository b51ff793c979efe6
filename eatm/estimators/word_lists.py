"""The input of `AspectModel`: documents as lists of sentences, each a list of words."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from eatm.errors import EatmError
from eatm.settings import Settings
from eatm.text.embedding import embed
from eatm.text.encoded import EncodedCorpus

Documents = Iterable[Iterable[Iterable[str]]]
Embeddings = Sequence[Any]  # an array [sentences, dimensions] for each document
WordLists = list[list[list[str]]]

_SHAPE = 'Give documents as lists of sentences, each a list of words: [[["Ada", "wrote"], ["She", "died"]]].'


def word_lists(documents: Documents) -> WordLists:
    """Checked, and read only once. A whole number counts as the word that spells it."""
    return [
        [
            list(map(_word, _items(sentence, f"A sentence of document {number}")))
            for sentence in _items(one, f"Document {number}")
        ]
        for number, one in enumerate(_items(documents, "The input"))
    ]


def _items(value: Any, name: str) -> Iterable[Any]:
    if isinstance(value, str | bytes | dict) or not isinstance(value, Iterable):
        raise EatmError(
            f"{name} is {'text' if isinstance(value, str) else repr(value)[:40]}, and no list. {_SHAPE}"
        )
    return value


def _word(value: object) -> str:
    if isinstance(value, str | int | np.integer):
        return str(value)
    raise EatmError(f"{repr(value)[:40]} is of type {type(value).__name__}, and no word. {_SHAPE}")


def encoded(
    documents: WordLists, embeddings: Embeddings | None, embedder: str | None, settings: Settings
) -> EncodedCorpus:
    """With the given `embeddings`, or else with those that `embedder` makes of the words."""
    corpus = EncodedCorpus.from_words(documents)
    if embeddings is not None:
        return replace(corpus, embeddings=_stacked(embeddings, documents))
    if embedder:
        return replace(
            corpus, embeddings=embed([list(map(" ".join, one)) for one in documents], embedder, settings)
        )
    return corpus


def _stacked(embeddings: Embeddings, documents: WordLists) -> np.ndarray:
    try:
        if list(map(len, embeddings)) == list(map(len, documents)):
            stacked = np.array([row for own in embeddings for row in own], np.float32)
            if not len(stacked) or (stacked.ndim == 2 and np.isfinite(stacked).all()):
                return stacked
    except (TypeError, ValueError):
        pass
    raise EatmError("embeddings needs an array [sentences, dimensions] of finite numbers for each document.")


def split(values: Any, offsets: np.ndarray) -> list[Any]:
    return [values[first:last] for first, last in pairwise(offsets.tolist())]
