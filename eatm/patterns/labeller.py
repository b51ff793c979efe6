"""A fitted model with its preprocessing: what labels new documents, and what `model/` stores."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import torch

from eatm import __version__
from eatm.io.destinations import MODEL_MANIFEST, MODEL_PARAMETERS
from eatm.io.storage import damaged, read_arrays, read_manifest, write_arrays, write_manifest
from eatm.model.fitted import FittedModel
from eatm.model.priors import Priors
from eatm.patterns.labelled import LabelledDocument
from eatm.patterns.labelling import FixedLabels
from eatm.settings import Settings
from eatm.text.encoding import Encoder
from eatm.text.parse import ParsedDocument, Preprocessing

_KIND, _VERSION = "eatm aspect model", 1
_MANIFEST, _PARAMETERS = Path(MODEL_MANIFEST).name, Path(MODEL_PARAMETERS).name
# The other settings belong to a machine or to one input file.
_STORED_SETTINGS = (
    "parser",
    "model",
    "inference",
    "patterns",
    "chains",
    "seed",
    "deduplicate",
    "holdout",
    "split_seed",
)


@dataclass(frozen=True)
class Labeller:
    model: FittedModel
    preprocessing: Preprocessing
    encoder: Encoder
    settings: Settings

    def label(self, documents: Sequence[ParsedDocument]) -> list[LabelledDocument]:
        """Aspects and roles for new documents, without refitting."""
        assignment = self.model.assign(self.encoder.encode(documents))
        fixed = FixedLabels.of(documents, self.encoder, self.settings.patterns.method)
        return fixed.completed(documents, assignment, self.model.aspect_count)

    def shown_words(self, aspect: int) -> tuple[str, ...]:
        return self.encoder.spell(self.model.top_words(aspect))

    def save(self, folder: Path) -> None:
        model, settings = self.model, asdict(self.settings)
        write_arrays(
            folder / _PARAMETERS,
            {name: getattr(model, name).numpy() for name in ("aspects", "roles", "words")},
        )
        content = {
            "written_by": __version__,
            "settings": {key: settings[key] for key in _STORED_SETTINGS},
            "priors": model.priors._asdict(),
            "preprocessing": self.preprocessing.record(),
            "masking": self.encoder.masking,
            "common_words": sorted(self.encoder.common_words),
            "spellings": self.encoder.spellings,
            "vocabulary": model.vocabulary,
        }
        write_manifest(folder / _MANIFEST, _KIND, _VERSION, content)

    @classmethod
    def load(cls, folder: Path) -> "Labeller":
        manifest, arrays = (
            read_manifest(folder / _MANIFEST, _KIND, _VERSION),
            read_arrays(folder / _PARAMETERS),
        )
        try:
            tensors = {name: torch.tensor(array) for name, array in arrays.items()}
            model = FittedModel(
                **tensors, vocabulary=tuple(manifest["vocabulary"]), priors=Priors(**manifest["priors"])
            )
            if model.words.shape != (len(model.vocabulary), model.aspect_count + 1):
                raise ValueError(f"{_PARAMETERS} belongs to another model")
            totals = torch.cat([model.aspects.sum(1), model.roles.sum()[None], model.words.double().sum(0)])
            if not ((totals - 1).abs() < 0.01).all():
                raise ValueError(f"the probabilities in {_PARAMETERS} do not add up")
            preprocessing = Preprocessing.from_record(manifest["preprocessing"])
            encoder = Encoder(
                preprocessing.stop_words,
                manifest["masking"],
                frozenset(manifest["common_words"]),
                manifest["spellings"],
            )
            return cls(model, preprocessing, encoder, Settings(**manifest["settings"]))
        except (IndexError, KeyError, TypeError, ValueError) as error:
            raise damaged(folder, error) from None
