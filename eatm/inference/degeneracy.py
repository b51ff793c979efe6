"""Signs that a fit found no useful aspects."""

from collections.abc import Iterator

import torch

from eatm.inference.fitting import Fit
from eatm.model.counts import ASPECT

_LEAST_ASPECT_WORDS = 0.1
_MOST_SENTENCES_IN_ONE_ASPECT = 0.8


def symptoms(fit: Fit) -> Iterator[str]:
    """A sentence or two on each sign, with what to try."""
    count = fit.model.aspect_count
    shares = torch.bincount(fit.assignment.aspects, minlength=count) / len(fit.assignment.aspects)
    if (share := float(fit.model.roles[ASPECT])) < _LEAST_ASPECT_WORDS:
        yield (
            f"The fit has degenerated: only {share:.0%} of the words belong to an aspect. "
            "Lower model.beta, or give more documents."
        )
    elif count > 2 and shares.max() > _MOST_SENTENCES_IN_ONE_ASPECT:
        yield (
            f"The fit has degenerated: one aspect holds {shares.max():.0%} of the sentences. "
            "Lower model.beta, or raise model.alpha."
        )
    elif (empty := int((shares == 0).sum())) > count / 4:
        yield f"{empty} of the {count} aspects are empty. Lower model.aspects, or use model.aspects=auto."
