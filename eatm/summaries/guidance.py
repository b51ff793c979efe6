"""What a template says of an article's sentences."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from eatm.summaries.split_document import SplitDocument

if TYPE_CHECKING:
    from eatm.estimators.template_learner import TemplateLearner


@dataclass(frozen=True)
class Guidance:
    """`aspects` [sentences] holds aspect ids, and `order` lists them as the template does."""

    aspects: np.ndarray
    order: tuple[int, ...]


def consult(template: "TemplateLearner", splits: Sequence[SplitDocument]) -> list[Guidance]:
    """Label each document's sentences. The parser is held to the summarizer's split."""
    documents = [
        replace(split.document, id=position, sentences=tuple(map(split.text, range(len(split.spans)))))
        for position, split in enumerate(splits)
    ]
    order = tuple(aspect.id for aspect in template.template_.aspects)
    return [
        Guidance(np.array(labelled.aspects, dtype=np.int64), order)
        for labelled in template.transform(documents)
    ]
