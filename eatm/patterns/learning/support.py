"""Counting with the matcher what the patterns find as they are written, and filing them by that."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from eatm.english.clauses import Analysis
from eatm.patterns.labelled import LabelledDocument
from eatm.patterns.matching import Matcher, Wording, claimed
from eatm.patterns.template import Aspect, Pattern, Template

Analysed = tuple[LabelledDocument, list[Analysis]]

_MOST_COLUMNS, _LEAST_FILLED = 32, 0.03
_EXAMPLE_SENTENCES, _EXAMPLE_POOL = 3, 30


@dataclass
class _Counted:
    """A pattern with its sentences by aspect, and the first few that fill every slot of its text."""

    pattern: Pattern
    aspects: Counter[int] = field(default_factory=Counter)
    sentences: list[str] = field(default_factory=list)

    def finished(self, id_: str, columns: set[str | None]) -> Pattern:
        slots = tuple(replace(slot, rare=slot.name not in columns) for slot in self.pattern.slots)
        sentences = tuple(sorted(dict.fromkeys(self.sentences), key=len)[:_EXAMPLE_SENTENCES])
        return replace(self.pattern, id=id_, support=self.aspects.total(), slots=slots, sentences=sentences)


def filed_by_aspect(
    drafts: Sequence[Pattern], documents: Iterable[Analysed], min_support: int
) -> dict[int, list[Pattern]]:
    """A pattern goes to the aspect that has most of its sentences: those in which it gives a value."""
    matcher, counted = Matcher(Template((Aspect(0, "", (), tuple(drafts)),))), list(map(_Counted, drafts))
    filling: Counter[str | None] = Counter()
    aspects: set[int] = set()
    total = 0
    for document, analyses in documents:
        total += 1
        aspects.update(document.aspects)
        filling.update(
            {name for analysis in analyses for name in _count(matcher, document, analysis, counted)}
        )
    kept = sorted(
        (one for one in counted if one.aspects.total() >= min_support), key=lambda one: -one.aspects.total()
    )
    names = sorted(
        {slot.name or "" for one in kept for slot in one.pattern.slots},
        key=lambda name: (-filling[name], name),
    )
    columns: set[str | None] = {
        name for name in names[:_MOST_COLUMNS] if filling[name] >= _LEAST_FILLED * total
    }
    filed: dict[int, list[Pattern]] = {aspect: [] for aspect in sorted(aspects)}
    for one in kept:
        aspect = max(sorted(one.aspects), key=one.aspects.__getitem__)
        filed[aspect].append(one.finished(f"{aspect}.{len(filed[aspect]) + 1}", columns))
    return filed


def _count(
    matcher: Matcher, document: LabelledDocument, analysis: Analysis, counted: Sequence[_Counted]
) -> set[str | None]:
    """Returns the fields that the sentence fills."""
    text = document.parsed.document.text
    filled: dict[Wording, set[str | None]] = defaultdict(set)
    for match, value in claimed(matcher.matches(text, analysis)):
        filled[match.source].add(match.source.slots[value.number].name)
    for position in {wording.position for wording in filled}:
        counted[position].aspects[document.aspects[analysis.sentences[-1]]] += 1
    for wording, names in filled.items():
        own = counted[wording.position]
        if (
            len(own.sentences) < _EXAMPLE_POOL
            and wording.text == own.pattern.text
            and len(names) == len(wording.slots)
        ):
            own.sentences.append(text[analysis.tokens[0].start : analysis.tokens[-1].end])
    return set().union(*filled.values())
