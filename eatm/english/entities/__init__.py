"""Finding the words of a description that refer to the entity it describes."""

from collections.abc import Sequence

from eatm.english.entities.heuristic import paper_mentions
from eatm.english.entities.references import resolve_references
from eatm.english.entities.syntax import Syntax
from eatm.io.document import Document
from eatm.settings import require_choice
from eatm.text.parse import Mention, Sentence

__all__ = ["locate_entity"]

_METHODS = {"clauses": resolve_references, "paper": paper_mentions}


def locate_entity(
    document: Document, sentences: Sequence[Sentence], method: str = "clauses"
) -> list[tuple[Mention, ...]]:
    """Each sentence's mentions of the subject entity, as sorted token ranges that do not overlap."""
    require_choice("patterns.method", method, _METHODS)
    return _METHODS[method](document.title or "", [Syntax(sentence.tokens) for sentence in sentences])
