"""Writing a subtree as a pattern, in the words of the clauses that hold it."""

import re
from collections.abc import Iterator
from statistics import mode

from eatm.english.clauses.clause import CORE, ENT, WITHIN
from eatm.english.morphology import participle, past_tense, third_person
from eatm.english.value_grammar import DATE, DIRECTION
from eatm.patterns.learning.clause_trees import BEARING, BEFORE, KIND, ClauseTree, Node, in_plural
from eatm.patterns.learning.selection import Recurring, is_whole_in

_VOTERS = 25
_SINGULAR = {"are": "is", "were": "was", "have": "has", "do": "does", "'s": "is", "'re": "is", "ca": "can"}
_BE = {(False, False): "is", (False, True): "are", (True, False): "was", (True, True): "were"}  # past, plural
_POSSESSIVES = {"his": "their", "her": "their", "its": "its", "their": "their"}
_AN = re.compile(r"\ba (?=[aeio]|u(?!ni|s|r)|[AEIO]|[FHLMNRSX][A-Z])")


def write_out(subtree: Recurring) -> tuple[str, list[Node]]:
    """Its commonest wording among the clauses that say least besides, with "{}" for each of the slots."""
    closest = sorted(
        in_plural(subtree.trees), key=lambda tree: (tree.is_cut, not is_whole_in(tree, subtree))
    )[:_VOTERS]
    pieces = mode(tuple(_pieces(tree, subtree, tree.root)) for tree in closest)
    rest = " ".join("{}" if isinstance(piece, Node) else piece for piece in pieces).replace(" ,", ",")
    slots = [one for one in pieces if isinstance(one, Node)]
    return _AN.sub("an ", f"{_subject_and_verb(subtree)} {rest}"), slots


def _subject_and_verb(subtree: Recurring) -> str:
    """As the finite clauses have them. Failing those, what has a date is in the past."""
    finite = [tree for tree in subtree.trees if tree.clause.is_finite and not tree.clause.has_either_voice]
    is_dated = any(node.kind == DATE or node.marker == "by" for tree in subtree.trees for node in tree.nodes)
    return mode(
        f"{_subject(tree)} {_verb(tree, bool(finite), is_dated)}" for tree in (finite or subtree.trees)[:200]
    )


def _subject(tree: ClauseTree) -> str:
    subject, words = next(iter(tree.nodes.values()))
    noun = " ".join(word.text for word in words)
    if subject.is_entity or subject.is_entitys:
        return f"{ENT}'s {noun}" if noun else ENT
    return f"The {noun}" if subject.article else noun[0].upper() + noun[1:]


def _verb(tree: ClauseTree, is_finite: bool, is_past: bool) -> str:
    """A finite verb stays as it was written, but agrees with the entity. Any other gets a tense."""
    clause = tree.clause
    verb, space, particle = clause.verb.partition(" ")
    lemma = verb.rpartition("-")[0] + "-" + clause.lemma if "-" in verb else clause.lemma
    is_plural = clause.subject.head.token.tag == "NNS" and not clause.subject.is_entity
    if is_finite and (clause.auxiliary or not (clause.is_passive or verb.endswith("ing"))):
        first, *rest = [*clause.auxiliary.split(), verb]
        if clause.subject.is_entity and not rest and verb != past_tense(lemma):
            first = {participle(lemma): past_tense(lemma), lemma: third_person(lemma)}.get(verb, verb)
        words = [_SINGULAR.get(first, first) if clause.subject.is_entity else first, *rest]
    elif clause.is_passive or lemma == "be":
        words = [_BE[is_past, is_plural], *[verb] * clause.is_passive]
    elif is_past and lemma != "have":
        words = [past_tense(lemma)]
    else:
        words = [lemma if is_plural else third_person(lemma)]
    return " ".join(words) + space + particle


def _pieces(tree: ClauseTree, subtree: Recurring, node: Node) -> Iterator[str | Node]:
    children = [one for one in tree.nodes if one.parent is node and one in subtree.nodes]
    modifiers = [one for one in children if one.marker == BEFORE]
    if node.parent:
        own, words = tree.nodes[node]
        yield from own.marker.split()
        if node.kind == KIND:
            yield "a"
        elif words or node.kind == DIRECTION:
            owner = own.owner[-1].token.word.lower() if own.owner else ""
            yield from filter(None, [_POSSESSIVES.get(owner, "the") if owner else own.article])
        yield from modifiers
        yield from (word.text for word in words)
        yield from [node] if node.kind else []
    start = tree.clause.subject.head.start

    def order(child: Node) -> tuple[bool, bool, int]:
        """What was fronted goes last."""
        position = tree.nodes[child].phrase.head.start
        return (
            child.marker not in (CORE, BEARING, "of", WITHIN),
            position < start and child.kind == DATE,
            position,
        )

    for child in sorted((one for one in children if one not in modifiers), key=order):
        yield from _pieces(tree, subtree, child)
