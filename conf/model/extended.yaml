# Transitions and positions, separate priors, lemmas, and masked names and numbers.
name: extended
