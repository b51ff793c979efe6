"""From a user's files or Python objects to documents."""

import gzip
import json
from collections.abc import Iterator
from pathlib import Path

from eatm.text.document import Document


def read_documents(source: str | Path) -> Iterator[Document]:
    path = Path(source)
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        for position, line in enumerate(lines):
            record = json.loads(line)
            text, sentences = record.pop("text"), record.pop("sentences", None)
            split = None if sentences is None else tuple(sentences)
            yield Document(text, record.pop("id", position), record.pop("title", None), split, record)
