"""A parsed corpus made ready to fit: without copies and held-out documents, and encoded."""

import logging
import math
import re
import unicodedata
import warnings
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

import numpy as np
import torch

from eatm.errors import EatmError, EatmWarning
from eatm.io.document import Document
from eatm.model.corpus import Corpus
from eatm.model.counts import Labels
from eatm.model.definitions import variant_of
from eatm.model.features import Features
from eatm.model.fitted import FittedModel
from eatm.model.quality import Coherence
from eatm.progress import tracked
from eatm.settings import Settings
from eatm.text.cleaning import clean
from eatm.text.embedding import embed_documents
from eatm.text.encoded import EncodedCorpus, numbered
from eatm.text.encoding import Encoder
from eatm.text.parse import ParsedCorpus, ParsedDocument

logger = logging.getLogger(__name__)

_FEWEST_WORDS_A_DOCUMENT = 2.5
_NOT_CAPITALS = re.compile("[^A-Z]+")

Item = TypeVar("Item")


@dataclass(frozen=True, eq=False)
class Material:
    """
    Attributes:
        originals: for each document, the position of the first one that is equal to it.
        training, held_out: positions of the originals that are not blank.
        encoded, held_out_encoded: those documents' words.
        test: the documents of `test=`, whose words then stand in `held_out_encoded`.
    """

    parsed: ParsedCorpus
    encoder: Encoder
    originals: Sequence[int]
    training: Sequence[int]
    held_out: Sequence[int]
    encoded: EncodedCorpus
    held_out_encoded: EncodedCorpus
    features: Features
    test: Sequence[ParsedDocument] = ()

    @classmethod
    def of(cls, parsed: ParsedCorpus, settings: Settings, test: Sequence[ParsedDocument] = ()) -> "Material":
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
                "Copies of other documents count once (%d here; deduplicate=false counts all)", copies
            )
        held = hold_out(len(distinct), settings.holdout, settings.split_seed)
        training = distinct[~held].tolist()
        documents = [parsed.documents[position] for position in training]
        variant = variant_of(settings)
        encoder = Encoder.for_corpus(
            documents, parsed.preprocessing.stop_words, variant.masking, variant.lemmas
        )
        encoded = encode(documents, encoder, settings)
        _warn_if_unlike_descriptions(encoded)
        _warn_if_fitted(test, documents)
        held_out = distinct[held].tolist()
        scored = encode(test or [parsed.documents[at] for at in held_out], encoder, settings, quietly=True)
        features = Features.for_corpus(encoded, variant.position)
        return cls(parsed, encoder, originals, training, held_out, encoded, scored, features, test)

    def packed(self) -> "Material":
        """As small as it gets, for another process."""
        documents = tuple(ParsedDocument(one.document, one.packed) for one in self.parsed.documents)
        return replace(self, parsed=replace(self.parsed, documents=documents), test=())

    def unpacked_if_small(self) -> "Material":
        return replace(self, parsed=self.parsed.unpacked_if_small())

    @cached_property
    def corpus(self) -> Corpus:
        return Corpus.from_encoded(self.encoded, self.features.for_engines)

    @cached_property
    def held_out_corpus(self) -> Corpus | None:
        """To be scored, with its words numbered as in `corpus`."""
        known = self.held_out_encoded.renumbered(numbered(self.encoded.vocabulary))
        return Corpus.from_encoded(known, self.features.for_scoring) if known.document_count else None

    @cached_property
    def coherence(self) -> Coherence:
        return Coherence(self.encoded)

    @property
    def modelled(self) -> list[int]:
        """The positions of the training documents, and then of the held-out ones."""
        return [*self.training, *self.held_out]

    @cached_property
    def sentence_counts(self) -> list[int]:
        """For each document of the input."""
        counts = [np.diff(part.document_offsets) for part in (self.encoded, self.held_out_encoded)]
        return self.for_each_document(np.concatenate(counts)[: len(self.modelled)].tolist(), blank=0)

    @cached_property
    def with_gold(self) -> dict[int, Document]:
        """The documents that have a list of `aspects`, by their positions."""
        documents = enumerate(one.document for one in self.parsed.documents)
        return {at: one for at, one in documents if isinstance(one.fields.get("aspects"), list | tuple)}

    def with_held_out(self, model: FittedModel, fitted: Labels) -> Labels:
        """The labels of all `modelled` documents, given those of the training ones."""
        if not self.held_out:
            return fitted
        new = model.assign(self.held_out_encoded)
        return Labels(*map(torch.cat, zip(vars(fitted).values(), vars(new).values(), strict=True)))

    def for_each_document(self, items: Iterable[Item], blank: Item) -> list[Item]:
        """From an item for each `modelled` document. A copy gets its original's."""
        known = dict(zip(self.modelled, items, strict=True))
        return [known.get(original, blank) for original in self.originals]

    def documents(self, positions: Iterable[int]) -> list[ParsedDocument]:
        return [self.parsed.documents[position] for position in positions]


def encode(
    documents: Sequence[ParsedDocument], encoder: Encoder, settings: Settings, quietly: bool = False
) -> EncodedCorpus:
    """With the sentences' embeddings, if the model observes them."""
    encoded = encoder.encode(documents if quietly else tracked("Encoding", documents))
    embedder = variant_of(settings).embedder
    return (
        replace(encoded, embeddings=embed_documents(documents, embedder, settings)) if embedder else encoded
    )


def _warn_if_fitted(test: Sequence[ParsedDocument], training: Sequence[ParsedDocument]) -> None:
    fitted = {one.document.text for one in training} if test else set()
    if shared := sum(one.document.text in fitted for one in test):
        message = (
            f"{shared:,} of the {len(test):,} test documents are in the input too, which flatters the scores."
        )
        warnings.warn(message, EatmWarning, stacklevel=2)


def _originals(documents: Sequence[ParsedDocument]) -> list[int]:
    """Copies may differ in spacing and in the style of their quotes, if they parse into the same words."""

    def words(document: ParsedDocument) -> list[list[str]]:
        return [[token.word for token in sentence.tokens] for sentence in document.sentences()]

    # Cleaning is slow, and leaves a text's capitals as they are. Few documents share all of theirs.
    capitals = [_NOT_CAPITALS.sub("", unicodedata.normalize("NFD", one.document.text)) for one in documents]
    frequencies = Counter(capitals)
    alike: dict[str, list[int]] = {}
    originals = []
    for position, one in enumerate(documents):
        text, earlier = one.document.text, []
        if frequencies[capitals[position]] > 1:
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


def hold_out(documents: int, share: float, seed: int) -> np.ndarray:
    """[documents] a mask of about that share. Unless the share is 0, each side gets a document."""
    if share and documents < 2:
        raise EatmError(
            "One document cannot be split into a part to fit and a part to hold out. Give more documents."
        )
    held = min(math.ceil(documents * share), documents - 1)
    return np.random.default_rng(seed).permutation(documents) < held
