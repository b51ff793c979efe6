"""A text that is already split into sentences, with its words as arrays."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count

import numpy as np

from summarizer.language import Language, words_of


def _number(items: Sequence[str]) -> tuple[list[str], np.ndarray]:
    """The distinct items in order of appearance, and each item's place among them."""
    places = dict(zip(dict.fromkeys(items), count()))
    return list(places), np.fromiter(map(places.__getitem__, items), np.int64, len(items))


@dataclass(frozen=True)
class TermCounts:
    """How often each term stands in each sentence, as [pairs] arrays in reading order."""

    sentence: np.ndarray
    term: np.ndarray
    repeats: np.ndarray


class Article:
    """Sentences with their paragraphs. A term is the stem of a content word.

    `word`, `stem`, `sentence` and `is_content` have an entry for each token.
    """

    def __init__(
        self,
        sentences: Sequence[str],
        paragraphs: Sequence[int] | None = None,
        title: str | None = None,
        language: Language | None = None,
    ) -> None:
        self.sentences = sentences
        self.language = language or Language()
        self.paragraph = np.unique(paragraphs or [0] * len(sentences), return_inverse=True)[1]

        tokens = [words_of(sentence) for sentence in sentences]
        self.lengths = np.array([len(words) for words in tokens], dtype=np.int64)
        self.sentence = np.repeat(np.arange(len(sentences)), self.lengths)
        self._offsets = np.append(0, np.cumsum(self.lengths))
        self._spellings, self._spelling = _number(list(chain.from_iterable(tokens)))
        self.words, word_of_spelling = _number(list(map(str.lower, self._spellings)))
        self.stems, stem_of_word = _number(self.language.stem(self.words))
        self.word = word_of_spelling[self._spelling]
        self.stem = stem_of_word[self.word]
        self.is_content = self.tokens_where(self._carries_content)

        title_words = filter(self._carries_content, words_of((title or "").lower()))
        self.title_terms = frozenset(self.language.stem(list(title_words)))

    def __len__(self) -> int:
        return len(self.sentences)

    def _carries_content(self, word: str) -> bool:
        return len(word) > 1 and word not in self.language.stop_words

    def tokens_of(self, sentence: int) -> slice:
        return slice(self._offsets[sentence], self._offsets[sentence + 1])

    def tokens_where(self, test: Callable[[str], bool]) -> np.ndarray:
        """[tokens] whether the lower-cased word passes `test`."""
        return np.fromiter(map(test, self.words), bool, len(self.words))[self.word]

    def count(self, tokens: np.ndarray) -> np.ndarray:
        """Sum [tokens] values into [sentences]."""
        return np.bincount(self.sentence, tokens, len(self))

    def share(self, tokens: np.ndarray) -> np.ndarray:
        """Average [tokens] values into [sentences]."""
        return self.count(tokens) / np.maximum(self.lengths, 1)

    @cached_property
    def place(self) -> np.ndarray:
        """[tokens] how many words of its sentence stand before each token."""
        return np.arange(len(self.word)) - self._offsets[self.sentence]

    @cached_property
    def is_name(self) -> np.ndarray:
        """[tokens] capitalised within a sentence. Text in capitals has no names."""
        titled = np.fromiter(map(str.istitle, self._spellings), bool, len(self._spellings))
        return titled[self._spelling] & self.is_content & (self.place > 0)

    @cached_property
    def cue_classes(self) -> np.ndarray:
        """[sentences] 0 with a strengthening cue, else 1 with a weakening one, else 2."""
        classes = np.full(len(self), 2)
        ids = dict(zip(self.words, count()))
        for kind, phrases in (1, self.language.weakening), (0, self.language.strengthening):
            for phrase in phrases:
                words = [ids.get(word, -1) for word in words_of(phrase.lower())]
                if words and -1 not in words:
                    classes[self._sentences_with(words)] = kind
        return classes

    def _sentences_with(self, words: list[int]) -> np.ndarray:
        last = np.flatnonzero((self.word == words[-1]) & (self.place >= len(words) - 1))
        for distance, word in enumerate(words[-2::-1], 1):
            last = last[self.word[last - distance] == word]
        return self.sentence[last]

    @cached_property
    def in_title(self) -> np.ndarray:
        """[stems] whether the title has the term."""
        return np.fromiter(map(self.title_terms.__contains__, self.stems), bool, len(self.stems))

    @cached_property
    def terms(self) -> TermCounts:
        width = max(len(self.stems), 1)
        pairs, repeats = np.unique((self.sentence * width + self.stem)[self.is_content], return_counts=True)
        return TermCounts(pairs // width, pairs % width, repeats)

    @cached_property
    def spread(self) -> np.ndarray:
        """[stems] how many sentences have the term."""
        return np.bincount(self.terms.term, minlength=len(self.stems))

    @cached_property
    def place_in_paragraph(self) -> tuple[np.ndarray, np.ndarray]:
        """[sentences] how many sentences of its paragraph stand before each sentence, and after it."""
        sizes = np.bincount(self.paragraph)
        before = np.arange(len(self)) - (np.cumsum(sizes) - sizes)[self.paragraph]
        return before, sizes[self.paragraph] - 1 - before
