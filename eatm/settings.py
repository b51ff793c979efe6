"""Every setting, declared once: the Python API takes these, and so does Hydra."""

import math
import os
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, fields, is_dataclass, replace
from numbers import Integral, Real
from pathlib import Path
from typing import Any

from eatm.errors import EatmError
from eatm.inference.engines import ENGINES, engine_named
from summarizer.features import CATEGORIES, FEATURES, PAPER_FEATURES, is_feature, needs_embeddings
from summarizer.hyperparameters import Training
from summarizer.language import STRENGTHENING, WEAKENING

MAX_ASPECTS = 1000
PRIOR_RANGE = (1e-5, 1e6)
# An edition fixes what the keys that are left at None stand for. A record without one is of the first.
FIRST_EDITION, LATEST_EDITION = 1, 2
SCHEDULE_KEYS = ("scouts", "warming", "burn_in", "samples", "lag", "passes", "soft_updates")
_LONGEST_BUDGET = 10**7
# By their suffixes.
FORMATS = {name: name for name in ("jsonl", "json", "csv", "tsv", "xlsx", "parquet", "txt", "md")}
FORMATS |= {"ndjson": "jsonl", "markdown": "md"}
STOP_LISTS = ("default", "spacy", "none")


def require_choice(key: str, value: object, choices: Collection[str]) -> None:
    if value not in choices:
        raise EatmError(f"{key}={value} is not known. Choose one of: {', '.join(choices)}.")


def require_integer(key: str, value: Any, lowest: int, highest: float = math.inf) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or not lowest <= int(value) <= highest:
        bounds = f"of at least {lowest}" if highest == math.inf else f"from {lowest} to {highest}"
        raise EatmError(f"{key}={value} is out of range. Give a whole number {bounds}.")


def _require_positive(key: str, value: Any, highest: float = math.inf) -> None:
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 < float(value) <= highest:
        bound = "" if highest == math.inf else f" and at most {highest}"
        raise EatmError(f"{key}={value} is out of range. Give a number above 0{bound}.")


def _require_prior(key: str, value: Any) -> None:
    lowest, highest = PRIOR_RANGE
    if value is not None and not (isinstance(value, Real) and lowest <= float(value) <= highest):
        raise EatmError(
            f"{key}={value} is no Dirichlet prior. Give a positive number, {lowest} to {highest:g}."
        )


def _require_switch(key: str, value: object) -> None:
    if value not in (None, False, True):
        raise EatmError(f"{key}={value} is not known. Give true or false.")


def _require_device(device: object) -> None:
    if not re.fullmatch(r"auto|cpu|cuda(:[0-9]{1,3})?", str(device)):
        raise EatmError(f"device={device} is not known. Choose one of: auto, cpu, cuda, cuda:0, cuda:1, ...")


def _build_sections(settings: Any) -> None:
    """A section may be given as a dict of its fields, or like `model="paper"` by its name alone."""
    for section in fields(settings):
        kind: Any = section.type
        given = getattr(settings, section.name)
        if not is_dataclass(section.type) or isinstance(given, kind):
            continue
        known = [one.name for one in fields(kind)]
        keys = {"name": given} if isinstance(given, str) else given
        if not isinstance(keys, Mapping) or not set(keys) <= set(known):
            raise EatmError(
                f"{section.name}={given!r} is no {kind.__name__}, whose fields are: {', '.join(known)}."
            )
        setattr(settings, section.name, kind(**keys))


@dataclass(kw_only=True)
class ParserSettings:
    """Which spaCy pipeline reads the text: a package's name or a folder."""

    model: str = "en_core_web_sm"


@dataclass(kw_only=True)
class ColumnSettings:
    """Which of a table's columns to read. Those left at None are found under their usual names."""

    text: str | None = None
    title: str | None = None
    id: str | None = None

    @property
    def required(self) -> str:
        """The role by which a table's header is known."""
        return "text"


@dataclass(kw_only=True)
class WritingColumns(ColumnSettings):
    """Those of a table of facts, which needs no text. `gender` and `alive` say what is never guessed."""

    gender: str | None = None
    alive: str | None = None

    @property
    def required(self) -> str:
        return "title"


@dataclass(kw_only=True)
class InputSettings:
    """How an input is read. `format` overrules its suffix. `sheet` may also name a list in JSON."""

    columns: ColumnSettings = field(default_factory=ColumnSettings)
    format: str | None = None
    sheet: str | None = None

    def __post_init__(self) -> None:
        if self.format is not None:
            suffix = str(self.format).lower().lstrip(".")
            require_choice("format", suffix, FORMATS)
            self.format = FORMATS[suffix]
        self.sheet = None if self.sheet is None else str(self.sheet)


@dataclass(kw_only=True)
class ModelSettings:
    """The entity-aspect model. A key left at None takes the named model's own value.

    `beta` sets the three word priors at once, and each of their own keys overrules it.
    """

    name: str = "extended"
    aspects: int | str = 10
    alpha: float | None = None
    beta: float | None = None
    gamma: float | None = None
    background_beta: float | None = None
    document_beta: float | None = None
    aspect_beta: float | None = None
    transitions: bool | None = None
    position: bool | None = None
    lemmas: bool | None = None
    masking: bool | None = None
    stop_words: Any = None  # one of STOP_LISTS, or the words themselves
    embedder: str | None = None  # a model's name on the Hugging Face hub, a folder, or none
    temperature: float | None = None
    seed_words: dict[str, list[str]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        require_choice("model", self.name, ("paper", "extended", "semantic"))
        if not isinstance(self.seed_words, Mapping):
            raise EatmError(
                "model.seed_words names aspects and their words, as in {education: [phd, degree]}."
            )
        self.seed_words = {
            str(name): [words] if isinstance(words, str) else list(map(str, words))
            for name, words in self.seed_words.items()
        }
        if isinstance(self.aspects, str) and self.aspects != "auto":
            raise EatmError(f"model.aspects={self.aspects} is not known. Give a whole number, or auto.")
        if self.aspects != "auto":
            require_integer("model.aspects", self.aspects, max(1, len(self.seed_words)), MAX_ASPECTS)
        for key in ("alpha", "beta", "gamma", "background_beta", "document_beta", "aspect_beta"):
            _require_prior(f"model.{key}", getattr(self, key))
        for key in ("transitions", "position", "lemmas", "masking"):
            _require_switch(f"model.{key}", getattr(self, key))
        if self.temperature is not None:
            _require_positive("model.temperature", self.temperature, 1000)
        if isinstance(self.embedder, os.PathLike):
            self.embedder = os.fspath(self.embedder)
        if isinstance(self.stop_words, list | tuple | set | frozenset):
            self.stop_words = sorted({str(word).lower() for word in self.stop_words})
        elif self.stop_words is not None and self.stop_words not in STOP_LISTS:
            raise EatmError(
                f"model.stop_words={self.stop_words} is not known. "
                f"Choose one of: {', '.join(STOP_LISTS)}, or give the words as [a,the]."
            )


@dataclass(kw_only=True)
class InferenceSettings:
    """A chain makes `burn_in` sweeps, then averages `samples` states that lie `lag` sweeps apart.

    `vi` instead makes `passes` over the corpus, `batch_size` documents a step (None: a quarter of them).
    With `seconds`, the engine chooses these lengths as it goes, unless `schedule` has those of an
    earlier job. The other keys that are left at None follow from the engine and the model.
    """

    name: str = next(iter(ENGINES))
    burn_in: int = 300
    samples: int = 20
    lag: int = 5
    kernel: str = "auto"
    passes: int = 60
    batch_size: int | None = None
    scouts: int | None = None
    warming: int | None = None
    soft_updates: int | None = None
    seconds: float | None = None
    schedule: dict[str, int] = field(default_factory=dict)

    def __post_init__(self) -> None:
        require_choice("inference", self.name, ENGINES)
        require_choice("inference.kernel", self.kernel, ("auto", "torch", "numba", "triton"))
        require_integer("inference.burn_in", self.burn_in, 0)
        require_integer("inference.samples", self.samples, 1)
        require_integer("inference.lag", self.lag, 1)
        require_integer("inference.passes", self.passes, 1)
        for key, lowest in (("batch_size", 1), ("scouts", 0), ("warming", 0), ("soft_updates", 0)):
            if getattr(self, key) is not None:
                require_integer(f"inference.{key}", getattr(self, key), lowest)
        if self.seconds is not None:
            _require_positive("inference.seconds", self.seconds, _LONGEST_BUDGET)
        if unknown := set(self.schedule) - set(SCHEDULE_KEYS):
            raise EatmError(
                f"inference.schedule has no {min(unknown)}. It takes: {', '.join(SCHEDULE_KEYS)}."
            )
        engine = engine_named(self.name)
        if self.warming and not self.seconds and "warming" in engine.keys:
            require_integer("inference.warming", self.warming, 0, getattr(self, engine.lengths[0]))

    @property
    def sweeps(self) -> int:
        return self.burn_in + self.samples * self.lag


@dataclass(kw_only=True)
class PatternSettings:
    """How an aspect's sentences become patterns. `min_support` left at None grows with the corpus."""

    enabled: bool = True
    method: str = "clauses"
    min_support: int | None = None

    def __post_init__(self) -> None:
        require_choice("patterns.method", self.method, ("clauses", "paper"))
        if self.min_support is not None:
            require_integer("patterns.min_support", self.min_support, 1)


@dataclass(kw_only=True)
class ParsingSettings(InputSettings):
    """What every job that parses text takes. `threads` left at None uses all cores."""

    parser: ParserSettings = field(default_factory=ParserSettings)
    threads: int | None = None
    cache_dir: str | None = None
    offline: bool = False

    def __post_init__(self) -> None:
        _build_sections(self)
        super().__post_init__()
        if self.threads is not None:
            require_integer("threads", self.threads, 1)

    @property
    def thread_count(self) -> int:
        import joblib  # it knows of affinity and of a container's quota

        return self.threads or joblib.cpu_count()

    @property
    def cache_folder(self) -> Path:
        if self.cache_dir:
            return Path(self.cache_dir).expanduser()
        import platformdirs  # a bare GPU host may lack it

        return platformdirs.user_cache_path("eatm")


@dataclass(kw_only=True)
class Settings(ParsingSettings):
    """All that decides how a template is learned."""

    model: ModelSettings = field(default_factory=ModelSettings)
    inference: InferenceSettings = field(default_factory=InferenceSettings)
    patterns: PatternSettings = field(default_factory=PatternSettings)
    chains: int = 4
    seed: int = 0
    device: str = "auto"
    deduplicate: bool = True
    holdout: float = 0.0
    split_seed: int = 0
    test: str | None = None
    edition: int = LATEST_EDITION

    def __post_init__(self) -> None:
        super().__post_init__()
        require_integer("chains", self.chains, 1, 2**16 - 1)
        require_integer("seed", self.seed, 0, 2**32 - 1)
        require_integer("split_seed", self.split_seed, 0)
        if not 0 <= self.holdout < 1:
            raise EatmError(
                f"holdout={self.holdout} is no share of the documents. Give 0 or more, and less than 1."
            )
        if self.test is not None:
            if not isinstance(self.test, str | os.PathLike):
                raise EatmError("test takes the path of a file or folder.")
            self.test = os.fspath(self.test)
            if self.holdout:
                raise EatmError("test and holdout each choose the documents to score. Give only one of them.")
        require_integer("edition", self.edition, FIRST_EDITION, LATEST_EDITION)
        _require_device(self.device)
        models = engine_named(self.inference.name).models
        if models and self.model.name not in models:
            raise EatmError(
                f"inference={self.inference.name} cannot fit model={self.model.name}. "
                f"Add model={' or '.join(models)}."
            )

    @classmethod
    def paper(cls, **overrides: Any) -> "Settings":
        """The method and settings of Li, Jiang and Wang (2010), with nothing added."""
        published = cls(
            model=ModelSettings(name="paper", aspects=10),
            inference=InferenceSettings(name="collapsed", burn_in=100, samples=10, lag=10),
            patterns=PatternSettings(method="paper", min_support=2),
            chains=1,
            deduplicate=False,
            edition=FIRST_EDITION,
        )
        return replace(published, **overrides)


DEFAULT_SENTENCES = 3


def _require_texts(key: str, value: Any) -> None:
    if not isinstance(value, list | tuple) or not all(isinstance(item, str) for item in value):
        raise EatmError(f"{key}={value} is no list of texts. Give it as [first,second].")


@dataclass(kw_only=True)
class CueSettings:
    """The indicative phrases of feature I."""

    strengthening: list[str] = field(default_factory=lambda: list(STRENGTHENING))
    weakening: list[str] = field(default_factory=lambda: list(WEAKENING))

    def __post_init__(self) -> None:
        _require_texts("cues.strengthening", self.strengthening)
        _require_texts("cues.weakening", self.weakening)


@dataclass(kw_only=True)
class SummarySettings(Training, InputSettings):
    """All that decides how a summarizer is trained, and how it then chooses sentences."""

    cues: CueSettings = field(default_factory=CueSettings)
    balance: bool = False  # genres count equally, and so do the documents of a genre
    smoothing: float = 0.0  # the share of an abstract's labels that goes to all sentences close to it
    embedder: str | None = None  # adds the features of meaning; a name on the Hugging Face hub, or a folder
    avoid_repeats: bool = True
    choice: str = "probable"  # or overlap
    stand_alone: bool = False  # no sentence without the one that it leans on
    credit: str | None = None  # for the training data; stored with the model
    device: str = "auto"
    threads: int | None = None
    cache_dir: str | None = None
    offline: bool = False

    def __post_init__(self) -> None:
        InputSettings.__post_init__(self)
        if isinstance(self.cues, dict):
            self.cues = CueSettings(**self.cues)
        _require_texts("features", self.features)
        if not self.features:
            raise EatmError("features is empty. Name at least one, as in features=[F,T,S,L,I].")
        for feature in self.features:
            if not is_feature(feature):
                raise EatmError(
                    f"Feature {feature} is not known. Choose among: {', '.join(FEATURES)}.\n"
                    f"Only these may stand before an &: {', '.join(CATEGORIES)}."
                )
            if needs_embeddings(feature) and not self.embedder:
                raise EatmError(
                    f"Feature {feature} needs embeddings. "
                    "Add embedder=sentence-transformers/all-MiniLM-L6-v2."
                )
        self.embedder = self.embedder and os.fspath(self.embedder)
        if self.smoothing != 0:
            _require_positive("smoothing", self.smoothing, 1)
        if self.cue_weight != 0:
            _require_positive("cue_weight", self.cue_weight)
        require_choice("choice", self.choice, ("probable", "overlap"))
        require_choice("classifier", self.classifier, ("maxent", "bayes"))
        require_choice("selection", self.selection, ("all", "cutoff", "gain"))
        _require_device(self.device)
        require_integer("conjunctions", self.conjunctions, 1, len(PAPER_FEATURES))
        require_integer("cutoff", self.cutoff, 0)
        _require_positive("min_gain", self.min_gain)
        _require_positive("variance", self.variance)
        if self.threads is not None:
            require_integer("threads", self.threads, 1)

    @classmethod
    def paper(cls, **overrides: Any) -> "SummarySettings":
        """The method of Li, Wang, Li, Yu and Zhao, with nothing added."""
        published = cls(
            features=list(PAPER_FEATURES),
            conjunctions=len(PAPER_FEATURES),
            selection="gain",
            cutoff=5,
            variance=1.0,
            avoid_repeats=False,
        )
        return replace(published, **overrides)


@dataclass(kw_only=True)
class LengthSettings:
    """How long a summary may be. `ratio` is a share of the document's words. With none, three sentences."""

    max_sentences: int | None = None
    max_words: int | None = None
    ratio: float | None = None

    def __post_init__(self) -> None:
        given = [key for key in ("max_sentences", "max_words", "ratio") if getattr(self, key) is not None]
        if len(given) > 1:
            raise EatmError(f"{' and '.join(given)} each set the summary's length. Give only one of them.")
        if self.ratio is not None:
            _require_positive("ratio", self.ratio, 1)
        elif given:
            require_integer(given[0], getattr(self, given[0]), 1)


@dataclass(kw_only=True)
class FillSettings(ParsingSettings):
    """Which columns to fill, and how.

    `reader` is a pretrained model that answers questions: its name on the Hugging Face hub, a folder, `none`,
    or `auto` for a small one wherever the extra eatm[semantic] is installed. `device` is the reader's.
    """

    fields: list[str] = field(default_factory=list)
    min_confidence: float = 0.35
    reader: str = "auto"
    device: str = "auto"
    seed: int = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        _require_texts("fields", self.fields)
        self.fields = [name.strip() for name in self.fields]
        _require_positive("min_confidence", self.min_confidence, 1)
        self.reader = "none" if self.reader is None else self.reader
        if not isinstance(self.reader, str | os.PathLike) or not self.reader:
            raise EatmError(
                f"reader={self.reader} is not known. Give auto, none, a model's name or a folder."
            )
        self.reader = os.fspath(self.reader)
        _require_device(self.device)
        require_integer("seed", self.seed, 0, 2**32 - 1)


_LONGEST_TIMEOUT = 3600


@dataclass(kw_only=True)
class FetchSettings:
    """Which wiki to ask, how much to collect, and how patient to be.

    `depth` counts levels of sub-categories, and `limit` articles. `api`, the address of a wiki's api.php,
    takes the place of the Wikipedia in `language`. `contact` tells the wiki's operators how to reach you.
    """

    depth: int = 0
    limit: int | None = None
    language: str = "en"
    api: str | None = None
    contact: str | None = None
    timeout: float = 30.0
    retries: int = 6

    def __post_init__(self) -> None:
        require_integer("depth", self.depth, 0)
        require_integer("retries", self.retries, 0)
        if self.limit is not None:
            require_integer("limit", self.limit, 1)
        if not (isinstance(self.timeout, Real) and 0 < self.timeout <= _LONGEST_TIMEOUT):
            raise EatmError(f"timeout={self.timeout} is out of range. Give up to {_LONGEST_TIMEOUT} seconds.")
        if not re.fullmatch(r"[a-z]{2,12}(-[a-z]{1,12})*", str(self.language)):
            raise EatmError(f"language={self.language} is no Wikipedia's code. Give one such as en or de.")
        if self.api is not None and not re.fullmatch(r"https?://[^\s/]\S*", str(self.api)):
            raise EatmError(f"api={self.api} is no web address. Give one such as https://HOST/w/api.php.")
        if self.contact is not None and not re.fullmatch(r"[ -~]+", str(self.contact)):
            raise EatmError("contact must be one line of ASCII. Give an e-mail address or a web page.")

    @property
    def endpoint(self) -> str:
        return self.api or f"https://{self.language}.wikipedia.org/w/api.php"


@dataclass(kw_only=True)
class Protocol:
    """How documents are held out, and how intervals are drawn.

    With `test_split`, the documents whose `split` column has that value are tested, and the others
    train. Without it, each of `folds` random parts is tested in turn.
    """

    folds: int = 5
    test_split: str | None = None
    resamples: int = 1000
    seed: int = 0

    def __post_init__(self) -> None:
        require_integer("folds", self.folds, 2)
        require_integer("resamples", self.resamples, 1, 100_000)
        require_integer("seed", self.seed, 0, 2**32 - 1)


@dataclass(kw_only=True)
class ComparisonSettings:
    """What is left at None follows from the sweep.

    Attributes:
        rows, columns: settings under the keys of the command line, such as `model.aspects`, or an
            evaluation's `method` and `genre`.
        metrics: keys of metrics.json, and of an evaluation's their last part, such as `nmi`.
        baseline: what differences are taken from, as `inference=gibbs` or just `gibbs`.
    """

    rows: list[str] | None = None
    columns: list[str] | None = None
    metrics: list[str] | None = None
    baseline: str | None = None
