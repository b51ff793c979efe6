"""A user's rows as facts: which column fills which field, and what a row says of its entity."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from eatm.english.lexicon import word_table
from eatm.errors import EatmError
from eatm.io.document import Document
from eatm.io.formats.columns import folded_name
from eatm.settings import WritingColumns
from eatm.tables.filling.given import values_in

_PRONOUNS = word_table("""
    she: she she/her f female woman w, he: he he/him m male man,
    they: they they/them x nonbinary non-binary""")
_ANSWERS = word_table("yes: yes y true 1, no: no n false 0, alive: alive living, dead: dead deceased died")
_USUAL_NAMES = {"gender": ("gender", "sex", "pronoun", "pronouns"), "alive": ("alive", "living", "isalive")}
_OPPOSITES = ("dead", "deceased")  # as headings, of `alive`


class Unused(NamedTuple):
    """A value that the description leaves out."""

    column: str
    value: str
    reason: str


@dataclass(frozen=True)
class FactRow:
    """`text` is what the facts came from, if the table has it. `values` and `columns` are by field.

    `pronoun` and `is_alive` are None unless a column gives them.
    """

    id: str | int
    title: str | None
    text: str
    values: Mapping[str, Sequence[str]]
    columns: Mapping[str, str]
    pronoun: str | None
    is_alive: bool | None
    unused: Sequence[Unused]


def personal_columns(names: Sequence[str], chosen: WritingColumns) -> dict[str, str]:
    """The headings of "gender" and "alive", where the table has them."""
    by_folded, found = {folded_name(name): name for name in reversed(names)}, {}
    for role, usual in _USUAL_NAMES.items():
        if (given := getattr(chosen, role)) and folded_name(given) not in by_folded:
            raise EatmError(
                f"The input has no column {given!r}. Name the right one with columns.{role}=NAME."
            )
        wanted = [folded_name(given)] if given else [*usual, *_OPPOSITES * (role == "alive")]
        if name := next((by_folded[one] for one in wanted if one in by_folded), None):
            found[role] = name
    return found


def fact_row(row: Document, fields: Mapping[str, str | None], personal: Mapping[str, str]) -> FactRow:
    """`fields` has the field of each column that holds facts, or None if the template has none for it."""
    values, columns, unused = {}, {}, list[Unused]()
    for column, field in fields.items():
        if (cell := row.record.get(column)) in (None, "") or not (own := values_in(cell)):
            continue
        if field is None:
            unused += (Unused(column, value, "the template has no such field") for value in own)
        elif own == [row.title]:
            unused.append(Unused(column, own[0], "it is the entity's own name"))
        else:
            values[field], columns[field] = own, column
    told = {}
    for role, column in personal.items():
        table = _PRONOUNS if role == "gender" else _ANSWERS
        for value in values_in(row.record.get(column))[:1]:
            if value.lower() in table:
                told[role] = table[value.lower()]
            else:
                known = "female, male or they" if role == "gender" else "yes or no"
                unused.append(Unused(column, value, f"it is not {known}"))
    is_alive = None
    if answer := told.get("alive"):
        is_opposite = folded_name(personal["alive"]) in _OPPOSITES
        is_alive = answer in ("alive", "no" if is_opposite else "yes")
    return FactRow(row.id, row.title, row.text, values, columns, told.get("gender"), is_alive, unused)
