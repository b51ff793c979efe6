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
from eatm.patterns.labelled import LabelledDocument
from eatm.patterns.template import Aspect, Pattern, Template
from eatm.text.collector import collector_paused

_SAMPLED_SENTENCES = 20_000
_SUPPORT_IN_SAMPLE = 5  # sampling leaves about so many instances, at least, of the rarest pattern asked for
# A template stays short enough to edit.
_PATTERNS_AT_FIRST, _SENTENCES_FOR_ONE_MORE, _MOST_PATTERNS = 70, 100, 150
_USUAL_SUPPORT, _LEAST_SUPPORT = 3, 2
_FEW_PATTERNS, _FEW_SENTENCES = 52, 4000
_EXAMPLE_SENTENCES, _EXAMPLE_POOL = 3, 30
_REPEAT_DISCOUNT = 0.5


@dataclass(eq=False)
class Wording:
    """A draft with the numbers of the sentences that show it, and the first texts that fill every slot."""

    draft: Draft
    shown_by: list[int] = field(default_factory=list)
    sentences: list[str] = field(default_factory=list)


@collector_paused()
def recurring_wordings(
    documents: Sequence[LabelledDocument], min_support: int | None = None
) -> list[Wording]:
    """Of the labels, this reads the mentions alone.

    A large corpus lends a sample for finding the patterns, and is then read through to count their support.
    Without `min_support`, the threshold grows with the corpus and only the most useful patterns are kept.
    """
    sentences = sum(len(document.aspects) for document in documents)
    stride = round(sentences / _SAMPLED_SENTENCES)
    stride = max(1, min(stride, min_support // _SUPPORT_IN_SAMPLE) if min_support else stride)
    sample = list(_analyse(documents[::stride]))
    most = min(_MOST_PATTERNS, _PATTERNS_AT_FIRST + sentences // _SENTENCES_FOR_ONE_MORE)
    typical = without_strays(sample)

    def learn(threshold: int) -> list[Wording]:
        in_sample = threshold if stride == 1 else max(_USUAL_SUPPORT, threshold // stride)
        drafts = merge_twins(islice(_draft(typical, in_sample), None if min_support else most))
        wordings = _count_support(drafts, sample if stride == 1 else _analyse(documents))
        return [wording for wording in wordings if len(wording.shown_by) >= threshold]

    threshold = min_support or max(_USUAL_SUPPORT, round(math.sqrt(sentences) / 20))
    found = learn(threshold)
    if not min_support and len(found) < _FEW_PATTERNS and sentences < _FEW_SENTENCES:
        found = _topped_up(learn(_LEAST_SUPPORT))
    return found


def by_aspect(wordings: Sequence[Wording], documents: Sequence[LabelledDocument]) -> dict[int, list[Pattern]]:
    """Each aspect's patterns, best first. A wording goes to the aspect that has most of its sentences."""
    aspects = [aspect for document in documents for aspect in document.aspects]
    filed: dict[int, list[Wording]] = {aspect: [] for aspect in sorted(set(aspects))}
    for wording in wordings:
        counts = Counter(map(aspects.__getitem__, wording.shown_by))
        filed[max(sorted(counts), key=counts.__getitem__)].append(wording)
    return {aspect: _rank(aspect, own) for aspect, own in filed.items()}


def clause_patterns(
    documents: Sequence[LabelledDocument], min_support: int | None
) -> dict[int, list[Pattern]]:
    return by_aspect(recurring_wordings(documents, min_support), documents)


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


def _count_support(drafts: Sequence[Draft], sentences: Iterable[Analysed]) -> list[Wording]:
    """Count with the matcher, from the patterns as they are written, the sentences that match."""
    matcher = PatternMatcher(Template((Aspect(0, "", (), tuple(draft.pattern for draft in drafts)),)))
    wordings = [Wording(draft) for draft in drafts]
    for number, (sentence, clauses) in enumerate(sentences):
        for position, is_full in matcher.shown_by(clauses).items():
            wording = wordings[position]
            wording.shown_by.append(number)
            if is_full and len(wording.sentences) < _EXAMPLE_POOL:
                wording.sentences.append(sentence.text)
    return wordings


def _topped_up(wordings: Sequence[Wording]) -> list[Wording]:
    """Those with the usual support, and as many of the best others as a template needs."""
    rare = [wording for wording in wordings if len(wording.shown_by) < _USUAL_SUPPORT]
    wanted = max(0, _FEW_PATTERNS - len(wordings) + len(rare))
    spare = sorted(rare, key=lambda wording: (len(wording.draft.pattern.slots), -wording.draft.weight))[
        wanted:
    ]
    return [wording for wording in wordings if wording not in spare]


def _rank(aspect: int, wordings: Sequence[Wording]) -> list[Pattern]:
    """By weight, but each pattern holds back the next one with the same subject and verb."""
    discounts: dict[Hashable, float] = defaultdict(lambda: 1.0)
    scores = []
    for wording in wordings:
        scores.append(wording.draft.weight * discounts[wording.draft.family])
        discounts[wording.draft.family] *= _REPEAT_DISCOUNT
    ranked = sorted(zip(scores, wordings, strict=True), key=lambda scored: -scored[0])
    return [
        replace(
            wording.draft.pattern,
            id=f"{aspect}.{number}",
            support=len(wording.shown_by),
            sentences=tuple(sorted(dict.fromkeys(wording.sentences), key=len)[:_EXAMPLE_SENTENCES]),
        )
        for number, (_, wording) in enumerate(ranked, 1)
    ]
