"""How a sentence is worded."""

import numpy as np

from summarizer.article import Article
from summarizer.features.content import standardised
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


def bulk(article: Article) -> Measure:
    """Its length beside that of the article's other sentences."""
    return standardised(article.lengths)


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
        article.count(article.tokens_in(openers) & is_first) > 0 for openers in _LEANING_OPENERS.values()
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
    is_story = article.tokens_in(_CHARACTERS).sum() > _STORY_SHARE * len(article.word)
    return Category(("report", "story"), np.full(len(article), is_story))


def _diluted(article: Article) -> np.ndarray:
    """A degree for each word that keeps long sentences from outweighing short ones."""
    return 1.5 / np.sqrt(np.maximum(article.lengths, 1))


def words(article: Article) -> Bag:
    return Bag(article.stems, article.sentence, article.stem, _diluted(article))


def _telling(article: Article) -> np.ndarray:
    """[tokens] a story's content words that are no names. Other texts do no better with them."""
    return article.is_content & ~article.may_be_name & bool(voice(article).codes[0])


def deeds(article: Article) -> Bag:
    """What happens, whoever it happens to."""
    telling = _telling(article)
    return Bag(article.stems, article.sentence[telling], article.stem[telling], np.full(len(article), 0.6))


def endings(article: Article) -> Bag:
    """The last three letters of those words, for the many that training has not seen."""
    telling = _telling(article)
    labels, codes = np.unique([word[-3:] for word in article.words], return_inverse=True)
    return Bag(
        labels.tolist(), article.sentence[telling], codes[article.word[telling]], np.full(len(article), 0.3)
    )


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
