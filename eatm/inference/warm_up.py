"""A chain's start.

A drawn table gives a word almost no weight where it has no count, so an exact sweep seldom moves a
rare word. Warming sweeps use the counts themselves in place of the draws, less a discount for the
token's own. They mix several times faster, but are not Gibbs steps: they come only at the start of
the burn-in, and exact sweeps always follow.
"""

WORD_DISCOUNT = 1.0
PAIR_DISCOUNT = 1.0
WARMING_SHARE = 1 / 3  # of the burn-in
