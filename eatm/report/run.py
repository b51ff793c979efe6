"""What a report is made from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from eatm.inference.chains import Reading
from eatm.templates.labelled import LabelledDocument
from eatm.templates.template import Template

Metric = int | float | str | None


@dataclass(frozen=True)
class LearnedRun:
    """`documents` are all the input's, in order. `traces` has one for each chain; sampling begins after `burn_in`."""

    title: str
    template: Template
    documents: Sequence[LabelledDocument]
    metrics: Mapping[str, Metric]
    traces: Sequence[Sequence[Reading]]
    burn_in: int
    warnings: Sequence[str]
