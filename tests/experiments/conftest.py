import json
from dataclasses import dataclass
from pathlib import Path

import pytest

from eatm.cli.main import main
from eatm.data import SAMPLE


@pytest.fixture(scope="session")
def descriptions():
    return SAMPLE.read_text(encoding="utf-8").splitlines(keepends=True)


@pytest.fixture
def project(tmp_path, monkeypatch, descriptions):
    """A working folder with two small inputs."""
    (tmp_path / "a.jsonl").write_text("".join(descriptions[:12]), encoding="utf-8")
    (tmp_path / "b.jsonl").write_text("".join(descriptions[12:24]), encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def quick():
    return ["chains=1", "inference.burn_in=4", "inference.samples=2", "inference.lag=1", "device=cpu"]


@dataclass
class Ran:
    out: str
    log: str
    error: str | None

    @property
    def statuses(self):
        """Each job's status, by its folder's name without the digest."""
        lines = (line.partition("]")[2].split() for line in self.out.splitlines())
        return {name.rpartition("_")[0]: status for status, name, *_ in lines}


@pytest.fixture
def eatm(project, capsys, commands_in_process):
    """Runs a command in this process."""

    def run(*arguments):
        error = None
        try:
            main(arguments)
        except SystemExit as stop:
            error = str(stop.code) if stop.code else None
        return Ran(*capsys.readouterr(), error)

    return run


@pytest.fixture
def records():
    def read(sweep):
        return {path.parent: json.loads(path.read_text()) for path in sorted(Path(sweep).glob("*/job.json"))}

    return read


@pytest.fixture
def results():
    return lambda folder: [Path(folder, name).read_bytes() for name in ("template.yaml", "sentences.jsonl")]
