"""A parsed corpus on disk, which needs neither spaCy's model nor the cache, and opening any input."""

import warnings
from collections.abc import Iterator
from dataclasses import asdict, replace
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from eatm.errors import EatmError, EatmWarning
from eatm.io.document import Document
from eatm.io.reading import Source, read_input
from eatm.io.receipt import say_read
from eatm.io.storage import damaged, existing_path, read_arrays, read_manifest, write_arrays, write_manifest
from eatm.settings import ColumnSettings, InputSettings, ParserSettings, ParsingSettings
from eatm.text.encoded import EncodedCorpus
from eatm.text.foreign import warn_if_foreign
from eatm.text.parse import ParsedCorpus, ParsedDocument, Preprocessing, is_intact
from eatm.text.parsing import Parser

_KIND, _VERSION = "eatm prepared corpus", 1
_MANIFEST, _PARSES, _EMBEDDINGS = "prepared.json", "parses.safetensors", "embeddings.safetensors"


def open_corpus(source: Source, settings: ParsingSettings) -> ParsedCorpus:
    """Load a prepared folder, or read and parse any other input."""
    if folder := prepared_folder(source):
        return _load_as_it_is(folder, settings)
    documents = list(read_input(source, settings))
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
        corpus = _load_as_it_is(folder, settings)
        return corpus.preprocessing, iter(corpus.documents)
    documents = read_input(source, settings)
    parser = Parser(settings)
    return parser.preprocessing, parser.stream(documents)


def prepared_folder(source: Source) -> Path | None:
    folder = existing_path(source)
    return folder if folder and (folder / _MANIFEST).is_file() else None


def _load_and_say(folder: Path) -> ParsedCorpus:
    corpus = load_prepared(folder)
    say_read(str(folder), "a prepared folder", len(corpus.documents), "document")
    return corpus


def _load_as_it_is(folder: Path, settings: ParsingSettings) -> ParsedCorpus:
    corpus = _load_and_say(folder)
    model, used = settings.parser.model, corpus.preprocessing
    is_another_parser = model not in (ParserSettings.model, used.pipeline) and not existing_path(model)
    if is_another_parser or settings.columns != ColumnSettings() or settings.format or settings.sheet:
        warnings.warn(
            f"{folder} is already read, and parsed with {used.parser}, "
            "so `columns`, `format`, `sheet` and `parser` have no effect.",
            EatmWarning,
            stacklevel=4,
        )
    return corpus


def save_prepared(
    corpus: ParsedCorpus, folder: Path, embedded: tuple[str, EncodedCorpus] | None = None
) -> None:
    """`embedded` is an embedder's name, and the documents with its embeddings."""
    parses = [document.packed for document in corpus.documents]
    offsets = np.cumsum([0, *map(len, parses)])
    write_arrays(folder / _PARSES, {"bytes": np.frombuffer(b"".join(parses), np.uint8), "offsets": offsets})
    documents = [asdict(parsed.document) for parsed in corpus.documents]
    for document in documents:
        del document["where"]  # the folder is to hold no path of this machine
    content: dict[str, Any] = {"preprocessing": corpus.preprocessing.record(), "documents": documents}
    if embedded and embedded[1].embeddings is not None:
        arrays = {"embeddings": embedded[1].embeddings, "offsets": embedded[1].document_offsets}
        write_arrays(folder / _EMBEDDINGS, arrays)
        content["embedder"] = embedded[0]
    write_manifest(folder / _MANIFEST, _KIND, _VERSION, content)


def load_prepared(folder: Path) -> ParsedCorpus:
    manifest, arrays = read_manifest(folder / _MANIFEST, _KIND, _VERSION), read_arrays(folder / _PARSES)
    try:
        parses = [arrays["bytes"][start:end].tobytes() for start, end in pairwise(arrays["offsets"])]
        if not all(map(is_intact, parses)):
            raise ValueError("a parse fails its checksum")
        documents = map(_document, manifest["documents"])
        parsed = tuple(ParsedDocument(*pair) for pair in zip(documents, parses, strict=True))
        if embedder := manifest.get("embedder"):
            stored = read_arrays(folder / _EMBEDDINGS)
            own = ({embedder: stored["embeddings"][start:end]} for start, end in pairwise(stored["offsets"]))
            parsed = tuple(replace(one, embeddings=its) for one, its in zip(parsed, own, strict=True))
        return ParsedCorpus(parsed, Preprocessing.from_record(manifest["preprocessing"]))
    except (KeyError, TypeError, ValueError) as error:
        raise damaged(folder, error) from None


def _document(stored: dict[str, Any]) -> Document:
    sentences = stored["sentences"]
    return Document(**{**stored, "sentences": None if sentences is None else tuple(sentences)})


def open_documents(source: Source, settings: InputSettings) -> Iterator[Document]:
    """As `read_input`, but the `out` of `eatm prepare` gives the documents that it was made from."""
    if folder := prepared_folder(source):
        return (parsed.document for parsed in _load_and_say(folder).documents)
    return read_input(source, settings)
