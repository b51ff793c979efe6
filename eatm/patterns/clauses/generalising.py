"""The frames that a clause might be an instance of."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import combinations, product
from typing import NamedTuple

from eatm.patterns.clauses import english, kinds
from eatm.patterns.clauses.clause import ASIDE, COPULA, CORE, Clause, Predicate
from eatm.patterns.clauses.contexts import PROMINENT, TYPICAL, Context
from eatm.patterns.clauses.frames import BLANKS, RANK, Element, Frame, Segment, subject_article
from eatm.patterns.clauses.options import Option, Spot, options
from eatm.patterns.clauses.soundness import is_sound
from eatm.patterns.clauses.words import ENT

_NEARLY_ALL = 0.8
_PARTS_READ = 6
_MOST_ADJUNCTS = 3
# A subject keeps its noun with so many times the usual support. Rarer ones need as much to share a slot.
_SUBJECT_FACTOR = 2


class Instance(NamedTuple):
    """A clause under a frame. It is `whole` if the frame leaves out none of its parts."""

    clause: Clause
    option: Option
    whole: bool


class Generaliser:
    """Counts what stands in each context of a corpus, and then generalises its clauses."""

    def __init__(self, clauses: Sequence[Clause], min_support: int, about_people: bool) -> None:
        self._min_support, self._about_people = min_support, about_people
        self._uses = Counter((clause.topic, clause.predicate) for clause in clauses)
        # By topic, predicate and marker. The subject has no marker.
        self._contexts: dict[tuple[str, Predicate, str | None], Context] = defaultdict(Context)
        for clause in clauses:
            for topic in self._topics(clause):
                self._contexts[topic, clause.predicate, None].add(clause.subject.items[0], depth=0)
                for part in clause.parts[:_PARTS_READ]:
                    self._contexts[topic, clause.predicate, part.marker].add(part.items[0])

    def frames(self, clause: Clause) -> Iterator[tuple[Frame, Instance]]:
        """Every frame keeps the subject and the object. Of the other parts it keeps a few."""
        predicate = clause.predicate
        adjuncts = sum(part.marker not in (CORE, ASIDE) for part in clause.parts)
        for topic in self._topics(clause):
            subject = self._subject(clause, topic)
            if subject is None or self._is_misread(clause, topic):
                continue
            for joined, size in self._choices(clause, topic):
                if is_sound(frame := Frame(subject, predicate, joined.segments), self._about_people):
                    yield frame, Instance(clause, joined, whole=size == adjuncts)

    def _topics(self, clause: Clause) -> list[str]:
        """A subject that is rare with its verb also counts under its article, where it becomes a slot."""
        topic, article = clause.topic, subject_article(clause)
        is_rare = topic is None or self._uses[topic, clause.predicate] < _SUBJECT_FACTOR * self._min_support
        return [*([topic] if topic else []), *([f"({article})"] if article and is_rare else [])]

    def _choices(self, clause: Clause, topic: str) -> Iterator[tuple[Option, int]]:
        """Each choice of parts and of their options, with the number of parts beside the object."""
        contexts = (
            (part, self._contexts[topic, clause.predicate, part.marker])
            for part in clause.parts[:_PARTS_READ]
        )
        found = [
            options(Spot(clause, part, None, context, self._min_support, self._about_people))
            for part, context in contexts
        ]
        required = [found.pop(0)] if clause.core else []
        optional = sorted(filter(None, found), key=lambda own: own[0].segments[0].marker)
        for size in range(not required, min(len(optional), _MOST_ADJUNCTS) + 1):
            for chosen in combinations(optional, size):
                for choice in product(*required, *chosen):
                    yield reduce(Option.then, choice), size

    def _subject(self, clause: Clause, topic: str) -> tuple[Segment, ...] | None:
        phrase, context = clause.subject.items[0], self._contexts[topic, clause.predicate, None]
        head, is_slot = phrase.head, topic != clause.topic
        if context.size < self._min_support * (_SUBJECT_FACTOR if is_slot else 1):
            return None
        if head.kind is kinds.ENTITY:
            return (Segment(CORE, (ENT,)),)
        # "The novel", where entities are novels, is another one and no part of this.
        is_another = self._contexts[ENT, COPULA, CORE].share(head.key) >= PROMINENT
        # "Her research" belongs to a person, while "the firm" does not.
        is_foreign = self._about_people and (is_slot or not phrase.is_owned)
        if is_another or is_foreign or len(clause.subject.items) > 1 or head.text in english.PARTITIVES:
            return None
        if is_slot:
            return (Segment(CORE, (BLANKS[head.kind],), subject_article(clause)),)
        peers = context.peers(phrase)
        literals = [element for element in peers.shape(phrase) if isinstance(element, str)]
        rank: list[Element] = [RANK] if peers.is_mostly_ranked else []  # "her first novel"
        subject = Segment(CORE, (*rank, *literals, head.key))
        owner = next((part.head for part in phrase.children if part.marker == "of"), None)
        if owner is None or owner.kind is kinds.ENTITY:
            return (subject,)
        return (subject, Segment("of", (owner.key,))) if owner.kind is kinds.PLAIN else None

    def _is_misread(self, clause: Clause, topic: str) -> bool:
        """Whether a clause has lost its object ("discovered in May") or auxiliary ("released in May")."""
        verb, is_passive = clause.predicate
        if clause.core or not clause.parts:
            return False

        def size(passive: bool, marker: str | None) -> int:
            return self._contexts[topic, (verb, passive), marker].size

        first = clause.parts[0]
        usual = TYPICAL if first.head.kind is kinds.DATE else _NEARLY_ALL
        lacks_object = size(is_passive, CORE) >= usual * size(is_passive, None)
        return lacks_object or (
            clause.may_be_passive and size(True, first.marker) >= size(False, first.marker)
        )
