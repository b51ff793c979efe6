"""A cheap check that the text is in the parser's language, by its share of function words."""

import re
import warnings
from collections.abc import Iterator, Sequence

from eatm.english.stop_words import STOP_WORDS
from eatm.errors import EatmWarning
from eatm.io.document import Document

_DOCUMENTS_SAMPLED = 300
_CHARACTERS_SAMPLED = 2000
_WORDS_PER_PASSAGE = 30
_FEWEST_WORDS = 8
_FOREIGN_SHARE_TOLERATED = 0.2
# Names aside, half the words of English prose are function words. Few languages share a fifth of theirs.
_LEAST_ENGLISH_SHARE = 0.2
_PLAINLY_ENGLISH_SHARE = 0.3
# Their function words are not set apart by spaces.
_UNSPACED_LANGUAGES = ("ja", "ko", "th", "zh")
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W\d_{_UNSPACED}]+")


def warn_if_foreign(documents: Sequence[Document], language: str, stop_words: frozenset[str]) -> None:
    """Warn if over a fifth of a sample is plainly not in `language`, whose `stop_words` are given."""
    passages = list(_passages(documents, stop_words | STOP_WORDS))
    foreign = [(first, words) for first, words in passages if _is_foreign(words, language, stop_words)]
    share = sum(len(words) for _, words in foreign) / max(1, sum(len(words) for _, words in passages))
    if share > _FOREIGN_SHARE_TOLERATED:
        warnings.warn(
            f"About {share:.0%} of the text does not look like prose in the parser's "
            f"language ({language}), starting with document {foreign[0][0].id!r}.\n"
            "Give a spaCy pipeline for its language as parser.model, or check columns.text.",
            EatmWarning,
            stacklevel=2,
        )


def _passages(documents: Sequence[Document], known: frozenset[str]) -> Iterator[tuple[Document, list[str]]]:
    """Words in runs long enough to judge, with the document where each starts. Names are left out."""
    run: list[str] = []
    first, needed = None, _FEWEST_WORDS
    for document in documents[:: len(documents) // _DOCUMENTS_SAMPLED + 1]:
        words = _WORD.findall(document.text[:_CHARACTERS_SAMPLED])
        run += [word.lower() for word in words if not word.istitle() or word.lower() in known]
        if run:
            first = first or document
        if first and len(run) >= _WORDS_PER_PASSAGE:
            yield first, run
            run, first, needed = [], None, _WORDS_PER_PASSAGE
    if first and len(run) >= needed:
        yield first, run


def _is_foreign(words: Sequence[str], language: str, own: frozenset[str]) -> bool:
    own_share, english_share = (
        sum(word in known for word in words) / len(words) for known in (own, STOP_WORDS)
    )
    if language == "en":
        return own_share < _LEAST_ENGLISH_SHARE
    # Other languages differ too much in their share for one threshold. The multilingual "xx" has no list.
    if not own:
        return False
    if english_share > max(_PLAINLY_ENGLISH_SHARE, 1.5 * own_share):
        return True
    return own_share == 0 and len(words) >= _WORDS_PER_PASSAGE and language not in _UNSPACED_LANGUAGES
