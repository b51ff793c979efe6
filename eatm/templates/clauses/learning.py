"""From labelled documents to each aspect's patterns."""

import gc
import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import islice

from eatm.templates.clauses.analysis import read_clauses
from eatm.templates.clauses.category import Analysed, survey
from eatm.templates.clauses.drafting import Draft, Drafter
from eatm.templates.clauses.frames import subject_article
from eatm.templates.clauses.generalising import Generaliser
from eatm.templates.clauses.matching import PatternMatcher
from eatm.templates.clauses.selection import choose_frames
from eatm.templates.labelled import LabelledDocument
from eatm.templates.template import Aspect, Pattern, Template

_SAMPLED_SENTENCES = 20_000
_SUPPORT_IN_SAMPLE = 5  # sampling keeps at least about so many instances of the rarest pattern that is wanted
_MOST_PATTERNS = 180
_FEW_PATTERNS = 45
_EXAMPLE_SENTENCES = 3
_REPEAT_DISCOUNT = 0.35


@contextmanager
def _without_collecting() -> Iterator[None]:
    """Analysis makes millions of objects and no cycles. Searching them for cycles took a third of the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_without_collecting()
def clause_patterns(
    documents: Sequence[LabelledDocument], min_support: int | None = None
) -> dict[int, list[Pattern]]:
    """Each aspect's patterns, best first.

    A large corpus lends a sample for finding the patterns, and is then read once more to count their support.
    Without `min_support`, the threshold grows with the corpus and only the most useful patterns are kept.
    """
    sentences = sum(len(document.aspects) for document in documents)
    threshold = min_support or max(3, round(math.sqrt(sentences) / 28))
    stride = round(sentences / _SAMPLED_SENTENCES)
    stride = max(1, min(stride, min_support // _SUPPORT_IN_SAMPLE) if min_support else stride)
    sample = list(_analyse(documents[::stride]))
    most = None if min_support else _MOST_PATTERNS
    drafts = _find_patterns(sample, max(min(2, threshold), threshold // stride), most)
    if min_support is None and threshold == 3 and len(drafts) < _FEW_PATTERNS:
        threshold, drafts = 2, _find_patterns(sample, 2, most)
    tallies = _count_support(drafts, iter(sample) if stride == 1 else _analyse(documents))
    by_aspect: dict[int, list[tuple[Draft, _Tally]]] = {
        a: [] for a in sorted({a for d in documents for a in d.aspects})
    }
    for draft, tally in zip(drafts, tallies, strict=True):
        if tally.aspects.total() >= threshold:
            by_aspect[max(sorted(tally.aspects), key=tally.aspects.__getitem__)].append((draft, tally))
    return {aspect: _rank(aspect, found) for aspect, found in by_aspect.items()}


def _analyse(documents: Sequence[LabelledDocument]) -> Iterator[Analysed]:
    return ((sentence, read_clauses(sentence)) for document in documents for sentence in document.sentences())


def _find_patterns(sample: Sequence[Analysed], min_support: int, most: int | None) -> list[Draft]:
    texts = {
        clause: sentence.document.text
        for sentence, clauses in sample
        for clause in clauses
        if clause.topic or subject_article(clause)
    }
    category = survey(sample)
    generaliser = Generaliser(list(texts), min_support, category.about_people)
    instances = (instance for clause in texts for instance in generaliser.frames(clause))
    chosen = choose_frames(instances, min_support, Drafter(texts, category, min_support).draft)
    return [draft._replace(weight=draft.weight * gain) for draft, gain in islice(chosen, most)]


@dataclass
class _Tally:
    aspects: Counter[int] = field(default_factory=Counter)
    sentences: list[str] = field(default_factory=list)


def _count_support(drafts: Sequence[Draft], sentences: Iterator[Analysed]) -> list[_Tally]:
    """Count with the matcher, from the patterns as they are written: support is what applying them finds."""
    matcher = PatternMatcher(Template((Aspect(0, "", (), tuple(draft.pattern for draft in drafts)),)))
    tallies = [_Tally() for _ in drafts]
    for sentence, clauses in sentences:
        for position in {
            match.rule.position for match in matcher.match_clauses(clauses) if all(match.values)
        }:
            tally = tallies[position]
            tally.aspects[sentence.aspect] += 1
            if len(tally.sentences) < 10 * _EXAMPLE_SENTENCES:
                tally.sentences.append(sentence.text)
    return tallies


def _rank(aspect: int, found: Sequence[tuple[Draft, _Tally]]) -> list[Pattern]:
    """By gain, but each pattern holds back the next one with the same verb."""
    seen: dict[object, float] = defaultdict(lambda: 1.0)
    scored = []
    for draft, tally in found:
        scored.append((draft.weight * seen[draft.family], draft.pattern, tally))
        seen[draft.family] *= _REPEAT_DISCOUNT
    scored.sort(key=lambda entry: -entry[0])
    return [
        replace(
            pattern,
            id=f"{aspect}.{number}",
            support=tally.aspects.total(),
            sentences=tuple(sorted(dict.fromkeys(tally.sentences), key=len)[:_EXAMPLE_SENTENCES]),
        )
        for number, (_, pattern, tally) in enumerate(scored, 1)
    ]
