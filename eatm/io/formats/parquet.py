"""Parquet files, a few rows at a time."""

from collections.abc import Iterator

from eatm.errors import EatmError
from eatm.io import limits
from eatm.io.formats.opening import Input
from eatm.io.formats.rows import Row
from eatm.settings import InputSettings

_ROWS_PER_BATCH = 256
_BUFFER_BYTES = 1 << 20


def read_parquet(source: Input, _settings: InputSettings) -> Iterator[Row]:
    import pyarrow
    import pyarrow.parquet

    with source.seekable() as file:
        size = file.seek(0, 2)
        try:
            table = pyarrow.parquet.ParquetFile(file, buffer_size=_BUFFER_BYTES, pre_buffer=False)
            groups = map(table.metadata.row_group, range(table.num_row_groups))
            limits.require_modest_expansion(source.name, size, sum(group.total_byte_size for group in groups))
            # pandas stores an unnamed index under such a name.
            names = [name for name in table.schema_arrow.names if not name.startswith("__index_level_")]
            batches = table.iter_batches(_ROWS_PER_BATCH, columns=names, use_threads=False)
            records = (record for batch in batches for record in batch.to_pylist())
            for number, record in enumerate(records, 1):
                yield Row(f"{source.name}, row {number}", record)
        except (pyarrow.ArrowException, OSError) as error:
            cause = str(error).partition("\n")[0]
            raise EatmError(f"{source.name} is damaged or no Parquet file ({cause}). Copy it anew.") from None
