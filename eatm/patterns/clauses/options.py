"""The ways to generalise one part of a clause. What varies in its context becomes a slot."""

from operator import add
from typing import NamedTuple

from eatm.patterns.clauses import english, kinds
from eatm.patterns.clauses.clause import ASIDE, COPULA, CORE, GAP, WHEN, WITHIN, Clause, Part, Phrase
from eatm.patterns.clauses.contexts import COMMON, DEPTH, PROMINENT, TYPICAL, Context, Peers
from eatm.patterns.clauses.frames import BLANKS, NAME, OPEN, QUANTITY, RANK, Element, Segment
from eatm.patterns.clauses.words import ENT, Word

# "The leaves are {description}" says so little that it takes so many times the usual support.
_LIGHT_VERB_FACTOR = 5
_DEMONYM = BLANKS[kinds.DEMONYM]


class Option(NamedTuple):
    """One way to generalise a part with what hangs on it, and the words that this accounts for."""

    segments: tuple[Segment, ...] = ()
    slots: tuple[Word, ...] = ()
    literals: tuple[Word, ...] = ()

    def then(self, other: "Option") -> "Option":
        return Option(*map(add, self, other))


_REGION = Option((Segment(WITHIN, (NAME,)),))


class Spot(NamedTuple):
    """A part in its clause and its context, and the terms on which it is generalised."""

    clause: Clause
    part: Part
    parent: Part | None
    context: Context
    min_support: int
    about_people: bool

    @property
    def phrase(self) -> Phrase:
        return self.part.items[0]

    @property
    def defines(self) -> bool:
        """Whether this is what the entity is said to be."""
        return self.part is self.clause.core and self.clause.defines_entity

    def slot(self, *elements: Element) -> Option:
        """The option in which the head is a slot."""
        return Option((Segment(self.part.marker, elements),), (self.part.head,))


def options(spot: Spot, depth: int = DEPTH) -> list[Option]:
    part, phrase, context = spot.part, spot.phrase, spot.context
    head = phrase.head
    if (
        context.size < spot.min_support
        or not _is_wording(part.marker)
        or phrase.words[0].tag in ("PRP", "VB", "VBN")
    ):
        return []
    if lead := phrase.naming_words():
        return [spot.slot(*(word.key for word in lead[-2:]), OPEN)]
    peers = context.peers(phrase)
    is_frequent = len(peers.phrases) >= spot.min_support
    child = next((child for child in phrase.children[:1] if child.marker != ASIDE), None)
    tails = []
    if child and child.marker != WITHIN and depth and is_frequent:
        tails = options(
            spot._replace(part=child, parent=part, context=peers.children[child.marker]), depth - 1
        )

    if head.kind is kinds.PLAIN:
        is_prominent = is_frequent and context.share(head.key) >= PROMINENT
        opens = _definitions(spot, child) if spot.defines else [] if is_prominent else _open(spot, child)
        if not is_frequent or (opens and not (is_prominent or tails)):
            return opens
        literals = _literal(spot, peers)
        if child or peers.needs_complement:
            literals = [option.then(tail) for option in literals for tail in tails]
        return literals + opens

    is_among_nouns = head.kind is kinds.NAME and context.names < COMMON * context.size
    if is_among_nouns and not spot.defines and (opens := _open(spot, child)):
        return opens
    option = _closed(spot, peers) if is_frequent else None
    if option is None:
        return []
    if (
        head.kind is kinds.DIRECTION
        or part.marker == "between"
        or (
            part.marker == "from"
            and (head.kind is kinds.DATE or (peers.needs_complement and not peers.has_regions))
        )
    ):
        return [option.then(tail) for tail in tails]
    # The matcher does without the wider place, so one frame serves for both.
    has_region = peers.has_regions and peers.children[WITHIN].names >= spot.min_support
    return [option.then(_REGION) if has_region else option]


def _is_wording(marker: str) -> bool:
    """Two prepositions in a row have mostly lost a word between them, but not so in "grew up in"."""
    first, _, second = marker.partition(" ")
    is_idiom = (
        first in english.PARTICLES or marker in english.LONG_PREPOSITIONS or marker in ("as of", "to as")
    )
    return marker not in (ASIDE, GAP, "including", "such as") and (not second or is_idiom)


def _closed(spot: Spot, peers: Peers) -> Option | None:
    """A slot for a name, date, quantity or direction, and what stays before it: "the genus {genus}"."""
    phrase, marker = spot.phrase, spot.part.marker
    *modifiers, head = phrase.words
    blank = BLANKS[head.kind]
    if head.kind in (kinds.ENTITY, kinds.ORDINAL) or (spot.defines and head.kind is not kinds.DIRECTION):
        return None
    if head.kind is kinds.DATE and marker != WHEN and marker not in english.TEMPORALS:
        return None
    if phrase.is_verbal:
        return spot.slot(modifiers[0].key, blank) if len(modifiers) == 1 else None
    if head.kind is kinds.DIRECTION and QUANTITY in peers.richest_shapes[False]:
        distance = [word for word in modifiers[-1:] if word.kind is kinds.QUANTITY]
        return spot.slot(QUANTITY, blank)._replace(slots=(*distance, head))
    if modifiers and modifiers[-1].tag == "NN" and head.kind is kinds.NAME and marker != "by":
        is_introduced = phrase.determiner == "the" or marker == "in"
        if is_introduced and (len(modifiers) == 1 or modifiers[-1].text in peers.classifiers):
            return spot.slot(modifiers[-1].key, blank)
    return spot.slot(blank)


def _definitions(spot: Spot, child: Part | None) -> list[Option]:
    """Slots for what the entity is: "is a {nationality} {occupation}"."""
    phrase, context = spot.phrase, spot.context
    if context.has_set_phrase and not spot.about_people:
        is_other = context.share(phrase.head.key) < PROMINENT and phrase.head.text not in english.PARTITIVES
        return [spot.slot(OPEN)] if is_other else []
    if child or phrase.determiner not in ("a", "an"):
        return []
    modifiers = tuple(word for word in phrase.words[:-1] if word.kind is kinds.PLAIN)
    if context.has_nationalities:
        demonyms = [word for word in phrase.words if word.kind is kinds.DEMONYM][:1]
        return [Option((Segment(CORE, (_DEMONYM, OPEN), "a"),), (*demonyms, phrase.head), modifiers)]
    return [Option((Segment(CORE, (OPEN,), "a"),), (phrase.head,), modifiers)]


def _open(spot: Spot, child: Part | None) -> list[Option]:
    is_hollow = spot.part.head.text in english.PARTITIVES and child is None
    return [spot.slot(OPEN)] if not is_hollow and _is_telling(spot) else []


def _is_telling(spot: Spot) -> bool:
    """Whether a slot for any noun phrase would say something here, as it does in "feeds on {food}"."""
    clause, part, parent, context, min_support, about_people = spot
    names, is_adjective = context.names / context.size, part.head.tag.startswith("JJ")
    if parent:
        is_complement = parent.head.kind is kinds.PLAIN and part.marker in ("of", "in", "to", "on")
        is_counted = spot.phrase.words[0].kind is kinds.QUANTITY
        return is_complement and names < COMMON and not (is_adjective or is_counted)
    if context.has_set_phrase or (is_adjective and (clause.predicate, part.marker) != (COPULA, CORE)):
        return False
    if part is not clause.parts[0]:
        is_topic = part.marker in ("for", "about", "to") or (
            part.marker == "in" and not spot.phrase.determiner
        )
        return is_topic and clause.core is not None and part is clause.parts[1] and names < COMMON
    # Named places and others ("in woodland") go to different slots.
    if names >= (TYPICAL if part.marker in ("in", "on") else COMMON):
        return False
    verb, is_passive = clause.predicate
    if verb not in english.LIGHT_STEMS or (is_passive and part.marker != CORE):
        return True
    is_wanted = clause.topic != ENT or not about_people or verb == english.stem("become")
    return is_wanted and context.size >= _LIGHT_VERB_FACTOR * min_support


def _literal(spot: Spot, peers: Peers) -> list[Option]:
    """The head stays, with its typical modifiers. Other modifiers become slots, or are left out."""
    head, marker = spot.part.head, spot.part.marker
    is_filler = head.text in english.PARTITIVES and head.text not in ("one", "part")
    takes_adjective = marker == CORE and (
        spot.clause.predicate == COPULA or spot.clause.verb.passive or "-" in head.text
    )
    is_misread = (head.tag.startswith("JJ") and not takes_adjective) or (spot.defines and head.tag == "NNS")
    if spot.phrase.is_verbal or is_filler or is_misread:
        return []
    own = peers.shape(spot.phrase)
    blanks = {element for element in own if not isinstance(element, str)}
    if spot.defines:
        # The matcher fills those slots of a definition that a sentence has, so one shape serves for many.
        unwanted = (QUANTITY, NAME, OPEN) if spot.about_people else (QUANTITY, NAME)
        richest = peers.richest_shapes[RANK in own]
        shape = tuple(e for e in richest if e not in unwanted and (e in own or not isinstance(e, str)))
    else:
        is_counted = QUANTITY in blanks and head.tag != "NN"
        kept = QUANTITY if is_counted else None if peers.stands_bare else peers.main_blank
        if kept not in (None, *blanks):
            return []
        shape = tuple(e for e in own if e not in blanks or e == kept)
    slots = tuple(own[element] for element in shape if element in blanks)
    return [Option((Segment(marker, (*shape, head.key)),), slots, (head,))]
