"""From labelled documents to each aspect's patterns.

clauses -> wording -> clause_trees -> selection -> field_names, fields -> phrasing, drafting -> the matcher.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import count, islice

from eatm.english.clauses import Analysis, analyse
from eatm.english.clauses.clause import ASSERTED, Clause
from eatm.patterns.frames import topic_of
from eatm.patterns.labelled import LabelledDocument
from eatm.patterns.learning.clause_trees import ClauseTree, Forester
from eatm.patterns.learning.drafting import draft_patterns
from eatm.patterns.learning.field_names import Namer
from eatm.patterns.learning.fields import find_fields
from eatm.patterns.learning.selection import covering, recurring_subtrees
from eatm.patterns.learning.wording import Wordings, shared_probabilities
from eatm.patterns.matching import Matcher, claimed
from eatm.patterns.template import Aspect, Pattern, Template
from eatm.text.collector import collector_paused

_SAMPLED_SENTENCES = 20_000
_MOST_SUBTREES = 400
_MOST_COLUMNS, _LEAST_FILLED = 32, 0.03
_EXAMPLE_SENTENCES, _EXAMPLE_POOL = 3, 30

Analysed = tuple[LabelledDocument, list[Analysis]]


@collector_paused()
def clause_patterns(
    documents: Sequence[LabelledDocument], min_support: int | None
) -> dict[int, list[Pattern]]:
    """Each aspect's patterns, the commonest first.

    A large corpus lends a sample for finding the patterns, and is then read through to count their support.
    """
    sentences = sum(len(document.aspects) for document in documents)
    stride = max(1, round(sentences / _SAMPLED_SENTENCES))
    sample = [_analysed(replace(one, parsed=one.parsed.unpacked())) for one in documents[::stride]]
    least = (
        math.ceil(min_support / stride) if min_support else max(2, round(math.sqrt(sentences / stride) / 20))
    )
    drafts = _draft(sample, least, None if min_support else _MOST_SUBTREES)
    counted = _count(drafts, sample if stride == 1 else map(_analysed, documents))
    return _filed([one for one in counted if one.aspects.total() >= (min_support or least)], documents)


def _analysed(document: LabelledDocument) -> Analysed:
    return document, analyse(document.parsed.document.text, document.parsed.sentences(), document.mentions)


def _draft(sample: Sequence[Analysed], least: int, most: int | None) -> list[Pattern]:
    documents = [document for document, _ in sample]
    stated = list(_statements(sample))
    _settle_voices([clause for clause, *_ in stated])
    wordings = Wordings([clause for clause, *_ in stated], shared_probabilities(documents), max(2, least))
    forester = Forester(wordings)
    trees = [tree for statement in stated if (tree := forester.tree(*statement))]
    chosen = list(islice(covering(recurring_subtrees(trees, least)), most))
    namer = Namer(_nouns(documents), trees)
    names = {
        node: namer.name(node)
        for node in dict.fromkeys(n for tree in trees for n in tree.nodes)
        if node.fillers
    }
    fields = find_fields(names, {slot for one in chosen for slot in one.slots}, len(documents))
    return draft_patterns(chosen, fields, [document.parsed.document.text for document in documents])


def _statements(sample: Sequence[Analysed]) -> Iterator[tuple[Clause, int, int, int]]:
    """What is asserted of the entity or its parts, with its document and its aspect."""
    sentences = count()
    for number, (document, analyses) in enumerate(sample):
        for analysis, sentence in zip(analyses, sentences, strict=False):
            for clause in analysis.clauses:
                if clause.status == ASSERTED and (clause.verb or not clause.source) and topic_of(clause):
                    yield clause, number, sentence, document.aspects[analysis.sentences[-1]]


def _settle_voices(clauses: Sequence[Clause]) -> None:
    """A verb whose form leaves its voice open has the one that it mostly has."""
    voices = Counter(
        (one.key, bool(one.objects), one.is_passive)
        for one in clauses
        if one.is_finite and not one.has_either_voice
    )
    for clause in clauses:
        if clause.has_either_voice or (clause.is_passive and not clause.auxiliary):
            active, passive = (voices[clause.key, bool(clause.objects), voice] for voice in (False, True))
            is_by = any(phrase.marker == "by" for phrase in clause.phrases)
            if active != passive and not is_by:
                clause.is_passive, clause.has_either_voice = passive > active, True


def _nouns(documents: Sequence[LabelledDocument]) -> set[str]:
    sentences = (sentence for document in documents for sentence in document.parsed.sentences())
    return {token.lemma for sentence in sentences for token in sentence.tokens if token.pos == "NOUN"}


@dataclass
class _Counted:
    """A pattern with its sentences by aspect, a few of their texts, and the documents that fill each slot."""

    pattern: Pattern
    aspects: Counter[int] = field(default_factory=Counter)
    sentences: list[str] = field(default_factory=list)
    documents: dict[str | None, set[int]] = field(default_factory=lambda: defaultdict(set))


def _count(drafts: Sequence[Pattern], documents: Iterable[Analysed]) -> list[_Counted]:
    """With the matcher, from the patterns as they are written. A sentence counts where it gives a value."""
    matcher, counted = Matcher(Template((Aspect(0, "", (), tuple(drafts)),))), list(map(_Counted, drafts))
    for number, (document, analyses) in enumerate(documents):
        text = document.parsed.document.text
        for analysis in analyses:
            filled: dict[int, set[str | None]] = defaultdict(set)
            for match, value in claimed(matcher.matches(text, analysis)):
                if (
                    match.source.text == match.source.pattern.text
                    or len(counted[match.source.position].sentences) < 0
                ):
                    filled[~match.source.position].add(match.source.slots[value.number].name)
                filled[match.source.position].add(match.source.slots[value.number].name)
            for position, names in filled.items():
                if position < 0:
                    continue
                own = counted[position]
                own.aspects[document.aspects[analysis.sentences[-1]]] += 1
                for name in names:
                    own.documents[name].add(number)
                if (
                    len(filled.get(~position, ())) == len(own.pattern.slots)
                    and len(own.sentences) < _EXAMPLE_POOL
                ):
                    own.sentences.append(text[analysis.tokens[0].start : analysis.tokens[-1].end])
    return counted


def _filed(counted: Sequence[_Counted], documents: Sequence[LabelledDocument]) -> dict[int, list[Pattern]]:
    """A pattern goes to the aspect that has most of its sentences."""
    filling: dict[str | None, set[int]] = defaultdict(set)
    for one in counted:
        for name, own in one.documents.items():
            filling[name] |= own
    commonest = sorted(filling, key=lambda name: -len(filling[name]))[:_MOST_COLUMNS]
    columns = {name for name in commonest if len(filling[name]) >= _LEAST_FILLED * len(documents)}
    filed: dict[int, list[Pattern]] = {
        aspect: [] for aspect in sorted({a for one in documents for a in one.aspects})
    }
    for one in sorted(counted, key=lambda one: -one.aspects.total()):
        aspect = max(sorted(one.aspects), key=one.aspects.__getitem__)
        pattern = replace(
            one.pattern,
            id=f"{aspect}.{len(filed[aspect]) + 1}",
            support=one.aspects.total(),
            slots=tuple(replace(slot, rare=slot.name not in columns) for slot in one.pattern.slots),
            sentences=tuple(sorted(dict.fromkeys(one.sentences), key=len)[:_EXAMPLE_SENTENCES]),
        )
        filed[aspect].append(pattern)
    return filed
