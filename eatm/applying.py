"""One run of `apply`: from an input to a folder, a batch of documents at a time."""

import json
import logging
import tempfile
import time
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

from eatm.errors import EatmWarning
from eatm.io.destinations import require_harmless
from eatm.io.reading import Source, title_of
from eatm.io.storage import staging, write_json, write_json_lines, write_text
from eatm.patterns.clauses import slot_names
from eatm.patterns.template import Slot, Template
from eatm.report.html import render_applied
from eatm.settings import ParsingSettings
from eatm.stopwatch import Stopwatch
from eatm.tables.applier import Applier
from eatm.tables.description import Description
from eatm.tables.fact_table import FactTable
from eatm.tables.tally import AppliedRun, Tally
from eatm.text.collector import collector_paused
from eatm.text.foreign import warn_if_foreign
from eatm.text.prepared import stream_corpus

logger = logging.getLogger(__name__)

_DOCUMENTS_BETWEEN_LOGS = 2000
_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


def apply_template(
    applier: Applier, source: Source, folder: Path, settings: ParsingSettings
) -> tuple[AppliedRun, dict[str, int | float]]:
    """Write the folder, and return the run with its metrics."""
    require_harmless("apply", folder, source)
    start, watch, template = time.perf_counter(), Stopwatch(), applier.template
    with watch("parsing"):
        preprocessing, parsed = stream_corpus(source, settings)
    tally = Tally()
    with staging(folder) as stage:
        with _writer(stage, template, tally) as write:
            written = applier.describe(preprocessing, parsed, settings, write, watch)
            for count, _ in enumerate(written, 1):
                if count % _DOCUMENTS_BETWEEN_LOGS == 0:  # a bar would collide with the parser's
                    logger.info("Read %s documents", f"{count:,}")
        shown = [infobox.document for infobox in tally.infoboxes]
        warn_if_foreign(shown, preprocessing.language, preprocessing.stop_words)
        run = AppliedRun(
            title=title_of(source),
            template=template,
            infoboxes=tally.infoboxes,
            documents=tally.documents,
            sentences=tally.sentences,
            matched_sentences=tally.matched_sentences,
            facts=tally.facts,
            unmatched=tally.unmatched.commonest(),
            slot_counts=tally.slot_counts,
            warnings=list(_doubts(template, tally)),
        )
        for doubt in run.warnings:
            warnings.warn(doubt, EatmWarning, stacklevel=3)
        write_json_lines(
            stage / "unmatched.jsonl", ({"text": text, "count": count} for text, count in run.unmatched)
        )
        with collector_paused():
            write_text(stage / "report.html", render_applied(run))
        watch.seconds["writing"] = time.perf_counter() - start - sum(watch.seconds.values())
        metrics = tally.metrics() | watch.metrics()
        write_json(stage / "metrics.json", metrics)
    return run, metrics


@contextmanager
def _writer(stage: Path, template: Template, tally: Tally) -> Iterator[Callable[[Description], None]]:
    with ExitStack() as stack:
        sentence_file, fact_file, document_file = (
            stack.enter_context((stage / name).open("w", encoding="utf-8", newline="\n"))
            for name in ("sentences.jsonl", "facts.jsonl", "documents.jsonl")
        )
        spool = stack.enter_context(tempfile.TemporaryFile("w+", encoding="ascii", dir=stage))
        table = FactTable(list(dict.fromkeys(slot.name or slot.type for slot in _slots(template))), spool)

        def write(description: Description) -> None:
            document, sentences = description.document, description.sentences()
            sentence_file.writelines([sentence.json_line() for sentence in sentences])
            _append(fact_file, map(vars, description.facts))
            lacks = description.missing_aspects
            _append(document_file, [{"doc": document.id, "title": document.title, "missing_aspects": lacks}])
            table.add(document.record, description.infobox)
            tally.add(description, sentences)

        yield write
        table.write(stage / "facts.csv")


def _append(file: IO[str], records: Iterable[Mapping[str, Any]]) -> None:
    file.write("".join(f"{_encode(record)}\n" for record in records))


def _slots(template: Template) -> Iterator[Slot]:
    """A pattern that was built in Python may leave its slots unlisted."""
    for aspect in template.aspects:
        for pattern in aspect.patterns:
            yield from pattern.slots
            listed = [slot.name for slot in pattern.slots]
            yield from (Slot(name, "other") for name in slot_names(pattern.text) if name not in listed)


def _doubts(template: Template, tally: Tally) -> Iterator[str]:
    slots = list(_slots(template))
    if not slots:
        yield "No pattern has a slot, so there are no facts. Type one, such as ENT serves {cuisine}."
    elif not tally.facts:
        yield "No facts were found. Check that the input describes entities of the template's category."
    typed = (pattern for aspect in template.aspects for pattern in aspect.patterns if not pattern.support)
    if idle := [repr(pattern.text) for pattern in typed if pattern.id not in tally.matched_patterns]:
        yield (
            f"These typed patterns matched nothing: {', '.join(idle)}. "
            "Write ENT for the entity, and see unmatched.jsonl for the text's own wording."
        )
    if not all(slot.name for slot in slots):
        yield (
            "Slots written as ? have no names, so their facts are filed under their types. "
            "Name them in template.yaml, or learn without preset=paper."
        )
