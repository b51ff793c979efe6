"""One run of `apply`: from an input to a folder, a batch of documents at a time."""

import json
import logging
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from json.encoder import encode_basestring as _quote
from pathlib import Path

from eatm.errors import EatmWarning
from eatm.io.destinations import claiming, staging
from eatm.io.reading import Source, title_of
from eatm.io.storage import write_json, write_json_lines, write_text
from eatm.patterns.blanks import is_held
from eatm.patterns.template import Fact, Pattern, Template
from eatm.report.html import render_applied
from eatm.settings import ParsingSettings
from eatm.stopwatch import Stopwatch
from eatm.tables.applier import Applier
from eatm.tables.description import Description
from eatm.tables.fact_table import FactTable
from eatm.tables.table_fields import all_slots, rarity_of_fields
from eatm.tables.tally import AppliedRun, Tally
from eatm.text.collector import collector_paused
from eatm.text.foreign import warn_if_foreign
from eatm.text.prepared import stream_corpus

logger = logging.getLogger(__name__)

_DOCUMENTS_BETWEEN_LOGS = 2000
_IDLE_PATTERNS_EXPLAINED = 20  # the others are only listed
_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


def apply_template(
    applier: Applier, source: Source, folder: Path, settings: ParsingSettings, *, rare_fields: bool = False
) -> tuple[AppliedRun, dict[str, int | float]]:
    """Write the folder, and return the run with its metrics."""
    with claiming("apply", folder, source):
        return _apply(applier, source, folder, settings, rare_fields)


def _apply(
    applier: Applier, source: Source, folder: Path, settings: ParsingSettings, rare_fields: bool
) -> tuple[AppliedRun, dict[str, int | float]]:
    start, watch, template = time.perf_counter(), Stopwatch(), applier.template
    with watch("parsing"):
        preprocessing, parsed = stream_corpus(source, settings)
    tally, rarity = Tally(), rarity_of_fields(template)
    columns = [field for field, is_rare in rarity.items() if rare_fields or not is_rare]
    with staging("apply", folder) as stage:
        with _writer(stage, columns, tally) as write:
            written = applier.describe(preprocessing, parsed, settings, write, watch)
            for count, _ in enumerate(written, 1):
                if count % _DOCUMENTS_BETWEEN_LOGS == 0:  # a bar would collide with the parser's
                    logger.info("Described %s documents", f"{count:,}")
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
            unmatched_wordings=tally.unmatched_wordings.commonest(),
            slot_counts=tally.slot_counts,
            warnings=list(_doubts(template, tally, applier.why_unmatched)),
            left_out=() if rare_fields else [field for field, is_rare in rarity.items() if is_rare],
        )
        for doubt in run.warnings:
            warnings.warn(doubt, EatmWarning, stacklevel=4)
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
def _writer(stage: Path, columns: Sequence[str], tally: Tally) -> Iterator[Callable[[Description], None]]:
    with ExitStack() as stack:
        sentence_file, fact_file, document_file = (
            stack.enter_context((stage / name).open("w", encoding="utf-8", newline="\n"))
            for name in ("sentences.jsonl", "facts.jsonl", "documents.jsonl")
        )
        spool = stack.enter_context(tempfile.TemporaryFile("w+", encoding="ascii", dir=stage))
        table = FactTable(columns, spool)

        def write(description: Description) -> None:
            document, sentences = description.document, description.sentences()
            sentence_file.writelines([sentence.json_line() for sentence in sentences])
            doc, title = _encode(document.id), _encode(document.title)
            fact_file.write("".join([_fact_line(doc, fact) for fact in description.facts]))
            lacks = ", ".join(map(_quote, description.missing_aspects))
            document_file.write(f'{{"doc": {doc}, "title": {title}, "missing_aspects": [{lacks}]}}\n')
            table.add(document.record, description.infobox)
            tally.add(description, sentences)

        yield write
        table.write(stage / "facts.csv")


def _fact_line(doc: str, fact: Fact) -> str:
    """`doc` is in JSON already. Encoding a dict for each fact takes twice as long."""
    qualifier = "null" if fact.qualifier is None else _quote(fact.qualifier)
    return (
        f'{{"doc": {doc}, "aspect": {fact.aspect}, "pattern": {_encode(fact.pattern)}, '
        f'"slot": {_quote(fact.slot)}, "type": {_quote(fact.type)}, "value": {_quote(fact.value)}, '
        f'"start": {fact.start}, "sentence": {_quote(fact.sentence)}, "qualifier": {qualifier}, '
        f'"confidence": {float(fact.confidence)}, "end": {"null" if fact.end is None else fact.end}}}\n'
    )


def _doubts(template: Template, tally: Tally, why_unmatched: Callable[[Pattern], str]) -> Iterator[str]:
    slots = list(all_slots(template))
    if not slots:
        yield "No pattern has a slot, so there are no facts. Type one, such as ENT serves {cuisine}."
    elif not tally.facts:
        yield "No facts were found. Check that the input describes entities of the template's category."
    typed = (pattern for aspect in template.aspects for pattern in aspect.patterns if _is_typed(pattern))
    idle = [pattern for pattern in typed if pattern.id not in tally.matched_patterns]
    for pattern in idle[:_IDLE_PATTERNS_EXPLAINED]:
        place = f" on line {pattern.line}" if pattern.line else ""
        reason = why_unmatched(pattern).rstrip(".")
        yield f"The typed pattern{place} matched nothing: {pattern.text!r}. {reason[0].upper()}{reason[1:]}."
    if rest := idle[_IDLE_PATTERNS_EXPLAINED:]:
        listed = (f"{one.text!r} (line {one.line})" if one.line else repr(one.text) for one in rest)
        yield f"These typed patterns also matched nothing: {', '.join(listed)}."
    if not all(slot.name for slot in slots):
        yield (
            "Slots written as ? have no names, so their facts are filed under their types. "
            "Name them in template.yaml, or learn without preset=paper."
        )


def _is_typed(pattern: Pattern) -> bool:
    """Wholly or in part: only an editor gives a pattern constants or holds its slots."""
    return bool(not pattern.support or pattern.sets or any(map(is_held, pattern.slots)))
