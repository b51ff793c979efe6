"""Finding a spaCy pipeline on disk, and fetching it once if it is not there. Imports no spaCy."""

import asyncio
import atexit
import hashlib
import json
import logging
import re
import shutil
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from importlib import metadata, util
from pathlib import Path

from filelock import FileLock

from eatm.errors import EatmError
from eatm.io.storage import doing_without, existing_path
from eatm.settings import ParsingSettings

logger = logging.getLogger(__name__)

_PIPELINE_NAME = re.compile(r"[a-z]{2,3}(_[a-z]+){3}")
_BYTES_FOR_A_FETCH = 500_000_000


@dataclass(frozen=True)
class Pipeline:
    """`identity` changes whenever the parses could."""

    folder: Path
    name: str
    language: str
    identity: str


def find_pipeline(settings: ParsingSettings) -> Pipeline:
    """Take the folder or installed package that `parser.model` names, or else the copy in the cache."""
    name = settings.parser.model
    named = Path(name).expanduser()
    if folder := _data_folder(named) or _installed(name):
        return _describe(folder)
    if not _PIPELINE_NAME.fullmatch(name):
        raise EatmError(
            f"parser.model={name} is no spaCy pipeline. "
            "Give a name such as en_core_web_sm, or a pipeline's folder."
        )
    cached = settings.cache_folder / "pipelines" / f"{name}-{_spacy_series()}"
    if not existing_path(cached):
        remedy = (
            f"Install {name}, give its folder as parser.model, or use the out of `eatm prepare` as input."
        )
        if settings.offline:
            raise EatmError(
                f"spaCy's {name} is not on this machine, and offline=true forbids fetching it.\n{remedy}"
            )
        try:
            cached = _folder_with_room(settings.cache_folder) / "pipelines" / cached.name
            _fetch(name, cached)
        except Exception as error:  # rattler's errors share no base class
            cause = str(error).partition("\n")[0]
            raise EatmError(f"Could not fetch spaCy's {name} ({cause}).\n{remedy}") from error
    return _describe(cached)


@cache
def _folder_with_room(cache_folder: Path) -> Path:
    """The cache, or else a folder that lasts as long as this process."""
    with doing_without(cache_folder):
        (cache_folder / "pipelines").mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=cache_folder / "pipelines"):
            if shutil.disk_usage(cache_folder).free < _BYTES_FOR_A_FETCH:
                raise OSError("its disk is nearly full")
        return cache_folder
    scratch = Path(tempfile.mkdtemp(prefix="eatm-"))
    atexit.register(shutil.rmtree, scratch, ignore_errors=True)
    return scratch


def _spacy_series() -> str:
    return ".".join(metadata.version("spacy").split(".")[:2])


def _data_folder(folder: Path) -> Path | None:
    """A pipeline's files lie in its folder, or one level down if that is a package."""
    configs = [folder / "config.cfg", *sorted(folder.glob("*-*/config.cfg"))]
    return next((config.parent for config in configs if config.with_name("tokenizer").exists()), None)


def _installed(name: str) -> Path | None:
    spec = util.find_spec(name) if name.isidentifier() else None
    return _data_folder(Path(spec.origin).parent) if spec and spec.origin else None


def _describe(folder: Path) -> Pipeline:
    meta = json.loads((folder / "meta.json").read_text(encoding="utf-8"))
    # Users retrain pipelines without changing their version, so the files themselves are hashed.
    digest = hashlib.sha256(metadata.version("spacy").encode())
    for path in sorted(filter(Path.is_file, folder.rglob("*"))):
        digest.update(path.read_bytes())
    return Pipeline(
        folder, f"{meta['lang']}_{meta['name']}-{meta['version']}", meta["lang"], digest.hexdigest()
    )


def _fetch(name: str, destination: Path) -> None:
    destination.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(destination.with_name(f"{destination.name}.lock")):
        if destination.is_dir():
            return
        logger.info("Fetching spaCy's %s from conda-forge into %s", name, destination)
        with tempfile.TemporaryDirectory(dir=destination.parent) as scratch, ThreadPoolExecutor(1) as thread:
            # A notebook's own thread already runs an event loop.
            thread.submit(asyncio.run, _download(name, Path(scratch))).result()
            next(Path(scratch).glob(f"package/**/{name}-*/config.cfg")).parent.rename(destination)


async def _download(name: str, scratch: Path) -> None:
    from rattler import Client, Gateway
    from rattler.package_streaming import download_and_extract

    wanted = f"spacy-model-{name} {_spacy_series()}.*"
    found = await Gateway(scratch / "index").query(["conda-forge"], ["noarch"], [wanted], recursive=False)
    records = [record for source in found for record in source]
    if not records:
        raise LookupError(f"conda-forge has no {wanted}")
    newest = max(records, key=lambda record: (record.version, record.build_number))
    await download_and_extract(Client(), newest.url, scratch / "package", newest.sha256)
