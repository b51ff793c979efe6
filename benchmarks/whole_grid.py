"""The grid of every category × 3 aspect counts × 3 values of β × 5 seeds, from reading to its last file.

    eatm prepare -m "input=DATA/categories/*" model=paper out=prepared
    python benchmarks/whole_grid.py prepared

Needs no spaCy, Hydra or Pyro. Kernels are compiled before the clock starts. A folder with only its
encoded.* files gets documents made of those words, which are quicker to read than real ones.
"""

import argparse
import json
import resource
import tempfile
import time
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import eatm
from eatm.io.document import Document
from eatm.text.encoded import EncodedCorpus
from eatm.text.parse import ParsedCorpus, ParsedDocument, Preprocessing, Sentence, Token, pack
from eatm.text.prepared import prepared_folder, save_prepared

AXES = {"model.aspects": [5, 10, 20], "model.beta": [0.01, 0.03, 0.1], "seed": range(5)}


def stand_in(encoded: EncodedCorpus, folder: Path) -> Path:
    tokens = [Token(word, 0, 1, word, "X", "X", 0, "dep", "") for word in encoded.vocabulary]
    sentences = [
        Sentence(0, 1, tuple(tokens[word] for word in encoded.words[first:last]))
        for first, last in pairwise(encoded.sentence_offsets)
    ]
    documents = tuple(
        ParsedDocument(Document(str(number), number), pack(sentences[first:last]))
        for number, (first, last) in enumerate(pairwise(encoded.document_offsets))
    )
    save_prepared(ParsedCorpus(documents, Preprocessing("stand_in", "en", frozenset())), folder)
    return folder


def parameters(outcome) -> bytes:
    return (outcome.folder / "model/parameters.safetensors").read_bytes()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prepared", type=Path)
    parser.add_argument("--device", default="auto")
    parser.add_argument("--edition", type=int, default=1, help="2 adds the soft updates")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        scratch, folders = Path(name), sorted(one.parent for one in arguments.prepared.glob("*/encoded.json"))
        inputs = [
            prepared_folder(folder) or stand_in(EncodedCorpus.load(folder), scratch / folder.name)
            for folder in folders
        ]
        settings = eatm.Settings(model="paper", inference={"burn_in": 100}, chains=1, holdout=0.1)
        settings = replace(settings, device=arguments.device, cache_dir=name, edition=arguments.edition)
        # Each has its own number of aspects, and so runs alone.
        alone = eatm.grid(
            inputs[0], scratch / "alone", AXES | {"model.beta": 0.01, "seed": 0}, settings, outputs="model"
        )

        start = time.perf_counter()
        outcomes = eatm.grid(inputs, scratch / "sweep", AXES, settings, outputs="model")
        seconds = time.perf_counter() - start
        if failed := [one for one in (*alone, *outcomes) if one.error]:
            raise SystemExit(f"{len(failed)} jobs failed, first with: {failed[0].error}")
        same = sum(
            parameters(one) == parameters(twin) for one, twin in zip(alone, outcomes[:45:15], strict=True)
        )
        print(json.loads((outcomes[0].folder / "job.json").read_text())["ran_on"])
    stages = {
        stage: round(sum(one.metrics[f"{stage}_seconds"] for one in outcomes), 1)
        for stage in ("parsing", "compiling", "fitting")
    }
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    print(
        f"{len(outcomes):,} jobs on {'real' if inputs == folders else 'stand-in'} documents: {seconds:.1f} s"
    )
    print(f"of which {stages}; {peak:.2f} GiB on the host")
    print(f"{same} of {len(alone)} equal the job alone, bit for bit")


if __name__ == "__main__":
    main()
