"""Assembling a template from a fitted model and its labelled sentences."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import islice

from eatm.model.fitted import FittedModel
from eatm.patterns.clauses import clause_patterns, name_aspects
from eatm.patterns.labelled import LabelledDocument
from eatm.patterns.subtrees import paper_patterns
from eatm.patterns.template import Aspect, Pattern, Template
from eatm.settings import PatternSettings
from eatm.text.encoding import Encoder, is_masked

_WORDS_SHOWN = 10
_PAPERS_MIN_SUPPORT = 2


def build_template(
    model: FittedModel,
    encoder: Encoder,
    documents: Sequence[LabelledDocument],
    settings: PatternSettings,
    given_names: Mapping[int, str],
) -> Template:
    patterns = _patterns(documents, settings)
    unnamed = [
        Aspect(number, "", encoder.spell(top_words(model, number)), tuple(patterns.get(number, ())))
        for number in range(model.aspect_count)
    ]
    aspects = []
    for aspect, name in zip(unnamed, name_aspects(unnamed, documents), strict=True):
        distinct = f"other {name}" if name in given_names.values() else name
        aspects.append(replace(aspect, name=given_names.get(aspect.id, distinct)))
    return Template(tuple(aspects))


def top_words(model: FittedModel, aspect: int) -> tuple[str, ...]:
    return tuple(islice((word for word in model.ranked_words(aspect) if not is_masked(word)), _WORDS_SHOWN))


def _patterns(documents: Sequence[LabelledDocument], settings: PatternSettings) -> dict[int, list[Pattern]]:
    if not settings.enabled:
        return {}
    if settings.method == "paper":
        return paper_patterns(documents, settings.min_support or _PAPERS_MIN_SUPPORT)
    return clause_patterns(documents, settings.min_support)
