"""Reading parsed documents with a template, and with the model that it came from if there is one."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import TypeVar

from eatm.english.entities import locate_entity
from eatm.errors import EatmWarning
from eatm.inference.devices import using_resources
from eatm.patterns.facts import read_facts
from eatm.patterns.labelled import LabelledDocument, Role
from eatm.patterns.labeller import Labeller
from eatm.patterns.matching import Matcher
from eatm.patterns.template import Template, merge_namesakes
from eatm.settings import ParsingSettings
from eatm.stopwatch import Stopwatch
from eatm.tables.description import Description, Finding
from eatm.tables.gaps import GapFinder
from eatm.text.collector import collector_paused
from eatm.text.encoding import Encoder
from eatm.text.parse import ParsedDocument, Preprocessing, Sentence

Result = TypeVar("Result")

# Enough to spread the model's cost for each call, and little enough to stay in the processor's cache.
_CHARACTERS_AT_ONCE, _DOCUMENTS_AT_ONCE = 200_000, 1024


@dataclass(frozen=True)
class _RememberingEncoder(Encoder):
    """For one batch of unpacked documents, whose words are asked for to encode them and to label them."""

    known: dict[int, list[str | None]] = field(default_factory=dict)

    def words(self, sentence: Sentence) -> list[str | None]:
        if id(sentence) not in self.known:
            self.known[id(sentence)] = super().words(sentence)
        return self.known[id(sentence)]


def packed(description: Description) -> Description:
    """The same result in a twentieth of the memory, for one that may be kept."""
    return replace(description, parsed=ParsedDocument(description.document, description.parsed.packed))


class Applier:
    """`template` is the given one with its namesakes merged."""

    def __init__(self, template: Template, labeller: Labeller | None) -> None:
        self.template, self._homes = merge_namesakes(template)
        self._labeller = labeller
        self._matcher = Matcher(self.template)
        self._gaps = GapFinder(self.template)
        self.why_unmatched = self._matcher.why_unmatched
        self._spare_id = max(self._homes, default=-1) + 1
        self._words = frozenset(word.lower() for aspect in self.template.aspects for word in aspect.words)

    def describe(
        self,
        preprocessing: Preprocessing,
        documents: Iterator[ParsedDocument],
        settings: ParsingSettings,
        digest: Callable[[Description], Result],
        watch: Stopwatch,
    ) -> Iterator[Result]:
        """What `digest` makes of each description, in order and as it is asked for.

        `digest` sees the parse unpacked, and must not keep it so.
        """
        if self._labeller and preprocessing.parser != self._labeller.preprocessing.parser:
            warnings.warn(
                f"The template was learned with {self._labeller.preprocessing.parser}, and this input is "
                f"parsed with {preprocessing.parser}, so less may match. Set parser.model, or learn again.",
                EatmWarning,
                stacklevel=2,
            )
        labeller = self._labeller and self._labeller.on(settings)
        while True:
            with watch("parsing"):
                batch = list(_batch(documents))
            if not batch:
                return
            with collector_paused(), using_resources(settings.thread_count):
                results = list(map(digest, self._describe(batch, preprocessing, labeller, watch)))
            yield from results

    def _describe(
        self,
        batch: Sequence[ParsedDocument],
        preprocessing: Preprocessing,
        labeller: Labeller | None,
        watch: Stopwatch,
    ) -> list[Description]:
        with watch("labelling"):
            unpacked = [parsed.unpacked() for parsed in batch]
            labelled = list(self._label(unpacked, preprocessing, labeller))
        with watch("matching"):
            return list(map(self._match, labelled))

    def _label(
        self, batch: Sequence[ParsedDocument], preprocessing: Preprocessing, labeller: Labeller | None
    ) -> Iterable[LabelledDocument]:
        if labeller:
            encoder = _RememberingEncoder(**vars(labeller.encoder))
            return replace(labeller, encoder=encoder).label(batch)
        return (self._label_without_model(parsed, Encoder(preprocessing.stop_words)) for parsed in batch)

    def _label_without_model(self, parsed: ParsedDocument, encoder: Encoder) -> LabelledDocument:
        """The template's `words` are aspect words, and nothing is known to be background."""
        sentences = parsed.sentences()
        mentions, roles = locate_entity(parsed.document, sentences), []
        for sentence, own_mentions in zip(sentences, mentions, strict=True):
            own: list[Role] = [
                "stop" if not word else "aspect" if self._words & {word, token.lemma.lower()} else "document"
                for word, token in zip(encoder.words(sentence), sentence.tokens, strict=True)
            ]
            for first, past in own_mentions:
                own[first:past] = ["entity"] * (past - first)
            roles.append(tuple(own))
        return LabelledDocument(parsed, [self._spare_id] * len(sentences), roles, mentions)

    def _match(self, labelled: LabelledDocument) -> Description:
        findings = []
        covered: set[int | None] = set()
        readings = zip(read_facts(self._matcher, labelled), labelled.aspects, labelled.roles, strict=True)
        for (patterns, facts), modelled, roles in readings:
            # The model decides, unless its aspect was deleted. Then the first pattern does.
            aspect = self._homes.get(modelled, patterns[0][0] if patterns else None)
            findings.append(Finding(aspect, tuple(pattern.id for _, pattern in patterns), tuple(facts)))
            if roles:
                covered.update([aspect], (home for home, _ in patterns))
        return Description(
            labelled.parsed,
            [self._spare_id if finding.aspect is None else finding.aspect for finding in findings],
            labelled.roles,
            labelled.mentions,
            tuple(findings),
            self._gaps.lacking(
                covered, labelled.parsed.sentences(), {fact.slot for one in findings for fact in one.facts}
            ),
            probabilities=[
                probability if aspect in self._homes else None
                for aspect, probability in zip(labelled.aspects, labelled.probabilities, strict=False)
            ],
        )


def _batch(documents: Iterator[ParsedDocument]) -> Iterator[ParsedDocument]:
    characters = 0
    for parsed in islice(documents, _DOCUMENTS_AT_ONCE):
        yield parsed
        characters += len(parsed.document.text)
        if characters >= _CHARACTERS_AT_ONCE:
            return
