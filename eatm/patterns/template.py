"""A summary template: aspects, their sentence patterns, and the patterns' slots."""

from dataclasses import dataclass, replace

SLOT_TYPES = ("date", "person", "organisation", "place", "work", "quantity", "other")


@dataclass(frozen=True)
class Slot:
    """A place to fill. The paper's slots have no name."""

    name: str | None
    type: str
    examples: tuple[str, ...] = ()


@dataclass(frozen=True)
class Pattern:
    """In `text` the entity is `ENT`, and a slot is `{name}` or `?`. `support` counts sentences."""

    id: str
    text: str
    support: int
    slots: tuple[Slot, ...] = ()
    sentences: tuple[str, ...] = ()  # a few of the supporting ones


@dataclass(frozen=True)
class Aspect:
    """One thing that descriptions talk about. Its patterns come best first."""

    id: int
    name: str
    words: tuple[str, ...]
    patterns: tuple[Pattern, ...] = ()


@dataclass(frozen=True)
class Template:
    aspects: tuple[Aspect, ...]


@dataclass(frozen=True)
class Fact:
    """A filled slot: a line of facts.jsonl. `value` is the document's text at `start`."""

    doc: str | int
    aspect: int
    pattern: str
    slot: str
    type: str
    value: str
    start: int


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
