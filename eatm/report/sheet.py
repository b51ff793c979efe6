"""The table on the pages of `fill` and `apply`, as the data from which sheet.js draws its rows."""

import json
from collections import Counter
from collections.abc import Container, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from eatm.english.normal_forms import Amount
from eatm.io.document import Document
from eatm.report.display import counted, page_text, percent, script_json
from eatm.report.quotes import MAX_CHARACTERS, Quotes
from eatm.report.sort_keys import Meaning, sort_keys
from eatm.tables.filling.filled import FROM_NAME, ColumnQuality, FilledTable
from eatm.tables.tally import AppliedRun

MAX_ROWS = 5000
MAX_FIELDS = 60
MAX_OTHER_COLUMNS = 12
MAX_VALUES = 20  # of a cell
MAX_VALUE_CHARACTERS = 300
_MAX_TOTAL_CHARACTERS = 5_000_000  # of all texts
_PEERS = 0.5  # a row lacks a field that at least this share of the rows has

# What an entry of a cell is, as in sheet.js.
_GIVEN, _FILLED, _TRACED, _FLAG = range(4)

_percent = lru_cache(maxsize=1024)(percent)


class Column(NamedTuple):
    """`share` is that of the rows with a value. The user's other columns have none."""

    name: str
    share: float | None = None
    note: str = ""


class Sheet:
    """A row is [heading, text, sentences, cells], and its cells are the entries of each column that has any.

    An entry is [kind, value], followed for words of the text by [confidence, sentence, start, length],
    and for `apply` by its pattern's place among the page's wordings. `Quotes` gives the sentences.
    """

    def __init__(self, columns: Sequence[Column], *, holds_texts: bool) -> None:
        self.columns, self.holds_texts = columns, holds_texts
        self.left_out: list[str] = []
        self.rows: list[tuple[str, str | None, list[Any], dict[int, list[Any]]]] = []
        self.is_cut = False
        self.known: dict[str, Meaning] = {}
        self._places = {column.name: place for place, column in enumerate(columns)}

    def start_row(self, document: Document, characters: int) -> Quotes:
        quotes = Quotes(document.text, characters)
        text = quotes.shown + "…" * (len(document.text) > characters) if self.holds_texts else None
        self.rows.append((self._short(document.title or str(document.id)), text, quotes.sentences, {}))
        return quotes

    def add(self, column: str, kind: int, value: str, *evidence: object) -> None:
        if (place := self._places.get(column)) is not None:
            cell = self.rows[-1][3].setdefault(place, [])
            if kind == _FLAG:
                cell.append((kind, page_text(value)))
            elif len(cell) < MAX_VALUES:
                cell.append((kind, self._short(value), *evidence))
            else:
                self.is_cut = True

    def json(self) -> str:
        columns = []
        for place, (name, share, _) in enumerate(self.columns):
            values = {
                entry[1]: 0 for row in self.rows for entry in row[3].get(place, ()) if entry[0] < _TRACED
            }
            kind, keys = sort_keys(values, self.known)
            peers = percent(share) if share and share >= _PEERS else None
            columns.append(
                {"name": page_text(name), "peers": peers, "other": share is None, "kind": kind, "keys": keys}
            )
        return script_json({"columns": columns, "rows": self.rows})

    def _short(self, value: str) -> str:
        if len(value) > MAX_VALUE_CHARACTERS:
            value, self.is_cut = f"{value[:MAX_VALUE_CHARACTERS]}…", True
        return value if value.isprintable() else page_text(value)

    def note_limits(self, rows: int, fields: int) -> None:
        if len(self.rows) < rows:
            self.left_out.append(f"The table holds the first {len(self.rows):,} of {rows:,} rows.")
        if fields > MAX_FIELDS:
            self.left_out.append(f"It shows {MAX_FIELDS} of the {fields:,} fields.")
        if self.is_cut:
            self.left_out.append(
                f"A cell shows up to {MAX_VALUES} values, and {MAX_VALUE_CHARACTERS} characters of each."
            )


def applied_sheet(run: AppliedRun, rare: Container[str], wordings: Mapping[str, int]) -> Sheet:
    """Fields that are filled most come first. The texts are those beside the page's infoboxes."""
    shares = {name: share for name, share in run.slot_shares().items() if share and name not in rare}
    columns = [Column(name, share, f"in {percent(share)} of rows") for name, share in shares.items()][
        :MAX_FIELDS
    ]
    sheet, shown = Sheet(columns, holds_texts=False), {column.name for column in columns}
    for infobox in run.infoboxes[:MAX_ROWS]:
        quotes = sheet.start_row(infobox.document, MAX_CHARACTERS)
        for fact in infobox.facts:
            if fact.slot in shown:
                evidence = *quotes.of_fact(fact), wordings.get(fact.pattern)
                confidence = _percent(fact.confidence) if fact.confidence < 1 else ""
                sheet.add(fact.slot, _FILLED, fact.value, confidence, *evidence)
    sheet.note_limits(run.documents, len(shares))
    return sheet


def filled_sheet(table: FilledTable, shares: Mapping[str, float]) -> Sheet:
    rows, others = table.rows[:MAX_ROWS], list(_other_columns(table))
    fields = [Column(one.name, shares[one.name], _quality(one)) for one in table.columns[:MAX_FIELDS]]
    sheet = Sheet([*fields, *map(Column, others[:MAX_OTHER_COLUMNS])], holds_texts=True)
    lengths, characters = [len(row.document.text) for row in rows], MAX_CHARACTERS
    while sum(min(length, characters) for length in lengths) > _MAX_TOTAL_CHARACTERS:
        characters -= 500
    for row in rows:
        quotes = sheet.start_row(row.document, characters)
        for name in others[:MAX_OTHER_COLUMNS]:
            if text := _cell_text(row.document.record.get(name)):
                sheet.add(name, _GIVEN, text)
        for name, values in row.given.items():
            for value in values:
                sheet.add(name, _GIVEN, value)
        for kind, facts in (_FILLED, row.facts), (_TRACED, row.traced):
            for fact in facts:
                evidence = quotes.of_words(fact.sentence, fact.start - fact.sentence_start, len(fact.words))
                sheet.add(fact.slot, kind, fact.value, _percent(fact.confidence), *evidence)
                if fact.date:
                    sheet.known[fact.value] = fact.date
                elif fact.number is not None:
                    sheet.known[fact.value] = Amount(fact.number, fact.unit)
        for name, reason in row.flags.items():
            sheet.add(name, _FLAG, reason)
    sheet.note_limits(len(table.rows), len(table.columns))
    if len(others) > MAX_OTHER_COLUMNS:
        sheet.left_out.append(f"It shows {MAX_OTHER_COLUMNS} of your {len(others):,} other columns.")
    if cut := sum(length > characters for length in lengths):
        sheet.left_out.append(f"It holds only the first {characters:,} characters of {counted(cut, 'text')}.")
    return sheet


def _quality(column: ColumnQuality) -> str:
    if column.precision is None:
        return "from its name alone" if column.method == FROM_NAME else "too few examples to tell"
    recall = "" if column.recall is None else f" · recall {percent(column.recall)}"
    return f"precision {percent(column.precision)}{recall}"


def _other_columns(table: FilledTable) -> Iterator[str]:
    """Those that have a value, and do not mostly repeat the text, its sentences or the heading."""
    fields, votes = {column.name for column in table.columns}, Counter[str]()
    for row in table.rows[:MAX_ROWS]:
        document = row.document
        repeated = document.text.strip(), (document.title or str(document.id)).strip()
        for name, value in document.record.items():
            if name not in fields:
                text = _cell_text(value)
                is_split = document.sentences and name not in document.fields and text != str(document.id)
                votes[name] += 0 if not text else -1 if is_split or text in repeated else 1
    return (name for name, count in votes.items() if count > 0)


def _cell_text(value: object) -> str:
    if value is None or isinstance(value, str):
        return (value or "").strip()
    return str(value) if type(value) in (int, float) else json.dumps(value, ensure_ascii=False, default=str)
