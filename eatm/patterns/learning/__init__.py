"""From labelled documents to each aspect's patterns. `clause_patterns` reads as the method's steps."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count, islice

from eatm.english.clauses.clause import ASSERTED, Clause
from eatm.patterns.labelled import LabelledDocument
from eatm.patterns.learning.clause_trees import Forester, Statement
from eatm.patterns.learning.coherence import may_be_field
from eatm.patterns.learning.drafting import draft_patterns
from eatm.patterns.learning.field_names import Namer
from eatm.patterns.learning.fields import find_fields
from eatm.patterns.learning.selection import covering, recurring_subtrees
from eatm.patterns.learning.support import Analysed, Support, analysed, filed_by_aspect, read_through
from eatm.patterns.learning.wording import WordingCounts, shared_probabilities
from eatm.patterns.template import Pattern
from eatm.text.collector import collector_paused

_SAMPLED_SENTENCES = 20_000
_SUPPORT_IN_SAMPLE = 5  # sampling leaves about so many instances, at least, of the rarest pattern asked for
_MOST_SUBTREES = 400
_MOST_STRAYS = 0.15


@collector_paused()
def clause_patterns(
    documents: Sequence[LabelledDocument], min_support: int | None, workers: int = 1
) -> dict[int, list[Pattern]]:
    """Each aspect's patterns, the commonest first.

    A large corpus lends a sample for finding the patterns, and is then read through to count their support.
    """
    sentences = sum(len(document.aspects) for document in documents)
    stride = round(sentences / _SAMPLED_SENTENCES)
    stride = max(1, min(stride, min_support // _SUPPORT_IN_SAMPLE) if min_support else stride)
    least = min_support // stride if min_support else max(2, round(math.sqrt(sentences / stride) / 20))
    sample = [analysed(replace(one, parsed=one.parsed.unpacked())) for one in documents[::stride]]
    labelled = [document for document, _ in sample]

    statements = list(_statements(sample))
    clauses = [statement.clause for statement in statements]
    _settle_voices(clauses)
    forester = Forester(WordingCounts(clauses, shared_probabilities(labelled), max(2, least)))
    trees = [tree for statement in statements if (tree := forester.tree(statement))]
    chosen = list(islice(covering(recurring_subtrees(trees, least)), None if min_support else _MOST_SUBTREES))

    namer = Namer(_nouns(labelled), trees)
    names = {node: namer.name(node) for node in forester.nodes if may_be_field(node)}
    fields = find_fields(names, {slot for one in chosen for slot in one.slots}, len(sample))
    drafts = draft_patterns(chosen, fields, [document.parsed.document.text for document in labelled])
    support = Support.of(drafts, sample) if stride == 1 else read_through(drafts, documents, workers)
    filed = filed_by_aspect(drafts, support, min_support or least)
    return {aspect: filed[aspect] for aspect in sorted({one for own in documents for one in own.aspects})}


def _statements(sample: Sequence[Analysed]) -> Iterator[Statement]:
    """What is asserted of the entity or its parts. A clause without a verb to show is only for matching."""
    sentences, strays = count(), _strays(sample)
    for number, (document, analyses) in enumerate(sample):
        for analysis, sentence in zip(() if number in strays else analyses, sentences, strict=False):
            for clause in analysis.clauses:
                if clause.status == ASSERTED and clause.verb and _has_topic(clause):
                    settled = replace(clause)  # the matcher is to see the clause as `apply` would
                    yield Statement(settled, number, sentence, document.aspects[analysis.sentences[-1]])


def _has_topic(clause: Clause) -> bool:
    """A part is too easily taken for the subject of a verb that has none: "his score came when playing"."""
    is_sure = not clause.is_inferred or (clause.subject.is_entitys and clause.key == "be")
    return clause.subject.is_entity or (is_sure and clause.is_about_part)


def _strays(sample: Sequence[Analysed]) -> set[int]:
    """The few people in a category of things, who are born, or are "he" or "she"."""
    people = {
        number
        for number, (_, analyses) in enumerate(sample)
        for analysis in analyses
        for one in analysis.clauses
        if one.subject.is_entity
        and (one.verb == "born" or one.subject.head.token.word.lower() in ("he", "she"))
    }
    return people if len(people) <= _MOST_STRAYS * len(sample) else set()


def _settle_voices(clauses: Sequence[Clause]) -> None:
    """A verb whose form leaves its voice open has the one that it mostly has."""
    certain = (one for one in clauses if one.is_finite and not one.has_either_voice)
    voices = Counter((one.key, bool(one.objects), one.is_passive) for one in certain)
    for clause in clauses:
        is_open = clause.has_either_voice or (
            clause.is_passive and not (clause.auxiliary or clause.is_finite)
        )
        if is_open and all(phrase.marker != "by" for phrase in clause.phrases):
            active, passive = (voices[clause.key, bool(clause.objects), voice] for voice in (False, True))
            if active != passive:
                clause.is_passive, clause.has_either_voice = passive > active, True


def _nouns(documents: Sequence[LabelledDocument]) -> set[str]:
    sentences = (sentence for document in documents for sentence in document.parsed.sentences())
    return {token.lemma for sentence in sentences for token in sentence.tokens if token.pos == "NOUN"}
