"""What kind of text a whole article is. Each kind keeps its point in another place."""

import numpy as np

from summarizer.article import Article
from summarizer.features.content import centrality
from summarizer.features.style import voice
from summarizer.features.values import Category

KINDS = ("story", "argument", "report", "survey")
_FACTUAL_SHARE = 0.025  # of all words are names or numbers; essays mostly lie below it, and papers above
_CLEARLY = 0.3  # standard deviations of centrality


def kind(article: Article) -> Category:
    """A report, such as news or a paper, has facts and opens with its point. A survey only has facts."""
    central = centrality(article).numbers
    opening, closing = central[:3].mean(), central[-2:].mean()
    is_story = bool(voice(article).codes[0])
    facts = (article.is_name | article.tokens_where(str.isdigit)).sum()
    is_factual = (
        facts > _FACTUAL_SHARE * len(article.word) or article.sentences[0].isupper()
    )  # names do not show
    if is_factual and opening > closing - _CLEARLY and (not is_story or opening > _CLEARLY):
        found = "report"
    else:
        found = "story" if is_story else "survey" if is_factual else "argument"
    return Category(KINDS, np.full(len(article), KINDS.index(found)))
