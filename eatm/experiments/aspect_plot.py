"""The aligned aspects of a few jobs, as a figure."""

import textwrap
from collections.abc import Sequence

from matplotlib.figure import Figure

from eatm.experiments.alignment import Aspects, aligned
from eatm.experiments.drawing import COLOURS
from eatm.experiments.formats import one_line
from eatm.experiments.layout import Layout
from eatm.experiments.results import REPLICATES, Result, combinations, grouped
from eatm.experiments.sheets import described

_JOBS_SIDE_BY_SIDE, _MOST_ASPECTS = 4, 40


def side_by_side(results: Sequence[Result], layout: Layout, swept: Sequence[str]) -> Figure:
    """One input's top words under each value of the baseline's key, or else under each seed."""
    key, value = layout.baseline if layout.baseline and layout.baseline[0] != "input" else ("seed", None)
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
