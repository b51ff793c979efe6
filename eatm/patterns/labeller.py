"""A fitted model with its preprocessing: what labels new documents, and what `model/` stores."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import torch

from eatm.errors import EatmError
from eatm.model.counts import Labels
from eatm.model.fitted import FittedModel
from eatm.model.material import encode
from eatm.model.saving import explaining_damage, load_model, save_model
from eatm.patterns.labelled import LabelledDocument
from eatm.patterns.labelling import FixedLabels
from eatm.settings import ParsingSettings, Settings
from eatm.text.encoding import Encoder
from eatm.text.parse import ParsedDocument, Preprocessing


@dataclass(frozen=True)
class Labeller:
    model: FittedModel
    preprocessing: Preprocessing
    encoder: Encoder
    settings: Settings

    def label(self, documents: Sequence[ParsedDocument]) -> list[LabelledDocument]:
        """Aspects and roles for new documents, without refitting."""
        fixed = FixedLabels.of(documents, self.encoder, self.settings.patterns.method)
        return fixed.completed(documents, self.assign(documents), self.model.aspect_count)

    def assign(self, documents: Sequence[ParsedDocument]) -> Labels:
        encoded = encode(documents, self.encoder, self.settings, quietly=True)
        with torch.inference_mode():  # which makes the many small steps cheaper
            return self.model.assign(encoded)

    def on(self, machine: ParsingSettings) -> "Labeller":
        """With that machine's cache, where it looks for embeddings."""
        return replace(
            self, settings=replace(self.settings, cache_dir=machine.cache_dir, offline=machine.offline)
        )

    def shown_words(self, aspect: int) -> tuple[str, ...]:
        return self.encoder.spell(self.model.top_words(aspect))

    def save(self, folder: Path) -> None:
        encoder = self.encoder
        content = {
            "preprocessing": self.preprocessing.record(),
            "masking": encoder.masking,
            "lemmas": encoder.lemmas,
            "common_words": sorted(encoder.common_words),
            "spellings": encoder.spellings,
        }
        save_model(self.model, self.settings, folder, content)

    @classmethod
    def load(cls, folder: Path) -> "Labeller":
        model, settings, manifest = load_model(folder)
        if "estimator" in manifest:
            raise EatmError(
                f"{folder} holds an AspectModel, which reads words and not text. Use AspectModel.load."
            )
        with explaining_damage(folder):
            preprocessing = Preprocessing.from_record(manifest["preprocessing"])
            encoder = Encoder(
                preprocessing.stop_words,
                manifest["masking"],
                manifest.get("lemmas", manifest["masking"]),
                frozenset(manifest["common_words"]),
                manifest["spellings"],
            )
            return cls(model, preprocessing, encoder, settings)
