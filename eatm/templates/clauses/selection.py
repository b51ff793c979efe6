"""Choosing, among thousands of frequent frames, the few that together account for most of the corpus."""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from eatm.templates.clauses.frames import Frame
from eatm.templates.clauses.generalising import Instance

_LITERAL_WORTH = 0.4  # beside a slot's 1
# A frame must be all that some of its clauses say, or it lacks something: "was named in {date}".
_WHOLE_SHARE = 0.1
_WHOLE_SHARE_WITHOUT_SLOTS = 0.5


class Choice(NamedTuple):
    """`gain` counts the words that the frame accounts for and those chosen before it did not."""

    frame: Frame
    instances: list[Instance]
    gain: float


def choose_frames(instances: Iterable[tuple[Frame, Instance]], min_support: int) -> Iterator[Choice]:
    """Greedy set cover, lazily: gains only fall, so a frame that still leads when recounted is the best."""
    by_frame: dict[Frame, list[Instance]] = defaultdict(list)
    for frame, instance in instances:
        by_frame[frame].append(instance)
    candidates = [
        (frame, own) for frame, own in by_frame.items() if len(own) >= min_support and _is_complete(own)
    ]
    covered: set[tuple[int, int, bool]] = set()
    queue = [
        (-_gain(own, covered)[0], len(frame.segments), number)
        for number, (frame, own) in enumerate(candidates)
    ]
    heapq.heapify(queue)
    while queue:
        _, size, number = heapq.heappop(queue)
        frame, own = candidates[number]
        gain, helped = _gain(own, covered)
        if helped < min_support:
            continue
        if queue and gain < -queue[0][0]:
            heapq.heappush(queue, (-gain, size, number))
            continue
        covered.update(word for instance in own for word in _words(instance))
        yield Choice(frame, own, gain)


def _is_complete(instances: list[Instance]) -> bool:
    needed = _WHOLE_SHARE if instances[0].option.slots else _WHOLE_SHARE_WITHOUT_SLOTS
    return sum(instance.whole for instance in instances) >= needed * len(instances)


def _words(instance: Instance) -> list[tuple[int, int, bool]]:
    clause, option = id(instance.clause), instance.option
    return [(clause, word.start, True) for word in option.slots] + [
        (clause, w.start, False) for w in option.literals
    ]


def _gain(instances: list[Instance], covered: set[tuple[int, int, bool]]) -> tuple[float, int]:
    """The worth of the words not yet covered, and the number of clauses that have one."""
    gain, helped = 0.0, 0
    for instance in instances:
        fresh = [is_slot for word in _words(instance) if word not in covered for is_slot in word[2:]]
        gain += sum(1 if is_slot else _LITERAL_WORTH for is_slot in fresh)
        helped += bool(fresh)
    return gain, helped
