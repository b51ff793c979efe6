"""Runs on standard output: styled and wrapped in a terminal, plain lines in a pipe."""

import sys
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING

from rich.console import Console
from rich.table import Table
from rich.text import Text

from eatm.patterns.template import Pattern
from eatm.report.display import counted, percent, printable
from eatm.report.highlights import pattern_spans
from eatm.tables.filling.filled import AS_LABELS, FROM_NAME, ColumnQuality, FilledTable
from eatm.tables.tally import AppliedRun

if TYPE_CHECKING:
    from eatm.run import LearnedRun


_PATTERNS_SHOWN = 5
_SLOTS_SHOWN = 12
_UNMATCHED_SHOWN = _FLAGS_SHOWN = 5
_MARGIN = 7
_STYLES = {"entity": "bold", "slot": "cyan", None: ""}

Row = tuple[Text, Text]  # a figure in the margin, and its line
_BLANK: Row = Text(), Text()


def print_run(run: "LearnedRun") -> None:
    """Each aspect with its share of the sentences, its words, and its best patterns with their support."""
    _print(_learned_rows(run))


def print_applied(run: AppliedRun) -> None:
    """How much matched, the slots that were filled most, and the commonest sentences that did not match."""
    _print(_applied_rows(run))


def print_filled(table: FilledTable) -> None:
    """Each column with how much of it was filled and how well, and the first cells that are in doubt."""
    _print(_filled_rows(table))


def _filled_rows(table: FilledTable) -> Iterator[Row]:
    examples = sum(row.is_example for row in table.rows)
    cells = table.filled_counts()
    yield _heading(
        table.title,
        counted(len(table.rows), "row"),
        counted(examples, "example"),
        f"{counted(cells.total(), 'cell')} filled in",
    )
    yield _BLANK
    yield _heading(
        "Columns", f"cells filled in, and cross-validation at min_confidence={table.min_confidence:g}"
    )
    for column in table.columns:
        line = Text.assemble(_text(column.name, _STYLES["slot"]), "  ", _text(_quality(column), "dim"))
        yield _text(f"{cells[column.name]:,}", "dim"), line
    if flags := [(row.document, *flag) for row in table.rows for flag in row.flags.items()]:
        yield _BLANK
        yield _heading("Flagged", "your own cells, left as they are")
        for document, name, flag in flags[:_FLAGS_SHOWN]:
            yield Text(), _text(f"{document.title or document.id} ({document.place}), {name}: {flag}")
        yield from _remainder(len(flags) - _FLAGS_SHOWN, "more cell")


def _quality(column: ColumnQuality) -> str:
    if column.method == FROM_NAME:
        return "from its name alone, so its quality is unknown"
    source = f"{'labels from ' * (column.method == AS_LABELS)}{counted(column.examples, 'example')}"
    if column.precision is None or column.recall is None:
        return f"{source}, too few to tell"
    return f"precision {percent(column.precision)}, recall {percent(column.recall)} ({source})"


def _learned_rows(run: "LearnedRun") -> Iterator[Row]:
    aspects, notes = run.template.aspects, run.aspect_notes()
    yield _heading(
        run.title,
        counted(len(run.documents), "document"),
        counted(len(aspects), "aspect"),
        counted(sum(len(aspect.patterns) for aspect in aspects), "pattern"),
    )
    for aspect in aspects:
        yield _BLANK
        yield _heading(aspect.name, notes[aspect.id], margin=f"[{aspect.id}]")
        yield Text(), _text(", ".join(aspect.words), "italic")
        for pattern in aspect.patterns[:_PATTERNS_SHOWN]:
            spans = pattern_spans(_one_line(pattern.text))
            line = Text.assemble(*((span.text, _STYLES[span.kind]) for span in spans))
            if remarks := ", ".join(_pattern_notes(pattern)):
                line = Text.assemble(line, "  ", _text(remarks, "dim"))
            yield _text(f"{pattern.support:,}", "dim"), line
        yield from _remainder(len(aspect.patterns) - _PATTERNS_SHOWN, "more pattern")
    if verdict := run.verdict():
        yield _BLANK
        yield Text(), _text(verdict, "dim")


def _pattern_notes(pattern: Pattern) -> Iterator[str]:
    for slot in pattern.slots:
        if slot.values:
            yield f"{slot.name or '?'} is one of {' | '.join(slot.values)}"
        if slot.regex:
            yield f"{slot.name or '?'} fits {slot.regex}"
    yield from (f"sets {field}: {constant}" for field, constant in pattern.sets)
    if pattern.variants:
        yield f"+{counted(len(pattern.variants), 'variant')}"


def _applied_rows(run: AppliedRun) -> Iterator[Row]:
    yield _heading(
        run.title,
        counted(run.documents, "document"),
        counted(run.facts, "fact"),
        f"{percent(run.matched_share)} of {counted(run.sentences, 'sentence')} matched",
    )
    if filled := {
        name: share for name, share in run.slot_shares().items() if share and name not in run.left_out
    }:
        yield _BLANK
        yield _heading("Slots", "share of the documents that fill each")
        for name, share in islice(filled.items(), _SLOTS_SHOWN):
            yield _text(percent(share), "dim"), _text(name, _STYLES["slot"])
        yield from _remainder(len(filled) - _SLOTS_SHOWN, "more slot")
    if run.left_out:
        yield _BLANK
        left_out = counted(len(run.left_out), "rare field")
        yield Text(), _text(f"facts.csv leaves out {left_out}: see facts.jsonl, or add rare_fields=true.")
    if run.unmatched:
        yield _BLANK
        yield _heading("Unmatched sentences", "commonest first")
        wordings = [(f"{one.words} as in: {one.examples[0]}", one.count) for one in run.unmatched_wordings]
        for sentence, count in (wordings or run.unmatched)[:_UNMATCHED_SHOWN]:
            yield _text(f"{count:,}", "dim"), _text(sentence)


def _heading(name: str, *notes: str, margin: str = "") -> Row:
    return _text(margin, "bold"), Text.assemble(_text(name, "bold"), "  ", _text(", ".join(notes), "dim"))


def _remainder(count: int, noun: str) -> Iterator[Row]:
    if count > 0:
        yield Text(), _text(f"and {counted(count, noun)}", "dim")


def _one_line(text: str) -> str:
    encoding = sys.stdout.encoding or "utf-8"
    return printable(" ".join(text.split())).encode(encoding, "backslashreplace").decode(encoding)


def _text(text: str, style: str = "") -> Text:
    """Rich reads neither markup nor emoji codes in a `Text`."""
    return Text(_one_line(text), style)


def _print(rows: Iterable[Row]) -> None:
    console = Console(force_jupyter=False)
    if not console.is_terminal:
        for margin, line in rows:
            print(f"{margin.plain:>{_MARGIN}}  {line.plain}".rstrip())
        return
    grid = Table.grid(padding=(0, 2))
    grid.add_column(justify="right", min_width=_MARGIN, no_wrap=True)
    grid.add_column(overflow="fold")
    for row in rows:
        grid.add_row(*row)
    console.print(grid)
