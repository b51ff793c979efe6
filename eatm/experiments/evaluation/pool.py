"""The methods' patterns pooled for a judge, and the key that tells who found which."""

import hashlib
import json
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from eatm.experiments.evaluation.origin import Origin
from eatm.experiments.evaluation.strata import Stratum, allocation
from eatm.io.storage import damaged, read_manifest, write_manifest
from eatm.patterns.template import Template

OURS = "ours"
METHODS = ("BL-1", "BL-1 with ENT", "BL-2", OURS)

_KIND, _VERSION = "eatm pattern pool", 1
# Without vowels or digits, a code spells no word, and nothing that a spreadsheet reads as a date or a number.
_CODE_LETTERS, _CODE_LENGTH = "bcdfghjkmnpqrstv", 6
ROW_ID = re.compile(rf"([{_CODE_LETTERS}]{{{_CODE_LENGTH}}})-([0-9]{{1,9}})")
_NAMED_SLOT = re.compile(r"\{[^{}]*\}")
_WORD = re.compile(r"\?|'s\b|n't\b|\w+?(?=n't\b)|\w+(?:(?:[-./&]|,(?=\d)|'(?!s\b))\w+)*")


def anonymous(pattern: str) -> str:
    """A pattern in the paper's notation, so that slot names, capitals and punctuation betray no method."""
    words = _WORD.findall(_NAMED_SLOT.sub(" ? ", pattern))
    return " ".join(word if word == "ENT" else word.lower() for word in words)


@dataclass(frozen=True)
class Entry:
    """One wording, the `methods` that found it, and those of our `aspects` that have it."""

    text: str
    methods: list[str]
    aspects: list[int]


@dataclass(frozen=True)
class Pool:
    """`entries` are in the sheet's order, and `statistics` describe the corpus.

    If the entries are a sample, `strata` describe the whole pool.
    """

    entries: list[Entry]
    statistics: dict[str, Any]
    strata: list[Stratum] = field(default_factory=list)
    origin: Origin | None = None

    @classmethod
    def of(
        cls, template: Template, baselines: Mapping[str, Iterable[str]], statistics: dict[str, Any], seed: int
    ) -> "Pool":
        aspects = defaultdict(set)
        for aspect in template.aspects:
            for pattern in aspect.patterns:
                aspects[anonymous(pattern.text)].add(aspect.id)
        found = {name: set(map(anonymous, texts)) for name, texts in baselines.items()} | {OURS: set(aspects)}
        texts = sorted(set().union(*found.values()))
        random.Random(seed).shuffle(texts)
        entries = [
            Entry(text, [name for name, own in found.items() if text in own], sorted(aspects[text]))
            for text in texts
        ]
        return cls(entries, statistics)

    def sampled(self, rows: int) -> "Pool":
        """The entries are in random order, so the first ones of a stratum are a random sample of it."""
        if rows >= len(self.entries):
            return self
        sizes = Counter(tuple(entry.methods) for entry in self.entries)
        strata = [Stratum(list(methods), size) for methods, size in sorted(sizes.items())]
        drawn = []
        for stratum, count in zip(strata, allocation(strata, rows), strict=True):
            drawn += [entry for entry in self.entries if entry.methods == stratum.methods][:count]
        random.Random(self.code).shuffle(drawn)  # or a row's place would betray its method
        return replace(self, entries=drawn, strata=strata)

    def count(self, method: str | None = None) -> int:
        """The patterns of a method, or of any, in the whole pool."""
        strata = self.strata or [Stratum(entry.methods, 1) for entry in self.entries]
        return sum(one.size for one in strata if method is None or method in one.methods)

    def _content(self) -> dict[str, Any]:
        content: dict[str, Any] = {"entries": list(map(asdict, self.entries)), "statistics": self.statistics}
        strata = [{"methods": one.methods, "size": one.size} for one in self.strata]
        return content | ({"strata": strata} if strata else {})

    @cached_property
    def code(self) -> str:
        """It follows from the content and opens every row's id, so a sheet cannot meet the wrong key."""
        digest = hashlib.sha256(json.dumps(self._content()).encode()).digest()
        return "".join(_CODE_LETTERS[byte % len(_CODE_LETTERS)] for byte in digest[:_CODE_LENGTH])

    def rows(self) -> dict[str, Entry]:
        return {f"{self.code}-{number}": entry for number, entry in enumerate(self.entries, 1)}

    def save(self, folder: Path) -> None:
        origin = {"origin": asdict(self.origin)} if self.origin else {}
        write_manifest(folder / key_name(self.code), _KIND, _VERSION, self._content() | origin)

    @classmethod
    def load(cls, path: Path) -> "Pool":
        manifest = read_manifest(path, _KIND, _VERSION)
        try:
            pool = cls(
                [Entry(**entry) for entry in manifest["entries"]],
                manifest["statistics"],
                [Stratum(**stratum) for stratum in manifest.get("strata", ())],
                Origin.parse(manifest["origin"], path) if "origin" in manifest else None,
            )
        except (KeyError, TypeError) as error:
            raise damaged(path, error) from None
        if path.name != key_name(pool.code):
            raise damaged(path, "its content does not fit its name")
        return pool


def key_name(code: str) -> str:
    return f"key-{code}.json"
