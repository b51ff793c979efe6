"""What CSV files and spreadsheets share: a header somewhere near the top, and rows under it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

from eatm.errors import EatmError
from eatm.io.formats.columns import count_roles, missing_column
from eatm.io.formats.rows import Row, is_blank
from eatm.settings import ColumnSettings

HEADER_SEARCH_ROWS = 50
_LONGEST_PLAUSIBLE_NAME = 60

Cells = Sequence[Any]


class Header(NamedTuple):
    """`strength` orders rivals: the roles that a row names, then its width."""

    strength: tuple[int, int]
    row: int
    names: list[str]


def find_header(rows: Sequence[Cells], columns: ColumnSettings) -> Header | None:
    """The first row that names a text column, unless a later one is plainly the real header."""
    best: Header | None = None
    for index, cells in enumerate(rows):
        names = _names(cells)
        strength = count_roles(names, columns), sum(map(bool, names))
        if strength[0] and (best is None or (strength > best.strength and not _is_prose(names))):
            best = Header(strength, index, names)
        elif best and _is_prose(names) and best.strength[1] > 1:
            break
    return best


def missing_header(name: str, rows: Iterable[Cells], columns: ColumnSettings) -> EatmError:
    named = [[name for name in _names(cells) if name] for cells in rows]
    likeliest = max(named, key=lambda names: (not _is_prose(names)) * len(names), default=[])
    return missing_column(name, columns.required, getattr(columns, columns.required), likeliest)


def table_rows(header: Header, rows: Iterable[tuple[str, Cells]], surplus_is_broken: bool) -> Iterator[Row]:
    """Records for the `rows` under `header`, each given with its place. Empty rows are no documents."""
    names = unique_names(header.names)
    for where, cells in rows:
        if all(map(is_blank, cells)) or _repeats(header, cells):
            continue
        if surplus_is_broken and not all(map(is_blank, cells[len(names) :])):
            raise EatmError(
                f"{where} has {len(cells)} cells, but the header has {len(names)}. "
                "Put double quotes around a text that contains the separator."
            )
        pairs = enumerate(zip_longest(names, cells), 1)
        record = {
            name or f"column {number}": cell for number, (name, cell) in pairs if name or not is_blank(cell)
        }
        yield Row(where, record)


def unique_names(names: Iterable[str]) -> list[str]:
    """A repeated name becomes `name.1`, `name.2`, ... as in pandas."""
    given = list(names)
    taken, copies, unique = set(given), Counter[str](), []
    for name in given:
        renamed = name
        if name and copies[name]:
            while (renamed := f"{name}.{copies[name]}") in taken:
                copies[name] += 1
        copies[name] += 1
        unique.append(renamed)
    return unique


def _names(cells: Cells) -> list[str]:
    return ["" if cell is None else str(cell).strip().removeprefix("\ufeff") for cell in cells]


def _is_prose(names: Iterable[str]) -> bool:
    return any(len(name) > _LONGEST_PLAUSIBLE_NAME or (name.endswith(".") and " " in name) for name in names)


def _repeats(header: Header, cells: Cells) -> bool:
    """Files that were joined end to end bring their headers along."""
    return len(header.names) > 1 and _names(cells) == header.names
