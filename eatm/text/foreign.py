"""Cheap checks that the parser can read the text: that it is in its language, and not in capitals."""

import re
import warnings
from collections.abc import Iterator, Sequence

from eatm.english.stop_words import STOP_WORDS
from eatm.errors import EatmWarning
from eatm.io.document import Document
from eatm.text.cleaning import clean
from eatm.text.markup import has_markup

_DOCUMENTS_SAMPLED = 300
_CHARACTERS_SAMPLED = 2000
_WORDS_PER_PASSAGE = 30
_FEWEST_WORDS = 8
_FOREIGN_SHARE_TOLERATED = 0.2
# Names aside, half the words of English prose are function words. Few languages share a fifth of theirs.
_LEAST_ENGLISH_SHARE = 0.2
_PLAINLY_ENGLISH_SHARE = 0.3
_CAPITALS_SHARE = 0.9
_CAPITALS_TOLERATED = 0.05  # of the documents
_FEWEST_WORDS_IN_CAPITALS = 4  # fewer may be a name or a code
# Their function words are not set apart by spaces.
_UNSPACED_LANGUAGES = ("ja", "ko", "th", "zh")
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W\d_{_UNSPACED}]+")


def warn_if_foreign(documents: Sequence[Document], language: str, stop_words: frozenset[str]) -> None:
    """Warn if a sample is in capitals, or plainly not in `language`, whose `stop_words` are given."""
    sample = [(one, _words(one)) for one in documents[:: len(documents) // _DOCUMENTS_SAMPLED + 1]]
    capitals = [document for document, words in sample if _is_in_capitals(words)]
    if len(capitals) > _CAPITALS_TOLERATED * len(sample):
        warnings.warn(
            f"About {len(capitals) / len(sample):.0%} of the documents are written in capitals, starting "
            f"with document {capitals[0].id!r}. The parser misreads such text, so patterns and facts will be "
            "missing or wrong.\nGive the text in ordinary upper and lower case.",
            EatmWarning,
            stacklevel=2,
        )
    # Names cannot be told from other words in capitals, and would make the text look foreign.
    cased = [(document, words) for document, words in sample if not _is_in_capitals(words)]
    passages = list(_passages(cased, stop_words | STOP_WORDS))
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


def _words(document: Document) -> list[str]:
    text = document.text[:_CHARACTERS_SAMPLED]
    return _WORD.findall(clean(text, 0, len(text)).text if has_markup(text) else text)


def _is_in_capitals(words: Sequence[str]) -> bool:
    return sum(map(str.isupper, words)) >= max(_FEWEST_WORDS_IN_CAPITALS, _CAPITALS_SHARE * len(words))


def _passages(
    sample: Sequence[tuple[Document, list[str]]], known: frozenset[str]
) -> Iterator[tuple[Document, list[str]]]:
    """Words in runs long enough to judge, with the document where each starts. Names are left out."""
    run: list[str] = []
    first, needed = None, _FEWEST_WORDS
    for document, words in sample:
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
