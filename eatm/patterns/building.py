"""Assembling a template from a fitted model and its labelled sentences."""

from collections.abc import Mapping, Sequence

from eatm.patterns.aspect_names import name_aspects
from eatm.patterns.labelled import LabelledDocument
from eatm.patterns.labeller import Labeller
from eatm.patterns.learning import clause_patterns
from eatm.patterns.subtrees import paper_patterns
from eatm.patterns.template import Aspect, Pattern, Template
from eatm.settings import Settings

_PAPERS_MIN_SUPPORT = 2


def build_template(
    labeller: Labeller, documents: Sequence[LabelledDocument], given_names: Mapping[int, str]
) -> Template:
    patterns, numbers = _patterns(documents, labeller.settings), range(labeller.model.aspect_count)
    aspects = []
    for number, name in zip(numbers, name_aspects(numbers, documents), strict=True):
        name = given_names.get(number, f"other {name}" if name in given_names.values() else name)
        aspects.append(Aspect(number, name, labeller.shown_words(number), tuple(patterns.get(number, ()))))
    return Template(tuple(aspects))


def _patterns(documents: Sequence[LabelledDocument], settings: Settings) -> dict[int, list[Pattern]]:
    if not settings.patterns.enabled:
        return {}
    if settings.patterns.method == "paper":
        return paper_patterns(documents, settings.patterns.min_support or _PAPERS_MIN_SUPPORT)
    return clause_patterns(documents, settings.patterns.min_support, settings.thread_count)
