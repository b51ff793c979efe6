"""A comparison's figures."""

import re
import statistics
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

from eatm.experiments.comparison.alignment import side_by_side
from eatm.experiments.comparison.arrangement import Layout
from eatm.experiments.comparison.cells import Spread
from eatm.experiments.comparison.drawing import (
    COLOURS,
    MOST_TICKS,
    STYLE,
    TIME,
    add_legend,
    draw_spreads,
    look_of,
    mark_levels,
    new_figure,
    scale_to_range,
)
from eatm.experiments.comparison.results import REPLICATES, Result, combinations, grouped
from eatm.experiments.comparison.sheets import described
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
    swept = [key for key in layout.factors if len(combinations(results, [key])) > 1]
    for metric in layout.metrics:
        measured = [one for one in results if metric in one.metrics]
        timed = [one for one in measured if one.metrics.get(TIME, 0) > 0]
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
    """A point for each experiment, with its seeds' spread and its jobs faintly behind it.

    The colour tells the engine, and the marker one more setting. A line joins longer and shorter fits.
    """
    lengthening = {f"inference.{key}" for name in ENGINES for key in engine_named(name).lengths}
    lengths = [key for key in swept if key in lengthening]
    others = sorted(
        (key for key in swept if key not in ("input", *lengths)), key=lambda key: key != "inference"
    )
    keys = [key for key in others if len(combinations(results, [key])) <= len(COLOURS)][:2] or ["inference"]
    series, inputs = combinations(results, keys), _by_input(results)
    line = "-" if lengths and set(others) <= set(keys) else ""
    figure, panels = new_figure(list(inputs), TIME, metric)
    for axes, jobs in zip(panels, inputs.values(), strict=True):
        for values, group in grouped(jobs, lambda one: one.at(keys)).items():
            look = look_of(combinations(results, keys[:1]).index(values[:1]))
            look["marker"] = look_of(combinations(results, keys[-1:]).index(values[-1:]))["marker"]
            times, scores = ([one.metrics[name] for one in group] for name in (TIME, metric))
            axes.plot(times, scores, linestyle="", alpha=0.3, markersize=2.5, markeredgewidth=0, **look)
            experiments = grouped(group, lambda one: one.at(swept)).values()
            points = [(_over_seeds(one, TIME).mean, _over_seeds(one, metric)) for one in experiments]
            x, y = zip(*sorted(points, key=lambda point: point[0]), strict=True)
            draw_spreads(axes, x, y, described(keys, values), linestyle=line, **look)
        scale_to_range(axes)
    add_legend(figure, [described(keys, values) for values in series])
    return figure


def against_setting(results: Sequence[Result], metric: str, key: str, swept: Sequence[str]) -> Figure:
    """A panel for each input, and up to eight lines for the choices of the other settings."""
    others = [one for one in swept if one not in (key, "input")]
    keys = _series(results, others, len(COLOURS))
    series, levels = combinations(results, keys), [value for (value,) in combinations(results, [key])]
    is_numeric = all(isinstance(value, int | float) and not isinstance(value, bool) for value in levels)
    inputs = {"": list(results)} if key == "input" else _by_input(results)
    figure, panels = new_figure(
        list(inputs), key, metric, least_width=0 if is_numeric else 0.25 * len(levels)
    )
    for axes, jobs in zip(panels, inputs.values(), strict=True):
        for values, group in grouped(jobs, lambda one: one.at(keys)).items():
            points, number = grouped(group, lambda one: one.values.get(key)), series.index(values)
            present = [value for value in levels if value in points]
            shift = 0.5 * ((number + 0.5) / len(series) - 0.5)
            places = present if is_numeric else [levels.index(value) + shift for value in present]
            spreads = [_over_seeds(points[value], metric) for value in present]
            line = "-" if is_numeric and len(levels) <= MOST_TICKS else ""
            draw_spreads(axes, places, spreads, described(keys, values), linestyle=line, **look_of(number))
        mark_levels(axes, levels, is_numeric)
    averaged = [one for one in others if one not in keys]
    title = f"Averaged over {', '.join(averaged)}" if averaged else None
    add_legend(figure, [described(keys, values) for values in series] if keys else [], title)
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
