"""Rewriting what users type, so that they need not know Hydra's grammar."""

import csv
import re
from collections.abc import Collection, Sequence

from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Override, Quote, QuotedString

from eatm.errors import EatmError
from eatm.experiments.folders import PATH_KEYS
from eatm.experiments.keys import is_pattern, matches
from eatm.io.storage import existing_path

_TEXT_KEYS = re.compile(
    r"input|out|template|summarizer|cache_dir|parser\.model|columns\.\w+|category|api|contact|title|judgements"
    r"|credit|test_split|baseline|filler|reader|embedder|entity|sheet|test"
)
_LIST_KEYS = ("rows", "columns", "metrics")
# One list of columns' names as they are typed, unless it is in Hydra's single quotes already.
_NAMES = re.compile(r"(?!\[?\s*'|.*\],\[)(?:\[(.*)\]|(.*))")
_ALREADY_QUOTED = re.compile(r"""('[^']*'|"[^"]*")(,('[^']*'|"[^"]*"))*""")
_ESCAPED_INTERPOLATION = r"\${"
_FUNCTION = re.compile(r"(?:choice|glob)\((.*)\)")


def split_flags(arguments: Sequence[str]) -> tuple[list[str], list[str]]:
    """The overrides, and Hydra's flags with their values. Hydra wants each kind in one stretch."""
    overrides = [one for one in arguments if one.startswith("~") or ("=" in one and not one.startswith("-"))]
    return overrides, [one for one in arguments if one not in overrides]


def require_known_flags(flags: Sequence[str], keys: Collection[str]) -> None:
    for flag in flags:
        if flag.startswith("--") and (key := re.split(r"[=.]", flag[2:])[0].replace("-", "_")) in keys:
            raise EatmError(f"{flag} is no flag. Settings have no dashes: write {key}=...")


def value_of(key: str, overrides: Sequence[str]) -> str | None:
    given = [one.partition("=")[2] for one in overrides if one.partition("=")[0] == key]
    return given[-1] if given and given[-1] != "null" else None


def parsed(overrides: Sequence[str]) -> list[Override]:
    return OverridesParser.create().parse_overrides(list(overrides))


def quoted(text: str) -> str:
    return QuotedString(text, Quote.single).with_quotes()


def with_summarizer_preset(command: str, overrides: Sequence[str]) -> list[str]:
    """Users say `preset` for either paper, and Hydra needs a group for each."""
    if command == "train-summarizer":
        group = "summarizer_preset"
    elif command == "evaluate" and value_of("task", overrides) == "summaries":
        group = "summarizer_preset@summarizer"
    else:
        return list(overrides)
    return [re.sub(r"^preset=", f"{group}=", one) for one in overrides]


def in_hydras_grammar(overrides: Sequence[str], multirun: bool) -> list[str]:
    return [_rewritten(override, multirun) for override in overrides]


def _rewritten(override: str, multirun: bool) -> str:
    key, _, value = override.partition("=")
    if key in ("input", "out", "template") and not value:
        raise EatmError(f"{key}= is empty. Give a path, or leave the key out.")
    if key == "fields" and (names := _NAMES.fullmatch(value)):
        typed = next(csv.reader([names[1] or names[2] or ""], skipinitialspace=True))
        listed = (name.strip() for name in typed if name.strip())
        return f"fields=[{','.join(quoted(name.replace('${', _ESCAPED_INTERPOLATION)) for name in listed)}]"
    if key in _LIST_KEYS and re.fullmatch(r"[\w., ]*", value) and value != "null":
        return f"{key}=[{value}]"
    if not _TEXT_KEYS.fullmatch(key) or value in ("", "null"):
        return override
    if multirun and not existing_path(value) and (call := _FUNCTION.fullmatch(value)):
        value = call[1]
    if _ALREADY_QUOTED.fullmatch(value):
        return f"{key}={value}"
    if existing_path(value):
        return f"{key}={quoted(value.replace('${', _ESCAPED_INTERPOLATION))}"
    texts = value.split(",") if multirun and key != "out" else [value]
    if key in PATH_KEYS and multirun:
        texts = list(dict.fromkeys(path for text in texts for path in matches(text)))
    elif key in PATH_KEYS and re.fullmatch(r"\S*\*\S*", value) and is_pattern(value):
        raise EatmError(f"{override} is a glob. Add -m for a job on each match, or give their folder.")
    return f"{key}={','.join(text if text == 'null' else quoted(text) for text in texts)}"
