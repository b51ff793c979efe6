"""`fill` from top to bottom: read the rows, learn a template and a filler, and fill the empty cells."""

import logging
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace
from math import ceil

from eatm import pipeline
from eatm.errors import EatmError, EatmWarning, listed
from eatm.inference.devices import using_resources
from eatm.io.reading import Source, title_of
from eatm.patterns.labeller import Labeller
from eatm.patterns.template import Template
from eatm.settings import FillSettings, ModelSettings, ParsingSettings, Settings
from eatm.stopwatch import Stopwatch
from eatm.tables.filling.completed import with_normal_forms
from eatm.tables.filling.filled import AS_LABELS, FROM_NAME, FilledRow, FilledTable
from eatm.tables.filling.filler import Filler, teach
from eatm.tables.filling.given import GivenRow, column_names, given_row, require_distinct, row_key
from eatm.tables.filling.judging import filled_row
from eatm.tables.filling.review import Review, with_corrections
from eatm.text.collector import collector_paused
from eatm.text.parse import ParsedCorpus
from eatm.text.prepared import open_corpus, open_documents, prepared_folder
from eatm.text.pretrained import has_semantic_extra, require_semantic_extra

logger = logging.getLogger(__name__)

DEFAULT_READER = "deepset/tinyroberta-squad2"
_CHARACTERS_TAUGHT = 100_000  # of the unfilled rows: to bound the time that learning takes
_CHARACTERS_PER_ASPECT, _MOST_ASPECTS = 2000, 10
_ABSENT_LISTED = 10


@dataclass(frozen=True)
class UsersTable:
    """`names` are the fields as this table spells them, and `corpus` has the parses of its `rows`."""

    title: str
    names: Sequence[str]
    rows: Sequence[GivenRow]
    corpus: ParsedCorpus


def read_table(
    source: Source, names: Sequence[str], settings: FillSettings, review: Review | None = None
) -> UsersTable:
    """Mistakes show before the parse."""
    require_distinct(names)
    documents = list(open_documents(source, settings))
    names = column_names(names, documents)
    rows = with_corrections([given_row(document, names) for document in documents], names, review or Review())
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Duplicate ids|Documents with no text")  # said already
        corpus = open_corpus(source if prepared_folder(source) else documents, settings)
    return UsersTable(title_of(source), names, rows, corpus)


def chosen_reader(settings: FillSettings) -> str | None:
    if settings.reader == "auto":
        return DEFAULT_READER if has_semantic_extra() else None
    if settings.reader.lower() == "none":
        return None
    require_semantic_extra(f"Answers from {settings.reader}")
    return settings.reader


def require_reader_of(filler: Filler, settings: FillSettings) -> Filler:
    """Its weights count on the reader that it was taught with, which `settings` may say where to find."""
    reader = filler.reader if settings.reader == "auto" else chosen_reader(settings)
    if bool(reader) != bool(filler.reader):
        raise EatmError(
            f"This filler was taught with reader={filler.reader or 'none'}. "
            "Leave reader out, or teach a new one."
        )
    return replace(filler, reader=reader)


@collector_paused()
def learn_filler(table: UsersTable, reader: str | None, settings: FillSettings) -> Filler:
    """From all examples, and from the other rows up to a bound, evenly spaced."""
    others = [at for at, row in enumerate(table.rows) if not row.is_example and row.document.text.strip()]
    stride = ceil(sum(len(table.rows[at].document.text) for at in others) / _CHARACTERS_TAUGHT) or 1
    taught = sorted([*others[::stride], *(at for at, row in enumerate(table.rows) if row.is_example)])
    sample = replace(
        table.corpus, documents=tuple(table.corpus.documents[at] for at in taught)
    ).unpacked_if_small()
    template, labeller = _learn_template(sample, settings)
    if reader:
        logger.info("Asking %s about each cell. reader=none does without, and is much quicker", reader)
    rows = [table.rows[at] for at in taught]
    with using_resources(1):  # the layers are too small to gain from more
        return teach(rows, sample.documents, table.names, template, labeller, reader, settings)


def _learn_template(corpus: ParsedCorpus, settings: FillSettings) -> tuple[Template, Labeller]:
    characters = sum(len(one.document.text) for one in corpus.documents)
    aspects = max(1, min(_MOST_ASPECTS, characters // _CHARACTERS_PER_ASPECT))
    machine = {
        one.name: getattr(settings, one.name) for one in fields(ParsingSettings) if one.name != "columns"
    }
    own = Settings(
        **machine, model=ModelSettings(aspects=aspects), chains=1, seed=settings.seed, device="cpu"
    )
    watch = Stopwatch()
    # What `learn` would say of its fit names keys that `fill` lacks, and a rough template serves.
    with warnings.catch_warnings(action="ignore", category=EatmWarning):
        material = pipeline.encode(corpus, own, watch)
        fitted = pipeline.fit(material, own, watch)
        labelled = pipeline.label(material, fitted, pipeline.survey(material, own, watch), watch)
        return pipeline.mine("", material, fitted, labelled, watch).template, fitted.labeller


@collector_paused()
def fill(table: UsersTable, filler: Filler, settings: FillSettings) -> FilledTable:
    documents, renamed = table.corpus.documents, dict(zip(filler.trials, table.names, strict=True))
    known = [filler.held_out.get(row_key(row.document)) if row.is_example else None for row in table.rows]
    trials, rows = {renamed[name]: trial for name, trial in filler.trials.items()}, []
    with using_resources(1):
        chosen = filler.choose(
            [one for one, own in zip(documents, known, strict=True) if own is None], settings
        )
        fresh = iter(list(chosen))
    for row, parsed, own in zip(table.rows, documents, known, strict=True):
        choices = {renamed[name]: found for name, found in (next(fresh) if own is None else own).items()}
        rows.append(filled_row(row, parsed, choices, trials, settings.min_confidence))
    columns = [trial.quality(name, settings.min_confidence) for name, trial in trials.items()]
    filled = FilledTable(table.title, columns, with_normal_forms(rows), settings.min_confidence)
    doubts = [*_absent_values(filled), *_advice(filled, filler)]
    for doubt in doubts:
        warnings.warn(doubt, EatmWarning, stacklevel=4)
    return replace(filled, warnings=doubts)


def _absent_values(table: FilledTable) -> Iterator[str]:
    labels = {column.name for column in table.columns if column.method == AS_LABELS}
    absent = [
        (row, name, value)
        for row in table.rows
        for name, values in row.given.items()
        for value in values
        if name not in labels and not any((one.slot, one.value) == (name, value) for one in row.traced)
    ]
    for row, name, value in absent[:_ABSENT_LISTED]:
        hint = " Put ; between several values." if "," in value and not any(map(str.isdigit, value)) else ""
        yield f"{_place(row)}: {value[:80]!r} in column {name!r} is not in the text, so it is ignored.{hint}"
    if rest := absent[_ABSENT_LISTED:]:
        yield f"{len(rest):,} more values are not in their texts. The table flags each."


def _place(row: FilledRow) -> str:
    document = row.document
    place = document.where or f"Document {document.id}"
    return f"{place} ({document.title[:60]})" if document.title else place


def _advice(table: FilledTable, filler: Filler) -> Iterator[str]:
    if guessed := [column.name for column in table.columns if column.method == FROM_NAME]:
        remedy = "" if filler.reader else ", and so would reader=auto with the extra eatm[semantic]"
        yield (
            f"No example teaches {listed(guessed)}, so the name alone decides, and nothing checks the "
            f"confidences. Ten or more filled rows would help{remedy}."
        )
