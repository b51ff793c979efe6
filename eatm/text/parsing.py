"""Parsing a corpus on all cores, and never the same text twice."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice

import joblib

from eatm.english.stop_words import STOP_WORDS
from eatm.io.document import Document
from eatm.io.storage import existing_path
from eatm.progress import progress
from eatm.settings import ParsingSettings
from eatm.text.cache import ANNOTATION_VERSION, ParseCache
from eatm.text.parse import ParsedCorpus, ParsedDocument, Preprocessing
from eatm.text.passages import passages_of
from eatm.text.pipelines import Pipeline, find_pipeline

_CHARACTERS_PER_TASK = 40_000
# Starting a worker takes about as long as parsing this much.
_CHARACTERS_PER_WORKER = 150_000
_DOCUMENTS_IN_FLIGHT = 4096


class Parser:
    """Reads parses from the cache, and loads spaCy only for the texts that are not there."""

    def __init__(self, settings: ParsingSettings) -> None:
        self._pipeline = find_pipeline(settings)
        self._cache = ParseCache(settings.cache_folder, self._pipeline.identity, version=ANNOTATION_VERSION)
        self._self_split = ParseCache(settings.cache_folder, self._pipeline.identity, version=1)
        self._threads = settings.thread_count

    @property
    def preprocessing(self) -> Preprocessing:
        return Preprocessing(
            self._pipeline.name, self._pipeline.language, stop_words(self._pipeline.language)
        )

    def parse(self, documents: Iterable[Document]) -> ParsedCorpus:
        return ParsedCorpus(tuple(self._parse(list(documents))), self.preprocessing)

    def stream(self, documents: Iterable[Document]) -> Iterator[ParsedDocument]:
        """Parse in order, holding a bounded number of documents."""
        remaining = iter(documents)
        while batch := list(islice(remaining, _DOCUMENTS_IN_FLIGHT)):
            yield from self._parse(batch)

    def _parse(self, documents: Sequence[Document]) -> list[ParsedDocument]:
        keys = [self._cache.key(document) for document in documents]
        parses = self._cache.read(keys)
        missing = {key: document for key, document in zip(keys, documents, strict=True) if key not in parses}
        if missing and existing_path(self._self_split.path):
            parses |= self._adopt(missing)
            missing = {key: document for key, document in missing.items() if key not in parses}
        if missing:
            characters = sum(len(document.text) for document in missing.values())
            workers = max(1, min(self._threads, characters // _CHARACTERS_PER_WORKER))
            tasks = (joblib.delayed(_parse_task)(self._pipeline, task) for task in _tasks(missing.values()))
            with progress("Parsing", len(missing)) as advance:
                for entries in joblib.Parallel(workers, return_as="generator_unordered")(tasks):
                    self._cache.write(entries.items())
                    parses.update(entries)
                    advance(len(entries))
        return [ParsedDocument(document, parses[key]) for key, document in zip(keys, documents, strict=True)]

    def _adopt(self, documents: Mapping[bytes, Document]) -> dict[bytes, bytes]:
        """In the cache of version 1 the parser chose the sentences. Keep its parses where it chose ours."""
        adopted = {}
        for key, packed in self._self_split.read(documents).items():
            ours = chain.from_iterable(passages_of(documents[key], self._pipeline.language))
            if list(ours) == [one[:2] for one in ParsedDocument(documents[key], packed).sentences()]:
                adopted[key] = packed
        self._cache.write(adopted.items())
        return adopted


def _tasks(documents: Iterable[Document]) -> Iterator[list[Document]]:
    task: list[Document] = []
    characters = 0
    for document in documents:
        task.append(document)
        characters += len(document.text)
        if characters >= _CHARACTERS_PER_TASK:
            yield task
            task, characters = [], 0
    if task:
        yield task


def _parse_task(pipeline: Pipeline, documents: Sequence[Document]) -> dict[bytes, bytes]:
    from eatm.text.annotation import annotate

    return dict(zip(map(ParseCache.key, documents), annotate(pipeline.folder, documents), strict=True))


def stop_words(language: str) -> frozenset[str]:
    return STOP_WORDS if language == "en" else _spacys_stop_words(language)


def with_stop_list(corpus: ParsedCorpus, choice: str | Sequence[str]) -> ParsedCorpus:
    """`choice` is a value of `model.stop_words`."""
    if choice == "default":
        return corpus
    used = corpus.preprocessing
    words = (
        _spacys_stop_words(used.language)
        if choice == "spacy"
        else frozenset(() if choice == "none" else choice)
    )
    return replace(corpus, preprocessing=replace(used, stop_words=words))


def _spacys_stop_words(language: str) -> frozenset[str]:
    from eatm.text.annotation import language_stop_words

    return frozenset(language_stop_words(language))
