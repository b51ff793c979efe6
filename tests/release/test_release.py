"""A program written against a release keeps working. The surface may grow, and never shrinks."""

import json
from pathlib import Path

import pytest

from tests.release import surface

RELEASES = sorted(Path(__file__).parent.glob("*.json"))


@pytest.fixture(params=RELEASES, ids=lambda path: path.stem)
def released(request, commands_in_process):
    return json.loads(request.param.read_text(encoding="utf-8"))


def assert_calls_still_work(before, now):
    assert not before.keys() - now.keys()
    for name, parameters in before.items():
        if parameters is None:
            assert now[name] is None, name
            continue
        positional = [one for one in parameters if one[1].startswith("POSITIONAL")]
        assert now[name][: len(positional)] == positional, name
        assert not [one for one in parameters if one not in now[name]], name
        assert all(len(one) == 3 for one in now[name] if one not in parameters), f"{name} requires more"


def test_public_names_keep_their_parameters(released):
    assert_calls_still_work(released["names"], surface.names())


def test_commands_keep_their_keys_and_defaults(released):
    now = surface.keys()
    for command, keys in released["keys"].items():
        kept = {key: now[command].get(key, "(gone)") for key in keys}
        # A newly trained summarizer may use more features. A stored one names its own.
        kept |= {key: kept[key][: len(keys[key])] for key in keys if key.rpartition(".")[2] == "features"}
        assert kept == keys


def test_outputs_keep_their_files_and_fields(released, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    now = surface.outputs()
    assert not released["outputs"].keys() - now.keys()
    for file, fields in released["outputs"].items():
        assert not set(fields) - set(now[file]), file
    assert_calls_still_work(released["results"], surface.results())
