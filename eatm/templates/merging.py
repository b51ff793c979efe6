"""An editor merges aspects by giving them the same name."""

from dataclasses import replace

from eatm.templates.template import Aspect, Template


def merge_namesakes(template: Template) -> tuple[Template, dict[int, int]]:
    """The first aspect of each name absorbs the others. Also returns, for each former id, the present one."""
    merged: dict[str, Aspect] = {}
    homes = {}
    for aspect in template.aspects:
        name = " ".join(aspect.name.casefold().split())
        if first := merged.get(name):
            words = tuple(dict.fromkeys((*first.words, *aspect.words)))
            merged[name] = replace(first, words=words, patterns=(*first.patterns, *aspect.patterns))
        homes[aspect.id] = merged.setdefault(name, aspect).id
    return Template(tuple(merged.values())), homes
