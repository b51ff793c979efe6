"""A filler's folder: its template and aspect model, its names in JSON, and its weights in safetensors."""

from pathlib import Path

import numpy as np

from eatm.errors import EatmError
from eatm.io.storage import damaged, read_arrays, read_manifest, write_arrays, write_manifest
from eatm.patterns.labeller import Labeller
from eatm.patterns.yaml_file import read_template, write_template
from eatm.tables.filling.chooser import COMPARISONS, Chooser
from eatm.tables.filling.filled import Choice
from eatm.tables.filling.filler import Filler
from eatm.tables.filling.labels import LabelChooser
from eatm.tables.filling.trials import Trial

FOLDER = "filler"

_KIND, _VERSION = "eatm filler", 1
_MANIFEST, _WEIGHTS, _TEMPLATE, _MODEL = "filler.json", "filler.safetensors", "template.yaml", "model"
_ARRAYS = ("weights", "biases", "trust", "habits", "comparing", "totals")


def save_filler(filler: Filler, min_confidence: float, folder: Path) -> None:
    arrays = {name: getattr(filler.chooser, name) for name in _ARRAYS}
    for number, one in enumerate(filler.labels.values()):
        arrays |= {f"labels.{number}.weights": one.weights, f"labels.{number}.biases": one.biases}
    content = {
        "min_confidence": min_confidence,
        "reader": filler.reader,
        "columns": {name: trial._asdict() for name, trial in filler.trials.items()},
        "labels": {
            name: {"labels": one.labels, "is_single": one.is_single, "indicators": list(one.vocabulary)}
            for name, one in filler.labels.items()
        },
        "comparisons": COMPARISONS,
        "indicators": list(filler.vocabulary),
        "held_out": filler.held_out,
        "barren": sorted(filler.barren),
        "recurring": list(filler.chooser.recurring),
    }
    write_arrays(folder / FOLDER / _WEIGHTS, arrays)
    write_template(filler.template, folder / FOLDER / _TEMPLATE)
    filler.labeller.save(folder / FOLDER / _MODEL)
    write_manifest(folder / FOLDER / _MANIFEST, _KIND, _VERSION, content)


def load_filler(folder: Path) -> tuple[Filler, float]:
    """`folder` is what `save_filler` was given, or the `filler` in it. Also returns its `min_confidence`."""
    if (folder / FOLDER / _MANIFEST).exists():
        folder = folder / FOLDER
    manifest, arrays = read_manifest(folder / _MANIFEST, _KIND, _VERSION), read_arrays(folder / _WEIGHTS)
    template, labeller = read_template(folder / _TEMPLATE), Labeller.load(folder / _MODEL)
    try:
        trials = {name: Trial(**trial) for name, trial in manifest["columns"].items()}
        vocabulary = _numbered(manifest["indicators"])
        chooser = Chooser(
            recurring=_numbered(manifest["recurring"]), **{name: arrays[name] for name in _ARRAYS}
        )
        labels = {
            name: LabelChooser(
                one["labels"],
                _numbered(one["indicators"]),
                arrays[f"labels.{number}.weights"],
                arrays[f"labels.{number}.biases"],
                one["is_single"],
            )
            for number, (name, one) in enumerate(manifest["labels"].items())
        }
        held_out = {
            key: {name: [Choice(*one) for one in own] for name, own in choices.items()}
            for key, choices in manifest["held_out"].items()
        }
        columns = len(trials) - len(labels)
        shapes = [
            (chooser.weights, (len(vocabulary), columns)),
            (chooser.totals, (len(chooser.recurring), columns + 1)),
            *((one.weights, (len(one.vocabulary), len(one.labels))) for one in labels.values()),
        ]
        if any(array.shape != shape or not np.isfinite(array).all() for array, shape in shapes):
            raise ValueError(f"it does not match the weights in {_WEIGHTS}")
        filler = Filler(
            trials,
            template,
            labeller,
            manifest["reader"],
            vocabulary,
            frozenset(manifest["barren"]),
            chooser,
            labels,
            held_out,
        )
        return filler, float(manifest["min_confidence"])
    except EatmError:
        raise
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise damaged(folder / _MANIFEST, error) from None


def _numbered(names: list[str]) -> dict[str, int]:
    return {name: number for number, name in enumerate(names)}
