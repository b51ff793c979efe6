"""`eatm grid`, which is always a multirun: see `sweeping`."""

from eatm.cli.learn import Config

__all__ = ["Config"]
