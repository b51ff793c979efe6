"""How the kernels key their random numbers.

Philox4x32 (Salmon et al., 2011) takes (seed, chain) as its key and (index within the run, sweep,
variable, rejection attempt) as its counter. So no draw depends on threads or on other runs.
"""

# The fewest rounds that its authors found to pass BigCrush.
PHILOX_ROUNDS = 7

ASPECT_PROBABILITIES, ROLE_PROBABILITIES, WORD_WEIGHTS, PAIR_WEIGHTS, UNSEEN_WEIGHTS, ASPECTS, ROLES = range(
    7
)
