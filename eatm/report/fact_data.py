"""The facts on the page of `apply`, as the data from which applied.js shows where each comes from."""

from collections.abc import Iterable, Mapping

from eatm.patterns.template import Aspect, Pattern, Template
from eatm.report.display import page_text, percent, script_json
from eatm.report.quotes import Quotes
from eatm.tables.tally import Infobox


def used_patterns(template: Template, infoboxes: Iterable[Infobox]) -> dict[str, tuple[Aspect, Pattern]]:
    """Those that gave a fact, by their ids. The page holds their wordings in this order."""
    used = {fact.pattern for infobox in infoboxes for fact in infobox.facts}
    return {one.id: (aspect, one) for aspect in template.aspects for one in aspect.patterns if one.id in used}


def facts_json(infoboxes: Iterable[Infobox], wordings: Mapping[str, int]) -> str:
    """An infobox is [sentences, facts], and `Quotes` gives the sentences.

    A fact is [its start in the text, slot, value, type, confidence, sentence, start, length, wording],
    where `wordings` gives the last by the id of its pattern.
    """
    rows = []
    for infobox in infoboxes:
        quotes = Quotes(infobox.document.text)
        facts = [
            (
                fact.start,
                *map(page_text, (fact.slot, fact.value, fact.type)),
                percent(fact.confidence) if fact.confidence < 1 else "",
                *quotes.of_fact(fact),
                wordings.get(fact.pattern),
            )
            for fact in infobox.facts
        ]
        rows.append((quotes.sentences, facts))
    return script_json(rows)
