"""A text that is already split into sentences, with its words as arrays."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count
from operator import itemgetter

import numpy as np

from summarizer.language import Language, words_of

NONE = -1  # in place of a sentence's index


def _number(items: Sequence[str]) -> tuple[list[str], np.ndarray]:
    """The distinct items in order of appearance, and each item's place among them."""
    places = dict(zip(dict.fromkeys(items), count()))
    return list(places), np.fromiter(map(places.__getitem__, items), np.int64, len(items))


def earlier_equals(keys: np.ndarray) -> np.ndarray:
    """For each key, how many equal ones stand before it."""
    order = np.argsort(keys, kind="stable")
    earlier = np.empty(len(keys), dtype=np.int64)
    earlier[order] = np.arange(len(keys)) - np.searchsorted(keys[order], keys[order])
    return earlier


@dataclass(frozen=True)
class TermCounts:
    """How often each term stands in each sentence, as [pairs] arrays in reading order."""

    sentence: np.ndarray
    term: np.ndarray
    repeats: np.ndarray


class Article:
    """Sentences with their paragraphs. A term is the stem of a content word.

    `word`, `stem`, `sentence` and `is_content` have an entry for each token. `embeddings` is
    [sentences, dimensions] with rows of length 1, for the features that need it.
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
        self.title = title or ""
        self.embeddings: np.ndarray | None = None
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
        is_long = np.fromiter(map(len, self.words), np.int64, len(self.words))[self.word] > 1
        self.is_content = is_long & ~self.tokens_in(self.language.stop_words)

        stop_words = self.language.stop_words
        title_words = [word for word in words_of(self.title.lower()) if word[1:] and word not in stop_words]
        self.title_terms = frozenset(self.language.stem(title_words))

    def __len__(self) -> int:
        return len(self.sentences)

    def tokens_of(self, sentence: int) -> slice:
        return slice(self._offsets[sentence], self._offsets[sentence + 1])

    def tokens_where(self, test: Callable[[str], bool]) -> np.ndarray:
        """[tokens] whether the lower-cased word passes `test`."""
        return np.fromiter(map(test, self.words), bool, len(self.words))[self.word]

    def tokens_in(self, words: Iterable[str]) -> np.ndarray:
        """[tokens] whether the lower-cased word is among `words`."""
        listed = np.zeros(len(self.words), dtype=bool)
        listed[[self._word_ids[word] for word in words if word in self._word_ids]] = True
        return listed[self.word]

    @cached_property
    def _word_ids(self) -> dict[str, int]:
        return dict(zip(self.words, count()))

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
    def is_titled(self) -> np.ndarray:
        """[tokens] capitalised."""
        return np.fromiter(map(str.istitle, self._spellings), bool, len(self._spellings))[self._spelling]

    @cached_property
    def is_name(self) -> np.ndarray:
        """[tokens] capitalised within a sentence. Text in capitals has no names."""
        return self.is_titled & self.is_content & (self.place > 0)

    @cached_property
    def may_be_name(self) -> np.ndarray:
        """[tokens] a name, or a sentence's first word if the article never has it in lower case."""
        spellings, size = self._spellings, len(self._spellings)
        opens_upper = np.fromiter(map(str.isupper, map(itemgetter(0), spellings)), bool, size)  # "McCain" too
        is_titled = (opens_upper & ~np.fromiter(map(str.isupper, spellings), bool, size))[self._spelling]
        in_lower_case = np.bincount(self.word[~is_titled], minlength=len(self.words)) > 0
        return self.is_content & is_titled & ((self.place > 0) | ~in_lower_case[self.word])

    @cached_property
    def content_before(self) -> np.ndarray:
        """[tokens] how many content words of its sentence stand before each token."""
        seen = np.cumsum(self.is_content) - self.is_content
        return seen - seen[self._offsets[self.sentence]]

    @cached_property
    def cue_classes(self) -> np.ndarray:
        """[sentences] 0 with a strengthening cue, else 1 with a weakening one, else 2."""
        classes = np.full(len(self), 2)
        ids = self._word_ids
        for kind, phrases in (1, self.language.weakening), (0, self.language.strengthening):
            for phrase in phrases:
                words = [ids.get(word, -1) for word in words_of(phrase.lower())]
                if words and -1 not in words:
                    classes[self._sentences_with(words)] = kind
        return classes

    def _sentences_with(self, words: list[int]) -> np.ndarray:
        last = np.flatnonzero(self.word == words[-1])
        last = last[self.place[last] >= len(words) - 1]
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
    def uses(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The distinct uses (a stem, and how often its sentence has had it before), and each token's use."""
        width = max(len(self.stems), 1)
        repeat = earlier_equals(self.sentence * width + self.stem)
        uses, use_of_token = np.unique(repeat * width + self.stem, return_inverse=True)
        return uses % width, uses // width, use_of_token

    @cached_property
    def spread(self) -> np.ndarray:
        """[stems] how many sentences have the term."""
        return np.bincount(self.terms.term, minlength=len(self.stems))

    @cached_property
    def tf_idf(self) -> np.ndarray:
        """[pairs] the weights of `terms`, which make a unit vector of each sentence."""
        terms = self.terms
        weight = terms.repeats * np.log((len(self) + 1) / (self.spread[terms.term] + 0.5))
        return weight / np.sqrt(np.bincount(terms.sentence, weight**2, len(self)))[terms.sentence]

    @cached_property
    def parts(self) -> np.ndarray:
        """[sentences] the paragraphs, unless there is only one: then each sentence is a part."""
        return self.paragraph if self.paragraph[-1] else np.arange(len(self))

    @cached_property
    def place_in_paragraph(self) -> tuple[np.ndarray, np.ndarray]:
        """[sentences] how many sentences of its paragraph stand before each sentence, and after it."""
        sizes = np.bincount(self.paragraph)
        before = np.arange(len(self)) - (np.cumsum(sizes) - sizes)[self.paragraph]
        return before, sizes[self.paragraph] - 1 - before
