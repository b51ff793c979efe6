"""Perplexity against seconds, as each job traced it on its way."""

import json
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from eatm.errors import EatmWarning
from eatm.experiments.comparison.drawing import add_legend, look_of, new_figure, scale_to_range
from eatm.experiments.comparison.measures import TIME, described
from eatm.experiments.comparison.results import CORPUS, Result, by_corpus, combinations, grouped
from eatm.experiments.keys import is_ignored
from eatm.io.storage import damaged
from eatm.report.display import one_line

_DASHES = ("-", "--", ":", "-.")
_LONGEST_LEGEND = 24


def traced(results: Sequence[Result]) -> dict[Result, np.ndarray]:
    """[2, readings] the seconds and the perplexities, for those jobs that have them."""
    curves = {}
    for result in results:
        path = result.folder / "traces.json"
        try:
            group = json.loads(path.read_text(encoding="utf-8")).get("constant_data", {})
            if "perplexity" in group:
                curve = np.array([group["seconds"], group["perplexity"]], float).reshape(2, -1)
                if (curve := curve[:, np.isfinite(curve).all(0)]).size:
                    curves[result] = curve
        except FileNotFoundError:
            continue
        except (OSError, AttributeError, KeyError, TypeError, ValueError) as error:
            warnings.warn(f"A curve is left out: {damaged(path, error)}", EatmWarning, stacklevel=2)
    return curves


def mean_curve(curves: Sequence[np.ndarray]) -> np.ndarray:
    """Averaged at equal shares of their readings, so that it ends at the table's means."""
    shares = np.linspace(0, 1, max(curve.shape[1] for curve in curves))
    return np.mean(
        [[np.interp(shares, np.linspace(0, 1, len(row)), row) for row in curve] for curve in curves], axis=0
    )


def along_the_way(
    results: Sequence[Result], curves: Mapping[Result, np.ndarray], swept: Sequence[str]
) -> Figure:
    """A curve for each experiment, with its seeds faintly behind it. A job without one is a lone point.

    The colour tells the engine, and the marker and dashes the other settings.
    """
    keys = sorted((key for key in swept if key not in CORPUS), key=lambda key: key != "inference") or [
        "inference"
    ]
    hues, styles = combinations(results, keys[:1]), combinations(results, keys[1:] or keys)
    is_crowded = len(combinations(results, keys)) > _LONGEST_LEGEND
    corpora, labels = by_corpus(results), {}
    figure, panels = new_figure(list(corpora), TIME, "perplexity", least_width=0 if len(keys) == 1 else 6.8)
    for axes, jobs in zip(panels, corpora.values(), strict=True):
        for values, group in grouped(jobs, lambda one: one.at(keys)).items():
            style, engine = styles.index(values[1:] or values), group[0].values.get("inference", "")
            look: dict[str, Any] = look_of(hues.index(values[:1])) | {"marker": look_of(style)["marker"]}
            dashes = _DASHES[style % len(_DASHES)] if keys[1:] else "-"
            named = [key for key in (keys[:1] if is_crowded else keys) if not is_ignored(key, engine)]
            labels[values] = described(named, group[0].at(named))
            lines = [curves[one] for one in group if one in curves]
            ends = [
                np.array([[one.metrics[TIME]], [one.metrics["perplexity"]]])
                for one in group
                if one not in curves
            ]
            for line in lines if len(lines) > 1 else ():
                axes.plot(*line, color=look["color"], linewidth=0.6, alpha=0.3)
            for end in ends if lines or len(ends) > 1 else ():
                axes.plot(*end, markersize=2.5, markeredgewidth=0, alpha=0.3, **look)
            mean = mean_curve(lines or ends)
            label = f" {one_line(labels[values])}"
            axes.plot(*mean, linestyle=dashes if lines else "", markevery=[-1], label=label, **look)
        scale_to_range(axes)
    experiments = [grouped(jobs, lambda one: one.at(keys)).values() for jobs in corpora.values()]
    differs = any(
        len({frozenset(one.vocabulary for one in group) for group in own}) > 1 for own in experiments
    )
    title = "The vocabularies differ: not all curves compare" if differs else None
    add_legend(figure, list(dict.fromkeys(labels[values] for values in combinations(results, keys))), title)
    return figure
