"""Fitting a chooser: to the example rows, and for a column without any to its own best guesses."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit, logit

from eatm.progress import tracked
from eatm.tables.filling.candidate_matrix import Candidates
from eatm.tables.filling.chooser import COMPARISONS, LEAST_ODDS, Chooser, Clues, comparing
from eatm.tables.filling.given import GivenRow
from eatm.tables.filling.locating import Locator, agree
from eatm.tables.filling.name_cues import NameCues
from eatm.tables.filling.trials import FOLDS, folds_of
from eatm.text.markup import value_at
from summarizer.maxent import fit_maxent

_VARIANCE, _COMPARING_VARIANCE, _GUESSING_VARIANCE = 2.0, 1.0, 0.1
_SLACK = 0.1  # by how many candidates an indicator's expected count may miss
_NEAR_MISS = 0.3  # the importance of a candidate that has a value's words, but not its bounds
_TRUST_WITH_EXAMPLES = 0.7, 0.15
_UNCOMPARED = comparing(alone=2)

# With only a name to go by.
_READERS_TRUST, _NAMES_TRUST_BESIDE_READER = 0.25, 0.7
_GUESSING = comparing(alone=2, behind=3, claimed=-3)
_LEAST_GUESS, _SHARE_OF_GUESSES = 0.2, 0.65
_CHOOSING = 0.8 * _GUESSING + comparing(bias=0.35)


class Targets(NamedTuple):
    """What the examples say of [C, F] candidates.

    Attributes:
        exact: of those that are a value, the share of its mentions; otherwise 0.
        right: they have a value's words, though perhaps not its bounds.
        settled: they are in an example, and no value of that cell is missing from the candidates.
    """

    exact: np.ndarray
    right: np.ndarray
    settled: np.ndarray


def find_targets(candidates: Candidates, rows: Sequence[GivenRow], names: Sequence[str]) -> Targets:
    shape = len(candidates.spans), len(names)
    targets = Targets(np.zeros(shape), np.zeros(shape, bool), np.zeros(shape, bool))
    for number, row in enumerate(rows):
        if not row.is_example:
            continue
        own, text = candidates.of_document(number), row.document.text
        spans, locator = candidates.spans[own], Locator(text)
        for column, name in enumerate(names):
            targets.settled[own, column] = name not in row.unasked
            for value in row.cells.get(name, ()):
                mentions = []
                for span in locator.find(value):
                    touching = np.flatnonzero((spans[:, 0] < span[1]) & (span[0] < spans[:, 1]))
                    if near := [
                        at for at in touching if agree(value_at(text, *span), value_at(text, *spans[at]))
                    ]:
                        targets.right[own][near, column] = True
                        mentions.append(near[np.abs(spans[near] - span).sum(1).argmin()])
                targets.exact[own][mentions, column] = 1 / max(len(mentions), 1)
                targets.settled[own, column] &= bool(mentions)
    return targets


def fit_layer(
    indicators: csr_array, labels: np.ndarray, importance: np.ndarray, variance: float, offset: np.ndarray
) -> tuple[np.ndarray, float]:
    """`fit_maxent` over the indicators that occur. Where all labels are alike, the bias is only a guess."""
    weights, used = np.zeros(indicators.shape[1]), np.unique(indicators.indices)
    positives, total = importance @ labels, importance.sum()
    bias = float(logit((positives + 0.5) / (total + 1)))
    if 0 < positives < total:
        start = np.zeros(len(used)), bias - np.average(offset, weights=importance)
        weights[used], bias = fit_maxent(
            indicators[:, used],
            labels,
            importance,
            variance,
            start=start,
            offset=offset,
            tolerance=_SLACK / total,
        )
    return weights, bias


def fit_chooser(
    clues: Clues, targets: Targets, rows: Sequence[GivenRow], names: Sequence[str], cues: NameCues
) -> tuple[Chooser, np.ndarray]:
    """Also returns [C, F] probabilities, which for an example come from the other folds."""
    candidates, is_taught = clues.candidates, targets.exact.sum(0) > 0
    chooser = Chooser(
        weights=np.zeros((candidates.indicators.shape[1], len(names)), np.float32),
        biases=np.zeros(len(names)),
        trust=np.tile(_TRUST_WITH_EXAMPLES, (len(names), 1)),
        habits=np.array([_habits(rows, name) for name in names]).reshape(-1, 2),
        comparing=np.where(is_taught[:, None], _UNCOMPARED, _GUESSING),
        recurring={},
        totals=np.zeros((0, len(names) + 1)),
    )
    known, folds = chooser.known_odds(clues), folds_of(rows)[candidates.documents]
    held_out = np.zeros_like(known)
    for column in tracked("Learning", np.flatnonzero(is_taught)):
        own = Targets(*(one[:, column] for one in targets))
        fitted, held_out[:, column] = _from_examples(candidates.indicators, own, known[:, column], folds)
        chooser.weights[:, column], chooser.biases[column] = fitted
    if not is_taught.all():
        _from_names(chooser, clues, np.flatnonzero(~is_taught), cues)
    odds = np.where((folds >= 0)[:, None] & is_taught, held_out, chooser.odds(clues))
    if is_taught.any():
        chooser = replace(chooser, **_recurring(candidates, odds))
        chooser.comparing[is_taught] = _compare(
            chooser, clues, odds, targets._replace(settled=targets.settled & is_taught)
        )
    return chooser, chooser.probabilities(clues, odds)


def _habits(rows: Sequence[GivenRow], name: str) -> tuple[float, float]:
    counts = [len(row.cells.get(name, ())) for row in rows if row.is_example]
    filled = len(counts) - counts.count(0)
    return (filled + 0.5) / (len(counts) + 1), (counts.count(1) + 1) / (filled + 2)


def _from_examples(
    indicators: csr_array, targets: Targets, known: np.ndarray, folds: np.ndarray
) -> tuple[tuple[np.ndarray, float], np.ndarray]:
    """One column's weights and bias, and [C] the log odds of the examples' candidates from other folds."""
    labels = targets.exact > 0
    importance = np.where(labels, targets.exact, np.where(targets.right, _NEAR_MISS, 1) * targets.settled)

    def fitted(without: int) -> tuple[np.ndarray, float]:
        rows = np.flatnonzero((importance > 0) & (folds != without))
        if not labels[rows].any():
            return np.zeros(indicators.shape[1]), LEAST_ODDS
        return fit_layer(indicators[rows], labels[rows], importance[rows], _VARIANCE, known[rows])

    held_out = known.copy()
    for fold in np.unique(folds[folds >= 0]):
        (weights, bias), rows = fitted(fold), np.flatnonzero(folds == fold)
        held_out[rows] += indicators[rows] @ weights + bias
    return fitted(FOLDS), held_out


def _from_names(chooser: Chooser, clues: Clues, columns: np.ndarray, cues: NameCues) -> None:
    """Guess from the names, and learn from the guesses, which spreads them to other wordings and values."""
    has_reader, indicators = bool(clues.answers.any()), clues.candidates.indicators
    trust = _NAMES_TRUST_BESIDE_READER if has_reader else 1.0
    for column in columns:
        weights, bias = cues.likely_values(column)
        chooser.weights[:, column], chooser.biases[column] = trust * weights, trust * bias
        chooser.trust[column] = trust, _READERS_TRUST
    guesses, kept = chooser.probabilities(clues), 1 - _SHARE_OF_GUESSES
    ones = np.ones(len(guesses))
    for column in tracked("Guessing", columns):
        if (labels := guesses[:, column] * (guesses[:, column] > _LEAST_GUESS)).any():
            weights, bias = fit_layer(indicators, labels, ones, _GUESSING_VARIANCE, 0 * ones)
            chooser.weights[:, column] = kept * chooser.weights[:, column] + _SHARE_OF_GUESSES * weights
            chooser.biases[column] = kept * chooser.biases[column] + _SHARE_OF_GUESSES * (bias + 1)
            chooser.trust[column] *= kept
    chooser.comparing[columns] = _CHOOSING


def _recurring(candidates: Candidates, odds: np.ndarray) -> dict:
    _, firsts = np.unique(candidates.mentions, return_index=True)
    values, places, counts = np.unique(
        np.array(candidates.identities, object)[firsts], return_inverse=True, return_counts=True
    )
    totals = np.zeros((len(values), odds.shape[1]))
    np.add.at(totals, places, expit(candidates.best_mention(odds)[firsts]))
    recurring = {value: place for place, value in enumerate(values[counts > 1])}
    return {"recurring": recurring, "totals": np.column_stack([totals, counts])[counts > 1]}


def _compare(chooser: Chooser, clues: Clues, odds: np.ndarray, targets: Targets) -> np.ndarray:
    """[comparisons]. With few examples it stays near the first layer's own odds."""
    rows, columns, table = chooser.contenders(clues, odds)
    is_judged = targets.settled[rows, columns]
    table, labels = table[is_judged], targets.right[rows, columns][is_judged]
    if labels.all() or not labels.any():
        return _UNCOMPARED
    weights, bias = fit_layer(
        csr_array(table), labels, np.ones(len(labels)), _COMPARING_VARIANCE, table @ _UNCOMPARED
    )
    weights[COMPARISONS.index("bias")] += bias
    return _UNCOMPARED + weights
