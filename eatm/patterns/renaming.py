"""Keeping a pattern's variants in step with its slots, which an editor may rename without a look at them."""

import warnings
from collections.abc import Sequence
from dataclasses import replace

from eatm.errors import EatmWarning
from eatm.patterns.notation import NAMED_SLOT, slot_names
from eatm.patterns.template import Pattern


def with_variants_in_step(pattern: Pattern, places: Sequence[str] = ()) -> Pattern:
    """The pattern with variants that use only its own slots. One that cannot is left out, with a warning.

    `places` say where each variant stands in its file.
    """
    if not pattern.variants:
        return pattern
    variants, names = variants_in_step(pattern), slot_names(pattern.text)
    for position, variant in enumerate(variants):
        if variant is None:
            typed = pattern.variants[position]
            lacking = next(name for name in slot_names(typed) if not name or name not in names)
            place = places[position] if places else pattern.line and f"Line {pattern.line} of the template"
            warnings.warn(
                f"{f'{place}: ' if place else ''}The variant {typed!r} is left out, since its pattern "
                f"{pattern.text!r} has no slot {f'{{{lacking}}}' if lacking else 'without a name'}. "
                "Give the variant's slots the names that they have in the pattern, or delete it.",
                EatmWarning,
                stacklevel=2,
            )
    return replace(pattern, variants=tuple(variant for variant in variants if variant is not None))


def variants_in_step(pattern: Pattern) -> list[str | None]:
    """Each variant with the present names of its slots, or None if one of them cannot be told."""
    own = [slot_names(variant) for variant in pattern.variants]
    mentioned = list(dict.fromkeys(name for names in own for name in names if name))
    present = _present_names(mentioned, slot_names(pattern.text), is_learned=pattern.support > 0)
    return [
        NAMED_SLOT.sub(lambda slot: f"{{{present[slot[1].strip()]}}}", variant)
        if all(name in present for name in names)
        else None
        for variant, names in zip(pattern.variants, own, strict=True)
    ]


def _present_names(mentioned: list[str], slots: list[str | None], is_learned: bool) -> dict[str, str]:
    """What each name in the variants is now called, by elimination against the slots that they lack."""
    names = [name for name in slots if name]
    kept = [name for name in mentioned if name in names]
    present = {name: name for name in kept}
    # Learned variants first mention the slots in the text's order. So a renamed slot lies between the same
    # neighbours in both, which tells it from a deleted one and from one that no variant ever had.
    is_ordered = kept == [name for name in names if name in kept]
    by_neighbours = is_ordered and (is_learned or len(mentioned) != len(names))
    olds, news = (_between(kept, row, by_neighbours) for row in (mentioned, names))
    for old, new in zip(olds, news, strict=True):
        if len(old) == len(new):
            present.update(zip(old, new, strict=True))
    return present


def _between(kept: list[str], names: list[str], split: bool) -> list[list[str]]:
    """The names that were not kept: in one run, or with `split` in a run for each gap between the kept."""
    runs: list[list[str]] = [[]]
    for name in names:
        if name not in kept:
            runs[-1].append(name)
        elif split:
            runs.append([])
    return runs
