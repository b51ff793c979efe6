"""Clauses as labelled trees for the miner: wording stays, and each value becomes a slot."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from eatm.english.clauses.clause import CORE, LOOSE, WITHIN, Clause, Phrase, Word
from eatm.english.morphology import stem
from eatm.english.values import ADJECTIVE, DATE, DEMONYM, DIRECTION, NAME, NOUN, PERIOD, QUANTITY, RANK
from eatm.patterns.blanks import PLAIN, runs
from eatm.patterns.learning.wording import Wordings

# Besides the kinds of word, a slot may be for any name or noun phrase, or for what a thing is.
OPEN, KIND = "open", "kind"
BEFORE, BEARING = "before", "bearing"  # the markers of a modifier, and of a direction without a preposition
_DEEPEST = 3
_PLACES = 0.3  # the parser takes many for something else
_UNSAID = frozenset(
    [
        LOOSE,
        "including",
        "such as",
        "like",
        "than",
        "according to",
        "because of",
        "due to",
        "despite",
        "rather than",
        "instead of",
    ]
)


@dataclass(eq=False, slots=True)
class Node:
    """A label of the corpus's trees. It stands for its whole path, so with a `slot` it is a place for values.

    Attributes:
        wording: stems. A root has those of its subject, its verb and its object.
        children: by their marker, wording and slot.
        fillers: what stood in its slot, in the `trees` that have it.
    """

    number: int
    parent: "Node | None"
    marker: str
    wording: tuple[str, ...]
    slot: str
    children: dict[tuple[str, tuple[str, ...], str], "Node"] = field(default_factory=dict)
    fillers: list["Filler"] = field(default_factory=list)
    trees: list["ClauseTree"] = field(default_factory=list)
    is_field: bool | None = None

    @property
    def root(self) -> "Node":
        return self.parent.root if self.parent else self

    @property
    def is_definition(self) -> bool:
        """Of a root: "ENT is"."""
        return self.wording[:2] == ("", "be")

    @property
    def subject(self) -> str:
        """Of a root. Empty for the entity."""
        return self.wording[0]

    @property
    def verb(self) -> str:
        return self.wording[1]

    @property
    def is_place(self) -> bool:
        places = sum(filler.words[-1].token.ner.endswith(("GPE", "LOC")) for filler in self.fillers)
        return places > _PLACES * len(self.fillers)

    @property
    def may_lack(self) -> bool:
        """The matcher does without it, and its phrase has another reason to be there."""
        is_spare = self.parent is not None and bool(self.parent.slot or self.parent.marker == CORE)
        return self.marker == WITHIN or (self.marker == BEFORE and is_spare)

    @property
    def is_optional(self) -> bool:
        """A clause is whole without it."""
        if self.marker == BEFORE and self.parent and not self.may_lack:
            return 2 * len(self.trees) < len(self.parent.trees)
        return self.marker in (BEFORE, WITHIN) or (self.slot == DATE and self.marker != "of")


class Spelling(NamedTuple):
    """What a node was in one clause: its phrase, and the `words` of that which are wording."""

    phrase: Phrase
    words: Sequence[Word]


@dataclass(eq=False, slots=True)
class ClauseTree:
    """`nodes` begin with the root, and each comes after its parent."""

    clause: Clause
    document: int
    sentence: int
    aspect: int
    nodes: dict[Node, Spelling] = field(default_factory=dict)
    is_cut: bool = False

    @property
    def root(self) -> Node:
        return next(iter(self.nodes))


class Filler(NamedTuple):
    tree: ClauseTree
    words: Sequence[Word]


class Forester:
    """Grows trees whose like nodes are one object."""

    def __init__(self, wordings: Wordings) -> None:
        self._wordings = wordings
        self._roots = Node(0, None, "", (), "")
        self._count = 0

    def _node(self, parent: Node, marker: str, wording: tuple[str, ...], slot: str) -> Node:
        if (node := parent.children.get((marker, wording, slot))) is None:
            self._count += 1
            above = None if parent is self._roots else parent
            node = parent.children[marker, wording, slot] = Node(self._count, above, marker, wording, slot)
        return node

    def tree(self, clause: Clause, document: int, sentence: int, aspect: int) -> ClauseTree | None:
        """None unless its subject, its verb and its object can be a pattern's."""
        subject = [] if clause.subject.is_entity else self._wordings.of_subject(clause.subject)
        is_restricted = any(one.parent is clause.subject and one.marker == "of" for one in clause.phrases)
        if (
            not (subject or clause.subject.is_entity)
            or is_restricted
            or not self._wordings.is_shared(clause.lemma)
        ):
            return None
        objects = clause.objects
        core = objects[-1] if objects and any(one.parent is objects[-1] for one in clause.phrases) else None
        core = core or next(iter(objects), None)
        label = self._label(clause, core) if core else ([], "")
        if label is None or any(one.follows is None for one in objects[1:]):
            return None
        wording = " ".join(_stems(subject)), clause.key, " ".join(_stems(label[0])), label[1]
        root = self._node(self._roots, "passive" if clause.is_passive else "active", wording, "")
        tree = ClauseTree(
            clause, document, sentence, aspect, {root: Spelling(clause.subject, subject)}, clause.is_cut
        )
        placed: dict[Phrase | None, Node] = {None: root, clause.subject: root}
        for phrase in sorted(clause.phrases, key=lambda one: one is not core):
            self._add(tree, phrase, placed, core)
        for node in tree.nodes:
            node.trees.append(tree)
        return tree

    def _add(
        self, tree: ClauseTree, phrase: Phrase, placed: dict[Phrase | None, Node], core: Phrase | None
    ) -> None:
        clause, parent = tree.clause, placed.get(phrase.parent)
        is_had = (
            phrase.marker == "with" and clause.key == "be" and phrase.head.kind == NOUN
        )  # and restated so
        if parent is None or phrase.marker in _UNSAID or phrase.is_denied or is_had:
            return
        if parent.slot and phrase.marker == "of" and parent.slot not in (DIRECTION, KIND):
            tree.is_cut |= parent.slot != OPEN
            return
        if parent.slot == OPEN and phrase.parent and phrase.parent.head.kind == NOUN:
            return  # it belongs to that value
        if phrase.marker not in ("of", WITHIN) and (phrase.parent is core or not parent.wording or phrase.marker == "in"):
            parent = placed[None]  # the parser can hardly tell
        label = self._label(clause, phrase) if len(placed) <= 2 * _DEEPEST + 2 or phrase.follows else None
        if label is None:
            tree.is_cut |= phrase.parent is None or phrase.marker == "of"
            return
        words, slot = label
        marker = "in" if phrase.marker == "on" and slot == DATE else phrase.marker
        marker = BEARING if slot == DIRECTION and marker == CORE else marker
        if marker == CORE and phrase is not core and (marker, _stems(words), slot) not in parent.children:
            return
        node = placed[phrase] = self._node(parent, marker, _stems(words), slot)
        if marker != CORE or phrase is core:
            tree.nodes.setdefault(node, Spelling(phrase, words))
        rest = phrase.words[: len(phrase.words) - len(words)]
        if slot and node in tree.nodes:
            own = (
                runs(rest, PLAIN)[-1:]
                if slot == KIND
                else [rest if phrase.head.kind in PLAIN else [phrase.head]]
            )
            node.fillers += (Filler(tree, run) for run in own)
            rest = [word for word in rest if word.kind not in PLAIN and word is not phrase.head]
        if slot in ("", KIND, DIRECTION) and node in tree.nodes:
            kinds = QUANTITY if slot == DIRECTION else DEMONYM + DATE if slot else _MODIFYING
            for run in runs(rest, kinds):
                modifier = self._node(node, BEFORE, (), NOUN if run[-1].kind in PLAIN else run[-1].kind)
                modifier.fillers.append(Filler(tree, run))
                tree.nodes.setdefault(modifier, Spelling(Phrase(run), ()))

    def _label(self, clause: Clause, phrase: Phrase) -> tuple[list[Word], str] | None:
        """A phrase's wording and its slot, or None if it has neither."""
        kind, words = phrase.head.kind, self._wordings.of_phrase(clause, phrase)
        if words and words[-1] is phrase.head:
            return words, ""
        if kind in (DATE, QUANTITY, RANK, DIRECTION):
            is_bare = (
                clause.key == "be"
                and phrase.marker == CORE
                and clause.subject.is_entity
                and kind in (DATE, RANK)
            )
            return None if is_bare or phrase.head.text == "one" else (words, kind)
        is_complement = clause.key == "be" and phrase.marker == CORE
        if is_complement and clause.subject.is_entity:
            is_kind = kind == NOUN and (phrase.follows or phrase).article in ("a", "") and not phrase.owner
            is_kind &= not any(one.parent is phrase and one.marker == "of" and one.head.kind != NAME for one in clause.phrases)
            return ([], KIND) if is_kind else None
        return (
            (words, OPEN)
            if kind in (NAME, PERIOD, DEMONYM, NOUN) or (kind == ADJECTIVE and is_complement)
            else None
        )


_MODIFYING = DATE + QUANTITY + RANK + NAME + DEMONYM + PLAIN


def _stems(words: Sequence[Word]) -> tuple[str, ...]:
    return tuple([stem(word.text) for word in words])
