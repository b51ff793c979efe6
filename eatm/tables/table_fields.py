"""The fields that a template can fill."""

from collections.abc import Iterator

from eatm.patterns.notation import slot_names
from eatm.patterns.template import CONSTANT, Slot, Template


def all_slots(template: Template) -> Iterator[Slot]:
    """Also those that a pattern built in Python leaves unlisted, and one for each constant."""
    for aspect in template.aspects:
        for pattern in aspect.patterns:
            yield from pattern.slots
            listed = [slot.name for slot in pattern.slots]
            yield from (Slot(name, "other") for name in slot_names(pattern.text) if name not in listed)
            yield from (Slot(field, CONSTANT) for field, _ in pattern.sets)


def rarity_of_fields(template: Template) -> dict[str, bool]:
    """Each field in the template's order, and whether all of its slots are rare."""
    rarity: dict[str, bool] = {}
    for slot in all_slots(template):
        field = slot.name or slot.type
        rarity[field] = rarity.get(field, True) and slot.rare
    return rarity
