"""Whether the aspects that `apply` lists as lacking are real gaps, beside listing every uncovered aspect.

    python benchmarks/gaps.py FOLDER --data DATA [--categories us_ceo band painter airport]
    python benchmarks/gaps.py FOLDER

The first writes FOLDER/sheet.jsonl, with texts and the names of aspects. It does not say which are listed.
A judge sets each name to "gap", "told" (the text tells of it) or "meaningless". The second counts them.
"""

import argparse
import json
import random
from collections import Counter
from pathlib import Path

import eatm
from eatm.io.reading import read_documents
from eatm.io.storage import write_json_lines

DOCUMENTS = 14


def write_sheet(folder: Path, data: Path, categories: list[str]) -> None:
    sheet, listed = [], []
    for category in categories:
        documents = list(read_documents(data / "categories" / f"{category}.jsonl.gz"))
        learner = eatm.TemplateLearner().fit(documents)
        aspects = learner.template_.aspects
        homes = {pattern.id: aspect.id for aspect in aspects for pattern in aspect.patterns}
        for one in learner.transform(random.Random(0).sample(documents, DOCUMENTS)):
            covered = {sentence.aspect for sentence in one.sentences()}
            covered |= {homes[pattern] for sentence in one.sentences() for pattern in sentence.patterns}
            names = dict.fromkeys(aspect.name for aspect in aspects if aspect.id not in covered)
            sheet.append({"category": category, "text": one.document.text, "aspects": names})
            listed.append({"names": one.missing_aspects})
    folder.mkdir(parents=True, exist_ok=True)
    write_json_lines(folder / "sheet.jsonl", sheet)
    write_json_lines(folder / "listed.jsonl", listed)


def count(folder: Path) -> None:
    sheet, listed = (
        map(json.loads, (folder / name).read_bytes().splitlines()) for name in ("sheet.jsonl", "listed.jsonl")
    )
    every, chosen = Counter[str](), Counter[str]()
    for row, own in zip(sheet, listed, strict=True):
        every.update(row["aspects"].values())
        chosen.update(verdict for name, verdict in row["aspects"].items() if name in own["names"])
    print("every uncovered aspect", dict(every))
    print("listed by apply", dict(chosen))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--data", type=Path)
    parser.add_argument("--categories", nargs="+", default=["us_ceo", "band", "painter", "airport"])
    arguments = parser.parse_args()
    if arguments.data:
        write_sheet(arguments.folder, arguments.data, arguments.categories)
    else:
        count(arguments.folder)
