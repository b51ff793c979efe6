"""The documents of any input that a command takes."""

from collections.abc import Iterator

from eatm.settings import ColumnSettings
from eatm.text.document import Document
from eatm.text.prepared import load_prepared, prepared_folder
from eatm.text.reading import Source, read_documents


def open_documents(source: Source, columns: ColumnSettings | None = None) -> Iterator[Document]:
    """As `read_documents`, but the `out` of `eatm prepare` gives the documents that it was made from."""
    if folder := prepared_folder(source):
        return (parsed.document for parsed in load_prepared(folder).documents)
    return read_documents(source, columns)
