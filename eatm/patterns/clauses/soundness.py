"""Whether a frame, written out, would be a whole clause that means something."""

from collections import Counter
from collections.abc import Sequence

from eatm.patterns.clauses import english, kinds
from eatm.patterns.clauses.category import Category
from eatm.patterns.clauses.clause import BOUND, COPULA, CORE, WHEN
from eatm.patterns.clauses.frames import BLANKS, NAME, OPEN, QUANTITY, RANK, Frame
from eatm.patterns.clauses.wording import Example

_MOST_SEGMENTS, _FEW = 6, 3
_DATE = BLANKS[kinds.DATE]


def _stems(verbs: str) -> frozenset[str]:
    return frozenset(map(english.stem, verbs.split()))


_WANT_AN_OBJECT = _stems("be have make take hold give become remain")
_WANT_MORE_THAN_A_DATE = _stems("appear come go continue announce say state report decide agree confirm turn")
_WANT_MORE_THAN_AN_OBJECT = _stems("spend put place bring keep")
_WANT_A_TITLE = _stems("call consider declare deem proclaim regard vote")
_BEGINNINGS = _stems("begin start")


def is_sound(frame: Frame, about_people: bool) -> bool:
    """Judged by its shape alone."""
    (verb, is_passive), (first, *others) = frame.predicate, frame.segments
    if len(frame.segments) > _MOST_SEGMENTS:
        return False
    if frame.is_fallback and len(others) > (0 if first.elements == (OPEN,) else 1):
        return False
    if verb in _WANT_AN_OBJECT and not is_passive and first.marker in (WHEN, "to", "since", "until"):
        return False
    if all(segment.elements == (_DATE,) for segment in frame.segments):
        if is_passive:
            return verb not in _WANT_A_TITLE
        return verb not in _WANT_MORE_THAN_A_DATE and not (about_people and verb in _BEGINNINGS)
    if first.marker == CORE and all(segment.marker == WHEN for segment in others):
        is_measure = is_passive and first.elements == (QUANTITY,)  # "is located 2 km"
        is_superlative = frame.predicate == COPULA and RANK in first.elements  # "is the first film"
        if is_measure or is_superlative or verb in _WANT_MORE_THAN_AN_OBJECT:
            return False
    if (
        first.elements == (english.stem("one"),) and others and others[0].elements[0] == QUANTITY
    ):  # "one of two sons"
        return len(others) > 1
    # "Is an {occupation}" is too loose a start for anything but a place or a maker.
    return first.article != "a" or all(
        s.marker in ("at", "by", ",") and s.elements == (NAME,) for s in others
    )


def reads_well(frame: Frame, examples: Sequence[Example], category: Category) -> bool:
    """Judged by the clauses that fill it."""
    has_slots = any(not isinstance(e, str) for s in (*frame.subject, *frame.segments) for e in s.elements)
    return (
        _shows_verb(frame, examples, category)
        and not _refers_back(frame, examples)
        and not _has_stray_date(frame, examples)
        and (has_slots or _is_stock_phrase(frame, examples))
    )


def _shows_verb(frame: Frame, examples: Sequence[Example], category: Category) -> bool:
    """The verb may be a mistagged noun, or a participle that lost its "was"."""
    verbs = [clause.verb for clause, _ in examples]
    if frame.predicate[1]:
        shown = [clause for clause, _ in examples if clause.verb.word.tag == "VBN" and not clause.is_turned]
        return len(shown) >= min(2, len(verbs))
    words = [verb.word for verb in verbs if not verb.auxiliaries and verb.word.first >= 0]
    tags = Counter(word.token.tag for word in words)
    is_noun = frame.segments[0].marker == CORE and 2 * (tags["NN"] + tags["NNS"] + tags["VB"]) > len(verbs)
    if is_noun and not any(word.token.lemma.lower() in category.verbs for word in words):
        return False
    is_participle = frame.segments[0].marker != CORE and 2 * tags["VBN"] >= len(verbs)
    return not is_participle and (len(verbs) > _FEW or any(verb.finite for verb in verbs))


def _refers_back(frame: Frame, examples: Sequence[Example]) -> bool:
    """ "For the team" means nothing without the sentence before it."""
    markers = [segment.marker for segment in frame.segments]
    for position, (segment, following) in enumerate(zip(frame.segments, [*markers[1:], None], strict=True)):
        is_lone_noun = len(segment.elements) == 1 and isinstance(segment.elements[0], str)
        if is_lone_noun and segment.marker != CORE and following not in (*BOUND, "on", "as"):
            phrases = [fillings[len(frame.subject) + position].phrase for _, fillings in examples]
            if 2 * sum(phrase.determiner in ("the", "this") for phrase in phrases) > len(phrases):
                return True
    return False


def _has_stray_date(frame: Frame, examples: Sequence[Example]) -> bool:
    """A date right after a noun belongs to it: "in fiscal year 1990"."""
    return any(
        segment.marker == WHEN
        and all(fillings[position].part.preposition == CORE for _, fillings in examples)
        for position, segment in enumerate(frame.segments[1:], len(frame.subject) + 1)
    )


def _is_stock_phrase(frame: Frame, examples: Sequence[Example]) -> bool:
    """A pattern without slots must be what its sentences say, and not what is left of them."""
    size = sum(len(segment.elements) for segment in frame.segments)
    lengths = [sum(len(f.phrase.words) for f in fillings[len(frame.subject) :]) for _, fillings in examples]
    return lengths.count(size) >= 0.7 * len(examples)
