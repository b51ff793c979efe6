"""A parsed corpus made ready to fit: without copies and held-out documents, and encoded."""

import logging
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from eatm.errors import EatmWarning
from eatm.inference.held_out import hold_out
from eatm.model.corpus import Corpus
from eatm.model.definitions import variant_of
from eatm.progress import tracked
from eatm.settings import Settings
from eatm.text.cleaning import clean
from eatm.text.encoded import EncodedCorpus
from eatm.text.encoding import Encoder
from eatm.text.parse import ParsedCorpus, ParsedDocument

logger = logging.getLogger(__name__)

_FEWEST_WORDS_A_DOCUMENT = 2.5


@dataclass(frozen=True, eq=False)
class Material:
    """
    Attributes:
        originals: for each document, the position of the first one that is equal to it.
        training, held_out: positions of the originals that are not blank.
        encoded: the training documents.
    """

    parsed: ParsedCorpus
    encoder: Encoder
    originals: Sequence[int]
    training: Sequence[int]
    held_out: Sequence[int]
    encoded: EncodedCorpus

    @classmethod
    def of(cls, parsed: ParsedCorpus, settings: Settings) -> "Material":
        documents: Sequence[ParsedDocument] = parsed.documents
        originals = _originals(documents) if settings.deduplicate else range(len(documents))
        filled = [
            position
            for position, one in enumerate(parsed.documents)
            if one.document.text.strip() or one.document.sentences
        ]
        distinct = np.array([position for position in filled if originals[position] == position], dtype=int)
        if copies := len(filled) - len(distinct):
            logger.info(
                "%d documents are copies of others, and count once (deduplicate=false counts all)", copies
            )
        held = hold_out(len(distinct), settings.holdout, settings.split_seed)
        training = distinct[~held].tolist()
        documents = [parsed.documents[position] for position in training]
        encoder = Encoder.for_corpus(
            documents, parsed.preprocessing.stop_words, variant_of(settings.model).masking
        )
        encoded = encoder.encode(tracked("Encoding", documents))
        _warn_if_unlike_descriptions(encoded)
        return cls(parsed, encoder, originals, training, distinct[held].tolist(), encoded)

    @cached_property
    def corpus(self) -> Corpus:
        return Corpus.from_encoded(self.encoded)

    def documents(self, positions: Iterable[int]) -> list[ParsedDocument]:
        return [self.parsed.documents[position] for position in positions]


def _originals(documents: Sequence[ParsedDocument]) -> list[int]:
    """Copies may differ in spacing and in the style of their quotes, if they parse into the same words."""

    def words(document: ParsedDocument) -> list[list[str]]:
        return [[token.word for token in sentence.tokens] for sentence in document.sentences()]

    alike: dict[str, list[int]] = {}
    originals = []
    for position, one in enumerate(documents):
        text = one.document.text
        earlier = alike.setdefault(" ".join(clean(text, 0, len(text)).text.split()), [])
        equal = (
            other
            for other in earlier
            if documents[other].packed == one.packed or words(documents[other]) == words(one)
        )
        originals.append(next(equal, position))
        if originals[-1] == position:
            earlier.append(position)
    return originals


def _warn_if_unlike_descriptions(encoded: EncodedCorpus) -> None:
    if encoded.document_count == 1:
        doubt = "The input is a single document. If it holds many descriptions, give each a row or a file."
    elif 0 < len(encoded.words) < _FEWEST_WORDS_A_DOCUMENT * encoded.document_count:
        doubt = (
            "The documents are only a few words long. If these are titles, name the text with columns.text."
        )
    else:
        return
    warnings.warn(doubt, EatmWarning, stacklevel=2)
