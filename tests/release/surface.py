"""What programs can rely on: public names, commands' keys, and the files and fields of every output.

On a release's commit, `python -m tests.release.surface > tests/release/COMMIT.json` pins them.
"""

import csv
import dataclasses
import inspect
import json
import re
import sys
import tempfile
from contextlib import chdir, redirect_stdout
from io import StringIO
from pathlib import Path

import safetensors.numpy
import yaml

import eatm
import mining
from eatm.cli.main import COMMANDS, main
from eatm.data import SAMPLE

QUICK = ["chains=2", "inference.burn_in=10", "inference.samples=4", "inference.lag=1", "device=cpu"]
LEARNING = ["input=people.jsonl", "model.aspects=3", "threads=1", *QUICK]
LABELLED = ["input=labelled.jsonl", "threads=1", "device=cpu"]
# By the folder that each writes, in an order in which they can run.
RUNS = {
    "learn": ["learn", *LEARNING, "holdout=0.1"],
    "learn-vi": ["learn", *LEARNING, "inference=vi", "inference.passes=2", "patterns.enabled=false"],
    "learn-paper": ["learn", "preset=paper", *LEARNING],
    "multirun": ["learn", "-m", *LEARNING, "seed=0,1", "patterns.enabled=false"],
    "grid": ["grid", *LEARNING, "chains=1", "model=paper,extended", "holdout=0.1"],
    "compare": ["compare", "input=grid", "metrics=perplexity"],
    "prepare": ["prepare", "input=people.jsonl", "threads=1"],
    "apply": ["apply", "template=learn", "input=people.jsonl", "threads=1"],
    "summarize": ["summarize", "input=labelled.jsonl", "explain=true", "template=learn", "threads=1"],
    "train-summarizer": ["train-summarizer", *LABELLED],
    "evaluate-aspects": ["evaluate", "task=aspects", *LEARNING],
    "evaluate-patterns": ["evaluate", "task=patterns", *LEARNING],
    "evaluate-judged": ["evaluate", "task=patterns", "judgements=evaluate-patterns/marked.csv"],
    "evaluate-summaries": ["evaluate", "task=summaries", *LABELLED, "folds=2", "resamples=5"],
}
# The keys under these, and the columns of this file, come from the data.
FREE_FORM = {"spellings", "fields", "record", "indicators", "facts.csv"}


def printed(*arguments):
    with redirect_stdout(StringIO()) as out:
        try:
            main(arguments)
        except SystemExit as stop:
            assert not stop.code, stop.code
    return out.getvalue()


def parameters(function):
    """As `[name, kind, default]`, where a required parameter has no default."""

    def default(value):
        return [value if isinstance(value, str | int | float | None) else "(built)"]

    return [
        [one.name, one.kind.name, *([] if one.default is one.empty else default(one.default))]
        for one in inspect.signature(function).parameters.values()
    ]


def members(kind, prefix):
    """Each public member's parameters, or None for an attribute."""
    found = {}
    if dataclasses.is_dataclass(kind):
        found |= {f"{prefix}.{one.name}": None for one in dataclasses.fields(kind)}
    for name in dir(kind):
        owner = next((base for base in kind.__mro__ if name in vars(base)), object)
        if not name.startswith("_") and owner.__module__ != "builtins":
            member = getattr(kind, name)
            found[f"{prefix}.{name}"] = parameters(member) if inspect.isroutine(member) else None
    return found


def names():
    found = {}
    for package in (eatm, mining):
        for name in package.__all__:
            thing, prefix = getattr(package, name), f"{package.__name__}.{name}"
            is_error = inspect.isclass(thing) and issubclass(thing, BaseException)
            found[prefix] = None if is_error else parameters(thing)
            found |= members(thing, prefix) if inspect.isclass(thing) else {}
    return found


def keys():
    """Each command's keys with their defaults."""

    def flat(config, prefix=""):
        for key, value in config.items():
            if isinstance(value, dict) and value:
                yield from flat(value, f"{prefix}{key}.")
            else:
                yield f"{prefix}{key}", "(the sample)" if value == str(SAMPLE) else value

    return {command: dict(flat(yaml.safe_load(printed(command, "--cfg", "job")))) for command in COMMANDS}


def fields(value, prefix=""):
    if isinstance(value, list):
        for item in value:
            yield from fields(item, prefix)
    elif isinstance(value, dict):
        for key, item in value.items():
            yield f"{prefix}{key}"
            if key not in FREE_FORM and key != "versions":
                yield from fields(item, f"{prefix}{key}.")


def fields_of(path):
    if path.name in FREE_FORM or path.name == "multirun.yaml":
        return []
    match path.suffix:
        case ".json" | ".yaml":
            content = (json.loads if path.suffix == ".json" else yaml.safe_load)(path.read_text("utf-8"))
        case ".jsonl":
            content = [json.loads(line) for line in path.read_text("utf-8").splitlines()]
        case ".csv":
            content = list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))
        case ".safetensors":
            content = dict.fromkeys(safetensors.numpy.load_file(path))
        case _:
            content = None
    return sorted(set(fields(content)))


def write_inputs():
    people = [json.loads(line) for line in SAMPLE.read_text("utf-8").splitlines()[:40]]
    labelled = [{**one, "genre": "life", "summary": one["text"][:120]} for one in people[:12]]
    for name, documents in (("people", people), ("labelled", labelled)):
        Path(f"{name}.jsonl").write_text("".join(json.dumps(one) + "\n" for one in documents), "utf-8")


def outputs():
    """Runs every command but `fetch` in the working folder, and lists each file's fields."""
    write_inputs()
    found = {}
    for out, arguments in RUNS.items():
        printed(*arguments, f"out={out}")
        for path in sorted(filter(Path.is_file, Path(out).rglob("*"))):
            found[re.sub(r"key-\w+", "key-CODE", path.as_posix())] = fields_of(path)
        if out == "evaluate-patterns":
            sheet = Path(out, "sheet.csv").read_text("utf-8-sig")
            Path(out, "marked.csv").write_text(sheet.replace(",,", ",yes,one"), "utf-8")
    return found


def results():
    """The members of what the API returns. It reads the folders that `outputs` wrote."""
    learner = eatm.TemplateLearner.load("learn")
    aspect = next(one for one in learner.template_.aspects if one.patterns)
    description = next(one for one in learner.transform("people.jsonl") if one.facts)
    summary = eatm.Summarizer.load().transform("labelled.jsonl", explain=True)[0]
    returned = {
        "aspect": aspect,
        "pattern": aspect.patterns[0],
        "slot": aspect.patterns[0].slots[0],
        "description": description,
        "document": description.document,
        "described sentence": description.sentences()[0],
        "fact": description.facts[0],
        "summary": summary,
        "summary sentence": summary.sentences[0],
        "reason": summary.sentences[0].explanation[0],
        "outcome": eatm.grid("missing.jsonl", "failed")[0],
        "comparison": eatm.compare("grid"),
        "evaluation": eatm.evaluate_template("patterns", judgements="evaluate-patterns/marked.csv"),
    }
    return {key: value for name, one in returned.items() for key, value in members(type(one), name).items()}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        surface = {"names": names(), "keys": keys(), "outputs": outputs(), "results": results()}
    parts = (
        f' "{part}": {{\n' + ",\n".join(f"  {json.dumps({key: own[key]})[1:-1]}" for key in own) + "\n }"
        for part, own in surface.items()
    )
    sys.stdout.write("{\n" + ",\n".join(parts) + "\n}\n")
