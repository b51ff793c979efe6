"""The frames that a clause might be an instance of. What varies in the corpus becomes a slot."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import combinations, product
from operator import add
from typing import NamedTuple

from eatm.templates.clauses import english, kinds
from eatm.templates.clauses.clause import (
    ASIDE,
    COPULA,
    CORE,
    GAP,
    WHEN,
    WITHIN,
    Clause,
    Part,
    Phrase,
    Predicate,
)
from eatm.templates.clauses.contexts import COMMON, DEPTH, PROMINENT, TYPICAL, Context, Peers
from eatm.templates.clauses.frames import BLANKS, OPEN, Element, Frame, Segment, subject_article
from eatm.templates.clauses.words import ENT, Word


_INCOMPLETE_VERBS = frozenset(map(english.stem, "be have make take hold give become receive remain".split()))
_PARTS_READ = 6
_MOST_ADJUNCTS = 3
_MOST_SEGMENTS = 6
# "The leaves are {description}" says so little that it takes so many times the usual support.
_DESCRIPTION_FACTOR = 5
_SUBJECT_FACTOR = 2  # likewise for "The {part} ..."


class Option(NamedTuple):
    """One way to generalise a part with what hangs on it, and the words that this accounts for."""

    segments: tuple[Segment, ...] = ()
    slots: tuple[Word, ...] = ()
    literals: tuple[Word, ...] = ()
    regions: tuple[Word, ...] = ()  # the wider places after commas

    def then(self, other: "Option") -> "Option":
        return Option(*map(add, self, other))


class Instance(NamedTuple):
    """A clause under a frame. It is `whole` if the frame leaves out none of its parts."""

    clause: Clause
    option: Option
    whole: bool


class _Spot(NamedTuple):
    """A part in its clause and its context."""

    clause: Clause
    part: Part
    parent: Part | None
    context: Context

    @property
    def phrase(self) -> Phrase:
        return self.part.items[0]

    @property
    def defines(self) -> bool:
        """Whether this is what the entity is said to be."""
        return self.clause.defines_entity and self.part is self.clause.core

    def slot(self, *elements: Element) -> Option:
        """The option in which the head is a slot."""
        return Option((Segment(self.part.marker, elements),), (self.phrase.head,))


class Generaliser:
    """Counts what stands in each context of a corpus, and then generalises its clauses."""

    def __init__(self, clauses: Sequence[Clause], min_support: int, about_people: bool) -> None:
        self._min_support, self._about_people = min_support, about_people
        # By topic, predicate and marker. The subject has no marker.
        self._contexts: dict[tuple[str | None, Predicate, str | None], Context] = defaultdict(Context)
        self._uses = Counter((clause.topic, clause.predicate) for clause in clauses)
        for clause in clauses:
            for topic in self._topics(clause):
                self._contexts[topic, clause.predicate, None].add(clause.subject.items[0], depth=0)
                for part in clause.parts[:_PARTS_READ]:
                    self._contexts[topic, clause.predicate, part.marker].add(part.items[0])

    def _topics(self, clause: Clause) -> list[str]:
        """A subject that is rare with its verb also counts under its article, where it becomes a slot."""
        topic, article = clause.topic, subject_article(clause)
        is_rare = topic is None or self._uses[topic, clause.predicate] < _SUBJECT_FACTOR * self._min_support
        return [*([topic] if topic else []), *([f"({article})"] if article and is_rare else [])]

    def frames(self, clause: Clause) -> Iterator[tuple[Frame, Instance]]:
        """Every frame keeps the subject and the object. Of the other parts it keeps a few."""
        for topic in self._topics(clause):
            yield from self._frames(clause, topic)

    def _frames(self, clause: Clause, topic: str) -> Iterator[tuple[Frame, Instance]]:
        predicate = clause.predicate
        subject = self._subject(clause, topic)
        if subject is None or self._lacks_auxiliary(clause):
            return
        if (
            not (clause.core or predicate[1])
            and self._needs_object(topic, predicate)
            and clause.parts[:1]
            and clause.parts[0].head.kind is kinds.DATE
        ):
            return
        options = [
            self._options(_Spot(clause, part, None, self._contexts[topic, predicate, part.marker]))
            for part in clause.parts[:_PARTS_READ]
        ]
        required = [options.pop(0)] if clause.core else []
        optional = sorted(filter(None, options), key=lambda own: own[0].segments[0].marker)
        adjuncts = sum(part.marker not in (CORE, ASIDE) for part in clause.parts)
        for size in range(min(len(optional), _MOST_ADJUNCTS) + 1):
            for chosen in combinations(optional, size):
                for choice in product(*required, *chosen):
                    joined = reduce(Option.then, choice) if choice else Option()
                    frame = Frame(subject, predicate, joined.segments)
                    if _is_sound(frame):
                        yield frame, Instance(clause, joined, whole=size == adjuncts)

    def _subject(self, clause: Clause, topic: str) -> tuple[Segment, ...] | None:
        phrase, context = clause.subject.items[0], self._contexts[topic, clause.predicate, None]
        if context.size < self._min_support:
            return None
        if phrase.head.kind is kinds.ENTITY:
            return (Segment(CORE, (ENT,)),)
        # "The novel", where entities are novels, is another one and no part of this.
        is_another = self._contexts[ENT, COPULA, CORE].share(phrase.head.key) >= PROMINENT
        if is_another or len(clause.subject.items) > 1 or phrase.head.text in english.PARTITIVES:
            return None
        if self._about_people and not (topic == clause.topic and phrase.is_owned):
            return None  # "her research" is a part of a person, while "the firm" is none
        if topic != clause.topic:
            is_varied = context.size >= _SUBJECT_FACTOR * self._min_support
            return (
                (Segment(CORE, (BLANKS[phrase.head.kind],), subject_article(clause)),) if is_varied else None
            )
        literals = [element for element in context.peers(phrase).shape(phrase) if isinstance(element, str)]
        subject = Segment(CORE, (*literals, phrase.head.key))
        owner = next((part.head for part in phrase.children if part.marker == "of"), None)
        if owner is None or owner.kind is kinds.ENTITY:
            return (subject,)
        return (subject, Segment("of", (owner.key,))) if owner.kind is kinds.PLAIN else None

    def _needs_object(self, topic: str, predicate: Predicate) -> bool:
        return (
            self._contexts[topic, predicate, CORE].size
            >= TYPICAL * self._contexts[topic, predicate, None].size
        )

    def _lacks_auxiliary(self, clause: Clause) -> bool:
        """Whether an active clause is more likely a passive one: "it released in May"."""
        if not (clause.may_be_passive and clause.parts):
            return False
        active, passive = (
            self._contexts[clause.topic, (clause.predicate[0], voice), clause.parts[0].marker].size
            for voice in (False, True)
        )
        return passive > active

    def _options(self, spot: _Spot, depth: int = DEPTH) -> list[Option]:
        clause, part, _, context = spot
        phrase, head = spot.phrase, part.head
        if (
            not _is_wording(part.marker)
            or context.size < self._min_support
            or phrase.words[0].tag in ("PRP", "VB", "VBN")
        ):
            return []
        if lead := phrase.naming_words():
            return [spot.slot(*(word.key for word in lead[-2:]), OPEN)]
        peers = context.peers(phrase)
        is_frequent = len(peers.phrases) >= self._min_support
        child = next((child for child in phrase.children[:1] if child.marker != ASIDE), None)
        tails = []
        if child and depth and is_frequent:
            tails = self._options(_Spot(clause, child, part, peers.children[child.marker]), depth - 1)

        if head.kind is kinds.PLAIN:
            is_prominent = is_frequent and context.share(head.key) >= PROMINENT
            opens = self._open_options(spot, child) if spot.defines or not is_prominent else []
            if not is_frequent or (opens and not (is_prominent or tails)):
                return opens
            literals = self._literal_options(spot, peers)
            if child or peers.needs_complement:
                literals = [option.then(tail) for option in literals for tail in tails]
            return literals + opens

        is_among_nouns = head.kind is kinds.NAME and context.names < COMMON * context.size
        if is_among_nouns and (opens := self._open_options(spot, child)):
            return opens
        option = _closed_option(spot, peers) if is_frequent else None
        if option is None:
            return []
        if (
            head.kind is kinds.DIRECTION
            or part.marker == "between"
            or (head.kind, part.marker) == (kinds.DATE, "from")
        ):
            return [option.then(tail) for tail in tails]
        has_region = child and child.marker == WITHIN and part.marker != WITHIN
        return [
            *(option.then(Option(tail.segments, regions=tail.slots)) for tail in tails if has_region),
            option,
        ]

    def _open_options(self, spot: _Spot, child: Part | None) -> list[Option]:
        phrase = spot.phrase
        if spot.defines and spot.context.has_set_phrase and not self._about_people:
            return (
                [spot.slot(OPEN)]
                if spot.context.share(phrase.head.key) < PROMINENT
                and phrase.head.text not in english.PARTITIVES
                else []
            )
        if not spot.defines:
            is_hollow = phrase.head.text in english.PARTITIVES and child is None
            return [spot.slot(OPEN)] if not is_hollow and self._is_telling(spot) else []
        if (
            child
            or phrase.determiner not in ("a", "an")
            or (spot.context.has_set_phrase and not self._about_people)
        ):
            return []
        # "is a {nationality} {occupation}", and the same without the nationality.
        plain = tuple(word for word in phrase.words if word.kind is kinds.PLAIN)
        options = [Option((Segment(CORE, (OPEN,), article="a"),), plain[-1:], plain[:-1])]
        if spot.context.has_nationalities:
            demonyms = [word for word in phrase.words if word.kind is kinds.DEMONYM][:1]
            segment = Segment(CORE, (BLANKS[kinds.DEMONYM], OPEN), article="a")
            options.append(Option((segment,), (*demonyms, phrase.head), plain[:-1]))
        return options

    def _is_telling(self, spot: _Spot) -> bool:
        """Whether a slot for any noun phrase would say something here, as it does in "feeds on {food}"."""
        clause, part, parent, context = spot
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
        if clause.predicate[0] not in english.LIGHT_STEMS or (
            part.marker != CORE and clause.predicate != COPULA and clause.verb.passive
        ):
            return True
        is_wanted = (
            clause.topic != ENT or not self._about_people or clause.predicate[0] == english.stem("become")
        )
        return is_wanted and context.size >= _DESCRIPTION_FACTOR * self._min_support

    def _literal_options(self, spot: _Spot, peers: Peers) -> list[Option]:
        """The head stays, with its typical modifiers. Other modifiers become slots, or are left out."""
        phrase, head = spot.phrase, spot.part.head
        is_filler = head.text in english.PARTITIVES and head.text not in ("one", "part")
        if (
            phrase.is_verbal
            or is_filler
            or (head.tag.startswith("JJ") and spot.part.marker != CORE)
            or (spot.defines and head.tag == "NNS")
        ):
            return []
        own = peers.shape(phrase)
        blanks = {element for element in own if not isinstance(element, str)}
        if spot.defines:
            # The matcher fills those slots of a definition that a sentence has, so one shape serves for many.
            unwanted = {BLANKS[kinds.QUANTITY], BLANKS[kinds.NAME], *([OPEN] if self._about_people else [])}
            shapes = [[e for e in shape if e not in unwanted] for shape in (peers.richest_shape, own)]
        elif BLANKS[kinds.QUANTITY] in blanks and head.tag != "NN":
            shapes = [[e for e in own if e not in blanks or e == BLANKS[kinds.QUANTITY]]]
        elif peers.stands_bare:
            shapes = [[e for e in own if e not in blanks]]
        else:
            shapes = (
                [[e for e in own if e not in blanks or e == peers.main_blank]]
                if peers.main_blank in blanks
                else []
            )
        return [
            Option(
                (Segment(spot.part.marker, (*shape, head.key)),),
                tuple(own[e] for e in shape if e in blanks),
                (head,),
            )
            for shape in dict.fromkeys(map(tuple, shapes))
            if all(element in own for element in shape if isinstance(element, str))
        ]


def _closed_option(spot: _Spot, peers: Peers) -> Option | None:
    """A slot for a name, date, quantity or direction, and what stays before it: "the genus {genus}"."""
    phrase = spot.phrase
    *modifiers, head = phrase.words
    blank = BLANKS[head.kind]
    if head.kind in (kinds.ENTITY, kinds.ORDINAL) or (spot.defines and head.kind is not kinds.DIRECTION):
        return None
    if head.kind is kinds.DATE and spot.part.marker != WHEN and spot.part.marker not in english.TEMPORALS:
        return None
    if phrase.is_verbal:
        return spot.slot(modifiers[0].key, blank) if len(modifiers) == 1 else None
    if modifiers and (modifiers[-1].kind, head.kind) == (kinds.QUANTITY, kinds.DIRECTION):
        return spot.slot(BLANKS[kinds.QUANTITY], blank)._replace(slots=(modifiers[-1], head))
    if modifiers and modifiers[-1].tag == "NN" and head.kind is kinds.NAME:
        is_introduced = phrase.determiner == "the" or spot.part.marker == "in"
        is_wording = is_introduced and (len(modifiers) == 1 or modifiers[-1].text in peers.classifiers)
        if is_wording and spot.part.marker != "by":
            return spot.slot(modifiers[-1].key, blank)
    return spot.slot(blank)


def _is_wording(marker: str) -> bool:
    """Two prepositions in a row have mostly lost a word between them, but not so in "grew up in"."""
    first, _, second = marker.partition(" ")
    return marker not in (ASIDE, GAP) and (
        not second or first in english.PARTICLES or marker in english.LONG_PREPOSITIONS or marker == "as of"
    )


def _is_sound(frame: Frame) -> bool:
    _, predicate, segments = frame
    if frame.is_catch_all and len(segments) > 1 and (len(segments) > 2 or segments[0].elements == (OPEN,)):
        return False
    if not 0 < len(segments) <= _MOST_SEGMENTS or (
        predicate[0] in _INCOMPLETE_VERBS and not predicate[1] and segments[0].marker in (WHEN, "to", "since", "until")
    ):
        return False
    # "Is an {occupation}" is too loose a start for anything but a place or a maker.
    return segments[0].article != "a" or all(
        segment.marker in ("at", "by") and segment.elements == (BLANKS[kinds.NAME],)
        for segment in segments[1:]
    )
