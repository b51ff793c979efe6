"""Which article a phrase takes. A table's cells have lost theirs: "Nobel Prize", "gift shop", "seafood".

A logistic regression decides, whose weights benchmarks/article_choice.py fits to Wikipedia's introductions.
"""

import json
import re
from functools import cache, lru_cache
from pathlib import Path

from eatm.english import lexicon
from eatm.english.value_grammar import RANKING

CHOICES = ("", "a", "the")
WEIGHTS = Path(__file__).with_name("article_weights.json")

_DETERMINED = (lexicon.ARTICLES | lexicon.POSSESSIVES) | lexicon.word_set(
    "no some any each every both several many various numerous all most those"
)
_WORD = re.compile(r"""["“]|[,(]|[^\s,("“”]+""")
_VOWEL_SOUND = re.compile(
    r"""\W*(?:(?i:(?!eu|ewe|on(?:c?e)\b|u(?:ni(?![mnd])|[bkrst][aeiou]|kr|gan))[aeiouàáâäåæèéêëíîïóôöøü]"""
    r"""|h(?:eir|ono|hones|onest|our))(?![A-Z.])|[AEFHILMNORSX](?:[A-Z]{1,3}\b|[-.\d]|\b)|[AEIO][A-Z]"""
    r"""|8|1[18](?:\d\d|(?:,\d{3})*)(?![\d,]))"""
)


def indefinite(phrase: str) -> str:
    """ "a" or "an", by the sound: "an hour", "a union", "an MIT degree", "an 1850 novel"."""
    return "an" if _VOWEL_SOUND.match(phrase) and not phrase.startswith(("NASA", "NATO", "FIFA")) else "a"


def indicators(phrase: str, context: str) -> list[str]:
    """`context` is the stem of the phrase's verb and any preposition before it, or "" for a subject."""
    words = _WORD.findall(phrase) or [""]
    ends = (at for at, word in enumerate(words) if at and word in lexicon.PREPOSITIONS | {",", "(", '"', "“"})
    past = next(ends, len(words))
    first, head, after = words[0], words[past - 1], words[past] if past < len(words) else ""
    case = "".join(
        "X" if word[:1].isupper() else "9" if word[:1].isdigit() else "x" for word in (first, head)
    )
    form = f"{case} {'one' if past == 1 else 'more'} {'s' if re.search('[^su]s$', head) else ''}"
    marker, is_one = context.rpartition(" ")[2], past == 1
    is_ranked = RANKING.fullmatch(first) or first == "most" or (first.endswith("est") and not is_one)
    return [
        *("bias", f"head {head}", f"first {first}", f"whole {phrase}", f"case {case} in {context}"),
        *(f"head {head} {after == 'of'} {is_one}", f"first end {case[0]} {first[-3:]} {is_one}"),
        *(f"end {case[1]} {head[-size:]}" for size in (2, 3, 4)),
        *(f"form {form}", f"form {form} before {after}", f"form {form} after {marker}", f"after {marker}"),
        *(f"word {word}" for word in words[1 : past - 1]),
        *["owned"] * any(word.endswith(("'s", "’s")) for word in words[:past]),
        *["capitals"] * head.isupper(),
        *["ranked"] * bool(is_ranked and first.islower()),
    ]


@cache
def _weights() -> dict[str, list[float]]:
    """For "a" and for "the", against none."""
    return json.loads(WEIGHTS.read_text(encoding="utf-8"))


@lru_cache(maxsize=2**14)
def article_odds(phrase: str, context: str) -> tuple[float, float]:
    found = [own for name in indicators(phrase, context) if (own := _weights().get(name))]
    return sum(own[0] for own in found), sum(own[1] for own in found)


def has_determiner(phrase: str) -> bool:
    return phrase.partition(" ")[0].lower() in _DETERMINED and " " in phrase


def likeliest_article(phrase: str, context: str) -> str:
    """One of CHOICES."""
    odds = (0.0, *article_odds(phrase, context))
    return "" if has_determiner(phrase) else CHOICES[odds.index(max(odds))]


def is_common_word(word: str) -> bool:
    """Whether the texts behind the weights have it in lower case."""
    return any(f"{place} {word.lower()}" in _weights() for place in ("head", "first", "word"))
