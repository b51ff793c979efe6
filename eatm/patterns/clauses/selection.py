"""Choosing, among thousands of frequent frames, the few that together account for most of the corpus."""

import heapq
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from eatm.patterns.clauses.clause import CORE, WHEN, WITHIN
from eatm.patterns.clauses.frames import NAME, QUANTITY, Frame
from eatm.patterns.clauses.generalising import Instance

# What a word is worth beside the 1 of a slot's value.
_LITERAL_WORTH = 0.4
_SLOT_WORTH = 0.6  # for every slot beside a new word, so that whole clauses win over their pieces
_CLAUSE_WORTH = 2.0  # for a clause that no frame has accounted for yet
_CLAUSE = -1  # stands for it among the starts of its words
# A frame must be all that some of its clauses say, or it lacks something: "was named in {date}".
_WHOLE_SHARE = 0.15
_WHOLE_SHARE_OF_SIMPLE = 0.03  # "peaked at {rank}" is whole, although its sentences go on
_WHOLE_SHARE_WITHOUT_SLOTS = 0.6
# It must bring something new to this share of its clauses, or it is a near-duplicate.
_NOVEL_SHARE = 0.2

T = TypeVar("T")


def choose_frames(
    instances: Iterable[tuple[Frame, Instance]],
    min_support: int,
    accept: Callable[[Frame, Sequence[Instance], int], T | None],
) -> Iterator[tuple[T, float]]:
    """Yield what `accept` makes of each chosen frame, and the worth of the words that it newly accounts for.

    `accept` is also told to how many clauses the frame brings something new.
    Greedy set cover, done lazily: gains only fall, so a frame that still leads when recounted is the best.
    """
    by_frame: dict[Frame, list[Instance]] = defaultdict(list)
    for frame, instance in instances:
        by_frame[frame].append(instance)
    candidates = [
        (frame, own)
        for frame, own in by_frame.items()
        if len(own) >= min_support and _is_complete(frame, own)
    ]
    covered: set[tuple[int, int]] = set()
    queue = [
        (-_gain(own, covered)[0], len(frame.segments), number)
        for number, (frame, own) in enumerate(candidates)
    ]
    heapq.heapify(queue)
    while queue:
        _, size, number = heapq.heappop(queue)
        frame, own = candidates[number]
        gain, helped = _gain(own, covered)
        if helped < max(min_support, _NOVEL_SHARE * len(own) * (len(own[0].option.slots) > 1 or size > 1)):
            continue
        if queue and gain < -queue[0][0]:
            heapq.heappush(queue, (-gain, size, number))
        elif (accepted := accept(frame, own, helped)) is not None:
            for clause, option, _ in own:
                covered.add((id(clause), _CLAUSE))
                covered.update((id(clause), word.start) for word in option.slots + option.literals)
            yield accepted, gain


def _is_complete(frame: Frame, instances: Sequence[Instance]) -> bool:
    first, *others = (segment for segment in frame.segments if segment.marker != WITHIN)
    is_dated = first.marker == WHEN and frame.predicate[1] and len(first.elements) == 1
    if not others and (first.elements in ((NAME,), (QUANTITY,)) or is_dated):
        needed = 0.0 if first.marker == CORE else _WHOLE_SHARE_OF_SIMPLE
    else:
        has_slots = any(instance.option.slots for instance in instances)
        needed = _WHOLE_SHARE if has_slots else _WHOLE_SHARE_WITHOUT_SLOTS
    return sum(instance.whole for instance in instances) >= needed * len(instances)


def _gain(instances: Sequence[Instance], covered: set[tuple[int, int]]) -> tuple[float, int]:
    """The worth of the words not yet covered, and the number of clauses that have one."""
    gain, helped = 0.0, 0
    for clause, option, _ in instances:
        identity, fresh = id(clause), 0.0
        for words, worth in ((option.slots, 1), (option.literals, _LITERAL_WORTH)):
            for word in words:
                fresh += worth * ((identity, word.start) not in covered)
        if fresh:
            helped += 1
            gain += (
                fresh + _SLOT_WORTH * len(option.slots) + _CLAUSE_WORTH * ((identity, _CLAUSE) not in covered)
            )
    return gain, helped
