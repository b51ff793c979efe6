"""The documents on the page of `learn`, as the data from which learned.js draws those that are shown."""

from collections.abc import Sequence
from dataclasses import dataclass

from eatm.patterns.labelled import LabelledDocument, LabelledSentence
from eatm.report.display import heading, page_text, script_json
from eatm.report.highlights import role_spans

MAX_DOCUMENTS = 10_000
MAX_DOCUMENT_CHARACTERS = 20_000  # a sentence that starts within them is held whole
_MAX_TOTAL_CHARACTERS = 8_000_000


@dataclass(frozen=True)
class HeldDocuments:
    """How many the page holds, how many of these are `cut` short, and their data.

    A document is [heading, sentences, the number of sentences that it has]. A sentence is
    [aspect, its pieces joined by tabs, the first letter of each piece's role or a space].
    """

    count: int
    cut: int
    json: str


def held_documents(documents: Sequence[LabelledDocument]) -> HeldDocuments:
    rows, cut = [], 0
    for document in _evenly_spaced(documents):
        sentences = [one for one in document.sentences() if one.roles]
        held = [_sentence(one) for one in sentences if one.sentence.start < MAX_DOCUMENT_CHARACTERS]
        cut += len(held) < len(sentences)
        rows.append((page_text(heading(document.parsed.document)), held, len(sentences)))
    return HeldDocuments(len(rows), cut, script_json(rows))


def _evenly_spaced(documents: Sequence[LabelledDocument]) -> list[LabelledDocument]:
    def sample(count: int) -> list[LabelledDocument]:
        return [documents[index * len(documents) // count] for index in range(count)]

    most = sample(min(len(documents), MAX_DOCUMENTS))
    size = sum(min(len(one.parsed.document.text), MAX_DOCUMENT_CHARACTERS) for one in most)
    return most if size <= _MAX_TOTAL_CHARACTERS else sample(len(most) * _MAX_TOTAL_CHARACTERS // size)


def _sentence(sentence: LabelledSentence) -> tuple[int, str, str]:
    spans = [span for span in role_spans(sentence) if span[0]]
    pieces = [piece for piece, _ in spans]
    if not sentence.text.isprintable():
        pieces = list(map(page_text, pieces))
    return sentence.aspect, "\t".join(pieces), "".join([role[0] if role else " " for _, role in spans])
