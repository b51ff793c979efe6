"""What a comparison shows."""

from dataclasses import dataclass


@dataclass(kw_only=True)
class ComparisonSettings:
    """What is left at None follows from the sweep.

    Attributes:
        rows, columns: settings under the keys of the command line, such as `model.aspects`.
        metrics: keys of metrics.json.
        baseline: what differences are taken from, as `inference=gibbs` or just `gibbs`.
    """

    rows: list[str] | None = None
    columns: list[str] | None = None
    metrics: list[str] | None = None
    baseline: str | None = None
