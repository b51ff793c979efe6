import re

import pytest

from eatm.io.document import Document
from eatm.patterns.labelled import LabelledDocument
from eatm.settings import ParsingSettings
from eatm.text.parsing import Parser


@pytest.fixture(scope="session")
def label():
    """Parses lists of sentences, in which the entity's mentions stand in angle brackets."""
    parser = Parser(ParsingSettings(threads=1))

    def mentions(marked, sentence):
        for count, match in enumerate(re.finditer("<(.*?)>", marked)):
            start = sentence.start + match.start() - 2 * count
            inside = [
                i for i, token in enumerate(sentence.tokens) if start <= token.start < start + len(match[1])
            ]
            yield inside[0], inside[-1] + 1

    def label(*texts):
        """A sentence's aspect is its position in its document."""
        plain = [tuple(re.sub("[<>]", "", sentence) for sentence in text) for text in texts]
        corpus = parser.parse(Document(" ".join(own), i, sentences=own) for i, own in enumerate(plain))
        labelled = []
        for text, parsed in zip(texts, corpus.documents, strict=True):
            sentences = parsed.sentences()
            found = [tuple(mentions(*pair)) for pair in zip(text, sentences, strict=True)]
            roles = [("stop",) * len(sentence.tokens) for sentence in sentences]
            labelled.append(LabelledDocument(parsed, range(len(text)), roles, found))
        return labelled

    return label
