"""The figures in metrics.json. Every engine gets the same ones; one that does not apply is left out."""

import sys
import warnings
from collections.abc import Sequence
from itertools import islice

import numpy as np
import torch

from eatm.errors import EatmWarning
from eatm.inference import diagnostics
from eatm.inference.fitting import Fit
from eatm.inference.held_out import perplexities
from eatm.io.document import Document
from eatm.model import quality
from eatm.model.material import Material


def measure_together(
    materials: Sequence[Material], fits: Sequence[Fit], device: torch.device
) -> list[dict[str, float]]:
    """The metrics of a batch's fits. What takes passes over a corpus is computed on `device`."""
    held_out = perplexities([fit.model for fit in fits], [one.held_out_corpus for one in materials], device)
    return list(map(_measure, materials, fits, held_out))


def _measure(material: Material, fit: Fit, perplexity: float | None) -> dict[str, float]:
    model = fit.model
    metrics = {
        "documents": len(material.originals),
        "sentences": sum(material.sentence_counts),
        "tokens": len(material.encoded.words),
        "vocabulary": len(material.encoded.vocabulary),
        "aspects": model.aspect_count,
        "chains": len(fit.chains),
        "sweeps": fit.best.trace[-1].sweep,
        "log_joint": fit.best.log_joint,
        "elbo": fit.best.elbo,
        "npmi": material.coherence.npmi(list(map(model.top_words, range(model.aspect_count)))),
        **dict(
            zip(("background_share", "document_share", "aspect_share"), model.roles.tolist(), strict=True)
        ),
        "perplexity": perplexity,
        "chain_agreement": fit.agreement,
        "least_stability": min(model.stability) if model.stability else None,
        **diagnostics.convergence(fit),
        **_against_gold(material, fit),
        **_test_against_gold(material, fit),
    }
    return {name: value for name, value in metrics.items() if value is not None}


def gold_aspects(document: Document, sentences: int) -> list[str] | None:
    """The document's `aspects` column, if that has a label for each of its `sentences`."""
    gold = document.fields.get("aspects")
    return list(map(str, gold)) if isinstance(gold, list | tuple) and len(gold) == sentences else None


def warn_of_unusable_gold(material: Material) -> None:
    counts = material.sentence_counts
    if misfits := [one for at, one in material.with_gold.items() if gold_aspects(one, counts[at]) is None]:
        warnings.warn(
            f"In {len(misfits)} documents, first {misfits[0].id!r}, `aspects` lacks "
            "one label for each sentence, so NMI and purity leave them out. Give the split as `sentences`.",
            EatmWarning,
            stacklevel=2,
        )


def _against_gold(material: Material, fit: Fit) -> dict[str, float]:
    if not material.with_gold:
        return {}
    aspects = iter(material.with_held_out(fit.model, fit.assignment).aspects.tolist())
    own = [list(islice(aspects, material.sentence_counts[position])) for position in material.modelled]
    found = material.for_each_document(own, blank=list[int]())
    pairs = [
        pair
        for position, document in material.with_gold.items()
        for pair in zip(gold_aspects(document, len(found[position])) or (), found[position], strict=False)
    ]
    return _clustering_scores(pairs)


def _test_against_gold(material: Material, fit: Fit) -> dict[str, float]:
    lengths = np.diff(material.held_out_encoded.document_offsets).tolist()
    gold = [gold_aspects(one.document, length) for one, length in zip(material.test, lengths, strict=False)]
    if not any(gold):
        return {}
    aspects = iter(fit.model.assign(material.held_out_encoded).aspects.tolist())
    found = [list(islice(aspects, length)) for length in lengths]
    pairs = [
        pair for labels, own in zip(gold, found, strict=True) for pair in zip(labels or (), own, strict=False)
    ]
    return {f"test_{name}": score for name, score in _clustering_scores(pairs).items()}


def _clustering_scores(pairs: Sequence[tuple[str, int]]) -> dict[str, float]:
    if not pairs:
        return {}
    gold, ours = zip(*pairs, strict=True)
    return {"nmi": quality.nmi(gold, ours), "purity": quality.purity(gold, ours)}


def peak_memory() -> dict[str, float]:
    """Of the whole process so far, in MB, and on the GPU that it has filled most."""
    peaks = {}
    if sys.platform != "win32":
        import resource

        unit = 1 if sys.platform == "darwin" else 1024
        peaks["peak_memory_mb"] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
    if torch.cuda.is_initialized():
        peaks["peak_gpu_memory_mb"] = max(
            map(torch.cuda.max_memory_allocated, range(torch.cuda.device_count()))
        )
    return {name: round(size / 1e6, 1) for name, size in peaks.items()}
