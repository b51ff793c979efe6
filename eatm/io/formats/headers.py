"""What CSV files and spreadsheets share: a header somewhere near the top, and rows under it."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import compress, count, zip_longest
from statistics import fmean
from typing import Any, NamedTuple

from eatm.errors import EatmError
from eatm.io.formats.columns import count_roles, missing_column, text_columns
from eatm.io.formats.rows import Row, is_blank, text_length
from eatm.settings import ColumnSettings

TOP_ROWS = 50  # among which the header is looked for
LONGEST_PLAUSIBLE_NAME = 60

Cells = Sequence[Any]


class Header(NamedTuple):
    """It names so many `roles` of text, title and id. `width` counts up to its last name."""

    row: int
    names: list[str]
    roles: int
    width: int

    @property
    def strength(self) -> tuple[int, int]:
        return self.roles, sum(map(bool, self.names))


def find_header(rows: Sequence[Cells], columns: ColumnSettings) -> Header | None:
    """The first row that names a text column, unless a later one is plainly the real header."""
    best, widest_above, asked = None, 0, getattr(columns, columns.required)
    for index, names in enumerate(map(_names, rows)):
        if best and best.strength[1] > 1 and is_prose(names):
            break
        width = max((number for number, name in enumerate(names, 1) if name), default=0)
        header = Header(index, names, count_roles(unique_names(names), columns), width)
        if header.roles and (best is None or (header.strength > best.strength and not is_prose(names))):
            # Under a row as wide as its own, "Article" may be a value. A name has the longest cells below it.
            is_plain = header.roles > 1 or width > widest_above
            is_plain &= widest_above <= 1 or not is_prose(names)
            lengths = mean_lengths(rows[index + 1 :])
            wordiest = list(compress(names, map(max(lengths, default=0.0).__eq__, lengths)))
            best = header if is_plain or asked or text_columns(wordiest) else best
        widest_above = max(widest_above, width)
    return best


def mean_lengths(rows: Sequence[Cells]) -> list[float]:
    """Of each column's filled cells."""
    return [fmean([text_length(cell) for cell in column if cell] or [0]) for column in zip_longest(*rows)]


def missing_header(name: str, rows: Iterable[Cells], columns: ColumnSettings) -> EatmError:
    named = [[name for name in _names(cells) if name] for cells in rows]
    likeliest = max(named, key=lambda names: (not is_prose(names)) * len(names), default=[])
    return missing_column(name, columns.required, getattr(columns, columns.required), likeliest)


def table_rows(header: Header, rows: Iterable[tuple[str, Cells]]) -> Iterator[Row]:
    """Records for the `rows` under `header`, each given with its place."""
    names = unique_names(header.names)
    for where, cells in rows:
        # Files that were joined end to end bring their headers along.
        if not all(map(is_blank, cells)) and (len(names) == 1 or _names(cells) != header.names):
            pairs = enumerate(zip_longest(names, cells), 1)
            kept = {name or f"column {at}": cell for at, (name, cell) in pairs if name or not is_blank(cell)}
            yield Row(where, kept)


def unique_names(names: Iterable[str]) -> list[str]:
    """A repeated name becomes `name.1`, `name.2`, ... as in pandas."""
    unique, seen = list(names), dict[str, Iterator[int]]()
    taken = set(unique)
    for index, name in enumerate(unique):
        if name and name in seen:
            unique[index] = next(new for copy in seen[name] if (new := f"{name}.{copy}") not in taken)
        seen.setdefault(name, count(1))
    return unique


def _names(cells: Cells) -> list[str]:
    return ["" if cell is None else str(cell).strip().removeprefix("\ufeff") for cell in cells]


def is_prose(names: Iterable[str]) -> bool:
    return any(len(name) > LONGEST_PLAUSIBLE_NAME or (name.endswith(".") and " " in name) for name in names)
