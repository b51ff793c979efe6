"""Where each job of a sweep goes."""

import hashlib
import json
import os
import re
import warnings
from contextlib import suppress
from numbers import Real
from pathlib import Path
from typing import Any

from eatm.errors import EatmWarning
from eatm.experiments.keys import Values, decisive
from eatm.io.reading import title_of
from eatm.io.storage import plain
from eatm.run import METRICS_FILE
from eatm.settings import FIRST_EDITION

PATH_KEYS = ("input", "template", "summarizer", "test")

_NAME = re.compile(r".*_([0-9a-f]{8})(?=\.|$)")
_LONGEST_VALUE, _LONGEST_LABEL_BYTES = 40, 160


class JobFolders:
    """Names such as `poets_aspects-5_seed-0_3fa2c1d8`: a label for people, then a digest that identifies.

    The label tells what the sweep varied. The digest depends on the job alone, so a job finds its
    folder again when the sweep has gained values or keys, or is run by another command or launcher.
    A job whose folder belongs to another edition gets a second digest, so that neither result is lost.
    """

    def __init__(self, sweep: Path, defaults: Values) -> None:
        self._sweep, self._defaults = sweep, defaults
        self._editions: dict[str, object] = {}
        names = sorted(path.name for path in sweep.iterdir()) if sweep.is_dir() else []
        self._known = {match[1]: match[0] for match in map(_NAME.match, names) if match}

    def folder(self, values: Values, swept: Values) -> Path:
        """`swept` holds this job's value of each key that the sweep varies."""
        # Leaving defaults out keeps the digest when a later version adds a setting.
        identity = {key: value for key, value in decisive(values).items() if value != self._defaults.get(key)}
        identity |= {key: values[key] for key in swept if key in values and not decisive({key: None})}
        edition, _ = values.get("edition"), identity.pop("edition", None)
        digest, apart = self._digest(identity), self._digest(identity | {"edition": edition})
        if edition and (apart in self._known or self._owner(digest, edition) != edition):
            digest = apart
        return self._sweep / self._known.setdefault(digest, f"{_label(swept)}_{digest}")

    def _digest(self, identity: Values) -> str:
        spelled = {key: self._plain(key, value) for key, value in identity.items()}
        return hashlib.sha256(json.dumps(spelled, sort_keys=True, default=plain).encode()).hexdigest()[:8]

    def _owner(self, digest: str, claimant: object) -> object:
        """The edition whose folder this is. One without results goes to the first that asks."""
        if digest not in self._editions:
            held = digest in self._known and _edition_in(self._sweep / self._known[digest])
            if held and held != claimant:
                warnings.warn(
                    f"{self._sweep} has these jobs with the defaults of edition {held}. They stay, and new "
                    f"ones run beside them. To go on with them instead, add edition={held}.",
                    EatmWarning,
                    stacklevel=1,
                )
            self._editions[digest] = held or claimant
        return self._editions[digest]

    def _plain(self, key: str, value: Any) -> Any:
        """One spelling for each value. A path is seen from the sweep, so that a project can move."""
        if key in PATH_KEYS and isinstance(value, str) and value:
            path = os.path.realpath(os.path.expanduser(value))  # noqa: PTH111
            return os.path.relpath(path, self._sweep.resolve())
        return float(value) if isinstance(value, Real) and not isinstance(value, bool) else value


def _edition_in(folder: Path) -> object:
    """Of the results of `learn` or `evaluate`, if it has any."""
    if not (folder / METRICS_FILE).exists():
        return None
    for name in ("job.json", "evaluation.json"):
        with suppress(OSError, ValueError, KeyError, TypeError):
            config = json.loads((folder / name).read_text(encoding="utf-8"))["config"]
            return None if "summarizer" in config else config["edition"]  # editions leave summaries alone
    return FIRST_EDITION


def _label(swept: Values) -> str:
    label = "_".join(_part(key, value) for key, value in swept.items())
    return label.encode()[:_LONGEST_LABEL_BYTES].decode(errors="ignore").lstrip(".-") or "job"


def _part(key: str, value: Any) -> str:
    if key in PATH_KEYS and value:
        text = title_of(str(value))[:_LONGEST_VALUE]
    else:
        shown = f"{value:.4g}" if isinstance(value, float) else str(value)
        shown = re.sub("^-", "minus", shown)  # or seed=-1 would read as seed=1
        text = f"{key.removesuffix('.name').rpartition('.')[2]}-{shown[:_LONGEST_VALUE]}"
    return re.sub(r"[^\w.]+", "-", text).strip("-")
