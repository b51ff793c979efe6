"""The figures in metrics.json. Every engine gets the same ones; one that does not apply is left out."""

import sys
import warnings
from collections.abc import Sequence

import numpy as np
import torch

from eatm.errors import EatmWarning
from eatm.inference import diagnostics
from eatm.inference.fitting import Fit
from eatm.inference.held_out import perplexity
from eatm.model import quality
from eatm.model.decoding import most_probable_aspects
from eatm.model.material import Material
from eatm.patterns.building import top_words
from eatm.patterns.labelled import LabelledDocument
from eatm.patterns.template import Template
from eatm.run import Metric

_CHAINS_COMPARED = 8


def measure(
    material: Material, fit: Fit, labelled: Sequence[LabelledDocument], template: Template
) -> dict[str, Metric]:
    model = fit.model
    metrics: dict[str, Metric] = {
        "documents": len(labelled),
        "sentences": sum(len(document.aspects) for document in labelled),
        "tokens": len(material.encoded.words),
        "vocabulary": len(material.encoded.vocabulary),
        "aspects": model.aspect_count,
        "patterns": sum(len(aspect.patterns) for aspect in template.aspects),
        "chains": len(fit.chains),
        "sweeps": fit.best.trace[-1].sweep,
        "log_joint": fit.best.log_joint,
        "elbo": fit.best.elbo,
        "npmi": quality.npmi(material.encoded, [top_words(model, aspect.id) for aspect in template.aspects]),
    }
    metrics |= zip(("background_share", "document_share", "aspect_share"), model.roles.tolist(), strict=True)
    if material.held_out:
        metrics["perplexity"] = perplexity(
            model, material.encoder.encode(material.documents(material.held_out))
        )
    metrics |= _convergence(material, fit) | _against_gold(labelled) | _peak_memory()
    return {name: value for name, value in metrics.items() if value is not None}


def _convergence(material: Material, fit: Fit) -> dict[str, float]:
    metrics = {}
    if len(fit.chains) > 1:
        aspects = [
            most_probable_aspects(material.corpus, chain.parameters).numpy()
            for chain in fit.chains[:_CHAINS_COMPARED]
        ]
        metrics["chain_agreement"] = diagnostics.agreement(aspects, fit.model.aspect_count)
    # [quantities, chains, samples], without the sweep's number
    quantities = np.array([chain.trace[-chain.samples :] for chain in fit.chains]).transpose(2, 0, 1)[1:]
    if fit.best.elbo is None and (varying := list(filter(diagnostics.varies, quantities))):
        metrics["r_hat"] = max(map(diagnostics.split_r_hat, varying))
        metrics["ess"] = min(map(diagnostics.effective_sample_size, varying))
    return metrics


def gold_aspects(document: LabelledDocument) -> list[str] | None:
    """The document's `aspects` column, if that has a label for each sentence."""
    gold = document.parsed.document.fields.get("aspects")
    return (
        list(map(str, gold))
        if isinstance(gold, list | tuple) and len(gold) == len(document.aspects)
        else None
    )


def _against_gold(documents: Sequence[LabelledDocument]) -> dict[str, float]:
    claimed = [
        one for one in documents if isinstance(one.parsed.document.fields.get("aspects"), list | tuple)
    ]
    if misfits := [one for one in claimed if gold_aspects(one) is None]:
        warnings.warn(
            f"In {len(misfits)} documents, first {misfits[0].parsed.document.id!r}, `aspects` lacks "
            "one label for each sentence, so NMI and purity leave them out. Give the split as `sentences`.",
            EatmWarning,
            stacklevel=2,
        )
    pairs = [pair for one in claimed for pair in zip(gold_aspects(one) or (), one.aspects, strict=False)]
    if not pairs:
        return {}
    gold, found = zip(*pairs, strict=True)
    return {"nmi": quality.nmi(gold, found), "purity": quality.purity(gold, found)}


def _peak_memory() -> dict[str, float]:
    """Of the whole process so far, in MB."""
    peaks = {}
    if sys.platform != "win32":
        import resource

        unit = 1 if sys.platform == "darwin" else 1024
        peaks["peak_memory_mb"] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
    if torch.cuda.is_initialized():
        peaks["peak_gpu_memory_mb"] = torch.cuda.max_memory_allocated()
    return {name: round(size / 1e6, 1) for name, size in peaks.items()}
