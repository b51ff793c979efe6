"""A fitted model's two files. A `Labeller` adds its preprocessing to the manifest."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch

from eatm import __version__
from eatm.errors import EatmError
from eatm.io.ownership import MODEL_MANIFEST, MODEL_PARAMETERS
from eatm.io.storage import damaged, read_arrays, read_manifest, write_arrays, write_manifest
from eatm.model.features import Features
from eatm.model.fitted import FittedModel
from eatm.model.priors import Priors
from eatm.settings import FIRST_EDITION, Settings

_KIND, _VERSION = "eatm aspect model", 2
_MANIFEST, _PARAMETERS = Path(MODEL_MANIFEST).name, Path(MODEL_PARAMETERS).name
# The other settings belong to a machine or to one input file.
_SETTINGS = (
    "parser",
    "model",
    "inference",
    "patterns",
    "chains",
    "seed",
    "deduplicate",
    "holdout",
    "split_seed",
    "edition",
)
_TOTALS = ("aspect_counts", "word_totals")


def save_model(model: FittedModel, settings: Settings, folder: Path, more: Mapping[str, Any]) -> None:
    arrays = {name: tensor.numpy() for name, tensor in model.shared.tensors.items() if name != "pairs"}
    if model.features.mean is not None and model.features.basis is not None:
        arrays |= {"embedding_mean": model.features.mean, "embedding_basis": model.features.basis}
    write_arrays(folder / _PARAMETERS, arrays)
    stated = asdict(settings)
    content = {
        "written_by": __version__,
        "settings": {key: stated[key] for key in _SETTINGS},
        "priors": model.priors._asdict(),
        "position": model.features.position,
        "temperature": model.temperature,
        "soft": model.soft,
        "stability": model.stability,
        **{name: total.tolist() for name in _TOTALS if (total := getattr(model, name)) is not None},
        **more,
        "vocabulary": model.vocabulary,
    }
    write_manifest(folder / _MANIFEST, _KIND, _VERSION, content)


def load_model(folder: Path) -> tuple[FittedModel, Settings, dict[str, Any]]:
    """The model, its settings and its whole manifest. What version 1 lacks is off."""
    manifest, arrays = read_manifest(folder / _MANIFEST, _KIND, _VERSION), read_arrays(folder / _PARAMETERS)
    with explaining_damage(folder):
        embedding = arrays.pop("embedding_mean", None), arrays.pop("embedding_basis", None)
        features = Features(manifest.get("position", False), *embedding)
        tensors: dict[str, Any] = {name: torch.tensor(array) for name, array in arrays.items()}
        tensors |= {
            name: torch.tensor(manifest[name], dtype=torch.float64) for name in _TOTALS if name in manifest
        }
        model = FittedModel(
            **tensors,
            vocabulary=tuple(manifest["vocabulary"]),
            priors=Priors(**manifest["priors"]),
            features=features,
            temperature=float(manifest.get("temperature", 1)),
            soft=manifest.get("soft", False),
            stability=tuple(manifest.get("stability") or ()) or None,
        )
        _require_coherent(model)
        return model, Settings(**{"edition": FIRST_EDITION, **manifest["settings"]}), manifest


def _require_coherent(model: FittedModel) -> None:
    count = model.aspect_count
    centres = (count, 0) if model.centres is None else model.centres.shape
    if model.words.shape != (len(model.vocabulary), count + 1) or centres != (count, model.features.width):
        raise ValueError(f"{_PARAMETERS} belongs to another model")
    totals = torch.cat([model.aspects.sum(1), model.roles.sum()[None], model.words.double().sum(0)])
    if not ((totals - 1).abs() < 0.01).all():
        raise ValueError(f"the probabilities in {_PARAMETERS} do not add up")


@contextmanager
def explaining_damage(folder: Path) -> Iterator[None]:
    try:
        yield
    except EatmError:
        raise
    except (IndexError, KeyError, TypeError, ValueError) as error:
        raise damaged(folder, error) from None
