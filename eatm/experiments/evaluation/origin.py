"""evaluation.json: what an evaluation was asked and what it ran on, so that `compare` can place it."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any

from eatm.io.storage import absolute, damaged, existing_path, read_manifest, write_manifest
from eatm.settings import Protocol, Settings, SummarySettings

ORIGIN_FILE = "evaluation.json"

_KIND, _VERSION = "eatm evaluation", 1


@dataclass(frozen=True)
class Origin:
    """
    Attributes:
        config: `input`, as an absolute path, and the settings that the task reads.
        sizes: the numbers of `vocabulary` and `tokens`, which all methods share.
        metrics: the fingerprint of the metrics.json that it was saved with.
    """

    config: Mapping[str, Any]
    fingerprint: str
    versions: Mapping[str, str]
    sizes: Mapping[str, Any] = field(default_factory=dict)
    methods: list[str] = field(default_factory=list)
    metrics: str | None = None

    @classmethod
    def of_template(cls, source: object, settings: Settings) -> "Origin | None":
        """None for documents that come from a pipe or from memory, and so have no name."""
        from eatm.experiments.provenance import versions
        from eatm.text.prepared import prepared_folder

        if not (path := _stored(source)):
            return None
        used = versions(settings, parses=not prepared_folder(path))
        return cls._of(
            path, _fields(settings, Settings) | {"test": settings.test and absolute(settings.test)}, used
        )

    @classmethod
    def of_summaries(cls, source: object, settings: SummarySettings, protocol: Protocol) -> "Origin | None":
        from eatm.experiments.provenance import software_versions

        if not (path := _stored(source)):
            return None
        return cls._of(
            path, _fields(protocol, Protocol) | {"summarizer": asdict(settings)}, software_versions()
        )

    @classmethod
    def _of(cls, path: Path, config: Mapping[str, Any], versions: Mapping[str, str]) -> "Origin":
        from eatm.experiments.provenance import fingerprint

        return cls({"input": absolute(path), **config}, fingerprint(path), versions)

    @classmethod
    def parse(cls, stored: Mapping[str, Any], path: Path) -> "Origin":
        try:
            origin = cls(**{one.name: stored[one.name] for one in fields(cls) if one.name in stored})
        except TypeError as error:
            raise damaged(path, error) from None
        mappings = (origin.config, origin.versions, origin.sizes)
        if not all(isinstance(one, dict) for one in mappings) or "input" not in origin.config:
            raise damaged(path, "it lacks its config or versions")
        return origin

    @classmethod
    def read(cls, folder: Path) -> "Origin":
        return cls.parse(read_manifest(folder / ORIGIN_FILE, _KIND, _VERSION), folder / ORIGIN_FILE)

    def write(self, folder: Path) -> None:
        write_manifest(folder / ORIGIN_FILE, _KIND, _VERSION, asdict(self))


def _stored(source: object) -> Path | None:
    path = existing_path(source)
    return path if path and source != "-" and (path.is_file() or path.is_dir()) else None


def _fields(settings: Any, kind: Any) -> dict[str, Any]:
    """The command's `Config` is both kinds of settings, and more."""
    values = asdict(settings)
    return {one.name: values[one.name] for one in fields(kind)}
