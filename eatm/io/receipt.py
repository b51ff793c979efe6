"""The line that says what was read, so that a wrong reading does not pass unseen."""

import logging
import warnings
from collections import Counter

from eatm.errors import EatmWarning, listed
from eatm.io.formats.columns import Roles
from eatm.io.formats.opening import Layout
from eatm.settings import InputSettings

logger = logging.getLogger(__name__)


class Receipt:
    """Gathers how each file of an input was read."""

    def __init__(self) -> None:
        self._formats = Counter[str]()
        self._names: dict[str, dict[str, None]] = {part: {} for part in ("sheet", *Roles._fields)}

    def add(self, layout: Layout, roles: Roles | None) -> None:
        if layout.format:
            self._formats[layout.format] += 1
        for part, name in (("sheet", layout.sheet), *(roles._asdict().items() if roles else ())):
            if name is not None:
                self._names[part][name] = None

    def tell(self, name: str, count: int, settings: InputSettings) -> None:
        is_one = self._formats.total() == 1
        how = ", ".join(
            format if is_one else f"{files:,} {format}" for format, files in self._formats.items()
        )
        how = how if is_one else f"files: {how}"
        if sheets := self._names["sheet"]:
            how += f", {'sheet' if 'xlsx' in self._formats else 'list'} {listed(sheets)}"
        elif settings.sheet:
            message = f"sheet={settings.sheet} has no effect, since {name} has no sheets."
            warnings.warn(message, EatmWarning, stacklevel=1)
        if settings.columns.text and not self._names["text"]:
            message = f"columns.text={settings.columns.text} has no effect, since {name} has no columns."
            warnings.warn(message, EatmWarning, stacklevel=1)
        columns = [f"{role} from {listed(self._names[role])}" for role in Roles._fields if self._names[role]]
        say_read(name, how, count, "document" if settings.columns.required == "text" else "row", *columns)


def say_read(name: str, how: str, count: int, unit: str, *columns: str) -> None:
    logger.info("Read %s (%s): %s", name, how, ", ".join([f"{count:,} {unit}{'s' * (count != 1)}", *columns]))
