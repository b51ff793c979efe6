"""`eatm fill reader=none` on 100 example rows and 5,000 to fill, with the parses cached, beside a QA model.

    python benchmarks/filling_speed.py DATA_FOLDER

The short texts are those of tables/airport, again and again, and the long ones Wikipedia's introductions of
people. Memory is that of all processes together, on Linux. The QA model's time is scaled up from 100 rows.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from itertools import cycle, islice
from pathlib import Path

from filling_peers import best_answers

from eatm import FillSettings
from eatm.io.reading import read_documents
from eatm.io.storage import write_json_lines
from eatm.text.prepared import open_corpus

EXAMPLES, ROWS, ROWS_ASKED = 100, 5000, 100
PEOPLES_FIELDS = ["birth_date", "death_date", "birth_place", "citizenship", "educated_at", "team"]


def sheet_of(gold, others, fields):
    def cell(row, name):
        return "; ".join(max(one["values"], key=len) for one in row["facts"] if one["field"] == name)

    def bare(number, row):
        return {"id": number, "title": row["title"], "text": row["text"]}

    examples = [bare(at, row) | {name: cell(row, name) for name in fields} for at, row in enumerate(gold)]
    return examples + [bare(at, row) for at, row in enumerate(islice(cycle(others), ROWS), EXAMPLES)]


def megabytes(process):
    """With its children, and shared pages counted once."""
    with suppress(OSError, IndexError):
        own = int(Path(f"/proc/{process}/smaps_rollup").read_text().split("Pss:")[1].split()[0]) / 1024
        children = " ".join(path.read_text() for path in Path(f"/proc/{process}/task").glob("*/children"))
        return own + sum(map(megabytes, children.split()))
    return 0


def measure(name, sheet, fields, folder):
    write_json_lines(folder / "sheet.jsonl", sheet)
    open_corpus(sheet, FillSettings())
    keys = (
        f"input={folder / 'sheet.jsonl'}",
        f"fields=[{','.join(fields)}]",
        f"out={folder / name}",
        "reader=none",
    )
    runs = []
    for _ in range(3):
        start, peak = time.perf_counter(), 0
        command = subprocess.Popen([sys.executable, "-m", "eatm", "fill", *keys], stdout=subprocess.DEVNULL)
        while command.poll() is None:
            peak = max(peak, megabytes(command.pid))
            time.sleep(0.25)
        assert command.returncode == 0
        runs.append((time.perf_counter() - start, peak))
    seconds, peak = sorted(runs)[1]

    uncached = FillSettings(cache_dir=str(folder / "cache"))
    list(best_answers(sheet[:2], "warming up", uncached))
    start = time.perf_counter()
    for field in fields:
        list(best_answers(sheet[EXAMPLES : EXAMPLES + ROWS_ASKED], field, uncached))
    asking = (time.perf_counter() - start) * ROWS / ROWS_ASKED
    length = sum(len(row["text"]) for row in sheet) / len(sheet)
    cells = name, f"{length:.0f}", len(fields), f"{seconds:.0f} s", f"{peak:,.0f} MB", f"{asking:,.0f} s"
    print(f"| {' | '.join(map(str, cells))} | {asking / seconds:.0f} |", flush=True)


def main():
    arguments = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    arguments.add_argument("data", type=Path)
    data = arguments.parse_args().data
    airports, people, more = (
        [one.record for one in read_documents(data / f"{name}.jsonl.gz")]
        for name in ("tables/airport", "tables/person", "people_large")
    )
    fields = sorted({one["field"] for row in airports for one in row["facts"]})
    sheets = {
        "airports": (sheet_of(airports[:EXAMPLES], airports[EXAMPLES:], fields), fields),
        "people": (sheet_of(people[:EXAMPLES], more[::12], PEOPLES_FIELDS), PEOPLES_FIELDS),
    }
    del more
    print(f"| | characters a row | columns | time | memory | QA model | times as fast |\n{'|---' * 7}|")
    with tempfile.TemporaryDirectory() as folder:
        for name, (sheet, own) in sheets.items():
            measure(name, sheet, own, Path(folder))


if __name__ == "__main__":
    main()
