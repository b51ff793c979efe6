"""Whether a slot holds one kind of thing, and so may be a field."""

from collections import Counter

from eatm.english.clauses.clause import CORE, WITHIN
from eatm.english.lexicon import LIGHT_VERBS
from eatm.english.value_grammar import DATE, NOUN, QUANTITY
from eatm.patterns.blanks import PLAIN, is_pointer
from eatm.patterns.learning.clause_trees import BEFORE, KIND, Node

# Of the clauses that could have a slot, the share that do.
_RARE, _COMMON, _EXPECTED, _USUAL = 0.07, 0.15, 0.3, 0.5
DEFINITE = 0.7
_RECURRING, _JUDGED = 3, 10


def may_be_field(node: Node) -> bool:
    """A slot with too few values to judge may still be another wording of a field."""
    return bool(node.fillers) and (len(node.trees) < _JUDGED or node.may_lack or is_coherent(node))


def is_coherent(slot: Node) -> bool:
    """Names and numbers are, and so are common words where the wording calls for them."""
    parent = slot.parent
    assert parent is not None
    share = len(slot.trees) / len(parent.trees)
    if slot.marker == WITHIN:
        return share >= _RARE and parent.is_place
    if slot.marker == BEFORE:
        return _tells_kind(slot, parent, share) if slot.kind == NOUN else share >= _COMMON
    if slot.marker == CORE:
        return _is_object_coherent(slot, parent)
    is_definite = definiteness(slot) >= DEFINITE
    if (
        slot.is_in_definition
        and parent is slot.root
        and not slot.predicate.object + slot.predicate.object_kind
    ):
        return is_definite and slot.kind != DATE  # "is in" calls for nothing
    if parent.parent or not (slot.predicate.object or slot.predicate.object_kind):
        return is_definite or share >= _EXPECTED  # "is known for", "the story of"
    if slot.predicate.object_kind in ("", KIND) or slot.kind == DATE:
        return is_definite or (share >= _USUAL and slot.predicate.object_kind != KIND)
    return is_definite and share >= _COMMON


def definiteness(slot: Node) -> float:
    """The share of its values that are names, numbers, or common words that recur and do not only point."""
    is_bare = (
        (one, not any(other.parent is one.phrase for other in one.tree.clause.phrases))
        for one in slot.fillers
    )
    plain = Counter(
        " ".join(word.text for word in one.words[-2:])
        for one, bare in is_bare
        if bare and one.words[-1].kind in PLAIN and not is_pointer(one.phrase)
    )
    others = sum(one.words[-1].kind not in PLAIN for one in slot.fillers)
    return (others + sum(count for count in plain.values() if count >= _RECURRING)) / max(
        1, len(slot.fillers)
    )


def _usual_beside(node: Node, among: list[Node]) -> list[Node]:
    return [one for one in among if one is not node and len(one.trees) > _USUAL * len(node.trees)]


def _is_object_coherent(slot: Node, root: Node) -> bool:
    if slot.is_in_definition and slot.kind == QUANTITY:  # it needs its unit: "above sea level"
        return any(one.wording for one in _usual_beside(slot, list(root.children.values())))
    lemma = slot.trees[0].clause.lemma
    if lemma == "be" or lemma not in LIGHT_VERBS or slot.wording:
        return True
    if lemma in ("have", "become"):
        return slot.kind != QUANTITY
    # Anything may be taken or seen, but "makes bicycles" says what the entity does.
    plurals = sum(filler.words[-1].token.tag == "NNS" for filler in slot.fillers)
    return slot.kind != QUANTITY and (
        definiteness(slot) >= DEFINITE or plurals >= DEFINITE * len(slot.fillers)
    )


def _tells_kind(slot: Node, parent: Node, share: float) -> bool:
    """As "comedy" does of a film. In "made her great contributions to", the adjective is not the point."""
    around = [*parent.children.values(), *(slot.root.children.values() if parent.marker == CORE else ())]
    usual = _usual_beside(parent, around)
    if slot.is_in_definition and parent.marker == CORE and all(one.marker != "of" for one in usual):
        return share >= (_EXPECTED + _USUAL) / 2
    owned = sum(tree.nodes[parent].phrase.is_entitys for tree in parent.trees)
    is_counted = any(
        one.marker == BEFORE and one.kind == QUANTITY and len(one.trees) > _EXPECTED * len(parent.trees)
        for one in around
    )
    is_completed = not all(one.is_optional for one in usual)
    return share >= _EXPECTED and not (owned > _USUAL * len(parent.trees) or is_counted or is_completed)
