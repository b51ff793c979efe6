"""Sentence features by name. `a&b` is a conjunction: an indicator for each pair of the two's values."""

from collections.abc import Callable, Sequence
from itertools import combinations

from summarizer.article import Article
from summarizer.features import content, genre, layout, meaning, paper, style
from summarizer.features.values import Category, Indicators, Values, conjoin

PAPER_FEATURES = ("F", "T", "S", "L", "I")

# Stored models name their features, so a name keeps its meaning for good.
CATEGORIES: dict[str, Callable[[Article], Category]] = {
    "F": paper.frequency,
    "T": paper.title,
    "S": paper.syntax,
    "L": paper.location,
    "I": paper.indicative,
    "third": layout.third,
    "tenth": layout.tenth,
    "paragraph": layout.paragraph,
    "place": layout.place,
    "cued_paragraph": layout.cued_paragraph,
    "dangling": style.dangling,
    "form": style.form,
    "voice": style.voice,
    "front_loaded": content.front_loaded,
    "kind": genre.kind,
}
FEATURES: dict[str, Callable[[Article], Values]] = {
    **CATEGORIES,
    "position": layout.position,
    "start": layout.start,
    "end": layout.end,
    "paragraph_size": layout.paragraph_size,
    "size": layout.size,
    "centrality": content.centrality,
    "lead": content.lead,
    "conclusion": content.conclusion,
    "elsewhere": content.elsewhere,
    "gist": meaning.gist,
    "restated": meaning.restated,
    "meaning": meaning.meaning,
    "bulk": style.bulk,
    "topic": content.topic,
    "reach": content.reach,
    "introduces": content.introduces,
    "cast": content.cast,
    "title_share": content.title_share,
    "length": style.length,
    "commas": style.commas,
    "names": style.names,
    "words": style.words,
    "deeds": style.deeds,
    "endings": style.endings,
    "phrases": style.phrases,
    "opening": style.opening,
    "closing": style.closing,
}


def is_feature(name: str) -> bool:
    """In a conjunction, every part but the last is a category."""
    *first, last = name.split("&")
    return last in FEATURES and all(part in CATEGORIES for part in first)


def needs_embeddings(name: str) -> bool:
    return FEATURES[name.rpartition("&")[2]].__module__ == meaning.__name__


def with_embeddings(features: Sequence[str]) -> list[str]:
    """With those of meaning, unless they have some. A model that learns no words learns no dimensions."""
    if any(map(needs_embeddings, features)):
        return list(features)
    return [*features, "gist", "restated", *["meaning"] * ("words" in features)]


def with_conjunctions(features: Sequence[str], order: int) -> list[str]:
    """`features`, and every conjunction of up to `order` of the paper's features among them."""
    parts = [name for name in PAPER_FEATURES if name in features]
    joined = ("&".join(group) for size in range(2, order + 1) for group in combinations(parts, size))
    return list(dict.fromkeys([*features, *joined]))


class ArticleFeatures:
    """The features of an article with at least one sentence, each computed when it is first needed."""

    def __init__(self, article: Article) -> None:
        self._article = article
        self._values: dict[str, Values] = {}
        self._indicators: dict[str, Indicators] = {}

    def values(self, name: str) -> Values:
        if name not in self._values:
            self._values[name] = FEATURES[name](self._article)
        return self._values[name]

    def indicators(self, feature: str) -> Indicators:
        if feature not in self._indicators:
            first, _, rest = feature.partition("&")
            own = self.values(first).indicators()
            self._indicators[feature] = conjoin(own, self.indicators(rest)) if rest else own
        return self._indicators[feature]

    def describe(self, feature: str, sentence: int) -> str:
        return " & ".join(self.values(name).describe(sentence) for name in feature.split("&"))
