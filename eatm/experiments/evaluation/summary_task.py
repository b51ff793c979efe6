"""`task=summaries`: the MaxEnt paper's Tables 1 to 3 for any labelled corpus, a table for each genre."""

import re
import warnings
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import compress
from statistics import fmean

import numpy as np
from rouge_score.rouge_scorer import RougeScorer
from rouge_score.tokenizers import DefaultTokenizer

from eatm.errors import EatmError, EatmWarning
from eatm.experiments.evaluation.origin import Origin
from eatm.experiments.evaluation.resampling import bootstrap, held_out
from eatm.experiments.evaluation.scores import Evaluation, Scores
from eatm.io.reading import Source
from eatm.progress import progress
from eatm.settings import Protocol, SummarySettings
from eatm.summaries.examples import Example, label_documents, learn
from eatm.summaries.gold import reference
from eatm.text.prepared import open_documents
from summarizer.features import PAPER_FEATURES

COLUMNS = {
    "own_precision": "own P",
    "own_recall": "own R",
    "own_f": "own F",
    "matched_precision": "matched P",
    "matched_recall": "matched R",
    "matched_f": "matched F",
    "rouge1": "ROUGE-1",
    "rouge2": "ROUGE-2",
}
LEGEND = (
    "Percentages, with 95% bootstrap intervals over documents. own: the sentences with p > 0.5. "
    "matched: as many sentences as the gold has. ROUGE is the F of the matched sentences."
)
_WITH_INTERVALS = ("own_f", "matched_f", "rouge1", "rouge2")


@dataclass(frozen=True)
class _Judgement:
    """A method's log `odds` [sentences] for a document that it was not trained on."""

    example: Example
    odds: np.ndarray


class _Tokenizer:
    """The library's own stemming tokenizer, but for stemming each word only once."""

    def __init__(self) -> None:
        self._tokens_of = cache(DefaultTokenizer(use_stemmer=True).tokenize)

    def tokenize(self, text: str) -> list[str]:
        return [token for word in text.split() for token in self._tokens_of(word)]


class Rouge:
    def __init__(self) -> None:
        self._scorer = RougeScorer(["rouge1", "rouge2"], tokenizer=_Tokenizer())

    def __call__(self, reference: str, summary: str) -> list[float]:
        """ROUGE-1 F and ROUGE-2 F, from 0 to 1."""
        return [score.fmeasure for score in self._scorer.score(reference, summary).values()]


def methods(settings: SummarySettings) -> dict[str, SummarySettings]:
    """The paper's four combinations with both classifiers, and then `settings`, unless it is one of them."""
    paper = SummarySettings.paper(cues=settings.cues, device=settings.device, threads=settings.threads)
    found = {
        f"{classifier} ({','.join(PAPER_FEATURES[:count])})": replace(
            paper, features=list(PAPER_FEATURES[:count]), classifier=classifier
        )
        for count in range(2, len(PAPER_FEATURES) + 1)
        for classifier in ("maxent", "bayes")
    }
    if settings not in found.values():
        is_default = settings.features == SummarySettings().features
        found[f"{settings.classifier} ({'default' if is_default else 'given'})"] = settings
    return found


def evaluate_summaries(documents: Source, settings: SummarySettings, protocol: Protocol) -> Evaluation:
    """The loss is 100 less the matched F of `settings`, averaged over the genres."""
    origin = Origin.of_summaries(documents, settings, protocol)
    genres: dict[str, list[Example]] = defaultdict(list)
    for example in label_documents(open_documents(documents, settings), settings):
        genres[example.genre].append(example)
    lone = [genre for genre, examples in genres.items() if len(examples) == 1]
    if len(lone) == len(genres):
        raise EatmError("No genre has two documents, one to train on and one to test. Give more documents.")
    for genre in lone:
        warnings.warn(f"Genre {genre!r} has only one document, and is left out.", EatmWarning, stacklevel=2)
    trained = methods(settings)
    tables = [
        _table(genre, examples, trained, protocol) for genre, examples in genres.items() if genre not in lone
    ]
    ours = [row for table in tables for row in table.rows if trained.get(row["method"]) == settings]
    return Evaluation(tables, LEGEND, 100 - fmean(row["matched_f"].value for row in ours), origin)


def _table(
    genre: str, examples: Sequence[Example], trained: dict[str, SummarySettings], protocol: Protocol
) -> Scores:
    rounds = held_out([example.split.document for example in examples], protocol)
    tested = [example for is_tested in rounds for example in compress(examples, is_tested)]
    judgements = {"lead": [_Judgement(example, -np.arange(len(example.labels))) for example in tested]}
    with progress(f"Training for {genre}", len(trained) * len(rounds)) as advance:
        for name, settings in trained.items():
            judgements[name] = _judge(examples, rounds, settings, advance)
    judgements["oracle"] = [_Judgement(example, example.labels - 0.5) for example in tested]

    rouge, rows = Rouge(), []
    for name, judged in judgements.items():
        counts = np.array([_counts(judgement, rouge) for judgement in judged])
        figures = dict(zip(COLUMNS, bootstrap(counts, _percentages, protocol), strict=True))
        if name == "lead":  # it ranks, but has no yes or no of its own
            figures = {key: figure for key, figure in figures.items() if not key.startswith("own")}
        cells = {key: replace(figure, shown=key in _WITH_INTERVALS) for key, figure in figures.items()}
        rows.append({"method": name, **cells})
    title = re.sub(r"[^\w .,'-]", " ", genre)  # it comes from the user's data
    columns = {"method": "method", **COLUMNS}
    return Scores(f"{title}: {len(tested)} test documents", columns, rows, name=genre, documents=len(tested))


def _judge(
    examples: Sequence[Example],
    rounds: list[np.ndarray],
    settings: SummarySettings,
    advance: Callable[[int], None],
) -> list[_Judgement]:
    judgements = []
    for is_tested in rounds:
        model = learn(list(compress(examples, ~is_tested)), settings)
        for example in compress(examples, is_tested):
            judgements.append(_Judgement(example, model.score(example.split.article).odds))
        advance(1)
    return judgements


def _counts(judgement: _Judgement, rouge: Rouge) -> list[float]:
    """Gold sentences, sentences with a yes, hits among those, hits among the matched, ROUGE-1, ROUGE-2."""
    split, gold = judgement.example.split, judgement.example.labels
    own = judgement.odds > 0
    matched = np.sort(np.argsort(-judgement.odds, kind="stable")[: gold.sum()])
    overlap = rouge(reference(split.document), " ".join(map(split.text, matched)))
    return [gold.sum(), own.sum(), gold[own].sum(), gold[matched].sum(), *overlap]


def _percentages(means: np.ndarray) -> np.ndarray:
    """From [samples, `_counts`] to [samples, COLUMNS]. P, R and F pool the sentences of all documents."""
    gold, own, own_hits, matched_hits, *overlap = means.T

    def scores(hits: np.ndarray, picked: np.ndarray) -> list[np.ndarray]:
        return [hits / np.maximum(total, 1e-12) for total in (picked, gold, (picked + gold) / 2)]

    return 100 * np.column_stack([*scores(own_hits, own), *scores(matched_hits, gold), *overlap])
