"""NMI against the editors' headings: the default beside the paper, in order and with sentences shuffled.

python benchmarks/aspects.py DATA
"""

import argparse
import random
import statistics
from dataclasses import replace
from pathlib import Path

from eatm.inference.fitting import fit
from eatm.model.material import Material
from eatm.model.quality import nmi
from eatm.pipeline import pose
from eatm.settings import Settings
from eatm.stopwatch import Stopwatch
from eatm.text.parse import ParsedCorpus, ParsedDocument, pack
from eatm.text.prepared import open_corpus


def shuffled(corpus: ParsedCorpus) -> ParsedCorpus:
    generator, documents = random.Random(0), []
    for parsed in corpus.documents:
        labelled = list(zip(parsed.sentences(), parsed.document.fields["aspects"], strict=True))
        sentences, gold = zip(*generator.sample(labelled, len(labelled)), strict=True)
        documents.append(ParsedDocument(replace(parsed.document, fields={"aspects": gold}), pack(sentences)))
    return replace(corpus, documents=tuple(documents))


def score(corpus: ParsedCorpus, settings: Settings, seeds: int) -> float:
    material, stopwatch = Material.of(corpus, settings), Stopwatch()
    gold = [
        label for one in material.documents(material.training) for label in one.document.fields["aspects"]
    ]
    fits = (fit(pose(material, replace(settings, seed=seed), stopwatch), stopwatch) for seed in range(seeds))
    return statistics.mean(nmi(gold, one.assignment.aspects.tolist()) for one in fits)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--seeds", type=int, default=3)
    arguments = parser.parse_args()
    files = sorted((arguments.data / "aspects").glob("*.jsonl.gz"))
    corpora = [open_corpus(file, Settings()) for file in files]
    print(f"{'':20}", *(f"{name:>10}" for name in (*(file.name.split(".")[0] for file in files), "mean")))
    for name, settings, inputs in [
        ("preset=paper", Settings.paper(), corpora),
        ("default", Settings(), corpora),
        ("default, shuffled", Settings(), map(shuffled, corpora)),
    ]:
        scores = [score(corpus, settings, arguments.seeds) for corpus in inputs]
        print(f"{name:20}", *(f"{value:10.3f}" for value in (*scores, statistics.mean(scores))), flush=True)


if __name__ == "__main__":
    main()
