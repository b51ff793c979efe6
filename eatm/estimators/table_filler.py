"""The estimator that fills a user's own columns."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from eatm.errors import EatmError
from eatm.filled_folder import require_replaceable, review_in, table_format, write_filled
from eatm.io.destinations import claiming, require_harmless, staging
from eatm.io.reading import Source
from eatm.report.terminal import print_filled
from eatm.settings import FillSettings
from eatm.tables.filling.completed import completed_records, completions
from eatm.tables.filling.filled import ColumnQuality, FilledRow, FilledTable
from eatm.tables.filling.filler import Filler
from eatm.tables.filling.filler_files import load_filler, save_filler
from eatm.teaching import chosen_reader, fill, learn_filler, read_table, require_reader_of


class TableFiller:
    """Fills columns of a table from each row's text, taught by the rows that are filled already.

    >>> filler = TableFiller(["cuisine", "area"]).fit("restaurants.xlsx")
    >>> filler.quality_["cuisine"].precision
    >>> filler.transform("more.csv")[0].cells
    >>> filler.save("fillers/restaurants")
    >>> TableFiller.load("fillers/restaurants").fill("more.csv", "filled")

    Keywords override the fields of `settings`.
    """

    def __init__(
        self, fields: Sequence[str] | None = None, *, settings: FillSettings | None = None, **overrides: Any
    ) -> None:
        if fields is not None:
            overrides["fields"] = [fields] if isinstance(fields, str) else list(fields)
        self.settings = replace(settings or FillSettings(), **overrides)
        self._filler: Filler | None = None
        self._last: FilledTable | None = None

    def fit(self, table: Source) -> Self:
        """`table` is a path, a DataFrame, or a list of dicts. A row with any field filled is an example."""
        reader = chosen_reader(self.settings)
        self._filler = learn_filler(
            read_table(table, self.settings.fields, self.settings), reader, self.settings
        )
        return self

    def transform(self, table: Source) -> list[FilledRow]:
        """Each row has `document`, `cells`, `facts` and `flags`. The examples among them stay as they are."""
        return list(self._transform(table).rows)

    def records(self, table: Source) -> list[dict[str, Any]]:
        """The completed table that `fill` would write, as `pandas.DataFrame` takes it."""
        filled = self._transform(table)
        return completed_records(filled, completions(filled))

    def _transform(self, table: Source) -> FilledTable:
        filler = self._require_filler()
        self._last = fill(read_table(table, list(filler.trials), self.settings), filler, self.settings)
        return self._last

    def fill(
        self,
        table: Source,
        folder: str | os.PathLike[str],
        *,
        save_as: str | None = None,
        overwrite: bool = False,
    ) -> list[FilledRow]:
        """Write what `eatm fill filler=...` writes, and return what `transform` does."""
        return list(self._fill(self._require_filler(), table, folder, save_as, overwrite).rows)

    def fit_fill(
        self,
        table: Source,
        folder: str | os.PathLike[str],
        *,
        save_as: str | None = None,
        overwrite: bool = False,
    ) -> list[FilledRow]:
        """All of `eatm fill`: learn from `table` and from the folder's review sheet, and then `fill`."""
        return list(self._fill(None, table, folder, save_as, overwrite).rows)

    def _fill(
        self,
        filler: Filler | None,
        source: Source,
        out: str | os.PathLike[str],
        save_as: str | None,
        overwrite: bool,
    ) -> FilledTable:
        folder, suffix, settings = (
            Path(out).expanduser(),
            table_format(source, self.settings, save_as),
            self.settings,
        )
        with claiming("fill", folder, source):
            require_replaceable(folder, source, overwrite)
            reader = None if filler else chosen_reader(settings)
            table = read_table(
                source, list(filler.trials) if filler else settings.fields, settings, review_in(folder)
            )
            self._filler = filler or learn_filler(table, reader, settings)
            filled = self._last = fill(table, self._filler, settings)
            write_filled(filled, self._filler, source, folder, settings, suffix, overwrite)
        return filled

    @property
    def quality_(self) -> dict[str, ColumnQuality]:
        """Each column's `method`, `examples`, `precision` and `recall`, at the present `min_confidence`."""
        trials = self._require_filler().trials
        return {name: trial.quality(name, self.settings.min_confidence) for name, trial in trials.items()}

    def show(self) -> None:
        """Print what `eatm fill` prints, for the table that was filled last."""
        if self._last is None:
            raise EatmError("This TableFiller has filled no table yet. Call transform or fill.")
        print_filled(self._last)

    def save(self, folder: str | os.PathLike[str]) -> None:
        filler, folder = self._require_filler(), Path(folder).expanduser()
        require_harmless("fill", folder)
        with staging("fill", folder) as stage:
            save_filler(filler, self.settings.min_confidence, stage)

    @classmethod
    def load(cls, folder: str | os.PathLike[str], **overrides: Any) -> Self:
        """Open what `save` or `fill` wrote. Keywords set `min_confidence`, `columns` and the like."""
        stored, min_confidence = load_filler(Path(folder).expanduser())
        own: dict[str, Any] = {
            "fields": list(stored.trials),
            "min_confidence": min_confidence,
            "parser": stored.labeller.settings.parser,
        }
        filler = cls(**own | overrides)
        if filler.settings.fields != own["fields"]:
            raise EatmError(
                f"{folder} fills {', '.join(stored.trials)}. Leave fields out, or teach a new filler."
            )
        filler._filler = require_reader_of(stored, filler.settings)
        return filler

    def _require_filler(self) -> Filler:
        if self._filler is None:
            raise EatmError("This TableFiller has learned nothing yet. Call fit, or use TableFiller.load.")
        return self._filler
