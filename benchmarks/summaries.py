"""The summarizer beside lead and sumy: sentence F, ROUGE at a fixed length, speed, and growth with length.

python benchmarks/summaries.py DATA [trained] [shipped] [speed] [book]

DATA holds summaries/*.jsonl.gz. sumy gets the same sentences as we do, and its rankings are cached.
"""

import argparse
import tempfile
import time
import tracemalloc
from itertools import islice
from pathlib import Path

import numpy as np
from summaries_sumy import METHODS, ranking, rankings

from eatm import Summarizer, SummarySettings
from eatm.evaluation.resampling import bootstrap, held_out
from eatm.evaluation.rouge import Rouge
from eatm.evaluation.settings import Protocol
from eatm.summaries.gold import reference
from eatm.summaries.learning import Example, label_documents, learn
from eatm.summaries.sentences import english, split_document
from eatm.summaries.settings import LengthSettings
from eatm.summaries.summary import choose
from eatm.text.document import Document
from eatm.text.reading import read_documents

HELD_OUT = ("essays", "aclsum", "tripod_plots")
WORDS = 100
CACHE = Path(tempfile.gettempdir()) / "eatm-sumy"


def read(data: Path, name: str, limit: int | None = None) -> list[Document]:
    return list(islice(read_documents(data / "summaries" / f"{name}.jsonl.gz"), limit))


def baselines(examples: list[Example]) -> dict[str, list[np.ndarray]]:
    """Each baseline's ranking of each document's sentences."""
    sentences = [list(example.split.article.sentences) for example in examples]
    lead = [np.arange(len(document)) for document in sentences]
    return {"lead": lead, **{method: rankings(method, sentences, CACHE) for method in METHODS}}


def trained(data: Path) -> None:
    """Sentence F at the gold's number of sentences, in five folds and on the set's own test split."""
    for name in HELD_OUT:
        examples = label_documents(read(data, name), SummarySettings())
        gold = np.array([example.labels.sum() for example in examples])
        for protocol in Protocol(), Protocol(test_split="test"):
            rounds = held_out([example.split.document for example in examples], protocol)
            picks = {
                method: [order[:count] for order, count in zip(orders, gold, strict=True)]
                for method, orders in baselines(examples).items()
            }
            picks["paper"] = _held_out_picks(examples, rounds, SummarySettings.paper())[False]
            default = _held_out_picks(examples, rounds, SummarySettings())
            picks["default"], picks["default, avoiding repeats"] = default[False], default[True]
            tested = np.flatnonzero(np.any(rounds, axis=0))
            print(f"\n{name}, {protocol.test_split or 'folds'}, {len(tested)} documents: sentence F")
            for method, picked in picks.items():
                rows = [
                    (2 * examples[at].labels[picked[at]].sum(), gold[at] + len(picked[at])) for at in tested
                ]
                (f,) = bootstrap(np.array(rows), lambda means: 100 * means[:, :1] / means[:, 1:], protocol)
                print(f"  {method:26}{f.value:5.1f} ({f.low:.1f}-{f.high:.1f})")


def _held_out_picks(examples: list[Example], rounds: list[np.ndarray], settings: SummarySettings) -> dict:
    """By whether repeats are avoided, and then by document."""
    picks: dict[bool, dict[int, list[int]]] = {False: {}, True: {}}
    for is_tested in rounds:
        model = learn([examples[at] for at in np.flatnonzero(~is_tested)], settings)
        for at in np.flatnonzero(is_tested):
            split, length = examples[at].split, LengthSettings(max_sentences=int(examples[at].labels.sum()))
            for avoid_repeats, picked in picks.items():
                picked[at] = choose(split, model.score(split.article).odds, length, avoid_repeats)
    return picks


def shipped(data: Path) -> None:
    """ROUGE-1 F against the abstract, or else the extract, on sets that the shipped model has not seen.

    A baseline meets the word limit either with whole sentences or by being cut off, whichever scores more.
    """
    summarizer, rouge = Summarizer.load(), Rouge()
    tables: dict[str, dict[str, list[float]]] = {}
    for name in HELD_OUT:
        examples = label_documents(read(data, name), summarizer.settings)
        documents = [example.split.document for example in examples]
        references = [document.fields.get("summary") or reference(document) for document in documents]
        is_test = np.array([document.fields["split"] == "test" for document in documents])
        texts = {
            (f"{WORDS} words", "eatm"): [[s.text for s in summarizer.transform(documents, max_words=WORDS)]],
            ("3 sentences", "eatm"): [[s.text for s in summarizer.transform(documents, max_sentences=3)]],
        }
        for method, orders in baselines(examples).items():
            ranked = [list(map(e.split.text, order)) for e, order in zip(examples, orders, strict=True)]
            cut = [" ".join(" ".join(sentences).split()[:WORDS]) for sentences in ranked]
            texts[f"{WORDS} words", method] = [list(map(_whole_sentences, ranked)), cut]
            texts["3 sentences", method] = [[" ".join(sentences[:3]) for sentences in ranked]]
        for (length, method), ways in texts.items():
            scores = np.array(
                [[100 * rouge(*pair)[0] for pair in zip(references, way, strict=True)] for way in ways]
            )
            for part, selected in ("all documents", scores), ("test splits", scores[:, is_test]):
                tables.setdefault(f"{length}, {part}", {}).setdefault(method, []).append(
                    selected.mean(1).max()
                )
    for title, table in tables.items():
        print(f"\nROUGE-1 F, {title}: {', '.join(HELD_OUT)}, mean")
        for method, figures in table.items():
            print(f"  {method:10}", *(f"{figure:5.1f}" for figure in [*figures, np.mean(figures)]))


def _whole_sentences(ranked: list[str]) -> str:
    words: list[str] = []
    for sentence in map(str.split, ranked):
        if len(words) + len(sentence) <= WORDS:
            words += sentence
    return " ".join(words)


def speed(data: Path, count: int = 40) -> None:
    """From raw text to summary, in turns, so that a busy machine slows both alike."""
    summarizer, seconds = Summarizer.load(), np.zeros(3)
    for document in read(data, "wiki_bios", count):
        marks = [time.process_time()]
        summarizer.transform([document], max_sentences=3)
        marks.append(time.process_time())
        summarizer.transform([document], max_words=WORDS)
        marks.append(time.process_time())
        sentences = list(split_document(document, english(summarizer.settings)).article.sentences)
        ranking("LexRank", sentences)
        seconds += np.diff([*marks, time.process_time()])
    print(f"\nDocuments per CPU second on the first {count} of wiki_bios")
    for name, spent in zip(("eatm, 3 sentences", f"eatm, {WORDS} words", "LexRank"), seconds, strict=True):
        print(f"  {name:18}{count / spent:6.1f} ({seconds[-1] / spent:.0f} times LexRank)")


def book(data: Path) -> None:
    summarizer = Summarizer.load()
    text = "\n\n".join(document.text for document in read(data, "squality"))
    print("\nStories joined into one book, at ratio=0.2")
    for characters in 500_000, 1_000_000, 2_000_000:
        started = time.process_time()
        summarizer.transform([text[:characters]], ratio=0.2)
        seconds = time.process_time() - started
        tracemalloc.start()
        summarizer.transform([text[:characters]], ratio=0.2)
        megabytes = tracemalloc.get_traced_memory()[1] / 1e6
        print(f"  {characters:>9,} characters: {seconds:.1f} CPU s, {megabytes:.0f} MB")
        tracemalloc.stop()


if __name__ == "__main__":
    parts = {part.__name__: part for part in (trained, shipped, speed, book)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", metavar="|".join(parts))
    arguments = parser.parse_args()
    for name in arguments.parts or parts:
        parts[name](arguments.data)
