"""`eatm fill`"""

import logging
from dataclasses import dataclass, fields
from pathlib import Path

from omegaconf import MISSING

from eatm.io.destinations import require_harmless
from eatm.settings import FillSettings
from eatm.tables.filling.given import require_distinct

logger = logging.getLogger(__name__)


@dataclass(kw_only=True)
class Config(FillSettings):
    input: str = MISSING
    out: str = "filled/${name_of:${input}}"
    filler: str | None = None
    save_as: str | None = None
    overwrite: bool = False
    # Left at null, it is the default or the stored filler's own.
    min_confidence: float | None = None  # type: ignore[assignment]

    def __post_init__(self) -> None:
        """`run` checks the keys, once it knows which are a stored filler's."""


def run(config: Config) -> None:
    out, defaults = Path(config.out).expanduser(), Config()
    given = {one.name: getattr(config, one.name) for one in fields(FillSettings)}
    given = {key: value for key, value in given.items() if value != getattr(defaults, key)}
    settings = FillSettings(**given)
    if not config.filler:
        require_distinct(settings.fields)
    require_harmless("fill", out, config.input)

    from eatm.estimators.table_filler import TableFiller

    if config.filler:
        filler, advice = TableFiller.load(config.filler, **given), ""
        filler.fill(config.input, out, save_as=config.save_as, overwrite=config.overwrite)
    else:
        filler = TableFiller(settings=settings)
        advice = ". To teach it more, correct its review sheet and run this again"
        filler.fit_fill(config.input, out, save_as=config.save_as, overwrite=config.overwrite)
    filler.show()
    logger.info("Wrote %s%s", out, advice)
