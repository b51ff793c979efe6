import json
import random

import pytest

ARTICLE = (
    "The harbour of Velmora reopened on Monday after a storm closed the harbour for nine days. "
    "Dr. Ilse Marn, who runs the harbour, said that the storm had broken two piers. "
    "Gulls returned at once.\n\n"
    "Repairs to the piers cost the town 4.2 million crowns.[3] Was that too much? Some fishers think so, "
    "for example those whose boats the storm sank.Others praise the “quick” repairs.\n\n"
    "In summary, the harbour is open, the piers are mended, and Velmora expects its ferries by June. "
    "A café opens too.\n"
)


@pytest.fixture(scope="session")
def article():
    return ARTICLE


@pytest.fixture(scope="session")
def corpus():
    """In each document the two sentences that open with "Notably" are the extract, wherever they stand."""
    choice = random.Random(0)
    words = [
        first + second
        for first in ("bal", "cor", "dun", "fen", "gil")
        for second in ("mar", "ton", "wick", "by")
    ]
    documents = []
    for number in range(24):
        openers = choice.sample(["Notably", "Notably", *["Besides"] * 6], 8)
        sentences = [f"{opener} {' '.join(choice.sample(words, 6))}." for opener in openers]
        documents.append(
            {
                "id": f"d{number}",
                "text": " ".join(sentences[:4]) + "\n\n" + " ".join(sentences[4:]),
                "extract": [sentence for sentence in sentences if sentence.startswith("Notably")],
                "genre": ("narrative", "expository")[number % 2],
                "split": "test" if number < 6 else "train",
            }
        )
    return documents


@pytest.fixture(scope="session")
def corpus_file(corpus, tmp_path_factory):
    path = tmp_path_factory.mktemp("corpus") / "corpus.jsonl"
    path.write_text("".join(json.dumps(document) + "\n" for document in corpus))
    return path
