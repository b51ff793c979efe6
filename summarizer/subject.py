"""The entity that an article is about, if there is one, and the sentences that name it."""

import re
from dataclasses import dataclass

import numpy as np

from summarizer.article import Article
from summarizer.language import words_of

_QUALIFIER = re.compile(r"(?: \(|, ).*")
_DEFINITION = re.compile(
    r"(?!(?:He|She|It|This|That|There) )"
    r"([A-Z][\w.'-]*(?: (?:[A-Z][\w.'-]*|of|the|de|van|von)){0,6}) (?:\(|(?:is|was) an? )"
)
_LONGEST_NAME = 4  # content words; a longer title is a headline, unless the text opens with it
_LEAST_SHARE = 0.1  # of the sentences name it, unless one of the first two does


@dataclass(frozen=True)
class Subject:
    """`word` is the one of its `name` that the text uses most. `named` and `leads` are [sentences].

    Attributes:
        named: it has the name, and in full if the article opens with that.
        leads: it has the name before any other, as a sentence about the entity does.
    """

    name: str
    word: str
    named: np.ndarray
    leads: np.ndarray


def find_subject(article: Article) -> Subject | None:
    """By the title, or else by an opening such as "Ida Voss is a"."""
    defined = _DEFINITION.match(article.sentences[0])
    name = _QUALIFIER.sub("", article.title) or (defined[1] if defined else "")
    words = words_of(name)
    spelled = [word for word in words if word.lower() not in article.language.stop_words] or words
    is_stated = any(name.lower() in sentence.lower() for sentence in article.sentences[:2])
    is_name = len(spelled) <= _LONGEST_NAME and 2 * sum(map(str.islower, spelled)) <= len(spelled)
    own = article.tokens_in({word.lower() for word in spelled})
    uses = own & article.may_be_name if (own & article.may_be_name).any() else own & is_stated
    if not ((is_stated or is_name) and uses.any()):
        return None
    counts = np.bincount(article.word[uses])
    word = len(counts) - 1 - int(counts[::-1].argmax())  # of equals the later, which is the surname
    # "Pierre Curie" and "the Curie Institute" are others.
    stranger = article.may_be_name & ~own
    is_joined = np.append(False, stranger[:-1]) & (article.place > 0)
    is_joined |= np.append(stranger[1:] & (article.place[1:] > 0), False)
    alone = (article.word == word) & uses & ~is_joined
    width = len(article.words)
    pairs = np.unique((article.sentence * width + article.word)[own])
    in_full = np.bincount(pairs // width, minlength=len(article)) == len(np.unique(article.word[own]))
    in_full[0] |= bool(defined and own[: len(words_of(defined[1]))].any())
    in_short = article.count(alone) > 0
    named = in_full if in_full[:2].any() else in_full | in_short
    if not (named[:2].any() or named.mean() >= _LEAST_SHARE):
        return None
    strangers = np.cumsum(stranger) - stranger
    is_first = strangers == strangers[np.arange(len(own)) - article.place]
    leads = (article.count(uses & is_first) > 0) & (in_full | in_short)
    return Subject(name, next(one for one in spelled if one.lower() == article.words[word]), named, leads)
