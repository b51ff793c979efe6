"""The probability that a candidate is a value of a column, by two log-linear layers.

The first judges a candidate alone, with weights of the column's own. The second, which the columns share,
weighs that against its rivals: other candidates for the column, other columns for the candidate, and the
same value in other rows.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from eatm.tables.filling.candidate_matrix import Candidates
from eatm.tables.filling.filled import Choice, Choices

COMPARISONS = (
    *("alone", "behind", "behind a single", "mentioned", "claimed", "contested", "best", "name"),
    *("answer", "behind the answer", "answers another", "elsewhere", "recurs", "bias"),
)
LEAST_ODDS = -7.0  # a candidate that the first layer puts below is dropped
_LEAST_CHOICE = 0.01
_ALWAYS_SINGLE = 0.9  # a column whose examples have one value this surely gets only one
_FAR, _LEAST_ANSWER, _MOST_ANSWER = 6.0, -15.0, 10.0  # in log odds


class Clues(NamedTuple):
    """Candidates, with [C, columns] log odds from the names' words and from the reader, or 0 without one."""

    candidates: Candidates
    cues: np.ndarray
    answers: np.ndarray


@dataclass(frozen=True)
class Chooser:
    """For F columns.

    Attributes:
        weights, biases: [vocabulary, F] and [F], of the first layer.
        trust: [F, 2] its weights for the name's cues and for the reader's answers.
        habits: [F, 2] how often a cell of the examples has any value, and then only one.
        comparing: [F, comparisons] the second layer.
        recurring: for a value of several rows, its place in `totals`.
        totals: [values, F + 1] the sum of its probabilities in those rows, and their number.
    """

    weights: np.ndarray
    biases: np.ndarray
    trust: np.ndarray
    habits: np.ndarray
    comparing: np.ndarray
    recurring: Mapping[str, int]
    totals: np.ndarray

    def known_odds(self, clues: Clues) -> np.ndarray:
        """[C, F] what the first layer starts from."""
        return self.trust[:, 0] * clues.cues + self.trust[:, 1] * clues.answers.clip(
            _LEAST_ANSWER, _MOST_ANSWER
        )

    def odds(self, clues: Clues) -> np.ndarray:
        """[C, F] of the first layer."""
        return clues.candidates.indicators @ self.weights + self.biases + self.known_odds(clues)

    def contenders(self, clues: Clues, odds: np.ndarray) -> "Contenders":
        """Those that no overlapping candidate beats in their column."""
        candidates = clues.candidates
        here, answers = candidates.best_overlapping(odds), candidates.best_overlapping(clues.answers)
        at = rows, columns = np.nonzero((odds == here) & (odds > LEAST_ODDS))
        own, mentioned, rival = odds[at], candidates.best_mention(odds)[at], _best_other(here)[at]
        behind = (mentioned - candidates.best_in_document(odds)[at]).clip(-_FAR)
        filled, single = self.habits[columns].T
        has_reader = bool(clues.answers.any())
        # Each is scaled to about 1, so that one prior serves them all.
        comparisons = {
            "alone": own / 2,
            "behind": behind / 2,
            "behind a single": behind * single / 2,
            "mentioned": (mentioned - own) / 2,
            "claimed": np.logaddexp(0, rival - own).clip(max=_FAR) / 2,
            "contested": expit(rival),
            "best": (behind == 0) * filled,
            "name": clues.cues[at] / 2,
            "answer": answers[at].clip(_LEAST_ANSWER) / 8,
            "behind the answer": (answers - candidates.best_in_document(answers))[at].clip(_LEAST_ANSWER) / 8,
            "answers another": (answers - _best_other(answers))[at].clip(-10, 10) / 8 * has_reader,
            "bias": np.ones(len(own)),
        }
        table = np.stack([comparisons.get(name, np.zeros(len(own))) for name in COMPARISONS], 1)
        places = np.array([self.recurring.get(candidates.identities[row], -1) for row in rows.tolist()], int)
        if (recurs := np.flatnonzero(places >= 0)).size:
            # As if this row were among those counted, and so without its own share.
            total, count = self.totals[places[recurs], columns[recurs]], self.totals[places[recurs], -1]
            table[recurs, COMPARISONS.index("elsewhere")] = (
                2 * (total - expit(mentioned[recurs])).clip(0) / count
            )
            table[recurs, COMPARISONS.index("recurs")] = 1 - 1 / count
        return Contenders(rows, columns, table)

    def probabilities(self, clues: Clues, odds: np.ndarray | None = None) -> np.ndarray:
        """[C, F], and 0 for what is no contender. `odds` take the place of the first layer's."""
        odds = self.odds(clues) if odds is None else odds
        rows, columns, table = self.contenders(clues, odds)
        probabilities = np.zeros_like(odds)
        probabilities[rows, columns] = expit((table * self.comparing[columns]).sum(1))
        is_single = self.habits[:, 1] >= _ALWAYS_SINGLE
        return probabilities * (
            ~is_single | (probabilities == clues.candidates.best_in_document(probabilities))
        )


class Contenders(NamedTuple):
    """[N] candidates, each for one of [N] columns, with their [N, comparisons]."""

    candidates: np.ndarray
    columns: np.ndarray
    comparisons: np.ndarray


def comparing(**weights: float) -> np.ndarray:
    return np.array([weights.get(name, 0.0) for name in COMPARISONS])


def _best_other(scores: np.ndarray) -> np.ndarray:
    """[C, F] the best score in any other column."""
    ranked = np.sort(np.pad(scores, ((0, 0), (1, 0)), constant_values=-np.inf))
    return np.where(scores == ranked[:, -1:], ranked[:, -2:-1], ranked[:, -1:])


def answer_odds(candidates: Candidates, pieces: Sequence[np.ndarray]) -> np.ndarray:
    """[C] from what the reader made of each document."""
    odds = np.full(len(candidates.spans), _LEAST_ANSWER)
    for document, own in enumerate(pieces):
        if len(own):
            starts, ends = candidates.spans[rows := candidates.of_document(document)].T
            first = np.searchsorted(own["end"], starts, "right").clip(max=len(own) - 1)
            last = (np.searchsorted(own["start"], ends) - 1).clip(0)
            odds[rows] = own["opens"][first].astype(float) + own["closes"][last]
    return odds


def choices_of(candidates: Candidates, probabilities: np.ndarray, names: Sequence[str]) -> list[Choices]:
    """For each document. A value is chosen once, at its likeliest mention."""
    found: list[Choices] = [{} for _ in candidates.offsets[1:]]
    rows, columns = np.nonzero(probabilities >= _LEAST_CHOICE)
    order = np.argsort(-probabilities[rows, columns], kind="stable")
    rows, columns, seen = rows[order], columns[order], set()
    confidences, places = (
        probabilities[rows, columns],
        np.hstack([candidates.spans, candidates.sentences])[rows],
    )
    parts = candidates.documents[rows], candidates.mentions[rows], columns, confidences.round(3), places
    for document, value, column, confidence, place in zip(*(one.tolist() for one in parts), strict=True):
        own, choice = found[document].setdefault(names[column], []), Choice(confidence, *place)
        overlaps = any(one.start < choice.end and choice.start < one.end for one in own)
        if (value, column) not in seen and not overlaps:
            seen.add((value, column))
            own.append(choice)
    return found
