"""Matching the aspects of one job to those of another, since each numbers them in its own way."""

import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice, zip_longest
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from scipy.optimize import linear_sum_assignment

from eatm.experiments.comparison.arrangement import Layout
from eatm.experiments.comparison.drawing import COLOURS
from eatm.experiments.comparison.measures import described
from eatm.experiments.comparison.results import REPLICATES, Result, combinations, grouped
from eatm.patterns.labeller import Labeller
from eatm.report.display import one_line
from eatm.run import MODEL_FOLDER
from eatm.text.encoding import is_masked

_WORDS_SHOWN = 8


@dataclass(frozen=True)
class Aspects:
    """`words` is φᵃ [aspects, vocabulary], without the marks that stand for names and numbers."""

    vocabulary: Sequence[str]
    words: np.ndarray
    spellings: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def load(cls, job: Path) -> "Aspects":
        labeller = Labeller.load(job / MODEL_FOLDER)
        model = labeller.model
        kept = [number for number, word in enumerate(model.vocabulary) if not is_masked(word)]
        words = model.words[kept, : model.aspect_count].double().numpy().T
        vocabulary = [model.vocabulary[number] for number in kept]
        return cls(vocabulary, words / words.sum(1, keepdims=True), labeller.encoder.spellings)

    def top_words(self, aspect: int) -> list[str]:
        probabilities = self.words[aspect]
        order = np.argsort(-probabilities, kind="stable")
        seen = order[probabilities[order] > probabilities.min()]
        modelled = (self.vocabulary[word] for word in islice(seen, _WORDS_SHOWN))
        return [self.spellings.get(word, word) for word in modelled]

    def overlaps(self, other: "Aspects") -> np.ndarray:
        """[aspects, other's aspects] the probability that each pair shares: 1 less its total variation."""
        _, mine, theirs = np.intersect1d(self.vocabulary, other.vocabulary, return_indices=True)
        others = other.words[:, theirs]
        return np.array([np.minimum(aspect, others).sum(1) for aspect in self.words[:, mine]])


def aligned(jobs: Sequence[Aspects]) -> list[list[tuple[int, float | None] | None]]:
    """A row for each aspect of the first job, with each job's partner for it and their overlap.

    Partners are one to one, with the greatest total overlap. Aspects left over get rows at the end.
    """
    count, columns = len(jobs[0].words), []
    for job in jobs:
        overlaps = jobs[0].overlaps(job)
        rows, partners = linear_sum_assignment(overlaps, maximize=True)
        column: list[tuple[int, float | None] | None] = [None] * count
        for row, partner in zip(rows.tolist(), partners.tolist(), strict=True):
            column[row] = partner, float(overlaps[row, partner])
        columns.append(
            column + [(aspect, None) for aspect in range(len(job.words)) if aspect not in partners]
        )
    return [list(row) for row in zip_longest(*columns)]


_JOBS_SIDE_BY_SIDE, _MOST_ASPECTS = 4, 40


def side_by_side(results: Sequence[Result], layout: Layout, swept: Sequence[str]) -> Figure:
    """One input's top words under each value of the baseline's key, or else under each seed."""
    key, value = layout.baseline if layout.baseline and layout.baseline[0] != "input" else ("seed", None)
    if key == "method":  # a baseline's words are not stored
        key, value = next((one for one in swept if one != "input"), "seed"), None
    others = [one for one in (*swept, *REPLICATES) if one != key]
    groups = grouped(results, lambda one: one.at(others))
    alike = max((groups[values] for values in combinations(results, others)), key=len)
    order = combinations(alike, [key])
    jobs = sorted(alike, key=lambda one: (one.values.get(key) != value, order.index(one.at([key]))))
    jobs = jobs[:_JOBS_SIDE_BY_SIDE]
    aspects = [Aspects.load(job.folder) for job in jobs]
    rows = aligned(aspects)[:_MOST_ASPECTS]

    column_width = min(3.2, 6.8 / len(jobs))
    figure = Figure((column_width * len(jobs) + 0.1, 0.36 * len(rows) + 0.7), layout="constrained")
    axes = figure.subplots()
    axes.set(xlim=(0, len(jobs)), ylim=(len(rows), -0.7))
    axes.set_axis_off()
    fixed = [one for one in dict.fromkeys(["input", *others]) if one not in (key, "split_seed")]
    caption = f"{described(fixed, jobs[0].at(fixed))}. Figures: overlap with the first column."
    axes.set_title(textwrap.fill(one_line(caption), int(16 * figure.get_figwidth())), loc="left", fontsize=7)
    axes.hlines([-0.7, 0, len(rows)], 0, len(jobs), color="black", linewidth=0.8, clip_on=False)
    for x, job in enumerate(jobs):
        axes.text(x + 0.02, -0.35, one_line(described([key], job.at([key]))), weight="bold", va="center")
    for y, row in enumerate(rows):
        for x, entry in enumerate(row):
            if entry is None:
                continue
            words = one_line(" ".join(aspects[x].top_words(entry[0]))) or "(empty)"
            text = textwrap.fill(words, int(15.5 * (column_width - 0.3)), max_lines=2, placeholder="")
            axes.text(x + 0.02, y + 0.5, text, fontsize=7, va="center")
            if x and (overlap := entry[1]) is not None:
                axes.fill_between([x, x + 1], y, y + 1, color=COLOURS[0], alpha=0.35 * overlap, linewidth=0)
                axes.text(x + 0.98, y + 0.5, f"{overlap:.2f}", fontsize=6, ha="right", va="center")
        axes.axhline(y + 1, color="#cccccc", linewidth=0.4, zorder=0)
    return figure
