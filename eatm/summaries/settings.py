"""Every setting of summarizing, declared once: the Python API takes these, and so does Hydra."""

import math
from dataclasses import dataclass, field, replace
from numbers import Real
from typing import Any

from eatm.errors import EatmError
from eatm.settings import ColumnSettings, require_choice, require_integer
from summarizer.features import CATEGORIES, FEATURES, PAPER_FEATURES, is_feature
from summarizer.language import STRENGTHENING, WEAKENING
from summarizer.training import Training

DEFAULT_SENTENCES = 3


def _require_positive(key: str, value: Any, highest: float = math.inf) -> None:
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 < float(value) <= highest:
        bound = "" if highest == math.inf else f" and at most {highest}"
        raise EatmError(f"{key}={value} is out of range. Give a number above 0{bound}.")


def _require_texts(key: str, value: Any) -> None:
    if not isinstance(value, list | tuple) or not all(isinstance(item, str) for item in value):
        raise EatmError(f"{key}={value} is no list of texts. Give it as [first,second].")


@dataclass(kw_only=True)
class CueSettings:
    """The indicative phrases of feature I."""

    strengthening: list[str] = field(default_factory=lambda: list(STRENGTHENING))
    weakening: list[str] = field(default_factory=lambda: list(WEAKENING))

    def __post_init__(self) -> None:
        _require_texts("cues.strengthening", self.strengthening)
        _require_texts("cues.weakening", self.weakening)


@dataclass(kw_only=True)
class SummarySettings(Training):
    """All that decides how a summarizer is trained, and how it then chooses sentences."""

    cues: CueSettings = field(default_factory=CueSettings)
    balance: bool = False  # genres count equally, and so do the documents of a genre
    avoid_repeats: bool = True
    credit: str | None = None  # for the training data; stored with the model
    columns: ColumnSettings = field(default_factory=ColumnSettings)
    device: str = "auto"
    threads: int | None = None

    def __post_init__(self) -> None:
        if isinstance(self.cues, dict):
            self.cues = CueSettings(**self.cues)
        _require_texts("features", self.features)
        if not self.features:
            raise EatmError("features is empty. Name at least one, as in features=[F,T,S,L,I].")
        for feature in self.features:
            if not is_feature(feature):
                raise EatmError(
                    f"Feature {feature} is not known. Choose among: {', '.join(FEATURES)}.\n"
                    f"Only these may stand before an &: {', '.join(CATEGORIES)}."
                )
        require_choice("classifier", self.classifier, ("maxent", "bayes"))
        require_choice("selection", self.selection, ("all", "cutoff", "gain"))
        require_choice("device", self.device, ("auto", "cpu", "cuda"))
        require_integer("conjunctions", self.conjunctions, 1, len(PAPER_FEATURES))
        require_integer("cutoff", self.cutoff, 0)
        _require_positive("min_gain", self.min_gain)
        _require_positive("variance", self.variance)
        if self.threads is not None:
            require_integer("threads", self.threads, 1)

    @classmethod
    def paper(cls, **overrides: Any) -> "SummarySettings":
        """The method of Li, Wang, Li, Yu and Zhao, with nothing added."""
        published = cls(
            features=list(PAPER_FEATURES),
            conjunctions=len(PAPER_FEATURES),
            selection="gain",
            cutoff=5,
            variance=1.0,
            avoid_repeats=False,
        )
        return replace(published, **overrides)


@dataclass(kw_only=True)
class LengthSettings:
    """How long a summary may be. `ratio` is a share of the document's words. With none, three sentences."""

    max_sentences: int | None = None
    max_words: int | None = None
    ratio: float | None = None

    def __post_init__(self) -> None:
        given = [key for key in ("max_sentences", "max_words", "ratio") if getattr(self, key) is not None]
        if len(given) > 1:
            raise EatmError(f"{' and '.join(given)} each set the summary's length. Give only one of them.")
        if self.ratio is not None:
            _require_positive("ratio", self.ratio, 1)
        elif given:
            require_integer(given[0], getattr(self, given[0]), 1)
