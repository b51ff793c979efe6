"""What eatm raises and warns of when the cause lies with its input or settings."""


class EatmError(ValueError):
    """A mistake that the user can mend. The message names the cause and the remedy."""


class EatmWarning(UserWarning):
    """A result was produced, but deserves a second look."""
