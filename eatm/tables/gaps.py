"""The aspects that a document lacks, as a reader who goes by their names would agree."""

import re
from collections.abc import Container, Iterable, Sequence

from eatm.english.morphology import stem
from eatm.english.stop_words import STOP_WORDS
from eatm.patterns.aspect_names import NAMES_OF_NO_SUBJECT
from eatm.patterns.template import Template
from eatm.text.parse import Sentence

_WORD = re.compile(r"[^\W\d_]+")


class GapFinder:
    """A sentence has one aspect, but aspects overlap: a Nobel Prize may go to "prize", and be an award."""

    def __init__(self, template: Template) -> None:
        self._aspects = [one for one in template.aspects if one.name not in NAMES_OF_NO_SUBJECT]
        self._names = {
            one.id: _stems(word for word in _WORD.findall(one.name.lower()) if word not in STOP_WORDS)
            for one in self._aspects
        }
        self._words = {one.id: _stems(one.words) for one in self._aspects}

    def lacking(
        self, covered: Container[int | None], sentences: Sequence[Sentence], fields: Iterable[str] = ()
    ) -> tuple[str, ...]:
        """`covered` has the ids of its sentences' and matched patterns' aspects, and `fields` are filled."""
        said = _stems({token.lemma for sentence in sentences for token in sentence.tokens})
        said |= _stems(_WORD.findall(" ".join(fields).lower()))  # "(1867–1934)" tells of a death
        others = [one.id for one in self._aspects if one.id in covered]
        return tuple(
            one.name
            for one in self._aspects
            if one.id not in covered
            and self._names[one.id].isdisjoint(said)
            and not any(self._speaks_for(other, one.id, said) for other in others)
        )

    def _speaks_for(self, other: int, aspect: int, said: set[str]) -> bool:
        """Their names share a word. Or `other` has the name among its words, and the text a word of both."""
        name, words = self._names[aspect], self._words[other]
        return bool(name & self._names[other] or (name & words and words & self._words[aspect] & said))


def _stems(words: Iterable[str]) -> set[str]:
    return set(map(stem, words))
