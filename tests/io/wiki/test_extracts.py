"""Formulas as TextExtracts spells them become words of their sentences."""

import pytest

from eatm.io.wiki.extracts import as_prose


def formula(tex, symbols, style="displaystyle"):
    lines = "".join(f"        {symbol}\n        \n" for symbol in symbols.split())
    return f"\n  \n    \n      \n{lines}      \n    \n    {{\\{style} {tex}}}\n  "


ENERGY, ANGLE = formula("E=mc^{2}", "E = m c 2"), formula(r"\sin \theta ", "sin \u2061 θ", "textstyle")


@pytest.mark.parametrize(
    ("extract", "prose"),
    [
        (f"It says {ENERGY}\n, and no more.", "It says E=mc^2, and no more."),
        (f"Both {ENERGY} and {ANGLE}\n hold.\nThey are old.", "Both E=mc^2 and sin θ hold.\n\nThey are old."),
        (f"The law is\n{ENERGY}\n\nwhere c is fast.", "The law is E=mc^2 where c is fast."),
        (f"It is old.\n{ENERGY}\n is its name.", "It is old.\n\nE=mc^2 is its name."),
        (f"An {formula('n', 'n')}\n-sphere ({formula('x_{ij}', 'x i j')}\n).", "An n-sphere (x_(ij))."),
        (f"A set {formula(chr(92) + '{a', '{ a')}\n is open.", "A set { a is open."),
        (r"The area x 2 {\displaystyle x^{2}} grows.", "The area x 2 grows."),
        ("It has these\n\n\n  \nparts.\n\n\nOne\nTwo", "It has these\n\nparts.\n\nOne\nTwo"),
        ("It is x {\\displaystyle {x\n\nThe end.", "It is x\n\nThe end."),
    ],
)
def test_an_extract_reads_as_prose(extract, prose):
    assert as_prose(extract) == prose
