"""Counts over a stream of descriptions, in bounded memory."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from operator import ne

from eatm.io.document import Document
from eatm.patterns.template import Fact, Template
from eatm.tables.description import DescribedSentence, Description
from eatm.tables.table_fields import all_slots

_SHAPES_KEPT, _UNMATCHED_LISTED, _LONGEST_EXAMPLE = 5000, 50, 500
_EXAMPLES_OF_A_WORDING = 3
_VALUES, _ASIDES = ("PROPN", "NUM"), ("PUNCT", "ADV")  # universal parts of speech
MAX_INFOBOXES = 5000  # a page shows no more, so a run need not keep more
_CHARACTERS_KEPT = 5_000_000  # of the documents that are held for the report


class UnmatchedSentences:
    """Sentences count as one if they differ only in their names and numbers.

    The rarer half is forgotten whenever the table is full, so on a large input counts are lower bounds.
    """

    def __init__(self, capacity: int = _SHAPES_KEPT) -> None:
        self._capacity = capacity
        self._counts: Counter[int] = Counter()
        self._examples: dict[int, str] = {}

    def add(self, sentence: DescribedSentence) -> None:
        words = [
            "" if role == "entity" or token.pos in _VALUES else token.word.lower()
            for token, role in zip(sentence.sentence.tokens, sentence.roles, strict=True)
        ]
        shape = hash(tuple(compress(words, map(ne, words, [None, *words]))))  # a repeated word counts once
        if shape not in self._counts:
            if len(self._counts) >= 2 * self._capacity:
                self._counts = Counter(dict(self._counts.most_common(self._capacity)))
                self._examples = {kept: self._examples[kept] for kept in self._counts}
            self._examples[shape] = _example(sentence)
        self._counts[shape] += 1

    def commonest(self) -> list[tuple[str, int]]:
        """The first sentence of each shape, with the shape's count."""
        return [
            (self._examples[shape], count) for shape, count in self._counts.most_common(_UNMATCHED_LISTED)
        ]


def _example(sentence: DescribedSentence) -> str:
    text = sentence.text
    return text if len(text) <= _LONGEST_EXAMPLE else f"{text[:_LONGEST_EXAMPLE]}…"


@dataclass(frozen=True)
class UnmatchedWording:
    """What `count` sentences have in common, in the `words` of the shortest, and the shortest few."""

    words: str
    count: int
    examples: tuple[str, ...]


def _top_of(sentence: DescribedSentence) -> tuple[tuple[str, ...], str] | None:
    """The root, the entity or what it owns before that, and the next dependent: as lemmas, and to be read.

    None if no pattern could be made of it: it lacks the entity, or has a lone stop word to go by.
    """
    tokens, roles = sentence.sentence.tokens, sentence.roles
    if not (entity := {at for at, role in enumerate(roles) if role == "entity"}):
        return None
    root = next((at for at, token in enumerate(tokens) if token.head == at), 0)
    children = [at for at, token in enumerate(tokens) if token.head == root and token.pos not in _ASIDES]
    before, after = [at for at in children if at < root], [at for at in children if at > root]
    owned = [at for at in before if tokens[at].pos == "NOUN" and any(tokens[e].head == at for e in entity)]
    lead = "ENT" if entity.intersection(before) else "ENT's" if owned else ""
    top = [*(owned[-1:] if lead == "ENT's" else ()), root, *after[:1]]
    top = [at for at in top if at not in entity and tokens[at].pos not in _VALUES]
    if len(top) < 2 and all(roles[at] == "stop" for at in top):
        return None
    words = [f"{'' if at - 1 in top else '… '}{tokens[at].word}" for at in top]
    return (lead, *(tokens[at].lemma.lower() for at in top)), " ".join([lead, *words, "…"]).lstrip()


class UnmatchedWordings:
    """Sentences that mention the entity, grouped by the top of their trees: "ENT … lies on".

    Whole sentences hardly ever recur, but their tops do. Like `UnmatchedSentences`, it forgets when full.
    """

    def __init__(self, capacity: int = _SHAPES_KEPT) -> None:
        self._capacity = capacity
        self._groups: dict[tuple[str, ...], UnmatchedWording] = {}

    def add(self, sentence: DescribedSentence) -> None:
        if not (top := _top_of(sentence)):
            return
        key, words = top
        if key not in self._groups and len(self._groups) >= 2 * self._capacity:
            self._groups = dict(self._ranked()[: self._capacity])
        group, example = self._groups.get(key, UnmatchedWording("", 0, ())), _example(sentence)
        examples = sorted(dict.fromkeys((*group.examples, example)), key=len)[:_EXAMPLES_OF_A_WORDING]
        words = words if examples[0] == example else group.words
        self._groups[key] = UnmatchedWording(words, group.count + 1, tuple(examples))

    def _ranked(self) -> list[tuple[tuple[str, ...], UnmatchedWording]]:
        return sorted(self._groups.items(), key=lambda item: -item[1].count)

    def commonest(self) -> list[UnmatchedWording]:
        return [group for _, group in self._ranked()[:_UNMATCHED_LISTED]]


class Tally:
    def __init__(self) -> None:
        self.documents = self.sentences = self.matched_sentences = self.sentences_with_facts = self.facts = 0
        self.slot_counts: Counter[str] = Counter()
        self.matched_patterns: set[str] = set()
        self.unmatched = UnmatchedSentences()
        self.unmatched_wordings = UnmatchedWordings()
        self.infoboxes: list[Infobox] = []
        self._characters = 0

    def add(self, description: Description, sentences: Sequence[DescribedSentence]) -> None:
        document, facts = description.document, description.facts
        self.documents += 1
        self.sentences += len(sentences)
        self.facts += len(facts)
        self.slot_counts.update({fact.slot for fact in facts})
        for sentence in sentences:
            self.matched_sentences += bool(sentence.patterns)
            self.matched_patterns.update(sentence.patterns)
            self.sentences_with_facts += bool(sentence.facts)
            if sentence.roles and not sentence.patterns:
                self.unmatched.add(sentence)
                self.unmatched_wordings.add(sentence)
        if len(self.infoboxes) < MAX_INFOBOXES and self._characters < _CHARACTERS_KEPT:
            self._characters += len(document.text)
            bare = replace(document, sentences=None, fields={}, record={})
            self.infoboxes.append(Infobox(bare, facts, description.missing_aspects))

    def metrics(self) -> dict[str, int | float]:
        return {
            "documents": self.documents,
            "sentences": self.sentences,
            "facts": self.facts,
            "matched_sentences": self.matched_sentences,
            "matched_share": self.matched_sentences / (self.sentences or 1),
            "sentences_with_facts": self.sentences_with_facts,
        }


@dataclass(frozen=True)
class Infobox:
    """A document, its facts, and the names of the aspects that it lacks."""

    document: Document
    facts: Sequence[Fact]
    missing_aspects: Sequence[str]


@dataclass(frozen=True)
class AppliedRun:
    """The counts cover the whole input.

    Attributes:
        infoboxes: those of the first documents, up to `MAX_INFOBOXES`.
        unmatched: the commonest sentences that matched no pattern, with their counts, commonest first.
        slot_counts: for each slot name, the number of documents in which it was filled.
        left_out: the rare fields that have no column in facts.csv.
        unmatched_wordings: what the unmatched sentences about the entity have in common, commonest first.
    """

    title: str
    template: Template
    infoboxes: Sequence[Infobox]
    documents: int
    sentences: int
    matched_sentences: int
    facts: int
    unmatched: Sequence[tuple[str, int]]
    slot_counts: Mapping[str, int]
    warnings: Sequence[str] = ()
    left_out: Sequence[str] = ()
    unmatched_wordings: Sequence[UnmatchedWording] = ()

    @property
    def matched_share(self) -> float:
        return self.matched_sentences / (self.sentences or 1)

    def slot_shares(self) -> dict[str, float]:
        """The share of the documents that fill each slot, highest first. Unfilled slots are listed too."""
        names = (slot.name for slot in all_slots(self.template) if slot.name)
        counts = dict.fromkeys(names, 0) | dict(self.slot_counts)
        ranked = sorted(counts, key=counts.__getitem__, reverse=True)
        return {name: counts[name] / (self.documents or 1) for name in ranked}
