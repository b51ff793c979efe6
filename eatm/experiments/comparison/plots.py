"""A comparison's figures."""

import re
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

from eatm.experiments.comparison.alignment import side_by_side
from eatm.experiments.comparison.arrangement import Layout
from eatm.experiments.comparison.cells import Spread
from eatm.experiments.comparison.curves import along_the_way, traced
from eatm.experiments.comparison.drawing import (
    COLOURS,
    MOST_TICKS,
    STYLE,
    add_legend,
    draw_spreads,
    look_of,
    mark_levels,
    new_figure,
    scale_to_range,
)
from eatm.experiments.comparison.measures import TIME, described
from eatm.experiments.comparison.results import CORPUS, REPLICATES, Result, by_corpus, combinations, grouped
from eatm.inference.engines import ENGINES, engine_named
from eatm.progress import progress


def save_plots(results: Sequence[Result], layout: Layout, folder: Path) -> None:
    with matplotlib.rc_context(STYLE), warnings.catch_warnings(), progress("Plotting", None) as advance:
        warnings.filterwarnings("once", "Glyph")
        for name, figure in _figures(results, layout):
            stem = re.sub(r"[^\w.]+", "-", name)[:80]
            figure.savefig(folder / f"{stem}.pdf", metadata={"CreationDate": None})
            figure.set_layout_engine("none")  # laid out once
            figure.savefig(folder / f"{stem}.png")
            advance(1)


def _figures(results: Sequence[Result], layout: Layout) -> Iterator[tuple[str, Figure]]:
    for metric in layout.metrics:
        measured = [one for one in results if metric in one.metrics]
        timed = [one for one in measured if one.metrics.get(TIME, 0) > 0]
        if metric == "perplexity" and (curves := traced(timed)):
            yield f"{metric}_vs_time", along_the_way(timed, curves, _swept(timed, layout))
        elif timed and not metric.endswith(("_seconds", "_mb")):
            yield f"{metric}_vs_time", against_time(timed, metric, _swept(timed, layout))
        swept = _swept(measured if "method" in layout.factors else results, layout)
        # A mean over methods says nothing, so with more of them than colours they go on the axis only.
        is_crowded = len(combinations(measured, ["method"])) > len(COLOURS)
        for key in ["method"] if is_crowded else swept or ["seed"]:
            yield f"{metric}_by_{key}", against_setting(measured, metric, key, swept, layout.pools_corpora)
    names: set[str] = set()
    learned = [one for one in results if not one.is_evaluation]
    swept = _swept(learned, layout)
    for number, (name, jobs) in enumerate(by_corpus(learned).items()):
        stem = re.sub(r"[^\w.]+", "-", name)[:40].lower()
        yield f"aspects_{stem}{f'_{number}' if stem in names else ''}", side_by_side(jobs, layout, swept)
        names.add(stem)


def _swept(results: Sequence[Result], layout: Layout) -> list[str]:
    return [key for key in layout.factors if len(combinations(results, [key])) > 1]


def against_time(results: Sequence[Result], metric: str, swept: Sequence[str]) -> Figure:
    """A point for each experiment, with its seeds' spread and its jobs faintly behind it.

    The colour tells the engine, and the marker one more setting. A line joins longer and shorter fits.
    """
    lengthening = {f"inference.{key}" for name in ENGINES for key in engine_named(name).lengths}
    lengths = [key for key in swept if key in lengthening]
    others = sorted(
        (key for key in swept if key not in ("input", *lengths)), key=lambda key: key != "inference"
    )
    keys = [key for key in others if len(combinations(results, [key])) <= len(COLOURS)][:2] or ["inference"]
    series, inputs = combinations(results, keys), by_corpus(results)
    line = "-" if lengths and set(others) <= set(keys) else ""
    figure, panels = new_figure(list(inputs), TIME, metric)
    for axes, jobs in zip(panels, inputs.values(), strict=True):
        for values, group in grouped(jobs, lambda one: one.at(keys)).items():
            look = look_of(combinations(results, keys[:1]).index(values[:1]))
            look["marker"] = look_of(combinations(results, keys[-1:]).index(values[-1:]))["marker"]
            times, scores = ([one.metrics[name] for one in group] for name in (TIME, metric))
            axes.plot(times, scores, linestyle="", alpha=0.3, markersize=2.5, markeredgewidth=0, **look)
            experiments = grouped(group, lambda one: one.at(swept)).values()
            points = [(_spread(one, TIME).mean, _spread(one, metric)) for one in experiments]
            x, y = zip(*sorted(points, key=lambda point: point[0]), strict=True)
            draw_spreads(axes, x, y, described(keys, values), linestyle=line, **look)
        scale_to_range(axes)
    add_legend(figure, [described(keys, values) for values in series])
    return figure


def against_setting(
    results: Sequence[Result], metric: str, key: str, swept: Sequence[str], pooled: bool = False
) -> Figure:
    """A panel for each corpus, and up to eight lines for the choices of the other settings.

    If the table has `pooled` the corpora, so does a first panel.
    """
    others = sorted((one for one in swept if one not in (key, *CORPUS)), key=lambda one: one != "method")
    keys = _series(results, others, len(COLOURS))
    series, levels = combinations(results, keys), [value for (value,) in combinations(results, [key])]
    is_numeric = all(isinstance(value, int | float) and not isinstance(value, bool) for value in levels)
    inputs = {"": list(results)} if key in CORPUS else by_corpus(results)
    if pooled and len(inputs) > 1:
        inputs = {f"Mean ± sd over {len(inputs)} corpora": list(results)} | inputs
    figure, panels = new_figure(
        list(inputs), key, metric, least_width=0 if is_numeric else 0.25 * len(levels)
    )
    for axes, jobs in zip(panels, inputs.values(), strict=True):
        for values, group in grouped(jobs, lambda one: one.at(keys)).items():
            points, number = grouped(group, lambda one: one.values.get(key)), series.index(values)
            present = [value for value in levels if value in points]
            shift = 0.5 * ((number + 0.5) / len(series) - 0.5)
            places = present if is_numeric else [levels.index(value) + shift for value in present]
            spreads = [_spread(points[value], metric) for value in present]
            line = "-" if is_numeric and len(levels) <= MOST_TICKS else ""
            draw_spreads(axes, places, spreads, described(keys, values), linestyle=line, **look_of(number))
        mark_levels(axes, levels, is_numeric)
    averaged = [one for one in others if one not in keys]
    title = f"Averaged over {', '.join(averaged)}" if averaged else None
    add_legend(figure, [described(keys, values) for values in series] if keys else [], title)
    return figure


def _series(results: Sequence[Result], keys: Sequence[str], most: int) -> list[str]:
    """As many of the keys as give no more than `most` lines."""
    chosen: list[str] = []
    for key in keys:
        if len(combinations(results, [*chosen, key])) <= most:
            chosen.append(key)
    return chosen


def _spread(results: Sequence[Result], metric: str) -> Spread:
    """Over corpora where there are several, and else over seeds. All else is averaged first."""
    unit = CORPUS if len(combinations(results, CORPUS)) > 1 else REPLICATES
    spread = Spread.over({one: one.metrics[metric] for one in results}, lambda one: one.at(unit))
    assert spread
    return spread
