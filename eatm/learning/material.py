"""A parsed corpus made ready to fit: without copies and held-out documents, and encoded."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from eatm.inference.held_out import hold_out
from eatm.model.corpus import Corpus
from eatm.model.variants import variant_of
from eatm.progress import tracked
from eatm.settings import Settings
from eatm.text.encoded import EncodedCorpus
from eatm.text.encoding import Encoder
from eatm.text.parse import ParsedCorpus, ParsedDocument

logger = logging.getLogger(__name__)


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
        first: dict[object, int] = {}
        originals = [
            first.setdefault(
                (one.document.text, one.document.sentences) if settings.deduplicate else position, position
            )
            for position, one in enumerate(parsed.documents)
        ]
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
        return cls(parsed, encoder, originals, training, distinct[held].tolist(), encoded)

    @cached_property
    def corpus(self) -> Corpus:
        return Corpus.from_encoded(self.encoded)

    def documents(self, positions: Iterable[int]) -> list[ParsedDocument]:
        return [self.parsed.documents[position] for position in positions]
