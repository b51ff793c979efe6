"""How long the pages of `learn` and `apply` take to open and to search, in Chromium beside Firefox.

    python -m benchmarks.pages DATA [--category physicist] [--documents 2500 10000]

The category's documents are repeated to each size. Opening runs to DOMContentLoaded, and a search from its
input event to the end of layout. "Later" is the slowest of three more. Each figure is the median of three.
"""

import argparse
import shutil
import tempfile
from itertools import cycle, islice
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, sync_playwright

import eatm
from eatm.io.reading import read_documents
from eatm.io.storage import write_json_lines
from tests.report.conftest import PROGRAMS, launch

QUERIES = "born", "nobel prize", "phd", "e"
SEARCH = """(query) => {
  const [box, start] = [document.getElementById("search"), performance.now()];
  box.value = query;
  box.dispatchEvent(new Event("input", { bubbles: true }));
  return document.body.offsetHeight && performance.now() - start;
}"""
OPENING = 'performance.getEntriesByType("navigation")[0].domContentLoadedEventEnd'


def write_pages(source: Path, sizes: list[int], folder: Path) -> list[Path]:
    documents = [{"title": one.title, "text": one.text} for one in read_documents(source)]
    for size in sizes:
        write_json_lines(folder / "input.jsonl", islice(cycle(documents), size))
        learner = eatm.TemplateLearner().fit(folder / "input.jsonl")
        learner.save(folder / f"learn {size}")
        learner.apply(folder / "input.jsonl", folder / f"apply {size}")
    return sorted(folder.glob("*/report.html"))


def seconds(browser: Browser, path: Path) -> tuple[float, float, float]:
    with browser.new_page(offline=True) as page:
        page.goto(path.as_uri())
        first, *later = (page.evaluate(SEARCH, query) / 1000 for query in QUERIES)
        return page.evaluate(OPENING) / 1000, first, max(later)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--category", default="physicist")
    parser.add_argument("--documents", type=int, nargs="+", default=[2500, 10000])
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        source = arguments.data / "categories" / f"{arguments.category}.jsonl.gz"
        pages = write_pages(source, arguments.documents, Path(scratch))
        print("browser, page, MB, seconds to open, first search, later searches")
        with sync_playwright() as playwright:
            for name, programs in PROGRAMS.items():
                with launch(playwright, name, next(filter(None, map(shutil.which, programs)))) as browser:
                    for path in pages:
                        times = map(median, zip(*(seconds(browser, path) for _ in range(3)), strict=True))
                        size = f"{path.stat().st_size / 1e6:.0f}"
                        print(name, path.parent.name, size, *(f"{one:.2f}" for one in times), sep=", ")
