"""Which of a sentence's tokens the model sees, and as which words."""

from array import array
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from eatm.text.encoded import EncodedCorpus, offsets_of
from eatm.text.parse import ParsedDocument, Sentence, Token

UNKNOWN_WORD = "<unknown>"
_MASKS = {
    "PERSON": "<person>",
    "GPE": "<place>",
    "LOC": "<place>",
    "NORP": "<nationality>",
    "DATE": "<date>",
}


def is_placeholder(word: str) -> bool:
    return word.startswith("<") and word.endswith(">")


@dataclass(frozen=True)
class Encoder:
    """The paper's words are lower-cased. `masking` takes lemmas, and names and numbers by their kind."""

    stop_words: frozenset[str]
    masking: bool

    def words(self, sentence: Sentence) -> list[str | None]:
        """The modelled word for each token: None for stop words and punctuation."""
        return [self._word(token) for token in sentence.tokens]

    def _word(self, token: Token) -> str | None:
        word = token.word.lower()
        if word in self.stop_words or not (word.isalnum() or any(map(str.isalnum, word))):
            return None
        if not self.masking:
            return word
        if mask := _MASKS.get(token.ner[2:]):
            return mask
        return "<number>" if token.pos == "NUM" else token.lemma.lower()

    def encode(self, documents: Iterable[ParsedDocument]) -> EncodedCorpus:
        """Number the words by falling frequency, which keeps the busy rows of a table together."""
        numbers: dict[str, int] = {}
        words, sentence_lengths, document_lengths = array("i"), [], []
        for document in documents:
            sentences = document.sentences()
            document_lengths.append(len(sentences))
            for sentence in sentences:
                modelled = [numbers.setdefault(word, len(numbers)) for word in self.words(sentence) if word]
                words.extend(modelled)
                sentence_lengths.append(len(modelled))
        first_seen = np.array(words, dtype=np.int32)
        order = np.argsort(-np.bincount(first_seen), kind="stable")
        spellings = list(numbers)
        return EncodedCorpus(
            np.argsort(order).astype(np.int32)[first_seen],
            offsets_of(sentence_lengths),
            offsets_of(document_lengths),
            tuple(spellings[number] for number in order),
        )
