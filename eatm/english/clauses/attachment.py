"""Where a phrase belongs. Word order decides, and the parse is asked where that leaves a doubt."""

from dataclasses import replace

from eatm.english import lexicon
from eatm.english.clauses.clause import (
    ASSERTED,
    CLAIMED,
    CONDITIONAL,
    CORE,
    DENIED,
    LOOSE,
    WITHIN,
    Clause,
    Phrase,
    Word,
    copula,
)
from eatm.english.clauses.letters import (
    ADVERB,
    COLON,
    COMMA,
    CONJUNCTION,
    NEGATION,
    PREPOSITION,
    PRONOUN,
    RELATIVE,
    STOP,
    SUBORDINATOR,
)
from eatm.english.clauses.reader import LOOKAHEAD, Opening, Reader
from eatm.english.value_grammar import ADJECTIVE, DATE, DIRECTION, ENTITY, NAME, NOUN, QUANTITY

_LISTING = frozenset([CONJUNCTION, COMMA, COLON, NEGATION])


def place_phrase(reader: Reader, phrase: Phrase) -> None:
    kinds, last, head = reader.kinds, reader.last, phrase.words[-1]
    if phrase.owner and phrase.owner[0].text == "whose":
        phrase.owner = next((one.words[-1:] for one in reader.antecedent(head, True)), phrase.owner)
        reader.open(Opening(is_main=False))
    elif kinds and kinds != PREPOSITION:
        _end_clause(reader)
    _mark(reader, phrase)
    if last and _adds_to(last, phrase):
        is_empty = all(word.text in lexicon.VAGUE or word.kind == QUANTITY for word in last.words[:-1])
        last.is_denied |= (
            is_empty and phrase.marker in lexicon.EXEMPLIFYING and (len(last.words) > 1 or COMMA not in kinds)
        )
        phrase.marker, phrase.parent, phrase.follows = last.marker, last.parent, last
        reader.phrases.append(phrase)
    elif phrase.marker:
        _hang(reader, phrase)
    elif head.kind == ADJECTIVE and _is_postposed(reader, phrase):
        subjects = reader.antecedent(head, False)
        reader.begin(replace(copula(phrase, phrase), subjects=subjects))
        phrase.names = None
    elif reader.current is None or ((kinds or head.kind in (ENTITY, PRONOUN)) and reader.is_subject(phrase)):
        _take_as_subject(reader, phrase)
    elif last and not _LISTING.isdisjoint(kinds):
        _continue_list(reader, phrase, last)
    else:
        _take_as_complement(reader.current, phrase, last)


def _end_clause(reader: Reader) -> None:
    """Open a new clause if the small words call for one."""
    kinds, current = reader.kinds, reader.current
    if RELATIVE in kinds or SUBORDINATOR in kinds:
        is_conditional = any(lexicon.MOODS.get(link.text) == CONDITIONAL for link in reader.links)
        status = CONDITIONAL if is_conditional else CLAIMED if reader.has("that") else ASSERTED
        opening = Opening(status, is_main=False)
        if reader.has("where") and reader.last and reader.last.head.kind == NAME:
            opening.phrases.append(reader.last.moved("in"))
        if current:
            current.is_cut |= reader.has("that") and COMMA not in kinds
            if is_conditional and current is reader.main and not reader.has("whether"):
                current.status = CONDITIONAL
        reader.open(opening)
    elif current and STOP in kinds and not reader.awaited and reader.verb_comes():
        reader.open(Opening())
    elif current and CONJUNCTION in kinds and PREPOSITION in kinds and reader.verb_comes(PREPOSITION + COMMA):
        reader.open(Opening())  # "and in 1950 she moved"


def _mark(reader: Reader, phrase: Phrase) -> None:
    kinds, links, current = reader.kinds, reader.links, reader.current
    if kinds[-1:] == PREPOSITION:
        if not (links[-1].token.dep == "mark" and reader.is_subject(phrase)):
            is_double = kinds[-2:-1] == PREPOSITION and links[-2].index + 1 == links[-1].index
            phrase.marker = f"{links[-2].text} {links[-1].text}" if is_double else links[-1].text
        if len(phrase.words) == 1 and phrase.head.text in lexicon.IDIOMATIC and not phrase.article:
            phrase.marker = LOOSE
    elif phrase.head.kind == DATE and not phrase.article and COMMA not in kinds and CONJUNCTION not in kinds:
        is_complement = current and current.key == "be" and not current.phrases
        phrase.marker = CORE if is_complement else "in"  # "born 4 May 1901"
    if NEGATION in kinds and phrase.marker in ("until", "till"):
        phrase.marker = "in"
    elif NEGATION in kinds:
        phrase.is_denied = True
    elif kinds == ADVERB and current and current.key == "be" and phrase.words[0].kind != QUANTITY:
        phrase.is_denied |= lexicon.MOODS[links[0].text] == DENIED  # "is hardly new"


def _adds_to(last: Phrase, phrase: Phrase) -> bool:
    """As in "crops such as hops" and "honey, along with juniper"."""
    if phrase.marker in lexicon.EXEMPLIFYING:
        return last.head.token.tag == "NNS" and last.parent is None
    return phrase.marker in ("along with", "together with") and last.head.kind == phrase.head.kind == NOUN


def _is_postposed(reader: Reader, adjective: Phrase) -> bool:
    """As in "a plant native to Peru"."""
    follows_noun = reader.last is not None and reader.last.head.kind in (NOUN, NAME, ENTITY)
    return (
        follows_noun
        and reader.kinds in ("", COMMA)
        and not adjective.article
        and reader.precedes_preposition()
    )


def _take_as_subject(reader: Reader, phrase: Phrase) -> None:
    kinds, current, last = reader.kinds, reader.current, reader.last
    is_waited_for = bool(reader.openings and reader.openings[-1].waiting and not reader.awaited)
    if not is_waited_for and (not reader.openings or (current and (reader.awaited or current.is_finite))):
        status = ASSERTED
        if current and not kinds and last is None:  # "He said it was"
            current.is_cut, status = True, CLAIMED
        elif current and current.status in (CLAIMED, CONDITIONAL) and kinds == CONJUNCTION:
            status = ASSERTED if reader.has("but") else current.status
        reader.open(Opening(status, is_main=kinds[-1:] != PREPOSITION))
    opening, reader.current = reader.openings[-1], None
    if opening.subjects:
        _add_to_subject(reader, opening, phrase)
    elif (
        last in opening.phrases
        and last
        and kinds
        and not reader.is_subject(phrase)
        and _is_alike(last, phrase)
    ):
        _continue_list(reader, phrase, last)
    else:
        opening.subjects.append(phrase)


def _is_alike(last: Phrase, phrase: Phrase) -> bool:
    return last.head.kind == phrase.head.kind and (phrase.head.kind == NAME or phrase.is_denied)


def _add_to_subject(reader: Reader, opening: Opening, phrase: Phrase) -> None:
    """A phrase after a subject is another one, another description of it, or the real one."""
    first, previous, kinds, head = opening.subjects[0], opening.subjects[-1], reader.kinds, phrase.head
    is_beside = kinds == COMMA and reader.last is previous
    if CONJUNCTION in kinds or NEGATION in kinds or (is_beside and head.kind != NOUN and reader.list_end()):
        phrase.follows = previous
        opening.subjects.append(phrase)
    elif head.kind in (ENTITY, PRONOUN):
        is_description = first.head.kind == NOUN and first.article and first.head.token.dep != "npadvmod"
        if is_description and head.kind == ENTITY:  # "A native of Oslo, she"
            own = [one for one in opening.phrases if one.head.start > first.head.start]
            reader.clauses.append(replace(copula(phrase, first), phrases=[*opening.subjects, *own]))
            opening.phrases = [one for one in opening.phrases if one not in own]
        opening.subjects[:] = [phrase]
    elif is_beside and ((head.kind == NOUN and phrase.article) or _is_post(reader, previous, head)):
        reader.begin(copula(previous, phrase))
    elif is_beside and head.kind == NAME and previous.head.kind == NOUN:  # "Its inventor, Ida Voss,"
        reader.clauses.append(copula(previous, phrase))
        phrase.names = None
    elif head.token.dep.startswith("nsubj") and not first.is_entity:
        opening.subjects[:] = [phrase]


def _is_post(reader: Reader, subject: Phrase, head: Word) -> bool:
    """One needs no article: "Voss, chair of the board," and "Voss, CEO of Acme,"."""
    following = next(iter(reader.chunks[reader.at + 1 :][:1]), None)
    is_completed = isinstance(following, Word) and following.text in ("of", "at")
    return subject.is_entity and is_completed and (head.kind == NOUN or head.text.isupper())


def _take_as_complement(clause: Clause, phrase: Phrase, last: Phrase | None) -> None:
    kind = phrase.head.kind
    if last is None:
        if clause.key == "be" and kind == NOUN and clause.subjects and clause.subject.head.token.tag != "EX":
            phrase.names = phrase.names or clause.subject
    elif last.head.kind == QUANTITY and kind == ADJECTIVE and last in clause.phrases:  # "3 m long"
        clause.phrases.remove(last)
        phrase.words[:0], phrase.marker, phrase.parent = last.words, last.marker, last.parent
    elif (last.marker and last.head.kind != DATE) or (not last.marker and kind in (QUANTITY, ADJECTIVE)):
        phrase.marker, phrase.parent = (CORE, None) if kind == DIRECTION else (LOOSE, last)
    clause.phrases.append(phrase)


def _hang(reader: Reader, phrase: Phrase) -> None:
    """A phrase with a preposition hangs on the verb, unless it completes a common noun before it."""
    last, phrases = reader.last, reader.phrases
    if reader.current and CONJUNCTION in reader.kinds:
        earlier = (one for one in reversed(phrases) if one.marker == phrase.marker and one.parent is None)
        phrases = _repeat(reader, reader.current, next(earlier, None))
    elif last and reader.kinds[:1] == PREPOSITION and (last in phrases or not reader.current):
        if (
            phrase.marker == "of"
            or last.head.kind == ADJECTIVE
            or (not reader.current and last in reader.awaited)
        ):
            phrase.parent = last
        elif phrase.head.kind != DATE:
            host: Phrase | None = last
            while host and not host.words[0].index <= reader.links[0].token.head <= host.words[-1].index:
                host = host.parent
            while host and host.head.kind not in (NOUN, ADJECTIVE):
                host = host.parent
            phrase.parent = host
    phrases.append(phrase)


def _repeat(reader: Reader, clause: Clause, item: Phrase | None) -> list[Phrase]:
    """Begin a clause with the same verb and what precedes `item`: "taught at X in 1950 and at Y in 1960"."""
    is_corrected = clause.status == DENIED and reader.has("but")  # "not in Dublin but in Cork"
    item = item or (clause.phrases[0] if is_corrected and clause.phrases else None)
    if item is None:
        return clause.phrases
    while item.follows and item.follows in clause.phrases:
        item = item.follows
    shared = clause.phrases[: clause.phrases.index(item)]
    reader.begin(
        replace(clause, phrases=shared, status=ASSERTED if is_corrected else clause.status, is_cut=False)
    )
    return shared


def _continue_list(reader: Reader, phrase: Phrase, last: Phrase) -> None:
    phrases = reader.phrases
    if (
        CONJUNCTION not in reader.kinds
        and NEGATION not in reader.kinds
        and _stands_beside(reader, phrase, last)
    ):
        phrases.append(phrase)
        return
    item = max(reversed(phrases[-LOOKAHEAD:]), key=lambda one: _likeness(one, phrase), default=last)
    following = reader.ahead()
    is_parallel = isinstance(following, Word) and following.text == last.marker and last.marker != "of"
    if is_parallel and phrases[1:][-1:] == [last] and phrases[-2].head.kind == phrase.head.kind:
        item = phrases[-2]  # "Ola as Hamlet, Ida as Ophelia"
    phrase.marker, phrase.parent, phrase.names = item.marker, item.parent, item.names
    if item.names and phrase.head.kind == ADJECTIVE and reader.kinds == COMMA and reader.list_end():
        phrase.words[-1] = replace(phrase.head, kind=NOUN)  # "a physicist, mathematician and poet"
    phrase.is_denied |= item.is_denied and not reader.has("but")
    between = phrases[phrases.index(item) + 1 :] if item in phrases else []
    is_apart = item.parent is None and any(one.marker != WITHIN and not one.follows for one in between)
    if reader.current and item in phrases and (is_apart or reader.has("but")):
        phrases = _repeat(reader, reader.current, item)
    else:
        phrase.follows = last if last.marker == item.marker and last.parent is item.parent else item
    phrases.append(phrase)


def _stands_beside(reader: Reader, phrase: Phrase, last: Phrase) -> bool:
    """Place what follows a comma or a colon and is no item of a list: a name, a wider place, a remark."""
    kind, has_colon = phrase.head.kind, COLON in reader.kinds
    if has_colon or (last.head.kind == NOUN and kind == NAME and last.follows is None):
        phrase.marker, phrase.parent = last.marker, last.parent  # "three ports: Bergen", "his wife, Ida"
        if not has_colon:
            phrase.words[:0], phrase.article, phrase.owner = last.words, last.article, last.owner
        if last in reader.phrases and (has_colon or not last.names):
            reader.phrases.remove(last)
        return True
    are_names = kind == last.head.kind == NAME
    is_place = are_names and phrase.head.token.ner.endswith(("GPE", "LOC"))
    if (end := reader.list_end()) and not (is_place and _has_wider_place(reader, end)):
        return False
    if are_names and (is_place or last.marker in lexicon.LOCATIVES or last.marker == WITHIN):
        phrase.marker, phrase.parent = WITHIN, last.parent if last.marker == WITHIN else last
    elif kind == last.head.kind and not (are_names and len(phrase.words) > 1):
        return False
    elif kind in (DIRECTION, DATE):
        phrase.marker = "in" if kind == DATE else CORE
    else:
        phrase.marker, phrase.parent = LOOSE, last
    return True


def _has_wider_place(reader: Reader, steps: int) -> bool:
    """The last item of "Paris, France and Oslo, Norway" shows that the list is one of pairs."""
    comma, wider = reader.ahead(steps + 1), reader.ahead(steps + 2)
    return getattr(comma, "kind", "") == COMMA and isinstance(wider, Phrase) and wider.head.kind == NAME


def _likeness(item: Phrase, phrase: Phrase) -> float:
    """How well `phrase` would go on with the list of `item`."""
    token = phrase.words[-1].token
    is_parsed_so = token.dep == "conj" and item.words[0].index <= token.head <= item.words[-1].index
    is_alike = item.words[-1].kind == phrase.words[-1].kind
    return 2 * is_alike + 1.5 * is_parsed_so + (item.article == phrase.article) - 3 * (item.marker == WITHIN)
