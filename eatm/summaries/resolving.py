"""Small changes that let a sentence stand without the one before it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from eatm.summaries.split_document import SplitDocument
from summarizer.article import NONE
from summarizer.references import CONNECTIVE, References
from summarizer.subject import Subject

_PRONOUN = re.compile(r"(?:he|she|it|they|(?P<owning>his|her|its|their))(?=\s)", re.IGNORECASE)
_SUBJECT_FORMS = {"his": "he", "her": "she", "its": "it", "their": "they"}
_FIRST_WORD = re.compile(r"\w+")


@dataclass(frozen=True)
class Change:
    """`original`, the document's text at `start`, has become `replacement`."""

    start: int
    original: str
    replacement: str


@dataclass(frozen=True)
class Repair:
    """What a sentence can do without: the `connective` that opens it, and the `pronoun` that comes next."""

    connective: Change | None
    pronoun: Change | None

    def changes(self, text: str, name: bool) -> tuple[Change, ...]:
        """Drop the connective from the document's `text`, and replace the pronoun if it needs the `name`."""
        dropped, named = self.connective, self.pronoun if name else None
        if dropped and not named:
            word = _FIRST_WORD.match(text, dropped.start + len(dropped.original))
            if word and word[0].islower():
                dropped = Change(dropped.start, dropped.original + word[0], word[0].capitalize())
        return tuple(filter(None, (dropped, named)))


def changed(text: str, start: int, changes: Sequence[Change]) -> str:
    """`text` stands at `start` of its document."""
    for change in reversed(changes):
        at = change.start - start
        text = text[:at] + change.replacement + text[at + len(change.original) :]
    return text


def find_repairs(split: SplitDocument, references: References, subject: Subject | None) -> list[Repair]:
    """One for each sentence. A pronoun gets the name only if its antecedent's subject is the entity."""
    text, connectives, names = split.document.text, list[Change | None](), dict[int, tuple[str, Change]]()
    for index, (start, end) in enumerate(split.spans):
        connective = CONNECTIVE.match(text, start, end) if references.connects[index] else None
        connectives.append(
            Change(start, connective[0], "") if connective and connective.end() < end else None
        )
        pronoun = _PRONOUN.match(text, connective.end() if connective else start, end)
        antecedent = int(references.antecedent[index])
        if subject and pronoun and antecedent != NONE and subject.leads[antecedent]:
            form = _SUBJECT_FORMS.get(pronoun[0].lower(), pronoun[0].lower())
            if name := _name_in(split.article.sentences[antecedent], subject, form in ("he", "she")):
                ending = "" if not pronoun["owning"] or name.endswith("'s") else "'s"
                names[index] = form, Change(pronoun.start(), pronoun[0], name + ending)
    # "She" after a sentence about a man is someone else.
    forms = Counter(form for form, _ in names.values())
    usual = max(forms, key=lambda form: (form in ("he", "she"), forms[form]), default=None)
    pronouns = {index: change for index, (form, change) in names.items() if form == usual}
    return [Repair(connective, pronouns.get(index)) for index, connective in enumerate(connectives)]


def _name_in(antecedent: str, subject: Subject, is_person: bool) -> str | None:
    """As the antecedent spells it. None if it only owns the subject: "Voss's father"."""
    if not is_person:
        found = re.match(rf"(?:The )?{re.escape(subject.name)}(?![\w'])", antecedent, re.IGNORECASE)
    else:
        particles = r"(?:\b(?:[Vv][ao]n|[Dd][aeiu]|der|[Ll][ae]) )*"
        found = re.search(rf"{particles}[\w'-]*?\b{re.escape(subject.word)}\b(?:-\w+)*+('s?)?", antecedent)
        before = antecedent[: found.start()] if found else ""
        if not found or found[1] or re.search(r"\b(?:of|to|by|with|for|from|on|and) (?:[A-Z]\S* )*$", before):
            return None
    return found[0][0].upper() + found[0][1:] if found else None
