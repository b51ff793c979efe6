"""The look of a comparison's figures: sized and lettered for a paper's page."""

import math
from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from eatm.experiments.comparison.cells import Spread
from eatm.experiments.comparison.measures import TIME, measure, setting_title
from eatm.experiments.comparison.results import shown
from eatm.report.display import one_line

STYLE: dict[Any, Any] = {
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
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#999999")
_MARKERS = "os^Dv<>P"
_PANELS_IN_A_ROW, MOST_TICKS = 3, 8


def new_figure(titles: Sequence[str], x: str, y: str, least_width: float = 0) -> tuple[Figure, list[Axes]]:
    columns = min(len(titles), _PANELS_IN_A_ROW)
    rows = math.ceil(len(titles) / columns)
    width = max(3.3 if columns == 1 else 6.8, least_width)  # one column of a page, or both
    figure = Figure((width, 0.8 + 1.8 * rows), layout="constrained")
    panels = [figure.add_subplot(rows, columns, number + 1) for number in range(len(titles))]
    for number, (axes, title) in enumerate(zip(panels, titles, strict=True)):
        axes.set_title(one_line(title))
        axes.grid(axis="y", color="#e6e6e6", linewidth=0.5)
        if number >= len(titles) - columns:
            axes.set_xlabel(one_line(measure(x).title if x == TIME else setting_title(x)))
        if number % columns == 0:
            axes.set_ylabel(one_line(measure(y).title))
    return figure, panels


def look_of(number: int) -> dict[str, Any]:
    return {"color": COLOURS[number % len(COLOURS)], "marker": _MARKERS[number % len(_MARKERS)]}


def draw_spreads(axes: Axes, x: Sequence[float], y: Sequence[Spread], label: str, **look: Any) -> None:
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


def scale_to_range(axes: Axes) -> None:
    """Make x logarithmic, with plain numbers, if its values span a factor of ten."""
    low, high = axes.dataLim.intervalx
    if low > 0 and high >= 10 * low:
        axes.set_xscale("log")
        axes.xaxis.set_major_locator(LogLocator(subs=(1,) if high > 100 * low else (1, 3)))
        axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
        axes.xaxis.set_minor_formatter(NullFormatter())


def mark_levels(axes: Axes, levels: Sequence[Any], is_numeric: bool) -> None:
    labels = [one_line(shown(value))[:30] for value in levels]
    if not is_numeric:
        slanted: dict[str, Any] = {"rotation": 40, "ha": "right", "rotation_mode": "anchor"}
        axes.set_xticks(range(len(levels)), labels, **(slanted if sum(map(len, labels)) > 28 else {}))
        axes.set_xlim(-0.5, len(levels) - 0.5)
        return
    scale_to_range(axes)
    if len(levels) <= MOST_TICKS and max(map(len, labels)) <= 6:
        axes.set_xticks(levels, labels)
        axes.minorticks_off()


def add_legend(figure: Figure, labels: Sequence[str], title: str | None = None) -> None:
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
