"""Assembling a template from a fitted model and its labelled sentences."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from eatm.patterns.clauses import Wording, by_aspect, name_aspects, recurring_wordings
from eatm.patterns.labelled import LabelledDocument
from eatm.patterns.labeller import Labeller
from eatm.patterns.labelling import FixedLabels
from eatm.patterns.subtrees import paper_patterns
from eatm.patterns.template import Aspect, Pattern, Template
from eatm.settings import PatternSettings

_PAPERS_MIN_SUPPORT = 2


@dataclass(frozen=True)
class Groundwork:
    """What labelling and mining find in a corpus whatever its model, so that a sweep's jobs can share it."""

    labels: FixedLabels
    wordings: Sequence[Wording]


def find_wordings(documents: Sequence[LabelledDocument], settings: PatternSettings) -> list[Wording]:
    """The paper's method has none beforehand, since it mines each aspect apart."""
    wanted = settings.enabled and settings.method == "clauses"
    return recurring_wordings(documents, settings.min_support) if wanted else []


def build_template(
    labeller: Labeller,
    documents: Sequence[LabelledDocument],
    wordings: Sequence[Wording],
    given_names: Mapping[int, str],
) -> Template:
    patterns = _patterns(documents, wordings, labeller.settings.patterns)
    unnamed = [
        Aspect(number, "", labeller.shown_words(number), tuple(patterns.get(number, ())))
        for number in range(labeller.model.aspect_count)
    ]
    aspects = []
    for aspect, name in zip(unnamed, name_aspects(unnamed, documents), strict=True):
        distinct = f"other {name}" if name in given_names.values() else name
        aspects.append(replace(aspect, name=given_names.get(aspect.id, distinct)))
    return Template(tuple(aspects))


def _patterns(
    documents: Sequence[LabelledDocument], wordings: Sequence[Wording], settings: PatternSettings
) -> dict[int, list[Pattern]]:
    if settings.enabled and settings.method == "paper":
        return paper_patterns(documents, settings.min_support or _PAPERS_MIN_SUPPORT)
    return by_aspect(wordings, documents)
