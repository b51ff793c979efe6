"""`eatm fetch` as a user runs it."""

import subprocess
import sys
import threading

import pytest

from eatm.io.reading import read_documents


@pytest.fixture
def start(tmp_path):
    def start(api, *arguments):
        command = [sys.executable, "-c", "from eatm.cli.main import main; main()", "fetch", f"api={api}"]
        pipe = subprocess.PIPE
        return subprocess.Popen([*command, *arguments], cwd=tmp_path, stdout=pipe, stderr=pipe, text=True)

    return start


def test_a_killed_fetch_resumes(wiki, server, start, tmp_path):
    arguments = "category=Lighthouse keepers", "out=gardiens (é).jsonl", "depth=1", "contact=ada@example.org"
    stalled = threading.Event()

    def stall(request):
        if len(server.requests) < 6:
            request.forward(wiki)
        else:
            stalled.set()

    server.handle = stall
    with start(server.api, *arguments) as process:
        assert stalled.wait(60)
        process.kill()
    assert not (tmp_path / "gardiens (é).jsonl").exists()

    answered = [request.path for request in server.requests[:5]]
    server.requests.clear()
    server.handle = lambda request: request.forward(wiki)
    output, log = start(server.api, *arguments).communicate()
    assert output == "gardiens (é).jsonl\n"
    assert "Fetched 47 introductions" in log
    assert not {request.path for request in server.requests} & set(answered)
    assert [path.name for path in tmp_path.iterdir()] == ["gardiens (é).jsonl"]


@pytest.mark.filterwarnings("error")
def test_a_multirun_fills_a_folder_that_serves_as_input(wiki, start, tmp_path):
    _, log = start(wiki, "-m", "category=Reef keepers,Ships & boats: 1900s", "out=all").communicate()
    assert [document.title for document in read_documents(tmp_path / "all")] == ["Reef warden", "Stray"], log


def test_a_mistake_is_explained_without_a_traceback(wiki, start):
    process = start(wiki, "category=Keeper's (lost), 1900")
    _, log = process.communicate()
    assert process.returncode == 1
    assert "Traceback" not in log
    assert 'has no category "Keeper\'s (lost), 1900"' in log
