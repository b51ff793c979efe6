"""Frequent, closed and maximal induced subtrees of labelled ordered trees."""

from mining.occurrences import match
from mining.search import mine
from mining.trees import Result, Subtree, Tree

__all__ = ["Result", "Subtree", "Tree", "match", "mine"]
