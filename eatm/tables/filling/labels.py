"""Columns that hold one of a few labels, which the text words in its own way: yes or no, cheap or dear."""

import string
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

from eatm.english import lexicon
from eatm.english.morphology import stem
from eatm.tables.filling.filled import Choice
from eatm.tables.filling.given import GivenRow
from eatm.tables.filling.lessons import fit_layer
from eatm.tables.filling.locating import Locator, label_key, words_of
from eatm.tables.filling.trials import FOLDS
from eatm.text.parse import ParsedDocument

# Each indicator of a text, with the start and end of its first words and of their sentence.
Wordings = dict[str, tuple[int, int, int, int]]

_MOST_LABELS, _MOST_DISTINCT, _MOST_SPELLED_OUT = 30, 0.6, 0.75
_NEARLY = 0.9
_REACH_OF_DENIAL = 5  # tokens
_VARIANCE, _CALIBRATING_VARIANCE, _OWN_WORDS = 16.0, 0.5, 1.0
_MARKS = string.punctuation.replace("$", "") + "–—"
_SKIPPED = lexicon.PREPOSITIONS | lexicon.ARTICLES | {"it"}


def holds_labels(rows: Sequence[GivenRow], name: str) -> bool:
    """Its few values recur, and many of them are not in their texts."""
    given = [(row.document.text, value) for row in rows for value in row.cells.get(name, ())]
    if not given or len({label_key(value) for _, value in given}) > min(
        _MOST_LABELS, _MOST_DISTINCT * len(given)
    ):
        return False
    return sum(bool(Locator(text).find(value)) for text, value in given) < _MOST_SPELLED_OUT * len(given)


def wordings_of(parsed: ParsedDocument) -> Wordings:
    """Words and pairs of words. One that follows a negation is another word: "not friendly"."""
    found: Wordings = {}
    for first, past, tokens in parsed.sentences():
        words, denial = [], None
        for at, token in enumerate(tokens):
            word = token.word.lower()
            if word in lexicon.NEGATIONS:
                denial = at
            elif word in (",", ";", "and", "but") or (denial is not None and at - denial > _REACH_OF_DENIAL):
                denial = None
            elif word not in _SKIPPED and word.strip(_MARKS):
                form = word if word in lexicon.AUXILIARIES else stem(word)  # "is" and "was" tell much
                if denial is None:
                    words.append((form, token.start, token.end))
                else:
                    words.append((f"not {form}", tokens[denial].start, token.end))
        pairs = ((f"{one[0]}+{other[0]}", one[1], other[2]) for one, other in pairwise(words))
        denials = (("not", start, end) for form, start, end in reversed(words) if form.startswith("not "))
        for indicator, start, end in (*words, *pairs, *denials):
            found.setdefault(indicator, (start, end, first, past))
    return found


@dataclass(frozen=True)
class LabelChooser:
    """For each label, a log-linear layer over a text's wordings.

    Attributes:
        weights, biases: [vocabulary, labels] and [labels].
        is_single: no example has two labels, so that they contend.
    """

    labels: Sequence[str]
    vocabulary: dict[str, int]
    weights: np.ndarray
    biases: np.ndarray
    is_single: bool

    def choices(self, wordings: Wordings) -> list[Choice]:
        """The likeliest first, each at the longest of the wordings that speak for it most."""
        known = [one for one in wordings if one in self.vocabulary]
        weights = self.weights[[self.vocabulary[one] for one in known]]
        probabilities = expit(weights.sum(0) + self.biases)
        if self.is_single:
            probabilities /= max(probabilities.sum(), 1)
        ranked = np.argsort(-probabilities, kind="stable")[: 1 if self.is_single else None]
        choices = []
        for at in ranked:
            if (most := weights[:, at].max(initial=0)) > 0:
                places = (wordings[known[one]] for one in np.flatnonzero(weights[:, at] > _NEARLY * most))
                place = max(places, key=lambda one: one[1] - one[0])
                choices.append(Choice(round(float(probabilities[at]), 3), *place, self.labels[at]))
        return choices


def fit_labels(
    rows: Sequence[GivenRow], wordings: Sequence[Wordings], folds: np.ndarray, name: str
) -> tuple[LabelChooser, list[list[Choice]]]:
    """From example rows. Also returns each row's choices, as the other folds make them."""
    spellings = Counter(value for row in rows for value in row.cells.get(name, ()))
    labels: dict[str, str] = {}
    for value, _ in spellings.most_common():
        labels.setdefault(label_key(value), value)
    given = [set(map(label_key, row.cells.get(name, ()))) for row in rows]
    targets = np.array([[label in own for label in labels] for own in given])
    vocabulary = {one: at for at, one in enumerate(dict.fromkeys(one for own in wordings for one in own))}
    numbers = [vocabulary[one] for own in wordings for one in own]
    ends = np.cumsum([0, *map(len, wordings)])
    indicators = csr_array((np.ones(len(numbers)), numbers, ends), shape=(len(rows), len(vocabulary)))
    # A label's own words speak for it.
    expected = np.zeros((len(vocabulary), len(labels)))
    for at, label in enumerate(labels.values()):
        expected[[vocabulary[one] for one in map(stem, words_of(label)) if one in vocabulary], at] = (
            _OWN_WORDS
        )
    is_asked = np.array([name not in row.unasked for row in rows])

    layers = [_layer(indicators, targets, expected, is_asked & (folds != fold)) for fold in range(FOLDS + 1)]
    held_out = np.array(
        [indicators[[at]] @ layers[fold][0] + layers[fold][1] for at, fold in enumerate(folds)]
    )
    odds, right = held_out[is_asked].ravel(), targets[is_asked].ravel()
    (gain,), shift = fit_layer(
        csr_array(odds[:, None] / 2), right, np.ones(len(odds)), _CALIBRATING_VARIANCE, odds
    )
    slope = max(1 + gain / 2, 0.0)
    choosers = [
        LabelChooser(
            list(labels.values()),
            vocabulary,
            slope * weights,
            slope * biases + shift,
            bool(targets.sum(1).max() == 1),
        )
        for weights, biases in layers
    ]
    return choosers[FOLDS], [choosers[fold].choices(own) for fold, own in zip(folds, wordings, strict=True)]


def _layer(
    indicators: csr_array, targets: np.ndarray, expected: np.ndarray, is_used: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """A word's prior is as wide as its χ² with the label, so that a few telling ones get all the weight."""
    indicators, targets = indicators[np.flatnonzero(is_used)], targets[is_used]
    weights, biases = expected.copy(), np.zeros(targets.shape[1])
    for at, labels in enumerate(targets.T):
        share, counts = labels.mean() if len(labels) else 0.0, indicators.sum(0)
        spread = counts * (1 - counts / max(len(labels), 1)) * share * (1 - share)
        chi_squares = (labels.astype(float) @ indicators - counts * share) ** 2 / (spread + 0.5)
        scales = chi_squares / chi_squares.max(initial=1)
        scaled = csr_array(indicators * scales)
        own, biases[at] = fit_layer(
            scaled, labels, np.ones(len(labels)), _VARIANCE, indicators @ expected[:, at]
        )
        weights[:, at] += own * scales
    return weights, biases
