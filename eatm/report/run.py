"""What a report is made from."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import TYPE_CHECKING

from eatm.templates.labelled import LabelledDocument
from eatm.templates.template import Template

if TYPE_CHECKING:
    from eatm.inference.chains import Reading

Metric = int | float | str | None


@dataclass(frozen=True)
class LearnedRun:
    """`documents` are all the input's, in order.

    `traces` has one for each chain, and sampling begins after `burn_in`. `objective` names what the
    readings hold as their `log_joint`.
    """

    title: str
    template: Template
    documents: Sequence[LabelledDocument]
    metrics: Mapping[str, Metric]
    traces: Sequence[Sequence["Reading"]]
    burn_in: int
    warnings: Sequence[str]
    objective: str = "log joint per token"

    def aspect_shares(self) -> dict[int, float]:
        """Each aspect's share of the sentences, by its id."""
        counts = Counter(chain.from_iterable(document.aspects for document in self.documents))
        total = counts.total() or 1
        return {aspect.id: counts[aspect.id] / total for aspect in self.template.aspects}
