"""`rerun=FOLDER`: a job's record as the config that other overrides start from."""

import warnings
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from hydra.core.config_store import ConfigStore

from eatm.cli import seed_words
from eatm.cli.arguments import as_texts, value_of
from eatm.errors import EatmError, EatmWarning
from eatm.io.storage import existing_path

_GROUPS = ("model", "inference")


def with_record(overrides: Sequence[str], multirun: bool) -> list[str]:
    """A single rerun of the same settings goes back into the job's folder, unless `out` is given."""
    if (given := value_of("rerun", overrides)) is None:
        return list(overrides)

    from eatm.experiments.keys import decisive, flattened
    from eatm.experiments.provenance import fingerprint, is_stream, software_versions
    from eatm.experiments.records import RECORD_FILE, Record

    path = Path(given).expanduser()
    folder = path.parent if path.name == RECORD_FILE else path
    record = Record.read(folder)
    config = decisive(record.config)
    now = existing_path(value_of("input", overrides) or config.get("input"))
    is_same_input = not now or is_stream(str(now)) or record.fingerprint in (None, fingerprint(now))
    if value_of("input", overrides) is None:
        source = Path(str(config.get("input")))
        if str(source) != "-" and not source.exists():
            raise EatmError(f"The recorded input {source} is gone. Add input=... with its new place.")
        if not is_same_input:
            warnings.warn(f"{source} has changed since the recorded run.", EatmWarning, stacklevel=1)
    test = None if value_of("test", overrides) else existing_path(config.get("test"))
    if test and record.test_fingerprint != fingerprint(test):
        warnings.warn(f"{test} has changed since the recorded run.", EatmWarning, stacklevel=1)
    changes = [
        f"{name} {record.versions[name]} is now {version}"
        for name, version in software_versions(*record.versions).items()
        if record.versions.get(name, version) != version
    ]
    if changes:
        warnings.warn(f"The results may differ: {', '.join(changes)}.", EatmWarning, stacklevel=1)

    if any(one.lstrip("+").startswith(f"{seed_words.KEY}=") for one in overrides):
        config["model"].pop("seed_words", None)  # Hydra would merge the two

    others = [one for one in overrides if not one.startswith("rerun=")]
    changed = decisive(dict.fromkeys(one.partition("=")[0] for one in others)).keys() - {"input"}
    if (inference := config.get("inference", {})).get("seconds"):
        # The same job follows the schedule that it made. Any other spends the budget in its own way.
        recorded = {key.removesuffix(".name"): value for key, value in flattened(config).items()}
        is_same = all(
            _reads_as(value_of(key, others), recorded.get(key)) for key in changed - {"device", "test"}
        )
        inference["schedule"] = dict(record.schedule or {}) if is_same and is_same_input else {}

    # As choices of a group, these give way to `model=paper` on the command line.
    groups = [group for group in _GROUPS if "name" in config.get(group, ())]
    choices = [{f"override /{group}": config[group].pop("name")} for group in groups]
    ConfigStore.instance().store(
        "record", {"defaults": choices, **as_texts(config)}, "rerun", package="_global_"
    )
    in_place = [] if multirun or value_of("out", others) else [f"out={folder}"]
    if in_place and changed:
        raise EatmError(f"With another {min(changed)}, this is a new job. Add out=... for its results.")
    return ["rerun=record", *in_place, *others]


def _reads_as(typed: str | None, value: object) -> bool:
    with suppress(TypeError, ValueError):
        return float(str(typed)) == value
    return str(typed).lower() == ("null" if value is None else str(value).lower())
