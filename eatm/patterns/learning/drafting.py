"""From chosen subtrees and their fields to patterns, with paraphrases folded under the first."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from eatm.english.clauses.clause import CORE, WITHIN
from eatm.english.value_grammar import DATE
from eatm.patterns.frames import ANYTHING
from eatm.patterns.learning.clause_trees import Node
from eatm.patterns.learning.fields import Field
from eatm.patterns.learning.phrasing import write_out
from eatm.patterns.learning.selection import Recurring, Shape, is_said_whole, least_with
from eatm.patterns.learning.slot_types import describe_slot
from eatm.patterns.template import Pattern

_MOST_VARIANTS = 24


@dataclass
class _Draft:
    """`texts` has each wording's fields, and `slots` has, by field, the slots of all its wordings."""

    texts: dict[str, list[Field]] = field(default_factory=dict)
    slots: dict[Field, dict[Node, None]] = field(default_factory=dict)

    def add(self, subtree: Recurring, field_of: Mapping[Node, Field]) -> None:
        """The first wording is the pattern's text. A later one loses the slots that the text lacks."""
        if self.texts:
            field_of = {slot: field_of[slot] for slot in subtree.slots if field_of.get(slot) in self.slots}
            kept = (one for one in subtree.nodes if not one.kind or one in field_of or _is_needed(one))
            subtree = subtree._replace(nodes=frozenset(kept))
        text, slots = write_out(subtree)
        own = [field_of[slot] for slot in slots if slot in field_of]
        if re.search(r"[{}?]", text.replace(" {}", "")):
            return  # a word of the corpus would read as a slot
        if len(own) < len(slots) and any(slot.kind == DATE for slot in slots):
            return  # the date of "something" may be that of anything
        if 0 < len(own) == len(set(own)) and len(self.texts) <= _MOST_VARIANTS:
            names = (f"{{{field_of[slot].name}}}" if slot in field_of else ANYTHING for slot in slots)
            self.texts.setdefault(text.format(*names), own)
            for slot in filter(field_of.__contains__, slots):
                self.slots.setdefault(field_of[slot], {})[slot] = None

    def pattern(self, texts: Sequence[str]) -> Pattern:
        text, *variants = self.texts
        # In the order of the pattern's slots, by which a slot that is renamed there is found again here.
        variants.sort(key=lambda one: [self.texts[text].index(own) for own in self.texts[one]])
        fillers = {
            one.name: [filler for slot in own for filler in slot.fillers] for one, own in self.slots.items()
        }
        slots = tuple(describe_slot(name, own, texts) for name, own in fillers.items())
        return Pattern("", text, 1, slots, variants=tuple(variants))


def draft_patterns(
    chosen: Iterable[Recurring], fields: Sequence[Field], texts: Sequence[str]
) -> list[Pattern]:
    """A subtree with a new field makes a pattern. Each slot's least wording is a variant of the first pattern
    that has its field. `texts` are the documents'.
    """
    field_of = {slot: one for one in fields for slot in one.slots}
    drafts: list[_Draft] = []
    homes: dict[Field, _Draft] = {}
    wordings: dict[Node, Shape] = {}
    for subtree in chosen:
        if not all(slot in field_of for slot in subtree.slots):
            continue
        own = [field_of[slot] for slot in subtree.slots]
        needed = [field_of[slot] for slot in subtree.slots if not slot.may_lack] or own
        if len(set(own)) == len(own) and any(one not in homes for one in needed):
            drafts.append(draft := _Draft())
            draft.add(
                _without_known(subtree, {slot for slot in subtree.slots if field_of[slot] in homes}), field_of
            )
            homes = dict.fromkeys(draft.slots, draft) | homes
        wordings = dict.fromkeys(subtree.slots, subtree.nodes) | wordings
    said: set[tuple[Shape, int]] = set()
    for slot in sorted(field_of, key=lambda slot: -len(slot.trees)):
        is_sure = slot in wordings or any(
            not tree.is_cut and not tree.clause.has_either_voice for tree in slot.trees
        )
        if (home := homes.get(field_of[slot])) and slot.marker != WITHIN and is_sure:
            nodes = wordings.get(slot) or frozenset(
                one for one in slot.trees[0].nodes if one in field_of or not one.kind or one.marker == CORE
            )
            least = least_with(slot, nodes)
            if (least.nodes, id(home)) not in said:
                said.add((least.nodes, id(home)))
                home.add(least, field_of)
    return [draft.pattern(texts) for draft in drafts if draft.texts]


def _without_known(subtree: Recurring, known: set[Node]) -> Recurring:
    """A pattern says again only what it cannot do without."""
    spare = {slot for slot in known if slot.marker != CORE and not slot.may_lack and slot.parent is slot.root}
    shorter = Recurring.of(
        frozenset(one for one in subtree.nodes if one not in spare and one.parent not in spare)
    )
    return shorter if shorter.slots and is_said_whole(shorter) else subtree


def _is_needed(node: Node) -> bool:
    """An active verb does not match without its object."""
    return node.marker == CORE and not node.predicate.is_passive and node.predicate.verb != "be"
