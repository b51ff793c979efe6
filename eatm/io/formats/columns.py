"""Finding the text, title and id among a user's columns."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from eatm.errors import EatmError, listed
from eatm.settings import ColumnSettings

# Groups are tried in order. Within a group no name is better than another.
_USUAL_NAMES = {
    "text": (
        "text",
        "abstract description content contents body intro introduction article document fulltext "
        "bio biography",
        "summary",
        "extract",
    ),
    "title": ("title", "name", "entity", "headline"),
    "id": ("id", "docid", "documentid"),
    "sentences": ("sentences",),
}
_COLUMNS_LISTED = 12


class Roles(NamedTuple):
    """The names of the columns that make a document."""

    text: str | None
    title: str | None
    id: str | None
    sentences: str | None


@lru_cache(maxsize=4096)
def folded_name(name: str) -> str:
    return re.sub(r"[\s_\-\ufeff]", "", unicodedata.normalize("NFKC", name)).casefold()


def _candidates(role: str, names: Sequence[str], chosen: str | None) -> list[str]:
    """The columns with the best claim to `role`. A name spelled exactly beats its other spellings."""
    groups = [[str(chosen)]] if chosen is not None else [group.split() for group in _USUAL_NAMES[role]]
    for group in groups:
        wanted = set(map(folded_name, group))
        found = [name for name in names if folded_name(name) in wanted]
        if found:
            return [name for name in found if [name] == group] or found
    return []


def text_columns(names: Sequence[str]) -> list[str]:
    """Those with the best claim to the text, by their names alone."""
    return _candidates("text", names, None)


def count_roles(names: Sequence[str], columns: ColumnSettings) -> int:
    """How many of text, title and id a row would name as a header: 0 if it lacks the required one."""
    if not _candidates(columns.required, names, getattr(columns, columns.required)):
        return 0
    return sum(bool(_candidates(role, names, getattr(columns, role))) for role in ("text", "title", "id"))


def choose_sheet(where: str, chosen: str, names: Sequence[str]) -> str:
    if found := _candidates("sheet", names, chosen):
        return found[0]
    raise EatmError(f"{where} has no sheet {chosen!r}. It has: {listed(names, _COLUMNS_LISTED) or 'none'}.")


def missing_column(where: str, role: str, chosen: str | None, names: Iterable[str]) -> EatmError:
    found = listed([name for name in names if name.strip()], _COLUMNS_LISTED) or "no columns"
    wanted = f"{role} column" if chosen is None else f"column {chosen!r}"
    return EatmError(
        f"{where} has no {wanted} (found: {found}).\n"
        f"Name the right one with columns.{role}=NAME, or add a column headed {chosen or role!r}."
    )


class ColumnFinder:
    """Finds the roles in the records of one table, whose keys may differ from record to record."""

    def __init__(self, columns: ColumnSettings) -> None:
        self.columns = columns
        self._names: tuple[str, ...] = ()
        self.settled: Roles | None = None  # by the first record, so that no gap is filled from another column

    def roles(self, where: str, names: tuple[str, ...]) -> Roles:
        if self.settled is None or names != self._names:
            self._roles, self._names = self._find(where, names), names
            self.settled = self.settled or self._roles
        return self._roles

    def _find(self, where: str, names: tuple[str, ...]) -> Roles:
        columns, found = self.columns, dict.fromkeys(Roles._fields)
        # In a table of facts, "description" may well be one, and after `Name`, `Title` is a person's.
        is_of_facts = columns.required == "title"
        for role in Roles._fields[: 3 if is_of_facts else 4]:
            chosen, settled = getattr(columns, role, None), getattr(self.settled, role, None)
            among = [name for name in names if name not in found.values() or (chosen and role == "title")]
            if is_of_facts and not chosen and role != "id":
                firsts = [name for name in among if role == "title" and _candidates(role, [name], settled)]
                among = firsts[:1]
            rivals = _candidates(role, among, chosen)
            if role == columns.required and settled and rivals:
                rivals = _candidates(role, rivals, settled) or [settled, *rivals]
            if len(rivals) > 1:
                raise EatmError(
                    f"{where}: both {rivals[0]!r} and {rivals[1]!r} could be the {role}. "
                    + ("Rename one." if role == "sentences" else f"Choose with columns.{role}=NAME.")
                )
            if not rivals and not self.settled and (chosen is not None or role == columns.required):
                raise missing_column(where, role, chosen, names)
            found[role] = rivals[0] if rivals else None
        return Roles(**found)
