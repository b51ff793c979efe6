"""Rewriting what users type, so that they need not know Hydra's grammar."""

import csv
import re
from collections.abc import Collection, Sequence
from typing import Any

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
_INTERPOLATION = re.compile(r"(\\*)\$\{(?:[\s.]*(\w+)[\w.\[\]]*\s*([}:]))?")
_RESOLVERS = ("oc", "hydra", "now", "name_of")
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


def as_text(value: str, keys: Collection[str] = ()) -> str:
    """Escape each `${` for OmegaConf, unless it names one of the `keys`, or with any of them a resolver."""

    def escaped(opening: re.Match[str]) -> str:
        slashes, name, end = opening.groups()
        is_nested = value.startswith("${", opening.end())
        if keys and (slashes == "\\" or is_nested or name in (keys if end == "}" else _RESOLVERS)):
            return opening[0]
        return f"{slashes}\\{opening[0]}"

    return _INTERPOLATION.sub(escaped, value)


def as_texts(value: Any) -> Any:
    """For a config that is given whole, in which nothing is to be filled in."""
    if isinstance(value, dict):
        return {key: as_texts(one) for key, one in value.items()}
    if isinstance(value, list):
        return list(map(as_texts, value))
    return as_text(value) if isinstance(value, str) else value


def with_summarizer_preset(command: str, overrides: Sequence[str]) -> list[str]:
    """Users say `preset` for either paper, and Hydra needs a group for each."""
    if command == "train-summarizer":
        group = "summarizer_preset"
    elif command == "evaluate" and value_of("task", overrides) == "summaries":
        group = "summarizer_preset@summarizer"
    else:
        return list(overrides)
    return [re.sub(r"^preset=", f"{group}=", one) for one in overrides]


def in_hydras_grammar(overrides: Sequence[str], multirun: bool, keys: Collection[str] = ()) -> list[str]:
    """`keys` are the command's own."""
    known = {*keys, *(re.split(r"[.=]", one.lstrip("+"))[0] for one in overrides)}
    return [_rewritten(override, multirun, known) for override in overrides]


def _rewritten(override: str, multirun: bool, known: set[str]) -> str:
    key, _, value = override.partition("=")
    others = known - {key}
    if key in ("input", "out", "template") and not value:
        raise EatmError(f"{key}= is empty. Give a path, or leave the key out.")
    if key == "fields" and (names := _NAMES.fullmatch(value)):
        typed = next(csv.reader([names[1] or names[2] or ""], skipinitialspace=True))
        listed = (name.strip() for name in typed if name.strip())
        return f"fields=[{','.join(quoted(as_text(name)) for name in listed)}]"
    if key in _LIST_KEYS and re.fullmatch(r"[\w., ]*", value) and value != "null":
        return f"{key}=[{value}]"
    if not _TEXT_KEYS.fullmatch(key) or value in ("", "null"):
        return override
    if multirun and not existing_path(value) and (call := _FUNCTION.fullmatch(value)):
        value = call[1]
    if _ALREADY_QUOTED.fullmatch(value):
        return f"{key}={as_text(value, others)}"
    texts = value.split(",") if multirun and key != "out" and not existing_path(value) else [value]
    if key in PATH_KEYS and multirun:
        texts = list(dict.fromkeys(path for text in texts for path in matches(text)))
    elif key in PATH_KEYS and re.fullmatch(r"\S*\*\S*", value) and is_pattern(value):
        raise EatmError(f"{override} is a glob. Add -m for a job on each match, or give their folder.")
    spelled = (
        text if text == "null" else quoted(as_text(text, () if existing_path(text) else others))
        for text in texts
    )
    return f"{key}={','.join(spelled)}"
