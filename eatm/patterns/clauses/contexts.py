"""Statistics of the phrases that stand in the same place in a corpus's clauses."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cached_property

from eatm.patterns.clauses import english, kinds
from eatm.patterns.clauses.clause import WITHIN, Phrase
from eatm.patterns.clauses.frames import BLANKS, RANK, Blank, Element
from eatm.patterns.clauses.words import Word

DEPTH = 3  # of phrases that hang on one another

# Shares of the phrases in a context, or with a head.
TYPICAL = 0.6
COMMON = 0.35
FREQUENT = 0.3
PROMINENT = 0.12


@dataclass
class Context:
    """All that stands in one place: after the same subject, verb and preposition, say."""

    size: int = 0
    names: int = 0
    heads: dict[str | Blank, "Peers"] = field(default_factory=lambda: defaultdict(Peers))

    def add(self, phrase: Phrase, depth: int = DEPTH) -> None:
        self.size += 1
        self.names += phrase.head.kind is kinds.NAME
        peers = self.peers(phrase)
        peers.phrases.append(phrase)
        if depth and phrase.children:
            peers.children[phrase.children[0].marker].add(phrase.children[0].items[0], depth - 1)

    def peers(self, phrase: Phrase) -> "Peers":
        head = phrase.head
        return self.heads[head.key if head.kind is kinds.PLAIN else BLANKS[head.kind]]

    def share(self, noun: str) -> float:
        return len(self.heads[noun].phrases) / self.size if noun in self.heads else 0

    @cached_property
    def has_nationalities(self) -> bool:
        phrases = (phrase for peers in self.heads.values() for phrase in peers.phrases)
        return (
            sum(any(w.kind is kinds.DEMONYM for w in phrase.words) for phrase in phrases)
            >= FREQUENT * self.size
        )

    @cached_property
    def has_set_phrase(self) -> bool:
        """Whether one noun has the place mostly to itself: "tells the story"."""
        return any(self.share(noun) > 0.5 for noun in self.heads if isinstance(noun, str))


@dataclass
class Peers:
    """The phrases of a context that have the same head noun, or else heads of the same kind."""

    phrases: list[Phrase] = field(default_factory=list)
    children: dict[str, Context] = field(default_factory=lambda: defaultdict(Context))

    def shape(self, phrase: Phrase) -> dict[Element, Word]:
        """A phrase's modifiers as elements. Typical ones belong to the wording: "administrative district"."""
        return {
            word.key if word.text in self._typical else BLANKS[word.kind]: word
            for word in _modifiers(phrase)
            if word.text in self._typical or word.text not in english.VAGUE
        }

    @cached_property
    def richest_shapes(self) -> dict[bool, tuple[Element, ...]]:
        """All the frequent modifiers in their usual order, for phrases with an ordinal and for the others."""
        richest = {}
        for is_ranked in (False, True):
            shapes = [shape for shape in self._shapes.elements() if (RANK in shape) == is_ranked]
            counts = Counter(element for shape in shapes for element in shape)
            frequent = {element for element, count in counts.items() if count >= FREQUENT * len(shapes)}
            kept = Counter(tuple(element for element in shape if element in frequent) for shape in shapes)
            richest[is_ranked] = max(
                (shape for shape, count in kept.most_common() if count >= PROMINENT * len(shapes)),
                key=len,
                default=(),
            )
        return richest

    @cached_property
    def is_mostly_ranked(self) -> bool:
        return 2 * sum(count for shape, count in self._shapes.items() if RANK in shape) > len(self.phrases)

    @cached_property
    def has_regions(self) -> bool:
        """Whether a wider place often follows after a comma."""
        return WITHIN in self.children and self.children[WITHIN].names >= FREQUENT * len(self.phrases)

    @cached_property
    def main_blank(self) -> Blank | None:
        """The commonest kind of modifier that varies."""
        counts = Counter(e for shape in self._shapes.elements() for e in shape if not isinstance(e, str))
        return max(counts, key=counts.__getitem__, default=None)

    @cached_property
    def stands_bare(self) -> bool:
        """Whether the head does without modifiers that vary."""
        bare = sum(count for shape, count in self._shapes.items() if all(isinstance(e, str) for e in shape))
        return bare >= COMMON * len(self.phrases)

    @cached_property
    def needs_complement(self) -> bool:
        return sum(bool(phrase.children) for phrase in self.phrases) >= COMMON * len(self.phrases)

    @cached_property
    def classifiers(self) -> set[str]:
        """The nouns that often stand right before a name: "the genus Felis"."""
        counts = Counter(
            word.text for phrase in self.phrases for word in phrase.words[-2:-1] if word.tag == "NN"
        )
        return {text for text, count in counts.items() if count >= COMMON * len(self.phrases)}

    @cached_property
    def _typical(self) -> set[str]:
        counts = Counter(
            w.text for phrase in self.phrases for w in _modifiers(phrase) if w.kind is kinds.PLAIN
        )
        return {text for text, count in counts.items() if count >= max(2, TYPICAL * len(self.phrases))}

    @cached_property
    def _shapes(self) -> Counter[tuple[Element, ...]]:
        return Counter(tuple(self.shape(phrase)) for phrase in self.phrases)


def _modifiers(phrase: Phrase) -> list[Word]:
    return [word for word in phrase.words[:-1] if word.tag not in ("CC", ",")]
