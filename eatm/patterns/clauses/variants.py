"""When two frames say the same thing, in more detail or in less."""

from eatm.patterns.clauses.clause import COPULA, CORE, WITHIN
from eatm.patterns.clauses.frames import OPEN, RANK, Frame, Segment
from eatm.patterns.clauses.kinds import DATE, QUANTITY


def extends(frame: Frame, general: Frame) -> bool:
    """As "won {award} in {date}" extends "won {award}", and "for work on {topic}" does "for {reason}"."""
    if frame.predicate != general.predicate or not _is_instance(frame.subject[0], general.subject[0], False):
        return False
    # "Is the head of {employer}" is no longer way to say "is an {occupation}".
    is_relation = frame.predicate == COPULA and (
        not general.segments[0].article or any(segment.marker in ("of", "to") for segment in frame.segments)
    )
    return all(
        any(_is_instance(own, segment, not is_relation or segment.marker != CORE) for own in frame.segments)
        for segment in general.segments
        if segment.marker != WITHIN
    )


def _is_instance(segment: Segment, general: Segment, is_open_to_all: bool) -> bool:
    head, wanted = segment.elements[-1], general.elements[-1]
    is_taken = is_open_to_all and wanted == OPEN and head not in ({DATE}, {QUANTITY})
    is_ranked_alike = (RANK in segment.elements) == (RANK in general.elements)
    return segment.marker == general.marker and (is_taken or (head == wanted and is_ranked_alike))
