"""Finding the text, title and id among a user's columns."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from eatm.errors import EatmError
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


def listed(names: Collection[str], most: int = 5) -> str:
    """A few of the user's names for a message, quoted so that they stay text in a terminal."""
    shown = ", ".join(repr(name[:40]) for name in islice(names, most))
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"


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
        self._columns = columns
        self._names: tuple[str, ...] = ()
        self._roles: Roles | None = None

    def roles(self, where: str, names: tuple[str, ...]) -> Roles:
        if self._roles is None or names != self._names:
            self._roles, self._names = self._find(where, names), names
        return self._roles

    def _find(self, where: str, names: tuple[str, ...]) -> Roles:
        def find(role: str, chosen: str | None, among: Sequence[str]) -> str | None:
            found = _candidates(role, among, chosen)
            if len(found) > 1:
                raise EatmError(
                    f"{where}: both {found[0]!r} and {found[1]!r} could be the {role}. "
                    + ("Rename one." if role == "sentences" else f"Choose with columns.{role}=NAME.")
                )
            if not found and chosen is not None and self._roles is None:
                raise missing_column(where, role, chosen, names)
            return found[0] if found else None

        if self._columns.required == "title":
            # "description" and "summary" may well be facts, and a record may lack its title.
            text = find("text", self._columns.text, names) if self._columns.text else None
            chosen = self._roles.title if self._roles else self._columns.title
            # After `Name`, `Title` is a person's.
            first = [name for name in names if _candidates("title", [name], None)][:1]
            title = find("title", chosen, names if chosen else first)
            if title is None and self._roles is None:
                raise missing_column(where, "title", None, names)
            return Roles(
                text, title, find("id", self._columns.id, [one for one in names if one != title]), None
            )
        # The first record settles the text's column, so that a gap is never filled from another one.
        wanted = self._roles.text if self._roles else self._columns.text
        text = find("text", wanted, names)
        if text is None:
            raise missing_column(where, "text", wanted, names)
        others = [name for name in names if name != text]
        return Roles(
            text,
            find("title", self._columns.title, names if self._columns.title else others),
            find("id", self._columns.id, others),
            find("sentences", None, others),
        )
