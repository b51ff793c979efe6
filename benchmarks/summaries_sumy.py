"""sumy's summarizers, given the sentence splitter, stemmer and stop words that serve them best offline."""

import json
import re
from hashlib import sha256
from pathlib import Path

import numpy as np
from sumy.models.dom import ObjectDocumentModel, Paragraph, Sentence
from sumy.nlp.stemmers import Stemmer
from sumy.summarizers.lex_rank import LexRankSummarizer
from sumy.summarizers.lsa import LsaSummarizer
from sumy.summarizers.luhn import LuhnSummarizer
from sumy.summarizers.text_rank import TextRankSummarizer
from sumy.utils import get_stop_words

METHODS = {
    "LexRank": LexRankSummarizer,
    "TextRank": TextRankSummarizer,
    "LSA": LsaSummarizer,
    "Luhn": LuhnSummarizer,
}


class Words:
    """Stands in for sumy's tokenizer, which needs NLTK's data files."""

    language = "english"
    to_words = staticmethod(re.compile(r"[^\W\d_](?:[^\W\d_]|['-])*").findall)


def ranking(method: str, sentences: list[str]) -> list[int]:
    """The sentences, best first."""
    summarizer = METHODS[method](Stemmer("english"))
    summarizer.stop_words = get_stop_words("english")
    order: list[int] = []

    def keep_order(rated: list) -> list:
        order.extend(sentence.order for sentence in rated)
        return rated

    summarizer(ObjectDocumentModel([Paragraph([Sentence(text, Words) for text in sentences])]), keep_order)
    return order or list(range(len(sentences)))


def rankings(method: str, documents: list[list[str]], cache: Path) -> list[np.ndarray]:
    """`ranking` for each document, kept in the folder `cache` under the hash of what it was given."""
    cache.mkdir(parents=True, exist_ok=True)
    orders = []
    for sentences in documents:
        path = cache / f"{method}-{sha256(json.dumps(sentences).encode()).hexdigest()[:24]}.json"
        if not path.exists():
            path.write_text(json.dumps(ranking(method, sentences)))
        orders.append(np.array(json.loads(path.read_text()), dtype=np.int64))
    return orders
