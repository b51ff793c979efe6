"""Short names for aspects."""

from collections import Counter
from collections.abc import Sequence

from eatm.templates.template import Aspect

_PATTERNS_READ = 5


def name_aspects(aspects: Sequence[Aspect]) -> list[str]:
    """Distinct names such as "birth and nationality", from the main slots, or else from the top words."""
    topics = [_topics(aspect) for aspect in aspects]
    names: list[str] = []
    for aspect, own in zip(aspects, topics, strict=True):
        pairs = (" and ".join(dict.fromkeys([own[0], other])) for other in own[1:] or own)
        name = next(
            (pair for pair in pairs if not {pair, " and ".join(pair.split(" and ")[::-1])} & set(names)), None
        )
        names.append(name or f"{own[0] if own else 'aspect'} {aspect.id}")
    return names


def _topics(aspect: Aspect) -> list[str]:
    """What the aspect is about, best first."""
    weights: Counter[str] = Counter()
    for pattern in aspect.patterns[:_PATTERNS_READ]:
        for slot in pattern.slots:
            if slot.name:
                topic = slot.name.removesuffix("_date").removesuffix("_place").replace("_", " ")
                weights[topic] = max(weights[topic], pattern.support)
    words = [word for word in aspect.words if word.isalpha()]
    return list(dict.fromkeys([*(topic for topic, _ in weights.most_common()), *words]))
