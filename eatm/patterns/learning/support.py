"""Counting with the matcher what the patterns find as they are written, and filing them by that."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

import joblib

from eatm.english.clauses import Analysis, analyse
from eatm.patterns.labelled import LabelledDocument
from eatm.patterns.matching import Matcher, Wording, claimed
from eatm.patterns.template import Aspect, Pattern, Template
from eatm.progress import progress
from eatm.text.collector import collector_paused

Analysed = tuple[LabelledDocument, list[Analysis]]

_MOST_COLUMNS, _LEAST_FILLED = 32, 0.03
_EXAMPLE_SENTENCES, _EXAMPLE_POOL = 3, 30
_DOCUMENTS_PER_TASK = 2000


def analysed(document: LabelledDocument) -> Analysed:
    return document, analyse(document.parsed.document.text, document.parsed.sentences(), document.mentions)


@dataclass
class Support:
    """What some documents give to patterns, which go by their positions.

    Attributes:
        aspects: for each pattern, the aspects of the sentences in which it gives a value.
        sentences: for each pattern, the first few that fill every slot of its text.
        filling: for each field, the documents that fill it.
    """

    documents: int = 0
    aspects: dict[int, Counter[int]] = field(default_factory=lambda: defaultdict(Counter))
    sentences: dict[int, list[str]] = field(default_factory=lambda: defaultdict(list))
    filling: Counter[str | None] = field(default_factory=Counter)

    @classmethod
    def of(cls, drafts: Sequence[Pattern], documents: Iterable[Analysed]) -> "Support":
        support, matcher = cls(), Matcher(Template((Aspect(0, "", (), tuple(drafts)),)))
        for document, analyses in documents:
            support.documents += 1
            support.filling.update(
                {name for one in analyses for name in support._count(matcher, document, one)}
            )
        return support

    def add(self, later: "Support") -> None:
        self.documents += later.documents
        self.filling += later.filling
        for position, aspects in later.aspects.items():
            self.aspects[position] += aspects
            self.sentences[position] = (self.sentences[position] + later.sentences[position])[:_EXAMPLE_POOL]

    def _count(self, matcher: Matcher, document: LabelledDocument, analysis: Analysis) -> set[str | None]:
        """Returns the fields that the sentence fills."""
        text = document.parsed.document.text
        filled: dict[Wording, set[str | None]] = defaultdict(set)
        for match, value in claimed(matcher.matches(text, analysis)):
            filled[match.source].add(match.source.slots[value.number].name)
        for position in {wording.position for wording in filled}:
            self.aspects[position][document.aspects[analysis.sentences[-1]]] += 1
        for wording, names in filled.items():
            is_whole = wording.text == wording.pattern.text and len(names) == len(wording.slots)
            if is_whole and len(pool := self.sentences[wording.position]) < _EXAMPLE_POOL:
                pool.append(text[analysis.tokens[0].start : analysis.tokens[-1].end])
        return set().union(*filled.values())


def read_through(drafts: Sequence[Pattern], documents: Sequence[LabelledDocument], workers: int) -> Support:
    """For a corpus whose clauses are too many to hold."""
    starts, support = range(0, len(documents), _DOCUMENTS_PER_TASK), Support()
    tasks = (joblib.delayed(_read)(drafts, documents[at : at + _DOCUMENTS_PER_TASK]) for at in starts)
    with progress("Matching", len(documents)) as advance:
        for part in joblib.Parallel(min(workers, len(starts)), return_as="generator")(tasks):
            support.add(part)
            advance(part.documents)
    return support


@collector_paused()
def _read(drafts: Sequence[Pattern], documents: Sequence[LabelledDocument]) -> Support:
    return Support.of(drafts, map(analysed, documents))


def filed_by_aspect(
    drafts: Sequence[Pattern], support: Support, min_support: int
) -> dict[int, list[Pattern]]:
    """A pattern goes to the aspect that has most of its sentences."""
    totals = {position: support.aspects[position].total() for position in range(len(drafts))}
    kept = sorted((at for at in totals if totals[at] >= min_support), key=lambda at: -totals[at])
    names = {slot.name or "" for at in kept for slot in drafts[at].slots}
    commonest = sorted(names, key=lambda name: (-support.filling[name], name))[:_MOST_COLUMNS]
    columns = {name for name in commonest if support.filling[name] >= _LEAST_FILLED * support.documents}
    filed: dict[int, list[Pattern]] = defaultdict(list)
    for at in kept:
        aspect = max(sorted(support.aspects[at]), key=support.aspects[at].__getitem__)
        filed[aspect].append(
            replace(
                drafts[at],
                id=f"{aspect}.{len(filed[aspect]) + 1}",
                support=totals[at],
                slots=tuple(replace(slot, rare=slot.name not in columns) for slot in drafts[at].slots),
                sentences=tuple(sorted(dict.fromkeys(support.sentences[at]), key=len)[:_EXAMPLE_SENTENCES]),
            )
        )
    return filed
