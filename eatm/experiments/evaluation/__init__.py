"""Measurements against gold labels: a module for each task of `eatm evaluate`, and what they share."""
