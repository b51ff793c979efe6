"""How a sentence is worded."""

import numpy as np

from summarizer.article import Article
from summarizer.features.values import Bag, Category, Measure

_LEANING_OPENERS = {
    "pronoun": {"he", "she", "his", "her", "it", "its", "they", "their"},
    "pointer": {"this", "these", "that", "those", "such", "there", "here"},
    "connective": {"but", "and", "or", "so", "yet", "however", "then", "also", "instead", "still"},
}
_CHARACTERS = {"he", "she", "his", "her", "him"}
_STORY_SHARE = 0.022  # of all words; biographies and fiction mostly lie above it, news and papers below


def length(article: Article) -> Measure:
    return Measure(article.lengths, (0, 5, 10, 15, 20, 30, 45, 70))


def commas(article: Article) -> Measure:
    return Measure(np.array([sentence.count(",") for sentence in article.sentences]), (0, 1, 2, 4))


def names(article: Article) -> Measure:
    """How many different names the sentence has."""
    width = max(len(article.stems), 1)
    pairs = np.unique((article.sentence * width + article.stem)[article.is_name])
    return Measure(np.bincount(pairs // width, minlength=len(article)), (0, 1, 2, 3, 5))


def dangling(article: Article) -> Category:
    """Whether the first word leans on an earlier sentence, which a summary may lack."""
    is_first = article.place == 0
    opens = [
        article.count(article.tokens_where(openers.__contains__) & is_first) > 0
        for openers in _LEANING_OPENERS.values()
    ]
    return Category(("no", *_LEANING_OPENERS), np.select(opens, [1, 2, 3], 0))


def form(article: Article) -> Category:
    """A fragment, such as a heading, has no closing mark."""
    unfinished = [not sentence.rstrip("\"') ").endswith((".", "?", "!")) for sentence in article.sentences]
    quoting = ['"' in sentence for sentence in article.sentences]
    return Category(
        ("plain", "quotation", "fragment"), np.select([np.array(unfinished), np.array(quoting)], [2, 1], 0)
    )


def voice(article: Article) -> Category:
    """Whether the whole article follows people, as a story does."""
    is_story = article.tokens_where(_CHARACTERS.__contains__).sum() > _STORY_SHARE * len(article.word)
    return Category(("report", "story"), np.full(len(article), is_story))


def _diluted(article: Article) -> np.ndarray:
    """A degree for each word that keeps long sentences from outweighing short ones."""
    return 1.5 / np.sqrt(np.maximum(article.lengths, 1))


def words(article: Article) -> Bag:
    return Bag(article.stems, article.sentence, article.stem, _diluted(article))


def phrases(article: Article) -> Bag:
    """Pairs of neighbouring words."""
    second, stems = np.flatnonzero(article.place > 0), article.stems
    pairs, codes = np.unique(
        article.stem[second - 1] * len(stems) + article.stem[second], return_inverse=True
    )
    labels = [f"{stems[pair // len(stems)]} {stems[pair % len(stems)]}" for pair in pairs.tolist()]
    return Bag(labels, article.sentence[second], codes, _diluted(article))


def opening(article: Article) -> Bag:
    """The first three words."""
    early = article.place < 3
    return Bag(article.stems, article.sentence[early], article.stem[early], np.full(len(article), 0.5))


def closing(article: Article) -> Bag:
    """The first word of the paragraph's last sentence, for the sentences before that one."""
    first_stem = np.full(len(article), -1)
    first_stem[article.sentence[article.place == 0]] = article.stem[article.place == 0]
    after = article.place_in_paragraph[1]
    codes = first_stem[np.arange(len(article)) + after]
    sentence = np.flatnonzero((after > 0) & (codes >= 0))
    return Bag(article.stems, sentence, codes[sentence], np.full(len(article), 0.7))
