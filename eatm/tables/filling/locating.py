"""Finding a user's value in a text, whatever the case, the date's spelling or the unit."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cached_property, lru_cache

from eatm.english.lexicon import ARTICLES
from eatm.english.morphology import stem
from eatm.english.normal_forms import amount_of, possible_dates
from eatm.english.value_grammar import VALUE
from eatm.text.cleaning import CleanText, clean
from eatm.text.markup import has_markup

Span = tuple[int, int]

_WORD = re.compile(r"\d+(?:[.,]\d+)*|(?:[^\W\d_][\u0300-\u036f]*)+")
_DIGIT = re.compile(r"\d")
_ARTICLES = ARTICLES - {"this", "these"}


@lru_cache(maxsize=2**16)
def _folded(word: str) -> str:
    return "".join(
        one for one in unicodedata.normalize("NFKD", word.casefold()) if not unicodedata.combining(one)
    )


def _as_read(text: str) -> CleanText:
    if has_markup(text):
        return clean(text, 0, len(text))
    return CleanText(text, range(len(text)), range(1, len(text) + 1))


def words_of(value: str) -> tuple[str, ...]:
    """What two spellings of a value have in common: no case, accents, marks or articles."""
    words = tuple(map(_folded, _WORD.findall(_as_read(value).text if "&" in value else value)))
    return tuple(word for word in words if word not in _ARTICLES) or words


@lru_cache(maxsize=2**16)
def identity(value: str) -> str:
    """Equal for the spellings of one value."""
    if _DIGIT.search(value):
        if amount := amount_of(value):
            return f"{amount.number} {amount.unit or ''}"
        if dates := possible_dates(value):
            return dates[0]
    return " ".join(words_of(value)) or value


def label_key(label: str) -> str:
    """Marks count in a label: "A+" is not "A-"."""
    return " ".join(map(_folded, label.split()))


def agree(one: str, other: str) -> bool:
    """They stand for one date or quantity, or else share at least half of the longer one's words."""
    if stands_for(one, other):
        return True
    if (amount_of(one) and amount_of(other)) or (possible_dates(one) and possible_dates(other)):
        return False
    ours, theirs = set(words_of(one)), set(words_of(other))
    return 2 * len(ours & theirs) >= max(len(ours), len(theirs), 1)


def stands_for(value: str, words: str) -> bool:
    ours, theirs = amount_of(value), amount_of(words)
    if ours and theirs and ours.equals(theirs):
        return True
    return any(date.startswith(possible_dates(value)) for date in possible_dates(words))


class Locator:
    def __init__(self, text: str) -> None:
        self._read = _as_read(text)
        self._text = text = self._read.text
        words = [(_folded(match[0]), match.span()) for match in _WORD.finditer(text)]
        self._all, self._words = words, [one for one in words if one[0] not in _ARTICLES]

    def find(self, value: str) -> list[Span]:
        """Each place where the text has the value. Other forms of its words count only if it has none."""
        starts, ends = self._read.starts, self._read.ends
        return [(starts[first], ends[past - 1]) for first, past in self._find(value) if first < past]

    def _find(self, value: str) -> list[Span]:
        if amount_of(value) or possible_dates(value):
            meant = [span for span in self._values if stands_for(value, self._text[slice(*span)])]
            written = self._as_written(value)  # which is all of "4 May 1950" that a column of years wants
            return written if written and value.isdigit() and possible_dates(value) else meant or written
        if value.endswith(tuple("+-#")) or not (wanted := words_of(value)):  # "A+", "C#"
            return self._as_written(value)
        words = self._all if set(wanted) <= _ARTICLES else self._words
        stems = ((stem(word), span) for word, span in words)
        return list(_places(wanted, words)) or list(_places(tuple(map(stem, wanted)), list(stems)))

    def _as_written(self, value: str) -> list[Span]:
        pattern = rf"(?<![\w$£€¥₹])(?<!\d[.,]){re.escape(value)}(?![\w+#$]|[.,]\d)"
        return [match.span() for match in re.finditer(pattern, self._text, re.IGNORECASE)]

    @cached_property
    def _values(self) -> list[Span]:
        """The dates and quantities."""
        found, done = [], 0
        for opening in re.finditer(r"(?<![\w.,])\S", self._text):
            if opening.start() >= done and (match := VALUE.match(self._text, opening.start())):
                found.append(match.span())
                done = match.end()
        return found


def _places(wanted: tuple[str, ...], words: list[tuple[str, Span]]) -> Iterator[Span]:
    for at, (word, (start, _)) in enumerate(words):
        if word == wanted[0] and tuple(one for one, _ in words[at : at + len(wanted)]) == wanted:
            yield start, words[at + len(wanted) - 1][1][1]
