"""The wordings of a template that are fit to write with, and what each of their slots is in its clause."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from eatm.english import lexicon
from eatm.english.clauses.clause import ENT
from eatm.english.morphology import is_adverb, is_past, stem
from eatm.patterns.blanks import implied_type
from eatm.patterns.frames import ANYTHING
from eatm.patterns.notation import NAMED_SLOT, slot_names, slots_in_order, with_entity
from eatm.patterns.renaming import with_variants_in_step
from eatm.patterns.template import Pattern, Slot, Template

# What a slot is: a whole phrase, what the entity is "a", the rest of another phrase that the wording begins,
# a word before a noun, or a wider place.
PHRASE, KIND, COMPLETION, MODIFIER, REGION = "phrase", "kind", "completion", "modifier", "region"

_LIGHT_VERBS = frozenset(map(stem, ("be", "have", "become")))
_COPULA = re.compile(rf"{ENT} (?:is|was) (?:an?|the) (?:(?P<slot>\{{)|(?P<noun>\w+))")
_DEFINING = re.compile(rf"{ENT} (?:is|was) an? ")
_FUNCTION_WORDS = (
    lexicon.PREPOSITIONS | lexicon.ARTICLES | lexicon.POSSESSIVES | lexicon.AUXILIARIES | lexicon.RELATIVES
) | {"and", "or", "not", "s"}
_WORD = re.compile(r"\{[^{}]*\}|\w+(?:-\w+)*")
_VERB_GROUP = re.compile(
    rf"{ENT} (?P<verb>(?:[a-z-]+ )*?)(?=\{{|(?:{'|'.join(_FUNCTION_WORDS - lexicon.AUXILIARIES)}) )"
)


@dataclass(frozen=True)
class Gap:
    """A slot in its place.

    Attributes:
        context: as `english.articles` takes it.
        rival: the field that says what the entity is, if this slot could be taken to say the same.
    """

    field: str
    slot: Slot
    type: str
    role: str
    context: str
    is_optional: bool
    rival: str | None

    @property
    def has_light_verb(self) -> bool:
        return self.context in _LIGHT_VERBS

    @cached_property
    def takes_common_words(self) -> bool:
        return self.role == KIND or (bool(self.slot.examples) and all(map(str.islower, self.slot.examples)))


@dataclass(frozen=True, eq=False)
class Mould:
    """A wording, which is `literals[0]`, `gaps[0]`, `literals[1]` and so on.

    Attributes:
        position: its pattern's, in the template.
        distance: how far it is from its pattern's text, for a choice among variants.
        needs: the fields without which it cannot be written.
        is_defining: it says what the entity is, as "ENT is a {type}" and "ENT is the {rank} album" do.
    """

    position: int
    pattern: Pattern
    literals: tuple[str, ...]
    gaps: tuple[Gap, ...]
    distance: int
    needs: frozenset[str]
    is_defining: bool


def moulds_of(template: Template) -> list[Mould]:
    patterns = [pattern for aspect in template.aspects for pattern in aspect.patterns]
    # What most entities are called, as "band" in "ENT is a {genre} band", goes without saying.
    common = max((pattern.support for pattern in patterns), default=0) / 2
    defining = (one.text for one in patterns if one.support >= common and _DEFINING.match(one.text))
    category = {noun for text in defining for noun in _nouns(text)}
    moulds = [
        mould for position, one in enumerate(patterns) for mould in _closest(_moulds(position, one, category))
    ]
    kind = next((gap.field for mould in moulds for gap in mould.gaps if gap.role == KIND), None)
    return [_with_rival(mould, kind) for mould in moulds]


def _moulds(position: int, pattern: Pattern, category: set[str]) -> Iterator[Mould]:
    texts = [
        with_entity(one).rstrip(". ") for one in (pattern.text, *with_variants_in_step(pattern).variants)
    ]
    modifiers: set[str] = set()  # in the pattern's text
    for number, text in enumerate(texts):
        names = slot_names(text)
        if None in names or not (names or pattern.sets) or ANYTHING in _words(text):
            continue
        literals = tuple(NAMED_SLOT.split(text)[::2])
        gaps = tuple(_gaps(literals, slots_in_order(text, pattern.slots), _verb(text)))
        modifiers |= {gap.field for gap in gaps if gap.role == MODIFIER and not number}
        lacks_noun = any(gap.role == KIND and gap.field in modifiers for gap in gaps)
        if not pattern.support or (not lacks_noun and _is_sound(text, gaps, texts, category)):
            needs = {gap.field for gap in gaps if not gap.is_optional} | set(dict(pattern.sets))
            distance = number and _distance(text, texts[0])
            opening = _COPULA.match(text)
            is_defining = bool(opening and (opening["slot"] or stem(opening["noun"]) in category))
            yield Mould(position, pattern, literals, gaps, distance, frozenset(needs), is_defining)


def _closest(moulds: Iterable[Mould]) -> Iterable[Mould]:
    """Of a pattern's wordings that take the same cells in the same way, only one would ever be chosen."""
    found: dict[tuple[object, ...], Mould] = {}
    for mould in sorted(moulds, key=lambda one: one.distance):
        found.setdefault(tuple((gap.field, gap.role, gap.is_optional) for gap in mould.gaps), mould)
    return found.values()


def _with_rival(mould: Mould, kind: str | None) -> Mould:
    """A learned "ENT is {description}" holds what "ENT is a {type}" has left over."""
    if mould.literals not in ((f"{ENT} is ", ""), (f"{ENT} was ", "")) or not mould.pattern.support:
        return mould
    return replace(mould, gaps=(replace(mould.gaps[0], rival=kind),))


def _words(text: str) -> list[str]:
    return [word if word[0] == "{" else word.lower() for word in _WORD.findall(text)]


def _gaps(literals: Sequence[str], slots: Sequence[Slot], verb: str) -> Iterator[Gap]:
    is_kind = bool(_DEFINING.fullmatch(literals[0]))
    for at, slot in enumerate(slots):
        before, after = literals[at], literals[at + 1]
        *_, earlier, last = "", "", *_words(before)
        following = next(iter(_words(after)), "") if after.startswith((" ", "-")) else ""
        is_first = not at and not before
        if at and before == ", ":
            role = REGION
        elif not is_first and ((after == " ") or (following and not _is_link(following))):
            role = MODIFIER
        elif is_first or (before.endswith(" ") and _is_link(last, earlier)):
            role = PHRASE
        else:
            role = KIND if is_kind else COMPLETION
        is_kind &= after == " "
        is_spare = role == MODIFIER and len(slots) > 1 and last != "the" and not after.startswith("-")
        context = f"{verb} {last}".strip() if last in lexicon.PREPOSITIONS else verb or stem(last)
        kind, is_optional = implied_type(slot) or slot.type, is_spare or role == REGION
        yield Gap(slot.name or "", slot, kind, role, context, is_optional, rival=None)


def _is_link(word: str, earlier: str | None = None) -> bool:
    """A preposition, a conjunction or a verb. Without the `earlier` word, one in -s is taken for a noun."""
    if word in _FUNCTION_WORDS or word in lexicon.PARTICLES:
        return earlier is None or word not in lexicon.ARTICLES | lexicon.POSSESSIVES | {"s"}
    if earlier is None:
        return is_adverb(word) or word in lexicon.DISTANT
    return earlier not in lexicon.ARTICLES and (is_past(word) or word.endswith("s") or earlier == ENT.lower())


def _verb(text: str) -> str:
    """The stem of the main verb, of a wording whose subject is the entity."""
    group = _VERB_GROUP.match(f"{text} {{")
    words = [word for word in (group["verb"].split() if group else ()) if not is_adverb(word)]
    auxiliaries = [word for word in words if word in lexicon.AUXILIARIES]
    verbs = [word for word in words[len(auxiliaries) :][:1] if not auxiliaries or is_past(word)]
    return stem((verbs or auxiliaries or [""])[-1])


def _after_verb(text: str) -> list[str]:
    words, verb = _words(text), _verb(text)
    return words[max((at for at, word in enumerate(words[:5]) if stem(word) == verb), default=0) + 1 :]


def _nouns(text: str) -> set[str]:
    """The stems of what it says besides its verb and its slots."""
    return {stem(word) for word in _after_verb(text) if word[0] != "{" and word not in _FUNCTION_WORDS}


def _is_sound(text: str, gaps: Sequence[Gap], texts: Sequence[str], category: set[str]) -> bool:
    """A learned wording may have been seen once, or be a scrap of its pattern: "ENT became at {place}".

    And it may say more than its field means, as "is a historic diner at" does of a location.
    """
    main, verb = texts[0], _verb(text)
    if not verb or not _verb(main):
        return (
            text == main or _words(text)[:2] == _words(main)[:2] or bool(verb and text.startswith(f"{ENT} "))
        )
    fields = {gap.field for gap in gaps}
    named = {stem(word) for field in fields for word in field.split("_")} | category
    peers = [one for one in texts if not fields.isdisjoint(slot_names(one))]
    if any(
        noun not in named and 2 * sum(noun in _nouns(one) for one in peers) <= len(peers)
        for noun in _nouns(text)
    ):
        return False
    if text.endswith("}") and f"{text[text.rindex('{') :]} of {{" in main:  # "ENT is {direction}"
        return False
    if all(gap.role == MODIFIER and gap.type != "quantity" for gap in gaps):
        return " the {" not in text and all(_verb(one) == verb for one in peers)
    (first, *_), (mains, second, *_) = (*_after_verb(text), ""), (*_after_verb(main), "", "")
    if first not in lexicon.PREPOSITIONS or first == mains:
        return True
    if verb == "be":
        return first == "by" or (first in ("in", "at", "from") and gaps[0].type == "place")
    is_passive = _words(text)[1] in lexicon.BE
    if mains not in lexicon.PREPOSITIONS:  # it lacks the pattern's object
        return is_passive and verb != _verb(main) and gaps[0].type != "date"
    is_when = mains in ("in", "on", "at", "by", "during") or "date" in second
    return verb != _verb(main) or is_when or gaps[0].field in second


def _distance(text: str, main: str) -> int:
    """The words that the pattern's text lacks, and the prepositions that it has otherwise."""
    words, mains = _words(text), _words(main)
    markers = dict(zip(mains[1:], mains, strict=False))
    moved = sum(markers.get(slot, word) != word for word, slot in pairwise(words) if slot[0] == "{")
    return (
        1 + len(set(words) - set(mains) - {"a", "an", "was", "is"}) + 2 * moved + (words[0] != mains[0]) * 2
    )
