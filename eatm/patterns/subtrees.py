"""Sentence patterns as Li, Jiang and Wang (2010) make them: section 4, steps 2 to 5."""

import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from eatm.errors import EatmWarning
from eatm.patterns.labelled import LabelledDocument, LabelledSentence, Role
from eatm.patterns.template import Pattern, Slot
from eatm.text.cleaning import has_letter_or_digit
from eatm.text.markup import value_at
from mining import Subtree, Tree, match, mine

_BUDGET = 20_000_000  # of the miner's steps, for each aspect
_EXAMPLES = 5
_SENTENCES_SHOWN = 3
_SENTENCES_READ_FOR_SLOTS = 10
_SLOT_TYPES = {
    **dict.fromkeys(("DATE", "TIME"), "date"),
    **dict.fromkeys(("PERSON", "PER"), "person"),
    "ORG": "organisation",
    **dict.fromkeys(("GPE", "LOC", "FAC"), "place"),
    "WORK_OF_ART": "work",
    **dict.fromkeys(("CARDINAL", "ORDINAL", "QUANTITY", "MONEY", "PERCENT"), "quantity"),
}


class _Label(NamedTuple):
    word: str
    role: Role
    relation: str


class _Filler(NamedTuple):
    text: str
    type: str


@dataclass(frozen=True)
class _SentenceTree:
    """The nodes are in the sentence's order. `fillers` has the document words, by node."""

    text: str
    tree: Tree[_Label]
    fillers: dict[int, _Filler]


def paper_patterns(documents: Sequence[LabelledDocument], min_support: int) -> dict[int, list[Pattern]]:
    """The maximal patterns of each aspect that has sentences, the commonest and then the longest first."""
    by_aspect: dict[int, list[_SentenceTree]] = defaultdict(list)
    for document in documents:
        for sentence in document.sentences():
            usable = by_aspect[sentence.aspect]
            if sentence.mentions and "aspect" in sentence.roles:
                usable.append(labelled_tree(sentence))
    patterns, unfinished = {}, []
    for aspect, sentences in sorted(by_aspect.items()):
        labels = {label for sentence in sentences for label in sentence.tree.labels}
        needed = [{label for label in labels if label.role == role} for role in ("entity", "aspect")]
        # Whatever contains a pattern with both has both too, so the two prunings of step 4 commute.
        trees = [sentence.tree for sentence in sentences]
        mined = mine(trees, min_support, "maximal", containing=needed, budget=_BUDGET)
        patterns[aspect] = sentence_patterns(aspect, mined.subtrees, sentences)
        if not mined.complete:
            unfinished.append(str(aspect))
    if unfinished:
        warnings.warn(
            f"Mining ran out of its budget in aspect {', '.join(unfinished)}, so some patterns are missing. "
            f"Raise patterns.min_support above {min_support}.",
            EatmWarning,
            stacklevel=2,
        )
    return patterns


def labelled_tree(labelled: LabelledSentence) -> _SentenceTree:
    """Step 2. Each mention becomes one node, and punctuation none."""
    tokens = labelled.sentence.tokens
    depths = _depths([token.head for token in tokens])
    stands_for = {index: index for index, token in enumerate(tokens) if has_letter_or_digit(token.word)}
    entities = set()
    for mention in labelled.mentions:
        # Merging into the highest token makes no cycle, even where the parser has torn a name apart.
        head = min(range(*mention), key=depths.__getitem__)
        stands_for.update(dict.fromkeys(range(*mention), head))
        entities.add(head)
    nodes = {index: node for node, index in enumerate(sorted(set(stands_for.values())))}
    root = min(nodes, key=depths.__getitem__, default=0)
    labels, parents, fillers = [], [], {}
    for index, node in nodes.items():
        token, role = tokens[index], labelled.roles[index]
        head = token.head
        while head not in stands_for and depths[head]:
            head = tokens[head].head
        parents.append(-1 if index == root else nodes[stands_for.get(head, root)])
        if index in entities:
            labels.append(_Label("ENT", "entity", token.dep))
        elif role == "document":
            labels.append(_Label("?", role, token.dep))
            written = value_at(labelled.document.text, token.start, token.end)
            fillers[node] = _Filler(written, _SLOT_TYPES.get(token.ner[2:], "other"))
        else:
            labels.append(_Label(token.word.lower(), role, token.dep))
    return _SentenceTree(labelled.text, Tree(labels, parents), fillers)


def _depths(heads: Sequence[int]) -> list[int]:
    depths = [0 if head == index else -1 for index, head in enumerate(heads)]
    for index in range(len(heads)):
        path = []
        while depths[index] < 0:
            path.append(index)
            index = heads[index]
        for depth, below in enumerate(reversed(path), depths[index] + 1):
            depths[below] = depth
    return depths


def sentence_patterns(
    aspect: int, subtrees: Iterable[Subtree[_Label]], sentences: Sequence[_SentenceTree]
) -> list[Pattern]:
    """Step 5. Subtrees that read alike, and differ only in roles or relations, make one pattern."""
    readings: dict[tuple[str, ...], dict[int, Subtree]] = defaultdict(dict)
    for subtree in subtrees:
        holders = readings[tuple(subtree.pattern.labels[node].word for node in _word_order(subtree))]
        for index in subtree.trees:
            holders.setdefault(index, subtree)
    ranked = sorted(readings.items(), key=lambda item: (-len(item[1]), -len(item[0]), item[0]))
    return [
        Pattern(
            f"{aspect}.{rank}",
            " ".join(words),
            len(holders),
            _slots(holders, sentences),
            tuple(dict.fromkeys(sentences[index].text for index in holders))[:_SENTENCES_SHOWN],
        )
        for rank, (words, holders) in enumerate(ranked, 1)
    ]


def _word_order(subtree: Subtree) -> list[int]:
    return sorted(range(len(subtree.occurrence)), key=subtree.occurrence.__getitem__)


def _slots(holders: dict[int, Subtree], sentences: Sequence[_SentenceTree]) -> tuple[Slot, ...]:
    rows = []
    for index, subtree in islice(holders.items(), _SENTENCES_READ_FOR_SLOTS):
        sentence = sentences[index]
        nodes = subtree.occurrence if index == subtree.trees[0] else match(subtree.pattern, sentence.tree)
        assert nodes is not None
        rows.append(
            [sentence.fillers[nodes[i]] for i in _word_order(subtree) if nodes[i] in sentence.fillers]
        )
        if not rows[0]:
            break
    return tuple(map(_slot, zip(*rows, strict=True)))


def _slot(fillers: Sequence[_Filler]) -> Slot:
    ((commonest_type, _),) = Counter(filler.type for filler in fillers).most_common(1)
    examples = Counter(filler.text for filler in fillers).most_common(_EXAMPLES)
    return Slot(None, commonest_type, tuple(text for text, _ in examples))
