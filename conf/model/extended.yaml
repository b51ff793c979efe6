# Transitions between aspects, separate priors, and masked names and numbers.
name: extended
