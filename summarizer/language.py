"""What the summarizer needs to know of a language: words, stop words, stems and indicative phrases."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

_WORD = re.compile(r"[^\W_]+")
_ASCII_MARKS = bytes(code if chr(code).isalnum() else ord(" ") for code in range(256))


def words_of(text: str) -> list[str]:
    """Runs of letters and digits. Without the expression, ASCII takes a third of the time."""
    return text.encode().translate(_ASCII_MARKS).decode().split() if text.isascii() else _WORD.findall(text)


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


# The paper's class A announces what matters, and its class B announces detail.
STRENGTHENING = (
    *("in summary", "in conclusion", "in short", "in brief", "in sum", "in a nutshell", "all in all"),
    *("to sum up", "to summarize", "to summarise", "to conclude", "on the whole", "overall"),
    *("the purpose of", "the main purpose", "the aim of", "the goal of", "our goal", "our contribution"),
    *("this paper", "this article", "this study", "this work", "this report"),
    *("we propose", "we present", "we introduce", "we show", "we find", "we found", "we conclude"),
    *("results show", "results indicate", "results suggest", "experiments show"),
    *("in my opinion", "in my view", "I believe", "I think", "I agree", "I disagree"),
    *("most importantly", "above all", "therefore", "thus", "hence", "best known", "known for"),
)
WEAKENING = (
    *("for example", "for instance", "such as", "e.g.", "i.e.", "an example", "to illustrate", "namely"),
    *("in other words", "that is to say", "incidentally", "by the way", "note that", "see also"),
    *("as shown in", "in figure", "in table", "in section", "according to", "reportedly", "allegedly"),
)


@dataclass(frozen=True)
class Language:
    """`stem` maps a list of lower-case words. Cues match whole words, whatever their case and punctuation."""

    stop_words: Collection[str] = frozenset()
    stem: Callable[[list[str]], list[str]] = list
    strengthening: Sequence[str] = STRENGTHENING
    weakening: Sequence[str] = WEAKENING
