"""`task=aspects`: our aspects beside other clusterings of the same words (the paper's Table 6)."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from eatm.errors import EatmWarning
from eatm.experiments.evaluation import clusterings
from eatm.experiments.evaluation.clusterings import Clustering
from eatm.experiments.evaluation.our_run import OurRun
from eatm.experiments.evaluation.scores import Evaluation, Scores, corpus_listing
from eatm.inference.metrics import gold_aspects
from eatm.inference.pairing import matched
from eatm.io.reading import Source
from eatm.model import quality
from eatm.patterns.labelled import LabelledDocument
from eatm.progress import tracked
from eatm.report.display import percent
from eatm.settings import Settings
from eatm.text.encoding import Encoder

_BASELINES = {
    "LDA": clusterings.lda,
    "sentence LDA": clusterings.sentence_lda,
    "k-means": clusterings.k_means,
    "position": clusterings.position,
}
_WORDS_SHOWN = 5
_LEGEND = (
    "Each baseline's clusters are paired one to one with our aspects, so as to share the most sentences. "
    "NPMI is the coherence of the top ten words. "
)


def evaluate_aspects(source: Source, settings: Settings) -> Evaluation:
    """The loss is 1 less our NMI, or without gold 1 less our NPMI."""
    run = OurRun.learn(source, settings, mines=False)
    ours = Clustering(
        np.array([aspect for document in run.documents for aspect in document.aspects]),
        [run.labeller.model.top_words(aspect.id) for aspect in run.template.aspects],
    )
    methods = {"ours": ours}
    with threadpool_limits(settings.thread_count):
        for name, baseline in tracked("Fitting baselines", _BASELINES.items()):
            methods[name] = aligned(baseline(run.encoded, len(ours.words), settings.seed), ours)

    known, gold = _gold(run.documents)
    coherence = quality.Coherence(run.encoded)
    scores: list[dict[str, Any]] = []
    for name, method in methods.items():
        scores.append({"method": name, "npmi": coherence.npmi(method.words)})
        if gold:
            found = method.clusters[known].tolist()
            scores[-1] |= {"purity": quality.purity(gold, found), "nmi": quality.nmi(gold, found)}
    columns = {"method": "method", "purity": "purity", "nmi": "NMI", "npmi": "NPMI"}
    tables = [
        corpus_listing(run.statistics),
        _word_listing(methods, run.labeller.encoder),
        Scores("Quality", columns, scores, name="aspects"),
    ]
    legend = (
        f"Purity and NMI are against {len(set(gold))} gold aspects of {len(gold):,} sentences."
        if gold
        else "For purity and NMI, give each document `aspects`: a list with a label for each sentence."
    )
    own = scores[0].get("nmi", scores[0]["npmi"])
    return Evaluation(tables, _LEGEND + legend, None if own is None else 1 - own, run.origin)


def aligned(clustering: Clustering, reference: Clustering) -> Clustering:
    """Renumber the clusters so that the most sentences have the number that they have in `reference`."""
    shared = np.zeros((len(reference.words), len(clustering.words)))
    np.add.at(shared, (reference.clusters, clustering.clusters), 1)
    order = matched(shared)
    return Clustering(np.argsort(order)[clustering.clusters], [clustering.words[old] for old in order])


def _gold(documents: Sequence[LabelledDocument]) -> tuple[np.ndarray, list[str]]:
    """[sentences] whether each has a gold aspect, and the aspects of those that do."""
    labels = [gold_aspects(one.parsed.document, len(one.aspects)) for one in documents]
    if any(isinstance(one.parsed.document.fields.get("aspects"), str) for one in documents):
        warnings.warn(
            "`aspects` holds text, not lists, and is not taken as gold. "
            "Give JSON Lines with a list of labels, one for each sentence.",
            EatmWarning,
            stacklevel=3,
        )
    known = np.repeat([own is not None for own in labels], [len(one.aspects) for one in documents])
    return known, [label for own in labels for label in own or ()]


def _word_listing(methods: dict[str, Clustering], encoder: Encoder) -> Scores:
    rows = [
        {
            "aspect": aspect,
            "method": name,
            "sentences": percent(float(np.mean(method.clusters == aspect))),
            "words": ", ".join(encoder.spell(method.words[aspect])[:_WORDS_SHOWN]),
        }
        for aspect in range(len(methods["ours"].words))
        for name, method in methods.items()
    ]
    return Scores("Top words (Table 6)", {key: key for key in rows[0]}, rows)
