"""Patterns as whole clauses with named slots: finding them, and matching them against new sentences.

Both rest on one analysis of a sentence:  spans, words -> chunks -> attachment, lifespans, analysis -> clause.
Finding frames:  contexts, options, soundness, generalising -> selection, variants.
Writing them as patterns:  places, roles, slots, wording -> drafting -> learning.
Matching patterns:  notation -> frames, verbatim -> matching.
"""

from eatm.patterns.clauses.aspect_names import name_aspects
from eatm.patterns.clauses.learning import Wording, by_aspect, clause_patterns, recurring_wordings
from eatm.patterns.clauses.matching import PatternMatcher, Reading
from eatm.patterns.clauses.notation import check_pattern, slot_names
from eatm.patterns.template import Fact

__all__ = [
    "Fact",
    "PatternMatcher",
    "Reading",
    "Wording",
    "by_aspect",
    "check_pattern",
    "clause_patterns",
    "name_aspects",
    "recurring_wordings",
    "slot_names",
]
