"""Whom a verb is about, in which voice, and whether its clause is asserted."""

from eatm.english import lexicon
from eatm.english.clauses.clause import ASSERTED, CLAIMED, CONDITIONAL, DENIED, PLANNED, Clause, Phrase, Word
from eatm.english.clauses.letters import (
    AUXILIARY,
    COMMA,
    CONJUNCTION,
    NEGATION,
    PREPOSITION,
    RELATIVE,
    SUBORDINATOR,
)
from eatm.english.clauses.reader import Reader
from eatm.english.clauses.verb_groups import VerbGroup
from eatm.english.morphology import is_past, stem
from eatm.english.value_grammar import DATE, RANK


def begin_clause(reader: Reader, group: VerbGroup) -> None:
    word, before, kinds, following = group.word, reader.current, reader.kinds, reader.ahead()
    clause = Clause([], word.text, stem(word.text), word.token.lemma.lower(), group.is_passive, group.status)
    clause.word, clause.auxiliary, clause.is_finite = word, group.auxiliary, group.is_finite
    # A bare past form, as in "opened", may be of either voice, and the tagger often takes the wrong one.
    is_bare = not group.auxiliary and word.kind != AUXILIARY and is_past(word.text)
    has_object = isinstance(following, Phrase) and following.head.kind != DATE
    has_agent = is_bare and isinstance(following, Word) and following.text == "by"
    is_participle = has_agent or (is_bare and word.token.tag == "VBN" and not has_object)
    is_fronted = reader.openings and reader.openings[-1].is_main and reader.openings[-1].phrases
    if is_fronted and before is None and reader.main and group.is_finite and not reader.awaited:
        before, kinds = reader.main, kinds + CONJUNCTION  # "and in 2002 received"
    is_awaited = reader.awaited and RELATIVE not in kinds and PREPOSITION not in kinds
    is_awaited = is_awaited and not ((is_bare or not group.is_finite) and reader.main_verb_comes())
    if is_awaited and not (before and CONJUNCTION in kinds):
        _close_opening(reader, clause)
        clause.is_passive |= is_participle
        clause.has_either_voice = is_participle and not has_agent
    elif RELATIVE in kinds:
        clause.subjects, clause.is_inferred = reader.antecedent(word, True), True
    elif PREPOSITION in kinds and (before or reader.has("to")):
        _subordinate(reader, before, clause)
    elif before and (CONJUNCTION in kinds or NEGATION in kinds or _is_listed(before, group, kinds)):
        first = _coordinate(reader, before, clause, is_bare, has_object, has_agent)
        if is_bare:
            is_like_first = first.is_passive and (clause.phrases is before.phrases or word.token.tag == "VBN")
            clause.is_passive = has_agent or is_like_first
            clause.has_either_voice = not has_object and (first.is_passive or is_participle) and not has_agent
            clause.auxiliary = first.auxiliary if clause.is_passive == first.is_passive else ""
    else:
        clause.is_finite, clause.is_inferred, clause.is_passive = False, True, clause.is_passive or is_bare
        clause.has_either_voice = is_bare and not is_participle
        _reduce(reader, clause, word)
    for link in reader.links:
        clause.status = DENIED if link.kind == NEGATION else lexicon.MOODS.get(link.text, clause.status)
    reader.begin(clause)


def _close_opening(reader: Reader, clause: Clause) -> None:
    opening = reader.openings.pop()
    clause.subjects, clause.phrases, clause.is_finite = opening.subjects, opening.phrases, True
    if any(subject.is_denied for subject in clause.subjects):
        clause.status = DENIED
    elif opening.status != ASSERTED:
        clause.status = opening.status
    for waiting in opening.waiting:
        waiting.subjects = clause.subjects
    if opening.is_main:
        if clause.status == ASSERTED and reader.main is None and reader.clauses:
            clause.status = CONDITIONAL if reader.clauses[0].status == CONDITIONAL else ASSERTED
        reader.main = clause


def _subordinate(reader: Reader, before: Clause | None, clause: Clause) -> None:
    """An infinitive or a gerund has the subject of the clause before it."""
    preposition, last = reader.links[-1].text, reader.last
    clause.is_finite, clause.is_inferred = False, True
    if before is None:
        clause.status = PLANNED
        return
    clause.subjects, before.is_cut = before.subjects, preposition not in ("before", "after")
    if preposition in lexicon.FACTUAL_PREPOSITIONS:
        clause.status = clause.status if before.status == ASSERTED else before.status
    elif preposition != "to":
        clause.status = CLAIMED
    elif before.lemma in lexicon.IMPLICATIVES and not before.objects:
        clause.status, clause.phrases = before.status, list(before.phrases)
    elif last and last.names and any(word.kind == RANK for word in last.words):
        clause.status = before.status  # "the first to win"
    else:
        clause.status = CLAIMED if before.is_passive else PLANNED
    if clause.verb.endswith("ing"):
        clause.completes = before, preposition


def _is_listed(before: Clause, group: VerbGroup, kinds: str) -> bool:
    """In a list of verbs, a comma stands for "and"."""
    if group.is_finite and (group.auxiliary or not is_past(group.word.text)):
        return True
    return kinds[:1] == COMMA and (group.word.token.dep == "conj" or not before.phrases)


def _coordinate(
    reader: Reader, before: Clause, clause: Clause, is_bare: bool, has_object: bool, has_agent: bool
) -> Clause:
    """Give the clause what it shares with the earlier one that it goes with, and return that."""
    word, first = clause.word, before
    assert word is not None
    if not clause.auxiliary and reader.last is None and word.kind != AUXILIARY and before.key != "be":
        clause.phrases = before.phrases  # "written and directed by"
    else:
        parsed = next((one for one in reader.clauses if one.word and one.word.index == word.token.head), None)
        parsed = parsed if word.token.dep == "conj" else None
        if clause.is_finite and not has_agent:
            is_reduced = is_bare and not has_object and parsed is before and before.is_passive
            first = parsed if parsed and (parsed.is_finite or is_reduced) else reader.main or before
        elif word.text.endswith("ing") or not before.is_passive:
            first = parsed or before
    clause.subjects, clause.is_finite, clause.is_inferred = first.subjects, first.is_finite, first.is_inferred
    if not first.subjects and reader.openings:
        reader.openings[-1].waiting.append(clause)
    elif reader.current is None:  # it takes the phrases that were put before it
        clause.phrases = reader.openings.pop().phrases
    # "Not A or B" denies both, and "not A and B" only the first.
    is_in_scope = (first.status != DENIED or reader.has("or") or reader.has("nor")) and not reader.has("but")
    if first.status != ASSERTED and is_in_scope and (not clause.auxiliary or first.status == CLAIMED):
        clause.status = first.status
    return first


def _reduce(reader: Reader, clause: Clause, word: Word) -> None:
    """A participle takes its subject from the phrase before it, or from the clause that it accompanies."""
    before, last, kinds = reader.current, reader.last, reader.kinds
    if before and not last and not kinds:  # "began selling", "denied selling"
        is_done = before.lemma in lexicon.IMPLICATIVES or before.key == "be" or clause.is_passive
        clause.subjects, clause.phrases, before.is_cut = before.subjects, list(before.phrases), True
        clause.status = before.status if is_done else CLAIMED
    elif last is None or (before is None and not reader.awaited and last in reader.phrases):
        if reader.openings:
            reader.openings[-1].waiting.append(clause)
        elif reader.main:
            clause.subjects = reader.main.subjects
    elif kinds and before and (not clause.is_passive or word.token.dep == "advcl" or SUBORDINATOR in kinds):
        clause.subjects = before.subjects
        clause.status = clause.status if before.status == DENIED else before.status
    else:
        clause.subjects = reader.antecedent(word, False)
