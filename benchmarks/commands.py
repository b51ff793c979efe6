"""`eatm learn` with the parse cached, beside one spaCy pass over the same text on one core.

    python benchmarks/commands.py DATA/categories/physicist.jsonl.gz [key=value ...]

With --tenth, compare a tenth of the input with all of it instead; fill the cache with `eatm prepare` first.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import spacy
from threadpoolctl import threadpool_limits

from eatm.io.reading import read_documents
from eatm.io.storage import write_json_lines
from eatm.settings import ParsingSettings
from eatm.text.pipelines import find_pipeline


def run(command: str, source: Path, out: Path, keys: list[str]) -> float:
    start = time.perf_counter()
    arguments = [sys.executable, "-m", "eatm", command, f"input={source}", f"out={out}", *keys]
    subprocess.run(arguments, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def print_stages(name: str, seconds: float, out: Path) -> None:
    metrics = json.loads((out / "metrics.json").read_text())
    shown = {
        key: value
        for key, value in metrics.items()
        if key.endswith(("_seconds", "_mb", "tokens", "patterns"))
    }
    print(f"{name}: {seconds:.1f} s", shown, flush=True)


def spacy_seconds(source: Path, batch_size: int | None) -> float:
    texts = [document.text for document in read_documents(source)]
    pipeline = spacy.load(find_pipeline(ParsingSettings()).folder)
    with threadpool_limits(1):
        start = time.perf_counter()
        list(pipeline.pipe(texts, batch_size=batch_size))
        return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("input", type=Path)
    parser.add_argument("keys", nargs="*")
    parser.add_argument("--tenth", action="store_true")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        out, tenth = Path(scratch, "run"), Path(scratch, "tenth.jsonl")
        if arguments.tenth:
            write_json_lines(tenth, [document.record for document in read_documents(arguments.input)][::10])
            for name, source in (("a tenth", tenth), ("all", arguments.input)):
                print_stages(name, run("learn", source, out, arguments.keys), out)
            return
        seconds = statistics.median(
            [run("learn", arguments.input, out, arguments.keys) for _ in range(4)][1:]
        )
        print_stages("learn", seconds, out)
    for batch_size in (None, 32):
        peer = spacy_seconds(arguments.input, batch_size)
        print(f"spaCy, batch size {batch_size or 'as shipped'}: {peer:.1f} s, ratio {seconds / peer:.2f}")


if __name__ == "__main__":
    main()
