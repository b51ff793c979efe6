"""Choosing the wordings that cover a row's cells."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from eatm.tables.writing.fact_rows import FactRow, Unused
from eatm.tables.writing.moulds import KIND, MODIFIER, REGION, Gap, Mould
from eatm.tables.writing.suitability import distinct, goes_on, misfit

Cells = Mapping[str, Sequence[str]]

_SAME_CONSTANT = {"true": "yes", "y": "yes", "false": "no", "n": "no"}
_SINGLE = ("date", "quantity")  # types of which a clause has one value


class Cast(NamedTuple):
    """A mould with the values of each gap, and of each constant's field. An optional gap may have none."""

    mould: Mould
    values: Cells


def cover(row: FactRow, moulds: Sequence[Mould]) -> tuple[list[Cast], list[Unused]]:
    """In the template's order. Each step takes the wording that covers most of the cells that are left.

    Of equals it takes the one with the best support. No value is said twice.
    """
    left = dict(row.values)
    filled = frozenset(left)
    possible = [mould for mould in moulds if mould.needs <= filled and not _pairs_up(mould, left)]
    casts = [cast for mould in possible if (cast := _cast(mould, left, row.text))]
    chosen = []
    while casts:
        chosen.append(best := min(casts, key=_rank))
        gaps = {gap.field: gap for gap in best.mould.gaps}
        for field, values in best.values.items():
            own = distinct(left[field], gaps[field]) if field in gaps and left[field][1:] else left[field]
            is_spent = field in gaps and gaps[field].type in _SINGLE
            left[field] = [] if is_spent else [one for one in own if one not in values]
        spent = {field for field in best.values if not left[field]}
        kept = (
            one if best.values.keys().isdisjoint(one.values) else _cast(one.mould, left, row.text)
            for one in casts
            if spent.isdisjoint(one.mould.needs)
        )
        casts = [cast for cast in kept if cast]
    said = {(field, value) for cast in chosen for field, values in cast.values.items() for value in values}
    unused = [
        Unused(row.columns[field], value, _why_unused(field, value, row, moulds))
        for field, values in row.values.items()
        for value in values
        if (field, value) not in said
    ]
    needed = (cast for cast in chosen if not _is_implied(cast, chosen))
    return sorted(needed, key=lambda cast: cast.mould.position), unused


def _is_implied(cast: Cast, chosen: Sequence[Cast]) -> bool:
    """ "Is an album" adds nothing to "is the third album by"."""
    if len(cast.values) > 1 or not any(gap.role == KIND for gap in cast.mould.gaps):
        return False
    others = (one.mould for one in chosen if one is not cast and one.mould.is_defining)
    return any({*next(iter(cast.values.values()))} <= {*" ".join(one.literals).split()} for one in others)


def _rank(cast: Cast) -> tuple[int, ...]:
    mould = cast.mould
    return -len(cast.values), -mould.pattern.support, mould.position, mould.distance


def _pairs_up(mould: Mould, cells: Cells) -> bool:
    """A row does not say which of several prizes came in which year, or from whom."""
    phrases = [gap for gap in mould.gaps if gap.role not in (KIND, MODIFIER, REGION)]
    lists = [gap for gap in phrases if gap.type != "date" and cells[gap.field][1:]]
    is_dated = any(gap.type == "date" for gap in phrases)
    return any((is_dated or gap is not phrases[-1]) and not gap.context.endswith(" by") for gap in lists)


def _cast(mould: Mould, cells: Cells, source: str) -> Cast | None:
    values: dict[str, list[str]] = {}
    for field, constant in mould.pattern.sets:
        if not (same := [one for one in cells.get(field, ()) if _constant(one) == _constant(constant)]):
            return None
        values[field] = [*values.get(field, ()), *same]
    own: list[str] = []
    for at, gap in enumerate(mould.gaps):
        is_placed = gap.role != REGION or len(own) == 1
        own = _suited(gap, cells.get(gap.field, ()), mould.gaps[at + 1 :], source) if is_placed else []
        if own:
            values[gap.field] = own
        elif not gap.is_optional:
            return None
    return Cast(mould, values) if values else None


def _suited(gap: Gap, values: Sequence[str], later: Sequence[Gap], source: str) -> list[str]:
    """A value that goes on, as "work on lasers" does, comes last in its list and in its clause."""
    own = [value for value in values if not misfit(value, gap, "" if later else source)]
    own = distinct(own, gap) if own[1:] else own
    if gap.type in _SINGLE:
        return own if len(own) == 1 else []
    if gap.role in (MODIFIER, REGION):
        return own
    # Where the cell has one value, the user's pattern is followed whatever the value is.
    may_go_on = (
        len(own) == 1 or gap.role == KIND or all(one.role == REGION or one.type == "date" for one in later)
    )
    return [value for value in own if not goes_on(value)] + list(filter(goes_on, own))[:may_go_on]


def _constant(value: str) -> str:
    return _SAME_CONSTANT.get(value.casefold(), value.casefold())


def _why_unused(field: str, value: str, row: FactRow, moulds: Sequence[Mould]) -> str:
    pairs = [(mould, gap) for mould in moulds for gap in mould.gaps if gap.field == field]
    if not pairs:
        is_constant = any(field in mould.needs for mould in moulds)
        return (
            "no pattern sets this value" if is_constant else "its patterns would say more than the row does"
        )
    if all(reasons := [misfit(value, gap, row.text) for _, gap in pairs]):
        return str(reasons[0])
    if row.values[field][1:] and (kind := pairs[0][1].type) in _SINGLE:
        return f"the cell has several values, and its slot takes one {kind}"
    if lacking := min((sorted(mould.needs - row.values.keys()) for mould, _ in pairs), key=len):
        return f"its pattern also needs {' and '.join(lacking)}, or a variant without"
    return "another value says as much, or the row has no one value for it to go with"
