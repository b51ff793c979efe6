"""A slot's type and examples, by which it takes new values, from the values that it had."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from statistics import mode

from eatm.english.value_grammar import ADJECTIVE, DATE, DEMONYM, NAME, NOUN, PERIOD, QUANTITY, RANK, kind_of
from eatm.patterns.blanks import PLAIN, closed_span, whole_value
from eatm.patterns.learning.clause_trees import Filler
from eatm.patterns.template import Slot
from eatm.text.markup import value_at

_EXAMPLES = 5
_USUAL = 0.25  # of a slot's values, for it to take their kind
_RECURRING = 3
_LONGEST_EXAMPLE = 60
_TYPES = {"PERSON": "person", "ORG": "organisation", "WORK_OF_ART": "work"}
_TYPES |= dict.fromkeys(("GPE", "LOC", "FAC", "NORP"), "place")


def describe_slot(name: str, fillers: Sequence[Filler], texts: Sequence[str]) -> Slot:
    """Its examples show each kind of value that is usual in it. `texts` are the documents'."""
    by_kind: dict[str, list[Filler]] = defaultdict(list)
    for filler in fillers:
        kind = filler.words[-1].kind
        by_kind[{PERIOD: NAME, ADJECTIVE: NOUN}.get(kind, kind)].append(filler)
    values = {kind: _ranked(_alike(own) if kind == DATE else own, texts) for kind, own in by_kind.items()}
    weights = {kind: len(own) for kind, own in by_kind.items()}
    if weights.get(NOUN, 0) < max(
        weights.values()
    ):  # among names, only common words that recur are values too
        weights[NOUN] = sum(count for _, count in values.get(NOUN, ()) if count >= _RECURRING)
    enough = min(max(weights.values()), _USUAL * len(fillers))
    usual = sorted((kind for kind in by_kind if weights[kind] >= enough), key=lambda kind: -weights[kind])
    # One that reads as another kind would let that kind in.
    shown = [
        [one for one, _ in values[kind] if _is_like(one, kind)] or [values[kind][0][0]] for kind in usual
    ]
    examples = [own[rank] for rank in range(_EXAMPLES) for own in shown if rank < len(own)]
    return Slot(name, _type({kind: by_kind[kind] for kind in usual}), tuple(examples[:_EXAMPLES]))


def _alike(dates: Sequence[Filler]) -> list[Filler]:
    """Days or else years, whichever are commoner, since "on" goes with the ones and "in" with the others."""
    has_days = mode(one.phrase.marker for one in dates) == "on"
    return [one for one in dates if (one.phrase.marker == "on") == has_days]


def _is_like(example: str, kind: str) -> bool:
    return (
        kind_of(example) in (NAME + DEMONYM if kind in (NAME, DEMONYM) else kind)
        and len(example) <= _LONGEST_EXAMPLE
    )


def _ranked(fillers: Sequence[Filler], texts: Sequence[str]) -> list[tuple[str, int]]:
    """The commonest first, but last a noun that is mostly completed, as "work" is by "on comets"."""
    counts: Counter[str] = Counter()
    completed: Counter[str] = Counter()
    for tree, phrase, words in fillers:
        start, end = words[0].start, words[-1].end
        if words is phrase.words and phrase.head.kind in PLAIN:
            start, end = whole_value(phrase, tree.clause.phrases)
            completed[phrase.head.text] += end > phrase.head.end or len(words) > 1
        text = texts[tree.document]
        counts[" ".join(value_at(text, *closed_span(text, start, end)).split())] += 1
    return sorted(counts.items(), key=lambda item: (completed[item[0]] > item[1], -item[1]))


def _type(usual: Mapping[str, Sequence[Filler]]) -> str:
    if usual.keys() == {DATE}:
        return "date"
    if usual.keys() <= {QUANTITY, RANK}:
        return "quantity"
    if not usual.keys() <= {NAME, DEMONYM}:
        return "other"
    labels = Counter(
        _TYPES.get(one.words[-1].token.ner[2:], "other") for own in usual.values() for one in own
    )
    ((label, count),) = labels.most_common(1)
    return label if 2 * count > labels.total() else "other"
