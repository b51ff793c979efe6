"""A summary template: aspects, their sentence patterns, and the patterns' slots."""

from dataclasses import KW_ONLY, dataclass, field, replace

SLOT_TYPES = ("date", "person", "organisation", "place", "work", "quantity", "other")
CONSTANT = "constant"  # the type of a fact that a pattern sets


@dataclass(frozen=True)
class Slot:
    """A place to fill. The paper's slots have no name.

    Attributes:
        values, regex: if given, it takes only these values, in any case, or what fits the expression whole.
        rare: few documents fill it, so it has no column in facts.csv unless asked for.
    """

    name: str | None
    type: str
    examples: tuple[str, ...] = ()
    _: KW_ONLY
    values: tuple[str, ...] = ()
    regex: str | None = None
    rare: bool = False


@dataclass(frozen=True)
class Pattern:
    """In `text` the entity is `ENT`, and a slot is `{name}` or `?`. `support` counts sentences.

    Attributes:
        variants: other wordings, each with some or all of its slots.
        sets: (field, constant) pairs, which are facts wherever it matches.
        line: where it stands in the file that it was read from.
    """

    id: str
    text: str
    support: int
    slots: tuple[Slot, ...] = ()
    sentences: tuple[str, ...] = ()  # a few of the supporting ones
    _: KW_ONLY
    variants: tuple[str, ...] = ()
    sets: tuple[tuple[str, str], ...] = ()
    line: int | None = field(default=None, compare=False, repr=False)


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
    """A line of facts.jsonl. `value` is the document's text from `start` to `end`, less markup.

    A constant is not in the text, so its `start` is that of the words which imply it, and it has no `end`.
    """

    doc: str | int
    aspect: int
    pattern: str
    slot: str
    type: str
    value: str
    start: int
    sentence: str = ""
    qualifier: str | None = None  # the part of `value` that makes it inexact, such as "about"
    confidence: float = 1.0
    end: int | None = field(default=None, compare=False)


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
