"""The summarizer beside lead and sumy: sentence F, ROUGE at a fixed length, speed, and growth with length.

python benchmarks/summaries.py DATA [trained] [reshuffled] [shipped] [genres] [speed] [book]

DATA holds summaries/, aspects/ and categories/.
sumy gets the same sentences as we do, and its rankings are cached.
"""

import argparse
import tempfile
import time
import tracemalloc
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import compress, islice
from pathlib import Path

import numpy as np
from summaries_sumy import METHODS, ranking, rankings

from eatm import Summarizer, SummarySettings
from eatm.experiments.evaluation.resampling import bootstrap, held_out
from eatm.experiments.evaluation.summary_task import Rouge
from eatm.io.document import Document
from eatm.io.reading import read_documents
from eatm.settings import LengthSettings, Protocol
from eatm.summaries.drawing_up import Chooser
from eatm.summaries.examples import Example, label_documents, learn
from eatm.summaries.gold import reference
from eatm.summaries.split_document import english, split_document

HELD_OUT = ("essays", "aclsum", "tripod_plots")
SEMANTIC = SummarySettings(embedder="sentence-transformers/all-MiniLM-L6-v2")
WORDS = 100
# Other ways to use the shipped models: which one, its settings, and the keys of `transform`.
VARIANTS = {
    "semantic": ("semantic", {}, {}),
    "resolve": (None, {}, {"resolve": True}),
    "untied": (None, {"stand_alone": False}, {}),
}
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
        embedded = label_documents(read(data, name), SEMANTIC)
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
            picks["with an embedder"] = _held_out_picks(embedded, rounds, SEMANTIC)[False]
            tested = np.flatnonzero(np.any(rounds, axis=0))
            print(f"\n{name}, {protocol.test_split or 'folds'}, {len(tested)} documents: sentence F")
            for method, picked in picks.items():
                rows = [
                    (2 * examples[at].labels[picked[at]].sum(), gold[at] + len(picked[at])) for at in tested
                ]
                (f,) = bootstrap(np.array(rows), lambda means: 100 * means[:, :1] / means[:, 1:], protocol)
                print(f"  {method:26}{f.value:5.1f} ({f.low:.1f}-{f.high:.1f})")


def reshuffled(data: Path, seeds: int = 10) -> None:
    """How far the smallest set's figure depends on the draw of the folds."""
    print(f"\ntripod_plots, {seeds} draws of the folds: sentence F")
    for name, settings in ("default", SummarySettings()), ("with an embedder", SEMANTIC):
        examples = label_documents(read(data, "tripod_plots"), settings)
        gold, figures = sum(example.labels.sum() for example in examples), []
        for seed in range(seeds):
            rounds = held_out([example.split.document for example in examples], Protocol(seed=seed))
            picks = _held_out_picks(examples, rounds, settings)[False]
            figures.append(
                100 * sum(examples[at].labels[picked].sum() for at, picked in picks.items()) / gold
            )
        print(f"  {name}: mean {np.mean(figures):.1f}, from {min(figures):.1f} to {max(figures):.1f}")


def _held_out_picks(examples: list[Example], rounds: list[np.ndarray], settings: SummarySettings) -> dict:
    """By whether repeats are avoided, and then by document."""
    picks: dict[bool, dict[int, list[int]]] = {False: {}, True: {}}
    for is_tested in rounds:
        model = learn([examples[at] for at in np.flatnonzero(~is_tested)], settings)
        for at in np.flatnonzero(is_tested):
            split, length = examples[at].split, LengthSettings(max_sentences=int(examples[at].labels.sum()))
            for avoid_repeats, picked in picks.items():
                chooser = Chooser(split, replace(settings, avoid_repeats=avoid_repeats))
                picked[at] = chooser.choose(model.score(split.article).odds, length)
    return picks


def shipped(data: Path) -> None:
    """The shipped model on sets that it has not seen."""
    summarizer = Summarizer.load()
    sets = {name: label_documents(read(data, name), summarizer.settings) for name in HELD_OUT}
    _print_rouge(
        {name: [(one, summarizer) for one in examples] for name, examples in sets.items()}, list(VARIANTS)
    )


def genres(data: Path) -> None:
    """The shipped settings on GUM's genres, in five folds, and the shipped model on articles about films."""
    summarizer = Summarizer.load()
    others, gum = read(data, "wiki_bios") + read(data, "squality"), read(data, "gum_open")
    sets: dict[str, list[tuple[Example, Summarizer]]] = {}
    for is_tested in held_out(gum, Protocol()):
        blind = Summarizer(summarizer.settings).fit([*others, *compress(gum, ~is_tested)])
        for example in label_documents(compress(gum, is_tested), summarizer.settings):
            sets.setdefault(example.split.document.fields["topic"], []).append((example, blind))
    sets["films"] = [(example, summarizer) for example in label_documents(_films(data), summarizer.settings)]
    _print_rouge(sets)


def _films(data: Path) -> list[Document]:
    """Wikipedia's sections on a film, of over 300 words, with its introduction of over 40 as the abstract."""
    leads = {one.title: one.text for one in read_documents(data / "categories" / "film.jsonl.gz")}
    return [
        replace(body, sentences=None, fields={"summary": leads[body.title]})
        for body in read_documents(data / "aspects" / "film.jsonl.gz")
        if len(body.text.split()) > 300 and len(leads.get(body.title, "").split()) > 40
    ]


def _print_rouge(sets: dict[str, list[tuple[Example, Summarizer]]], variants: Sequence[str] = ()) -> None:
    """ROUGE-1 F against the abstract, or else the extract, and our lead over each set's best baseline."""
    for length in {"max_words": WORDS}, {"max_sentences": 3}:
        scores = [_rouge_by_method(pairs, length, variants) for pairs in sets.values()]
        print(f"\nROUGE-1 F, {length}:", *(f"{name} ({len(pairs)})," for name, pairs in sets.items()), "mean")
        for method in scores[0]:
            means = [of_set[method].mean() for of_set in scores]
            print(f"  {method:10}", *(f"{figure:5.1f}" for figure in [*means, np.mean(means)]))
        for name, of_set in zip(sets, scores, strict=True):
            best = max(("lead", *METHODS), key=lambda method: of_set[method].mean())
            (gap,) = bootstrap((of_set["eatm"] - of_set[best])[:, None], np.asarray, Protocol())
            print(f"  {name}, eatm less {best}: {gap.value:.1f} ({gap.low:.1f} to {gap.high:.1f})")


def _rouge_by_method(
    pairs: list[tuple[Example, Summarizer]], length: dict, variants: Sequence[str]
) -> dict[str, np.ndarray]:
    """A baseline meets a word limit with whole sentences or by being cut off, whichever scores more."""
    rouge, examples = Rouge(), [example for example, _ in pairs]
    documents = [example.split.document for example in examples]
    references = [document.fields.get("summary") or reference(document) for document in documents]

    def score(texts: Iterable[str]) -> np.ndarray:
        return np.array([100 * rouge(*pair)[0] for pair in zip(references, texts, strict=True)])

    scores = {"eatm": score(by.transform([one.split.document], **length)[0].text for one, by in pairs)}
    for name in variants:
        folder, settings, keys = VARIANTS[name]
        summaries = Summarizer.load(folder, **settings).transform(documents, **length, **keys)
        scores[name] = score(one.text for one in summaries)
    for method, orders in baselines(examples).items():
        ranked = [list(map(one.split.text, order)) for one, order in zip(examples, orders, strict=True)]
        if "max_words" in length:
            cut = (" ".join(" ".join(sentences).split()[:WORDS]) for sentences in ranked)
            scores[method] = max(score(map(_whole_sentences, ranked)), score(cut), key=np.mean)
        else:
            scores[method] = score(" ".join(sentences[: length["max_sentences"]]) for sentences in ranked)
    return scores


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
    parts = {part.__name__: part for part in (trained, reshuffled, shipped, genres, speed, book)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", metavar="|".join(parts))
    arguments = parser.parse_args()
    for name in arguments.parts or parts:
        parts[name](arguments.data)
