"""A real MediaWiki on loopback, and a proxy in front of it that injects faults."""

import os
import secrets
import shutil
import socket
import subprocess
import threading
import time
import urllib.request
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest

from eatm.io.wiki import client

MEDIAWIKI = Path("/usr/share/mediawiki")

PAGES = {
    **{
        f"Keeper {number:02}": f"'''Keeper {number:02}''' tended a [[lighthouse]].\n"
        "== Life ==\nLater years.\n[[Category:Lighthouse keepers]]"
        for number in range(45)
    },
    "Åse Brønn": "'''Åse Brønn''' kept a light.\n\nShe retired in 1950.\n[[Category:Lighthouse keepers]]"
    "[[Category:Island keepers]]",
    "An alias": "#REDIRECT [[Keeper 01]]\n[[Category:Lighthouse keepers]]",
    "A page with no lead": "== Life ==\nOnly a section.\n[[Category:Lighthouse keepers]]",
    "User:Visitor": "Not an article.\n[[Category:Lighthouse keepers]]",
    "Islander": "The Islander kept a light on an island.\n[[Category:Island keepers]]",
    "Reef warden": "The warden kept a light on a reef.\n[[Category:Reef keepers]]",
    "Stray": "Its category has no page.\n[[Category:Ships & boats: 1900s]]",
    "Category:Lighthouse keepers": "A cycle closes here.\n[[Category:Reef keepers]][[Category:Trades]]",
    "Category:Island keepers": "[[Category:Lighthouse keepers]]",
    "Category:Reef keepers": "[[Category:Island keepers]][[Category:Reef keepers]]",
    "Category:Trades": "Only sub-categories.",
    "Category:Vacant": "No members.",
}


@pytest.fixture(autouse=True)
def loopback_only(monkeypatch):
    resolve = socket.getaddrinfo

    def resolve_loopback(host, *arguments, **keywords):
        if host != "127.0.0.1":
            pytest.fail(f"A test tried to reach {host}")
        return resolve(host, *arguments, **keywords)

    monkeypatch.setattr(socket, "getaddrinfo", resolve_loopback)
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@pytest.fixture(scope="session")
def wiki(tmp_path_factory):
    """The address of the wiki's api.php."""
    if not (shutil.which("php") and MEDIAWIKI.is_dir()):
        pytest.skip("needs Debian's mediawiki, php-cli and php-sqlite3")
    folder = tmp_path_factory.mktemp("wiki")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    server, settings = f"http://127.0.0.1:{port}", folder / "LocalSettings.php"
    environment = {**os.environ, "MW_CONFIG_FILE": str(settings), "LC_ALL": "C.UTF-8"}

    def maintain(script, *arguments):
        command = ["php", f"maintenance/{script}.php", *map(str, arguments)]
        result = subprocess.run(command, cwd=MEDIAWIKI, env=environment, capture_output=True, text=True)
        assert result.returncode == 0, result.stdout + result.stderr

    maintain(
        "install",
        *("--dbtype", "sqlite", "--dbpath", folder / "db", "--confpath", folder),
        *("--server", server, "--scriptpath", "", "--extensions", "TextExtracts", "--skins", "Vector"),
        *("--pass", secrets.token_hex(12), "TestWiki", "Admin"),
    )
    with settings.open("a") as lines:
        lines.write(
            f"$wgPingback = false;\n$wgUseInstantCommons = false;\n$wgCacheDirectory = '{folder}/cache';\n"
            "$wgRightsText = 'Test licence';\n"
        )
    for title, text in PAGES.items():
        (folder / f"{title}.txt").write_text(text, encoding="utf-8")
    maintain("importTextFiles", *sorted(folder.glob("*.txt")))
    maintain("runJobs")

    command = ["php", "-S", f"127.0.0.1:{port}", "-t", "."]
    with subprocess.Popen(command, cwd=MEDIAWIKI, env=environment, stderr=subprocess.DEVNULL) as process:
        try:
            while process.poll() is None and not _is_listening(port):
                time.sleep(0.05)
            yield f"{server}/api.php"
        finally:
            process.terminate()


def _is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Request(BaseHTTPRequestHandler):
    def do_GET(self):
        self.parameters = dict(parse_qsl(urlsplit(self.path).query))
        self.server.requests.append(self)
        with suppress(ConnectionError):  # the client has given up
            self.server.handle(self)

    def reply(self, body=b"", status=200, **headers):
        self.send_response(status)
        for name, value in {"Content_Length": len(body), **headers}.items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        self.wfile.write(body)

    def forward(self, wiki, **changes):
        query = urlencode({**self.parameters, **changes})
        with urllib.request.urlopen(f"{wiki}?{query}") as response:
            self.reply(response.read(), Retry_After=response.headers.get("Retry-After", 0))

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server():
    """Answers with its `handle`, and lists its `requests`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Request) as running:
        running.requests = []
        running.api = f"http://127.0.0.1:{running.server_port}/api.php"
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        yield running
        running.shutdown()


@pytest.fixture
def pauses(monkeypatch):
    """The seconds that the client would have slept."""
    slept = []
    monkeypatch.setattr(client, "sleep", slept.append)
    return slept
