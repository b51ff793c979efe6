"""Summary templates from entity descriptions, and extractive summaries.

The public API is what `__all__` lists. Each name is imported on first use, since PyTorch takes seconds.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

if TYPE_CHECKING:
    from eatm.errors import EatmError, EatmWarning
    from eatm.evaluation.templates import evaluate_template
    from eatm.experiments.comparison import compare
    from eatm.experiments.grids import grid
    from eatm.learner import TemplateLearner
    from eatm.learning.preparing import prepare
    from eatm.settings import (
        ColumnSettings,
        InferenceSettings,
        ModelSettings,
        ParserSettings,
        PatternSettings,
        Settings,
    )
    from eatm.summaries import Summarizer, SummarySettings
    from eatm.templates.template import Template
    from eatm.wiki import FetchSettings, fetch_category

__all__ = [
    "ColumnSettings",
    "EatmError",
    "EatmWarning",
    "FetchSettings",
    "InferenceSettings",
    "ModelSettings",
    "ParserSettings",
    "PatternSettings",
    "Settings",
    "Summarizer",
    "SummarySettings",
    "Template",
    "TemplateLearner",
    "compare",
    "evaluate_template",
    "fetch_category",
    "grid",
    "prepare",
]

_HOMES = {
    "errors": ("EatmError", "EatmWarning"),
    "evaluation.templates": ("evaluate_template",),
    "experiments.comparison": ("compare",),
    "experiments.grids": ("grid",),
    "learner": ("TemplateLearner",),
    "learning.preparing": ("prepare",),
    "settings": (
        "ColumnSettings",
        "InferenceSettings",
        "ModelSettings",
        "ParserSettings",
        "PatternSettings",
        "Settings",
    ),
    "summaries": ("Summarizer", "SummarySettings"),
    "templates.template": ("Template",),
    "wiki": ("FetchSettings", "fetch_category"),
}


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"eatm.{home}"), name)
    raise AttributeError(f"module 'eatm' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
