"""What a job's results depend on besides its settings: its input's content and the software."""

import hashlib
import json
import platform
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from importlib import metadata
from pathlib import Path

from eatm import __version__
from eatm.inference.engines import engine_named
from eatm.io.document import Document
from eatm.model.definitions import variant_of
from eatm.settings import ParserSettings, ParsingSettings, Settings
from eatm.text.pipelines import find_pipeline

_LIBRARIES = ("numba", "numpy", "spacy", "torch")


def is_stream(source: str) -> bool:
    """Whether reading the input uses it up."""
    with suppress(OSError, RuntimeError):
        return source == "-" or Path(source).expanduser().is_fifo()
    return False


def fingerprint(source: Path) -> str:
    """The SHA-256 of a file, or one over the names and contents of a folder's visible files."""
    if not source.is_dir():
        with source.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    names = sorted(path.relative_to(source) for path in source.rglob("*") if path.is_file())
    visible = (name for name in names if not any(part.startswith(".") for part in name.parts))
    return _digest([name.as_posix(), fingerprint(source / name)] for name in visible)


def fingerprint_documents(documents: Iterable[Document]) -> str:
    return _digest([one.id, one.title, one.text, one.sentences, one.fields] for one in documents)


def _digest(rows: Iterable[list[object]]) -> str:
    digest = hashlib.sha256()
    for row in rows:
        digest.update(json.dumps(row, default=str).encode())
    return digest.hexdigest()


def software_versions(*extras: str) -> dict[str, str]:
    installed = {name: _installed_version(name) for name in (*_LIBRARIES, *extras)}
    found = {name: version for name, version in installed.items() if version}
    return {"eatm": __version__, "python": platform.python_version(), **found}


def versions(settings: Settings, parses: bool) -> dict[str, str]:
    """Only what this job can use, so that installing Pyro does not make the sampler's jobs stale."""
    embedding = ("sentence-transformers",) if variant_of(settings).embedder else ()
    found = software_versions(*engine_named(settings.inference.name).libraries(settings), *embedding)
    if parses:
        found["parser"] = _parser_version(settings.parser.model, settings.cache_dir, settings.offline)
    return found


@cache
def _installed_version(name: str) -> str | None:
    with suppress(metadata.PackageNotFoundError):
        return metadata.version(name)
    return None


@cache
def _parser_version(model: str, cache_dir: str | None, offline: bool) -> str:
    settings = ParsingSettings(parser=ParserSettings(model=model), cache_dir=cache_dir, offline=offline)
    pipeline = find_pipeline(settings)
    return f"{pipeline.name}+{pipeline.identity[:12]}"
