"""What a column's name says of its values, before any example: log odds for the candidates."""

import re
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from scipy.sparse import csr_array

from eatm.english import lexicon
from eatm.english.morphology import DIMENSIONS, stem, verb_of_agent, verbs_of_event

# The groups of indicators that hold a word's stem, and what each adds if that is a word of the name.
_CUES = dict.fromkeys(["before", "after", "modifier", "does", "object", "previous", "marker"], 1e-3)
_CUES |= dict.fromkeys(["just before", "just after", "above", "verb", "host", "modifies", "subject"], 0.5)
_CUES |= dict.fromkeys(["word", "common", "named"], 0.5)
_MOST_FROM_CUES = 1.5
_SMALL_WORDS = (
    lexicon.ARTICLES | lexicon.AUXILIARIES | lexicon.RELATIVES | lexicon.word_set("of in at on to for by")
)
_SHORTEST_ROOT = 5  # so that "citizen" is a cue for "citizenship"

_LIKELY = {
    "date": {"kind=D": 3.0},
    "year": {"shape=9999": 3.0, "form=year": 0.0},
    "quantity": {"kind=Q": 2.0, "kind=D": -1.0},
    "place": {"kind=N": 2.0, "entity=GPE": 1.0, "entity=LOC": 1.0},
    "organisation": {"kind=N": 2.0, "entity=ORG": 1.0},
    "nationality": {"kind=G": 3.0, "entity=GPE": 1.0},
    None: {"kind=N": 0.5, "kind=G": 0.5, "kind=D": -1.0},
}
_BIASES = {"quantity": -5.0, "nationality": -5.0, None: -4.0}
_TYPED_BIAS = -6.0
_OF_ANY_COLUMN = {"slot=True": 0.5, "topic=entity": 0.5, "topic=part": 0.5, "kind=E": -2.0, "form=year": -2.0}
_THE_NAME_ITSELF = -3.0  # "a length of 4 m" has one value


def _words(name: str) -> list[str]:
    """Of "birthDate", "birth_date" and "Birth date" alike."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def question(name: str, title: str | None) -> str:
    """For the reader. A name that is a question is asked as it is."""
    if name.endswith("?"):
        return name
    return f"What is the {' '.join(_words(name))}{f' of {title}' if title else ''}?"


def stems_of_name(name: str) -> Iterator[set[str]]:
    """For each telling word of the name, the stems that a text may have in its place."""
    for word in _words(name):
        if word not in _SMALL_WORDS:
            own = {stem(word), *verbs_of_event(word), verb_of_agent(word) or stem(word)}
            own |= {stem(adjective) for adjective, noun in DIMENSIONS.items() if noun == word}
            senses = {sense for verb, sense in lexicon.NEAR_SYNONYMS.items() if stem(verb) in own}
            yield own | {stem(verb) for verb, sense in lexicon.NEAR_SYNONYMS.items() if sense in senses}


def cue_indicators(names: Sequence[str]) -> list[str]:
    """Those that a vocabulary needs, even if no row at hand has them."""
    stems = sorted({one for name in names for own in stems_of_name(name) for one in own})
    return [f"{group}={one}" for group in _CUES for one in stems]


class NameCues:
    """For the columns of these `names`, over one vocabulary of indicators."""

    def __init__(self, names: Sequence[str], vocabulary: Mapping[str, int]) -> None:
        self._names, self._vocabulary = names, vocabulary
        owned = [(column, stems) for column, name in enumerate(names) for stems in stems_of_name(name)]
        self._owners = np.zeros((len(owned), len(names)))  # [words of all names, columns]
        self._cues = np.zeros((len(vocabulary), len(owned)), np.float32)
        words = {word for group, _, word in (one.partition("=") for one in vocabulary) if group in _CUES}
        for place, (column, stems) in enumerate(owned):
            self._owners[place, column] = 1
            roots = tuple(one for one in stems if len(one) >= _SHORTEST_ROOT)
            parts = {root[:length] for root in roots for length in range(_SHORTEST_ROOT, len(root))}
            for word in stems | parts | {word for word in words if word.startswith(roots)}:
                for group, weight in _CUES.items():
                    if (number := vocabulary.get(f"{group}={word}")) is not None:
                        self._cues[number, place] = weight

    def odds(self, indicators: csr_array) -> np.ndarray:
        """[candidates, columns] for the name's words near a candidate: any, their share, and how near."""
        hits = indicators @ self._cues
        share = (hits > 0) @ self._owners / self._owners.sum(0).clip(1)
        return (share > 0) + share + (hits @ self._owners).clip(max=_MOST_FROM_CUES)

    def likely_values(self, column: int) -> tuple[np.ndarray, float]:
        """Weights [vocabulary] and a bias, for the kind of value that the name asks for."""
        words = _words(self._names[column])
        head = words[: next((at for at, one in enumerate(words) if at and one in lexicon.PREPOSITIONS), None)]
        kind = next(
            (lexicon.TYPES_OF_HEADINGS[one] for one in head[::-1] if one in lexicon.TYPES_OF_HEADINGS), None
        )
        own = {
            f"common={one}": _THE_NAME_ITSELF for stems in stems_of_name(self._names[column]) for one in stems
        }
        weights = np.zeros(len(self._vocabulary))
        for indicator, weight in (_OF_ANY_COLUMN | _LIKELY[kind] | own).items():
            if indicator in self._vocabulary:
                weights[self._vocabulary[indicator]] = weight
        return weights, _BIASES.get(kind, _TYPED_BIAS)
