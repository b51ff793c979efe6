"""Whatever stands in `out`, runs beside a command or fails around it, no result or user's file is lost."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

import pytest

from eatm import AspectModel
from eatm.errors import EatmError, EatmWarning
from eatm.inference import checkpoints
from eatm.io.destinations import claiming, staging
from eatm.io.document import Document
from eatm.io.ownership import files_of, is_a_strangers
from eatm.settings import ParserSettings, ParsingSettings
from eatm.text import pipelines
from eatm.text.cache import ParseCache

STORED = Path(__file__).parents[1] / "stored" / "1"
RUN = next(STORED.glob("sweep/model-extended_seed-0*"))
STRANGERS = ["mine\n", '{"id": 1, "title": "Mine", "text": "Mine.", "documents": 3}\n']
COMMANDS = {
    "learn": ["input=a.jsonl", "model.aspects=2"],
    "apply": [f"template={RUN}", "input=a.jsonl"],
    "write": [f"template={RUN}", "input=a.jsonl"],
    "fill": ["input=a.jsonl", "fields=[birth date]", "reader=none", "device=cpu"],
    "prepare": ["input=a.jsonl"],
    "summarize": ["input=a.jsonl"],
    "train-summarizer": ["input=labelled.jsonl", "device=cpu"],
    "evaluate": ["task=summaries", "input=labelled.jsonl", "folds=2", "resamples=2", "device=cpu"],
    "compare": [f"input={STORED / 'sweep'}"],
}
EDITED_BY_USERS = ("template.yaml", "table.csv", "review.csv")  # each has a check of its own


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_replaces_its_own_files_and_no_others(eatm, quick, descriptions, command):
    labelled = ({**one, "summary": one["text"][:120]} for one in map(json.loads, descriptions[:8]))
    Path("labelled.jsonl").write_text("\n".join(map(json.dumps, labelled)))
    keys = [*COMMANDS[command], *(quick if command == "learn" else ())]
    assert not eatm(command, *keys, "out=first").error
    shutil.copytree("first", "out")
    names = [path.relative_to("out").as_posix() for path in contents("out")]
    assert [name for name in names if is_a_strangers(command, Path("out"), name) or name[0] == "."] == []

    recorded = json.loads(Path("out/job.json").read_text())["results"] if command == "learn" else ()
    for name in set(names) - set(recorded):  # those count as damaged, and their job runs again
        for content in STRANGERS:
            (Path("out") / name).write_text(content)
            assert is_a_strangers(command, Path("out"), name) or name in EDITED_BY_USERS, name
        shutil.copy(Path("first", name), Path("out", name))

    name = min(set(names) & set(files_of(command)) - set(EDITED_BY_USERS))
    Path("theirs", name).parent.mkdir(parents=True)
    Path("theirs", name).write_text("mine")
    assert f"{name}, which it did not write" in eatm(command, *keys, "out=theirs").error
    assert contents("theirs") == {Path("theirs", name): b"mine"}


def test_the_folders_of_an_earlier_release_are_ours():
    for command, folder in (("learn", RUN), ("learn", STORED / "paper"), ("prepare", STORED / "prepared")):
        assert [name for name in files_of(command) if is_a_strangers(command, folder, name)] == []


def test_a_file_that_appears_during_the_work_stays(tmp_path):
    with pytest.raises(EatmError, match="did not write"), staging("summarize", tmp_path) as stage:
        (stage / "summaries.jsonl").write_text("ours")
        (tmp_path / "summaries.jsonl").write_text("mine")
    assert contents(tmp_path) == {tmp_path / "summaries.jsonl": b"mine"}


def test_a_sweep_spares_another_programs_record(eatm, quick):
    Path("multirun.yaml").write_text("hydra:\n  job: mine\n")
    assert "did not write" in eatm("learn", "-m", "input=a.jsonl", *quick, "out=.").error


def test_a_second_command_is_refused_until_the_first_ends_or_is_killed(eatm):
    script = (
        "from pathlib import Path; from eatm.io.destinations import claiming\n"
        "with claiming('summarize', Path('out')): print(flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], **pipes) as first:
        first.stdout.readline()
        assert "Another eatm command is writing to out" in eatm("summarize", "input=a.jsonl", "out=out").error
        first.kill()
    assert not eatm("summarize", "input=a.jsonl", "out=out").error
    assert os.listdir("out") == ["summaries.jsonl"]  # noqa: PTH208


def test_saving_waits_for_the_command_that_has_the_folder(tmp_path):
    def save():
        with staging("summarize", tmp_path / "out") as stage:
            (stage / "summaries.jsonl").touch()

    saving = threading.Thread(target=save)
    with claiming("summarize", tmp_path / "out"):
        saving.start()
        saving.join(0.3)
        assert not (tmp_path / "out" / "summaries.jsonl").exists()
    saving.join()
    assert list(contents(tmp_path)) == [tmp_path / "out" / "summaries.jsonl"]


def test_a_model_that_waited_spares_the_run_that_came_first(tmp_path):
    model = AspectModel(aspects=2, device="cpu").fit([[["ida", "born"], ["wrote", "poems"]]] * 9)
    with ThreadPoolExecutor(1) as pool, claiming("learn", tmp_path):
        saving = pool.submit(model.save, tmp_path)
        wait([saving], 0.3)
        shutil.copytree(RUN, tmp_path, dirs_exist_ok=True)
    with pytest.raises(EatmError, match="holds a run of eatm learn"):
        saving.result()


def test_a_closed_pipe_ends_no_work(project, quick):
    command = [sys.executable, "-m", "eatm", "grid", "input=a.jsonl", "seed=0,1", "model.aspects=2,3", *quick]
    reading, writing = os.pipe()
    os.close(reading)
    assert (
        subprocess.run([*command, "outputs=model", "out=sweep"], stdout=writing, stderr=writing).returncode
        == 0
    )
    os.close(writing)
    assert len(list(project.glob("sweep/*/model/model.json"))) == 4


def test_a_cache_that_cannot_be_written_costs_one_warning(eatm, quick, monkeypatch):
    monkeypatch.setattr(checkpoints, "SECONDS_BETWEEN_CHECKPOINTS", 0)
    parser = f"parser.model={pipelines.find_pipeline(ParsingSettings()).folder}"
    ran = eatm("learn", "input=a.jsonl", "out=run", "cache_dir=b.jsonl/cache", parser, *quick)
    assert (ran.error, ran.log.count("cannot be written")) == (None, 1)


def test_a_full_cache_still_gives_what_it_has(tmp_path, monkeypatch):
    from eatm.text.parse import pack

    cache, connect = ParseCache(tmp_path, "parser"), sqlite3.connect
    key = cache.key(Document("A."))
    cache.write([(key, pack([]))])

    def connect_to_full(*arguments, **keywords):
        (database := connect(*arguments, **keywords)).execute("PRAGMA max_page_count = 1")
        return database

    monkeypatch.setattr(sqlite3, "connect", connect_to_full)
    with pytest.warns(EatmWarning, match="disk is full"):
        cache.write([(b"other", bytes(100_000))])
    assert cache.read([key, b"other"]) == {key: pack([])}


def test_a_pipeline_is_fetched_elsewhere_if_the_cache_has_no_room(project, monkeypatch):
    installed = pipelines.find_pipeline(ParsingSettings())
    monkeypatch.setattr(
        pipelines, "_fetch", lambda _, destination: shutil.copytree(installed.folder, destination)
    )
    settings = ParsingSettings(parser=ParserSettings(model="en_core_web_xx"), cache_dir="a.jsonl/cache")
    with pytest.warns(EatmWarning, match="cannot be written"):
        assert pipelines.find_pipeline(settings).identity == installed.identity


def test_dollars_and_braces_stay_text(eatm, quick, descriptions):
    Path("in").mkdir()
    lines = "".join(descriptions[:12]).replace('"text":', '"${x} text":')
    for name in ("a${x}.jsonl", "b\\${seed}.jsonl"):
        Path("in", name).write_text(lines)
    keys = ["columns.text=${x} text", "model.seed_words={'${y}': [born]}", "outputs=model", *quick]
    ran = eatm("grid", "input=in/*", "out=o${x", *keys)
    assert (ran.error, list(ran.statuses.values())) == (None, ["finished"] * 2)
    assert ran.log.count("12 documents, text from '${x} text'") == 2
    assert not eatm("learn", f"rerun={min(Path('o${x').glob('a*'))}").error
    assert not eatm("learn", "input=in/a${x}.jsonl", "out=${z}-${seed}", *keys).error
    assert Path("${z}-0/job.json").exists()
