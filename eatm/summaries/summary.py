"""A document's summary."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, asdict, dataclass
from typing import Any

from eatm.summaries.resolving import Change
from summarizer.model import Reason


@dataclass(frozen=True)
class SummarySentence:
    """`text` is the document's own at `start`, but for any `changes`.

    `score` is the model's probability that the sentence belongs here.
    """

    text: str
    start: int
    score: float
    aspect: int | None = None
    explanation: tuple[Reason, ...] | None = None
    _: KW_ONLY
    changes: tuple[Change, ...] | None = None


@dataclass(frozen=True)
class Section:
    """The sentences under one aspect of a guiding template. Those without any have the `aspect` None."""

    aspect: int | None
    name: str
    sentences: tuple[SummarySentence, ...]

    @property
    def text(self) -> str:
        return _one_line(self.sentences)


@dataclass(frozen=True)
class Summary:
    """`sentences` come in reading order.

    Attributes:
        aspects: the ids of a guiding template's aspects, in its order.
        sections: the sentences under those aspects.
        missing_aspects: the names of those that the whole document lacks.
    """

    doc: str | int
    sentences: tuple[SummarySentence, ...]
    aspects: tuple[int, ...] = ()
    _: KW_ONLY
    sections: tuple[Section, ...] = ()
    missing_aspects: tuple[str, ...] = ()

    def arranged(self) -> list[SummarySentence]:
        """The sentences in the template's order, if there is one."""
        return [one for section in self.sections for one in section.sentences] or list(self.sentences)

    @property
    def text(self) -> str:
        """The arranged sentences as one line."""
        return _one_line(self.arranged())

    def record(self) -> dict[str, Any]:
        """The summary's line in summaries.jsonl."""
        sentences = [
            {key: value for key, value in asdict(sentence).items() if value is not None}
            for sentence in self.sentences
        ]
        record: dict[str, Any] = {"doc": self.doc, "sentences": sentences, "text": self.text}
        if self.aspects:
            record["sections"] = [
                {"aspect": one.aspect, "name": one.name, "text": one.text} for one in self.sections
            ]
            record["missing_aspects"] = list(self.missing_aspects)
        return record


def _one_line(sentences: Sequence[SummarySentence]) -> str:
    return " ".join(word for sentence in sentences for word in sentence.text.split())
