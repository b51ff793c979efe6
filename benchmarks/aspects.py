"""NMI against gold aspects: the default, with one key changed at a time, and beside the paper's method.

python benchmarks/aspects.py DATA
"""

import argparse
import random
import statistics
from dataclasses import replace
from pathlib import Path

from eatm.inference.fitting import fit
from eatm.model.quality import nmi
from eatm.pipeline import encode, pose
from eatm.settings import Settings
from eatm.stopwatch import Stopwatch
from eatm.text.parse import ParsedCorpus, ParsedDocument, pack
from eatm.text.prepared import open_corpus

SHUFFLED = "default, sentences shuffled"
MODEL = {"transitions": False, "position": False, "lemmas": False, "masking": False, "stop_words": "spacy"}
MODEL |= {"alpha": 5, "background_beta": 0.01, "document_beta": 0.01, "aspect_beta": 0.01}
INFERENCE = {"scouts": 0, "warming": 0, "soft_updates": 0}
ROWS = {
    "default": Settings(),
    **{f"model.{key}={value}".lower(): Settings(model={key: value}) for key, value in MODEL.items()},
    **{f"inference.{key}={value}": Settings(inference={key: value}) for key, value in INFERENCE.items()},
    "inference=vi": Settings(inference="vi"),
    "model=semantic": Settings(model="semantic"),
    "model=paper": Settings(model="paper"),
    "edition=1": Settings(edition=1),
    "preset=paper": Settings.paper(),
    SHUFFLED: Settings(),
}


def shuffled(corpus: ParsedCorpus) -> ParsedCorpus:
    generator, documents = random.Random(0), []
    for parsed in corpus.documents:
        labelled = list(zip(parsed.sentences(), parsed.document.fields["aspects"], strict=True))
        sentences, gold = zip(*generator.sample(labelled, len(labelled)), strict=True)
        documents.append(ParsedDocument(replace(parsed.document, fields={"aspects": gold}), pack(sentences)))
    return replace(corpus, documents=tuple(documents))


def score(corpus: ParsedCorpus, settings: Settings, seeds: int) -> float:
    material = encode(corpus, settings, stopwatch := Stopwatch())
    gold = [
        label for one in material.documents(material.training) for label in one.document.fields["aspects"]
    ]
    fits = (fit(pose(material, replace(settings, seed=seed), stopwatch), stopwatch) for seed in range(seeds))
    return statistics.mean(nmi(gold, one.assignment.aspects.tolist()) for one in fits)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--seeds", type=int, default=2)
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=list(ROWS))
    parser.add_argument("--threads", type=int)
    arguments = parser.parse_args()
    files = sorted((arguments.data / "aspects").glob("*.jsonl.gz"))
    corpora = [open_corpus(file, Settings()) for file in files]
    print(
        f"{'':28}", *(f"{name[:10]:>10}" for name in (*(file.name.split(".")[0] for file in files), "mean"))
    )
    for name in arguments.rows:
        settings = replace(ROWS[name], threads=arguments.threads)
        inputs = map(shuffled, corpora) if name == SHUFFLED else corpora
        scores = [score(corpus, settings, arguments.seeds) for corpus in inputs]
        print(f"{name:28}", *(f"{value:10.3f}" for value in (*scores, statistics.mean(scores))), flush=True)


if __name__ == "__main__":
    main()
