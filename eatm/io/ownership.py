"""The files that each command writes, and how they are told from a stranger's of the same name.

A file is known by its content, so a copy of a result is ours too, and so is one of an earlier release.
"""

import gzip
import json
import re
import sys
from collections.abc import Container
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from eatm.errors import EatmError
from eatm.io.storage import read_manifest

MODEL_MANIFEST, MODEL_PARAMETERS = "model/model.json", "model/parameters.safetensors"
TABLE_FILES, REVIEW_FILES = ("table.xlsx", "table.csv"), ("review.xlsx", "review.csv")

_OPENING_BYTES = 1 << 20


class _Mark(NamedTuple):
    """What a file opens with. If others' files could too, it needs a file beside it whose mark `is_proof`."""

    opening: str
    is_proof: bool = True


def _manifest(kind: str) -> _Mark:
    return _Mark(rf'(?s)\{{.*?"format": ?"eatm {kind}"')


def _keys(*keys: str, is_proof: bool = True) -> _Mark:
    """JSON whose first object has these keys in this order, and opens with the first."""
    later = "".join(rf'(?>.*?\s*"{key}": )' for key in keys[1:])
    return _Mark(rf'\{{\s*"{keys[0]}": {later}', is_proof)


_ARRAYS = _Mark(r'(?s).{8}\{"\w+":\{"dtype"', False)
_PAGE = _Mark(r"(?s)<!doctype html>.* · eatm</title>", False)
_SENTENCES = _keys("doc", "text", "aspect", "tokens", is_proof=False)
# Users edit these, and the command itself asks whether they did.
_EDITABLE = _Mark("", False)
_EDITABLE_ANYWHERE = ("template.yaml", "sheet.csv")

_MARKS = {
    "learn": {
        "job.json": _manifest("job"),
        "template.yaml": _Mark("# A summary template"),
        "template.md": _Mark("# Writing a description"),
        "sentences.jsonl": _SENTENCES,
        "metrics.json": _keys("documents", "sentences", "tokens", "vocabulary"),
        "traces.json": _keys("posterior", "log_joint"),
        "report.html": _PAGE,
        MODEL_MANIFEST: _manifest("aspect model"),
        "model/fit.json": _manifest("fit"),
        **dict.fromkeys((MODEL_PARAMETERS, "model/fit.safetensors", "model/documents.safetensors"), _ARRAYS),
    },
    "apply": {
        "facts.jsonl": _keys("doc", "aspect", "pattern", "slot"),
        "facts.csv": _Mark("\ufeff", False),
        "sentences.jsonl": _SENTENCES,
        "documents.jsonl": _keys("doc", "title", "missing_aspects"),
        "unmatched.jsonl": _keys("text", "count", is_proof=False),
        "metrics.json": _keys("documents", "sentences", "facts", "matched_sentences"),
        "report.html": _PAGE,
    },
    "fill": {
        **dict.fromkeys((*TABLE_FILES, *REVIEW_FILES), _EDITABLE),
        "facts.jsonl": _keys("doc", "slot", "value", "start", "confidence", is_proof=False),
        "metrics.json": _keys("rows", "examples", "facts", "flags"),
        "report.html": _PAGE,
        "filler/filler.json": _manifest("filler"),
        "filler/template.yaml": _Mark("# A summary template", False),
        f"filler/{MODEL_MANIFEST}": _manifest("aspect model"),
        **dict.fromkeys(("filler/filler.safetensors", f"filler/{MODEL_PARAMETERS}"), _ARRAYS),
    },
    "write": {"descriptions.jsonl": _keys("id", "title", "text", "used", "unused")},
    "evaluate": {
        "tables.md": _Mark(r"## (Corpus, with the sentences|.*: \d+ test documents)"),
        "metrics.json": _Mark(r'\{\s+("loss": .*\s+)?".*\.documents": '),
        "evaluation.json": _manifest("evaluation"),
        "key-*.json": _manifest("pattern pool"),
    },
    "prepare": {
        "prepared.json": _manifest("prepared corpus"),
        "encoded.json": _manifest("encoded corpus"),
        **{f"{name}.safetensors": _ARRAYS for name in ("parses", "encoded", "embeddings")},
    },
    "summarize": {"summaries.jsonl": _Mark(r'\{"doc": .*"sentences": \[(\]|\{"text": .*"score": )')},
    "train-summarizer": {
        "model/summarizer.json": _manifest("summarizer"),
        "model/summarizer.safetensors": _ARRAYS,
        "metrics.json": _keys("documents", "sentences", "gold_sentences"),
    },
    "compare": {
        "table.csv": _Mark(".*metric,mean,sd,n,difference,"),
        "table.tex": _Mark(r"% Needs \\usepackage", False),
        "table.html": _Mark(r"(?s)<!doctype html>.*<title>Comparison</title>", False),
        "*.pdf": _Mark(r"(?s)%PDF.*Matplotlib", False),
        "*.png": _Mark(r"(?s).PNG.*Matplotlib", False),
    },
    "sweep": {"multirun.yaml": _Mark(r"(?s)hydra:.*eatm")},
    "fetch": {"*": _keys("id", "title", "text", "url", "revision", "license")},
}


def files_of(command: str) -> list[str]:
    """Those whose names are known before it runs."""
    return [name for name in _MARKS[command] if "*" not in name]


def is_a_strangers(command: str, folder: Path, name: str) -> bool:
    """Whether something that `command` did not write stands where it would write `name`."""
    path, marks = folder / name, _MARKS[command]
    if not path.exists():
        return path.is_symlink() or any(one.is_file() for one in path.parents)
    if not path.is_file():
        return True
    if name in _EDITABLE_ANYWHERE or not path.stat().st_size:
        return False
    mark = next((mark for pattern, mark in marks.items() if fnmatchcase(name, pattern)), None)
    if mark is None or not _bears(path, mark):
        return not (command == "learn" and name in _results_of_job(folder))  # a damaged job runs again
    return not (
        mark.is_proof or any(one.is_proof and _bears(folder / its, one) for its, one in marks.items())
    )


def _results_of_job(folder: Path) -> Container[str]:
    with suppress(OSError, EatmError):
        return read_manifest(folder / "job.json", "eatm job", sys.maxsize).get("results") or ()
    return ()


def _bears(path: Path, mark: _Mark) -> bool:
    with suppress(OSError, EOFError), (gzip.open if path.suffix == ".gz" else open)(path, "rb") as file:
        return bool(re.match(mark.opening.encode(), file.read(_OPENING_BYTES)))
    return False


def holds_aspect_model(folder: Path) -> bool:
    """Whether its model is one that `AspectModel.save` wrote, and not `learn`."""
    with suppress(OSError, ValueError, TypeError):
        return "estimator" in json.loads((folder / MODEL_MANIFEST).read_text(encoding="utf-8"))
    return False
