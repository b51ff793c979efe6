"""The command line: a thin module for each command. Only this package knows Hydra."""
