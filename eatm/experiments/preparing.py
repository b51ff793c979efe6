"""Parsing and encoding a corpus once, for use anywhere."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

from eatm.io.destinations import claiming, staging
from eatm.io.reading import Source
from eatm.model.definitions import variant_of
from eatm.model.material import encode
from eatm.settings import Settings
from eatm.text.encoding import Encoder
from eatm.text.parsing import with_stop_list
from eatm.text.prepared import open_corpus, save_prepared


def prepare(
    documents: Source, folder: str | os.PathLike[str], settings: Settings | None = None, **overrides: Any
) -> dict[str, int]:
    """Write a folder that serves as any command's input without spaCy's model. Returns its sizes."""
    settings, folder = replace(settings or Settings(), **overrides), Path(folder).expanduser()
    with claiming("prepare", folder, documents):
        parsed = open_corpus(documents, settings)
        variant = variant_of(settings)
        stop_words = with_stop_list(parsed, variant.stop_words).preprocessing.stop_words
        encoder = Encoder.for_corpus(parsed.documents, stop_words, variant.masking, variant.lemmas)
        encoded = encode(parsed.documents, encoder, settings)
        with staging("prepare", folder) as stage:
            save_prepared(parsed, stage, (variant.embedder, encoded) if variant.embedder else None)
            encoded.save(stage)
    return {
        "documents": encoded.document_count,
        "sentences": encoded.sentence_count,
        "tokens": len(encoded.words),
    }
