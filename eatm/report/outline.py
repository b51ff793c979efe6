"""template.md: a template as an outline, for someone about to write a new description."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from eatm.patterns.labelled import LabelledDocument
from eatm.patterns.template import Aspect, Pattern, Template
from eatm.report.display import counted

_PATTERNS_SHOWN, _VALUES_SHOWN = 5, 3
_MARKUP = re.compile(r"[\\`*\[\]<>&|~$#]|(?<![^\W_])_|_(?![^\W_])|^[-+=]|(?<=^\d)[.)]|(?<=^\d\d)[.)]")


def outline(template: Template, title: str = "", documents: Sequence[LabelledDocument] = ()) -> str:
    """Markdown. Given the `documents` that it was learned from, it says how many cover each aspect."""
    covering = Counter(aspect for document in documents for aspect in set(document.aspects))
    blocks = [
        f"# Writing a description{f': {_text(title)}' if title else ''}",
        "Go through these aspects, and say what applies. ENT stands for the entity that you describe, "
        "and a name in braces, or a question mark, for a fact to fill in.",
    ]
    for number, aspect in enumerate(template.aspects, 1):
        blocks.append(f"## {number}. {_text(aspect.name)}")
        if notes := " ".join(_notes(aspect, covering[aspect.id], len(documents))):
            blocks.append(notes)
        if aspect.patterns:
            shown = aspect.patterns[:_PATTERNS_SHOWN]
            blocks.append("\n".join(line for pattern in shown for line in _pattern_lines(pattern)))
    return "\n\n".join(blocks) + "\n"


def _notes(aspect: Aspect, covering: int, documents: int) -> Iterator[str]:
    if covering:
        yield f"Found in {covering:,} of {documents:,} descriptions."
    if aspect.words:
        yield f"Typical words: {_text(', '.join(aspect.words))}."


def _pattern_lines(pattern: Pattern) -> Iterator[str]:
    others = f" (and {counted(len(pattern.variants), 'other wording')})" if pattern.variants else ""
    yield f"- **{_text(pattern.text)}**{others}"
    for slot in pattern.slots:
        shown = (
            f"one of {'; '.join(slot.values)}" if slot.values else "; ".join(slot.examples[:_VALUES_SHOWN])
        )
        if slot.regex:
            shown += f" (fits {slot.regex})"
        if shown or slot.examples:
            yield f"  - {_text(slot.name or slot.type)}: {_text(shown)}"
    for field, constant in pattern.sets:
        yield f"  - This sets {_text(field)} to “{_text(constant)}”."
    if pattern.sentences:
        yield f"  - For example: “{_text(min(pattern.sentences, key=len))}”"


def _text(text: str) -> str:
    """One line, which neither a Markdown viewer nor a terminal takes for anything but text."""
    line = "".join(character for character in " ".join(text.split()) if character.isprintable())
    return _MARKUP.sub(r"\\\g<0>", line)
