"""`write` on the table that `apply` makes of held-out documents: what `apply` finds again, and the time.

    python benchmarks/writing.py DATA [CATEGORY ...] [--documents 600] [--show 10] [--bare] [--told]

The template is learned on four documents in five. --show prints so many descriptions of each category.
--bare empties the column with the texts, as in a sheet that a user typed.
--told gives people a gender and says whether they are alive, in turns, as a user's own columns would.
"""

import argparse
import csv
import tempfile
import time
import warnings
from collections import Counter
from itertools import cycle, islice
from pathlib import Path

from eatm import TemplateLearner
from eatm.english.normal_forms import iso_date
from eatm.io.reading import read_documents

CATEGORIES = ("physicist", "us_actress", "us_ceo", "us_company", "restaurant")
TIMED_ROWS = 1000


def table(path: Path, documents: int, folder: Path) -> tuple[TemplateLearner, list[dict[str, str]]]:
    """A `folder` from an earlier run is reused."""
    if not (folder / "facts").exists():
        read = list(islice(read_documents(path), documents))
        learner = TemplateLearner(threads=1).fit(one for at, one in enumerate(read) if at % 5)
        learner.save(folder / "run")
        learner.apply([{"title": one.title, "text": one.text} for one in read[::5]], folder / "facts")
    with (folder / "facts/facts.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    return TemplateLearner.load(folder / "run", threads=1), rows


def facts(cells: dict[str, list[str]]) -> set[tuple[str, str]]:
    return {(field, iso_date(value) or value) for field, values in cells.items() for value in values}


def round_trip(learner: TemplateLearner, rows: list[dict[str, str]], show: int) -> Counter[str]:
    written = [one for one in learner.write(rows) if one.text]
    counts = Counter[str]()
    for one, read in zip(
        written, learner.transform({"title": w.title, "text": w.text} for w in written), strict=True
    ):
        used, found = (
            facts({name.removesuffix(" (found)"): own for name, own in one.used.items()}),
            facts(read.infobox),
        )
        counts.update(
            written=len(used), found=len(used & found), others=len(found - used), unused=len(one.unused)
        )
    for one in written[:show]:
        print(f"    {one.text}")
    return counts


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("data", type=Path)
    arguments.add_argument("categories", nargs="*", default=CATEGORIES)
    arguments.add_argument("--documents", type=int, default=600)
    arguments.add_argument("--show", type=int, default=0)
    arguments.add_argument("--bare", action="store_true")
    arguments.add_argument("--told", action="store_true")
    arguments.add_argument("--keep", type=Path, help="a folder in which the templates and tables stay")
    options = arguments.parse_args()
    warnings.simplefilter("ignore")
    total = Counter[str]()
    print("| category | values used | found again | other values, per 100 written | seconds for 1,000 rows |")
    for name in options.categories:
        with tempfile.TemporaryDirectory() as scratch:
            path = options.data / "categories" / f"{name}.jsonl.gz"
            learner, rows = table(path, options.documents, (options.keep or Path(scratch)) / name)
            if options.bare:
                rows = [row | {"text": ""} for row in rows]
            if options.told:
                told = zip(rows, cycle(["female", "male"]), strict=False)
                rows = [
                    row | {"gender": gender, "alive": "no" if row.get("death_date") else "yes"}
                    for row, gender in told
                ]
            many, start = list(islice(cycle(rows), TIMED_ROWS)), time.process_time()
            learner.write(many)
            seconds = time.process_time() - start
            total += (counts := round_trip(learner, rows, options.show))
        print(line(name, counts), f"{seconds:.2f} |")
    print(line("all", total), "|")


def line(name: str, counts: Counter[str]) -> str:
    written = counts["written"]
    used, found, others = (
        written / (written + counts["unused"]),
        counts["found"] / written,
        counts["others"] / written,
    )
    return f"| {name} | {written:,} ({used:.0%}) | {found:.1%} | {100 * others:.1f} |"


if __name__ == "__main__":
    main()
