"""A comparison's figures, sized and lettered for a paper's page."""

import math
import re
import statistics
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullFormatter

from eatm.experiments.alignment import Aspects, aligned
from eatm.experiments.cells import Spread
from eatm.experiments.formats import one_line
from eatm.experiments.layout import Layout
from eatm.experiments.results import REPLICATES, Result, combinations, grouped, shown
from eatm.experiments.sheets import described
from eatm.progress import progress

_STYLE: dict[Any, Any] = {
    "font.size": 8,
    "axes.titlesize": 8,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "legend.frameon": False,
    "lines.markersize": 4,
    "lines.linewidth": 1.2,
    "pdf.fonttype": 42,  # publishers refuse the default, Type 3
    "savefig.dpi": 200,
    "text.parse_math": False,  # a $ in a file's name is text
    "text.usetex": False,
}
# Okabe and Ito's colours, which colour-blind readers can tell apart. The markers serve in grey print.
_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#999999")
_MARKERS = "os^Dv<>P"
_TIME = "fitting_seconds"
_TITLES = {
    "perplexity": "Held-out perplexity",
    "log_joint": "Log joint per token",
    "npmi": "NPMI coherence",
    "nmi": "NMI",
    "purity": "Purity",
    _TIME: "Fitting time (s)",
    "model.aspects": "Aspects",
    "model.alpha": "α",
    "model.beta": "β",
    "model.gamma": "γ",
}
_PANELS_IN_A_ROW, _JOBS_SIDE_BY_SIDE, _MOST_ASPECTS, _MOST_TICKS = 3, 4, 40, 8


def save_plots(results: Sequence[Result], layout: Layout, folder: Path) -> None:
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings(), progress("Plotting", None) as advance:
        warnings.filterwarnings("once", "Glyph")
        for name, figure in _figures(results, layout):
            stem = re.sub(r"[^\w.]+", "-", name)[:80]
            figure.savefig(folder / f"{stem}.pdf", metadata={"CreationDate": None})
            figure.set_layout_engine("none")  # laid out once
            figure.savefig(folder / f"{stem}.png")
            advance(1)


def _figures(results: Sequence[Result], layout: Layout) -> Iterator[tuple[str, Figure]]:
    swept = [key for key in layout.factors if len(combinations(results, [key])) > 1]
    for metric in layout.metrics:
        measured = [one for one in results if metric in one.metrics]
        timed = [one for one in measured if one.metrics.get(_TIME, 0) > 0]
        if timed and not metric.endswith(("_seconds", "_mb")):
            yield f"{metric}_vs_time", against_time(timed, metric, swept)
        for key in swept or ["seed"]:
            yield f"{metric}_by_{key}", against_setting(measured, metric, key, swept)
    names: set[str] = set()
    for number, (name, jobs) in enumerate(_by_input(results).items()):
        stem = re.sub(r"[^\w.]+", "-", name)[:40].lower()
        yield f"aspects_{stem}{f'_{number}' if stem in names else ''}", side_by_side(jobs, layout, swept)
        names.add(stem)


def against_time(results: Sequence[Result], metric: str, swept: Sequence[str]) -> Figure:
    """A point for each experiment, with its seeds' spread and its jobs faintly behind it."""
    keys = [
        "inference",
        *_series(results, [key for key in swept if key not in ("input", "inference")], 4)[:1],
    ]
    series, inputs = combinations(results, keys), _by_input(results)
    figure, panels = _panels(list(inputs), _TIME, metric)
    for axes, jobs in zip(panels, inputs.values(), strict=True):
        for values, group in grouped(jobs, lambda one: one.at(keys)).items():
            look = _look(series.index(values))
            if len(keys) > 1:  # the colour tells the engine, and the marker the other setting
                look["color"] = _look(combinations(results, keys[:1]).index(values[:1]))["color"]
                look["marker"] = _look(combinations(results, keys[1:]).index(values[1:]))["marker"]
            times, scores = ([one.metrics[name] for one in group] for name in (_TIME, metric))
            axes.plot(times, scores, linestyle="", alpha=0.3, markersize=2.5, markeredgewidth=0, **look)
            experiments = grouped(group, lambda one: one.at(swept)).values()
            x, y = ([_over_seeds(one, name) for one in experiments] for name in (_TIME, metric))
            _draw(axes, [one.mean for one in x], y, described(keys, values), linestyle="", **look)
        _logarithmic(axes)
    _legend(figure, [described(keys, values) for values in series])
    return figure


def against_setting(results: Sequence[Result], metric: str, key: str, swept: Sequence[str]) -> Figure:
    """A panel for each input, and a line for each choice of the other settings, up to eight lines."""
    others = [one for one in swept if one not in (key, "input")]
    keys = _series(results, others, len(_COLOURS))
    series, levels = combinations(results, keys), [value for (value,) in combinations(results, [key])]
    is_numeric = all(isinstance(value, int | float) and not isinstance(value, bool) for value in levels)
    inputs = {"": list(results)} if key == "input" else _by_input(results)
    figure, panels = _panels(list(inputs), key, metric, least_width=0 if is_numeric else 0.25 * len(levels))
    for axes, jobs in zip(panels, inputs.values(), strict=True):
        for values, group in grouped(jobs, lambda one: one.at(keys)).items():
            points, number = grouped(group, lambda one: one.values.get(key)), series.index(values)
            present = [value for value in levels if value in points]
            shift = 0.5 * ((number + 0.5) / len(series) - 0.5)
            places = present if is_numeric else [levels.index(value) + shift for value in present]
            spreads = [_over_seeds(points[value], metric) for value in present]
            line = "-" if is_numeric and len(levels) <= _MOST_TICKS else ""
            _draw(axes, places, spreads, described(keys, values), linestyle=line, **_look(number))
        _mark_levels(axes, levels, is_numeric)
    averaged = [one for one in others if one not in keys]
    title = f"Averaged over {', '.join(averaged)}" if averaged else None
    _legend(figure, [described(keys, values) for values in series] if keys else [], title)
    return figure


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
    axes.set_title(one_line(caption), loc="left", fontsize=7, wrap=True)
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
                axes.fill_between([x, x + 1], y, y + 1, color=_COLOURS[0], alpha=0.35 * overlap, linewidth=0)
                axes.text(x + 0.98, y + 0.5, f"{overlap:.2f}", fontsize=6, ha="right", va="center")
        axes.axhline(y + 1, color="#cccccc", linewidth=0.4, zorder=0)
    return figure


def _by_input(results: Sequence[Result]) -> dict[str, list[Result]]:
    return dict(sorted(grouped(results, lambda one: one.values["input"]).items()))


def _series(results: Sequence[Result], keys: Sequence[str], most: int) -> list[str]:
    """As many of the keys as give no more than `most` lines."""
    chosen: list[str] = []
    for key in keys:
        if len(combinations(results, [*chosen, key])) <= most:
            chosen.append(key)
    return chosen


def _over_seeds(results: Sequence[Result], metric: str) -> Spread:
    """Other settings are averaged first, so that the spread is the seeds' alone."""
    seeds = grouped(results, lambda one: one.at(REPLICATES)).values()
    spread = Spread.of([statistics.fmean(one.metrics[metric] for one in jobs) for jobs in seeds])
    assert spread
    return spread


def _panels(titles: Sequence[str], x: str, y: str, least_width: float = 0) -> tuple[Figure, list[Axes]]:
    columns = min(len(titles), _PANELS_IN_A_ROW)
    rows = math.ceil(len(titles) / columns)
    width = max(3.3 if columns == 1 else 6.8, least_width)  # one column of a page, or both
    figure = Figure((width, 0.8 + 1.8 * rows), layout="constrained")
    panels = [figure.add_subplot(rows, columns, number + 1) for number in range(len(titles))]
    for number, (axes, title) in enumerate(zip(panels, titles, strict=True)):
        axes.set_title(one_line(title))
        axes.grid(axis="y", color="#e6e6e6", linewidth=0.5)
        if number >= len(titles) - columns:
            axes.set_xlabel(_TITLES.get(x, one_line(x)))
        if number % columns == 0:
            axes.set_ylabel(_TITLES.get(y, one_line(y)))
    return figure, panels


def _look(number: int) -> dict[str, Any]:
    return {"color": _COLOURS[number % len(_COLOURS)], "marker": _MARKERS[number % len(_MARKERS)]}


def _draw(axes: Axes, x: Sequence[float], y: Sequence[Spread], label: str, **look: Any) -> None:
    means, errors = [one.mean for one in y], [math.nan if one.sd is None else one.sd for one in y]
    has_errors = any(one.sd is not None for one in y)
    axes.errorbar(
        x,
        means,
        errors if has_errors else None,
        elinewidth=0.8,
        capsize=1.5,
        label=f" {one_line(label)}",
        **look,
    )


def _logarithmic(axes: Axes) -> None:
    """Plain numbers, and enough of them where the range is narrow."""
    axes.set_xscale("log")
    low, high = axes.get_xlim()
    steps = (1,) if high > 100 * low else (1, 3) if high > 20 * low else (1, 2, 5)
    axes.xaxis.set_major_locator(LogLocator(subs=steps) if high > 5 * low else MaxNLocator(4))
    axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    axes.xaxis.set_minor_formatter(NullFormatter())


def _mark_levels(axes: Axes, levels: Sequence[Any], is_numeric: bool) -> None:
    labels = [one_line(shown(value))[:30] for value in levels]
    if not is_numeric:
        slanted: dict[str, Any] = {"rotation": 40, "ha": "right", "rotation_mode": "anchor"}
        axes.set_xticks(range(len(levels)), labels, **(slanted if sum(map(len, labels)) > 28 else {}))
        axes.set_xlim(-0.5, len(levels) - 0.5)
        return
    if levels[0] > 0 and levels[-1] >= 10 * levels[0]:
        _logarithmic(axes)
    if len(levels) <= _MOST_TICKS and max(map(len, labels)) <= 6:
        axes.set_xticks(levels, labels)
        axes.minorticks_off()


def _legend(figure: Figure, labels: Sequence[str], title: str | None = None) -> None:
    drawn = {
        label: handle
        for axes in figure.axes
        for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)
    }
    texts = [f" {one_line(label)}" for label in labels]  # Matplotlib would hide one that starts with _
    if texts or title:
        columns = int(figure.get_figwidth() * 15 / (7 + max(map(len, texts), default=0)))
        columns = math.ceil(len(texts) / math.ceil(len(texts) / max(1, columns))) if texts else 1
        figure.legend(
            [drawn[text] for text in texts],
            texts,
            loc="outside upper center",
            ncols=columns,
            title=title,
            handletextpad=0.2,
        )
