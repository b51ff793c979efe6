"""Filling the user's own columns."""
