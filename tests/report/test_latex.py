"""Tables for a paper, as pdflatex sets them."""

import re
import shutil
import subprocess
from itertools import product

import pytest

from eatm.report.glyphs import latex, width
from eatm.report.latex import Exhibit, Reading, as_latex
from eatm.report.table import Table

needs_latex = pytest.mark.skipif(
    not shutil.which("pdflatex")
    or subprocess.run(["kpsewhich", "booktabs.sty"], capture_output=True).returncode,
    reason="needs pdflatex and booktabs",
)
NAMES = [
    *(
        "Физики",
        "物理学家",
        "φυσικοί",
        "فيزيائيون",
        "भौतिक",
        "한국어",
        "🙂",
        "Việt Łódź ąðß œ İı",
        "e\u0301\u200b\u0301",
    ),
    *("[1]", "(1)", "*", "\\input{x} 5% $a_b^~ #&", "a--b''c``!`?`\"<|>", "\x1b\n\udc80", "％｛＼", "", " "),
    *("W" * 300, "long_name_" * 9, "many words " * 20),
]
MEAN, DIFFERENCE = Reading("-1234.567", "± 12.345 (10)", "†‡", True), Reading("+0.123", "[-0.123, +0.456]")


def exhibit(headings, labels, readings, name="Title"):
    table = Table.of(name, headings, [[*row, *readings] for row in labels], len(labels[0]))
    return Exhibit(table, "tab:x", f"From {name}. " + "A legend. " * 15, [f"‡ {name}", "A note. " * 30])


def compiled(folder, body, options=""):
    (folder / "d.tex").write_text(
        rf"\documentclass[{options}]{{article}}\usepackage{{booktabs}}\begin{{document}}Text.{body}\end{{document}}",
        encoding="utf-8",
    )
    command = ["pdflatex", "-interaction=nonstopmode", "-draftmode", "-no-shell-escape", "d.tex"]
    ran = subprocess.run(command, cwd=folder, capture_output=True, timeout=120)
    log = (folder / "d.log").read_text(errors="replace")
    assert ran.returncode == 0, re.findall(r"^!.*\n.*", log, re.MULTILINE)
    return log


@needs_latex
@pytest.mark.parametrize("options", ["10pt", "11pt", "12pt", "twocolumn"])
def test_any_table_compiles_and_fits_the_page(tmp_path, options):
    grid = [list(map(str, row)) for row in product(range(1000, 1023), (5, 10, 20), (0.01, 0.03, 0.1))]
    exhibits = [
        exhibit(["Corpus", "Aspects", "β", *"abcde"], grid, [MEAN] * 5),
        exhibit(["Corpus", *NAMES], [[name] for name in NAMES], [DIFFERENCE] * len(NAMES)),
        exhibit([*(f"Setting {n}" for n in range(12)), "NMI ↑"], [NAMES[-12:], NAMES[:12]] * 3, [MEAN]),
        *(exhibit(["m"] * count, [[]], [Reading("0" * 7, is_best=True)] * count) for count in range(1, 14)),
        *(exhibit([name, "x"], [[name]], [MEAN], name) for name in NAMES),
    ]
    text = as_latex(exhibits)
    assert text.startswith("% Needs \\usepackage{booktabs}\n")
    log = compiled(tmp_path, "\n" + text, options)
    assert not re.findall(r"Overfull.*|Float too large.*|Missing character.*", log)


@needs_latex
def test_no_character_is_wider_than_it_is_taken_to_be(tmp_path):
    characters = [*map(chr, range(33, 127)), *"ßøØłŁæÆœŒıéÍñ–—‘’“”…±−↑†Δβ"]
    body = "".join(rf"\setbox0\hbox{{{latex(one)}}}\typeout{{WIDTH \the\wd0}}" for one in characters)
    points = map(float, re.findall(r"WIDTH ([\d.]+)pt", compiled(tmp_path, body)))
    assert not [
        (one, real) for one, real in zip(characters, points, strict=True) if real > 10 * width(one) + 0.1
    ]


def test_a_table_in_parts_keeps_every_figure_and_names_every_row():
    rows = [
        [f"corpus{row // 7}", str(row), *(Reading(f"{row}.{n:09}") for n in range(12))] for row in range(90)
    ]
    text = as_latex([Exhibit(Table.of("T", ["a", "b", *"cdefghijklmn"], rows, 2), "tab:t", "")])
    assert sorted(re.findall(r"\d+\.\d{9}", text)) == sorted(one.figure for row in rows for one in row[2:])
    assert text.count("\\midrule\ncorpus") == text.count(r"\midrule") > 2
    labels = re.findall(r"\\label{(.*)}", text)
    assert labels[:2] == ["tab:t", "tab:t-2"] and len(set(labels)) == len(labels)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Щуки 2", r"\eatmscript{Щуки}{Shchuki} 2"),
        ("α of γάλα", r"$\alpha$ of \eatmscript{γάλα}{gala}"),
        ("物", r"\eatmscript{物}{{[}7269{]}}"),
        ("Bode\u0301ø--", r"Bod\'{e}{\o}-{}-"),
    ],
)
def test_a_name_keeps_its_own_spelling_beside_one_that_latex_can_set(text, expected):
    assert latex(text) == expected
