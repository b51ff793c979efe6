"""A chain's start.

A drawn table gives a word almost no weight where it has no count, so an exact sweep seldom moves a
rare word. Warming sweeps use the counts themselves in place of the draws, each less one for the
token itself. They mix several times faster, but are not Gibbs steps: they come only at the start of
the burn-in, and exact sweeps always follow.
"""

from eatm.settings import InferenceSettings


def warming_sweeps(settings: InferenceSettings) -> int:
    return settings.burn_in // 3
