"""What a row's own text, if the table has it, tells of the values that were taken from it."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from eatm.english import lexicon

OWNED = "its"  # in place of an article

_ARTICLES = lexicon.word_table(f"a: a an, the: the, {OWNED}: his her its their")
_LINK = re.compile(r"""["”]?(?:,? (?:and|in|at|including)|,) (?:(?:the|an?) )?["“]?""")
_COMPLEMENT = re.compile(r" (?:of|to|with|at|that|who|which) ")


class Setting(NamedTuple):
    """`article` is None if the text does not tell, as in the middle of a list."""

    article: str | None
    is_quoted: bool


def setting_of(value: str, source: str) -> Setting:
    if (start := source.find(value)) < 0:
        return Setting(None, False)
    before, after = source[max(start - 15, 0) : start], source[start + len(value) :][:3]
    is_quoted = before.endswith(('"', "“")) and after.lstrip(",.")[:1] in ('"', "”")
    word = "".join(before.split()[-1:]).lower() if before.endswith(" ") else ""
    return Setting("" if is_quoted or word in lexicon.PREPOSITIONS else _ARTICLES.get(word), is_quoted)


def is_cut(value: str, source: str) -> bool:
    """Whether the text goes on with what the value needs: "the first woman" to win."""
    start = source.find(value)
    return start >= 0 and bool(_COMPLEMENT.match(source, start + len(value)))


def as_listed(values: Sequence[str], source: str) -> str | None:
    """What follows the first value, if the text lists them all together: " in Oslo, Norway"."""
    position, spans = 0, []
    for value in values:
        if (start := source.find(value, position)) < 0:
            return None
        spans.append((start, position := start + len(value)))
    links = [source[end:start] for (_, end), (start, _) in pairwise(spans)]
    rest = source[spans[0][1] : position]
    is_closed = links[-1].strip(", ") not in ("", "a", "an", "the") and not re.search('["“”]', rest)
    return rest if is_closed and all(map(_LINK.fullmatch, links)) else None
