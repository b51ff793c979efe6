"""The geometry of the convergence plots, which a template draws as SVG."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from eatm.run import LearnedRun


MAX_CHAINS = 16
_MAX_POINTS = 250
_TICKS = 4
_COLOURS, _DASHES = 5, 4  # classes in learned.css
_ROLES = "background", "document", "aspect"

Point = tuple[float, float]


@dataclass(frozen=True)
class Axis:
    """A range of values, with round ticks."""

    low: float
    high: float

    @classmethod
    def around(cls, values: Sequence[float], margin: float = 0.0) -> "Axis":
        low, high = min(values), max(values)
        flat = math.isclose(low, high, abs_tol=1e-9)
        room = max(abs(low) / 100, 1.0) if flat else (high - low) * margin
        return cls(low - room, high + room)

    def place(self, value: float) -> float:
        """From 0 at the low end to 100 at the high one."""
        return round(100 * (value - self.low) / (self.high - self.low), 2)

    def ticks(self, whole: bool = False, style: str = "f") -> list[tuple[float, str]]:
        """Places and labels. `style` is "f" or "%", as in a format specification."""
        least = max((self.high - self.low) / (_TICKS + 1), 1 if whole else 0)
        power = 10.0 ** math.floor(math.log10(least))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)
        decimals = max(0, -math.floor(math.log10(step) + 1e-9) - (2 if style == "%" else 0))
        values = (step * n for n in range(math.ceil(self.low / step), math.floor(self.high / step) + 1))
        return [(self.place(value), f"{value:,.{decimals}{style}}".replace("-", "−")) for value in values]


@dataclass(frozen=True)
class Plot:
    """Places run from 0 to 100, rightwards and upwards. Each line has a kind, which styles it."""

    title: str
    lines: list[tuple[str, list[Point]]]
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]
    burn_in: float


def drawn_chains(count: int, kept: int | None) -> dict[str, int]:
    """The places of the chains to draw, by the kinds of their lines. The kept one is always among them."""
    places = list(range(min(count, MAX_CHAINS)))
    if kept is not None and kept not in places:
        places[-1] = kept
    return {
        "kept" if place == kept else f"colour{order % _COLOURS} dash{order % _DASHES}": place
        for order, place in enumerate(places)
    }


def convergence_plots(run: "LearnedRun", kept: int | None = None) -> list[Plot]:
    traces = {kind: run.traces[place] for kind, place in drawn_chains(len(run.traces), kept).items()}

    def plot(title: str, quantity: str, since: float, style: str = "f") -> Plot | None:
        series = [
            (kind, [(one.sweep, getattr(one, quantity)) for one in traces[kind] if one.sweep >= since])
            for kind in sorted(traces, key="kept".__eq__)  # on top of the others
        ]
        return _plot(title, series, run.burn_in, style)

    # The first sweeps climb so far, and the roles lie so far apart, that one scale would hide the chains.
    halfway = max((trace[-1].sweep for trace in traces.values() if trace), default=0) / 2
    plots = (
        plot(run.objective[:1].upper() + run.objective[1:], "log_joint", 0),
        plot("The second half, close up", "log_joint", halfway),
        *(plot(f"Share of {role} words", f"{role}_share", halfway, "%") for role in _ROLES),
    )
    return [one for one in plots if one]


def _plot(title: str, series: Iterable[tuple[str, Sequence[Point]]], burn_in: int, style: str) -> Plot | None:
    finite = [(kind, [point for point in points if math.isfinite(point[1])]) for kind, points in series]
    lines = [(kind, _thinned(points)) for kind, points in finite if len(points) > 1]
    if not lines:
        return None
    xs, ys = zip(*(point for _, points in lines for point in points), strict=True)
    across, up = Axis.around(xs), Axis.around(ys, margin=0.08)
    return Plot(
        title,
        [(kind, [(across.place(x), up.place(y)) for x, y in points]) for kind, points in lines],
        across.ticks(whole=True),
        up.ticks(style=style),
        min(max(across.place(burn_in), 0), 100),
    )


def _thinned(points: Sequence[Point]) -> list[Point]:
    return [*points[: -1 : math.ceil(len(points) / _MAX_POINTS)], points[-1]]
