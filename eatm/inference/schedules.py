"""How long each phase of a fit lasts, with no key left open."""

import warnings
from dataclasses import asdict, replace

from eatm.errors import EatmWarning
from eatm.inference.engines import engine_named
from eatm.model.definitions import variant_of
from eatm.settings import FIRST_EDITION, SCHEDULE_KEYS, InferenceSettings, Settings

SCOUT_SWEEPS = 25
FEWEST_SCOUTS, MOST_SCOUTS = 4, 64
_MOST_ASPECTS_SCOUTED = 32  # the consensus costs the cube of their number
_SOFT_UPDATES = 8
# With a time budget, the engine chooses these.
_PACED = ("warming", "burn_in", "samples", "lag", "passes")


def schedule_of(settings: Settings, aspect_count: int) -> InferenceSettings:
    """If `seconds` is set in the result, its lengths are still open, and `scouts` is the most to send."""
    given, engine = settings.inference, engine_named(settings.inference.name)
    if given.schedule:
        given = replace(given, **given.schedule, seconds=None, schedule={})  # type: ignore[arg-type]
    seconds = given.seconds if "seconds" in engine.keys else None
    is_first = settings.edition == FIRST_EDITION

    scouts = given.scouts
    if scouts is None:
        wanted = engine.scouting and not is_first and (seconds or variant_of(settings).scouting)
        # They take about as long as the chains' burn-in.
        scouts = MOST_SCOUTS if seconds else min(MOST_SCOUTS, settings.chains * given.burn_in // 20)
        scouts = scouts if wanted and scouts >= FEWEST_SCOUTS and aspect_count <= _MOST_ASPECTS_SCOUTED else 0
    scouts = scouts if "scouts" in engine.keys and aspect_count > 1 else 0

    warming = given.warming
    if "warming" not in engine.keys and (settings.inference.schedule or not is_first):
        warming = 0
    elif warming is None or "warming" not in engine.keys:  # the first edition reads any sampler there
        is_variational = "passes" in engine.keys
        warming = 2 * given.passes // 3 if is_variational else given.burn_in // (15 if scouts else 3)
    updates = given.soft_updates
    if updates is None or "soft_updates" not in engine.keys:
        updates = _SOFT_UPDATES if "soft_updates" in engine.keys and not is_first else 0
    return replace(given, seconds=seconds, scouts=scouts, warming=warming, soft_updates=updates)


def recorded(schedule: InferenceSettings) -> dict[str, int]:
    """The value of `inference.schedule` that repeats it."""
    keys = engine_named(schedule.name).keys
    return {key: getattr(schedule, key) for key in SCHEDULE_KEYS if key in keys}


def warn_of_ignored_keys(given: InferenceSettings) -> None:
    engine, usual = engine_named(given.name), asdict(InferenceSettings(name=given.name))
    changed = [key for key, value in asdict(given).items() if value != usual[key] and key != "schedule"]
    is_timed = given.seconds and "seconds" in engine.keys
    for key in changed:
        if key not in engine.keys:
            instead = [f"inference.{one}" for one in (engine.lengths if key in _PACED else engine.keys)]
            advice = f" Its {'length is set by' if key in _PACED else 'keys are'} {', '.join(instead)}."
            message = f"inference={given.name} ignores inference.{key}.{advice if instead else ''}"
        elif is_timed and key in _PACED:
            message = f"inference.{key} is ignored, since inference.seconds sets the length of the fit."
        else:
            continue
        warnings.warn(message, EatmWarning, stacklevel=2)
