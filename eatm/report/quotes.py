"""The sentences behind a document's values, held without repeating the text that the page has."""

from eatm.patterns.template import Fact
from eatm.report.display import page_text
from eatm.report.highlights import fact_end

MAX_CHARACTERS = 5000  # of a text
MAX_CONTEXT = 300  # characters of a long sentence, on either side of its marked words


class Quotes:
    """Each of `sentences` is its (start, length) in `shown`, or a string if that is cut short before it."""

    def __init__(self, text: str, characters: int = MAX_CHARACTERS) -> None:
        self._text, self.shown = text, page_text(text[:characters])
        self.sentences: list[tuple[int, int] | str] = []
        self._numbers: dict[str, int] = {}

    def of_words(self, sentence: str, start: int, length: int) -> tuple[int, int, int]:
        """The number of the sentence, and the place of the words in it as it is shown."""
        if len(sentence) > 3 * MAX_CONTEXT:
            length, first = min(length, MAX_CONTEXT), max(start - MAX_CONTEXT, 0)
            past = start + length + MAX_CONTEXT
            sentence = "…" * (first > 0) + sentence[first:past] + "…" * (past < len(sentence))
            start += (first > 0) - first
        if not sentence.isprintable():
            start, length = len(page_text(sentence[:start])), len(page_text(sentence[start : start + length]))
            sentence = page_text(sentence)
        if (number := self._numbers.get(sentence)) is None:
            number = self._numbers[sentence] = len(self._numbers)
            place = self.shown.find(sentence)
            self.sentences.append(sentence if place < 0 else (place, len(sentence)))
        return number, start, length

    def of_fact(self, fact: Fact) -> tuple[int, int, int]:
        sentence = fact.sentence or self._text
        start = fact.start - self._text.rfind(sentence, 0, fact.start + len(sentence))
        return self.of_words(sentence, start, fact_end(self._text, fact) - fact.start)
