"""What eatm raises and warns of when the cause lies with its input or settings."""

from collections.abc import Collection
from itertools import islice


class EatmError(ValueError):
    """A mistake that the user can mend. The message names the cause and the remedy."""


class EatmWarning(UserWarning):
    """A result was produced, but deserves a second look."""


def listed(names: Collection[str], most: int = 5) -> str:
    """A few of the user's names for a message, quoted so that they stay text in a terminal."""
    shown = ", ".join(repr(name[:40]) for name in islice(names, most))
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"
