"""`eatm COMMAND key=value ...`

A command is the module of its name in this package, and the root config of that name. The module has
a dataclass `Config`, which is Hydra's schema, and `run(config)`, which returns the metric of a sweep
or None. It imports slow libraries inside `run`, so that help and mistakes are answered at once.
"""

import atexit
import gc
import sys
from collections.abc import Sequence

from eatm import __version__
from eatm.cli.messages import exit_if_explained, route_messages

COMMANDS = {
    "learn": "learn a summary template from descriptions of one category",
    "apply": "turn new descriptions into a table of facts with a template",
    "fill": "fill your own columns from example rows, or from their names",
    "write": "write a description for each row of a table of facts",
    "prepare": "parse a corpus once; its out then serves as input anywhere",
    "summarize": "pick an article's key sentences",
    "train-summarizer": "train the MaxEnt summarizer on your own summaries",
    "evaluate": "measure against baselines, as the papers do",
    "compare": "turn a sweep into a table and plots",
    "grid": "run a whole sweep of `learn` as batches on one device",
    "fetch": "collect a Wikipedia category's introductions",
}

_ALLOCATIONS_BETWEEN_COLLECTIONS = 100_000

_HELP = """usage: eatm COMMAND key=value ...

{commands}

  eatm learn                               try it on the built-in sample
  eatm learn input=docs.jsonl out=runs/a   learn from your own descriptions
  eatm learn -m seed=0,1,2 out=sweep       -m makes any command a Hydra multirun
  eatm COMMAND --help                      list a command's keys"""


def _spare_the_collector() -> None:
    """Imports and parses make millions of objects and few cycles, which are slow to search."""
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)

    @atexit.register
    def skip_the_last_search() -> None:
        if "triton" not in sys.modules:  # which would report the objects as leaks
            gc.freeze()


def main(arguments: Sequence[str] | None = None) -> None:
    route_messages()
    command, *rest = (sys.argv[1:] if arguments is None else arguments) or ["--help"]
    if command in ("-h", "--help", "help"):
        print(_HELP.format(commands="\n".join(f"  {name:18}{job}" for name, job in COMMANDS.items())))
        return
    if command == "--version":
        print(f"eatm {__version__}")
        return
    if command not in COMMANDS:
        sys.exit(f"error: {command!r} is not a command. Choose one of: {', '.join(COMMANDS)}.")

    _spare_the_collector()

    try:
        from eatm.cli.launching import launch

        launch(command, COMMANDS[command], rest)
    except (Exception, KeyboardInterrupt) as error:
        exit_if_explained(error, command)
        raise
