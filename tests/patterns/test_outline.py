import html
import re

import pytest
from markdown_it import MarkdownIt

from eatm.patterns.labelled import LabelledDocument
from eatm.patterns.template import Aspect, Pattern, Slot, Template
from eatm.report.outline import outline


def test_gives_each_aspect_in_order_with_its_coverage_and_examples():
    slot = Slot("opening_date", "date", ("1931", "May 1950"))
    pattern = Pattern("4.1", "ENT opened in {opening_date}", 9, (slot,), ("It opened in 1931.",))
    template = Template((Aspect(4, "origin", ("open", "found"), (pattern,)), Aspect(0, "menu", ())))
    documents = [LabelledDocument(None, aspects, [], []) for aspects in ([4, 4, 0], [4], [])]
    lines = [line for line in outline(template, "diners", documents).splitlines() if line]
    assert lines[0] == "# Writing a description: diners"
    assert lines[2:] == [
        "## 1. origin",
        "Found in 2 of 3 descriptions. Typical words: open, found.",
        "- **ENT opened in {opening_date}**",
        "  - opening_date: 1931; May 1950",
        "  - For example: “It opened in 1931.”",
        "## 2. menu",
        "Found in 1 of 3 descriptions.",
    ]


@pytest.mark.parametrize(
    "text", ["<img src=x>", "![a](b)", "*a* _b_ `c` ~~d~~", "a\n# b", "&amp; \\", "1. a", "- a", "a #"]
)
def test_users_text_stays_text(text):
    pattern = Pattern("0.1", "ENT has {x}", 1, (Slot(text, "other", (text,)),), (text,))
    markdown = outline(Template((Aspect(0, text, (text,), (pattern,)),)), text)
    page = MarkdownIt().enable("strikethrough").render(markdown)
    assert re.findall(r"<(\w+)", page) == ["h1", "p", "h2", "p", "ul", "li", "strong", "ul", "li", "li"]
    assert html.unescape(page).count(" ".join(text.split())) == 6
