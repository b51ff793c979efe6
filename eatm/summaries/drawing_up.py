"""From a document's scored sentences to its summary."""

import re
import warnings
from collections import defaultdict
from dataclasses import replace
from functools import cached_property

import numpy as np
from scipy.special import expit

from eatm.errors import EatmWarning
from eatm.settings import DEFAULT_SENTENCES, LengthSettings, SummarySettings
from eatm.summaries.guidance import Guidance
from eatm.summaries.resolving import Change, Repair, changed, find_repairs
from eatm.summaries.split_document import SplitDocument
from eatm.summaries.summary import Section, Summary, SummarySentence
from summarizer.article import NONE
from summarizer.choice import Budget, Ties, Weighing, by_coverage, by_rank
from summarizer.leaning import References, find_references
from summarizer.model import SentenceModel
from summarizer.subject import Subject, find_subject

_FOR_OVERLAP = Weighing(flattening=1, length_penalty=0.9)
_WITHOUT_ASPECT = "other"


class Chooser:
    """Chooses among the sentences of one document, which has at least one."""

    def __init__(self, split: SplitDocument, settings: SummarySettings, resolve: bool = False) -> None:
        self._split, self._settings, self._resolve = split, settings, resolve

    @cached_property
    def _references(self) -> References:
        return find_references(self._split.article)

    @cached_property
    def _subject(self) -> Subject | None:
        return find_subject(self._split.article)

    @cached_property
    def _repairs(self) -> list[Repair]:
        return find_repairs(self._split, self._references, self._subject)

    @cached_property
    def _needs(self) -> np.ndarray:
        references = self._references
        if self._resolve:
            drops, names = np.array([(bool(one.connective), bool(one.pronoun)) for one in self._repairs]).T
            antecedent = np.where(names, NONE, references.antecedent)
            references = replace(references, connects=references.connects & ~drops, antecedent=antecedent)
        return references.needs

    def choose(self, odds: np.ndarray, length: LengthSettings, groups: np.ndarray | None = None) -> list[int]:
        """Sentences within `length`, in reading order. Where not even one fits, the best one all the same."""
        budget = self._budget(length)
        is_whole = budget.limit == budget.costs.sum()
        is_tied = self._settings.stand_alone and not is_whole
        chosen = self._choose(odds, budget, groups, Ties(self._needs)) if is_tied else []
        opener = self._opener(odds, budget, chosen[0]) if chosen else NONE
        if opener != NONE:
            chosen = self._choose(odds, budget, groups, Ties(self._needs, opener))
        return chosen or self._choose(odds, budget, groups, None) or [int(odds.argmax())]

    def _budget(self, length: LengthSettings) -> Budget:
        if length.max_words is None and length.ratio is None:
            ones = np.ones(len(self._split.spans), dtype=np.int64)
            return Budget(min(length.max_sentences or DEFAULT_SENTENCES, len(ones)), ones, counts_words=False)
        sizes = self._split.sizes()
        if self._resolve:  # a name may have more words than its pronoun
            sizes += [one.pronoun.replacement.count(" ") if one.pronoun else 0 for one in self._repairs]
        total = int(sizes.sum())
        return Budget(min(length.max_words or int((length.ratio or 1) * total + 1e-9), total), sizes)

    def _opener(self, odds: np.ndarray, budget: Budget, first: int) -> int:
        """If the `first` chosen does not name the entity: the best earlier one that does, or the next."""
        if not self._subject or self._subject.named[first]:
            return NONE
        naming = np.flatnonzero(self._subject.named & (self._needs == NONE) & (budget.costs <= budget.limit))
        tried = naming[: max(int((naming < first).sum()), 1)]
        return int(tried[odds[tried].argmax()]) if len(tried) else NONE

    def _choose(
        self, odds: np.ndarray, budget: Budget, groups: np.ndarray | None, ties: Ties | None
    ) -> list[int]:
        article, settings = self._split.article, self._settings
        if settings.avoid_repeats and settings.choice == "overlap":
            return by_coverage(article, odds, budget, groups, ties, _FOR_OVERLAP)
        if settings.avoid_repeats and budget.counts_words:
            return by_coverage(article, odds, budget, groups, ties)
        return by_rank(article, odds, budget, groups, settings.avoid_repeats, ties)

    def changes(self, sentence: int, before: int) -> tuple[Change, ...]:
        """What the sentence needs in order to follow the sentence `before` it in the summary."""
        if not self._resolve or (before == sentence - 1):
            return ()
        repair = self._repairs[sentence]
        return repair.changes(self._split.document.text, name=before != self._references.antecedent[sentence])

    def arrange(self, chosen: list[int], guidance: Guidance) -> dict[int | None, list[int]]:
        """By aspect, in the template's order. A sentence stays behind one that it cannot do without."""
        homes: dict[int, int | None] = {}
        sections: dict[int | None, list[int]] = defaultdict(list)
        for sentence in chosen:
            aspect = int(guidance.aspects[sentence])
            homes[sentence] = aspect if aspect in guidance.names else None
            if self._settings.stand_alone and not self._may_move(sentence):
                homes[sentence] = homes.get(int(self._needs[sentence]), homes[sentence])
            sections[homes[sentence]].append(sentence)
        opening = [homes[chosen[0]]] if self._settings.stand_alone and self._subject else []
        return {home: sections[home] for home in (*opening, *guidance.names, None) if home in sections}

    def _may_move(self, sentence: int) -> bool:
        """The entity's own pronoun is understood under any heading."""
        references = self._references
        is_tied = references.connects[sentence] or references.points[sentence]
        return not is_tied and self._repairs[sentence].pronoun is not None


def summarize(
    split: SplitDocument,
    model: SentenceModel,
    settings: SummarySettings,
    length: LengthSettings,
    *,
    resolve: bool = False,
    explain: bool = False,
    guidance: Guidance | None = None,
) -> Summary:
    doc = split.document.id
    aspects, missing = (tuple(guidance.names), guidance.missing_aspects) if guidance else ((), ())
    if not split.spans:
        return Summary(doc, (), aspects, missing_aspects=missing)
    scores, chooser = model.score(split.article), Chooser(split, settings, resolve)
    chosen = chooser.choose(scores.odds, length, guidance.aspects if guidance else None)
    arranged = chooser.arrange(chosen, guidance) if guidance else {None: chosen}
    order = [index for own in arranged.values() for index in own]
    sentences = {}
    for before, index in zip([NONE, *order], order, strict=False):
        start, changes = split.spans[index][0], chooser.changes(index, before)
        sentences[index] = SummarySentence(
            _held_to(length.max_words, changed(split.text(index), start, changes), doc),
            start,
            float(expit(scores.odds[index])),
            int(guidance.aspects[index]) if guidance else None,
            scores.explain(index) if explain else None,
            changes=changes or None,
        )
    sections = tuple(
        Section(
            home,
            _WITHOUT_ASPECT if home is None else guidance.names[home],
            tuple(map(sentences.__getitem__, own)),
        )
        for home, own in arranged.items()
        if guidance
    )
    return Summary(
        doc, tuple(sentences[index] for index in chosen), aspects, sections=sections, missing_aspects=missing
    )


def _held_to(max_words: int | None, text: str, doc: str | int) -> str:
    if max_words is None or len(text.split()) <= max_words:
        return text
    warnings.warn(
        f"No sentence of document {doc!r} fits max_words={max_words}, so the best one was cut short.",
        EatmWarning,
        stacklevel=2,
    )
    return text[: [word.end() for word in re.finditer(r"\S+", text)][max_words - 1]]
