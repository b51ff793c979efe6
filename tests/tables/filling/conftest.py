import random
import warnings
from types import SimpleNamespace

import pytest

from eatm import EatmWarning, TableFiller
from eatm.cli.main import main

FIELDS = ["founder", "opened", "height", "dogs"]
FIRST = ["Ida", "Tom", "Anna", "Peter", "Mary", "Oscar", "Helen", "Victor", "Laura", "Simon", "Clara"]
LAST = ["Voss", "Brell", "Marsh", "Holm", "Toller", "Lindt", "Garrow", "Pell", "Hartley", "Mercer", "Dunn"]
TOWNS = ["Boston", "Denver", "Chicago", "Leeds", "Dublin"]
MONTHS = {"March": 3, "May": 5, "October": 10}
ON_DOGS = {
    "yes": ["Dogs are welcome.", "It welcomes dogs."],
    "no": ["Dogs are not welcome.", "It does not admit dogs."],
    "": [""],
}


def tower(number):
    """An invented row, and the words and the user's own spelling of each of its cells."""
    draw = random.Random(number)
    title = f"{LAST[number % 11]}{['gate', 'field', 'wick', 'stone', 'ford', 'mere'][number // 11]} Tower"
    founder, other = (f"{draw.choice(FIRST)} {draw.choice(LAST)}" for _ in "ab")
    day, month, year = draw.randint(1, 28), draw.choice(list(MONTHS)), draw.randint(1850, 1950)
    metres, dogs = draw.randint(20, 99), list(ON_DOGS)[number % 3]
    sentences = [
        f"It was founded by {founder}.",
        f"It was painted by {other} in {year + 40}.",
        f"It opened on {day} {month} {year}.",
        f"It has a height of {metres} metres and {draw.randint(100, 300)} steps.",
        draw.choice(ON_DOGS[dogs]),
    ]
    draw.shuffle(sentences)
    text = " ".join(filter(None, [f"{title} is a tower in {draw.choice(TOWNS)}.", *sentences]))
    words = [founder, f"{day} {month} {year}", f"{metres} metres", dogs]
    typed = [founder.upper(), f"{year}-{MONTHS[month]:02}-{day:02}", f"{metres / 1000} km", dogs]
    return SimpleNamespace(
        row={"id": f"t{number}", "title": title, "text": text},
        words=dict(zip(FIELDS, words, strict=True)),
        typed=dict(zip(FIELDS, typed, strict=True)),
        metres=metres,
    )


@pytest.fixture(scope="session")
def towers():
    return [tower(number) for number in range(48)]


@pytest.fixture(scope="session")
def sheet_of(towers):
    def sheet(examples=24, rows=48):
        empty = dict.fromkeys(FIELDS, "")
        return [one.row | (one.typed if at < examples else empty) for at, one in enumerate(towers[:rows])]

    return sheet


@pytest.fixture(scope="session")
def filler_for():
    return lambda fields=FIELDS, **keys: TableFiller(fields, **{"reader": "none", "threads": 1} | keys)


@pytest.fixture(scope="session")
def taught(sheet_of, filler_for):
    with warnings.catch_warnings(action="error", category=EatmWarning):
        return filler_for().fit(sheet_of())


@pytest.fixture
def fill(tmp_path, monkeypatch, capsys, commands_in_process):
    """Runs the command in a folder of its own, and gives what it printed, or its error."""
    monkeypatch.chdir(tmp_path)

    def run(*keys):
        try:
            main(["fill", "reader=none", "threads=1", *keys])
        except SystemExit as stop:
            return str(stop.code)
        return "".join(capsys.readouterr())

    return run
