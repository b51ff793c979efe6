"""What a template says of an article's sentences."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from eatm.patterns.template import merge_namesakes
from eatm.summaries.split_document import SplitDocument

if TYPE_CHECKING:
    from eatm.estimators.template_learner import TemplateLearner


@dataclass(frozen=True)
class Guidance:
    """`aspects` [sentences] holds aspect ids, and `names` has theirs in the template's order."""

    aspects: np.ndarray
    names: Mapping[int, str]
    missing_aspects: tuple[str, ...]


def consult(template: "TemplateLearner", splits: Sequence[SplitDocument]) -> list[Guidance]:
    """Label each document's sentences, without its headings."""
    documents = [
        replace(split.document, id=position, sentences=tuple(map(split.text, range(len(split.spans)))))
        for position, split in enumerate(splits)
    ]
    names = {aspect.id: aspect.name for aspect in merge_namesakes(template.template_)[0].aspects}
    return [
        Guidance(np.array(described.aspects, dtype=np.int64), names, described.missing_aspects)
        for described in template.transform(documents)
    ]
