"""Which of a sentence's tokens the model sees, and as which words."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from eatm.text.cleaning import has_letter_or_digit
from eatm.text.encoded import EncodedCorpus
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
    """The paper's words are lower-cased. Others are `lemmas`, and `masking` hides names and numbers."""

    stop_words: frozenset[str]
    masking: bool = False
    lemmas: bool = False
    common_words: frozenset[str] = frozenset()
    spellings: Mapping[str, str] = field(
        default_factory=dict
    )  # how a lemma is mostly written: "born" for "bear"

    @classmethod
    def for_corpus(
        cls, documents: Sequence[ParsedDocument], stop_words: frozenset[str], masking: bool, lemmas: bool
    ) -> "Encoder":
        if not (masking or lemmas):
            return cls(stop_words)
        surveyed = [
            {(token.lemma.lower(), token.word.lower()) for token in tokens} for tokens in _survey(documents)
        ]
        frequencies = Counter(lemma for own in surveyed for lemma in dict(own))
        enough = max(_COMMON_DOCUMENTS, _COMMON_SHARE * len(surveyed))
        common = frozenset(lemma for lemma, count in frequencies.items() if count >= enough)
        forms = Counter(form for own in surveyed for form in own)
        commonest = dict(sorted(forms, key=lambda form: (forms[form], form)))
        spellings = {lemma: word for lemma, word in commonest.items() if lemmas and word != lemma}
        return cls(stop_words, masking, lemmas, common, spellings)

    def spell(self, words: Iterable[str]) -> tuple[str, ...]:
        """Modelled words as people read them."""
        return tuple(dict.fromkeys(self.spellings.get(word, word) for word in words))

    def words(self, sentence: Sentence) -> list[str | None]:
        """Each token's word: None for a stop word or punctuation, and "" if it is masked with another."""
        return list(map(self._word, sentence.tokens))

    def _word(self, token: Token) -> str | None:
        word = token.word.lower()
        if word in self.stop_words or not (word.isalnum() or has_letter_or_digit(word)):
            return None
        if self.masking and (token.ner or token.pos in ("PROPN", "NUM")):
            kind, is_name = token.ner[2:], token.pos == "PROPN"
            if token.pos == "NUM" or (is_name and kind == "DATE"):
                return _CONTINUATION if token.ner.startswith("I") else _DATE if kind == "DATE" else _NUMBER
            if kind == "NORP" or (
                is_name and (kind in _ALWAYS_MASKED or token.lemma.lower() not in self.common_words)
            ):
                return _CONTINUATION if token.dep in ("compound", "flat") else _NAME
        return token.lemma.lower() if self.lemmas else word

    def forms(self, typed: Sequence[str], documents: Sequence[ParsedDocument]) -> dict[str, str]:
        """The modelled word for each that a user typed, such as "receive" for "Received"."""
        wanted = dict.fromkeys(word for phrase in typed for word in str(phrase).lower().split())
        found = Counter(
            (token.word.lower(), modelled)
            for tokens in _survey(documents)
            for token in tokens
            if token.word.lower() in wanted and (modelled := self._word(token)) and not is_masked(modelled)
        )
        commonest = dict(pair for pair, _ in reversed(found.most_common()))
        return {word: commonest.get(word, word) for word in wanted}

    def encode(self, documents: Iterable[ParsedDocument]) -> EncodedCorpus:
        return EncodedCorpus.from_words(
            (filter(None, self.words(sentence)) for sentence in document.sentences())
            for document in documents
        )
