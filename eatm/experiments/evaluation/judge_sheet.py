"""The judge's sheet: writing it, and reading its marks however it was saved."""

import io
import re
import tempfile
import unicodedata
import warnings
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from eatm.errors import EatmError, EatmWarning, listed
from eatm.experiments.evaluation.pool import ROW_ID, Pool, key_name
from eatm.io.reading import file_rows
from eatm.settings import ColumnSettings
from eatm.tables.fact_table import FactTable

SHEET_FILE = "sheet.csv"

_COLUMNS = ("id", "pattern", "meaningful", "group")
_KEEP_HEADINGS = f"Give the judge's sheet, with the headings {', '.join(_COLUMNS)}."
# Not "x", which is a tick to some judges and a cross to others.
_MARKS = dict.fromkeys(("yes", "y", "1", "true", "✓", "✔"), True) | dict.fromkeys(
    ("no", "n", "0", "false"), False
)
_NO_ANSWER = re.compile(r"[-–?]*|#?n/a|nan?|none|#.*[!?]")  # the last is a spreadsheet's error


class Verdict(NamedTuple):
    """`group` is empty unless the pattern is meaningful and the judge has grouped it."""

    meaningful: bool
    group: str = ""


class _Line(NamedTuple):
    where: str
    id: str
    pattern: str
    meaningful: str
    group: str


def write_sheet(pool: Pool, path: Path) -> None:
    table = FactTable((), io.StringIO())
    for row_id, entry in pool.rows().items():
        # The quotation marks keep a spreadsheet from making a date of "may 1920".
        table.add(dict(zip(_COLUMNS, (row_id, f"“{entry.text}”", "", ""), strict=True)), {})
    table.write(path)


def require_untouched(folder: Path) -> None:
    """Refuse a folder whose sheet is not, byte for byte, one that we wrote there."""
    path = folder / SHEET_FILE
    if not path.exists():
        return
    content = path.read_bytes()
    named = ROW_ID.search(content.decode("ascii", "ignore"))
    if named and (key := folder / key_name(named[1])).exists():
        with tempfile.TemporaryDirectory() as scratch:
            write_sheet(Pool.load(key), blank := Path(scratch, SHEET_FILE))
            if blank.read_bytes() == content:
                return
    raise EatmError(
        f"{path} was edited, and may hold a judge's marks.\n"
        f"Score it with judgements={path}, or give another out."
    )


def read_sheet(path: Path, out: Path | None) -> tuple[Pool, dict[str, Verdict]]:
    """The sheet's pool, whose key lies in `out` or beside the sheet, and the verdicts by row id."""
    lines = list(_lines(path))
    pool = _find_pool(path, lines, out)
    rows, verdicts = pool.rows(), dict[str, Verdict]()
    strangers, changed = [], []
    for line in lines:
        if line.id not in rows:
            strangers += [line.id or line.pattern] if line.meaningful else []
        elif _skeleton(line.pattern) != _skeleton(rows[line.id].text):
            changed.append(line.id)
        elif (verdict := _verdict(line)) and verdicts.setdefault(line.id, verdict) != verdict:
            raise EatmError(f"{line.where}: {line.id} is judged a second time, and otherwise. Keep one row.")
    present = {line.id for line in lines}
    deleted = [row_id for row_id in rows if row_id not in present]
    settled = {*verdicts, *changed, *deleted}
    for ids, problem, remedy in (
        (strangers, "with an id that this pool lacks", "Only the sheet's own rows count."),
        (changed, "whose pattern was changed", "Restore the pattern, and sort whole rows only."),
        (deleted, f"missing from {path.name}", "To reject a pattern, keep its row and mark it no."),
        ([one for one in rows if one not in settled], "without a mark", "A blank does not count as no."),
    ):
        if ids and (verdicts or ids is changed):
            warnings.warn(
                f"Rows {problem} are left out: {listed(ids, 3)}. {remedy}", EatmWarning, stacklevel=2
            )
    if not verdicts:
        raise EatmError(f"No pattern in {path} is judged. Write yes or no under `meaningful`, and save it.")
    return pool, verdicts


def _lines(path: Path) -> Iterator[_Line]:
    if not path.is_file():
        raise EatmError(f"There is no file {str(path)!r}. Give the judge's sheet as judgements.")
    try:
        records = file_rows(path, ColumnSettings(text="pattern"))
    except EatmError as error:
        cause, _, remedy = str(error).partition("\n")
        if "columns.text" not in remedy:  # a key that is for the input, not for the sheet
            raise
        raise EatmError(f"{cause}\n{_KEEP_HEADINGS}") from None
    for where, record in records:
        given = record.items() if isinstance(record, Mapping) else ()
        cells = {_plain(heading): _plain(cell) for heading, cell in given}
        for column in _COLUMNS:
            if f"{column}.1" in cells:
                raise EatmError(f"{path} has two columns {column!r}. Rename the one that should not count.")
            if column not in cells and column != "group":
                raise EatmError(f"{path} has no column {column!r}.\n{_KEEP_HEADINGS}")
        yield _Line(where, *(cells.get(column, "") for column in _COLUMNS))


def _find_pool(path: Path, lines: list[_Line], out: Path | None) -> Pool:
    codes = Counter(named[1] for line in lines if (named := ROW_ID.fullmatch(line.id)))
    if not codes:
        raise EatmError(f"No row of {path} has its id. Give the sheet that task=patterns wrote, with marks.")
    name = key_name(codes.most_common(1)[0][0])
    for folder in filter(None, (out, path.parent)):
        if (folder / name).exists():
            return Pool.load(folder / name)
    raise EatmError(
        f"The key to {path}, {name}, is neither in out nor beside the sheet.\n"
        "Give the out of the run that wrote the sheet."
    )


def _verdict(line: _Line) -> Verdict | None:
    if _NO_ANSWER.fullmatch(line.meaningful):
        return None
    meaningful = _MARKS.get(line.meaningful)
    if meaningful is None:
        raise EatmError(
            f"{line.where}: {line.meaningful[:40]!r} is no mark. Write yes or no, or leave it blank."
        )
    return Verdict(meaningful, line.group if meaningful and not _NO_ANSWER.fullmatch(line.group) else "")


def _plain(cell: object) -> str:
    """Without regard to case or spacing, and with 1.0 as 1."""
    text = " ".join(unicodedata.normalize("NFKC", "" if cell is None else str(cell)).casefold().split())
    return re.sub(r"^([0-9]+)[.,]0+$", r"\1", text)


def _skeleton(pattern: str) -> str:
    """What survives saving in any code page."""
    return re.sub("[^a-z0-9]", "", _plain(pattern))
