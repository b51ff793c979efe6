"""Small changes that let a sentence stand without the one before it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from eatm.english.lexicon import NAME_PARTICLES
from eatm.summaries.split_document import SplitDocument
from summarizer.leaning import CONNECTIVE, References
from summarizer.subject import Subject

_PRONOUN = re.compile(r"(?:he|she|it|they|(?P<owning>his|her|its|their))(?=\s)", re.IGNORECASE)
_SUBJECT_FORMS = {"his": "he", "her": "she", "its": "it", "their": "they"}
_FURTHEST = 6  # sentences from the antecedent
_GOVERNED = re.compile(r"\b(?:of|to|by|with|for|from|on|and) (?:[A-Z]\S* )*$")
# A name that is no place, time or thing, by the word before it, or else a relative.
_SOMEONE = re.compile(
    r"\b(?!(?:in|at|on|to|from|of|near|the|an?|and|born|for|as) )[a-z]+ [A-Z][a-z]"
    r"|\b(?:father|mother|son|daughter|brother|sister|wife|husband)\b"
)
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
    """One for each sentence."""
    text, article, repairs = split.document.text, split.article, []
    he, she = (article.tokens_in(words).sum() for words in (("he", "his"), ("she", "her")))
    for index, (start, end) in enumerate(split.spans):
        found = CONNECTIVE.match(text, start, end) if references.connects[index] else None
        connective = Change(start, found[0], "") if found and found.end() < end else None
        pronoun = _PRONOUN.match(text, found.end() if found else start, end)
        antecedent, name = int(references.antecedent[index]), None
        if subject and pronoun and antecedent >= max(index - _FURTHEST, 0) and subject.leads[antecedent]:
            form = _SUBJECT_FORMS.get(pronoun[0].lower(), pronoun[0].lower())
            if form in ("it", "they"):
                name = _name_of_thing(article.sentences[antecedent], subject, form)
            elif (he > she) == (form == "he") and he != she:
                name = _name_of_person(article.sentences[antecedent:index], subject)
        if pronoun and name:
            name = name[0].upper() + name[1:] + "'s" * (bool(pronoun["owning"]) and not name.endswith("'s"))
        repairs.append(
            Repair(connective, Change(pronoun.start(), pronoun[0], name) if pronoun and name else None)
        )
    return repairs


def _name_of_thing(antecedent: str, subject: Subject, form: str) -> str | None:
    """Only after "Acme is": after "Acme makes the Rocket", "it" may be either."""
    verbs = "is|was" if form == "it" else "are|were"
    name = rf"(?:The )?{re.escape(subject.name)}(?=(?: \([^()]*\))? (?:{verbs}) )"
    found = re.match(name, antecedent, re.IGNORECASE)
    return found[0] if found else None


def _name_of_person(since: Sequence[str], subject: Subject) -> str | None:
    """As the first of the sentences `since` spells it, if it is the subject and nobody else comes in."""
    particles = "|".join(NAME_PARTICLES - {"&", "am", "do"})
    name = rf"(?:\b(?i:{particles}) )*[\w'-]*?\b{re.escape(subject.word)}\b(?:-\w+)*+('s?)?"
    found = re.search(name, since[0])
    if not found or found[1] or _GOVERNED.search(since[0], 0, found.start()):
        return None
    return None if _SOMEONE.search(" ".join([since[0][found.end() :], *since[1:]])) else found[0]
