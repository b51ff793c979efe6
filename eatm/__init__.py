"""Summary templates from entity descriptions, and extractive summaries.

The public API is what `__all__` lists. Each name is imported on first use, since PyTorch takes seconds.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

if TYPE_CHECKING:
    from eatm.errors import EatmError, EatmWarning
    from eatm.estimators.aspect_model import AspectModel
    from eatm.estimators.summarizer import Summarizer
    from eatm.estimators.table_filler import TableFiller
    from eatm.estimators.template_learner import TemplateLearner
    from eatm.experiments.comparison.comparing import compare
    from eatm.experiments.evaluation.template_tasks import evaluate_template
    from eatm.experiments.preparing import prepare
    from eatm.experiments.sweeps import grid
    from eatm.inference.vi.program import PyroGuide, PyroModel
    from eatm.io.wiki.fetching import fetch_category
    from eatm.patterns.template import Template
    from eatm.settings import (
        ColumnSettings,
        FetchSettings,
        FillSettings,
        InferenceSettings,
        ModelSettings,
        ParserSettings,
        PatternSettings,
        Settings,
        SummarySettings,
    )

__all__ = [
    "AspectModel",
    "ColumnSettings",
    "EatmError",
    "EatmWarning",
    "FetchSettings",
    "FillSettings",
    "InferenceSettings",
    "ModelSettings",
    "ParserSettings",
    "PatternSettings",
    "Settings",
    "Summarizer",
    "SummarySettings",
    "TableFiller",
    "Template",
    "TemplateLearner",
    "compare",
    "evaluate_template",
    "fetch_category",
    "grid",
    "prepare",
]
_NEED_PYRO = "PyroGuide", "PyroModel"
if find_spec("pyro"):  # or else `from eatm import *` and `help(eatm)` would fail
    __all__ += ["PyroGuide", "PyroModel"]

_HOMES = {
    "errors": ("EatmError", "EatmWarning"),
    "estimators.aspect_model": ("AspectModel",),
    "estimators.summarizer": ("Summarizer",),
    "estimators.table_filler": ("TableFiller",),
    "estimators.template_learner": ("TemplateLearner",),
    "experiments.comparison.comparing": ("compare",),
    "experiments.evaluation.template_tasks": ("evaluate_template",),
    "experiments.sweeps": ("grid",),
    "experiments.preparing": ("prepare",),
    "inference.vi.program": _NEED_PYRO,
    "io.wiki.fetching": ("fetch_category",),
    "patterns.template": ("Template",),
    "settings": tuple(name for name in __all__ if name.endswith("Settings")),
}


def __getattr__(name: str) -> Any:
    if name in _NEED_PYRO:
        import_module("eatm.inference.vi").require_pyro(f"eatm.{name}")
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"eatm.{home}"), name)
    raise AttributeError(f"module 'eatm' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
