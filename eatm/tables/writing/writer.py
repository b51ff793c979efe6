"""Writing a description for each row of facts."""

import logging
import re
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from eatm.english.articles import is_common_word
from eatm.errors import EatmError, EatmWarning, listed
from eatm.io.document import Document
from eatm.patterns.template import Template, merge_namesakes
from eatm.settings import WritingColumns
from eatm.tables.filling.given import columns_of
from eatm.tables.table_fields import rarity_of_fields
from eatm.tables.writing.composing import compose, with_also
from eatm.tables.writing.covering import Cast, cover
from eatm.tables.writing.fact_rows import FactRow, Unused, fact_row, personal_columns
from eatm.tables.writing.headings import Reader, match_headings, with_texts
from eatm.tables.writing.moulds import KIND, moulds_of
from eatm.tables.writing.persona import PERSON, describes_people, fields_of_death, persona_of
from eatm.tables.writing.predicates import realise
from eatm.tables.writing.suitability import goes_on
from eatm.text.collector import collector_paused

logger = logging.getLogger(__name__)

_FIELDS_LISTED = 20
_PEOPLE = (PERSON, "persons", "people", "human")
_STILL_SO = re.compile(r"\bsince\b")


@dataclass(frozen=True)
class WrittenDescription:
    """`used` has the values that `text` states, by column, and `unused` each of the row's others."""

    id: str | int
    title: str | None
    text: str
    used: dict[str, list[str]]
    unused: tuple[Unused, ...]

    def record(self) -> dict[str, Any]:
        """Its line in descriptions.jsonl."""
        return vars(self) | {"unused": [one._asdict() for one in self.unused]}


class Writer:
    """`entity` is "person", a noun such as "restaurant", or None to go by the template and the rows."""

    def __init__(self, template: Template, entity: str | None = None) -> None:
        template = merge_namesakes(template)[0]
        self._moulds = moulds_of(template)
        if not self._moulds:
            raise EatmError(
                "The template has no pattern with a named slot or a constant, so nothing can be written. "
                "Type one, such as ENT serves {cuisine}, or learn without preset=paper."
            )
        self._fields = list(rarity_of_fields(template))
        is_person = entity.casefold() in _PEOPLE if entity else describes_people(template)
        self._entity = PERSON if is_person else entity
        self._death = fields_of_death(self._moulds)
        self._timeless = [mould for mould in self._moulds if not _STILL_SO.search("".join(mould.literals))]

    @collector_paused()
    def write(
        self, rows: Sequence[Document], columns: WritingColumns, read: Reader
    ) -> list[WrittenDescription]:
        """`read` gives the infoboxes of rows that have a text. It is called only for an unknown heading."""
        rows = with_texts(rows, columns_of(rows), self._fields)
        entity = self._entity or (PERSON if columns.gender or columns.alive else None)
        personal = personal_columns(columns_of(rows), columns) if entity == PERSON else {}
        fields = match_headings(rows, self._moulds, self._fields, read, skipped=personal.values())
        if not any(fields.values()):
            warnings.warn(
                f"No column is named like a field of the template: {listed(self._fields, _FIELDS_LISTED)}.",
                EatmWarning,
                stacklevel=4,
            )
        elif entity == PERSON and (lacking := [role for role in ("gender", "alive") if role not in personal]):
            logger.info("No column is headed %s, so the descriptions write around it", " or ".join(lacking))
        return [self._describe(fact_row(row, fields, personal), entity) for row in rows]

    def _describe(self, row: FactRow, entity: str | None) -> WrittenDescription:
        may_be_gone = entity == PERSON and not persona_of(row, entity, self._death).is_alive
        casts, unused = cover(row, self._timeless if may_be_gone else self._moulds)
        defining = next((cast for cast in casts if cast.mould.is_defining), None)
        casts.sort(key=lambda cast: cast is not defining)
        persona = persona_of(row, entity or _noun(defining), self._death)
        clauses = [realise(cast, persona, row.text) for cast in casts]
        for at, (before, cast) in enumerate(pairwise(casts), 1):
            if before.mould.pattern is cast.mould.pattern and not before.values.keys().isdisjoint(
                cast.values
            ):
                clauses[at] = with_also(clauses[at])
        text = compose(clauses, persona, is_defined=defining is not None)
        left_out = {(one.column, one.value) for one in unused}
        cells = ((row.columns[field], values) for field, values in row.values.items())
        said = {column: [one for one in values if (column, one) not in left_out] for column, values in cells}
        used = {column: values for column, values in said.items() if values}
        return WrittenDescription(row.id, row.title, text, used, (*unused, *row.unused))


def _noun(defining: Cast | None) -> str | None:
    """What the first clause calls the entity: "restaurant", of "ENT is a {type}" with "fish restaurant"."""
    gap = next((one for one in defining.mould.gaps if one.role == KIND), None) if defining else None
    if not defining or not gap or len(values := defining.values[gap.field]) > 1:
        return None
    noun = values[0].split()[-1].lower()
    return noun if noun.isalpha() and is_common_word(noun) and not goes_on(values[0]) else None
