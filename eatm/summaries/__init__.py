"""Extractive summaries of documents: the bridge between eatm and the `summarizer` package."""

from eatm.summaries.estimator import Summarizer
from eatm.summaries.settings import SummarySettings

__all__ = ["Summarizer", "SummarySettings"]
