"""What an engine declares and does, and the list of them. Imports nothing slow, since settings ask it."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pkgutil import resolve_name
from typing import TYPE_CHECKING, ClassVar

if TYPE_CHECKING:
    import torch

    from eatm.inference.chains import Chain
    from eatm.inference.problem import Problem
    from eatm.settings import Settings
    from eatm.stopwatch import Stopwatch

# The values of `inference=`. The first is the default.
ENGINES = {
    "gibbs": "eatm.inference.gibbs:BlockedGibbs",
    "collapsed": "eatm.inference.collapsed:CollapsedGibbs",
    "vi": "eatm.inference.vi:VariationalInference",
}


class Engine(ABC):
    """A way to fit the model. Its folder's `__init__` declares it, and imports the rest only to fit.

    Attributes:
        keys: the fields of `InferenceSettings` that it reads. No other makes a new job in a sweep.
        lengths: those of its keys that make a fit longer. Warming is the start of the first.
        devices: `cpu`, and perhaps `cuda`.
        models: the values of `model=` that it can fit, or None for all.
        batches: whether it takes several problems at once.
        scouting: whether it sends scouts unasked.
        runs_pyro: whether it can fit a problem's own `program`.
    """

    keys: ClassVar[tuple[str, ...]] = ()
    lengths: ClassVar[tuple[str, ...]] = ()
    devices: ClassVar[tuple[str, ...]] = ("cpu",)
    models: ClassVar[tuple[str, ...] | None] = None
    batches: ClassVar[bool] = False
    scouting: ClassVar[bool] = False
    runs_pyro: ClassVar[bool] = False

    def libraries(self, settings: "Settings") -> Sequence[str]:
        """The optional distributions whose versions decide its results."""
        return ()

    def held_to_cpu_by(self, settings: "Settings") -> str | None:
        """The setting, as `key=value`, that rules a GPU out."""
        return None if "cuda" in self.devices else f"inference={settings.inference.name}"

    def require(self, settings: "Settings", device: "torch.device") -> None:  # noqa: B027
        """Raise an `EatmError` if this machine lacks something else that the fit needs."""

    @abstractmethod
    def fit(
        self, problems: Sequence["Problem"], device: "torch.device", stopwatch: "Stopwatch"
    ) -> list[list["Chain"]]:
        """Each problem's chains, as it would get them alone. Times `compiling` and `fitting`.

        The problems share their schedule, their kind of model and their number of aspects, and
        one with a time budget comes alone. The fit may take as many
        cores as PyTorch has threads. If the engine batches, several fits may run in threads at once.
        """


def engine_named(name: str) -> Engine:
    engine: Engine = resolve_name(ENGINES[name])()
    return engine
