"""Extractive summaries of documents: the bridge between eatm and the `summarizer` package."""
