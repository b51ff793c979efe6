"""A summarizer's folder: its settings and indicator names in JSON, and its weights in safetensors."""

import os
from dataclasses import asdict, fields
from itertools import islice
from pathlib import Path

import numpy as np

from eatm.errors import EatmError
from eatm.io.storage import damaged, read_arrays, read_manifest, write_arrays, write_manifest
from eatm.settings import SummarySettings
from summarizer.features import is_feature
from summarizer.model import SentenceModel

SHIPPED = Path(__file__).with_name("shipped")
FORMAT_VERSION = 1

_KIND = "eatm summarizer"
_MANIFEST, _WEIGHTS = "summarizer.json", "summarizer.safetensors"
_LOCAL_SETTINGS = {"columns", "format", "sheet", "device", "threads", "cache_dir", "offline"}


def model_folder(named: str | os.PathLike[str] | None) -> Path:
    if named is None:
        return SHIPPED
    folder = Path(named).expanduser()
    return SHIPPED / "semantic" if named == "semantic" and not folder.exists() else folder


def save_model(folder: Path, model: SentenceModel, settings: SummarySettings) -> None:
    stored = {key.name for key in fields(SummarySettings)} - _LOCAL_SETTINGS
    weights = [weight for table in model.weights.values() for weight in table.values()]
    arrays = {"weights": np.array(weights, dtype=np.float64), "bias": np.array([model.bias])}
    content = {
        "language": "en",
        "settings": {key: value for key, value in asdict(settings).items() if key in stored},
        "indicators": {feature: list(table) for feature, table in model.weights.items()},
    }
    write_arrays(folder / "model" / _WEIGHTS, arrays)
    write_manifest(folder / "model" / _MANIFEST, _KIND, FORMAT_VERSION, content)


def load_model(folder: Path) -> tuple[SentenceModel, SummarySettings]:
    """`folder` is what `save_model` was given, or the `model` in it."""
    if (folder / "model" / _MANIFEST).exists():
        folder = folder / "model"
    manifest = read_manifest(folder / _MANIFEST, _KIND, FORMAT_VERSION)
    arrays = read_arrays(folder / _WEIGHTS)
    try:
        indicators, weights, bias = manifest["indicators"], arrays["weights"], arrays["bias"].item()
        if unknown := [feature for feature in indicators if not is_feature(feature)]:
            raise EatmError(f"{folder} uses the feature {unknown[0]}, which this eatm lacks. Upgrade eatm.")
        if weights.shape != (sum(map(len, indicators.values())),) or not np.isfinite(weights.sum() + bias):
            raise ValueError(f"it does not match the weights in {_WEIGHTS}")
        settings = SummarySettings(**manifest["settings"])
    except EatmError:
        raise
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise damaged(folder / _MANIFEST, error) from None
    stream = iter(weights.tolist())
    tables = {
        feature: dict(zip(names, islice(stream, len(names)), strict=True))
        for feature, names in indicators.items()
    }
    return SentenceModel(tables, bias), settings
