"""Atomic writes, and the versioned JSON and safetensors files that stored folders are made of."""

import json
import os
import uuid
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
from safetensors import SafetensorError

from eatm.errors import EatmError, EatmWarning

_unusable_caches: set[Path] = set()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` only if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{uuid.uuid4().hex[:8]}.{path.name}")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


@contextmanager
def doing_without(cache: Path, failure: type[Exception] = OSError) -> Iterator[None]:
    """Around a use of a `cache` that may be read-only or full, which must cost nothing but time."""
    try:
        yield
    except (OSError, failure) as error:
        if cache not in _unusable_caches:
            _unusable_caches.add(cache)
            cause = getattr(error, "strerror", None) or error
            message = f"The cache {cache} cannot be written ({cause}), so work may have to be done again."
            warnings.warn(message, EatmWarning, stacklevel=3)


def existing_path(source: object) -> Path | None:
    """The file or folder that `source` names. Unlike Path's methods, this does not raise on a long text."""
    if not isinstance(source, str | os.PathLike):
        return None
    expanded = os.path.expanduser(source)  # noqa: PTH111
    return Path(expanded) if os.path.exists(expanded) else None  # noqa: PTH110


def absolute(path: str | os.PathLike[str]) -> str:
    """As a record names it, with links left as they are."""
    return os.path.abspath(os.path.expanduser(path))  # noqa: PTH100, PTH111


def require_writable_folder(folder: Path) -> None:
    """Refuse an unusable `out` before the work starts, without creating it."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not nearest.is_dir():
        raise EatmError(f"Cannot write to {folder}: {nearest} is a file. Give a folder as out.")
    if not os.access(nearest, os.W_OK):
        raise EatmError(f"Cannot write to {folder}: no permission. Give another folder as out.")


def write_text(path: Path, text: str) -> None:
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8", newline="\n")


def plain(value: object) -> object:
    """For JSON, a value that it has no type for."""
    return value.item() if isinstance(value, np.generic) else str(value)


def write_json(path: Path, content: Mapping[str, Any]) -> None:
    members = (
        f" {json.dumps(key, ensure_ascii=False)}: {_indented(value)}" for key, value in content.items()
    )
    write_text(path, "{\n" + ",\n".join(members) + "\n}\n")


def _indented(value: Any) -> str:
    """As `indent=1` writes a member. That option does without the C encoder, which a vocabulary needs."""
    if isinstance(value, tuple | list) and set(map(type, value)) == {str}:
        return "[\n  " + json.dumps(value, ensure_ascii=False, separators=(",\n  ", ": "))[1:-1] + "\n ]"
    return json.dumps(value, ensure_ascii=False, indent=1, default=plain).replace("\n", "\n ")


def write_json_lines(path: Path, records: Iterable[Mapping[str, Any]]) -> None:
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="\n") as lines:
        lines.writelines(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def write_manifest(path: Path, kind: str, version: int, content: Mapping[str, Any]) -> None:
    write_json(path, {"format": kind, "format_version": version, **content})


def read_manifest(path: Path, kind: str, newest_version: int) -> dict[str, Any]:
    """Read what `write_manifest` wrote, and refuse a damaged, foreign or newer file by name."""
    try:
        content = json.loads(path.read_text(encoding="utf-8"))
    except (FileNotFoundError, NotADirectoryError):
        raise EatmError(f"{path.parent} holds no {kind}: {path.name} is missing. Check the path.") from None
    except ValueError as error:
        raise damaged(path, error) from None
    if not isinstance(content, dict) or content.get("format") != kind:
        raise EatmError(f"{path} is not the manifest of an {kind}. Check the path.")
    version = content.get("format_version")
    if not isinstance(version, int) or version > newest_version:
        raise EatmError(
            f"{path} has format version {version}, and this eatm reads up to {newest_version}. Upgrade eatm."
        )
    return content


def write_arrays(path: Path, arrays: Mapping[str, np.ndarray]) -> None:
    content = safetensors.numpy.save({name: np.ascontiguousarray(array) for name, array in arrays.items()})
    with replacing(path) as scratch:
        scratch.write_bytes(content)


def read_arrays(path: Path) -> dict[str, np.ndarray]:
    try:
        return safetensors.numpy.load_file(path)
    except (SafetensorError, OSError) as error:
        raise damaged(path, error) from None


def damaged(path: Path, cause: object) -> EatmError:
    return EatmError(f"{path} is damaged or incomplete ({cause}). Copy it again, or write it anew.")
