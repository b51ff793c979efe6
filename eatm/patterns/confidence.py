"""The probability that a fact is right, by logistic regression on how it was found.

docs/patterns.md says how the weights were fitted.
"""

import math

from eatm.english.value_grammar import DATE, QUANTITY
from eatm.patterns.blanks import PLAIN, Value
from eatm.patterns.matching import Match

_INTERCEPT = 1.6
_FOR_LOG_SUPPORT = 0.28
_FOR_VARIANT, _FOR_CUT_CLAUSE = -1.0, -1.4
_FOR_NUMBER, _FOR_COMMON_WORDS, _FOR_ONE_COMMON_WORD, _FOR_EXAMPLE = 0.6, -0.75, -0.85, 1.1
_TYPED_SUPPORT = 20  # an editor's pattern counts as a middling one


def confidence(match: Match, value: Value | None) -> float:
    """A constant has no `value`."""
    source = match.source
    odds = _INTERCEPT + _FOR_LOG_SUPPORT * math.log1p(source.pattern.support or _TYPED_SUPPORT)
    odds += _FOR_VARIANT * (source.text != source.pattern.text)
    odds += _FOR_CUT_CLAUSE * (match.clause is None or match.clause.is_cut)
    if value:
        head = value.head
        odds += _FOR_NUMBER * (head.kind in (DATE, QUANTITY))
        odds += (_FOR_COMMON_WORDS + _FOR_ONE_COMMON_WORD * (len(value.phrase.words) == 1)) * (
            head.kind in PLAIN
        )
        odds += _FOR_EXAMPLE * (head.text.lower() in source.blanks[value.number].examples)
    return round(1 / (1 + math.exp(-odds)), 2)
