"""`eatm write`"""

import logging
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from omegaconf import MISSING

from eatm.io.document import Document
from eatm.report.display import printable
from eatm.settings import InputSettings, WritingColumns

if TYPE_CHECKING:
    from eatm.tables.writing.writer import WrittenDescription

logger = logging.getLogger(__name__)

_DESCRIPTIONS_SHOWN, _REASONS_SHOWN = 5, 12


@dataclass(kw_only=True)
class Config(InputSettings):
    template: str = MISSING
    input: str = MISSING
    out: str = "descriptions/${name_of:${input}}"
    entity: str | None = None  # "person", or a noun such as "restaurant"; None goes by the template
    columns: WritingColumns = field(default_factory=WritingColumns)
    # For the parser, which only a column that must be told by the rows' texts needs.
    threads: int | None = None
    cache_dir: str | None = None
    offline: bool = False


def run(config: Config) -> None:
    from eatm.patterns.yaml_file import read_template
    from eatm.run import template_file
    from eatm.tables.writing.writer import Writer
    from eatm.writing_up import DESCRIPTIONS_FILE, write_up

    def read(rows: Sequence[Document]) -> Iterator[Mapping[str, Sequence[str]]]:
        from eatm.estimators.template_learner import TemplateLearner

        local = {"threads": config.threads, "cache_dir": config.cache_dir, "offline": config.offline}
        return (one.infobox for one in TemplateLearner.load(config.template, **local).transform(rows))

    out = Path(config.out).expanduser()
    writer = Writer(read_template(template_file(Path(config.template).expanduser())), config.entity)
    for line in _lines(write_up(writer, config.input, out, config, read)):
        print(printable(line))
    logger.info("Wrote %s", out / DESCRIPTIONS_FILE)


def _lines(written: Sequence["WrittenDescription"]) -> Iterator[str]:
    texts = [one.text for one in written if one.text]
    for text in texts[:_DESCRIPTIONS_SHOWN]:
        yield from (text, "")
    used = sum(len(values) for one in written for values in one.used.values())
    unused = Counter((cell.column, cell.reason) for one in written for cell in one.unused)
    values = used + unused.total()
    yield f"{len(texts):,} of {len(written):,} rows described, with {used:,} of {values:,} values."
    if unused:
        yield "Left out, and listed under `unused` with each description:"
    for (column, reason), count in unused.most_common(_REASONS_SHOWN):
        yield f"{count:7,}  {' '.join(column.split())}: {reason}"
    if rest := sum(count for _, count in unused.most_common()[_REASONS_SHOWN:]):
        yield f"{rest:7,}  others"
