"""Which of a sentence's tokens the model sees, and as which words."""

from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from eatm.text.encoded import EncodedCorpus, offsets_of
from eatm.text.parse import ParsedDocument, Sentence, Token

_NAME, _DATE, _NUMBER = "<name>", "<date>", "<number>"
_CONTINUATION = ""  # a further token of a masked name or number, which counts once
MASKS = (_NAME, _DATE, _NUMBER, _CONTINUATION)
# People, places and nationalities tell entities apart, not aspects, however frequent they are.
_ALWAYS_MASKED = frozenset({"PERSON", "PER", "GPE", "LOC"})
# Other capitalised words, such as University or Prize, stay if so many documents have them.
_COMMON_SHARE, _COMMON_DOCUMENTS = 0.03, 3
_DOCUMENTS_SURVEYED = 2000


def is_masked(word: str) -> bool:
    return word in MASKS


def _survey(documents: Sequence[ParsedDocument]) -> Iterator[list[Token]]:
    """The tokens of evenly spaced documents."""
    for document in documents[:: len(documents) // _DOCUMENTS_SURVEYED + 1]:
        yield [token for sentence in document.sentences() for token in sentence.tokens]


@dataclass(frozen=True)
class Encoder:
    """The paper's words are lower-cased. With `masking` they are lemmas, and names and numbers are masked."""

    stop_words: frozenset[str]
    masking: bool = False
    common_words: frozenset[str] = frozenset()
    spellings: Mapping[str, str] = field(
        default_factory=dict
    )  # how a lemma is mostly written: "born" for "bear"

    @classmethod
    def for_corpus(
        cls, documents: Sequence[ParsedDocument], stop_words: frozenset[str], masking: bool
    ) -> "Encoder":
        if not masking:
            return cls(stop_words)
        surveyed = [
            {(token.lemma.lower(), token.word.lower()) for token in tokens} for tokens in _survey(documents)
        ]
        frequencies = Counter(lemma for own in surveyed for lemma in dict(own))
        enough = max(_COMMON_DOCUMENTS, _COMMON_SHARE * len(surveyed))
        common = frozenset(lemma for lemma, count in frequencies.items() if count >= enough)
        forms = Counter(form for own in surveyed for form in own)
        commonest = dict(sorted(forms, key=lambda form: (forms[form], form)))
        return cls(
            stop_words, masking, common, {lemma: word for lemma, word in commonest.items() if word != lemma}
        )

    def spell(self, words: Iterable[str]) -> tuple[str, ...]:
        """Modelled words as people read them."""
        return tuple(dict.fromkeys(self.spellings.get(word, word) for word in words))

    def words(self, sentence: Sentence) -> list[str | None]:
        """Each token's word: None for a stop word or punctuation, and "" if it is masked with another."""
        return list(map(self._word, sentence.tokens))

    def _word(self, token: Token) -> str | None:
        word = token.word.lower()
        if word in self.stop_words or not (word.isalnum() or any(map(str.isalnum, word))):
            return None
        if not self.masking:
            return word
        lemma, kind, is_name = token.lemma.lower(), token.ner[2:], token.pos == "PROPN"
        if token.pos == "NUM" or (is_name and kind == "DATE"):
            return _CONTINUATION if token.ner.startswith("I") else _DATE if kind == "DATE" else _NUMBER
        if kind == "NORP" or (is_name and (kind in _ALWAYS_MASKED or lemma not in self.common_words)):
            return _CONTINUATION if token.dep in ("compound", "flat") else _NAME
        return lemma

    def forms(self, typed: Sequence[str], documents: Sequence[ParsedDocument]) -> list[str]:
        """The modelled words for those that a user typed, such as "receive" for "Received"."""
        wanted = dict.fromkeys(word for phrase in typed for word in str(phrase).lower().split())
        found = Counter(
            (token.word.lower(), modelled)
            for tokens in _survey(documents)
            for token in tokens
            if token.word.lower() in wanted and (modelled := self._word(token)) and not is_masked(modelled)
        )
        commonest = dict(pair for pair, _ in reversed(found.most_common()))
        return [commonest.get(word, word) for word in wanted]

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
