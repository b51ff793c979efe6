"""The frames that a clause might be an instance of. What varies in the corpus becomes a slot."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from itertools import combinations, product
from typing import NamedTuple

from eatm.templates.clauses import english
from eatm.templates.clauses.clause import ASIDE, BOUND, COPULA, CORE, WITHIN, Clause, Part, Phrase
from eatm.templates.clauses.frames import Blank, Element, Frame, Segment, is_verbal, key, subject_key
from eatm.templates.clauses.words import ENTITY, Kind, Word

BLANKS: dict[Kind, Blank] = {kind: frozenset([kind]) for kind in Kind}
OPEN = BLANKS[Kind.PLAIN]

_LIGHT_VERBS = frozenset(map(english.stem, english.LIGHT_VERBS))
_MOST_ADJUNCTS = 3
_MOST_SEGMENTS = 5
_DEPTH = 3
# Shares of the phrases in the same context.
_TYPICAL = 0.6
_MIXED = 0.4
_PROMINENT = 0.12

Context = tuple[Hashable, ...]  # the subject, the predicate, and the way from there to a part


class Option(NamedTuple):
    """One way to generalise a part with what hangs on it, and the words that this accounts for."""

    segments: tuple[Segment, ...]
    slots: tuple[Word, ...] = ()
    literals: tuple[Word, ...] = ()

    def then(self, other: "Option") -> "Option":
        return Option(
            self.segments + other.segments, self.slots + other.slots, self.literals + other.literals
        )


class Instance(NamedTuple):
    """A clause under a frame. It is `whole` if the frame leaves out none of its parts."""

    clause: Clause
    option: Option
    whole: bool


class Generaliser:
    """Counts what stands in each context of a corpus, and then generalises its clauses."""

    def __init__(self, clauses: Sequence[Clause], min_support: int, about_people: bool) -> None:
        self._min_support, self._about_people = min_support, about_people
        self._counts: Counter[Context] = Counter()
        for clause in clauses:
            assert clause.subject
            self._count((subject_key(clause), clause.predicate), clause.subject, _DEPTH)
            for part in clause.parts:
                self._count(self._context(clause, part), part, _DEPTH)

    def frames(self, clause: Clause) -> Iterator[tuple[Frame, Instance]]:
        """Every frame keeps the subject and the object. Of the other parts it keeps a few."""
        predicate, core = clause.predicate, clause.core
        if self._counts[subject_key(clause), predicate] < self._min_support:
            return
        subject = self._subject(clause)
        if subject is None:
            return
        options = [
            self._options(clause, self._context(clause, part), part, None) for part in clause.parts[:6]
        ]
        required = [options.pop(0)] if core else []
        if core and not required[0] and clause.verb.word.text == "born":
            required = []
        optional = [choices[:3] for choices in options if choices]
        for size in range(min(len(optional), _MOST_ADJUNCTS) + 1):
            whole = size + bool(core) == len(clause.parts) - sum(
                part.marker == ASIDE for part in clause.parts
            )
            for chosen in combinations(optional, size):
                for choice in product(*required, *chosen):
                    joined = Option((), subject.slots, subject.literals)
                    for option in sorted(choice, key=lambda option: option.segments[0].marker):
                        joined = joined.then(option)
                    if 0 < len(joined.segments) <= _MOST_SEGMENTS:
                        yield (
                            Frame(subject.segments, predicate, joined.segments),
                            Instance(clause, joined, whole),
                        )

    def _context(self, clause: Clause, part: Part) -> Context:
        return subject_key(clause), clause.predicate, part.marker

    def _count(self, context: Context, part: Part, depth: int) -> None:
        counts, phrase = self._counts, part.items[0]
        head = phrase.head
        counts[context] += 1
        counts[*context, head.kind] += 1
        here = (*context, _class_of(head))
        if head.kind is Kind.PLAIN:
            counts[here] += 1
        for feature in {feature for word in phrase.words[:-1] for feature in (word.kind, _class_of(word))}:
            counts[*here, "after", feature] += 1
        if depth and phrase.children:
            self._count((*here, phrase.children[0].marker), phrase.children[0], depth - 1)

    def _share(self, context: Context, *feature: Hashable) -> float:
        count = self._counts[*context, *feature]
        return count / self._counts[context] if count >= self._min_support else 0

    def _subject(self, clause: Clause) -> Option | None:
        assert clause.subject
        phrase, name = clause.subject.items[0], subject_key(clause)
        if name == ENTITY:
            return Option((Segment(CORE, (ENTITY,)),))
        if name is None or len(clause.subject.items) > 1:
            return None
        here = (name, clause.predicate, _class_of(phrase.head))
        typical = [w for w in phrase.words[:-1] if self._share(here, "after", _class_of(w)) >= _TYPICAL]
        option = Option((Segment(CORE, (*(key(w) for w in typical if w.kind is not Kind.NAME), name)),))
        owner = next((part for part in phrase.children if part.marker == "of"), None)
        if owner is None or owner.head.kind is Kind.ENTITY:
            return option
        return (
            option.then(Option((Segment("of", (key(owner.head),)),)))
            if owner.head.kind is Kind.PLAIN
            else None
        )

    def _options(
        self, clause: Clause, context: Context, part: Part, parent: Part | None, depth: int = _DEPTH
    ) -> list[Option]:
        """The richest come first."""
        phrase, marker = part.items[0], part.marker
        head = phrase.head
        if marker == ASIDE or head.tag == "PRP" or self._counts[context] < self._min_support:
            return []
        here = (*context, _class_of(head))
        child = phrase.children[0] if phrase.children and phrase.children[0].marker != ASIDE else None
        tails = (
            self._options(clause, (*here, child.marker), child, part, depth - 1) if child and depth else []
        )
        may_open = self._may_open(clause, part, parent) and self._share(context, Kind.PLAIN) >= _MIXED
        if head.kind is Kind.PLAIN:
            options = [] if is_verbal(phrase) else self._literal_options(clause, context, part)
            defines = clause.predicate == COPULA and part is clause.core and subject_key(clause) == ENTITY
            prominent = bool(options) and self._share(context, _class_of(head)) >= _PROMINENT
            options = [option.then(tail) for option in options for tail in tails] if child else options
            if (
                defines
                and not child
                and phrase.determiner in ("a", "an")
                and (self._about_people or not prominent)
            ):
                options += _definitions(phrase)
            elif may_open and not prominent and head.tag not in ("JJ", "VB"):
                options.append(Option((Segment(marker, (OPEN,)),), (head,)))
            return options
        if head.kind is Kind.NAME and may_open:
            return [Option((Segment(marker, (OPEN,)),), (head,))]
        if head.kind in (Kind.ENTITY, Kind.ORDINAL, Kind.DEMONYM) or not self._share(context, head.kind):
            return []
        lead = self._lead(here, phrase)
        if lead is None:
            return []
        option = Option(
            (Segment(marker, (*lead.segments[0].elements, BLANKS[head.kind])),), (*lead.slots, head)
        )
        is_incomplete = head.kind is Kind.DIRECTION or marker == "between" or (child and child.marker == "to")
        tails = [tail for tail in tails if is_incomplete or (tail.slots and child and child.marker == WITHIN)]
        return [option.then(tail) for tail in tails] + ([] if is_incomplete else [option])

    def _lead(self, here: Context, phrase: Phrase) -> Option | None:
        """What stays before a name or a direction: "the genus {genus}", "playing {role}", "{distance} {direction}"."""
        before = phrase.words[-2] if len(phrase.words) > 1 else None
        if is_verbal(phrase):
            return Option((Segment(CORE, (key(phrase.words[0]),)),)) if before is phrase.words[0] else None
        if before and before.kind is Kind.QUANTITY and phrase.head.kind is Kind.DIRECTION:
            return Option((Segment(CORE, (BLANKS[Kind.QUANTITY],)),), (before,))
        if before and before.tag == "NN" and phrase.head.kind is Kind.NAME and phrase.determiner == "the":
            if len(phrase.words) == 2 and self._share(here, "after", _class_of(before)) >= _PROMINENT:
                return Option((Segment(CORE, (key(before),)),))
        return Option((Segment(CORE, ()),))

    def _may_open(self, clause: Clause, part: Part, parent: Part | None) -> bool:
        """Whether a slot for any noun phrase would say something here, as it does in "feeds on {food}"."""
        if parent is not None:
            return parent.head.kind is Kind.PLAIN and part.marker in ("of", "in", "to", "on")
        if part is clause.parts[0]:
            return clause.predicate[0] not in _LIGHT_VERBS or subject_key(clause) != ENTITY
        follows_core = part is clause.parts[1] and clause.core is not None
        return follows_core and (
            part.marker in ("for", "about") or (part.marker == "in" and not part.items[0].determiner)
        )

    def _literal_options(self, clause: Clause, context: Context, part: Part) -> list[Option]:
        """The head stays, with its typical modifiers. The others become slots, or are left out."""
        *modifiers, head = part.items[0].words
        here = (*context, _class_of(head))
        if self._counts[here] < self._min_support:
            return []
        defines = clause.predicate == COPULA and part is clause.core
        chosen: dict[Element, Word] = {}
        for word in modifiers:
            if word.tag in ("CC", ","):
                continue
            if word.kind is Kind.PLAIN and self._share(here, "after", _class_of(word)) >= _TYPICAL:
                chosen[key(word)] = word
            elif word.kind is Kind.PLAIN and defines and self._about_people:
                continue
            elif word.kind is Kind.QUANTITY or self._share(here, "after", word.kind) >= (
                _PROMINENT if defines and word.kind is not Kind.NAME else _TYPICAL
            ):
                chosen.pop(BLANKS[word.kind], None)
                chosen[BLANKS[word.kind]] = word
        spare = [e for e in chosen if not isinstance(e, str) and Kind.QUANTITY not in e] if defines else []
        options = []
        for size in range(len(spare) + 1):
            for left_out in combinations(spare, size):
                kept = {element: word for element, word in chosen.items() if element not in left_out}
                slots = tuple(word for element, word in kept.items() if not isinstance(element, str))
                options.append(Option((Segment(part.marker, (*kept, key(head))),), slots, (head,)))
        return options


def _definitions(phrase: Phrase) -> list[Option]:
    """ "is a {nationality} {occupation}", and the same without the nationality."""
    options = [Option((Segment(CORE, (OPEN,), indefinite=True),), (phrase.head,))]
    for word in [word for word in phrase.words if word.kind is Kind.DEMONYM][:1]:
        options.append(
            Option((Segment(CORE, (BLANKS[Kind.DEMONYM], OPEN), indefinite=True),), (word, phrase.head))
        )
    return options


def _class_of(word: Word) -> Hashable:
    """A common word stands for itself, and any other for its kind."""
    return ("word", key(word)) if word.kind is Kind.PLAIN else word.kind
