"""From labelled articles to a model."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from summarizer.article import Article
from summarizer.bayes import fit_bayes
from summarizer.features import ArticleFeatures, with_conjunctions
from summarizer.hyperparameters import Training
from summarizer.indicator_choice import Fit, by_frequency, by_gain
from summarizer.model import SentenceModel


@dataclass(frozen=True)
class Design:
    """`matrix` is [sentences, indicators], and `columns` names each indicator's feature and value."""

    matrix: csr_array
    columns: list[tuple[str, str]]


def encode(articles: Sequence[Article], features: Sequence[str]) -> Design:
    columns: dict[tuple[str, str], int] = {}
    blocks = []
    for article in filter(len, articles):
        of_article = ArticleFeatures(article)
        entries = []
        for feature in features:
            found = of_article.indicators(feature)
            occurring, column = np.unique(found.column, return_inverse=True)
            places = [
                columns.setdefault((feature, found.names[at]), len(columns)) for at in occurring.tolist()
            ]
            entries.append((found.value, found.sentence, np.array(places, dtype=np.int32)[column]))
        value, sentence, column = map(np.concatenate, zip(*entries, strict=True))
        order = np.argsort(sentence, kind="stable")
        blocks.append((value[order], column[order], np.bincount(sentence, minlength=len(article))))
    value, column, sizes = map(np.concatenate, zip(*blocks, strict=True))
    matrix = csr_array((value, column, np.append(0, np.cumsum(sizes))), shape=(len(sizes), len(columns)))
    return Design(matrix, list(columns))


def train(
    articles: Sequence[Article], labels: np.ndarray, training: Training, importance: np.ndarray | None = None
) -> SentenceModel:
    """`labels`, from 0 to 1, and `importance` are [sentences], article after article. Both classes occur."""
    importance = np.ones(len(labels)) if importance is None else importance
    is_bayes = training.classifier == "bayes"
    features = with_conjunctions(training.features, 1 if is_bayes else training.conjunctions)
    design = encode(articles, features)
    if is_bayes:
        kept = np.arange(len(design.columns))
        feature_of_column = np.array([features.index(feature) for feature, _ in design.columns], dtype=int)
        values, bias = fit_bayes(design.matrix, feature_of_column, labels, importance)
    else:
        kept, (values, bias) = _select_and_fit(design.matrix, labels, importance, training)
    weights: dict[str, dict[str, float]] = {feature: {} for feature in features}
    for column, weight in zip(kept.tolist(), values.tolist(), strict=True):
        feature, name = design.columns[column]
        weights[feature][name] = weight
    if training.cue_weight:
        cued = weights.setdefault("kind&I", {})
        cued["argument&I0"] = cued.get("argument&I0", 0.0) + training.cue_weight
    return SentenceModel({feature: table for feature, table in weights.items() if table}, bias)


def _select_and_fit(
    matrix: csr_array, labels: np.ndarray, importance: np.ndarray, training: Training
) -> tuple[np.ndarray, Fit]:
    from summarizer.maxent import fit_maxent

    frequent = by_frequency(matrix, training.cutoff if training.selection == "cutoff" else 0)
    matrix, labels, importance = _distinct_events(matrix, labels, importance)

    def fit(chosen: csr_array, start: Fit | None = None) -> Fit:
        return fit_maxent(chosen, labels, importance, training.variance, device=training.device, start=start)

    if training.selection == "gain":
        kept = by_gain(matrix, labels, importance, training.variance, training.min_gain, fit)
    else:
        kept = frequent
    return kept, fit(matrix[:, kept])


def _distinct_events(
    matrix: csr_array, labels: np.ndarray, importance: np.ndarray
) -> tuple[csr_array, np.ndarray, np.ndarray]:
    """The empirical distribution: equal sentences with one label become one row with their total importance.

    The paper's features leave a few thousand rows of any corpus. A random projection tells rows apart.
    """
    fingerprints = matrix @ np.random.default_rng(0).random((matrix.shape[1], 2))
    events = np.column_stack([fingerprints, labels])
    _, first, event = np.unique(events, axis=0, return_index=True, return_inverse=True)
    return matrix[first], labels[first], np.bincount(event.ravel(), importance)
