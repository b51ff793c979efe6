"""`eatm summarize`"""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from textwrap import shorten

from omegaconf import MISSING

from eatm.estimators.summarizer import Summarizer
from eatm.io.destinations import claiming, staging
from eatm.io.storage import write_json_lines
from eatm.report.display import printable
from eatm.settings import InputSettings, LengthSettings
from eatm.summaries.summary import Summary, SummarySentence

logger = logging.getLogger(__name__)

_WIDEST_VALUE = 50


@dataclass(kw_only=True)
class Config(LengthSettings, InputSettings):
    input: str = MISSING
    out: str = ""  # without it, the summaries are only printed
    title: str | None = None  # for documents that have none
    summarizer: str | None = None  # None is the shipped model, and "semantic" the one with embeddings
    explain: bool = False
    resolve: bool = False  # an opening pronoun may become the name, and an opening connective may go
    # None is as the summarizer was trained.
    avoid_repeats: bool | None = None
    stand_alone: bool | None = None
    template: str | None = None
    # For a template's parser, and for an embedder.
    device: str = "auto"
    threads: int | None = None
    cache_dir: str | None = None
    offline: bool = False


def run(config: Config) -> None:
    out = Path(config.out).expanduser() if config.out else None
    with claiming("summarize", out, config.input):
        summaries = _summaries(config)
        if out:
            with staging("summarize", out) as stage:
                write_json_lines(stage / "summaries.jsonl", (summary.record() for summary in summaries))
            logger.info("Wrote %s", out / "summaries.jsonl")
    for number, summary in enumerate(summaries):
        if len(summaries) > 1:
            print(printable(("\n" if number else "") + f"# {_one_line(str(summary.doc))}"))
        for line in _lines(summary):
            print(printable(line))


def _summaries(config: Config) -> list[Summary]:
    keys = ("avoid_repeats", "stand_alone", "columns", "format", "sheet", "device", "cache_dir", "offline")
    overrides = {key: getattr(config, key) for key in keys if getattr(config, key) is not None}
    summarizer, template = Summarizer.load(config.summarizer, **overrides), None
    if config.template:
        from eatm.estimators.template_learner import TemplateLearner

        template = TemplateLearner.load(
            config.template, threads=config.threads, cache_dir=config.cache_dir, offline=config.offline
        )

    return summarizer.transform(
        config.input,
        max_sentences=config.max_sentences,
        max_words=config.max_words,
        ratio=config.ratio,
        title=config.title,
        template=template,
        explain=config.explain,
        resolve=config.resolve,
    )


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _lines(summary: Summary) -> Iterator[str]:
    if not summary.aspects:
        yield from _sentence_lines(summary.sentences)
    for section in summary.sections:
        yield f"## {_one_line(section.name)}"
        yield from _sentence_lines(section.sentences)
    if summary.missing_aspects:
        yield f"(The article lacks: {_one_line(', '.join(summary.missing_aspects))}.)"


def _sentence_lines(sentences: Sequence[SummarySentence]) -> Iterator[str]:
    for sentence in sentences:
        yield _one_line(sentence.text)
        if sentence.explanation:
            yield f"    probability {sentence.score:.3f}, from these log odds:"
            for reason in sentence.explanation:
                value = shorten(reason.value, _WIDEST_VALUE, placeholder=" ...")
                yield f"    {reason.weight:+7.3f}  {reason.feature:20} {value}".rstrip()
