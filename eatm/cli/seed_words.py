"""`model.seed_words`, read as YAML: in Hydra's grammar a name cannot have a space or an accent."""

from collections.abc import Sequence

import yaml
from hydra.core.config_store import ConfigStore

from eatm.cli.arguments import as_texts
from eatm.errors import EatmError
from eatm.settings import ModelSettings

KEY = "model.seed_words"


def with_seed_words(overrides: Sequence[str]) -> list[str]:
    """Each mapping becomes an option of a group, so that several can be swept as well."""
    typed = [one.lstrip("+") for one in overrides if one.lstrip("+").startswith(KEY)]
    if not typed:
        return list(overrides)
    choices: list[dict[str, list[str]]] = [{}]
    for override in typed:
        choices = [earlier | words for earlier in choices for words in _alternatives(override)]
    options = [f"set{number}" for number in range(1, len(choices) + 1)]
    for option, words in zip(options, choices, strict=True):
        ConfigStore.instance().store(
            option, {"model": {"seed_words": as_texts(words)}}, "seed_words", package="_global_"
        )
    return [*(one for one in overrides if one.lstrip("+") not in typed), f"+seed_words={','.join(options)}"]


def _alternatives(override: str) -> list[dict[str, list[str]]]:
    key, _, value = override.partition("=")
    name = key.removeprefix(KEY).removeprefix(".")
    try:
        found = yaml.load(f"[{value.replace(':', ': ')}]", yaml.BaseLoader)
    except yaml.YAMLError:
        raise EatmError(f'Cannot read {override!r}. Write "{KEY}={{education: [phd, degree]}}".') from None
    return [
        ModelSettings(aspects="auto", seed_words={name: one} if name else one).seed_words for one in found
    ]
