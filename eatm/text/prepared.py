"""A parsed corpus on disk, which needs neither spaCy's model nor the cache, and opening any input."""

import os
from collections.abc import Iterator
from dataclasses import asdict
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from eatm.errors import EatmError
from eatm.settings import ParsingSettings
from eatm.storage import damaged, read_arrays, read_manifest, write_arrays, write_manifest
from eatm.text.document import Document
from eatm.text.language import warn_if_foreign
from eatm.text.parse import ParsedCorpus, ParsedDocument, Preprocessing, is_intact
from eatm.text.parsing import Parser
from eatm.text.reading import Source, read_documents

_KIND, _VERSION = "eatm prepared corpus", 1
_MANIFEST, _PARSES = "prepared.json", "parses.safetensors"


def open_corpus(source: Source, settings: ParsingSettings) -> ParsedCorpus:
    """Load a prepared folder, or read and parse any other input."""
    if folder := prepared_folder(source):
        return load_prepared(folder)
    documents = list(read_documents(source, settings.columns))
    if not any(document.text.strip() for document in documents):
        raise EatmError("The input has no text. Check the file, or name its text column with columns.text.")
    parser = Parser(settings)
    warn_if_foreign(documents, parser.preprocessing.language, parser.preprocessing.stop_words)
    return parser.parse(documents)


def stream_corpus(
    source: Source, settings: ParsingSettings
) -> tuple[Preprocessing, Iterator[ParsedDocument]]:
    """As `open_corpus`, but files are read and parsed as the documents are asked for."""
    if folder := prepared_folder(source):
        corpus = load_prepared(folder)
        return corpus.preprocessing, iter(corpus.documents)
    documents = read_documents(source, settings.columns)
    parser = Parser(settings)
    return parser.preprocessing, parser.stream(documents)


def prepared_folder(source: Source) -> Path | None:
    if not isinstance(source, str | os.PathLike):
        return None
    # Unlike Path's methods, these do not raise on a text that was mistaken for a path.
    folder = os.path.expanduser(source)  # noqa: PTH111
    return Path(folder) if os.path.isfile(Path(folder, _MANIFEST)) else None  # noqa: PTH113


def save_prepared(corpus: ParsedCorpus, folder: Path) -> None:
    parses = [document.packed for document in corpus.documents]
    offsets = np.cumsum([0, *map(len, parses)])
    write_arrays(folder / _PARSES, {"bytes": np.frombuffer(b"".join(parses), np.uint8), "offsets": offsets})
    documents = [asdict(parsed.document) for parsed in corpus.documents]
    content = {"preprocessing": corpus.preprocessing.record(), "documents": documents}
    write_manifest(folder / _MANIFEST, _KIND, _VERSION, content)


def load_prepared(folder: Path) -> ParsedCorpus:
    manifest, arrays = read_manifest(folder / _MANIFEST, _KIND, _VERSION), read_arrays(folder / _PARSES)
    try:
        parses = [arrays["bytes"][start:end].tobytes() for start, end in pairwise(arrays["offsets"])]
        if not all(map(is_intact, parses)):
            raise ValueError("a parse fails its checksum")
        documents = map(_document, manifest["documents"])
        parsed = tuple(ParsedDocument(*pair) for pair in zip(documents, parses, strict=True))
        return ParsedCorpus(parsed, Preprocessing.from_record(manifest["preprocessing"]))
    except (KeyError, TypeError, ValueError) as error:
        raise damaged(folder, error) from None


def _document(stored: dict[str, Any]) -> Document:
    sentences = stored["sentences"]
    return Document(**{**stored, "sentences": None if sentences is None else tuple(sentences)})
