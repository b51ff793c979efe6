import io
import re
import subprocess
import sys
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eatm.report.display import percent, printable
from eatm.report.terminal import print_applied, print_run
from eatm.tables.tally import UnmatchedWording
from tests.report import runs

STYLE = re.compile(r"\x1b\[[\d;]*m")


@pytest.fixture(autouse=True)
def _forty_columns(monkeypatch):
    for name in "FORCE_COLOR", "NO_COLOR", "TTY_COMPATIBLE":
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("COLUMNS", "40")
    monkeypatch.setenv("TERM", "xterm")


def test_a_piped_run_is_plain_and_unwrapped(capsys):
    print_run(runs.learned())
    assert capsys.readouterr().out.splitlines() == [
        "         lighthouses  2 documents, 2 aspects, 3 patterns",
        "",
        "    [0]  construction  75% of sentences",
        "         build, granite",
        "  1,234  ENT was built by {builder} in {year}",
        "",
        "    [1]  setting  25% of sentences",
        "         stand, reef",
        "      7  ENT stands on {site}",
        "      3  ENT shines all night",
    ]


def test_an_applied_run_shows_matches_slots_and_misses(capsys):
    print_applied(runs.applied())
    lines = capsys.readouterr().out.splitlines()
    assert lines[0].endswith("2 documents, 4 facts, 50% of 4 sentences matched")
    assert {"   100%  builder", "    50%  year", "      2  Nobody lives there."} <= set(lines)


def test_a_terminal_gets_styles_and_wrapping(capsys, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    print_run(runs.learned())
    out = capsys.readouterr().out
    assert "\x1b[36m{builder}" in out
    assert max(map(len, STYLE.sub("", out).splitlines())) <= 40
    assert "{year}" in out


@pytest.mark.parametrize("terminal", [False, True])
def test_hostile_text_stays_text(capsys, monkeypatch, terminal):
    if terminal:
        monkeypatch.setenv("FORCE_COLOR", "1")
        monkeypatch.setenv("COLUMNS", "400")
    learned, applied = runs.everywhere(runs.HOSTILE + "\nforged line")
    print_run(learned)
    print_applied(applied)
    out = capsys.readouterr().out
    assert "\x1b[31m" not in out
    plain = STYLE.sub("", out) if terminal else out
    assert plain.count(f"{runs.SPELLED_OUT} forged line") == 7
    assert plain.replace("\n", "").isprintable()


def test_what_the_output_cannot_encode_is_spelled_out(monkeypatch):
    stream = io.TextIOWrapper(io.BytesIO(), encoding="ascii")
    monkeypatch.setattr(sys, "stdout", stream)
    print_run(runs.learned(title="Łódź"))
    stream.seek(0)
    assert r"\u0141\xf3d\u017a" in stream.read()


@given(st.text(st.characters(categories=["Cc", "Cf", "Cs", "Zl", "Zp", "Ll"])))
def test_printable_leaves_no_control_and_no_reordering(text):
    reordering = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}
    for character in printable(text).replace("\n", ""):
        assert unicodedata.category(character) not in {"Cc", "Cs", "Zl", "Zp"}
        assert unicodedata.bidirectional(character) not in reordering


def test_printable_keeps_real_writing():
    text = "Zoë\nשלום\u200f می\u200cرود 👩\u200d🔬"
    assert printable(text) == text


def test_percent_keeps_some_apart_from_none_and_all():
    assert [percent(share) for share in (0, 0.001, 0.5, 0.999, 1)] == ["0%", "<1%", "50%", ">99%", "100%"]


def test_reports_import_nothing_heavy():
    code = (
        "import sys, eatm.report.display\n"
        "print({'jinja2', 'rich', 'numpy'} & set(sys.modules))\n"
        "import eatm.report.html, eatm.report.terminal\n"
        "print({'torch', 'spacy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["set()", "set()"]


def test_unmatched_sentences_are_shown_by_what_they_share(capsys):
    wording = UnmatchedWording("ENT lies on …", 44, ("It lies on a reef.", "It lies on the border."))
    print_applied(runs.applied(unmatched_wordings=[wording]))
    assert capsys.readouterr().out.splitlines()[-1].strip() == "44  ENT lies on … as in: It lies on a reef."
