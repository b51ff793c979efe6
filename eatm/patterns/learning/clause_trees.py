"""Clauses as labelled trees for the miner: wording stays, and each value becomes a slot."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from eatm.english.clauses.clause import CORE, LOOSE, WITHIN, Clause, Phrase, Word
from eatm.english.lexicon import EXEMPLIFYING
from eatm.english.morphology import stem
from eatm.english.value_grammar import ADJECTIVE, DATE, DEMONYM, DIRECTION, NAME, NOUN, PERIOD, QUANTITY, RANK
from eatm.patterns.blanks import PLAIN, runs
from eatm.patterns.learning.wording import WordingCounts

# Besides the kinds of word, a slot may be for any name or noun phrase, or for what a thing is.
OPEN, KIND = "open", "kind"
BEFORE, BEARING = "before", "bearing"  # the markers of a modifier, and of a direction without a preposition
_MOST_PHRASES = 8
_PLACES = 0.3  # of a slot's values, since the parser takes many places for something else
_UNSAID = {
    LOOSE,
    *EXEMPLIFYING,
    "like",
    "than",
    "according to",
    "because of",
    "due to",
    "despite",
    "rather than",
    "instead of",
}
# The kinds of modifier that are values, by the slot of their head.
_MODIFIERS = {"": DATE + QUANTITY + RANK + NAME + DEMONYM + PLAIN, KIND: DEMONYM + DATE, DIRECTION: QUANTITY}


class Predicate(NamedTuple):
    """What all the trees of one root share, as stems. The `subject` of the entity itself is empty."""

    subject: str
    verb: str
    is_passive: bool
    object: str
    object_kind: str


@dataclass(eq=False, slots=True)
class Node:
    """A label of the corpus's trees. It stands for its whole path, so a slot is a place for values.

    Attributes:
        kind: what its slot takes, or empty if it is all wording.
        children: by their marker, wording and kind.
        fillers: what stood in its slot, in the `trees` that have it.
    """

    number: int
    predicate: Predicate
    parent: "Node | None" = None
    marker: str = "root"
    wording: tuple[str, ...] = ()
    kind: str = ""
    children: dict[tuple[str, tuple[str, ...], str], "Node"] = field(default_factory=dict)
    fillers: list["Filler"] = field(default_factory=list)
    trees: list["ClauseTree"] = field(default_factory=list)

    @property
    def root(self) -> "Node":
        return self.parent.root if self.parent else self

    @property
    def is_in_definition(self) -> bool:
        """Its clauses begin "ENT is"."""
        return self.predicate[:2] == ("", "be")

    @property
    def is_beside_object(self) -> bool:
        """So that it may tell of the object, and not of the subject: "opened a shop in 1950"."""
        is_transitive = (
            bool(self.predicate.object_kind) and not self.predicate.is_passive and self.predicate.verb != "be"
        )
        return is_transitive and self.marker != CORE

    @property
    def is_place(self) -> bool:
        places = sum(filler.words[-1].token.ner.endswith(("GPE", "LOC")) for filler in self.fillers)
        return places > _PLACES * len(self.fillers)

    @property
    def may_lack(self) -> bool:
        """The matcher does without it, and its phrase has another reason to be there."""
        is_spare = self.parent is not None and bool(self.parent.kind or self.parent.marker == CORE)
        return self.marker == WITHIN or (self.marker == BEFORE and is_spare)

    @property
    def is_optional(self) -> bool:
        """A clause is whole without it."""
        if self.marker == BEFORE and self.parent and not self.may_lack:
            return 2 * len(self.trees) < len(self.parent.trees)
        return self.may_lack or (self.kind == DATE and self.marker != "of")


class Spelling(NamedTuple):
    """What a node was in one clause: its phrase, and the `words` of that which are wording."""

    phrase: Phrase
    words: Sequence[Word]


class Statement(NamedTuple):
    """A clause, with the numbers of its document, its sentence and that one's aspect."""

    clause: Clause
    document: int
    sentence: int
    aspect: int


@dataclass(eq=False, slots=True)
class ClauseTree:
    """`nodes` begin with the root, and each comes after its parent. It `is_cut` if its clause needs more."""

    clause: Clause
    document: int
    sentence: int
    aspect: int
    nodes: dict[Node, Spelling]
    is_cut: bool

    @property
    def root(self) -> Node:
        return next(iter(self.nodes))


def in_plural(trees: Sequence[ClauseTree]) -> Sequence[ClauseTree]:
    """Those that do not count to one, if there are any, since "{number} term" suits no other number."""
    return [
        tree for tree in trees if not any(one.phrase.head.text in ("one", "1") for one in tree.nodes.values())
    ] or trees


class Filler(NamedTuple):
    tree: ClauseTree
    phrase: Phrase
    words: Sequence[Word]


class Forester:
    """Grows trees whose like nodes are one object."""

    def __init__(self, wordings: WordingCounts) -> None:
        self._wordings = wordings
        self._roots: dict[Predicate, Node] = {}
        self.nodes: list[Node] = []

    def tree(self, statement: Statement) -> ClauseTree | None:
        """None unless its subject, its verb and its object can be a pattern's."""
        clause, objects = statement.clause, statement.clause.objects
        subject = [] if clause.subject.is_entity else self._wordings.of_subject(clause.subject)
        is_restricted = any(one.parent is clause.subject and one.marker == "of" for one in clause.phrases)
        if (
            not (subject or clause.subject.is_entity)
            or is_restricted
            or not self._wordings.is_shared(clause.lemma)
        ):
            return None
        is_last_completed = bool(objects) and any(one.parent is objects[-1] for one in clause.phrases)
        core = objects[-1] if is_last_completed else next(iter(objects), None)
        label = self._label(clause, core) if core else ([], "")
        if label is None or any(one.follows is None for one in objects[1:]):
            return None
        key = Predicate(
            " ".join(_stems(subject)), clause.key, clause.is_passive, " ".join(_stems(label[0])), label[1]
        )
        if key not in self._roots:
            self.nodes.append(self._roots.setdefault(key, Node(len(self.nodes), key)))
        tree = ClauseTree(*statement, {self._roots[key]: Spelling(clause.subject, subject)}, clause.is_cut)
        placed: dict[Phrase | None, Node] = {None: tree.root, clause.subject: tree.root}
        for phrase in sorted(clause.phrases, key=lambda one: one is not core):
            if parent := _parent(tree, phrase, placed, core):
                self._add(tree, phrase, parent, placed, core)
        for node in tree.nodes:
            node.trees.append(tree)
        return tree

    def _child(self, parent: Node, marker: str, wording: tuple[str, ...], slot: str) -> Node:
        if (marker, wording, slot) not in parent.children:
            self.nodes.append(Node(len(self.nodes), parent.predicate, parent, marker, wording, slot))
            parent.children[marker, wording, slot] = self.nodes[-1]
        return parent.children[marker, wording, slot]

    def _add(
        self,
        tree: ClauseTree,
        phrase: Phrase,
        parent: Node,
        placed: dict[Phrase | None, Node],
        core: Phrase | None,
    ) -> None:
        label = self._label(tree.clause, phrase) if len(placed) <= _MOST_PHRASES or phrase.follows else None
        if label is None:
            tree.is_cut |= phrase.parent is None or phrase.marker == "of"
            return
        words, slot = label
        if phrase.follows and (first := placed.get(phrase.follows)) and first.kind == slot == OPEN:
            words = list(
                tree.nodes[first].words
            )  # the items of a list are one slot, whatever introduces each
        marker = {("on", DATE): "in", (CORE, DIRECTION): BEARING}.get((phrase.marker, slot), phrase.marker)
        if (
            marker == CORE
            and phrase is not core
            and parent.children.get((CORE, _stems(words), slot)) not in tree.nodes
        ):
            return  # an item that is unlike the rest of its list
        node = placed[phrase] = self._child(parent, marker, _stems(words), slot)
        tree.nodes.setdefault(node, Spelling(phrase, words))
        rest = phrase.words[: len(phrase.words) - len(words)] if not slot else phrase.words
        if slot:
            values = (
                runs(rest, PLAIN)[-1:] if slot == KIND else [rest if phrase.head.kind in PLAIN else rest[-1:]]
            )
            node.fillers += (Filler(tree, phrase, run) for run in values)
        for run in runs(rest, _MODIFIERS[slot]) if slot in _MODIFIERS else ():
            modifier = self._child(node, BEFORE, (), NOUN if run[-1].kind in PLAIN else run[-1].kind)
            modifier.fillers.append(Filler(tree, phrase, run))
            tree.nodes.setdefault(modifier, Spelling(Phrase(run), ()))

    def _label(self, clause: Clause, phrase: Phrase) -> tuple[list[Word], str] | None:
        """A phrase's wording and its slot, or None if it has neither."""
        kind, words = phrase.head.kind, self._wordings.of_phrase(clause, phrase)
        if words and words[-1] is phrase.head:
            return words, ""
        is_complement = clause.key == "be" and phrase.marker == CORE
        if is_complement and clause.subject.is_entity and kind not in (QUANTITY, DIRECTION):
            is_kind = kind == NOUN and (phrase.follows or phrase).article in ("a", "") and not phrase.owner
            is_completed = any(one.parent is phrase and one.marker == "of" for one in clause.phrases)
            if is_kind and not is_completed:
                return [], KIND
            return ([], OPEN) if kind in PLAIN else None
        if kind in (DATE, QUANTITY, RANK, DIRECTION):
            return None if kind == DATE and phrase.marker == "between" else (words, kind)
        is_open = kind in (NAME, PERIOD, DEMONYM, NOUN) or (kind == ADJECTIVE and is_complement)
        return (words, OPEN) if is_open else None


def _parent(
    tree: ClauseTree, phrase: Phrase, placed: dict[Phrase | None, Node], core: Phrase | None
) -> Node | None:
    """None for a phrase that is part of a value, or beside the point."""
    parent, marker = placed.get(phrase.parent), phrase.marker
    is_restated = marker == "with" and tree.clause.key == "be" and phrase.head.kind == NOUN
    is_described = (
        tree.root.is_in_definition and tree.root.predicate.object_kind == OPEN and phrase is not core
    )
    if parent is None or is_described or marker in _UNSAID or phrase.is_denied or is_restated:
        return None
    if marker == "of" and parent.kind and parent.kind != DIRECTION:
        tree.is_cut |= parent.kind != OPEN
        return None
    if parent.kind == OPEN and phrase.parent and phrase.parent.head.kind == NOUN:
        return None
    # The parser can hardly tell whether these hang on a noun or on the verb.
    is_loose = marker not in ("of", WITHIN) and (
        phrase.parent is core or not parent.wording or marker == "in"
    )
    return tree.root if is_loose else parent


def _stems(words: Sequence[Word]) -> tuple[str, ...]:
    return tuple([stem(word.text) for word in words])
