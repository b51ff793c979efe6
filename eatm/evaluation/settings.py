"""The settings of `eatm evaluate`."""

from dataclasses import dataclass

from eatm.settings import require_integer


@dataclass(kw_only=True)
class Protocol:
    """How documents are held out, and how intervals are drawn.

    With `test_split`, the documents whose `split` column has that value are tested, and the others
    train. Without it, each of `folds` random parts is tested in turn.
    """

    folds: int = 5
    test_split: str | None = None
    resamples: int = 1000
    seed: int = 0

    def __post_init__(self) -> None:
        require_integer("folds", self.folds, 2)
        require_integer("resamples", self.resamples, 1, 100_000)
        require_integer("seed", self.seed, 0, 2**32 - 1)
