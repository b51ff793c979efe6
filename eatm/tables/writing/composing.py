"""From a row's clauses to prose: which are joined, and what each sentence calls the entity."""

import re
from collections.abc import Iterator, Sequence

from eatm.english import lexicon
from eatm.english.morphology import is_past, plural_verb
from eatm.tables.writing.persona import Persona
from eatm.tables.writing.predicates import ENTITY
from eatm.tables.writing.suitability import goes_on, is_number

_LONGEST_PAIR = 24  # words in two clauses that make one sentence
_LONGEST_HOST = 9  # words in a clause with an apposition that is joined to another
_SUBJECT = f"{ENTITY} "
_AND = " and "
_EVENT = re.compile(rf"{_SUBJECT}(?P<verb>died|was (?:\w+ed|born|built))(?P<rest> (?:in|on|by|at) .*)")
_PLACED = re.compile(rf"{_SUBJECT}(?:is|was)(?P<rest> (?:in|at|from|by) .*)")
_PASSIVE = re.compile(rf"{_SUBJECT}was (?=(?:\w+ed|\w+en|built|shot|made) )")
_COPULA = re.compile(rf"{_SUBJECT}(?:is|was) (?P<noun>(?:an?|the|one of|\w+(?<!ed)(?<!wn) (?:of|at)) .*?),?$")
_LAST_RESORT = f"{_SUBJECT}is described here"  # for an apposition with nothing else to hang on
_FIRST_VERB = re.compile(rf"(?<={_SUBJECT})(?P<adverb>also )?(?P<verb>[a-z]+s)(?= )")
_AUXILIARY = re.compile(r"(?:is|was|has) (?=\S)")


def compose(clauses: Sequence[str], persona: Persona, is_defined: bool) -> str:
    """If the entity `is_defined`, the first clause says what it is."""
    clauses, nouns = _merged(clauses, is_defined), list[str]()
    if persona.is_person and persona.is_alive is None:
        clauses, nouns = _apposed(clauses)
    alone = 1 if is_defined and not nouns else 0
    sentences = [*clauses[:alone], *_joined(clauses[alone:], len(nouns))]
    hosts = [at for at, sentence in enumerate(sentences) if sentence.startswith(_SUBJECT)]
    asides = dict(zip(hosts, nouns, strict=False))
    return " ".join(_sentence(one, turn, asides.get(turn), persona) for turn, one in enumerate(sentences))


def _apposed(clauses: Sequence[str]) -> tuple[list[str], list[str]]:
    """The clauses that stay, and the nouns of those that become appositions, one to a sentence.

    Both "is a judge" and "was a judge" would say whether she is alive.
    """
    copulas = list(filter(None, map(_COPULA.match, clauses)))
    hosts = sum(clause.startswith(_SUBJECT) for clause in clauses) - len(copulas)
    apposed = copulas[: max(min(len(copulas), (hosts + len(copulas)) // 2), 1)]
    staying = [clause for clause in clauses if all(clause is not one.string for one in apposed)]
    if apposed:
        first = next((clause for clause in staying if clause.startswith(_SUBJECT)), _LAST_RESORT)
        staying = [first, *(clause for clause in staying if clause is not first)]
    return staying, [one["noun"] for one in apposed]


def _merged(clauses: Sequence[str], is_defined: bool) -> list[str]:
    """One event is one clause, as in "was born in 1950 in Oslo", and so is "is a town in Peru"."""
    merged: list[str] = []
    events: dict[str, tuple[int, bool]] = {}
    for clause in clauses:
        if is_defined and len(merged) == 1 and (placed := _PLACED.match(clause)) and not goes_on(merged[0]):
            merged[0] += placed["rest"]
            continue
        if (event := _EVENT.match(clause)) and _AND not in clause:
            is_date = is_number(event["rest"][4:].removeprefix("the ").rstrip(","))
            at, was_date = events.get(event["verb"], (0, is_date))
            if was_date != is_date:
                merged[at] += event["rest"]
                del events[event["verb"]]
                continue
            events.setdefault(event["verb"], (len(merged), is_date))
        merged.append(clause)
    return merged


def _joined(clauses: Sequence[str], hosts: int) -> Iterator[str]:
    """Pairs of short clauses, as long as enough sentences remain to be `hosts` of appositions."""
    waiting = list(clauses)
    spare = sum(clause.startswith(_SUBJECT) for clause in clauses) - hosts
    while waiting:
        first, hosts = waiting.pop(0), hosts - 1
        is_free = spare > 0 and (hosts < 0 or first.count(" ") <= _LONGEST_HOST)
        if waiting and is_free and _may_join(first, waiting[0]):
            second = waiting.pop(0)
            second = _PASSIVE.sub("", second) if _PASSIVE.match(first) else second
            first, spare = f"{first}{_AND}{second}", spare - 1
        yield first


def _may_join(first: str, second: str) -> bool:
    if not (first.startswith(_SUBJECT) and second.startswith(_SUBJECT)) or _AND in first or " also " in first:
        return False
    # In "directed by Voss and stars Ash", a reader takes the verb for a noun.
    verb = second.removeprefix(f"{_SUBJECT}also ").removeprefix(_SUBJECT).split()[0]
    if not (verb in lexicon.AUXILIARIES or is_past(verb)):
        return False
    verbs = [
        [word for word in one.split()[1:4] if word not in lexicon.BE | {"also"}][:1]
        for one in (first, second)
    ]
    return verbs[0] != verbs[1] and first.count(" ") + second.count(" ") < _LONGEST_PAIR


def with_also(clause: str) -> str:
    """For a clause that says more with the wording of the one before."""
    if not clause.startswith(_SUBJECT):
        return clause
    auxiliary = _AUXILIARY.match(clause, len(_SUBJECT))
    at = auxiliary.end() if auxiliary and not auxiliary[0].startswith("has") else len(_SUBJECT)
    return f"{clause[:at]}also {clause[at:]}"


def _sentence(text: str, turn: int, aside: str | None, persona: Persona) -> str:
    text = text.rstrip(",")
    if not turn and ENTITY not in text and text.startswith("The "):
        text = f"{ENTITY}'s {text.removeprefix('The ')}"
    subject = persona.name if not turn else (persona.short or persona.name) if aside else persona.later(turn)
    if text.startswith(_SUBJECT):
        if subject == "they":
            text = _FIRST_VERB.sub(_in_plural, text)
        predicate = text.removeprefix(_SUBJECT).replace(_AND + _SUBJECT, _AND)
        text = f"{subject}{f', {aside},' if aside else ''} {predicate}"
        subject = persona.pronoun or persona.short or persona.name
    text = text.replace(f"{ENTITY}'s", persona.owning(subject)).replace(ENTITY, persona.as_object(subject))
    first = text.split()[0]
    is_spelled_so = first[1:] != first[1:].lower()  # "eBay"
    return (text if is_spelled_so else text[0].upper() + text[1:]) + "." * (
        not text.endswith((".", "?", "!"))
    )


def _in_plural(found: re.Match[str]) -> str:
    return (found["adverb"] or "") + plural_verb(found["verb"])
