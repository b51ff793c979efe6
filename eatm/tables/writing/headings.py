"""Which of a template's fields each of the user's columns holds."""

import logging
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace

from eatm.english.morphology import stem
from eatm.io.document import Document
from eatm.io.formats.columns import folded_name, text_columns
from eatm.tables.filling.given import FLAGS, MARK, values_in
from eatm.tables.filling.name_cues import stems_of_name
from eatm.tables.writing.moulds import REGION, Gap, Mould
from eatm.tables.writing.suitability import is_number, misfit
from eatm.text.paragraphs import SENTENCE_END

logger = logging.getLogger(__name__)

Reader = Callable[[Sequence[Document]], Iterable[Mapping[str, Sequence[str]]]]

_ROWS_SAMPLED = 200
_WORDS_OF_TEXT = 15  # on average, in a column that is named like a field
_FOUND = re.compile(r" \(found(?: \d+)?\)$")  # apply's heading for a field whose name the input had
_NORMAL_FORM = re.compile(rf" \[(?:ISO date|number|unit)\](?:{_FOUND.pattern}|$)")  # added by fill


def match_headings(
    rows: Sequence[Document],
    moulds: Sequence[Mould],
    fields: Sequence[str],
    read: Reader,
    skipped: Collection[str],
) -> dict[str, str | None]:
    """The field, or None, for each column that holds facts. No field has two columns.

    A column is known by its name, or else by the field that `read` finds its values in, in the rows' own
    texts, or else by the words of its name.
    """
    columns = list(dict.fromkeys(name for row in rows for name in row.fields))
    by_name = {folded_name(field): field for field in reversed(fields)}
    found: dict[str, str | None] = {}
    for column in sorted(columns, key=lambda name: not _FOUND.search(name)):
        field = by_name.pop(folded_name(_FOUND.sub("", column)), None)
        if field or not (column in (MARK, FLAGS, *skipped) or _NORMAL_FORM.search(column)):
            found[column] = field
    sample = rows[:: len(rows) // _ROWS_SAMPLED + 1]
    cells = {
        column: [values_in(row.record.get(column)) for row in sample] for column in found if not found[column]
    }
    guesses = [*_by_texts(sample, cells, read), *((one, _by_words(one, cells[one], moulds)) for one in cells)]
    for column, field in guesses:
        if field and not found[column] and field not in found.values():
            found[column] = field
            logger.info("Column %r fills {%s}", column, field)
    return {column: found[column] for column in columns if column in found}


def with_texts(rows: Sequence[Document], columns: Sequence[str], fields: Sequence[str]) -> Sequence[Document]:
    """A column under a text's usual name is one only if it holds sentences: "description" is a field too."""
    for column in text_columns(columns):
        cells = [str(cell) for row in rows[:_ROWS_SAMPLED] if (cell := row.fields.get(column))]
        finished = sum(bool(SENTENCE_END.search(cell[-9:])) for cell in cells)
        is_field = folded_name(column) in map(folded_name, fields) and not any(map(_FOUND.search, columns))
        least_words = _WORDS_OF_TEXT * len(cells) * is_field
        is_prose = 2 * finished > len(cells) and sum(cell.count(" ") for cell in cells) >= least_words
        if is_prose or folded_name(column) == "text":
            others = ({name: cell for name, cell in row.fields.items() if name != column} for row in rows)
            return [
                replace(row, text=row.text or str(row.fields.get(column) or ""), fields=own)
                for row, own in zip(rows, others, strict=True)
            ]
    return rows


def _by_texts(
    rows: Sequence[Document], cells: Mapping[str, Sequence[Sequence[str]]], read: Reader
) -> list[tuple[str, str | None]]:
    """The surest pair first. A field must give a third of the column's values, and hold little else."""
    quoted = {}
    for column, own in cells.items():
        are_in_text = [
            value.lower() in row.text.lower()
            for row, values in zip(rows, own, strict=True)
            for value in values
        ]
        if 2 * sum(are_in_text) > len(are_in_text):
            quoted[column] = len(are_in_text)
    hits, given = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
    with_text = [at for at, row in enumerate(rows) if quoted and row.text.strip()]
    texts = [Document(rows[at].text, at, rows[at].title) for at in with_text]
    for at, infobox in zip(with_text, read(texts) if texts else (), strict=True):
        for column in quoted:
            wanted = {value.lower() for value in cells[column][at]}
            for field, values in infobox.items() if wanted else ():
                hits[column, field] += len(wanted.intersection(map(str.lower, values)))
                given[column, field] += len(values)
    return [
        pair
        for pair, count in hits.most_common()
        if 3 * count >= quoted[pair[0]] and 3 * count >= given[pair]
    ]


def _by_words(column: str, cells: Sequence[Sequence[str]], moulds: Sequence[Mould]) -> str | None:
    """The only field whose name has each word of the column's, and which takes its values: "Born"."""
    if folded_name(column) in ("name", "title"):  # which would pass for "known as"
        return None
    wanted, values = list(stems_of_name(column)), [value for own in cells for value in own]
    fitting = set()
    for gap in (gap for mould in moulds for gap in mould.gaps if gap.role != REGION and not gap.slot.rare):
        own, kind = set().union(*stems_of_name(gap.field)), stem(gap.type)
        is_named = all(one & own or kind in one for one in wanted) and any(kind not in one for one in wanted)
        if is_named and 2 * sum(_takes(gap, value) for value in values) > len(values):
            fitting.add(gap.field)
    return fitting.pop() if len(fitting) == 1 else None


def _takes(gap: Gap, value: str) -> bool:
    return not misfit(value, gap) and (gap.type in ("date", "quantity") or not is_number(value))
