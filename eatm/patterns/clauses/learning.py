"""From labelled documents to each aspect's patterns."""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

from eatm.patterns.clauses.analysis import read_clauses
from eatm.patterns.clauses.category import Analysed, survey, without_strays
from eatm.patterns.clauses.drafting import Draft, Drafter, merge_twins
from eatm.patterns.clauses.frames import subject_article
from eatm.patterns.clauses.generalising import Generaliser
from eatm.patterns.clauses.matching import PatternMatcher
from eatm.patterns.clauses.selection import choose_frames
from eatm.patterns.collector import collector_paused
from eatm.patterns.labelled import LabelledDocument
from eatm.patterns.template import Aspect, Pattern, Template

_SAMPLED_SENTENCES = 20_000
_SUPPORT_IN_SAMPLE = 5  # sampling leaves about so many instances, at least, of the rarest pattern asked for
# A template stays short enough to edit.
_PATTERNS_AT_FIRST, _SENTENCES_FOR_ONE_MORE, _MOST_PATTERNS = 70, 100, 150
_USUAL_SUPPORT, _LEAST_SUPPORT = 3, 2
_FEW_PATTERNS, _FEW_SENTENCES = 52, 4000
_EXAMPLE_SENTENCES, _EXAMPLE_POOL = 3, 30
_REPEAT_DISCOUNT = 0.5


@collector_paused()
def clause_patterns(
    documents: Sequence[LabelledDocument], min_support: int | None = None
) -> dict[int, list[Pattern]]:
    """Each aspect's patterns, best first.

    A large corpus lends a sample for finding the patterns, and is then read through to count their support.
    Without `min_support`, the threshold grows with the corpus and only the most useful patterns are kept.
    """
    aspects = Counter(aspect for document in documents for aspect in document.aspects)
    stride = round(aspects.total() / _SAMPLED_SENTENCES)
    stride = max(1, min(stride, min_support // _SUPPORT_IN_SAMPLE) if min_support else stride)
    sample = list(_analyse(documents[::stride]))
    most = min(_MOST_PATTERNS, _PATTERNS_AT_FIRST + aspects.total() // _SENTENCES_FOR_ONE_MORE)
    typical = without_strays(sample)

    def learn(threshold: int) -> list[_Tally]:
        in_sample = threshold if stride == 1 else max(_USUAL_SUPPORT, threshold // stride)
        drafts = merge_twins(islice(_draft(typical, in_sample), None if min_support else most))
        tallies = _count_support(drafts, sample if stride == 1 else _analyse(documents))
        return [tally for tally in tallies if tally.aspects.total() >= threshold]

    threshold = min_support or max(_USUAL_SUPPORT, round(math.sqrt(aspects.total()) / 20))
    found = learn(threshold)
    if not min_support and len(found) < _FEW_PATTERNS and aspects.total() < _FEW_SENTENCES:
        found = _topped_up(learn(_LEAST_SUPPORT))
    by_aspect: dict[int, list[_Tally]] = {aspect: [] for aspect in sorted(aspects)}
    for tally in found:
        by_aspect[max(sorted(tally.aspects), key=tally.aspects.__getitem__)].append(tally)
    return {aspect: _rank(aspect, tallies) for aspect, tallies in by_aspect.items()}


def _analyse(documents: Sequence[LabelledDocument]) -> Iterator[Analysed]:
    return ((sentence, read_clauses(sentence)) for document in documents for sentence in document.sentences())


def _draft(sample: Sequence[Analysed], min_support: int) -> Iterator[Draft]:
    """The most useful first. A draft's weight is scaled by what it gains."""
    texts = {
        clause: sentence.document.text
        for sentence, clauses in sample
        for clause in clauses
        if clause.topic or subject_article(clause)
    }
    category = survey(sample)
    generaliser = Generaliser(list(texts), min_support, category.about_people)
    instances = (instance for clause in texts for instance in generaliser.frames(clause))
    for draft, gain in choose_frames(instances, min_support, Drafter(texts, category, min_support).draft):
        yield draft._replace(weight=draft.weight * gain)


@dataclass(eq=False)
class _Tally:
    """The sentences that show a draft: how many each aspect has, and the first that fill every slot."""

    draft: Draft
    aspects: Counter[int] = field(default_factory=Counter)
    sentences: list[str] = field(default_factory=list)


def _count_support(drafts: Sequence[Draft], sentences: Iterable[Analysed]) -> list[_Tally]:
    """Count with the matcher, from the patterns as they are written, the sentences that match."""
    matcher = PatternMatcher(Template((Aspect(0, "", (), tuple(draft.pattern for draft in drafts)),)))
    tallies = [_Tally(draft) for draft in drafts]
    for sentence, clauses in sentences:
        for position, is_full in matcher.shown_by(clauses).items():
            tally = tallies[position]
            tally.aspects[sentence.aspect] += 1
            if is_full and len(tally.sentences) < _EXAMPLE_POOL:
                tally.sentences.append(sentence.text)
    return tallies


def _topped_up(tallies: Sequence[_Tally]) -> list[_Tally]:
    """Those with the usual support, and as many of the best others as a template needs."""
    rare = [tally for tally in tallies if tally.aspects.total() < _USUAL_SUPPORT]
    wanted = max(0, _FEW_PATTERNS - len(tallies) + len(rare))
    spare = sorted(rare, key=lambda tally: (len(tally.draft.pattern.slots), -tally.draft.weight))[wanted:]
    return [tally for tally in tallies if tally not in spare]


def _rank(aspect: int, tallies: Sequence[_Tally]) -> list[Pattern]:
    """By weight, but each pattern holds back the next one with the same subject and verb."""
    discounts: dict[Hashable, float] = defaultdict(lambda: 1.0)
    scores = []
    for tally in tallies:
        scores.append(tally.draft.weight * discounts[tally.draft.family])
        discounts[tally.draft.family] *= _REPEAT_DISCOUNT
    ranked = sorted(zip(scores, tallies, strict=True), key=lambda scored: -scored[0])
    return [
        replace(
            tally.draft.pattern,
            id=f"{aspect}.{number}",
            support=tally.aspects.total(),
            sentences=tuple(sorted(dict.fromkeys(tally.sentences), key=len)[:_EXAMPLE_SENTENCES]),
        )
        for number, (_, tally) in enumerate(ranked, 1)
    ]
