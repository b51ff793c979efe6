"""Quoting paths and names, so that users need not know Hydra's grammar."""

import os
import re
from collections.abc import Sequence

from hydra.core.override_parser.types import Quote, QuotedString

_TEXT_KEYS = re.compile(
    r"input|out|template|summarizer|cache_dir|parser\.model|columns\.\w+|category|api|contact|title|judgements"
)
_ALREADY_QUOTED = re.compile(r"""('[^']*'|"[^"]*")(,('[^']*'|"[^"]*"))*""")


def quote_text_values(arguments: Sequence[str]) -> list[str]:
    multirun = "-m" in arguments or "--multirun" in arguments
    return [_quote(argument, multirun) for argument in arguments]


def _quote(argument: str, multirun: bool) -> str:
    key, _, value = argument.partition("=")
    if not _TEXT_KEYS.fullmatch(key) or value in ("", "null") or _ALREADY_QUOTED.fullmatch(value):
        return argument
    is_list = multirun and not os.path.exists(os.path.expanduser(value))  # noqa: PTH110, PTH111
    values = value.split(",") if is_list else [value]
    return f"{key}={','.join(QuotedString(text, Quote.single).with_quotes() for text in values)}"
