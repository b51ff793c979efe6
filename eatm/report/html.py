"""Self-contained pages for runs, and a fragment for notebooks."""

import base64
import hashlib
import re
from collections import Counter
from collections.abc import Container, Iterable, Mapping
from functools import cache, lru_cache, partial
from importlib.resources import files
from typing import TYPE_CHECKING, Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from eatm.patterns.renaming import variants_in_step
from eatm.patterns.template import CONSTANT, Fact, Pattern, Template
from eatm.report import highlights, trace_plots
from eatm.report.convergence import convergence_of
from eatm.report.display import counted, heading, page_text, percent
from eatm.report.document_data import MAX_DOCUMENT_CHARACTERS, held_documents
from eatm.report.fact_data import facts_json, used_patterns
from eatm.report.quotes import MAX_CHARACTERS
from eatm.report.sheet import applied_sheet, filled_sheet
from eatm.tables.filling.filled import FilledTable
from eatm.tables.table_fields import all_slots, rarity_of_fields
from eatm.tables.tally import MAX_INFOBOXES, AppliedRun
from eatm.text.collector import collector_paused

if TYPE_CHECKING:
    from eatm.run import LearnedRun, Metric


# What a page holds at most, so that it stays quick whatever the input. It says what it leaves out.
MAX_PATTERNS = 300  # of an aspect
MAX_NOTEBOOK_PATTERNS = 25  # of an aspect

_COLOURS = 10  # classes in template.css
_SPECIAL = re.compile("[&<>\"']")


@collector_paused()
def render_run(run: "LearnedRun") -> str:
    """report.html for `learn`."""
    convergence = convergence_of(run)
    return _render(
        "learned.html",
        run.template,
        run=run,
        shares=run.aspect_shares(),
        notes=run.aspect_notes(),
        sentence_count=sum(len(document.aspects) for document in run.documents),
        has_named_slots=any(slot.name for slot in all_slots(run.template)),
        held=held_documents(run.documents),
        convergence=convergence,
        plots=trace_plots.convergence_plots(run, convergence.kept),
        legend=trace_plots.drawn_chains(len(run.traces), convergence.kept),
        max_patterns=MAX_PATTERNS,
        max_characters=MAX_DOCUMENT_CHARACTERS,
        max_chains=trace_plots.MAX_CHAINS,
    )


def render_applied(run: AppliedRun) -> str:
    """report.html for `apply`."""
    rare = {field for field, is_rare in rarity_of_fields(run.template).items() if is_rare}
    shares, infoboxes = run.slot_shares(), run.infoboxes[:MAX_INFOBOXES]
    patterns = used_patterns(run.template, infoboxes)
    wordings = {pattern: place for place, pattern in enumerate(patterns)}
    lacking = Counter(name for infobox in infoboxes for name in infobox.missing_aspects)
    return _render(
        "applied.html",
        run.template,
        run=run,
        infoboxes=infoboxes,
        patterns=patterns.values(),
        fact_data=facts_json(infoboxes, wordings),
        gaps=partial(_gaps, lacking, len(infoboxes)),
        cut_texts=sum(len(infobox.document.text) > MAX_CHARACTERS for infobox in infoboxes),
        max_characters=MAX_CHARACTERS,
        rare=rare,
        sheet=applied_sheet(run, rare, wordings),
        common_shares={field: share for field, share in shares.items() if field not in rare},
        rare_shares={field: share for field, share in shares.items() if field in rare and share},
    )


def _gaps(lacking: Counter[str], documents: int, names: Iterable[str]) -> str:
    """An aspect is missed the more, the more of the others have it."""
    ranked = sorted(names, key=lacking.__getitem__)
    return " · ".join(f"{name} ({percent(1 - lacking[name] / documents)})" for name in ranked)


@collector_paused()
def render_filled(table: FilledTable) -> str:
    """report.html for `fill`."""
    rows = table.rows
    counts = Counter(name for row in rows for name in {*row.filled, *row.given})
    shares = {column.name: counts[column.name] / (len(rows) or 1) for column in table.columns}
    return _render(
        "filled.html",
        Template(()),
        run=table,
        sheet=filled_sheet(table, shares),
        shares=shares,
        filled_counts=table.filled_counts(),
        flag_counts=Counter(name for row in rows for name in row.flags),
    )


def render_template(template: Template) -> str:
    """A fragment without scripts, whose styles touch nothing outside it."""
    return _render("notebook.html", template, max_patterns=MAX_NOTEBOOK_PATTERNS)


def _render(page: str, template: Template, **context: Any) -> str:
    aspects = template.aspects
    return (
        _environment()
        .get_template(page)
        .render(
            aspects=aspects,
            colours={aspect.id: f"c{place % _COLOURS}" for place, aspect in enumerate(aspects)},
            pattern_count=sum(len(aspect.patterns) for aspect in aspects),
            **context,
        )
    )


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("eatm.report", "pages"),
        autoescape=True,
        finalize=_as_text,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals["asset"] = _asset
    environment.filters.update(
        asset=_asset,
        counted=counted,
        percent=percent,
        figure=_figure,
        heading=heading,
        digest=_digest,
        infobox_rows=_infobox_rows,
        variants=_variants,
        pattern_spans=highlights.pattern_spans,
        marked=_marked,
    )
    return environment


def _as_text(value: object) -> object:
    """Autoescaping deals with markup, and this with control characters."""
    return page_text(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def _marked(text: str, facts: Iterable[Fact], colours: Mapping[int, str]) -> Markup:
    """The text with its facts marked. As loops in the page, this and `_infobox_rows` would be slow."""
    is_plain = text.isprintable() and not _SPECIAL.search(text)
    pieces = []
    for span in highlights.fact_spans(text, facts):
        piece = span.text if is_plain else _escaped(span.text)
        if span.facts:
            colour, tooltip = colours.get(span.facts[0].aspect, ""), _escaped_name(span.tooltip)
            piece = f'<mark class="{colour}" data-at="{span.starts}" title="{tooltip}">{piece}</mark>'
        pieces.append(piece)
    return Markup("".join(pieces))


def _infobox_rows(facts: Iterable[Fact], colours: Mapping[int, str], rare: Container[str]) -> Markup:
    """Rare fields come last."""
    rows = []
    for slot, own in sorted(_by_slot(facts).items(), key=lambda row: row[0] in rare):
        aspect, mark = own[0].aspect, " rare" if slot in rare else ""
        rows.append(
            f'      <dt class="{colours.get(aspect, "")}{mark}" data-id="{aspect}">'
            f"{_escaped_name(slot)}</dt> <dd>{''.join(map(_infobox_value, own))}</dd>\n"
        )
    return Markup("".join(rows))


def _infobox_value(fact: Fact) -> str:
    kind = ' class="constant"' if fact.type == CONSTANT else ""
    note = highlights.confidence_note(fact)
    tooltip = note and f' title="{_escaped_name(note)}"'
    return (
        f'<bdi{kind} data-at="{fact.start}"{tooltip} tabindex="0" role="button">{_escaped(fact.value)}</bdi> '
    )


def _escaped(text: str) -> str:
    return text if text.isprintable() and not _SPECIAL.search(text) else str(escape(_as_text(text)))


_escaped_name = lru_cache(maxsize=4096)(_escaped)


def _variants(pattern: Pattern) -> list[str]:
    return list(filter(None, variants_in_step(pattern)))


def _asset(name: str) -> Markup:
    return Markup((files("eatm.report") / "pages" / name).read_text(encoding="utf-8"))


def _digest(script: str) -> Markup:
    """By which the page's security policy allows our script, and no other."""
    return Markup(base64.b64encode(hashlib.sha256(script.encode()).digest()).decode())


def _figure(value: "Metric") -> str:
    if value is None or isinstance(value, str | bool):
        return "–" if value is None else str(value)
    return (f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}").replace("-", "−", int(value < 0))


def _by_slot(facts: Iterable[Fact]) -> dict[str, list[Fact]]:
    """An infobox's rows in reading order, each value once."""
    rows: dict[str, dict[str, Fact]] = {}
    for fact in sorted(facts, key=lambda fact: fact.start):
        rows.setdefault(fact.slot, {}).setdefault(fact.value, fact)
    return {slot: list(values.values()) for slot, values in rows.items()}
