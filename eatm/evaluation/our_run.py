"""Our own run on a corpus, which `task=aspects` and `task=patterns` set their baselines beside."""

from dataclasses import dataclass
from statistics import fmean
from typing import Any

from eatm.inference.fitting import fit
from eatm.inference.samplers import choose_engine, using_resources
from eatm.learning.job import finish, pose
from eatm.learning.labeller import Labeller
from eatm.learning.material import Material
from eatm.settings import Settings
from eatm.stopwatch import Stopwatch
from eatm.templates.labelled import LabelledDocument
from eatm.templates.template import Template
from eatm.text.encoded import EncodedCorpus
from eatm.text.naming import title_of
from eatm.text.prepared import open_corpus
from eatm.text.reading import Source


@dataclass(frozen=True)
class OurRun:
    """`documents` are those that were fitted, without copies and held-out ones, and `encoded` their words."""

    template: Template
    labeller: Labeller
    documents: list[LabelledDocument]
    encoded: EncodedCorpus
    statistics: dict[str, Any]

    @classmethod
    def learn(cls, source: Source, settings: Settings) -> "OurRun":
        stopwatch, title = Stopwatch(), title_of(source)
        choose_engine(settings.inference, settings.device)  # a missing GPU shows before the parse
        with using_resources(settings.thread_count):
            material = Material.of(open_corpus(source, settings), settings)
            fitted = fit(pose(material, settings, stopwatch), stopwatch)
            labeller, run = finish(title, material, settings, fitted, stopwatch)
        documents = [run.documents[position] for position in material.training]
        lengths = [len(document.aspects) for document in documents]
        statistics = {
            "category": title,
            "documents": len(lengths),
            "sentences": sum(lengths),
            "min_sentences": min(lengths),
            "max_sentences": max(lengths),
            "mean_sentences": fmean(lengths),
        }
        return cls(run.template, labeller, documents, material.encoded, statistics)
