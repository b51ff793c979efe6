"""`eatm apply`"""

import logging
from dataclasses import dataclass, field
from pathlib import Path

from omegaconf import MISSING

from eatm.io.destinations import claiming
from eatm.settings import ParserSettings, ParsingSettings

logger = logging.getLogger(__name__)


@dataclass(kw_only=True)
class Config(ParsingSettings):
    template: str = MISSING
    input: str = MISSING
    out: str = "facts/${name_of:${input}}"
    rare_fields: bool = False
    # Left empty, it is the pipeline that the template was learned with.
    parser: ParserSettings = field(default_factory=lambda: ParserSettings(model=""))


def run(config: Config) -> None:
    from eatm.run import open_template

    out = Path(config.out).expanduser()
    with claiming("apply", out, config.input):
        stored = open_template(Path(config.template).expanduser())
        if not config.parser.model:
            config.parser = stored.labeller.settings.parser if stored.labeller else ParserSettings()

        from eatm.applying import apply_template
        from eatm.report.terminal import print_applied
        from eatm.tables.applier import Applier

        applier = Applier(stored.template, stored.labeller)
        applied, _ = apply_template(applier, config.input, out, config, rare_fields=config.rare_fields)
    print_applied(applied)
    logger.info("Wrote %s", out)
