"""Stochastic variational inference in Pyro. docs/variational.md derives the bound and the steps."""
